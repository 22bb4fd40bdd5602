//! The `inspect` report on the nodes of a Creator scene or prefab, after layout.

use marshlight::creator::{Component, Uuid, Value};
use marshlight::prelude::*;
use marshlight::{Error, ErrorKind, Result};
use serde::Serialize;

/// The deepest tree that is printed. Building and serialising the report recurse, so a deeper one could overflow the
/// stack.
const MAX_DEPTH: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    visible_size: [f32; 2],
    nodes: Vec<NodeReport>,
}

#[derive(Serialize)]
struct NodeReport {
    name: String,
    active: bool,
    position: [f32; 2],
    size: [f32; 2],
    anchor: [f32; 2],
    color: [u8; 3],
    opacity: u8,
    world: [f32; 6],
    components: Vec<ComponentReport>,
    children: Vec<NodeReport>,
}

#[derive(Serialize)]
struct ComponentReport {
    #[serde(rename = "type")]
    class: String,
    enabled: bool,
    #[serde(flatten)]
    details: Option<Details>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Details {
    Sprite { mode: &'static str, frame: Option<FrameReport> },
    Label { text: String, font_size: f32 },
    Animation { clips: Vec<Option<String>> },
    Script { uuid: Uuid },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FrameReport {
    uuid: Uuid,
    name: String,
    rect: [f32; 4],
    rotated: bool,
    offset: [f32; 2],
    original_size: [f32; 2],
    insets: [f32; 4],
}

pub fn report(layer: &SpriteLayerNode) -> Result<Report> {
    let canvas =
        layer.descendants().into_iter().find(|node| node.is_truly_visible() && node.component("cc.Canvas").is_some());
    let visible = canvas.map_or(layer.visible_rect().size(), |canvas| canvas.content_size());
    Ok(Report { visible_size: visible.into(), nodes: children_of(layer, 0)? })
}

fn children_of(parent: &SceneNode, depth: usize) -> Result<Vec<NodeReport>> {
    if depth > MAX_DEPTH {
        return Err(Error::new(ErrorKind::LimitExceeded, format!("a tree more than {MAX_DEPTH} deep is not printed")));
    }
    let saved = parent.children().into_iter().filter_map(|node| Some((node.components()?, node)));
    let reports = saved.map(|(components, node)| {
        let world = node.absolute_transform();
        let [r, g, b, opacity] = node.tint().with_alpha(node.opacity()).to_rgba8();
        Ok(NodeReport {
            name: node.name(),
            active: node.is_visible(),
            position: node.position().truncate().into(),
            size: node.content_size().into(),
            anchor: node.anchor().into(),
            color: [r, g, b],
            opacity,
            world: [world.x.x, world.x.y, world.y.x, world.y.y, world.w.x, world.w.y],
            components: components.iter().map(|component| describe(component, &node)).collect(),
            children: children_of(&node, depth + 1)?,
        })
    });
    reports.collect()
}

fn describe(component: &Component, node: &SceneNode) -> ComponentReport {
    let saved = component.properties();
    let details = match component.class() {
        "cc.Sprite" => {
            let mode =
                ["simple", "sliced", "tiled", "filled", "mesh"].get(saved.number("type").unwrap_or(0.0) as usize);
            Some(Details::Sprite {
                mode: mode.unwrap_or(&"simple"),
                frame: saved.asset("spriteFrame").and_then(|asset| frame_of(&asset)).ok(),
            })
        }
        "cc.Label" => {
            let text = node
                .downcast::<Label>()
                .map_or_else(|| saved.text("string").unwrap_or_default().to_owned(), |label| label.text());
            Some(Details::Label { text, font_size: saved.number("fontSize").unwrap_or(40.0) })
        }
        "cc.Animation" => {
            let name_of =
                |clip: &Value| if let Value::Asset(clip) = clip { Some(clip.info().name().to_owned()) } else { None };
            Some(Details::Animation { clips: saved.list("clips").into_iter().flatten().map(name_of).collect() })
        }
        _ => component.script().map(|uuid| Details::Script { uuid }),
    };
    let class = if component.script().is_some() { "script" } else { component.class() };
    ComponentReport { class: class.to_owned(), enabled: component.is_enabled(), details }
}

fn frame_of(asset: &Asset) -> Result<FrameReport> {
    let frame = asset.frame()?;
    let shape = frame.shape();
    let [left, bottom, right, top] = shape.borders;
    Ok(FrameReport {
        uuid: asset.info().uuid(),
        name: frame.name().to_owned(),
        rect: shape.rect.into(),
        rotated: shape.rotated,
        offset: shape.offset.into(),
        original_size: shape.source_size.into(),
        insets: [left, top, right, bottom],
    })
}
