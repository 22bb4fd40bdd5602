//! Tiled's TMX maps. A map is a node, and each of its tile layers a child of that.

mod layer;
mod model;
mod tmx;

use std::path::Path;
use std::rc::Rc;

pub use layer::{TileLayer, TileLayerNode};
pub use model::{MapObject, MapOrientation, MapProperties, ObjectGroup, ObjectShape, Tile, TileSet};

use super::frame_cache::texture_beside;
use super::layer::content_scale_of;
use crate::base::{Error, ErrorKind, IntoVec2, Rect, Result, Vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use model::Map;

/// A handle to a [`TileMap`].
pub type TileMapNode = Node<TileMap>;

/// The node kind that stands for a map. It draws nothing itself. Positions are in points, with y up from the map's
/// bottom left corner, which is the node's origin; cells count from the top left, as in Tiled.
#[doc(alias = "TMXTiledMap")]
#[derive(Clone, Debug, Default)]
pub struct TileMap(Rc<Map>);

impl ISceneNode for TileMap {
    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds the map in a `.tmx` file as a child. Its tile layers are its children, in order and by their names, and
    /// its tint and opacity cascade onto them.
    ///
    /// # Errors
    /// The map, a tile set or a picture is missing, malformed or past a limit, or this node has no device. The scene
    /// and the caches are then as they were.
    pub fn add_tile_map(&self, path: impl AsRef<Path>) -> Result<TileMapNode> {
        let scene = self
            .scene_manager()
            .ok_or_else(|| Error::new(ErrorKind::InvalidCall, "a map needs a parent that has a device"))?;
        let (driver, files) = (&scene.services.driver, &scene.services.files);
        let texture = |referrer: &Path, name: &str| texture_beside(driver, files, referrer, name);
        let loader = tmx::Loader::new(files, &texture, content_scale_of(self).recip());
        let (map, layers) = scene.sprite_frames().all_or_nothing(|| loader.load(&files.read(path)?))?;

        let map = Rc::new(map);
        let node = self.add_node(TileMap(Rc::clone(&map)));
        node.set_content_size(map.size());
        node.set_cascades_tint(true);
        node.set_cascades_opacity(true);
        for (z, data) in (0..).zip(layers) {
            let layer =
                node.add_node(TileLayer { map: Rc::clone(&map), cells: data.cells, properties: data.properties });
            layer.set_name(&data.name);
            layer.set_visible(data.look.visible);
            layer.set_opacity(data.look.opacity);
            layer.set_position(data.look.offset);
            layer.set_content_size(map.size());
            layer.set_local_z(z);
        }
        Ok(node)
    }
}

impl TileMapNode {
    /// How its cells are laid out.
    pub fn orientation(&self) -> MapOrientation {
        self.map().orientation
    }

    /// Its columns and rows.
    #[doc(alias = "getMapSize")]
    pub fn cell_counts(&self) -> (u32, u32) {
        self.map().counts
    }

    /// The width and height of a cell.
    #[doc(alias = "getTileSize")]
    pub fn cell_size(&self) -> Vec2 {
        self.map().cell_size
    }

    /// The box of a cell.
    #[doc(alias = "getPositionAt")]
    pub fn cell_box(&self, column: u32, row: u32) -> Rect {
        Rect::at(self.map().corner_of(column, row), self.cell_size())
    }

    /// The column and row of the cell that `point` is in, if it is on the map.
    pub fn cell_at(&self, point: impl IntoVec2) -> Option<(u32, u32)> {
        self.map().cell_at(point.into_vec2())
    }

    /// The map's own properties.
    pub fn properties(&self) -> MapProperties {
        self.map().properties.clone()
    }

    /// Its tile sets, by rising first gid.
    pub fn tile_sets(&self) -> Vec<TileSet> {
        self.map().tile_sets.clone()
    }

    /// The properties that a tile set gives to the tile `gid`.
    #[doc(alias = "getPropertiesForGID")]
    pub fn tile_properties(&self, gid: u32) -> MapProperties {
        self.map().tile_set_of(gid).and_then(|set| set.properties.get(&gid).cloned()).unwrap_or_default()
    }

    /// Its tile layers, from the back.
    pub fn layers(&self) -> Vec<TileLayerNode> {
        self.children().iter().filter_map(SceneNode::downcast).collect()
    }

    /// The first tile layer that has this name.
    #[doc(alias = "getLayer")]
    pub fn layer(&self, name: &str) -> Option<TileLayerNode> {
        self.layers().into_iter().find(|layer| layer.name() == name)
    }

    /// Its groups of objects, which are not drawn.
    #[doc(alias = "getObjectGroup")]
    pub fn object_groups(&self) -> Vec<ObjectGroup> {
        self.map().object_groups.clone()
    }

    /// The first object, in any group, that has this name.
    pub fn object(&self, name: &str) -> Option<MapObject> {
        self.map().object_groups.iter().flat_map(|group| &group.objects).find(|object| object.name == name).cloned()
    }

    fn map(&self) -> Rc<Map> {
        self.get_or(None, |map| Some(Rc::clone(&map.0))).unwrap_or_default()
    }
}
