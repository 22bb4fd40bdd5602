//! The immutable data that a map's node and its layers share.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::grid::{Grid, GridSettings, MapOrientation};
use super::object::{MapObject, ObjectGroup};
use super::properties::Properties;
use super::tile_set::{self, TileData, TileSet};
use crate::base::{Color, Vec2, vec2};

/// A loaded map without its layers' cells, which each layer node owns so that it can edit them.
#[derive(Debug)]
pub(super) struct Map {
    pub(super) grid: Grid,
    pub(super) is_infinite: bool,
    pub(super) class: String,
    pub(super) properties: Properties,
    pub(super) background_color: Option<Color>,
    /// When the view is centred on this point, parallax moves no layer.
    pub(super) parallax_origin: Vec2,
    /// Sorted by first gid.
    pub(super) tile_sets: Vec<TileSet>,
    /// How far any tile can extend from its cell's origin, in points. Culling widens the view by this much.
    pub(super) max_tile_extent: f32,
    pub(super) object_groups: Vec<ObjectGroup>,
    /// Made when an object is first looked up.
    pub(super) object_index: OnceCell<ObjectIndex>,
}

/// Where the first object of each id and of each name is.
#[derive(Debug, Default)]
pub(super) struct ObjectIndex {
    by_id: HashMap<u32, ObjectPlace>,
    by_name: HashMap<String, ObjectPlace>,
}

#[derive(Clone, Copy, Debug)]
struct ObjectPlace {
    group: usize,
    object: usize,
}

impl Default for Map {
    fn default() -> Self {
        let settings = GridSettings::single_cell(MapOrientation::Orthogonal, [1.0, 1.0].into());
        Self {
            grid: Grid::new(settings, settings.area(), 1.0),
            is_infinite: false,
            class: String::new(),
            properties: Properties::default(),
            background_color: None,
            parallax_origin: vec2(0.0, 0.0),
            tile_sets: Vec::new(),
            max_tile_extent: 0.0,
            object_groups: Vec::new(),
            object_index: OnceCell::new(),
        }
    }
}

impl Map {
    pub(super) fn is_hexagonal(&self) -> bool {
        self.grid.settings.orientation == MapOrientation::Hexagonal
    }

    pub(super) fn tile_set_of(&self, gid: u32) -> Option<&TileSet> {
        tile_set::tile_set_of(&self.tile_sets, gid)
    }

    pub(super) fn tile_data(&self, gid: u32) -> Option<&TileData> {
        self.tile_set_of(gid)?.tiles.get(&gid)
    }

    pub(super) fn object_named(&self, name: &str) -> Option<&MapObject> {
        self.object_index().by_name.get(name).map(|&place| self.object_at(place))
    }

    pub(super) fn object_with_id(&self, id: u32) -> Option<&MapObject> {
        self.object_index().by_id.get(&id).map(|&place| self.object_at(place))
    }

    fn object_at(&self, place: ObjectPlace) -> &MapObject {
        &self.object_groups[place.group].objects[place.object]
    }

    fn object_index(&self) -> &ObjectIndex {
        self.object_index.get_or_init(|| {
            let mut index = ObjectIndex::default();
            for (group, ObjectGroup { objects, .. }) in self.object_groups.iter().enumerate() {
                for (object, MapObject { id, name, .. }) in objects.iter().enumerate() {
                    let place = ObjectPlace { group, object };
                    index.by_id.entry(*id).or_insert(place);
                    index.by_name.entry(name.clone()).or_insert(place);
                }
            }
            index
        })
    }
}
