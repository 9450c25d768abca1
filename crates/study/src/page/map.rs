//! The site, with a disc wherever robots wait.

use std::io::{self, Write};

use gridtick_core::layout::{StationKind, distance};
use html_escape::encode_quoted_attribute as escaped;

use crate::study::Study;
use crate::trends::{Mark, Sketch, Spot};
use crate::words::time;

const PAGE: [f64; 2] = [760.0, 560.0];
const BORDER: f64 = 28.0;
const LARGEST_DISC: f64 = 18.0;
/// The busiest stations are named, as far as their names have room.
const NAMED: usize = 12;

fn worst(study: &Study) -> Option<&Spot> {
    let spots = study.drawings.trends.spots.iter().filter(|spot| spot.seconds > 0.0);
    spots.max_by(|one, other| one.seconds.total_cmp(&other.seconds))
}

pub(super) fn caption(study: &Study) -> String {
    let found =
        worst(study).and_then(|spot| Some((spot, study.drawings.sketches.get(spot.level)?)));
    let Some((spot, sketch)) = found else { return "No robot waited for another.".to_owned() };
    let [x, y] = spot.xy;
    let place = if sketch.is_in_metres {
        format!("x {x:.0} m, y {y:.0} m")
    } else {
        format!("row {}, column {x}", 0.0 - y)
    };
    let nearest = sketch
        .marks
        .iter()
        .min_by(|a, b| distance(a.xy, spot.xy).total_cmp(&distance(b.xy, spot.xy)));
    let nearest = nearest
        .map_or(String::new(), |mark| format!(", where the nearest station is {}", mark.name));
    let all = time(study.drawings.trends.spots.iter().map(|spot| spot.seconds).sum());
    format!(
        "In a run, robots wait for each other for {all} in all. Each orange disc's area is the waiting in one place. The largest is {} at {place}{nearest}. Blue squares are stations, and green ones are chargers.",
        time(spot.seconds)
    )
}

pub(super) fn write(study: &Study, out: &mut impl Write) -> io::Result<()> {
    for (level, sketch) in study.drawings.sketches.iter().enumerate() {
        if study.drawings.sketches.len() > 1 {
            writeln!(out, "<h3>{}</h3>", escaped(&sketch.name))?;
        }
        write_level(study, level, sketch, out)?;
    }
    Ok(())
}

fn write_level(
    study: &Study,
    level: usize,
    sketch: &Sketch,
    out: &mut impl Write,
) -> io::Result<()> {
    let spots = || study.drawings.trends.spots.iter().filter(|spot| spot.level == level);
    let points =
        sketch.walls.iter().chain(&sketch.lanes).flatten().chain(sketch.solids.as_flattened());
    let points = points.chain(sketch.marks.iter().map(|mark| &mark.xy));
    let [mut low, mut high] = [[f64::MAX; 2], [f64::MIN; 2]];
    for point in points {
        (low, high) =
            ([0, 1].map(|at| low[at].min(point[at])), [0, 1].map(|at| high[at].max(point[at])));
    }
    if low[0] > high[0] {
        return Ok(());
    }
    let sides = [0, 1].map(|at| (high[at] - low[at]).max(1.0));
    let scale = f64::min((PAGE[0] - 4.0 * BORDER) / sides[0], (PAGE[1] - 2.0 * BORDER) / sides[1]);
    let (left, height) = ((PAGE[0] - sides[0] * scale) / 2.0, sides[1] * scale + 2.0 * BORDER);
    let place = |[x, y]: [f64; 2]| [left + (x - low[0]) * scale, BORDER + (high[1] - y) * scale];
    let path = |lines: &[Vec<[f64; 2]>]| {
        let corner = |(at, &point): (usize, &[f64; 2])| {
            let [x, y] = place(point);
            format!("{}{x:.1} {y:.1}", if at == 0 { 'M' } else { 'L' })
        };
        lines
            .iter()
            .flat_map(|line| line.iter().enumerate().map(corner))
            .collect::<Vec<_>>()
            .concat()
    };
    let solids: Vec<_> =
        sketch.solids.iter().map(|&[a, b]| vec![a, [b[0], a[1]], b, [a[0], b[1]]]).collect();
    let [solids, lanes, walls] = [&solids, &sketch.lanes, &sketch.walls].map(|lines| path(lines));
    writeln!(
        out,
        r##"<svg class="wide" role="img" aria-label="A map of where robots wait" viewBox="0 0 {} {height:.0}" font-size="11">
<path d="{solids}" fill="#c9ced6"/><path d="{lanes}" fill="none" stroke="#bcc7d6"/><path d="{walls}" fill="none" stroke="#4a5260"/>"##,
        PAGE[0]
    )?;
    let most = worst(study).map_or(1.0, |spot| spot.seconds);
    for spot in spots() {
        let ([x, y], radius) = (place(spot.xy), LARGEST_DISC * (spot.seconds / most).sqrt());
        if radius >= 1.5 {
            writeln!(
                out,
                r##"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="#d55e00" fill-opacity=".45"><title>{}</title></circle>"##,
                time(spot.seconds)
            )?;
        }
    }
    for mark in sketch.marks.iter().filter(|mark| mark.kind != StationKind::Park) {
        let ([x, y], name) = (place(mark.xy).map(|at| at - 3.0), escaped(&mark.name));
        let fill = if mark.kind == StationKind::Charger { "#009e73" } else { "#0072b2" };
        writeln!(
            out,
            r#"<rect x="{x:.1}" y="{y:.1}" width="6" height="6" fill="{fill}"><title>{name}</title></rect>"#
        )?;
    }
    let named = |name: &String| sketch.marks.iter().find(|mark| mark.name == *name);
    let mut taken: Vec<[f64; 3]> = Vec::new();
    for Mark { name, xy, .. } in study.stations.iter().filter_map(|it| named(&it.name)).take(NAMED)
    {
        let ([x, y], half) = (place(*xy), 3.5 * name.chars().count() as f64);
        if taken
            .iter()
            .all(|other| (other[0] - x).abs() > half + other[2] || (other[1] - y).abs() > 12.0)
        {
            taken.push([x, y, half]);
            writeln!(
                out,
                r#"<text class="name" x="{x:.1}" y="{y:.1}" dy="-7" text-anchor="middle">{}</text>"#,
                escaped(name)
            )?;
        }
    }
    if sketch.is_in_metres {
        let metres = 10f64.powf((sides[0].max(sides[1]) / 3.0).log10().floor());
        let (length, y) = (metres * scale, height - 6.0);
        writeln!(
            out,
            r##"<path d="M{left:.1} {y:.1}h{length:.1}" stroke="#222" stroke-width="2"/><text x="{left:.1}" y="{y:.1}" dy="-5">{metres} m</text>"##
        )?;
    }
    writeln!(out, "</svg>")
}
