//! The requests of the API, one a line, and a maker's profile.
#![no_main]

use gridtick_fuzz::accepted;
use gridtick_fuzz::server::Desk;
use gridtick_server::{Broker, Profile, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut desk = Desk::new();
    for (first, rest) in bytes.split(|&byte| byte == b'\n').take(20).filter_map(<[u8]>::split_first)
    {
        let name = String::from_utf8_lossy(rest).into_owned();
        let is_on = first & 16 == 0;
        desk.ask(&match first % 16 {
            0 => Request::Add(rest.into()),
            1 => Request::Order(name),
            2 => Request::Cancel(name),
            3 => Request::Resolve("7".into(), rest.into()),
            4 => Request::Pause(Some(name).filter(|name| !name.is_empty()), is_on),
            5 => Request::Unloaded(name),
            6 => Request::Remove(name),
            7 => Request::Lane(name, is_on),
            8 => Request::Orders { state: Some(name), before: None, limit: rest.len() },
            9 => Request::Orders { state: None, before: Some(name), limit: 10 },
            10 => Request::Events(name.parse().ok()),
            _ => {
                accepted(Profile::read(&name));
                accepted(Broker::at(&name));
                Request::Fleet
            }
        });
    }
});
