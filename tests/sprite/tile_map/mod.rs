//! Tiled's maps.

mod bad_input;
mod drawing;
mod grids;
mod infinite;
mod json;
mod objects;
mod properties;
mod templates;

use crate::support::*;

/// The four tiles of `sheet.png`, side by side. The first shows any flip, and the last has a pixel to key out.
const SHEET: [&str; 2] = ["RGRRGGMB", "BYRRGGBB"];
const SET: &str = r#"<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="sheet.png"/></tileset>"#;
const PALETTE: [(char, [u8; 3]); 6] = [
    ('R', [255, 0, 0]),
    ('G', [0, 255, 0]),
    ('B', [0, 0, 255]),
    ('Y', [255, 255, 0]),
    ('M', [255, 0, 255]),
    ('.', [0, 0, 0]),
];

/// A device, and a folder that has `sheet.png`.
struct Fixture {
    device: Handle<Device>,
    layer: SpriteLayerNode,
    folder: Folder,
}

impl Fixture {
    /// A fixture that renders, with the origin of its maps at the centre of the screen.
    fn drawing() -> Self {
        let (device, _, layer) = gl_device_2d();
        Self::new(device, layer)
    }

    fn null() -> Self {
        let (device, scene) = null_device();
        Self::new(device, scene.add_sprite_layer())
    }

    fn new(device: Handle<Device>, layer: SpriteLayerNode) -> Self {
        let fixture = Self { device, layer, folder: Folder::new() };
        fixture.write_image("sheet.png", &SHEET);
        fixture
    }

    /// `rows` have a letter of the palette for each pixel.
    fn write_image(&self, name: &str, rows: &[&str]) {
        let picture = Image::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
            let letter = char::from(rows[y as usize].as_bytes()[x as usize]);
            let (_, [red, green, blue]) = *PALETTE.iter().find(|(key, _)| *key == letter).unwrap();
            Color::rgb8(red, green, blue)
        });
        picture.save(self.folder.write(name, "")).unwrap();
    }

    /// Loads a file in place of the last map.
    fn try_load(&self, name: &str, text: &str) -> Result<TileMapNode> {
        for child in self.layer.children() {
            child.remove();
        }
        self.layer.add_tile_map(self.folder.write(name, text))
    }

    /// A TMX map. It is orthogonal and has 2 by 2 cells of 2 by 2 pixels, unless `attributes` say otherwise.
    fn try_map(&self, attributes: &str, inside: &str) -> Result<TileMapNode> {
        let defaults = ["width", "height", "tilewidth", "tileheight"];
        let missing = defaults.iter().filter(|name| !format!(" {attributes}").contains(&format!(" {name}=")));
        let defaults: String = missing.map(|name| format!(r#" {name}="2""#)).collect();
        self.try_load("map.tmx", &format!("<map {attributes}{defaults}>{inside}</map>"))
    }

    #[track_caller]
    fn map(&self, attributes: &str, inside: &str) -> TileMapNode {
        self.try_map(attributes, inside).unwrap()
    }

    /// What is drawn up and right of the picture's middle, as rows of the palette's letters with spaces between them.
    fn letters(&self, width: u32, height: u32) -> String {
        let picture = screenshot(&self.device);
        let letter = |x: u32, y: u32| {
            let pixel = picture.pixel(32 + x, 32 - height + y).unwrap();
            PALETTE.iter().find(|(_, color)| *color == pixel[..3]).map_or('?', |(letter, _)| *letter)
        };
        let rows: Vec<String> = (0..height).map(|y| (0..width).map(|x| letter(x, y)).collect()).collect();
        rows.join(" ")
    }

    /// The letters of a map's content box.
    #[track_caller]
    fn draw(&self, attributes: &str, inside: &str) -> String {
        let size = self.map(attributes, inside).content_size();
        self.letters(size.x as u32, size.y as u32)
    }
}

fn layer(attributes: &str, cells: &str) -> String {
    format!(r#"<layer {attributes}><data encoding="csv">{cells}</data></layer>"#)
}

/// A tile set of `sheet.png`, with more attributes and more inside it.
fn set_with(attributes: &str, inside: &str) -> String {
    SET.replace("firstgid", &format!("{attributes} firstgid")).replace("</tileset>", &format!("{inside}</tileset>"))
}
