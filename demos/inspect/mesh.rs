//! The `inspect` report on a mesh.
//!
//! Its measurements are sums over triangles, so welding and unused vertices do not change them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use marshlight::cgmath::{Vector2, Vector3};
use marshlight::mesh::MeshClip;
use marshlight::prelude::*;
use serde::Serialize;

use super::{format_vector, rounded};
use crate::input::file_name;

#[derive(Serialize)]
pub struct MeshReport {
    format: String,
    triangles: usize,
    #[serde(flatten)]
    rest: Measurements,
    textures: BTreeSet<String>,
    materials: Vec<MaterialReport>,
    /// `None` for a format that counts in seconds, as is `frames_per_second`.
    frame_count: Option<u64>,
    frames_per_second: Option<f32>,
    animations: Vec<ClipReport>,
    samples: Vec<Sample>,
}

#[derive(Serialize)]
struct Measurements {
    bounds: Bounds,
    area: f64,
    /// The signed volume, which is positive for a closed mesh that faces outwards.
    volume: f64,
    centroid: [f64; 3],
    uv_centroid: [f64; 2],
    joints: BTreeMap<String, [f32; 3]>,
}

#[derive(Serialize)]
struct ClipReport {
    name: String,
    first_frame: f32,
    last_frame: f32,
    /// The clip's duration, in milliseconds.
    duration: f32,
}

#[derive(Serialize)]
struct Sample {
    time: u64,
    frame: f32,
    #[serde(flatten)]
    pose: Measurements,
}

#[derive(Serialize)]
struct Bounds {
    min: [f32; 3],
    max: [f32; 3],
}

#[derive(Serialize)]
struct MaterialReport {
    name: String,
    triangles: usize,
    diffuse: [f32; 3],
    texture: Option<String>,
}

impl MeshReport {
    /// Measures `mesh` at rest, and at `times` milliseconds into `clip`. Without `clip`, the whole first animation is
    /// sampled.
    pub fn of(
        scene: &SceneManager,
        mesh: &Handle<Mesh>,
        format: String,
        clip: Option<&str>,
        times: &[u64],
    ) -> marshlight::Result<Self> {
        let node = scene.add_animated_mesh(mesh);
        let rate = mesh.frames_per_second();
        node.play(Motion::rest())?;
        let rest = Measurements::of(&node);
        let format = if format == "glb" { "gltf".into() } else { format };
        node.play(clip.map_or(Motion::frames(0.0, mesh.last_frame()), Motion::clip).once())?;
        let first_frame = node.frame();
        let samples = times.iter().map(|&time| {
            node.set_frame((f64::from(first_frame) + time as f64 * f64::from(rate) / 1000.0) as f32);
            Sample { time, frame: node.frame(), pose: Measurements::of(&node) }
        });
        let animations = mesh.clips().iter().map(|MeshClip { name, first_frame, last_frame, .. }| ClipReport {
            name: name.clone(),
            first_frame: *first_frame,
            last_frame: *last_frame,
            duration: (last_frame - first_frame) / rate * 1000.0,
        });
        let has_frames = format != "gltf";
        Ok(Self {
            format,
            triangles: mesh.triangle_count(),
            rest,
            textures: mesh.buffers().iter().flat_map(|buffer| texture_names(buffer.material())).collect(),
            materials: materials_in_use(mesh),
            frame_count: has_frames.then(|| ((mesh.last_frame() + 1e-3) as u64).saturating_add(1)),
            frames_per_second: has_frames.then_some(rate),
            animations: animations.collect(),
            samples: samples.collect(),
        })
    }
}

