//! A [`Service`] in real time. One thread owns it, and another has the broker's connection and the API.

mod api;
mod broker;
mod engine;
mod guard;
mod metrics;
mod page;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use gridtick_core::{Error, ErrorKind, Result, message};
use tokio::sync::{oneshot, watch};

pub use self::broker::Broker;
use self::engine::Engine;
use self::metrics::Metrics;
use crate::service::Reply;
use crate::simulation::{Demand, Fleet};
use crate::store::folder::Folder;
use crate::store::{Retention, Store};
use crate::{Heard, Request, Service, Setup};

/// The most inputs that wait for the engine. Past that, the broker and the clients wait.
const QUEUE: usize = 4096;

/// Where the vehicles are.
#[derive(Debug, Clone)]
pub enum Vehicles {
    /// Our own, in the process.
    Simulated {
        /// How many.
        count: usize,
        /// Whether to keep them busy.
        has_random_orders: bool,
    },
    /// Behind a broker.
    Real(Box<Broker>),
}

/// How a server is to run.
#[derive(Debug, Clone)]
pub struct Options {
    /// Its folder, which has its token and its store.
    pub state: PathBuf,
    /// Where its API listens.
    pub listen: SocketAddr,
    /// What it drives.
    pub vehicles: Vehicles,
    /// How much of the past it keeps.
    pub retention: Retention,
}

enum Input {
    /// A message, and when it came.
    Heard(Heard, Instant),
    Link(Result<(), String>),
    Request(Request, oneshot::Sender<Reply>),
    /// Bring the history up to now.
    Flush(oneshot::Sender<Reply>),
}

/// What the two threads share.
struct Shared {
    inputs: mpsc::SyncSender<Input>,
    /// The broker's connection, while there is one.
    client: Mutex<Option<rumqttc::AsyncClient>>,
    /// Changes with each commit that has events.
    news: watch::Sender<()>,
    metrics: Metrics,
    clock: Clock,
    has_ended: AtomicBool,
}

impl Shared {
    async fn send(&self, mut input: Input) {
        while let Err(mpsc::TrySendError::Full(unsent)) = self.inputs.try_send(input) {
            input = unsent;
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }
}

/// Unix seconds that do not jump when the system's clock is set.
#[derive(Clone, Copy)]
struct Clock(f64, Instant);

impl Clock {
    fn start() -> Self {
        Self(
            SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64(),
            Instant::now(),
        )
    }

    fn now(self) -> f64 {
        self.0 + self.1.elapsed().as_secs_f64()
    }
}

/// Sends the log to standard error, as a line of JSON for each event.
pub fn log_to_stderr() {
    // It fails only if the program has a log of its own already.
    _ = tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .try_init();
}

/// Drives the fleet until `stop` is set. It calls `on_ready` with the API's address, once that listens.
///
/// # Errors
/// If the folder is in use, the address is taken, the broker turns down the first login, or the store fails.
pub fn serve(
    setup: &Setup,
    options: &Options,
    stop: &AtomicBool,
    on_ready: impl FnOnce(SocketAddr),
) -> Result<()> {
    let (folder, clock) = (Folder::open(&options.state)?, Clock::start());
    let cannot_listen = |error| {
        Error::io(format!("cannot listen on {}", options.listen), error)
            .with_help(message!("give " [listen] " another address"))
    };
    let listener = std::net::TcpListener::bind(options.listen).map_err(cannot_listen)?;
    let address = listener
        .set_nonblocking(true)
        .and_then(|()| listener.local_addr())
        .map_err(cannot_listen)?;
    let in_store = |error: Error| error.in_file(folder.store.display());
    let store = Store::open(&folder.store)?;
    let stored = store.load(setup, clock.now()).map_err(in_store)?;
    let (fleet, demand) = match options.vehicles {
        Vehicles::Simulated { count, has_random_orders } => (
            Some(Fleet::new(setup, count, &stored.vehicles, clock.now())?),
            has_random_orders
                .then(|| Demand::new(setup, setup.seed ^ stored.last_order))
                .transpose()?,
        ),
        Vehicles::Real(_) => (None, None),
    };
    let mut service = Service::new(setup.clone(), store, stored, options.retention, clock.now());
    if let Some(fleet) = &fleet {
        service.master.retain(|name| fleet.find(name).is_some());
        service.master.connect(Ok(()), clock.now());
    }
    let (inputs, queue) = mpsc::sync_channel(QUEUE);
    let (client, has_ended) = Default::default();
    let shared = Arc::new(Shared {
        inputs,
        client,
        news: watch::Sender::new(()),
        metrics: Metrics::new(),
        clock,
        has_ended,
    });
    let router = api::router(&shared, setup, &folder)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Error::io("cannot start", error))?;
    for lift in &setup.lifts {
        tracing::warn!(
            kind = "unused_lift",
            lift,
            "Nothing operates this lift, so no vehicle is sent into it."
        );
    }
    tracing::info!(kind = "started", %address, "The API is listening.");
    on_ready(address);

    std::thread::scope(|scope| {
        let network = scope.spawn(|| {
            let outcome =
                runtime.block_on(run_network(&shared, listener, router, &options.vehicles));
            shared.has_ended.store(true, Ordering::Relaxed);
            outcome
        });
        // Even a panic must end the other thread, or the process would hang with its API open.
        let run = std::panic::AssertUnwindSafe(|| {
            Engine::new(service, &shared, fleet, demand).run(queue, stop)
        });
        let driven = std::panic::catch_unwind(run);
        shared.has_ended.store(true, Ordering::Relaxed);
        let panicked = |_| {
            Error::new("the server has failed; all that it acknowledged is stored")
                .with_kind(ErrorKind::Internal)
        };
        let served = network.join().map_err(panicked);
        driven.map_err(panicked)?.map_err(in_store).and(served?)
    })
}

async fn run_network(
    shared: &Shared,
    listener: std::net::TcpListener,
    router: axum::Router,
    vehicles: &Vehicles,
) -> Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)
        .map_err(|error| Error::io("cannot listen", error))?;
    let broker = async {
        match vehicles {
            Vehicles::Real(broker) => broker.keep_connected(shared).await,
            Vehicles::Simulated { .. } => std::future::pending().await,
        }
    };
    let ended = async {
        while !shared.has_ended.load(Ordering::Relaxed) {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::select! {
        error = broker => Err(error),
        () = guard::accept(listener, router) => Ok(()),
        () = ended => Ok(()),
    }
}
