//! A nav graph, which is in metres and holds one fleet's lanes.

use gridtick_core::Result;
use serde::Deserialize;

use super::{Floor, Lane, Params, Vertex, about, check_ends};
use crate::layout::builder::Builder;
use crate::layout::lenient::{Entries, List, Number};
use crate::{Text, yaml};

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    building_name: String,
    levels: Entries<Level>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Level {
    vertices: List<Row<Number>>,
    lanes: List<Row<usize>>,
}

#[derive(Deserialize)]
struct Row<T>(T, T, #[serde(default)] Entries<String>);

/// Only a building has its parameters' types, and a drawing to lay them on.
pub(super) fn recognises(text: &Text) -> bool {
    let marks = ["graph_idx", "bidirectional", "drawing", "coordinate_system", "measurements"];
    !marks.iter().any(|key| yaml::has_key(text, key))
}

pub(super) fn read(builder: &mut Builder) -> Result<Vec<Floor>> {
    let file: File = yaml::read(builder.text)?;
    builder.layout.name = file.building_name;
    file.levels.0.into_iter().map(|(name, level)| floor(name, level)).collect()
}

fn floor(name: String, level: Level) -> Result<Floor> {
    let vertex = |Row(x, y, params): Row<Number>| {
        let params = Params(params);
        let [name, lift] = ["name", "lift"].map(|key| params.word(key).map(str::to_owned));
        Vertex { position: [x.0, y.0], name: name.unwrap_or_default(), params, lift }
    };
    let vertices: Vec<_> = level.vertices.0.into_iter().map(vertex).collect();
    let lane = |Row(from, to, params): Row<usize>| {
        let (ends, params) = (check_ends([from, to], vertices.len())?, Params(params));
        let doors = params.word("door_name").map(str::to_owned).into_iter().collect();
        Ok(Lane { ends, is_two_way: params.is("is_bidirectional")?, graph: None, doors, params })
    };
    let lanes = level.lanes.0.into_iter().enumerate();
    let lanes = lanes.map(|(index, row)| lane(row).map_err(|e| about(&e, &name, "lane", index)));
    Ok(Floor { lanes: lanes.collect::<Result<_>>()?, name, vertices, walls: Vec::new() })
}
