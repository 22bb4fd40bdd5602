//! cocos2d's atlas property lists, formats 0 to 3.

use super::{Atlas, AtlasFormat};
use crate::base::{Error, ErrorKind, Rect, Result, Vec2, vec2};
use crate::io::Plist;
use crate::sprite::{FrameMesh, FrameShape};

pub(super) fn parse(root: &Plist) -> Result<Atlas> {
    let (metadata, frames) = (root.get("metadata"), root.get("frames").present());
    let frames = frames.ok_or_else(|| root.error("this is not an atlas: it has no `frames`"))?;
    let format = match metadata.get("format").number() as i64 {
        format @ 0..=3 => format as u8,
        other => {
            let cause = format!("atlas format {other} is not read; formats 0 to 3 are");
            return Err(metadata.get("format").locate(Error::new(ErrorKind::Unsupported, cause)));
        }
    };
    let mut atlas = Atlas::new(AtlasFormat::Plist(format), metadata.get("textureFileName").text());
    for (name, frame) in frames.entries() {
        atlas.frames.push((name.clone(), shape(frame, format)?));
        for alias in frame.get("aliases").items().iter().filter(|_| format == 3) {
            atlas.aliases.insert(alias.text().to_owned(), name.clone());
        }
    }
    Ok(atlas)
}

fn shape(frame: &Plist, format: u8) -> Result<FrameShape> {
    let needed = ["width", "frame", "frame", "textureRect"][usize::from(format)];
    frame.get(needed).present().ok_or_else(|| frame.error(format!("a frame of format {format} needs `{needed}`")))?;
    let (pair, point) = (|x, y| vec2(frame.get(x).float(), frame.get(y).float()), |key| frame.get(key).point());
    let (rect, rotated, offset, source_size) = match format {
        0 => {
            let source_size = pair("originalWidth", "originalHeight").map(|side| side.trunc().abs());
            (Rect::at(pair("x", "y"), pair("width", "height")), false, pair("offsetX", "offsetY"), source_size)
        }
        1 | 2 => (
            frame.get("frame").rect()?,
            format == 2 && frame.get("rotated").is_true(),
            point("offset")?,
            point("sourceSize")?,
        ),
        _ => {
            let rect = Rect::at(frame.get("textureRect").rect()?.min(), point("spriteSize")?);
            (rect, frame.get("textureRotated").is_true(), point("spriteOffset")?, point("spriteSourceSize")?)
        }
    };
    // The oldest files leave the size out where nothing was trimmed.
    let source_size = if source_size == vec2(0.0, 0.0) { rect.size() } else { source_size };
    let optional = |key| frame.get(key).present().filter(|_| format == 3);
    let anchor = optional("anchor").map(Plist::point).transpose()?;
    let mesh = optional("vertices").map(|_| mesh(frame, source_size.y)).transpose()?;
    Ok(FrameShape { rotated, offset, source_size, anchor, mesh, ..FrameShape::new(rect) })
}

fn mesh(frame: &Plist, height: f32) -> Result<FrameMesh> {
    let points = |key| {
        frame
            .get(key)
            .numbers()
            .map(|numbers| numbers.as_chunks().0.iter().map(|&pair| pair.into()).collect::<Vec<Vec2>>())
    };
    let (vertices, texels, indices) = (points("vertices")?, points("verticesUV")?, frame.get("triangles").numbers()?);
    let is_in_range = |index: &f32| (0.0..vertices.len() as f32).contains(index);
    if texels.len() != vertices.len() || !indices.len().is_multiple_of(3) || !indices.iter().all(is_in_range) {
        return Err(frame.error("this frame's vertices, verticesUV and triangles do not fit together"));
    }
    let vertices = vertices.iter().map(|vertex| vec2(vertex.x, height - vertex.y)).collect();
    Ok(FrameMesh { vertices, texels, triangles: indices.iter().map(|&index| index as u32).collect() })
}
