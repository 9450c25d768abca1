//! `gridtick serve`: a master control for a live fleet.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gridtick_server::{Broker, Options, Profile, Retention, Setup, Vehicles};

use crate::cli::{Verdict, args, interrupt, output};
use crate::format::Files;
use crate::load::{LoadedSite, SiteSource};

const PASSWORD_VARIABLE: &str = "GRIDTICK_BROKER_PASSWORD";

#[derive(clap::Args)]
#[command(after_help = "It has driven no physical robot, and is no safety system.

Examples:
  gridtick serve --simulate 12 --random-orders --state demo
  gridtick serve --layout examples/site/layout.lif.json --vehicle examples/site/vehicle.yaml \\
    --simulate 4 --state trial")]
#[command(group = clap::ArgGroup::new("vehicles").required(true).args(["simulate", "broker"]))]
pub(crate) struct Args {
    /// The folder for the store and the API's token; it is made if it is not there
    #[arg(long, value_name = "FOLDER")]
    state: PathBuf,
    /// Where the API and the operator's page listen
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:5050")]
    listen: SocketAddr,
    /// Drive so many simulated vehicles, on the example site unless one is given
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    simulate: Option<u16>,
    /// Keep the simulated vehicles busy with random orders
    #[arg(long, conflicts_with = "broker")]
    random_orders: bool,
    #[command(flatten)]
    site: SiteSource,
    #[command(flatten)]
    link: LinkArgs,
    /// How long the history, the events and the ended orders are kept
    #[arg(long, value_name = "DAYS", default_value_t = Retention::default().days, value_parser = clap::value_parser!(u32).range(1..))]
    keep_days: u32,
    /// The size of the store past which the oldest of those go
    #[arg(long, value_name = "MB", default_value_t = Retention::default().megabytes, value_parser = clap::value_parser!(u32).range(10..))]
    keep_megabytes: u32,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Real vehicles")]
struct LinkArgs {
    /// The broker: mqtt://HOST:PORT, or mqtts://USER@HOST:PORT with TLS
    #[arg(long, value_name = "URL", requires = "fleet")]
    broker: Option<String>,
    /// The vehicles to command, such as 'acme/*', with =KIND if there are several kinds; may be
    /// repeated. Any others are obstacles
    #[arg(long, value_name = "MAKER/SERIAL", conflicts_with = "simulate")]
    fleet: Vec<String>,
    /// How to speak to them: standard, vda-5050-lib or a YAML file, after MAKER/SERIAL= if it is
    /// only for some; may be repeated
    #[arg(long, value_name = "PROFILE", conflicts_with = "simulate")]
    profile: Vec<String>,
    /// The file that holds the broker's password [default: the variable `GRIDTICK_BROKER_PASSWORD`]
    #[arg(long, value_name = "FILE", conflicts_with = "simulate")]
    password_file: Option<PathBuf>,
    /// The certificates to trust, in PEM [default: the system's]
    #[arg(long, value_name = "FILE", conflicts_with = "simulate")]
    ca_file: Option<PathBuf>,
    /// A certificate to show the broker, in PEM
    #[arg(long, value_name = "FILE", requires_all = ["key_file", "ca_file"])]
    certificate_file: Option<PathBuf>,
    /// That certificate's key, in PEM
    #[arg(long, value_name = "FILE", requires = "certificate_file")]
    key_file: Option<PathBuf>,
    /// What comes before the maker in a topic; may be repeated [default: uagv/v2 and vda5050/v3]
    #[arg(long, value_name = "PREFIX", conflicts_with = "simulate")]
    topic_prefix: Vec<String>,
}

pub(crate) fn main(args: &Args) -> Result<Verdict> {
    let vehicles = match (args.simulate, &args.link.broker) {
        (_, Some(url)) => Vehicles::Real(Box::new(args.link.broker(url)?)),
        (count, None) => Vehicles::Simulated {
            count: count.unwrap_or_default().into(),
            has_random_orders: args.random_orders,
        },
    };
    let LoadedSite { mut layout, vehicles: kinds, title, defaults, .. } =
        args::load(|files| args.load_site(files))?;
    if layout.name.is_empty() {
        layout.name = title;
    }
    let setup = match vehicles {
        Vehicles::Simulated { .. } => Setup::simulated(layout, kinds)?,
        Vehicles::Real(_) => Setup::new(layout, kinds, &args.link.fleet, args.link.profiles()?)?,
    };
    for default in &defaults {
        output::note(output::spell(default));
    }
    if !args.listen.ip().is_loopback() {
        output::warning(
            "the API has no TLS, so its token crosses the network in the clear; put a proxy with TLS before it",
        );
    }
    let retention = Retention { days: args.keep_days, megabytes: args.keep_megabytes };
    let options = Options { state: args.state.clone(), listen: args.listen, vehicles, retention };
    gridtick_server::log_to_stderr();
    gridtick_server::serve(&setup, &options, interrupt::catch(), |address| {
        // The fleet goes on though nobody reads this.
        _ = output::print(format!(
            "Open http://{address}/ and give it the token in {}",
            args.state.join("token").display()
        ));
    })?;
    Ok(Verdict::Good)
}

impl Args {
    fn load_site(&self, files: &mut Files) -> crate::Result<LoadedSite> {
        if self.simulate.is_none() || self.site.layout.is_some() || self.site.map.path.is_some() {
            return self.site.load_for_work(None, files);
        }
        let (mut site, [layout, vehicle]) =
            (self.site.clone(), ["example.lif.json", "example.yaml"]);
        site.layout = Some(layout.into());
        if site.vehicle.is_empty() {
            site.vehicle.push(vehicle.into());
        }
        *files = std::mem::take(files)
            .with_file(layout, include_str!("../../examples/site/layout.lif.json"))
            .with_file(vehicle, include_str!("../../examples/site/vehicle.yaml"));
        site.load_for_work(None, files)
    }
}

impl LinkArgs {
    fn broker(&self, url: &str) -> Result<Broker> {
        let mut broker = Broker::at(url)?;
        let password = match &self.password_file {
            Some(path) => Some(text(path)?.trim_end_matches(['\r', '\n']).to_owned()),
            None => std::env::var(PASSWORD_VARIABLE).ok().filter(|password| !password.is_empty()),
        };
        if let Some(password) = password {
            broker = broker.with_password(password)?;
        }
        if let Some(path) = &self.ca_file {
            let own = self.certificate_file.as_ref().zip(self.key_file.as_ref());
            let own = own
                .map(|(certificate, key)| {
                    anyhow::Ok((text(certificate)?.into(), text(key)?.into()))
                })
                .transpose()?;
            broker = broker.with_certificates(text(path)?.into(), own)?;
        }
        Ok(if self.topic_prefix.is_empty() {
            broker
        } else {
            broker.with_prefixes(&self.topic_prefix)?
        })
    }

    fn profiles(&self) -> Result<Vec<(String, Profile)>> {
        let read = |entry: &String| {
            let (pattern, name) = entry
                .split_once('=')
                .filter(|_| !Path::new(entry).is_file())
                .unwrap_or(("*/*", entry));
            let profile = match Profile::named(name) {
                Some(profile) => profile,
                None if Path::new(name).exists() => {
                    Profile::read(&text(name.as_ref())?).map_err(|error| error.in_file(name))?
                }
                None => bail!(
                    "--profile: expected {} or a file, found `{}`",
                    Profile::NAMES.join(", "),
                    name.escape_debug()
                ),
            };
            Ok((pattern.to_owned(), profile))
        };
        let mut profiles: Vec<_> = self.profile.iter().map(read).collect::<Result<_>>()?;
        // One for some vehicles goes before one for all, in whichever order they are given.
        profiles.sort_by_key(|(pattern, _)| pattern == "*/*");
        Ok(profiles)
    }
}

fn text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("{}: cannot read it", path.display()))
}
