//! A sweep's rows, as they are read to resume it.
#![no_main]

use gridtick::format::PlanFormat;
use gridtick::request::Sweep;
use gridtick_formats::save;
use gridtick_fuzz::{accepted, scratch_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = scratch_file("rows.csv", bytes);
    let file = save::File::new(&path).unwrap();
    let sweep = Sweep { csv: Some(path), resume: true, ..Sweep::default() };
    accepted(sweep.open(Some(file), PlanFormat::default()));
});
