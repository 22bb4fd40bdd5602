//! A tile map's tile sets, layers and objects.

use std::collections::BTreeSet;
use std::path::Path;

use marshlight::prelude::*;
use marshlight::sprite::{MapObject, MapProperties, ObjectShape, TileSet};
use serde::Serialize;

use super::name_of;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "map")]
pub struct Report {
    orientation: String,
    size: (u32, u32),
    tile_size: [f32; 2],
    content_size: [f32; 2],
    properties: MapProperties,
    tilesets: Vec<TileSetReport>,
    layers: Vec<LayerReport>,
    object_groups: Vec<GroupReport>,
}

#[derive(Serialize)]
struct TileSetReport {
    name: String,
    first_gid: u32,
    tile_size: [f32; 2],
    spacing: f32,
    margin: f32,
    image: Option<String>,
    image_size: Option<(u32, u32)>,
}

#[derive(Serialize)]
struct LayerReport {
    name: String,
    visible: bool,
    opacity: u8,
    tile_count: usize,
    flipped_count: usize,
    gids_used: BTreeSet<u32>,
    properties: MapProperties,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<Option<TileReport>>,
}

#[derive(Serialize)]
struct TileReport {
    gid: u32,
    flip: String,
    tileset: Option<usize>,
    rect: Option<[f32; 4]>,
    position: [f32; 2],
    properties: MapProperties,
}

#[derive(Serialize)]
struct GroupReport {
    name: String,
    objects: Vec<ObjectReport>,
}

#[derive(Serialize)]
struct ObjectReport {
    name: String,
    r#type: String,
    position: [f32; 2],
    size: [f32; 2],
    properties: MapProperties,
    #[serde(flatten)]
    shape: Option<Shape>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Gid(u32),
    Polygon(Vec<[f32; 2]>),
    Polyline(Vec<[f32; 2]>),
}

pub fn report(scene: &SceneManager, path: &Path, cells: &[[u32; 2]]) -> marshlight::Result<Report> {
    let map = scene.root().add_tile_map(path)?;
    let groups = map.object_groups().into_iter();
    Ok(Report {
        orientation: name_of(map.orientation()),
        size: map.cell_counts(),
        tile_size: map.cell_size().into(),
        content_size: map.content_size().into(),
        properties: map.properties(),
        tilesets: map.tile_sets().into_iter().map(describe_tile_set).collect(),
        layers: map.layers().iter().map(|layer| describe_layer(&map, layer, cells)).collect(),
        object_groups: groups
            .map(|group| GroupReport {
                name: group.name,
                objects: group.objects.into_iter().map(describe_object).collect(),
            })
            .collect(),
    })
}

fn describe_tile_set(TileSet { name, first_gid, tile_size, spacing, margin, image, .. }: TileSet) -> TileSetReport {
    let (image, image_size) = image.map(|(name, texture)| (name, texture.size())).unzip();
    TileSetReport { name, first_gid, tile_size: tile_size.into(), spacing, margin, image, image_size }
}

fn describe_layer(map: &TileMapNode, layer: &TileLayerNode, cells: &[[u32; 2]]) -> LayerReport {
    let ((columns, rows), sets) = (map.cell_counts(), map.tile_sets());
    let all = || (0..rows).flat_map(|row| (0..columns).filter_map(move |column| layer.tile_at(column, row)));
    let describe = |&[column, row]: &[u32; 2]| {
        let Tile { gid, flip_x, flip_y, flip_diagonal, .. } = layer.tile_at(column, row)?;
        let tileset = sets.iter().rposition(|set| set.first_gid <= gid);
        Some(TileReport {
            gid,
            flip: [(flip_x, 'h'), (flip_y, 'v'), (flip_diagonal, 'd')]
                .iter()
                .filter(|flip| flip.0)
                .map(|flip| flip.1)
                .collect(),
            tileset,
            rect: tileset.and_then(|index| sets[index].picture_of(gid)).map(|picture| picture.1.into()),
            position: map.cell_box(column, row).min().into(),
            properties: map.tile_properties(gid),
        })
    };
    LayerReport {
        name: layer.name(),
        visible: layer.is_visible(),
        opacity: (layer.opacity() * 255.0) as u8,
        tile_count: all().count(),
        flipped_count: all().filter(|tile| *tile != Tile::new(tile.gid)).count(),
        gids_used: all().map(|tile| tile.gid).collect(),
        properties: layer.properties(),
        tiles: cells.iter().map(describe).collect(),
    }
}

fn describe_object(MapObject { name, class, rect, shape, properties, .. }: MapObject) -> ObjectReport {
    let pairs = |points: Vec<Vec2>| points.into_iter().map(Into::into).collect();
    let shape = match shape {
        ObjectShape::Tile(tile) => Some(Shape::Gid(tile.gid)),
        ObjectShape::Polygon(points) => Some(Shape::Polygon(pairs(points))),
        ObjectShape::Polyline(points) => Some(Shape::Polyline(pairs(points))),
        _ => None,
    };
    ObjectReport { name, r#type: class, position: rect.min().into(), size: rect.size().into(), properties, shape }
}
