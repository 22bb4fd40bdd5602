//! The `inspect` report on a tile map: its tile sets, layers and objects.

use std::collections::BTreeSet;
use std::path::Path;

use marshlight::prelude::*;
use marshlight::sprite::{
    ImageLayerNode, LayerInfo, MapObject, MapProperties, ObjectGroup, ObjectShape, PropertyValue, TileSet,
    TypedProperties,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::name_of;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "map")]
pub struct Report {
    orientation: String,
    class: String,
    infinite: bool,
    size: (u32, u32),
    first_cell: (i32, i32),
    tile_size: [f32; 2],
    content_size: [f32; 2],
    background_color: Option<[u8; 4]>,
    #[serde(flatten)]
    properties: Properties,
    tilesets: Vec<TileSetReport>,
    layers: Vec<TileLayerReport>,
    image_layers: Vec<ImageLayerReport>,
    object_groups: Vec<GroupReport>,
}

#[derive(Serialize)]
struct Properties {
    properties: MapProperties,
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    typed_properties: serde_json::Map<String, Value>,
}

#[derive(Serialize)]
struct TileSetReport {
    name: String,
    class: String,
    first_gid: u32,
    tile_size: [f32; 2],
    spacing: f32,
    margin: f32,
    offset: [f32; 2],
    image: Option<String>,
    image_size: Option<(u32, u32)>,
    #[serde(flatten)]
    properties: Properties,
}

