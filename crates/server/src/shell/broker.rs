//! The connection to a broker of MQTT.

use std::fmt;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use axum::http::Uri;
use gridtick_core::{Error, Result, message};
use rumqttc::tokio_rustls::rustls::pki_types::CertificateDer;
use rumqttc::tokio_rustls::rustls::pki_types::pem::PemObject;
use rumqttc::{
    AsyncClient, ConnectReturnCode, ConnectionError, Event, MqttOptions, NetworkOptions, Packet,
    QoS, SubscribeReasonCode, TlsConfiguration, Transport,
};

use super::{Input, Shared};
use crate::Heard;
use crate::store::folder::random_text;

/// The prefixes that the standard suggests for 2.x and for 3.0.
const PREFIXES: [&str; 2] = ["uagv/v2", "vda5050/v3"];
const SUBJECTS: [&str; 4] = ["connection", "factsheet", "state", "visualization"];
/// In bytes. A longer packet ends the connection, so this is far above the longest message that is read.
const LONGEST_PACKET: usize = 16 << 20;
const KEEP_ALIVE_SECONDS: u16 = 5;
const RETRY: Duration = Duration::from_millis(500);

/// A broker, and how to log in to it.
#[derive(Clone)]
pub struct Broker {
    host: String,
    port: u16,
    user: Option<String>,
    password: Option<String>,
    has_tls: bool,
    /// With none, the system's certificates are trusted.
    tls: Option<TlsConfiguration>,
    prefixes: Vec<String>,
}

impl fmt::Debug for Broker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Broker")
            .field("host", &self.host)
            .field("port", &self.port)
            .finish_non_exhaustive()
    }
}

impl Broker {
    /// The broker at `mqtt://[USER@]HOST[:PORT]`, or at `mqtts://…` with TLS.
    ///
    /// # Errors
    /// If the URL is of another form, or has a password. No error repeats the URL.
    pub fn at(url: &str) -> Result<Self> {
        let faulty = || {
            Error::new("expected mqtt://HOST:PORT, or mqtts://USER@HOST:PORT for TLS")
                .about(message!([broker]))
        };
        let login = url
            .split_once("://")
            .map_or(url, |(_, rest)| rest)
            .rsplit_once('@')
            .map(|(login, _)| login);
        if login.is_some_and(|login| login.contains(':')) {
            let help = message!("give it in " [password_file] ", or in GRIDTICK_BROKER_PASSWORD");
            return Err(Error::new("a password in the URL shows in every list of processes")
                .about(message!([broker]))
                .with_help(help));
        }
        let uri: Uri = url.parse().map_err(|_| faulty())?;
        let (has_tls, usual_port) = match uri.scheme_str() {
            Some("mqtt" | "tcp") => (false, 1883),
            Some("mqtts" | "ssl") => (true, 8883),
            _ => return Err(faulty()),
        };
        let authority = uri
            .authority()
            .filter(|found| !found.host().is_empty() && uri.path() == "/" && uri.query().is_none())
            .ok_or_else(faulty)?;
        let port = if authority.as_str().ends_with(authority.host()) {
            Some(usual_port)
        } else {
            authority.port_u16()
        };
        Ok(Self {
            host: authority.host().trim_matches(['[', ']']).into(),
            port: port.ok_or_else(faulty)?,
            user: login.map(Into::into),
            password: None,
            has_tls,
            tls: None,
            prefixes: PREFIXES.map(Into::into).into(),
        })
    }

    /// Logs in with a password.
    ///
    /// # Errors
    /// If the URL names no user, or the password would leave this machine in the clear.
    pub fn with_password(self, password: String) -> Result<Self> {
        let is_here = self.host == "localhost"
            || self.host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        let (cause, help) = if self.user.is_none() {
            ("a password needs a user", "write the broker as mqtts://USER@HOST")
        } else if !self.has_tls && !is_here {
            ("the password would cross the network in the clear", "use mqtts://")
        } else {
            return Ok(Self { password: Some(password), ..self });
        };
        Err(Error::new(cause).about(message!([broker])).with_help(help))
    }

    /// Trusts only the certificates of `authority`, and shows the broker a certificate with its key. All are PEM.
    ///
    /// # Errors
    /// If the URL asks for no TLS, or `authority` has no certificate.
    pub fn with_certificates(
        self,
        authority: Vec<u8>,
        own: Option<(Vec<u8>, Vec<u8>)>,
    ) -> Result<Self> {
        if !self.has_tls {
            return Err(Error::new("certificates need TLS")
                .about(message!([broker]))
                .with_help("use mqtts://"));
        }
        CertificateDer::from_pem_slice(&authority)
            .map_err(|_| Error::new("expected a certificate in PEM").about(message!([ca_file])))?;
        Ok(Self {
            tls: Some(TlsConfiguration::Simple { ca: authority, alpn: None, client_auth: own }),
            ..self
        })
    }

