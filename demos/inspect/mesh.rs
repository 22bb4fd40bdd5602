//! The measures of a mesh. They are taken over triangles, so that welding and unused vertices do not matter.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use marshlight::cgmath::{Vector2, Vector3};
use marshlight::prelude::*;
use serde::Serialize;

use super::{rounded, tuple};
use crate::input::file_name;

#[derive(Serialize)]
pub struct MeshReport {
    format: String,
    triangles: usize,
    bounds: Bounds,
    area: f64,
    /// Positive for a closed mesh that faces outwards.
    volume: f64,
    centroid: [f64; 3],
    uv_centroid: [f64; 2],
    textures: BTreeSet<String>,
    materials: Vec<MaterialReport>,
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
    pub fn of(mesh: &Mesh, format: String) -> Self {
        let triangles = || mesh.buffers().iter().flat_map(|buffer| buffer.geometry().triangles());
        let (mut area, mut volume, mut moment, mut uv_moment) = (0.0, 0.0, Vector3::zero(), Vector2::zero());
        for corners in triangles() {
            let [a, b, c] = corners.map(|corner| corner.position.map(f64::from));
            let own_area = (b - a).cross(c - a).magnitude() / 2.0;
            area += own_area;
            volume += a.dot(b.cross(c)) / 6.0;
            moment += (a + b + c) * own_area / 3.0;
            uv_moment += corners.iter().map(|corner| corner.uv.map(f64::from)).sum::<Vector2<f64>>() * own_area / 3.0;
        }
        let bounds = Aabb::around(triangles().flatten().map(|corner| corner.position)).unwrap_or_default();
        let weight = if area > 0.0 { area } else { 1.0 };
        Self {
            format,
            triangles: mesh.triangle_count(),
            bounds: Bounds { min: bounds.min().into(), max: bounds.max().into() },
            area,
            volume,
            centroid: (moment / weight).into(),
            uv_centroid: (uv_moment / weight).into(),
            textures: mesh.buffers().iter().filter_map(|buffer| texture_name(buffer.material())).collect(),
            materials: materials_in_use(mesh),
        }
    }
}

pub(super) fn texture_name(material: &Material) -> Option<String> {
    material.texture.as_ref().map(|texture| file_name(texture.name()))
}

/// In the order in which the file defines them.
fn materials_in_use(mesh: &Mesh) -> Vec<MaterialReport> {
    let mut by_name = HashMap::new();
    for (name, buffer) in mesh.buffers().iter().filter_map(|buffer| Some((buffer.material_name()?, buffer))) {
        let (Color { r, g, b, .. }, texture) = (buffer.material().diffuse, texture_name(buffer.material()));
        let report = MaterialReport { name: name.to_owned(), triangles: 0, diffuse: [r, g, b], texture };
        by_name.entry(name).or_insert(report).triangles += buffer.geometry().triangles().len();
    }
    mesh.material_names().iter().filter_map(|name| by_name.remove(name.as_str())).collect()
}

impl fmt::Display for MeshReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "format     {}", self.format)?;
        writeln!(f, "triangles  {}", self.triangles)?;
        writeln!(f, "bounds     {} to {}", tuple(&self.bounds.min), tuple(&self.bounds.max))?;
        writeln!(f, "area       {}", rounded(self.area))?;
        writeln!(f, "volume     {}", rounded(self.volume))?;
        writeln!(f, "centroid   {}", tuple(&self.centroid))?;
        for MaterialReport { name, triangles, diffuse, texture } in &self.materials {
            let look = texture.clone().unwrap_or_else(|| format!("diffuse {}", tuple(diffuse)));
            writeln!(f, "material   {name:?}: {triangles} triangles, {look}")?;
        }
        Ok(())
    }
}
