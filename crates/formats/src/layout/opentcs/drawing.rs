//! The curves of paths, which a model holds only as its editor draws them.

use gridtick_core::Result;
use gridtick_core::layout::distance;
use rustc_hash::{FxHashMap, FxHashSet};

use super::element::Element;
use crate::layout::builder::Builder;
use crate::layout::curve::Nurbs;
use crate::layout::lenient::number;
use crate::layout::plane::Point;

pub(super) struct Drawing<'a> {
    /// The metres in one of its units, along x and y. Its y runs down.
    scale: Option<Point>,
    /// Before version 0.0.3, what is drawn for each part is apart from it.
    elements: FxHashMap<&'a str, Element<'a>>,
    /// The points that are not drawn where they are.
    displaced: FxHashSet<&'a str>,
}

impl<'a> Drawing<'a> {
    pub(super) fn new(model: Element<'a>) -> Result<Self> {
        let visual = model.children("visualLayout").next();
        let scale =
            visual.and_then(|own| Some([own.metres("scaleX").ok()?, -own.metres("scaleY").ok()?]));
        let elements = visual.into_iter().flat_map(|own| own.children("modelLayoutElement"));
        let elements: FxHashMap<_, _> =
            elements.filter_map(|own| Some((own.get("visualizedObjectName")?, own))).collect();
        let mut displaced = FxHashSet::default();
        for point in model.children("point") {
            let (name, position) = (point.name()?, point.position()?);
            let old = elements.get(name).and_then(|own| {
                let [x, y] = ["POSITION_X", "POSITION_Y"].map(|key| number(own.property(key)?));
                Some([x? / 1000.0, y? / 1000.0])
            });
            let drawn = old.or_else(|| point.children("pointLayout").next()?.position().ok());
            if drawn.is_some_and(|drawn| distance(drawn, position) > 0.05) {
                displaced.insert(name);
            }
        }
        Ok(Self { scale, elements, displaced })
    }

    /// The points of `path` between its `ends`. A line has none, and so has a curve that cannot be
    /// placed.
    pub(super) fn points(
        &self,
        builder: &mut Builder,
        path: Element<'a>,
        [start, end]: [Point; 2],
    ) -> Result<Vec<Point>> {
        let name = path.name()?;
        let (kind, controls) = self.shape(path, name);
        if !["BEZIER", "BEZIER_3", "POLYPATH"].contains(&kind) {
            return Ok(Vec::new());
        }
        let is_true = ["sourcePoint", "destinationPoint"]
            .iter()
            .all(|key| path.get(key).is_some_and(|point| !self.displaced.contains(point)));
        let curve = || {
            let [across, up] = self.scale.filter(|_| is_true)?;
            let inner = controls?.into_iter().map(|[x, y]| [x * across, y * up]);
            let all: Vec<_> = [start].into_iter().chain(inner).chain([end]).collect();
            let sampled = |controls| Nurbs::bezier(controls).points().ok();
            match (kind, all.len()) {
                ("POLYPATH", _) => Some(all),
                (_, 2..=4) => sampled(&all),
                // Two cubic curves, which meet on the middle point.
                (_, 7) => Some([sampled(&all[..4])?, sampled(&all[3..])?].concat()),
                _ => None,
            }
        };
        Ok(curve().unwrap_or_else(|| {
            builder
                .remark("a curve whose drawing is not to scale is read as a straight line", name);
            Vec::new()
        }))
    }

    /// How a path is drawn, and its control points if they can be read.
    fn shape(&self, path: Element<'a>, name: &str) -> (&'a str, Option<Vec<Point>>) {
        let point = |x: Option<&str>, y: Option<&str>| Some([number(x?)?, number(y?)?]);
        if let Some(drawn) = path.children("pathLayout").next() {
            let controls = drawn.children("controlPoint").map(|at| point(at.get("x"), at.get("y")));
            return (drawn.get("connectionType").unwrap_or_default(), controls.collect());
        }
        let property = |key| self.elements.get(name).and_then(|own| own.property(key));
        let pairs = property("CONTROL_POINTS").unwrap_or_default().split_terminator(';');
        let controls = pairs.map(|pair| point(pair.split(',').next(), pair.split(',').nth(1)));
        (property("CONN_TYPE").unwrap_or_default(), controls.collect())
    }
}
