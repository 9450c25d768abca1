//! The metrics, for Prometheus.

use gridtick_core::Result;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use crate::vda::read::Content;
use crate::{Heard, Service};

/// In seconds.
const BUCKETS: [f64; 14] =
    [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.2, 0.5, 1.0, 5.0];

type Labelled<T> = Family<[(&'static str, &'static str); 1], T>;

pub(super) struct Metrics {
    registry: Registry,
    pub release: Histogram,
    pub planning: Histogram,
    pub sent: Counter,
    heard: Labelled<Counter>,
    events: Labelled<Counter>,
    vehicles: Labelled<Gauge>,
    open_orders: Gauge,
    alarms: Gauge,
    ready: Gauge,
    store: Gauge,
}

fn add<T: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: T) -> T {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(super) fn new() -> Self {
        let mut registry = Registry::with_prefix("gridtick");
        let all = &mut registry;
        Self {
            release: add(
                all,
                "release_seconds",
                "From the oldest message that a release may answer until it is stored and sent",
                Histogram::new(BUCKETS),
            ),
            planning: add(
                all,
                "planning_seconds",
                "The time of one step of planning",
                Histogram::new(BUCKETS),
            ),
            sent: add(all, "messages_sent", "Orders and instant actions", Counter::default()),
            heard: add(all, "messages_received", "Messages from vehicles", Family::default()),
            events: add(all, "events", "Events since the start", Family::default()),
            vehicles: add(all, "vehicles", "Vehicles in each state", Family::default()),
            open_orders: add(
                all,
                "open_orders",
                "Orders that are queued or running",
                Gauge::default(),
            ),
            alarms: add(all, "alarms", "Alarms that stand now", Gauge::default()),
            ready: add(
                all,
                "ready",
                "1 if the broker is there and the fleet is accounted for",
                Gauge::default(),
            ),
            store: add(
                all,
                "store_bytes",
                "The part of the store that is in use",
                Gauge::default(),
            ),
            registry,
        }
    }

    pub(super) fn count_heard(&self, heard: &Heard) {
        let kind = match heard.content {
            Content::State(_) => "state",
            Content::Connection { .. } => "connection",
            Content::Factsheet(_) => "factsheet",
            Content::Position(_) => "visualization",
            Content::Malformed(_) => "malformed",
        };
        self.heard.get_or_create(&[("kind", kind)]).inc();
    }

    pub(super) fn count_event(&self, kind: &'static str) {
        self.events.get_or_create(&[("kind", kind)]).inc();
    }

    pub(super) fn measure(&self, service: &Service) -> Result<()> {
        for (state, count) in service.master.census() {
            self.vehicles.get_or_create(&[("state", state)]).set(count);
        }
        self.open_orders.set(service.master.open_orders() as i64);
        self.alarms.set(service.master.alarms().len() as i64);
        self.ready.set(i64::from(service.master.status() == "ok"));
        self.store.set(service.store.bytes()?);
        Ok(())
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
