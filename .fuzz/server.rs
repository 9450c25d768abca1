//! A server on the example site, with one vehicle and one order. Whatever it is given, its controller
//! refuses nothing, its store works, and what it sends is JSON for that vehicle.

use std::sync::LazyLock;

use gridtick::format::Files;
use gridtick::load::SiteSource;
use gridtick_server::{Heard, Request, Retention, Service, Setup};

use crate::project_file;

static SETUP: LazyLock<Setup> = LazyLock::new(|| {
    let mut source = SiteSource::default();
    source.layout = Some(project_file("examples/site/layout.lif.json"));
    source.vehicle = vec![project_file("examples/site/vehicle.yaml")];
    let site = source.load(&mut Files::new()).unwrap();
    Setup::new(site.layout, site.vehicles, &["acme/*".into()], Vec::new()).unwrap()
});

pub struct Desk {
    service: Service,
    now: f64,
}

impl Desk {
    #[expect(clippy::new_without_default, reason = "it is no plain value")]
    pub fn new() -> Self {
        let service = Service::open(SETUP.clone(), None, Retention::default(), 100.0).unwrap();
        let mut desk = Self { service, now: 100.0 };
        let first = include_str!("seeds/text/vehicle.txt").lines().next().unwrap();
        desk.publish("state", &first.as_bytes()[1..]);
        desk.ask(&Request::Add(br#"{"order": "7", "stops": ["A1", "PACK1"]}"#.into()));
        desk
    }

    pub fn publish(&mut self, subject: &str, payload: &[u8]) {
        if let Some(heard) = Heard::read(&format!("uagv/v2/acme/1/{subject}"), payload, false) {
            self.service.hear(heard, self.now);
        }
        self.ask(&Request::Fleet);
    }

    pub fn ask(&mut self, request: &Request) {
        if let Err(refusal) = self.service.request(request, self.now).unwrap() {
            assert!((400..500).contains(&refusal.status), "{refusal:?}");
        }
        self.now += 2.0;
        let committed = self.service.turn(self.now).unwrap();
        assert!(committed.notes.iter().all(|(_, note)| note.kind != "internal"), "{committed:?}");
        for packet in committed.packets {
            let message: serde_json::Value = serde_json::from_slice(&packet.payload).unwrap();
            assert_eq!(message["serialNumber"], "1");
        }
    }
}
