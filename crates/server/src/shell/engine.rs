//! The thread that owns the service. It takes all that has come in, commits once, and then sends and answers.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use gridtick_core::Result;
use rumqttc::{PublishOptions, QoS};
use serde_json::Value;
use tokio::sync::oneshot;

use super::{Input, Shared};
use crate::service::Reply;
use crate::simulation::{Demand, Fleet};
use crate::{Heard, Note, Service};

/// The longest wait for an input. The timers, and our own vehicles, are looked at between waits.
const NAP: Duration = Duration::from_millis(25);
/// The most inputs that share a commit, so that the first is not kept waiting for the last.
const BATCH: usize = 256;

pub(super) struct Engine<'a> {
    service: Service,
    shared: &'a Shared,
    fleet: Option<Fleet>,
    demand: Option<Demand>,
    /// The number of the last random order.
    drawn: u64,
    /// The answers that wait for the commit.
    replies: Vec<(oneshot::Sender<Reply>, Reply)>,
    /// When the gauges were last set.
    measured: f64,
}

impl<'a> Engine<'a> {
    pub(super) fn new(
        service: Service,
        shared: &'a Shared,
        fleet: Option<Fleet>,
        demand: Option<Demand>,
    ) -> Self {
        Self { service, shared, fleet, demand, drawn: 0, replies: Vec::new(), measured: 0.0 }
    }

    #[expect(
        clippy::needless_pass_by_value,
        reason = "dropping the queue ends the requests that wait in it"
    )]
    pub(super) fn run(mut self, queue: Receiver<Input>, stop: &AtomicBool) -> Result<()> {
        let (clock, metrics) = (self.shared.clock, &self.shared.metrics);
        while !stop.load(Ordering::Relaxed) && !self.shared.has_ended.load(Ordering::Relaxed) {
            let wait =
                if self.service.master.wants_plan(clock.now()) { Duration::ZERO } else { NAP };
            let mut oldest = None;
            for input in queue.recv_timeout(wait).into_iter().chain(queue.try_iter()).take(BATCH) {
                oldest = oldest.or(self.take(input)?);
            }
            self.simulate()?;
            self.service.master.answer(clock.now());
            let releases = self.let_out()?;
            if let Some(oldest) = oldest {
                (0..releases).for_each(|_| metrics.release.observe(oldest.elapsed().as_secs_f64()));
            }
            if self.service.master.wants_plan(clock.now()) {
                let started = Instant::now();
                self.service.master.plan(clock.now());
                metrics.planning.observe(started.elapsed().as_secs_f64());
                self.let_out()?;
            }
            if clock.now() - self.measured >= 1.0 {
                self.measured = clock.now();
                metrics.measure(&self.service)?;
            }
        }
        self.flush();
        self.let_out()?;
        tracing::info!(kind = "stopped", "Each vehicle drives to the end of its base, and waits.");
        Ok(())
    }

    /// Returns when the input came, if it is a vehicle's message.
    fn take(&mut self, input: Input) -> Result<Option<Instant>> {
        let now = self.shared.clock.now();
        match input {
            Input::Heard(heard, came) => {
                self.hear(heard, now);
                return Ok(Some(came));
            }
            Input::Link(link) => self.service.master.connect(link, now),
            Input::Request(request, asker) => {
                self.replies.push((asker, self.service.request(&request, now)?))
            }
            Input::Flush(asker) => {
                self.flush();
                self.replies.push((asker, Ok((200, Value::Null))));
            }
        }
        Ok(None)
    }

    fn hear(&mut self, heard: Heard, now: f64) {
        self.shared.metrics.count_heard(&heard);
        self.service.hear(heard, now);
    }

    fn flush(&mut self) {
        self.service.master.set_time(self.shared.clock.now());
        self.service.master.flush_traces();
        self.service.master.outbox.is_urgent = true;
    }

    fn simulate(&mut self) -> Result<()> {
        let (Some(fleet), now) = (&mut self.fleet, self.shared.clock.now()) else { return Ok(()) };
        let mut states = Vec::new();
        for vehicle in &mut fleet.vehicles {
            if let Some(state) = vehicle.poll(now) {
                states.extend(Heard::read(&state.topic, &state.payload, false));
                // Only a trial looks at these.
                vehicle.handled.clear();
                vehicle.take_spans(now);
            }
        }
        if let Some(demand) = self
            .demand
            .as_mut()
            .filter(|_| self.service.master.open_orders() < fleet.vehicles.len())
        {
            self.drawn = self.drawn.max(self.service.master.last_order()) + 1;
            let order = demand.order(&format!("random-{}", self.drawn), 1);
            // One that is refused is followed by another.
            _ = self.service.request(&order, now)?;
        }
        for heard in states {
            self.hear(heard, now);
        }
        Ok(())
    }

    /// Commits, and lets out all that waited for that. Returns how many releases went.
    fn let_out(&mut self) -> Result<usize> {
        let (now, metrics) = (self.shared.clock.now(), &self.shared.metrics);
        let committed = self.service.commit(now)?;
        let client = self.shared.client.lock().ok().and_then(|client| client.clone());
        metrics.sent.inc_by(committed.packets.len() as u64);
        for packet in committed.packets {
            match (&mut self.fleet, &client) {
                (Some(fleet), _) => fleet.deliver(&packet, now),
                // One that does not go is lost like any other, and is sent again.
                (None, Some(client)) => {
                    _ = client.try_publish(
                        packet.topic,
                        packet.payload,
                        PublishOptions::new(QoS::AtMostOnce),
                    )
                }
                (None, None) => {}
            }
        }
        for (asker, reply) in self.replies.drain(..) {
            _ = asker.send(reply);
        }
        for (id, Note { kind, is_alarm, vehicle, order, text, .. }) in &committed.notes {
            metrics.count_event(kind);
            if *is_alarm {
                tracing::warn!(id, kind, vehicle, order, "{text}");
            } else {
                tracing::info!(id, kind, vehicle, order, "{text}");
            }
        }
        if !committed.notes.is_empty() {
            self.shared.news.send_replace(());
        }
        Ok(committed.releases)
    }
}
