//! A VDA 5050 factsheet, of version 2 or 3. A figure of 0 is one that its maker left out.

use gridtick_core::Result;

use super::figures::Figures;
use super::tree::Tree;

pub(super) fn recognises(tree: &Tree) -> bool {
    let marks = ["physicalParameters", "typeSpecification", "serialNumber", "headerId"];
    tree.entries().iter().any(|(key, _)| marks.contains(&key.as_str()))
}

pub(super) fn read(sheet: &Tree) -> Result<Figures> {
    let figure = |keys: &[&str]| -> Result<Option<f64>> {
        let mut found = None;
        for key in keys {
            found = found.or(sheet.number(&format!("physicalParameters.{key}"))?);
        }
        // Makers differ on the sign of a deceleration.
        Ok(found.map(f64::abs).filter(|&figure| figure > 0.0))
    };
    let stated = [figure(&["length"])?, figure(&["width"])?];
    let spans = spans(sheet)?;
    let is_larger = |axis: usize| spans[axis] > stated[axis].unwrap_or(0.0) + 1e-9;
    let [length, width] =
        [0, 1].map(|axis| if is_larger(axis) { Some(spans[axis]) } else { stated[axis] });
    let body_note =
        length.zip(width).filter(|_| is_larger(0) || is_larger(1)).map(|(length, width)| {
            format!("body {length} by {width} m (to hold its `envelopes2d` about its centre)")
        });
    Ok(Figures {
        name: sheet.word("typeSpecification.seriesName")?,
        length,
        width,
        speed: figure(&["speedMax", "maximumSpeed"])?,
        acceleration: figure(&["accelerationMax", "maximumAcceleration"])?,
        braking: figure(&["decelerationMax", "maximumDeceleration"])?,
        turn_rate: figure(&["angularSpeedMax", "maximumAngularSpeed"])?,
        body_note,
        is_foreign: true,
        ..Figures::default()
    })
}

/// The sides of the least rectangle about the vehicle's origin that holds all its envelopes.
fn spans(sheet: &Tree) -> Result<[f64; 2]> {
    let envelopes = ["agvGeometry.envelopes2d", "mobileRobotGeometry.envelopes2d"];
    let mut spans = [0.0_f64; 2];
    for envelope in envelopes.iter().filter_map(|path| sheet.get(path)).flat_map(Tree::items) {
        let corners = ["polygonPoints", "vertices"].into_iter().filter_map(|key| envelope.get(key));
        for corner in corners.flat_map(Tree::items) {
            for (span, key) in spans.iter_mut().zip(["x", "y"]) {
                *span = span.max(2.0 * corner.number(key)?.unwrap_or(0.0).abs());
            }
        }
    }
    Ok(spans)
}
