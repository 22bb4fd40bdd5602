//! The MD3 parser. A Quake 3 model has surfaces with vertex animation, whose frames become morph targets, and tags,
//! which become joints.

use std::f32::consts::TAU;

use cgmath::{InnerSpace, Matrix3, One, SquareMatrix};

use super::Omissions;
use super::assembly::track_of_every_frame;
use super::binary::{
    expect_signature, expect_version, read_counts, read_i32_index, read_three, read_uv, require_finite, z_up_to_y_up,
};
use super::quake_skins::{Skin, find_image};
use crate::base::{Mat4, Quat, Result, Vec3, try_normalize, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::{JointData, Keys, MaterialData, MeshData, MeshPart, MorphTarget, RigData, Track};
use crate::video::{Culling, Vertex};

const NAME_BYTES: usize = 64;
const IDENT_BYTES: usize = 4;
const FLAGS_BYTES: usize = 4;
/// A name, an origin and three axes.
const TAG_BYTES: usize = NAME_BYTES + 48;
const INDEX_BYTES: usize = 4;
const UV_BYTES: usize = 8;
const VERTEX_BYTES: usize = 8;
/// Positions are fixed-point numbers with this many steps to a unit.
const POSITION_STEPS_PER_UNIT: f32 = 64.0;

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let whole = file.reader();
    let mut header = whole;
    expect_signature(&mut header, "IDP3", "an MD3 model")?;
    expect_version(&mut header, 15..=15)?;
    header.take(NAME_BYTES + FLAGS_BYTES)?;
    let counts_start = header;
    let [frame_count, tag_count, surface_count, _skin_count, _frames_offset, tags_offset, surfaces_offset, _end] =
        read_counts(&mut header)?;
    // A frame takes at least the bytes of one vertex.
    if !(1..=file.bytes().len() / VERTEX_BYTES).contains(&frame_count) {
        return Err(counts_start.error(format!("a model of this size cannot have {frame_count} frames")));
    }

    let mut mesh = MeshData::default();
    let mut tracks = Vec::new();
    if tag_count > 0 {
        let tags = whole.skipped(tags_offset)?.records(tag_count.saturating_mul(frame_count), TAG_BYTES, Tag::read)?;
        add_joints(&tags, tag_count, &mut mesh.rig, &mut tracks);
    }
    let skin = Skin::beside(file.path(), files);
    let mut surfaces = whole.skipped(surfaces_offset)?;
    for _ in 0..surface_count {
        if let Some(Surface { part, shader }) = read_surface(&mut surfaces, frame_count)? {
            let shader = skin.shader_of(&part.name).unwrap_or(&shader);
            mesh.parts.push(MeshPart { material: Some(mesh.materials.len()), ..part });
            mesh.materials.push(material_of(shader, file, files));
        }
    }
    if frame_count > 1 {
        tracks.push(track_of_every_frame(frame_count, Keys::Shapes(0)));
        mesh.rig.morph_weights = vec![0.0; frame_count];
        mesh.rig.animations = vec![tracks];
        if files.exists(file.path().with_file_name("animation.cfg")) {
            omissions.add("the clips and frame rates in animation.cfg");
        }
    }
    Ok(mesh)
}

fn material_of(shader: &str, model: &File, files: &FileSystem) -> MaterialData {
    let mut material = MaterialData::default();
    if shader.is_empty() {
        return material;
    }
    material.name = Some(shader.to_owned());
    // A skin hides a surface with Quake's shader `common/nodraw`.
    if shader.ends_with("common/nodraw") {
        material.culling = Culling::Both;
    } else {
        material.texture = Some(find_image(shader, model.path(), files).unwrap_or_else(|| shader.to_owned()));
    }
    material
}