/// The fields that layers of every kind have.
#[derive(Serialize)]
struct LayerReport {
    name: String,
    id: u32,
    class: String,
    visible: bool,
    parallax: [f32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    #[serde(flatten)]
    properties: Properties,
}

/// The fields that come from a layer's node.
#[derive(Serialize)]
struct StyleReport {
    opacity: u8,
    tint: [u8; 3],
    offset: [f32; 2],
}

#[derive(Serialize)]
struct TileLayerReport {
    #[serde(flatten)]
    layer: LayerReport,
    #[serde(flatten)]
    style: StyleReport,
    tile_count: usize,
    flipped_count: usize,
    gids_used: BTreeSet<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<Option<TileReport>>,
}

#[derive(Serialize)]
struct ImageLayerReport {
    #[serde(flatten)]
    layer: LayerReport,
    #[serde(flatten)]
    style: StyleReport,
    image: String,
    repeats: [bool; 2],
}

#[derive(Serialize)]
struct TileReport {
    gid: u32,
    flip: String,
    turn_120: bool,
    tileset: Option<usize>,
    rect: Option<[f32; 4]>,
    position: [f32; 2],
    class: String,
    #[serde(flatten)]
    properties: Properties,
    collision_shapes: Vec<ObjectReport>,
    animation: Vec<FrameReport>,
}

#[derive(Serialize)]
struct FrameReport {
    gid: u32,
    duration_ms: u32,
}

#[derive(Serialize)]
struct GroupReport {
    #[serde(flatten)]
    layer: LayerReport,
    objects: Vec<ObjectReport>,
}

#[derive(Serialize)]
struct ObjectReport {
    id: u32,
    name: String,
    r#type: String,
    shape: &'static str,
    position: [f32; 2],
    size: [f32; 2],
    alignment: String,
    angle: f32,
    visible: bool,
    #[serde(flatten)]
    properties: Properties,
    #[serde(flatten)]
    content: Option<ObjectContent>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum ObjectContent {
    Gid(u32),
    Polygon(Vec<[f32; 2]>),
    Polyline(Vec<[f32; 2]>),
    Text(String),
}

pub fn report(scene: &SceneManager, path: &Path, cells: &[[u32; 2]]) -> marshlight::Result<Report> {
    let map = scene.root().add_tile_map(path)?;
    let sets = map.tile_sets();
    Ok(Report {
        orientation: name_of(map.orientation()),
        class: map.class(),
        infinite: map.is_infinite(),
        size: map.cell_counts(),
        first_cell: map.first_cell(),
        tile_size: map.cell_size().into(),
        content_size: map.content_size().into(),
        background_color: map.background_color().map(Color::to_rgba8),
        properties: describe_properties(map.properties(), map.typed_properties()),
        layers: map.layers().iter().map(|layer| describe_tile_layer(&map, &sets, layer, cells)).collect(),
        tilesets: sets.into_iter().map(describe_tile_set).collect(),
        image_layers: map.image_layers().iter().map(describe_image_layer).collect(),
        object_groups: map.object_groups().into_iter().map(describe_group).collect(),
    })
}

fn describe_properties(properties: MapProperties, typed: TypedProperties) -> Properties {
    Properties { properties, typed_properties: describe_members(typed) }
}

fn describe_members(members: TypedProperties) -> serde_json::Map<String, Value> {
    members.into_iter().map(|(name, value)| (name, describe_value(value))).collect()
}

fn describe_value(value: PropertyValue) -> Value {
    match value {
        PropertyValue::String(text) => json!(text),
        PropertyValue::Int(number) => json!(number),
        PropertyValue::Float(number) => json!(number),
        PropertyValue::Bool(flag) => json!(flag),
        PropertyValue::Color(color) => json!({ "color": color.to_rgba8() }),
        PropertyValue::File(path) => json!({ "file": path.to_string_lossy() }),
        PropertyValue::Object(id) => json!({ "object": id }),
        PropertyValue::Class(members) => json!({ "class": describe_members(members) }),
        PropertyValue::List(items) => items.into_iter().map(describe_value).collect(),
        _ => Value::Null,
    }
}

fn describe_tile_set(set: TileSet) -> TileSetReport {
    let (image, image_size) = set.image.map(|(name, texture)| (name, texture.size())).unzip();
    TileSetReport {
        name: set.name,
        class: set.class,
        first_gid: set.first_gid,
        tile_size: set.tile_size.into(),
        spacing: set.spacing,
        margin: set.margin,
        offset: set.offset.into(),
        image,
        image_size,
        properties: describe_properties(set.properties, set.typed_properties),
    }
}

fn describe_layer(info: LayerInfo) -> LayerReport {
    LayerReport {
        name: info.name,
        id: info.id,
        class: info.class,
        visible: info.visible,
        parallax: info.parallax.into(),
        group: info.group.map(|group| group.name.clone()),
        properties: describe_properties(info.properties, info.typed_properties),
    }
}

fn describe_style(layer: &SceneNode) -> StyleReport {
    let [red, green, blue, _] = layer.tint().to_rgba8();
    let offset = layer.position().truncate().into();
    StyleReport { opacity: (layer.opacity() * 255.0) as u8, tint: [red, green, blue], offset }
}

fn describe_tile_layer(
    map: &TileMapNode,
    sets: &[TileSet],
    layer: &TileLayerNode,
    cells: &[[u32; 2]],
) -> TileLayerReport {
    let tiles = layer.tiles();
    let describe_cell = |&[column, row]: &[u32; 2]| {
        let tile = layer.tile_at(column, row)?;
        let tileset = sets.iter().rposition(|set| set.first_gid <= tile.gid);
        let info = map.tile_info(tile.gid);
        let frames = info.animation.iter().map(|frame| FrameReport { gid: frame.gid, duration_ms: frame.duration_ms });
        Some(TileReport {
            gid: tile.gid,
            flip: flip_letters(tile),
            turn_120: tile.turn_120,
            tileset,
            rect: tileset.and_then(|index| sets[index].picture_of(tile.gid)).map(|(_, region)| region.into()),
            position: map.cell_box(column, row).min().into(),
            animation: frames.collect(),
            class: info.class,
            properties: describe_properties(info.properties, info.typed_properties),
            collision_shapes: info.collision_shapes.into_iter().map(describe_object).collect(),
        })
    };
    TileLayerReport {
        layer: describe_layer(layer.info()),
        style: describe_style(layer),
        tile_count: tiles.len(),
        flipped_count: tiles.iter().filter(|placed| !flip_letters(placed.tile).is_empty()).count(),
        gids_used: tiles.iter().map(|placed| placed.tile.gid).collect(),
        tiles: cells.iter().map(describe_cell).collect(),
    }
}

fn flip_letters(tile: Tile) -> String {
    let flips = [(tile.flip_x, 'h'), (tile.flip_y, 'v'), (tile.flip_diagonal, 'd')];
    flips.into_iter().filter_map(|(is_set, letter)| is_set.then_some(letter)).collect()
}

fn describe_image_layer(layer: &ImageLayerNode) -> ImageLayerReport {
    ImageLayerReport {
        layer: describe_layer(layer.info()),
        style: describe_style(layer),
        image: layer.image_name(),
        repeats: layer.repeats(),
    }
}

fn describe_group(group: ObjectGroup) -> GroupReport {
    GroupReport { layer: describe_layer(group.info), objects: group.objects.into_iter().map(describe_object).collect() }
}

fn describe_object(object: MapObject) -> ObjectReport {
    let pairs = |points: Vec<Vec2>| points.into_iter().map(Into::into).collect();
    let (shape, content) = match object.shape {
        ObjectShape::Tile(tile) => ("tile", Some(ObjectContent::Gid(tile.gid))),
        ObjectShape::Polygon(points) => ("polygon", Some(ObjectContent::Polygon(pairs(points)))),
        ObjectShape::Polyline(points) => ("polyline", Some(ObjectContent::Polyline(pairs(points)))),
        ObjectShape::Text(text) => ("text", Some(ObjectContent::Text(text.text))),
        ObjectShape::Ellipse => ("ellipse", None),
        ObjectShape::Capsule => ("capsule", None),
        ObjectShape::Point => ("point", None),
        _ => ("rectangle", None),
    };
    ObjectReport {
        id: object.id,
        name: object.name,
        r#type: object.class,
        shape,
        position: object.rect.min().into(),
        size: object.rect.size().into(),
        alignment: name_of(object.alignment),
        angle: object.angle,
        visible: object.visible,
        properties: describe_properties(object.properties, object.typed_properties),
        content,
    }
}
