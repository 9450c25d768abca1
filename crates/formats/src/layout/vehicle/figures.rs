//! What a file says of a vehicle, and the defaults for the rest.

use gridtick_core::layout::{Battery, Body, Vehicle};
use gridtick_core::{Error, Result};

use crate::text::quote;

/// Each is as in our own file, but that angles are radians.
#[derive(Default)]
pub(super) struct Figures {
    /// The file whose figures these are laid over.
    pub(super) from: Option<String>,
    pub(super) name: Option<String>,
    pub(super) radius: Option<f64>,
    pub(super) length: Option<f64>,
    pub(super) width: Option<f64>,
    pub(super) margin: Option<f64>,
    pub(super) speed: Option<f64>,
    pub(super) reverses: Option<bool>,
    pub(super) reverse_speed: Option<f64>,
    pub(super) acceleration: Option<f64>,
    pub(super) braking: Option<f64>,
    pub(super) turn_rate: Option<f64>,
    pub(super) turn_acceleration: Option<f64>,
    pub(super) battery: Option<Battery>,
    pub(super) lanes: Option<String>,
    pub(super) share: Option<u32>,
    /// How the body and the battery were worked out, where they were.
    pub(super) body_note: Option<String>,
    pub(super) battery_note: Option<String>,
    /// Whether they are all from another program's file.
    pub(super) is_foreign: bool,
}

impl Figures {
    /// These, with those of `base` where they have none.
    pub(super) fn over(self, base: Self) -> Self {
        let (is_round, is_oblong) = (self.radius.is_some(), self.length.or(self.width).is_some());
        Self {
            from: None,
            name: self.name.or(base.name),
            radius: self.radius.or(base.radius.filter(|_| !is_oblong)),
            length: self.length.or(base.length.filter(|_| !is_round)),
            width: self.width.or(base.width.filter(|_| !is_round)),
            margin: self.margin.or(base.margin),
            speed: self.speed.or(base.speed),
            reverses: self.reverses.or(self.reverse_speed.map(|_| true)).or(base.reverses),
            reverse_speed: self.reverse_speed,
            acceleration: self.acceleration.or(base.acceleration),
            braking: self.braking.or(base.braking),
            turn_rate: self.turn_rate.or(base.turn_rate),
            turn_acceleration: self.turn_acceleration.or(base.turn_acceleration),
            battery: self.battery.or(base.battery),
            lanes: self.lanes,
            share: self.share,
            body_note: base.body_note.filter(|_| !is_round && !is_oblong && self.margin.is_none()),
            battery_note: base.battery_note.filter(|_| self.battery.is_none()),
            is_foreign: false,
        }
    }

    /// The vehicle, which is called `name` if it has none. An error says which if it is `one_of_several`.
    pub(super) fn into_vehicle(mut self, name: String, one_of_several: bool) -> Result<Vehicle> {
        let name = self.name.take().unwrap_or(name);
        let subject = format!("vehicle {}", quote(&name));
        let vehicle =
            self.with_defaults(name).and_then(|vehicle| vehicle.check().map(|()| vehicle));
        vehicle.map_err(|error| if one_of_several { error.about(subject) } else { error })
    }

    fn lacks(&self, what: &str) -> Error {
        let error = Error::new(format!("expected {what}"));
        if self.is_foreign {
            error.with_help("write a vehicle file that has `from:` with this file's name, and the figures that it lacks")
        } else {
            error
        }
    }

    fn with_defaults(self, name: String) -> Result<Vehicle> {
        let body = match (self.radius, self.length, self.width) {
            (Some(radius), None, None) => Body::Disc { radius },
            (None, Some(length), Some(width)) => Body::Rectangle { length, width },
            (Some(_), ..) => {
                return Err(Error::new(
                    "give a `radius`, or a `length` and a `width`, but not both",
                ));
            }
            _ => return Err(self.lacks("a size: a `length` and a `width`, or a `radius`")),
        };
        let speed = self.speed.ok_or_else(|| self.lacks("a top `speed`"))?;
        let usual = Vehicle::new(body, speed);
        let mut defaults = Vec::new();
        let mut or = |given: Option<f64>, key: &str, usual: f64, shown: f64, unit: &str| {
            defaults.extend(given.is_none().then(|| format!("{key} {shown}{unit}")));
            given.unwrap_or(usual)
        };
        let (gain, rate) = (usual.acceleration, usual.turn_rate);
        let acceleration = or(self.acceleration, "acceleration", gain, gain, " m/s²");
        let braking = or(self.braking, "braking", acceleration, acceleration, " m/s²");
        let turn_rate = or(self.turn_rate, "turn_rate", rate, rate.to_degrees().round(), "°/s");
        let margin = or(self.margin, "margin", usual.margin, usual.margin, " m");
        let reverse_speed = match (self.reverses, self.reverse_speed) {
            (Some(false), Some(_)) => {
                return Err(Error::new("it has a `reverse_speed`, but `reverses` is false"));
            }
            (Some(true), given) => Some(or(given, "reverse_speed", speed, speed, " m/s")),
            (_, given) => given,
        };
        let absent = [
            (self.reverses.is_none() && reverse_speed.is_none(), "reverses false"),
            (self.turn_acceleration.is_none(), "no turn_acceleration (it turns at once)"),
            (self.battery.is_none(), "no battery (it never charges)"),
            (
                self.battery.is_some_and(|battery| battery.idle_hours.is_none()),
                "no idle_hours (standing draws nothing)",
            ),
        ];
        defaults.extend(absent.iter().filter(|own| own.0).map(|own| own.1.to_owned()));
        defaults.extend(self.body_note.into_iter().chain(self.battery_note));
        Ok(Vehicle {
            name,
            margin,
            reverse_speed,
            acceleration,
            braking,
            turn_rate,
            turn_acceleration: self.turn_acceleration,
            battery: self.battery,
            lanes: self.lanes,
            share: self.share.unwrap_or(usual.share),
            defaults,
            ..usual
        })
    }
}
