//! One kind of vehicle: its body, how it moves, and its battery.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// One kind of vehicle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Vehicle {
    /// What to call the kind.
    pub name: String,
    /// Its outline. Its centre stays on the path.
    pub body: Body,
    /// What it keeps free on every side, which makes a rectangle a larger rectangle.
    pub margin: f64,
    /// Its top speed, in metres a second.
    pub speed: f64,
    /// Its top speed backwards, or `None` if it does not reverse.
    pub reverse_speed: Option<f64>,
    /// In metres a second, each second.
    pub acceleration: f64,
    /// In metres a second, each second.
    pub braking: f64,
    /// In radians a second.
    pub turn_rate: f64,
    /// In radians a second, each second. With none, a turn is at its full rate at once.
    pub turn_acceleration: Option<f64>,
    /// With none, it never needs to charge.
    pub battery: Option<Battery>,
    /// The set of lanes that it keeps to: a vehicle type of LIF, or a graph of Open-RMF. With
    /// none, it uses them all.
    pub lanes: Option<String>,
    /// Its part of a mixed fleet. Shares of 2 and 1 make two of this kind for each of the other.
    pub share: u32,
    /// Each value that its file left out, with what was used, such as `acceleration 0.5 m/s²`.
    pub defaults: Vec<String>,
}

/// A vehicle's outline.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Body {
    /// A round one.
    Disc {
        /// In metres.
        radius: f64,
    },
    /// An oblong one.
    Rectangle {
        /// Along the way that it faces.
        length: f64,
        /// Across that.
        width: f64,
    },
}

/// A battery that drains and charges at even rates.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Battery {
    /// How long a full one lasts while the vehicle drives, turns or works.
    pub hours: f64,
    /// How long an empty one takes to fill.
    pub charge_hours: f64,
    /// How long a full one lasts while the vehicle only stands. With none, that draws nothing.
    pub idle_hours: Option<f64>,
}

impl Vehicle {
    /// A vehicle with this body and top speed, and the usual values for the rest.
    pub fn new(body: Body, speed: f64) -> Self {
        Self {
            name: "vehicle".into(),
            body,
            margin: crate::grid::USUAL_MARGIN,
            speed,
            reverse_speed: None,
            acceleration: 0.5,
            braking: 0.5,
            turn_rate: 45f64.to_radians(),
            turn_acceleration: None,
            battery: None,
            lanes: None,
            share: 1,
            defaults: Vec::new(),
        }
    }

    /// Its body with its margin.
    pub fn outline(&self) -> Body {
        match self.body {
            Body::Disc { radius } => Body::Disc { radius: radius + self.margin },
            Body::Rectangle { length, width } => {
                let [length, width] = [length, width].map(|side| side + 2.0 * self.margin);
                Body::Rectangle { length, width }
            }
        }
    }

    /// The time for a turn on the spot by `angle`, from rest to rest.
    pub fn turn_seconds(&self, angle: f64) -> f64 {
        let (angle, rate) = (angle.abs(), self.turn_rate);
        match self.turn_acceleration {
            None => angle / rate,
            Some(gain) if angle >= rate * rate / gain => angle / rate + rate / gain,
            Some(gain) => 2.0 * (angle / gain).sqrt(),
        }
    }

    /// The kind of each of `robots` in a fleet of these `kinds`. A larger fleet begins as a smaller one.
    pub fn deal(kinds: &[Self], robots: usize) -> Vec<usize> {
        let mut counts = vec![0u32; kinds.len()];
        let mut next = || {
            let filled = |kind: usize| f64::from(counts[kind]) / f64::from(kinds[kind].share);
            let kind = (0..kinds.len()).min_by(|&a, &b| filled(a).total_cmp(&filled(b)))?;
            counts[kind] += 1;
            Some(kind)
        };
        (0..robots).map_while(|_| next()).collect()
    }

    /// Refuses figures that no vehicle has, such as millimetres given as metres.
    ///
    /// # Errors
    /// If one is out of its range, which it names.
    pub fn check(&self) -> Result<()> {
        let (radius, length, width) = match self.body {
            Body::Disc { radius } => (Some(radius), None, None),
            Body::Rectangle { length, width } => (None, Some(length), Some(width)),
        };
        let (battery, degrees) = (self.battery, f64::to_degrees);
        let figures = [
            ("radius", radius, 0.01, 15.0, " m"),
            ("length", length, 0.02, 30.0, " m"),
            ("width", width, 0.02, 30.0, " m"),
            ("margin", Some(self.margin), 0.0, 5.0, " m"),
            ("speed", Some(self.speed), 0.01, 20.0, " m/s"),
            ("reverse_speed", self.reverse_speed, 0.01, 20.0, " m/s"),
            ("acceleration", Some(self.acceleration), 0.01, 1000.0, " m/s²"),
            ("braking", Some(self.braking), 0.01, 1000.0, " m/s²"),
            ("turn_rate", Some(degrees(self.turn_rate)), 1.0, 1e5, "°/s"),
            ("turn_acceleration", self.turn_acceleration.map(degrees), 1.0, 1e6, "°/s²"),
            ("hours", battery.map(|battery| battery.hours), 0.01, 1e6, ""),
            ("charge_hours", battery.map(|battery| battery.charge_hours), 0.001, 1000.0, ""),
            ("idle_hours", battery.and_then(|battery| battery.idle_hours), 0.01, 1e9, ""),
            ("share", Some(f64::from(self.share)), 1.0, 1e6, ""),
        ];
        for (name, value, least, most, unit) in figures {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                let cause =
                    format!("expected `{name}` from {least} to {most}{unit}, found {value}");
                return Err(Error::new(cause));
            }
        }
        Ok(())
    }
}

impl Body {
    /// Its length and its width.
    pub fn sides(self) -> [f64; 2] {
        match self {
            Self::Disc { radius } => [2.0 * radius; 2],
            Self::Rectangle { length, width } => [length, width],
        }
    }

    /// The radius of the room that it needs to turn on the spot.
    pub fn turning_radius(self) -> f64 {
        match self {
            Self::Disc { radius } => radius,
            Self::Rectangle { length, width } => length.hypot(width) / 2.0,
        }
    }
}
