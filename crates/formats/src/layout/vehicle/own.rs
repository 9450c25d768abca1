//! Our own file: one kind of vehicle, or a list of kinds.

use gridtick_core::layout::Battery;
use gridtick_core::{Error, Result};

use super::figures::Figures;
use super::tree::Tree;
use crate::text::quote;
use crate::{Text, kind};

const KEYS: [&str; 16] = [
    "name",
    "length",
    "width",
    "radius",
    "margin",
    "speed",
    "reverses",
    "reverse_speed",
    "acceleration",
    "braking",
    "turn_rate",
    "turn_acceleration",
    "battery",
    "lanes",
    "share",
    "from",
];
const BATTERY_KEYS: [&str; 3] = ["hours", "charge_hours", "idle_hours"];

pub(super) fn read(document: &Tree, text: &Text) -> Result<Vec<Figures>> {
    let list = match document.entries() {
        [(key, list)] if key == "vehicles" => list,
        _ => document,
    };
    let is_by_name = |entries: &[(String, Tree)]| {
        entries.iter().all(|(key, own)| !KEYS.contains(&key.as_str()) && !own.entries().is_empty())
    };
    match list {
        Tree::List(kinds) => kinds.iter().map(|own| figures(own, text)).collect(),
        Tree::Map(kinds) if is_by_name(kinds) => {
            let named = |(name, own): &(String, Tree)| {
                let own = figures(own, text)?;
                Ok(Figures { name: own.name.or_else(|| Some(name.clone())), ..own })
            };
            kinds.iter().map(named).collect()
        }
        one => Ok(vec![figures(one, text)?]),
    }
}

fn figures(tree: &Tree, text: &Text) -> Result<Figures> {
    if tree.entries().is_empty() {
        let cause = "expected a vehicle's keys, such as `radius: 0.4` and `speed: 1.5`";
        return Err(kind::hint(text, text.error(cause)));
    }
    check_keys(tree, &KEYS, text)?;
    let at = |key: &'static str| move |error| place(text, key, error);
    let number = |key| tree.number(key).map_err(at(key));
    let word = |key| tree.word(key).map_err(at(key));
    let share = number("share")?.map(|share| {
        let whole = Some(share as u32).filter(|_| share.fract() == 0.0 && share >= 1.0);
        let error = Error::new("expected a whole number from 1 for `share`");
        whole.ok_or_else(|| at("share")(error.with_help("shares of 7 and 3 are 70% and 30%")))
    });
    Ok(Figures {
        from: word("from")?,
        name: word("name")?,
        radius: number("radius")?,
        length: number("length")?,
        width: number("width")?,
        margin: number("margin")?,
        speed: number("speed")?,
        reverses: tree.flag("reverses").map_err(at("reverses"))?,
        reverse_speed: number("reverse_speed")?,
        acceleration: number("acceleration")?,
        braking: number("braking")?,
        turn_rate: number("turn_rate")?.map(f64::to_radians),
        turn_acceleration: number("turn_acceleration")?.map(f64::to_radians),
        battery: tree.get("battery").map(|own| battery(own, text)).transpose()?,
        lanes: word("lanes")?,
        share: share.transpose()?,
        ..Figures::default()
    })
}

fn battery(tree: &Tree, text: &Text) -> Result<Battery> {
    check_keys(tree, &BATTERY_KEYS, text)?;
    let [hours, charge_hours, idle_hours] =
        BATTERY_KEYS.map(|key| tree.number(key).map_err(|error| place(text, key, error)));
    let (hours, charge_hours) = hours?.zip(charge_hours?).ok_or_else(|| {
        place(text, "battery", Error::new("a `battery` needs `hours` and `charge_hours`"))
    })?;
    Ok(Battery { hours, charge_hours, idle_hours: idle_hours? })
}

/// Refuses a key that is given twice or is not `known`, since its figure would be lost.
fn check_keys(tree: &Tree, known: &[&str], text: &Text) -> Result<()> {
    let entries = tree.entries();
    for (index, (key, _)) in entries.iter().enumerate() {
        if !known.contains(&key.as_str()) {
            let likeness = |other: &&&str| {
                let own = key[..key.floor_char_boundary(40)].to_lowercase();
                let shares_a_word = own.split(['_', '-', ' ']).any(|word| word == **other);
                strsim::jaro_winkler(&own, other) + if shares_a_word { 0.5 } else { 0.0 }
            };
            let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let (nearest, all) = (nearest.unwrap_or(&""), known.join(", "));
            let error = Error::new(format!("the key {} is not known", quote(key)))
                .with_help(format!("the nearest is `{nearest}`, of {all}"));
            return Err(place(text, key, error));
        }
        if entries[..index].iter().any(|earlier| earlier.0 == *key) {
            let error = Error::new(format!("{} is given twice", quote(key)));
            let help = "to give several kinds of vehicle, start each with `- name:`";
            return Err(error.with_help(help).in_file(text.name()));
        }
    }
    Ok(())
}

/// Puts `error` on the line of `key`, if only one has it.
fn place(text: &Text, key: &str, error: Error) -> Error {
    let content = text.as_str();
    let is_key = |&at: &usize| {
        !content[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && content[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':')
    };
    let mut places = content.match_indices(key).map(|found| found.0).filter(is_key);
    match (places.next(), places.next()) {
        (Some(offset), None) => text.place(offset, error),
        _ => error.in_file(text.name()),
    }
}
