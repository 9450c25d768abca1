//! What a vehicle publishes, a message a line, to a server that has an order for it.
#![no_main]

use gridtick_fuzz::server::Desk;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut desk = Desk::new();
    for line in bytes.split(|&byte| byte == b'\n').take(20) {
        let subject = ["state", "connection", "factsheet", "visualization"];
        if let Some((first, payload)) = line.split_first() {
            desk.publish(subject[usize::from(first % 4)], payload);
        }
    }
});
