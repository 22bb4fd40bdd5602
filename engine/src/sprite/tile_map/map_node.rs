//! The node kind of a map: creating it with its layers, and the queries that a program can make.

use std::path::Path;
use std::rc::Rc;

use super::grid::MapOrientation;
use super::image_layer::{ImageLayer, ImageLayerNode};
use super::layer::LayerBase;
use super::load::{LoadedContent, LoadedLayer, LoadedMap, load_map};
use super::map::Map;
use super::object::{MapObject, ObjectGroup};
use super::object_layer::{ObjectLayer, ObjectLayerNode};
use super::properties::{MapProperties, TypedProperties};
use super::read::MapData;
use super::tile_layer::{TileLayer, TileLayerNode};
use super::tile_set::{TileData, TileInfo, TileSet};
use crate::base::{Color, Error, ErrorKind, IntoVec2, Rect, Result, Vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::sprite::content_scale::content_scale_of;

/// A handle to a [`TileMap`].
pub type TileMapNode = Node<TileMap>;

/// The node kind of a Tiled map. It draws nothing itself: its layers are its children.
///
/// Positions are in points, with y up from the map's bottom left corner, which is the node's origin. Columns and rows
/// count from the top left, as in Tiled.
#[doc(alias = "TMXTiledMap")]
#[derive(Clone, Debug, Default)]
pub struct TileMap {
    map: Rc<Map>,
    ignores_parallax: bool,
}

impl ISceneNode for TileMap {
    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds the map in a TMX or JSON file as a child.
    ///
    /// The layers become the map node's children, in order and with their names. The map node's tint and opacity
    /// cascade onto them. Tile layers get the local z 0, 1 and so on. Any other layer gets the local z of the tile layer
    /// below it.
    ///
    /// # Errors
    /// The map, a template, a tile set or a tile set's image is missing, malformed or past a limit, or this node has no
    /// device. The scene and the caches are then unchanged.
    pub fn add_tile_map(&self, path: impl AsRef<Path>) -> Result<TileMapNode> {
        let scene = self
            .scene_manager()
            .ok_or_else(|| Error::new(ErrorKind::InvalidCall, "a map needs a parent that has a device"))?;
        let files = scene.file_system();
        let data = MapData::read(&files, path.as_ref())?;

        let points_per_pixel = content_scale_of(self).recip();
        let load = || load_map(data, &scene.video_driver(), &files, points_per_pixel);
        let LoadedMap { map, layers } = scene.sprite_frames().roll_back_on_error(load)?;

        let map = Rc::new(map);
        let node = self.add_node(TileMap { map: Rc::clone(&map), ignores_parallax: false });
        node.set_content_size(map.grid.size());
        node.set_cascades_tint(true);
        node.set_cascades_opacity(true);
        let mut tile_layer_count = 0;
        for layer in layers {
            if matches!(layer.content, LoadedContent::Tiles(_)) {
                tile_layer_count += 1;
            }
            add_layer(&node, &map, layer, (tile_layer_count - 1).max(0));
        }
        Ok(node)
    }
}

/// Adds the node of `layer` to `parent`. An object layer with nothing to draw gets no node.
fn add_layer(parent: &SceneNode, map: &Rc<Map>, layer: LoadedLayer, local_z: i32) {
    let LoadedLayer { info, style, content } = layer;
    let offset = map.grid.to_point_offset(style.offset);
    let base = LayerBase { map: Rc::clone(map), info: info.clone(), tint_alpha: style.tint.a };
    let node: SceneNode = match content {
        LoadedContent::Tiles(cells) => parent.add_node(TileLayer::new(base, cells)).into(),
        LoadedContent::Image(image) => parent.add_node(ImageLayer { base, image }).into(),
        LoadedContent::Objects { group, draw_order } => match ObjectLayer::new(base, group, offset, &draw_order) {
            Some(objects) => parent.add_node(objects).into(),
            None => return,
        },
    };
    node.set_name(&info.name);
    node.set_visible(info.visible);
    node.set_opacity(style.opacity);
    node.set_tint(style.tint);
    node.set_blend_func(style.blend);
    node.set_position(offset);
    node.set_content_size(map.grid.size());
    node.set_local_z(local_z);
}

impl TileMapNode {
    /// The layout of the map's grid.
    pub fn orientation(&self) -> MapOrientation {
        self.map().grid.settings.orientation
    }

    /// Whether the map is infinite in Tiled. Such a map is as large as the chunks of 16 by 16 cells that hold its
    /// tiles.
    pub fn is_infinite(&self) -> bool {
        self.map().is_infinite
    }

    /// The number of columns and of rows.
    #[doc(alias = "getMapSize")]
    pub fn cell_counts(&self) -> (u32, u32) {
        let area = &self.map().grid.area;
        (area.column_count() as u32, area.row_count() as u32)
    }

    /// The column and row that Tiled shows for the top left cell. They are (0, 0) unless the map is infinite.
    pub fn first_cell(&self) -> (i32, i32) {
        let area = &self.map().grid.area;
        (area.columns.start as i32, area.rows.start as i32)
    }

    /// The width and height of a cell, in points.
    #[doc(alias = "getTileSize")]
    pub fn cell_size(&self) -> Vec2 {
        self.map().grid.tile_size()
    }

    /// The bounding box of a cell, in the map's space.
    #[doc(alias = "getPositionAt")]
    pub fn cell_box(&self, column: u32, row: u32) -> Rect {
        let grid = &self.map().grid;
        Rect::at(grid.cell_origin(grid.cell(column, row)), grid.tile_size())
    }

    /// The column and row of the cell that contains `point`, or `None` if the point is off the map.
    pub fn cell_at(&self, point: impl IntoVec2) -> Option<(u32, u32)> {
        let grid = &self.map().grid;
        grid.cell_at(point.into_vec2()).map(|cell| grid.column_and_row(cell))
    }

    /// The map's class in Tiled.
    pub fn class(&self) -> String {
        self.map().class.clone()
    }

    /// The map's custom properties, as text.
    pub fn properties(&self) -> MapProperties {
        self.map().properties.text.clone()
    }

    /// The map's custom properties, with their types.
    pub fn typed_properties(&self) -> TypedProperties {
        self.map().properties.typed.clone()
    }

    /// The map's background colour, if it has one. No node draws it, so pass it to `begin_scene`.
    pub fn background_color(&self) -> Option<Color> {
        self.map().background_color
    }

    /// Whether the layers scroll by their parallax factors.
    pub fn has_parallax(&self) -> bool {
        self.get_or(true, |map| !map.ignores_parallax)
    }

    /// Turns parallax on or off. The default is on. With it off, layers lie as in an image that Tiled exports.
    pub fn set_parallax(&self, has_parallax: bool) {
        self.set(|map| map.ignores_parallax = !has_parallax);
    }

    /// The tile sets, sorted by first gid. Tile sets that only templates use come last.
    pub fn tile_sets(&self) -> Vec<TileSet> {
        self.map().tile_sets.clone()
    }

    /// The custom properties that a tile set gives to the tile `gid`.
    #[doc(alias = "getPropertiesForGID")]
    pub fn tile_properties(&self, gid: u32) -> MapProperties {
        self.map().tile_data(gid).map(|tile| tile.properties.text.clone()).unwrap_or_default()
    }

    /// The class, properties, collision shapes and animation of the tile `gid`. All are empty for an unknown tile.
    pub fn tile_info(&self, gid: u32) -> TileInfo {
        self.map().tile_data(gid).map(TileData::info).unwrap_or_default()
    }

    /// The tile layers, from back to front.
    pub fn layers(&self) -> Vec<TileLayerNode> {
        self.children_of_kind()
    }

    /// The first tile layer that has this name.
    #[doc(alias = "getLayer")]
    pub fn layer(&self, name: &str) -> Option<TileLayerNode> {
        self.layers().into_iter().find(|layer| layer.name() == name)
    }

    /// The image layers, from back to front.
    pub fn image_layers(&self) -> Vec<ImageLayerNode> {
        self.children_of_kind()
    }

    /// The object layers that have tile objects or text objects to draw, from back to front.
    pub fn object_layers(&self) -> Vec<ObjectLayerNode> {
        self.children_of_kind()
    }

    /// The data of every object layer, in the file's order.
    #[doc(alias = "getObjectGroup")]
    pub fn object_groups(&self) -> Vec<ObjectGroup> {
        self.map().object_groups.clone()
    }

    /// The first object, in any group, that has this name.
    pub fn object(&self, name: &str) -> Option<MapObject> {
        self.map().object_named(name).cloned()
    }

    /// The object that has this id. The id 0 finds nothing: in a property it means that no object was chosen.
    pub fn object_by_id(&self, id: u32) -> Option<MapObject> {
        self.map().object_with_id(id).filter(|_| id != 0).cloned()
    }

    /// Hides or shows the tile object or text object that has this id, such as a coin that has been picked up.
    pub fn set_object_visible(&self, id: u32, visible: bool) {
        for layer in self.object_layers() {
            layer.set(|layer| layer.set_object_visible(id, visible));
        }
    }

    fn children_of_kind<K: ISceneNode>(&self) -> Vec<Node<K>> {
        self.children().iter().filter_map(SceneNode::downcast).collect()
    }

    fn map(&self) -> Rc<Map> {
        self.get_or(None, |node| Some(Rc::clone(&node.map))).unwrap_or_default()
    }
}