/// An attachment point for another model, in one frame.
struct Tag {
    name: String,
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl Tag {
    fn read(mut record: Reader<'_>) -> Result<Self> {
        let name = record.fixed_text(NAME_BYTES)?;
        let position = z_up_to_y_up(record.vec3()?);
        let start = record;
        let [x, z, y] = read_three(|| record.vec3().map(z_up_to_y_up))?;
        let mut scale = require_finite(start, vec3(x.magnitude(), y.magnitude(), z.magnitude()))?;
        let [Some(x), Some(y), Some(z)] = [x, y, z].map(try_normalize) else {
            return Ok(Self { name, position, rotation: Quat::one(), scale: vec3(1.0, 1.0, 1.0) });
        };
        let mut axes = Matrix3::from_cols(x, y, z);
        if axes.determinant() < 0.0 {
            // A rotation cannot mirror, so the mirroring moves into the scale.
            axes.x = -x;
            scale.x = -scale.x;
        }
        Ok(Self { name, position, rotation: Quat::from(axes).normalize(), scale })
    }
}

/// Adds a joint and its tracks for each tag. `tags` holds `count` tags for each frame, frame after frame.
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

struct Surface {
    part: MeshPart,
    /// The name of the surface's first shader, or "".
    shader: String,
}

/// Reads one surface, and advances `surfaces` past it. `None` for a surface that has no triangles.
fn read_surface(surfaces: &mut Reader<'_>, frame_count: usize) -> Result<Option<Surface>> {
    let mut header = *surfaces;
    header.take(IDENT_BYTES)?;
    let name = header.fixed_text(NAME_BYTES)?;
    header.take(FLAGS_BYTES)?;
    let counts_start = header;
    let [surface_frame_count, shader_count, vertex_count, triangle_count] = read_counts(&mut header)?;
    let [triangles_offset, shaders_offset, uvs_offset, vertices_offset, size] = read_counts(&mut header)?;
    if size < header.offset() - surfaces.offset() {
        return Err(counts_start.error(format!("a surface of {size} bytes is smaller than its header")));
    }
    let surface = surfaces.take(size)?;
    if triangle_count == 0 {
        return Ok(None);
    }
    if surface_frame_count != frame_count {
        return Err(
            counts_start.error(format!("a surface has {surface_frame_count} frames, but the model has {frame_count}"))
        );
    }

    let corner = |mut record| read_i32_index(&mut record, vertex_count, "vertex").map(|index| index as u32);
    let indices = surface.skipped(triangles_offset)?.records(triangle_count.saturating_mul(3), INDEX_BYTES, corner)?;
    let shader =
        if shader_count > 0 { surface.skipped(shaders_offset)?.fixed_text(NAME_BYTES)? } else { String::new() };
    let uvs = surface.skipped(uvs_offset)?.records(vertex_count, UV_BYTES, |mut record| read_uv(&mut record))?;
    let frame_vertices = surface.skipped(vertices_offset)?.records(
        vertex_count.saturating_mul(frame_count),
        VERTEX_BYTES,
        read_vertex,
    )?;

    let rest = &frame_vertices[..vertex_count];
    let vertices =
        rest.iter().zip(uvs).map(|(rest, uv)| Vertex::new(rest.position).with_normal(rest.normal).with_uv(uv));
    let mut part = MeshPart { name, ..MeshPart::new(vertices.collect(), indices) };
    if frame_count > 1 {
        part.morph_targets.extend(frame_vertices.chunks(vertex_count).enumerate().map(|(weight, frame)| {
            let offsets =
                frame.iter().zip(rest).map(|(to, from)| (to.position - from.position, to.normal - from.normal));
            let (positions, normals) = offsets.unzip();
            MorphTarget { weight, positions, normals, tangents: Vec::new() }
        }));
    }
    Ok(Some(Surface { part, shader }))
}

/// One vertex in one frame.
struct FrameVertex {
    position: Vec3,
    normal: Vec3,
}

fn read_vertex(mut record: Reader<'_>) -> Result<FrameVertex> {
    let position = Vec3::from(read_three(|| record.i16())?.map(f32::from)) / POSITION_STEPS_PER_UNIT;
    // The normal is stored in spherical coordinates, a byte for each angle.
    let [polar, azimuth] = record.array()?.map(|angle| f32::from(angle) * TAU / 255.0);
    let normal = vec3(azimuth.cos() * polar.sin(), azimuth.sin() * polar.sin(), polar.cos());
    Ok(FrameVertex { position: z_up_to_y_up(position), normal: z_up_to_y_up(normal) })
}