impl Measurements {
    fn of(node: &AnimatedMeshNode) -> Self {
        let rest_mesh = node.mesh();
        let mesh = node.solid_mesh().unwrap_or_else(|| node.mesh());
        let triangles = || mesh.buffers().iter().flat_map(|buffer| buffer.geometry().triangles());
        let mut area = 0.0;
        let mut volume = 0.0;
        let mut moment = Vector3::zero();
        let mut uv_moment = Vector2::zero();
        for corners in triangles() {
            let [a, b, c] = corners.map(|corner| corner.position.map(f64::from));
            let triangle_area = (b - a).cross(c - a).magnitude() / 2.0;
            area += triangle_area;
            volume += a.dot(b.cross(c)) / 6.0;
            moment += (a + b + c) * triangle_area / 3.0;
            uv_moment +=
                corners.iter().map(|corner| corner.uv.map(f64::from)).sum::<Vector2<f64>>() * triangle_area / 3.0;
        }
        let drawn_positions = mesh.buffers().iter().map(|buffer| buffer.geometry()).flat_map(|geometry| {
            geometry.primitive_indices().iter().map(|&index| geometry.vertices()[index as usize].position)
        });
        let bounds = Aabb::around(drawn_positions).unwrap_or_default();
        let weight = if area > 0.0 { area } else { 1.0 };
        Self {
            bounds: Bounds { min: bounds.min().into(), max: bounds.max().into() },
            area,
            volume,
            centroid: (moment / weight).into(),
            uv_centroid: (uv_moment / weight).into(),
            joints: rest_mesh
                .joint_names()
                .filter_map(|name| Some((name.to_owned(), node.joint(name)?.w.truncate().into())))
                .collect(),
        }
    }
}

pub(super) fn texture_name(material: &Material) -> Option<String> {
    source_files(material.texture.as_ref()?.name()).next().filter(|name| !name.is_empty())
}

/// The names of a texture's source files. A texture that a loader derived is named after them, as in
/// `paint.png|mask.png#opacity`.
fn source_files(texture_name: &str) -> impl Iterator<Item = String> {
    let paths = match texture_name.rsplit_once('#') {
        Some((paths, operation)) if operation.starts_with("opacity") || operation.starts_with("bump") => paths,
        _ => texture_name,
    };
    paths.split('|').map(file_name)
}

fn texture_names(material: &Material) -> impl Iterator<Item = String> {
    let textures = [&material.texture, &material.second_texture].into_iter().flatten();
    textures.flat_map(|texture| source_files(texture.name())).filter(|name| !name.is_empty())
}

/// The named materials that have triangles, in the order in which the file defines them.
fn materials_in_use(mesh: &Mesh) -> Vec<MaterialReport> {
    let mut by_name = HashMap::new();
    for (name, buffer) in mesh.buffers().iter().filter_map(|buffer| Some((buffer.material_name()?, buffer))) {
        let Color { r, g, b, .. } = buffer.material().diffuse;
        let texture = texture_name(buffer.material());
        let report = MaterialReport { name: name.to_owned(), triangles: 0, diffuse: [r, g, b], texture };
        by_name.entry(name).or_insert(report).triangles += buffer.geometry().triangles().len();
    }
    mesh.material_names().iter().filter_map(|name| by_name.remove(name.as_str())).collect()
}

impl fmt::Display for MeshReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "format     {}", self.format)?;
        writeln!(f, "triangles  {}", self.triangles)?;
        writeln!(f, "bounds     {} to {}", format_vector(&self.rest.bounds.min), format_vector(&self.rest.bounds.max))?;
        writeln!(f, "area       {}", rounded(self.rest.area))?;
        writeln!(f, "volume     {}", rounded(self.rest.volume))?;
        writeln!(f, "centroid   {}", format_vector(&self.rest.centroid))?;
        for MaterialReport { name, triangles, diffuse, texture } in &self.materials {
            let appearance = texture.clone().unwrap_or_else(|| format!("diffuse {}", format_vector(diffuse)));
            writeln!(f, "material   {name:?}: {triangles} triangles, {appearance}")?;
        }
        for ClipReport { name, first_frame, last_frame, duration } in &self.animations {
            writeln!(f, "clip       {name:?}: frames {first_frame} to {last_frame}, {duration:.0} ms")?;
        }
        for (name, position) in &self.rest.joints {
            writeln!(f, "joint      {name:?} at {}", format_vector(position))?;
        }
        for Sample { time, pose: Measurements { bounds, .. }, .. } in &self.samples {
            writeln!(f, "at {time} ms  {} to {}", format_vector(&bounds.min), format_vector(&bounds.max))?;
        }
        Ok(())
    }
}
