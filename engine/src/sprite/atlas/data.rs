//! The content of an atlas file as plain data, in the same form for every format.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::{Vec2, vec2};
use crate::sprite::{FrameMesh, FrameShape, assert_send};

/// The format of an atlas file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AtlasFormat {
    /// cocos2d's property list, with its `format` number from 0 to 3.
    Plist(u8),
    /// TexturePacker's or Aseprite's JSON, with the frames in an object.
    JsonHash,
    /// TexturePacker's or Aseprite's JSON, with the frames in an array.
    JsonArray,
}

/// The content of an atlas file. To draw from one, see
/// [`SpriteFrameCache::add_file`](crate::sprite::SpriteFrameCache::add_file).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Atlas {
    /// The format that the file was in.
    pub format: AtlasFormat,
    /// The texture file of the first page.
    pub texture: String,
    /// The pages, one for each texture. There is at least one.
    pub pages: Vec<AtlasPage>,
    /// The frames with their names, in the file's order. In JSON, a repeated name has `#2`, `#3` and so on appended.
    pub frames: Vec<(String, FrameShape)>,
    /// The frame name for each alias.
    pub aliases: BTreeMap<String, String>,
    /// The frame names of each Aseprite tag or PixiJS animation.
    pub sequences: BTreeMap<String, Vec<String>>,
    /// Aseprite's slices with their names. Each is a part of a frame on the first page, with a pivot and nine-slice
    /// borders.
    pub slices: Vec<(String, FrameShape)>,
    /// The other files of a TexturePacker multipack, as this file names them.
    pub related_files: Vec<String>,
    /// How often each sequence plays. A sequence with no entry plays once.
    pub(in crate::sprite) repeats: BTreeMap<String, Repeat>,
}

const _: () = assert_send::<Atlas>();

impl Atlas {
    /// An atlas with no pages and no frames, for a parser to fill.
    pub(super) fn new(format: AtlasFormat) -> Self {
        Self {
            format,
            texture: String::new(),
            pages: Vec::new(),
            frames: Vec::new(),
            aliases: BTreeMap::new(),
            sequences: BTreeMap::new(),
            slices: Vec::new(),
            related_files: Vec::new(),
            repeats: BTreeMap::new(),
        }
    }
}

/// One texture of an [`Atlas`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AtlasPage {
    /// The texture file as the atlas names it, or else the atlas's file name with the extension `.png`.
    pub texture: String,
    /// The indices in [`Atlas::frames`] of the frames on this page.
    pub frames: Range<usize>,
    /// Whether the atlas declares that the texture has premultiplied alpha.
    pub premultiplied: bool,
    /// Whether the pixel format is A8. The texture is then black, and an opaque image's grey level becomes its alpha.
    pub is_alpha_only: bool,
    /// The factor by which the packer scaled the art. Frames are measured in the texture's pixels regardless.
    pub scale: f32,
}

impl AtlasPage {
    pub(super) fn new(texture: &str, frames: Range<usize>) -> Self {
        Self { texture: texture.to_owned(), frames, premultiplied: false, is_alpha_only: false, scale: 1.0 }
    }
}

/// How often an Aseprite tag is played.
#[derive(Clone, Copy, Debug)]
pub(in crate::sprite) enum Repeat {
    /// The whole sequence plays this many times.
    Loops(u32),
    /// The sequence cycles until it has shown this many frames. Aseprite counts each direction of a ping-pong as a
    /// repeat, so a ping-pong may end in the middle of a cycle.
    Steps(usize),
}

/// Whether TexturePacker's `pixel_format` has only an alpha channel.
pub(super) fn is_alpha_only(pixel_format: &str) -> bool {
    ["A8", "ALPHA"].iter().any(|name| name.eq_ignore_ascii_case(pixel_format.trim()))
}

/// Builds a frame's mesh from TexturePacker's `vertices`, `verticesUV` and `triangles`. The first two are flat lists of
/// x and y, and `vertices` is in the untrimmed image with y down. Returns `None` if the lists are inconsistent.
pub(super) fn polygon_mesh(vertices: &[f32], texels: &[f32], indices: &[f32], source_height: f32) -> Option<FrameMesh> {
    let points = |numbers: &[f32]| numbers.as_chunks().0.iter().map(|&pair| pair.into()).collect::<Vec<Vec2>>();
    let [vertices, texels] = [vertices, texels].map(points);
    let is_in_range = |index: &f32| (0.0..vertices.len() as f32).contains(index);
    if texels.len() != vertices.len() || !indices.len().is_multiple_of(3) || !indices.iter().all(is_in_range) {
        return None;
    }
    let vertices = vertices.iter().map(|vertex| vec2(vertex.x, source_height - vertex.y)).collect();
    Some(FrameMesh { vertices, texels, triangles: indices.iter().map(|&index| index as u32).collect() })
}
