//! Parses a map's layers. Group layers are flattened: each layer inherits the attributes of its parent groups.

use std::sync::Arc;

use cgmath::ElementWise;

use super::element::MapElement;
use super::image::ImageDocument;
use super::objects::ObjectDocument;
use super::parser::Parser;
use crate::base::{Color, Result};
use crate::sprite::tile_map::cells::Cells;
use crate::sprite::tile_map::grid::{GridSettings, PixelVec};
use crate::sprite::tile_map::layer_info::{LayerInfo, LayerStyle};
use crate::video::{BlendFactor, BlendFunc};

/// The blend modes that two blend factors can express; Tiled's others cannot be drawn. `None` inherits the group's
/// mode.
const BLEND_MODES: [(&str, Option<BlendFunc>); 5] = [
    ("normal", None),
    ("add", Some(BlendFunc::ADDITIVE)),
    ("multiply", Some(BlendFunc::MULTIPLY)),
    ("screen", Some(BlendFunc::SCREEN)),
    ("exclusion", Some(BlendFunc::new(BlendFactor::OneMinusDestinationColor, BlendFactor::OneMinusSourceColor))),
];

pub(crate) struct LayerDocument {
    pub(crate) info: Arc<LayerInfo>,
    pub(crate) style: LayerStyle,
    pub(crate) content: LayerContent,
}

pub(crate) enum LayerContent {
    Tiles(Cells),
    /// `repeats` says whether the image repeats along x and along y.
    Image {
        image: Option<ImageDocument>,
        repeats: [bool; 2],
    },
    /// `sorts_by_y` is Tiled's draw order `topdown`. Without it the objects are drawn in the file's order.
    Objects {
        objects: Vec<ObjectDocument>,
        sorts_by_y: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum LayerType {
    Tiles,
    Image,
    Objects,
    Group,
}

/// A layer or a group that has been found but not parsed yet.
struct ChildLayer<'a> {
    layer_type: LayerType,
    element: MapElement<'a>,
}

/// The map or a group layer, while its children are parsed. Groups are kept on a stack, so that nesting needs no
/// recursion.
struct OpenGroup<'a> {
    info: Option<Arc<LayerInfo>>,
    style: LayerStyle,
    unread: std::vec::IntoIter<ChildLayer<'a>>,
}

impl Parser<'_> {
    pub(super) fn layers(
        &self,
        map: MapElement<'_>,
        grid: &GridSettings,
        is_infinite: bool,
    ) -> Result<Vec<LayerDocument>> {
        let root_style =
            LayerStyle { opacity: 1.0, tint: Color::WHITE, offset: PixelVec::new(0.0, 0.0), blend: BlendFunc::NORMAL };
        let mut stack = vec![OpenGroup { info: None, style: root_style, unread: self.child_layers(map)?.into_iter() }];
        let mut layers = Vec::new();
        while let Some(group) = stack.last_mut() {
            let Some(ChildLayer { layer_type, element: layer }) = group.unread.next() else {
                stack.pop();
                continue;
            };
            let info = Arc::new(self.layer_info(layer, group.info.clone())?);
            let style = self.layer_style(layer, layer_type, &group.style)?;
            let content = match layer_type {
                LayerType::Tiles => LayerContent::Tiles(self.cells(layer, grid, is_infinite)?),
                LayerType::Image => LayerContent::Image {
                    image: self.image(layer)?,
                    repeats: [layer.is_set("repeatx")?, layer.is_set("repeaty")?],
                },
                LayerType::Objects => LayerContent::Objects {
                    objects: self.objects(layer)?,
                    sorts_by_y: self.choice(layer, "draworder", &[("topdown", true), ("index", false)])?,
                },
                LayerType::Group => {
                    stack.push(OpenGroup { info: Some(info), style, unread: self.child_layers(layer)?.into_iter() });
                    continue;
                }
            };
            layers.push(LayerDocument { info, style, content });
        }
        Ok(layers)
    }

    fn child_layers<'s>(&self, group: MapElement<'s>) -> Result<Vec<ChildLayer<'s>>> {
        let children = match group {
            MapElement::Xml(element) => element.children.iter().map(MapElement::Xml).collect(),
            MapElement::Json(_) => group.list("layer", "layers")?,
        };
        let mut layers = Vec::new();
        for child in children {
            let keyword = match child {
                MapElement::Xml(element) => element.name.to_lowercase(),
                MapElement::Json(_) => child.keyword("type")?,
            };
            let layer_type = match &*keyword {
                "layer" | "tilelayer" => LayerType::Tiles,
                "imagelayer" => LayerType::Image,
                "objectgroup" => LayerType::Objects,
                "group" => LayerType::Group,
                "tileset" | "properties" | "editorsettings" => continue,
                other => {
                    self.context.warn("layer kind", || format!("\"{other:.40}\" is no kind of layer that is read"));
                    continue;
                }
            };
            layers.push(ChildLayer { layer_type, element: child });
        }
        Ok(layers)
    }

    fn layer_info(&self, layer: MapElement<'_>, group: Option<Arc<LayerInfo>>) -> Result<LayerInfo> {
        let mut visible = layer.flag("visible")?.unwrap_or(true);
        let mut parallax = layer.vector(["parallaxx", "parallaxy"], 1.0)?.map(|factor| factor as f32);
        if let Some(group) = &group {
            visible &= group.visible;
            parallax.mul_assign_element_wise(group.parallax);
        }
        let properties = self.properties(layer)?;
        Ok(LayerInfo {
            id: layer.integer("id")?.unwrap_or(0),
            name: layer.string("name")?,
            class: layer.string("class")?,
            visible,
            parallax,
            properties: properties.text,
            typed_properties: properties.typed,
            group,
        })
    }

    fn layer_style(&self, layer: MapElement<'_>, layer_type: LayerType, group: &LayerStyle) -> Result<LayerStyle> {
        let mut offset = layer.vector(["offsetx", "offsety"], 0.0)?;
        // Before Tiled 0.15, `x` and `y` were an image layer's offset.
        if layer_type == LayerType::Image && offset == PixelVec::new(0.0, 0.0) {
            offset = layer.vector(["x", "y"], 0.0)?;
        }
        Ok(LayerStyle {
            opacity: group.opacity * layer.number_or("opacity", 1.0)?.clamp(0.0, 1.0) as f32,
            tint: group.tint * self.color(layer, "tintcolor")?.unwrap_or(Color::WHITE),
            offset: group.offset + offset,
            blend: self.choice(layer, "mode", &BLEND_MODES)?.unwrap_or(group.blend),
        })
    }
}
