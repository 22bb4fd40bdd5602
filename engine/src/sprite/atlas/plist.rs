//! Parses cocos2d's atlas property lists, formats 0 to 3.

use super::data::{Atlas, AtlasFormat, AtlasPage, is_alpha_only, polygon_mesh};
use crate::base::{Error, ErrorKind, Rect, Result, vec2};
use crate::io::Plist;
use crate::sprite::{FrameMesh, FrameShape};

pub(super) fn parse(root: &Plist) -> Result<Atlas> {
    let metadata = root.get("metadata");
    let frames = root.get("frames").present().ok_or_else(|| root.error("this is not an atlas: it has no `frames`"))?;
    let format = match metadata.get("format").number() as i64 {
        format @ 0..=3 => format as u8,
        other => {
            let cause = format!("atlas format {other} is not read; formats 0 to 3 are");
            return Err(metadata.get("format").locate(Error::new(ErrorKind::Unsupported, cause)));
        }
    };
    let mut atlas = Atlas::new(AtlasFormat::Plist(format));
    atlas.pages.push(AtlasPage {
        // TexturePacker writes the first spelling, and Zwoptex the second.
        premultiplied: ["premultiplyAlpha", "premultipliedAlpha"].iter().any(|key| metadata.get(key).is_true()),
        is_alpha_only: is_alpha_only(metadata.get("pixelFormat").text()),
        ..AtlasPage::new(metadata.get("textureFileName").text(), 0..frames.entries().len())
    });
    for (name, frame) in frames.entries() {
        atlas.frames.push((name.clone(), frame_shape(frame, format)?));
        if format == 3 {
            for alias in frame.get("aliases").items() {
                atlas.aliases.insert(alias.text().to_owned(), name.clone());
            }
        }
    }
    Ok(atlas)
}

fn frame_shape(frame: &Plist, format: u8) -> Result<FrameShape> {
    let required_key = match format {
        0 => "width",
        1 | 2 => "frame",
        _ => "textureRect",
    };
    if frame.get(required_key).present().is_none() {
        return Err(frame.error(format!("a frame of format {format} needs `{required_key}`")));
    }
    let vector = |x, y| vec2(frame.get(x).float(), frame.get(y).float());
    let point = |key| frame.get(key).point();
    let mut shape = match format {
        0 => FrameShape {
            offset: vector("offsetX", "offsetY"),
            source_size: vector("originalWidth", "originalHeight").map(|side| side.trunc().abs()),
            ..FrameShape::new(Rect::at(vector("x", "y"), vector("width", "height")))
        },
        1 | 2 => FrameShape {
            rotated: format == 2 && frame.get("rotated").is_true(),
            offset: point("offset")?,
            source_size: point("sourceSize")?,
            ..FrameShape::new(frame.get("frame").rect()?)
        },
        _ => FrameShape {
            rotated: frame.get("textureRotated").is_true(),
            offset: point("spriteOffset")?,
            source_size: point("spriteSourceSize")?,
            ..FrameShape::new(Rect::at(frame.get("textureRect").rect()?.min(), point("spriteSize")?))
        },
    };
    // The oldest files leave out the source size of a frame that was not trimmed.
    if shape.source_size == vec2(0.0, 0.0) {
        shape.source_size = shape.rect.size();
    }
    if format == 3 {
        shape.anchor = frame.get("anchor").present().map(Plist::point).transpose()?;
        if frame.get("vertices").present().is_some() {
            shape.mesh = Some(frame_mesh(frame, shape.source_size.y)?);
        }
    }
    Ok(shape)
}

fn frame_mesh(frame: &Plist, source_height: f32) -> Result<FrameMesh> {
    let numbers = |key| frame.get(key).numbers();
    let mesh = polygon_mesh(&numbers("vertices")?, &numbers("verticesUV")?, &numbers("triangles")?, source_height);
    mesh.ok_or_else(|| frame.error("this frame's vertices, verticesUV and triangles do not fit together"))
}