    /// Listens under these prefixes, in place of `uagv/v2` and `vda5050/v3`.
    ///
    /// # Errors
    /// If one is empty, or has a wildcard.
    pub fn with_prefixes(self, prefixes: &[String]) -> Result<Self> {
        let prefixes: Vec<String> =
            prefixes.iter().map(|prefix| prefix.trim_end_matches('/').into()).collect();
        match prefixes.iter().find(|prefix| prefix.is_empty() || prefix.contains(['+', '#', '\0']))
        {
            Some(prefix) => {
                Err(Error::new(format!("expected a prefix such as uagv/v2, found `{prefix}`"))
                    .about(message!([topic_prefix])))
            }
            None => Ok(Self { prefixes, ..self }),
        }
    }

    fn options(&self) -> Result<MqttOptions> {
        let mut options = MqttOptions::new(
            format!("gridtick{}", random_text::<6>()?),
            (self.host.as_str(), self.port),
        );
        options
            .set_keep_alive(KEEP_ALIVE_SECONDS)
            .set_max_packet_size(LONGEST_PACKET, LONGEST_PACKET);
        match (&self.user, &self.password) {
            (Some(user), Some(password)) => _ = options.set_credentials(user, password.clone()),
            (Some(user), None) => _ = options.set_username(user),
            (None, _) => {}
        }
        if self.has_tls {
            let missing = |error| {
                Error::new(format!("the system's certificates cannot be used: {error}"))
                    .with_help(message!("give "[ca_file]))
            };
            let tls = self
                .tls
                .clone()
                .map_or_else(|| TlsConfiguration::try_default_rustls().map_err(missing), Ok)?;
            options.set_transport(Transport::tls_with_config(tls));
        }
        Ok(options)
    }

    /// Connects, and does so again whenever the connection ends. It gives up only if the first login is turned down.
    pub(super) async fn keep_connected(&self, shared: &Shared) -> Error {
        let options = match self.options() {
            Ok(options) => options,
            Err(error) => return error,
        };
        let (mut has_connected, mut last_cause) = (false, String::new());
        loop {
            let mut is_connected = false;
            let (cause, is_refusal) = self.listen(options.clone(), shared, &mut is_connected).await;
            has_connected |= is_connected;
            if let Ok(mut client) = shared.client.lock() {
                *client = None;
            }
            if is_refusal && !has_connected {
                let error =
                    Error::new(format!("cannot log in to {}:{}: {cause}", self.host, self.port));
                return error.with_help(message!("check the user, the password and "[ca_file]));
            }
            if is_connected || cause != last_cause {
                shared.send(Input::Link(Err(cause.clone()))).await;
            }
            last_cause = cause;
            tokio::time::sleep(RETRY).await;
        }
    }

    /// Passes on the messages of one connection. Returns why it ended, and whether trying again is of no use.
    /// Each connection has a client of its own, so that no order from before a break goes out after it.
    async fn listen(
        &self,
        options: MqttOptions,
        shared: &Shared,
        is_connected: &mut bool,
    ) -> (String, bool) {
        let (client, mut events) = AsyncClient::builder(options).capacity(8192).build();
        let mut network = NetworkOptions::new();
        network.set_tcp_nodelay(true);
        events.set_network_options(network);
        let filters = self
            .prefixes
            .iter()
            .flat_map(|prefix| SUBJECTS.map(|subject| format!("{prefix}/+/+/{subject}")));
        let mut awaited =
            filters.filter(|filter| client.try_subscribe(filter, QoS::AtMostOnce).is_ok()).count();
        loop {
            match events.poll().await {
                Ok(Event::Incoming(Packet::Publish(message))) => {
                    let (came, topic) =
                        (Instant::now(), std::str::from_utf8(&message.topic).unwrap_or_default());
                    if let Some(heard) = Heard::read(topic, &message.payload, message.retain) {
                        shared.send(Input::Heard(heard, came)).await;
                    }
                }
                Ok(Event::Incoming(Packet::SubAck(answer)))
                    if answer.return_codes.contains(&SubscribeReasonCode::Failure) =>
                {
                    return ("it does not let this user read the vehicles' topics".into(), true);
                }
                Ok(Event::Incoming(Packet::SubAck(_))) => {
                    awaited = awaited.saturating_sub(1);
                    if awaited == 0 && !std::mem::replace(is_connected, true) {
                        if let Ok(mut current) = shared.client.lock() {
                            *current = Some(client.clone());
                        }
                        shared.send(Input::Link(Ok(()))).await;
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    let is_refusal = match &error {
                        ConnectionError::ConnectionRefused(code) => {
                            *code != ConnectReturnCode::ServiceUnavailable
                        }
                        ConnectionError::Tls(rumqttc::TlsError::Io(cause)) => {
                            cause.kind() == std::io::ErrorKind::InvalidData
                        }
                        ConnectionError::Tls(_) => true,
                        _ => false,
                    };
                    return (error.to_string(), is_refusal);
                }
            }
        }
    }
}
