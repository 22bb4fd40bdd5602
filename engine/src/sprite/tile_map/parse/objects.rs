//! Parses objects as the file stores them: in Tiled's pixels, and without what they inherit from templates and tiles.

use super::element::{MapElement, parse_number};
use super::parser::Parser;
use crate::base::{Color, Result};
use crate::sprite::tile_map::grid::PixelVec;
use crate::sprite::tile_map::object::ObjectText;
use crate::sprite::tile_map::properties::Properties;
use crate::sprite::tile_map::tile::Tile;
use crate::text::{Align, VerticalAlign};

/// The font families that the built-in font replaces without a warning.
const BUILT_IN_FAMILIES: [&str; 4] = ["sans-serif", "Sans Serif", "Sans", "DejaVu Sans"];

/// Tiled's font size for a text object that gives none.
const DEFAULT_PIXEL_SIZE: f64 = 16.0;

/// A parsed object. A field that is `None` comes from the object's template, or else has Tiled's default.
pub(crate) struct ObjectDocument {
    pub(crate) id: u32,
    pub(crate) template: Option<String>,
    pub(crate) position: PixelVec,
    pub(crate) name: Option<String>,
    pub(crate) class: Option<String>,
    pub(crate) width: Option<f64>,
    pub(crate) height: Option<f64>,
    /// In degrees clockwise.
    pub(crate) rotation: Option<f64>,
    pub(crate) visible: Option<bool>,
    pub(crate) opacity: Option<f64>,
    pub(crate) shape: Option<ShapeDocument>,
    pub(crate) properties: Properties,
    /// Set when a template is applied. It takes the place of `shape`, whose gid is only valid inside the template.
    pub(crate) template_tile: Option<TemplateTile>,
}

/// The tile that an object inherits from its template. Its gid in the map is not known until the tile sets are loaded.
#[derive(Clone, Copy)]
pub(crate) struct TemplateTile {
    /// An index into `MapData::tile_sets`.
    pub(crate) tile_set: usize,
    /// The tile, with its id inside that tile set in place of a gid.
    pub(crate) local_tile: Tile,
}

#[derive(Clone)]
pub(crate) enum ShapeDocument {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Tile(Tile),
    Polygon(Vec<PixelVec>),
    Polyline(Vec<PixelVec>),
    /// The text's font size is still in pixels.
    Text(ObjectText),
}

impl ObjectDocument {
    pub(crate) fn tile(&self) -> Option<Tile> {
        match self.shape {
            Some(ShapeDocument::Tile(tile)) => Some(tile),
            _ => None,
        }
    }

    /// Fills in the fields that are not set from `template`, the object of a template file.
    pub(crate) fn inherit(&mut self, template: &Self) {
        // Every field is named, so that a new one cannot be forgotten.
        let Self {
            id: _,
            template: _,
            position: _,
            template_tile: _,
            name,
            class,
            width,
            height,
            rotation,
            visible,
            opacity,
            shape,
            properties,
        } = template;
        self.name = self.name.take().or_else(|| name.clone());
        self.class = self.class.take().or_else(|| class.clone());
        self.width = self.width.or(*width);
        self.height = self.height.or(*height);
        self.rotation = self.rotation.or(*rotation);
        self.visible = self.visible.or(*visible);
        self.opacity = self.opacity.or(*opacity);
        self.shape = self.shape.take().or_else(|| shape.clone());
        self.properties.inherit(properties);
    }
}

impl Parser<'_> {
    pub(super) fn objects(&self, group: MapElement<'_>) -> Result<Vec<ObjectDocument>> {
        group.list("object", "objects")?.into_iter().map(|object| self.object(object)).collect()
    }

    pub(super) fn object(&self, object: MapElement<'_>) -> Result<ObjectDocument> {
        Ok(ObjectDocument {
            id: object.integer("id")?.unwrap_or(0),
            template: object.optional_string("template")?,
            position: object.vector(["x", "y"], 0.0)?,
            name: object.optional_string("name")?,
            class: object.type_or_class()?,
            width: object.number("width")?,
            height: object.number("height")?,
            rotation: object.number("rotation")?,
            visible: object.flag("visible")?,
            opacity: object.number("opacity")?,
            shape: self.shape(object)?,
            properties: self.properties(object)?,
            template_tile: None,
        })
    }

    fn shape(&self, object: MapElement<'_>) -> Result<Option<ShapeDocument>> {
        let is_marked = |name| match object {
            MapElement::Xml(_) => Ok(object.child(name).is_some()),
            MapElement::Json(_) => object.is_set(name),
        };
        Ok(if let Some(tile) = Tile::from_raw_gid(object.gid()?) {
            Some(ShapeDocument::Tile(tile))
        } else if let Some(polygon) = object.child("polygon") {
            Some(ShapeDocument::Polygon(points(polygon)?))
        } else if let Some(polyline) = object.child("polyline") {
            Some(ShapeDocument::Polyline(points(polyline)?))
        } else if let Some(text) = object.child("text") {
            Some(ShapeDocument::Text(self.text(text)?))
        } else if is_marked("ellipse")? {
            Some(ShapeDocument::Ellipse)
        } else if is_marked("capsule")? {
            Some(ShapeDocument::Capsule)
        } else if is_marked("point")? {
            Some(ShapeDocument::Point)
        } else {
            None
        })
    }

    fn text(&self, source: MapElement<'_>) -> Result<ObjectText> {
        let aligns = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];
        let vertical_aligns =
            [("top", VerticalAlign::Top), ("center", VerticalAlign::Center), ("bottom", VerticalAlign::Bottom)];
        let text = ObjectText {
            text: match source {
                MapElement::Xml(element) => element.text.clone(),
                MapElement::Json(_) => source.string("text")?,
            },
            font_family: source.optional_string("fontfamily")?.unwrap_or_else(|| BUILT_IN_FAMILIES[0].to_owned()),
            font_size: source.number_or("pixelsize", DEFAULT_PIXEL_SIZE)? as f32,
            color: self.color(source, "color")?.unwrap_or(Color::BLACK),
            wraps: source.is_set("wrap")?,
            bold: source.is_set("bold")?,
            italic: source.is_set("italic")?,
            underline: source.is_set("underline")?,
            strikeout: source.is_set("strikeout")?,
            align: self.choice(source, "halign", &aligns)?,
            vertical_align: self.choice(source, "valign", &vertical_aligns)?,
        };
        if !BUILT_IN_FAMILIES.iter().any(|family| family.eq_ignore_ascii_case(&text.font_family)) {
            let family = &text.font_family;
            self.context.warn("font", || format!("text is drawn in the built-in font, not in \"{family:.40}\""));
        }
        if text.strikeout || source.flag("kerning")? == Some(false) {
            self.context.warn("text style", || "text is drawn with kerning, and is not struck out".to_owned());
        }
        Ok(text)
    }
}

fn points(line: MapElement<'_>) -> Result<Vec<PixelVec>> {
    match line {
        MapElement::Xml(element) => {
            let point = |pair: &str| {
                let (x, y) = pair.split_once(',')?;
                Some(PixelVec::new(parse_number(x)?, parse_number(y)?))
            };
            let points: Option<_> = element.string("points").split_whitespace().map(point).collect();
            points.ok_or_else(|| line.error("its points are not pairs of numbers"))
        }
        MapElement::Json(json) => json.list(|point| MapElement::Json(point).vector(["x", "y"], 0.0)),
    }
}
