//! What stands between the network and the API: the token, and the limits on connections, time and rate.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::Refusal;

const CONNECTIONS: usize = 512;
/// For a request's head, or for the next request on a connection.
const HEAD_TIME: Duration = Duration::from_secs(20);
/// For its body and its answer, but not for a stream of events.
const REQUEST_TIME: Duration = Duration::from_mins(1);
/// In bytes.
const LONGEST_HEAD: usize = 16 << 10;
/// Requests a second, and how many may come at once: with the token, and without. The two are counted
/// apart, so that nobody without it can shut out those who have it.
const RATES: [[f64; 2]; 2] = [[200.0, 2000.0], [10.0, 100.0]];
/// The page runs only its own script and style, and speaks only to this server.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Serves connections for ever.
pub(super) async fn accept(listener: TcpListener, router: Router) {
    let places = Arc::new(Semaphore::new(CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of files.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let mut http = hyper::server::conn::http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(LONGEST_HEAD);
        let connection =
            http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            // A client that breaks off harms only itself.
            _ = connection.await;
            drop(place);
        });
    }
}

pub(super) struct Guard {
    token: String,
    /// For each of the rates, how many requests may still come, and since when.
    allowances: Mutex<[(f64, Instant); 2]>,
}

impl Guard {
    pub(super) fn new(token: String) -> Self {
        Self { token, allowances: Mutex::new(RATES.map(|[_, burst]| (burst, Instant::now()))) }
    }

    fn admit(&self, request: &Request) -> Result<(), Refusal> {
        let given = request
            .headers()
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        let is_known = given.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("Bearer")
                && token.trim().as_bytes().ct_eq(self.token.as_bytes()).into()
        });
        let ([rate, burst], now) = (RATES[usize::from(!is_known)], Instant::now());
        let mut allowances =
            self.allowances.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let (left, since) = &mut allowances[usize::from(!is_known)];
        (*left, *since) = ((*left + (now - *since).as_secs_f64() * rate).min(burst), now);
        if *left < 1.0 {
            return Err(Refusal::new(429, "too many requests: wait a second"));
        }
        *left -= 1.0;
        is_known.then_some(()).ok_or_else(|| {
            Refusal::new(
                401,
                "expected `Authorization: Bearer TOKEN`, with the token in the server's folder",
            )
        })
    }
}

pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    if let Err(refusal) = guard.admit(&request) {
        return refusal.into_response();
    }
    let answer = tokio::time::timeout(REQUEST_TIME, next.run(request)).await;
    answer.unwrap_or_else(|_| Refusal::new(408, "the request took too long").into_response())
}

pub(super) async fn add_headers(mut response: Response) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
