//! Quake 3 models: surfaces with a whole shape for each frame, and tags, which become joints.

use std::f32::consts::TAU;
use std::path::Path;

use cgmath::{InnerSpace, Matrix3, One, SquareMatrix};

use super::assembly::track_of_every_frame;
use super::records::{counts, finite, long_index, signature, three, uv, version, y_up};
use crate::base::{Mat4, Quat, Result, Vec3, unit, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::{JointData, Keys, MaterialData, MeshData, MeshPart, MorphTarget, RigData, Track};
use crate::video::Vertex;

const NAME_BYTES: usize = 64;

pub(super) fn load(file: &File, files: &FileSystem) -> Result<MeshData> {
    let whole = Reader::new(file.bytes());
    let mut header = whole;
    signature(&mut header, "IDP3", "an MD3 model")?;
    version(&mut header, 15..=15)?;
    header.take(NAME_BYTES + 4)?;
    let at_counts = header;
    let [frames, tag_count, surface_count, _, _, tags_at, surfaces_at, _] = counts(&mut header)?;
    // A frame takes at least the 8 bytes of one vertex.
    if !(1..=file.bytes().len() / 8).contains(&frames) {
        return Err(at_counts.error(format!("a model of this size cannot have {frames} frames")));
    }

    let (mut mesh, mut tracks) = (MeshData::default(), Vec::new());
    if tag_count > 0 {
        let tags = whole.skipped(tags_at)?.records(tag_count.saturating_mul(frames), NAME_BYTES + 48, Tag::read)?;
        add_joints(&tags, tag_count, &mut mesh.rig, &mut tracks);
    }
    let mut surfaces = whole.skipped(surfaces_at)?;
    for _ in 0..surface_count {
        if let Some((part, shader)) = read_surface(&mut surfaces, frames)? {
            let name = Some(shader).filter(|shader| !shader.is_empty());
            let texture = name.as_deref().map(|shader| picture_of(shader, file.path(), files));
            mesh.parts.push(MeshPart { material: Some(mesh.materials.len()), ..part });
            mesh.materials.push(MaterialData { name, texture, ..MaterialData::default() });
        }
    }
    if frames > 1 {
        tracks.push(track_of_every_frame(frames, Keys::Shapes(0)));
        (mesh.rig.morph_weights, mesh.rig.animations) = (vec![0.0; frames], vec![tracks]);
    }
    Ok(mesh)
}

/// A place to attach another model, in one frame.
struct Tag {
    name: String,
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl Tag {
    fn read(mut record: Reader<'_>) -> Result<Self> {
        let (name, position, start) = (record.fixed_text(NAME_BYTES)?, y_up(record.vec3()?), record);
        let [x, z, y] = three(|| record.vec3().map(y_up))?;
        let mut scale = finite(start, vec3(x.magnitude(), y.magnitude(), z.magnitude()))?;
        let [Some(x), Some(y), Some(z)] = [x, y, z].map(unit) else {
            return Ok(Self { name, position, rotation: Quat::one(), scale: vec3(1.0, 1.0, 1.0) });
        };
        let mut axes = Matrix3::from_cols(x, y, z);
        if axes.determinant() < 0.0 {
            (axes.x, scale.x) = (-x, -scale.x);
        }
        Ok(Self { name, position, rotation: Quat::from(axes).normalize(), scale })
    }
}

/// `tags` has `count` of them for each frame.
fn add_joints(tags: &[Tag], count: usize, rig: &mut RigData, tracks: &mut Vec<Track>) {
    for (joint, Tag { name, position, rotation, scale }) in tags[..count].iter().enumerate() {
        let scale = Mat4::from_nonuniform_scale(scale.x, scale.y, scale.z);
        let rest = Mat4::from_translation(*position) * Mat4::from(*rotation) * scale;
        rig.joints.push(JointData::new(name.clone(), None, rest));
        let poses = || tags[joint..].iter().step_by(count);
        let keys = [
            Keys::Position(joint, poses().map(|tag| tag.position).collect()),
            Keys::Rotation(joint, poses().map(|tag| tag.rotation).collect()),
            Keys::Scale(joint, poses().map(|tag| tag.scale).collect()),
        ];
        tracks.extend(keys.map(|keys| track_of_every_frame(tags.len() / count, keys)));
    }
}

/// Passes a surface, and returns it with its shader's name if it has triangles.
fn read_surface(surfaces: &mut Reader<'_>, frames: usize) -> Result<Option<(MeshPart, String)>> {
    let mut header = *surfaces;
    header.take(4)?;
    let name = header.fixed_text(NAME_BYTES)?;
    header.take(4)?;
    let at_counts = header;
    let [own_frames, shader_count, vertex_count, triangle_count] = counts(&mut header)?;
    let [triangles_at, shaders_at, uvs_at, vertices_at, size] = counts(&mut header)?;
    if size < header.offset() - surfaces.offset() {
        return Err(at_counts.error(format!("a surface of {size} bytes is smaller than its header")));
    }
    let surface = surfaces.take(size)?;
    if triangle_count == 0 {
        return Ok(None);
    }
    if own_frames != frames {
        return Err(at_counts.error(format!("a surface has {own_frames} frames, but the model has {frames}")));
    }

    let corner = |mut record| long_index(&mut record, vertex_count, "vertex").map(|index| index as u32);
    let indices = surface.skipped(triangles_at)?.records(triangle_count.saturating_mul(3), 4, corner)?;
    let shader = if shader_count > 0 { surface.skipped(shaders_at)?.fixed_text(NAME_BYTES)? } else { String::new() };
    let uvs = surface.skipped(uvs_at)?.records(vertex_count, 8, |mut record| uv(&mut record))?;
    let shapes = surface.skipped(vertices_at)?.records(vertex_count.saturating_mul(frames), 8, read_vertex)?;

    let rest = &shapes[..vertex_count];
    let vertices = rest.iter().zip(uvs).map(|(&(at, normal), uv)| Vertex::new(at).with_normal(normal).with_uv(uv));
    let mut part = MeshPart { name, ..MeshPart::new(vertices.collect(), indices) };
    if frames > 1 {
        part.morph_targets.extend(shapes.chunks(vertex_count).enumerate().map(|(weight, shape)| {
            let (positions, normals) = shape.iter().zip(rest).map(|(to, from)| (to.0 - from.0, to.1 - from.1)).unzip();
            MorphTarget { weight, positions, normals }
        }));
    }
    Ok(Some((part, shader)))
}

/// A position and a normal.
fn read_vertex(mut record: Reader<'_>) -> Result<(Vec3, Vec3)> {
    let position = Vec3::from(three(|| record.i16())?.map(f32::from)) / 64.0;
    let [polar, azimuth] = record.array()?.map(|angle| f32::from(angle) * TAU / 255.0);
    Ok((y_up(position), y_up(vec3(azimuth.cos() * polar.sin(), azimuth.sin() * polar.sin(), polar.cos()))))
}

/// As in Quake, a shader's name stands for a picture of any type, whatever extension it has.
fn picture_of(shader: &str, model: &Path, files: &FileSystem) -> String {
    let exists = |path: &Path| files.locate_beside(model, path).is_ok();
    let mut others = ["tga", "jpg", "png"].into_iter().map(|extension| Path::new(shader).with_extension(extension));
    let other = if exists(shader.as_ref()) { None } else { others.find(|path| exists(path)) };
    other.map_or_else(|| shader.to_owned(), |path| path.to_string_lossy().into_owned())
}
