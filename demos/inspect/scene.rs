//! The `inspect` report on an Irrlicht scene: its nodes at the requested times.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::path::Path;

use marshlight::irr::LoadedScene;
use marshlight::prelude::*;
use serde::Serialize;

use super::format_vector;
use super::mesh::texture_name;

/// Deeper nodes are indented no further, or the text would grow with the square of the depth.
const MAX_INDENTS: usize = 32;

#[derive(Serialize)]
pub struct SceneReport {
    format: &'static str,
    samples: Vec<Sample>,
}

#[derive(Clone, Serialize)]
struct Sample {
    time: u64,
    nodes: Vec<NodeReport>,
}

#[derive(Clone, Serialize)]
struct NodeReport {
    name: String,
    #[serde(rename = "type")]
    type_name: String,
    id: i32,
    /// An index into the sample's nodes.
    parent: Option<usize>,
    visible: bool,
    texture: Option<String>,
    /// The absolute transform, in column-major order.
    transform: [f32; 16],
}

impl SceneReport {
    pub fn load(device: &Device, file: &Path, times: &[u64]) -> marshlight::Result<Self> {
        let loaded = device.scene_manager().load_scene(file)?;
        // Times are sampled in ascending order, because a node that an animator has deleted does not come back.
        let mut by_time = BTreeMap::new();
        for &time in times.iter().collect::<BTreeSet<_>>() {
            device.timer().set_time_ms(time);
            device.scene_manager().animate()?;
            by_time.insert(time, Sample { time, nodes: describe(&loaded) });
        }
        Ok(Self { format: "irr", samples: times.iter().map(|time| by_time[time].clone()).collect() })
    }
}

fn describe(scene: &LoadedScene) -> Vec<NodeReport> {
    let present = || scene.nodes().iter().filter(|loaded| loaded.node().is_in_scene());
    #[expect(clippy::mutable_key_type, reason = "a node hashes by its identity")]
    let index_of: HashMap<&SceneNode, usize> = present().map(|loaded| loaded.node()).zip(0..).collect();
    let reports = present().map(|loaded| {
        let node = loaded.node();
        NodeReport {
            name: node.name(),
            type_name: loaded.type_name().to_owned(),
            id: node.id(),
            parent: node.parent().and_then(|parent| index_of.get(&parent).copied()),
            visible: node.is_visible(),
            texture: texture_name(&node.material()),
            transform: *node.absolute_transform().as_ref(),
        }
    });
    reports.collect()
}

impl fmt::Display for SceneReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Sample { time, nodes } in &self.samples {
            writeln!(f, "{} nodes at {time} ms", nodes.len())?;
            let mut depths = Vec::with_capacity(nodes.len());
            for node in nodes {
                let depth = node.parent.map_or(1, |parent| MAX_INDENTS.min(depths[parent] + 1));
                depths.push(depth);
                writeln!(f, "{}{node}", "  ".repeat(depth))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for NodeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name.is_empty() { String::new() } else { format!(" {:?}", self.name) };
        write!(f, "{}{name} at {}", self.type_name, format_vector(&self.transform[12..15]))?;
        if self.id != -1 {
            write!(f, ", id {}", self.id)?;
        }
        if let Some(texture) = &self.texture {
            write!(f, ", {texture}")?;
        }
        if !self.visible {
            write!(f, ", hidden")?;
        }
        Ok(())
    }
}
