//! A building, whose levels are each drawn in units of their own.

use gridtick_core::layout::distance;
use gridtick_core::{Error, Result, limits};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::globe::Projection;
use super::{Floor, Lane, Params, Vertex, about, check_ends};
use crate::layout::builder::Builder;
use crate::layout::lenient::{Entries, List, Number};
use crate::layout::plane::{Point, gap, turned};
use crate::text::quote;
use crate::yaml;

/// The most doors, lifts or fiducials, each of which is tried against all of its level.
const FIXTURES: u64 = 2_000;

#[derive(Deserialize, Default)]
#[serde(default)]
struct File {
    #[serde(alias = "building_name")]
    name: String,
    coordinate_system: Option<String>,
    reference_level_name: Option<String>,
    parameters: Typed,
    levels: Entries<Level>,
    lifts: Entries<Lift>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Level {
    vertices: List<Corner>,
    lanes: List<Line>,
    walls: List<Line>,
    doors: List<Line>,
    measurements: List<Line>,
    fiducials: List<(Number, Number, String)>,
}

/// Parameters, each with a number for its type before its value.
type Typed = Entries<(IgnoredAny, String)>;

/// Its x, y, z, name and parameters.
#[derive(Deserialize)]
struct Corner(
    Number,
    Number,
    #[serde(default)] IgnoredAny,
    #[serde(default)] String,
    #[serde(default)] Typed,
);

#[derive(Deserialize)]
struct Line(usize, usize, #[serde(default)] Typed);

#[derive(Deserialize)]
struct Lift {
    x: Number,
    y: Number,
    yaw: Option<Number>,
    width: Number,
    depth: Number,
    reference_floor_name: Option<String>,
    #[serde(default)]
    level_doors: Entries<IgnoredAny>,
}

fn untyped(typed: &Typed) -> Params {
    Params(Entries(typed.0.iter().map(|(key, value)| (key.clone(), value.1.clone())).collect()))
}

impl Level {
    /// The ends of each of its `lines`, which are its `noun`s, in its own units.
    fn ends(&self, lines: &[Line], level: &str, noun: &str) -> Result<Vec<[Point; 2]>> {
        let ends = |(index, &Line(from, to, _)): (usize, &Line)| {
            let ends = check_ends([from, to], self.vertices.len());
            let ends = ends.map_err(|error| about(&error, level, noun, index))?;
            Ok(ends.map(|end| [self.vertices[end].0.0, self.vertices[end].1.0]))
        };
        lines.iter().enumerate().map(ends).collect()
    }

    /// The metres in one of its pixels: the mean of what its measurements say.
    fn scale(&self, name: &str) -> Result<Option<f64>> {
        let mut scales = Vec::new();
        let ends = self.ends(&self.measurements, name, "measurement")?;
        for (line, [from, to]) in self.measurements.iter().zip(ends) {
            let scale = untyped(&line.2).number("distance")?.map(|far| far / distance(from, to));
            scales.extend(scale.filter(|scale| scale.is_finite() && *scale > 0.0));
        }
        Ok((!scales.is_empty()).then(|| scales.iter().sum::<f64>() / scales.len() as f64))
    }
}

/// How a level's units become metres.
#[derive(Clone, Copy)]
enum Units {
    /// Their y runs down.
    Pixels {
        scale: f64,
        turn: f64,
        shift: Point,
    },
    Metres {
        offset: Point,
    },
    Degrees(Projection),
}

impl Units {
    fn metres(self, [x, y]: Point) -> Point {
        match self {
            Self::Pixels { scale, turn, shift } => {
                let [x, y] = turned([x * scale, -y * scale], turn);
                [x + shift[0], y + shift[1]]
            }
            Self::Metres { offset } => [x - offset[0], y - offset[1]],
            Self::Degrees(projection) => projection.metres([x, y]),
        }
    }

    fn pixels(scale: f64) -> Self {
        Self::Pixels { scale, turn: 0.0, shift: [0.0; 2] }
    }

    /// The units that lay pixels nearest to their places in metres, by least squares.
    fn fitted(pairs: &[(Point, Point)]) -> Option<Self> {
        let mean = |part: &dyn Fn(&(Point, Point)) -> Point| {
            [0, 1]
                .map(|axis| pairs.iter().map(|at| part(at)[axis]).sum::<f64>() / pairs.len() as f64)
        };
        let (pixel, metre) = (mean(&|pair| pair.0), mean(&|pair| pair.1));
        let (mut along, mut across, mut spread) = (0.0, 0.0, 0.0);
        for (own, to) in pairs {
            let ([x, y], [u, v]) =
                ([own[0] - pixel[0], pixel[1] - own[1]], [to[0] - metre[0], to[1] - metre[1]]);
            along += x * u + y * v;
            across += x * v - y * u;
            spread += x * x + y * y;
        }
        let (scale, turn) = (f64::hypot(along, across) / spread, f64::atan2(across, along));
        let [x, y] = Self::Pixels { scale, turn, shift: [0.0; 2] }.metres(pixel);
        let shift = [metre[0] - x, metre[1] - y];
        (scale.is_finite() && scale > 0.0).then_some(Self::Pixels { scale, turn, shift })
    }
}

pub(super) fn read(builder: &mut Builder) -> Result<Vec<Floor>> {
    let file: File = yaml::read(builder.text)?;
    builder.layout.name.clone_from(&file.name);
    let levels = &file.levels.0;
    let fixtures = levels.iter().map(|(_, level)| level.doors.len().max(level.fiducials.len()));
    let fixtures = fixtures.fold(file.lifts.0.len(), usize::max);
    limits::check(fixtures as u64, FIXTURES, "doors, lifts or fiducials on a level")?;
    let find = |name: &Option<String>, usual: usize| {
        let Some(name) = name.as_ref().filter(|name| !name.is_empty()) else { return Ok(usual) };
        let found = levels.iter().position(|level| level.0 == *name);
        found.ok_or_else(|| Error::new(format!("there is no level {}", quote(name))))
    };
    if levels.is_empty() {
        return Err(Error::new("the building has no levels"));
    }
    let reference = find(&file.reference_level_name, 0)?;
    let units = units(builder, &file, reference)?;
    let mut floors = Vec::new();
    for ((name, level), &units) in levels.iter().zip(&units) {
        floors.push(floor(name, level, units)?);
    }
    for (name, lift) in &file.lifts.0 {
        let centre =
            units[find(&lift.reference_floor_name, reference)?].metres([lift.x.0, lift.y.0]);
        let is_in_cabin = |vertex: &&mut Vertex| {
            let offset = [0, 1].map(|axis| vertex.position[axis] - centre[axis]);
            let [across, along] = turned(offset, -lift.yaw.map_or(0.0, |yaw| yaw.0));
            across.abs() <= lift.width.0 / 2.0 && along.abs() <= lift.depth.0 / 2.0
                || vertex.params.word("lift_cabin") == Some(name)
        };
        for floor in floors.iter_mut().filter(|own| lift.level_doors.get(&own.name).is_some()) {
            for vertex in floor.vertices.iter_mut().filter(is_in_cabin) {
                vertex.lift = Some(name.clone());
            }
        }
    }
    Ok(floors)
}

/// Each level's units.
fn units(builder: &mut Builder, file: &File, reference: usize) -> Result<Vec<Units>> {
    let (levels, parameters) = (&file.levels.0, untyped(&file.parameters));
    let offset = |[x, y]: [&str; 2]| -> Result<Point> {
        Ok([parameters.number(x)?.unwrap_or(0.0), parameters.number(y)?.unwrap_or(0.0)])
    };
    let units = match file.coordinate_system.as_deref() {
        None | Some("reference_image") => return pixels(builder, levels, reference),
        Some("cartesian_meters") => Units::Metres { offset: offset(["offset_x", "offset_y"])? },
        Some("wgs84") => {
            let crs = parameters.word("generate_crs").unwrap_or("none");
            let known =
                Projection::named(crs, offset(["suggested_offset_x", "suggested_offset_y"])?);
            Units::Degrees(known.unwrap_or_else(|| {
                let what = "this `generate_crs` is not known, so metres count east and north from the first vertex";
                builder.remark(what, crs);
                let first = levels.iter().find_map(|level| level.1.vertices.first());
                Projection::about(first.map_or([0.0; 2], |first| [first.0.0, first.1.0]))
            }))
        }
        Some(other) => {
            let cause = format!("the `coordinate_system` {} is not read", quote(other));
            let help = "give the nav graph that Open-RMF makes of this building";
            return Err(Error::new(cause).with_help(help));
        }
    };
    Ok(vec![units; levels.len()])
}

/// The units of levels that are drawn on images. Like-named fiducials lay each on the reference.
fn pixels(
    builder: &mut Builder,
    levels: &[(String, Level)],
    reference: usize,
) -> Result<Vec<Units>> {
    let no_scale = |name: &str| {
        Error::new(format!("level {} has no scale", quote(name)))
            .with_help("in the traffic editor, draw a measurement on it and give its `distance`")
    };
    let (name, base) = &levels[reference];
    let usual = Units::pixels(base.scale(name)?.ok_or_else(|| no_scale(name))?);
    let mut all = Vec::new();
    for (index, (name, level)) in levels.iter().enumerate() {
        let pair = |(x, y, mark): &(Number, Number, String)| {
            let twin = base.fiducials.iter().find(|twin| twin.2 == *mark)?;
            Some(([x.0, y.0], usual.metres([twin.0.0, twin.1.0])))
        };
        let pairs: Vec<_> = level.fiducials.iter().filter_map(pair).collect();
        all.push(match Units::fitted(&pairs) {
            _ if index == reference || level.lanes.is_empty() && pairs.len() < 2 => usual,
            Some(units) => units,
            None => {
                let what = "a level that shares no two fiducials with the reference level is not aligned with it";
                builder.remark(what, name);
                Units::pixels(level.scale(name)?.ok_or_else(|| no_scale(name))?)
            }
        });
    }
    Ok(all)
}

fn floor(name: &str, level: &Level, units: Units) -> Result<Floor> {
    let lines = |lines: &[Line], noun| -> Result<Vec<_>> {
        let ends = level.ends(lines, name, noun)?;
        Ok(ends.into_iter().map(|ends| ends.map(|end| units.metres(end))).collect())
    };
    let door = |(index, (line, ends)): (usize, (&Line, [Point; 2]))| {
        let given = untyped(&line.2).word("name").map(str::to_owned);
        (given.unwrap_or_else(|| format!("door {index}")), ends)
    };
    let doors = level.doors.iter().zip(lines(&level.doors, "door")?);
    let doors: Vec<_> = doors.enumerate().map(door).collect();
    let mut lanes = Vec::new();
    for (line, ends) in level.lanes.iter().zip(lines(&level.lanes, "lane")?) {
        let params = untyped(&line.2);
        let is_two_way = params.is("bidirectional");
        let crossed = doors.iter().filter(|door| gap(ends, door.1) < 1e-9);
        lanes.push(Lane {
            ends: [line.0, line.1],
            is_two_way: is_two_way.map_err(|error| about(&error, name, "lane", lanes.len()))?,
            graph: Some(params.word("graph_idx").unwrap_or("0").to_owned()),
            doors: crossed.map(|door| door.0.clone()).collect(),
            params,
        });
    }
    let vertex = |Corner(x, y, _, name, params): &Corner| Vertex {
        position: units.metres([x.0, y.0]),
        name: name.clone(),
        params: untyped(params),
        lift: None,
    };
    let to_millimetres = |point: Point| point.map(|part| (part * 1000.0).round() / 1000.0);
    let walls = lines(&level.walls, "wall")?.into_iter();
    Ok(Floor {
        name: name.to_owned(),
        vertices: level.vertices.iter().map(vertex).collect(),
        lanes,
        walls: walls.map(|ends| ends.map(to_millimetres).to_vec()).collect(),
    })
}
