//! A network that loses, repeats, delays and cuts short its messages.

use std::collections::BTreeMap;

use gridtick_core::random::Rng;

use crate::Packet;

/// Of the chance that a message is lost: that it is repeated, that it is late, and that it is cut short.
const SHARES: [f64; 3] = [0.2, 0.2, 0.05];
/// In seconds.
const LATEST: f64 = 4.0;

/// A message on its way to or from a vehicle.
pub(super) struct Parcel {
    pub vehicle: usize,
    pub is_to_vehicle: bool,
    pub packet: Packet,
}

pub(super) struct Network {
    loss: f64,
    rng: Rng,
    /// By the millisecond at which each arrives, and then in the order of sending.
    parcels: BTreeMap<(u64, u64), Parcel>,
    count: u64,
    /// For each vehicle, when the last order and the last instant action arrive.
    arrivals: Vec<[u64; 2]>,
}

impl Network {
    pub(super) fn new(vehicles: usize, loss: f64, rng: Rng) -> Self {
        Self { loss, rng, parcels: BTreeMap::new(), count: 0, arrivals: vec![[0; 2]; vehicles] }
    }

    pub(super) fn sent(&self) -> u64 {
        self.count
    }

    pub(super) fn send(
        &mut self,
        vehicle: usize,
        is_to_vehicle: bool,
        mut packet: Packet,
        now: f64,
    ) {
        let [is_repeated, is_late, is_cut] = SHARES.map(|share| self.rng.chance(self.loss * share));
        if self.rng.chance(self.loss) {
            return;
        }
        if is_cut {
            packet.payload.truncate(1 + self.rng.index(packet.payload.len()));
        }
        for (packet, is_late) in
            is_repeated.then(|| (packet.clone(), true)).into_iter().chain([(packet, is_late)])
        {
            let mut arrival =
                ((now + if is_late { self.rng.unit() * LATEST } else { 0.0 }) * 1e3) as u64;
            // MQTT keeps the order of one client's messages on one topic. We hold only the master control to that.
            if is_to_vehicle {
                let last =
                    &mut self.arrivals[vehicle][usize::from(packet.topic.ends_with("/order"))];
                arrival = arrival.max(*last);
                *last = arrival;
            }
            self.count += 1;
            self.parcels.insert((arrival, self.count), Parcel { vehicle, is_to_vehicle, packet });
        }
    }

    pub(super) fn next(&mut self, now: f64) -> Option<Parcel> {
        self.parcels
            .first_entry()
            .filter(|first| first.key().0 <= (now * 1e3) as u64)
            .map(std::collections::btree_map::OccupiedEntry::remove)
    }
}
