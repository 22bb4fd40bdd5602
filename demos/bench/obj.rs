//! Loading a large OBJ file: a wavy sheet with texture coordinates and normals.

use std::io::{self, BufWriter, Write};

use marshlight::prelude::*;

use super::measure::Stopwatch;
use super::{Measurement, checksum};

const ROWS_PER_GROUP: usize = 25;

pub fn load(triangles: usize, loads: u32) -> marshlight::Result<Measurement> {
    let file = tempfile::Builder::new().suffix(".obj").tempfile()?;
    write_sheet(BufWriter::new(file.as_file()), (triangles as f64 / 2.0).sqrt().round() as usize)?;

    let device = Device::builder().driver(DriverType::Null).build()?;
    let scene = device.scene_manager();
    let mut stopwatch = Stopwatch::default();
    for _ in 0..loads {
        scene.mesh_cache().clear();
        stopwatch.time(|| scene.mesh(file.path()))?;
    }
    let timings = stopwatch.into_timings();
    let mesh = scene.mesh(file.path())?;
    let to_file_space = |vertex: &Vertex| vec3(-vertex.position.x, vertex.position.y, vertex.position.z).map(f64::from);
    let triangles = mesh.buffers().iter().flat_map(|buffer| buffer.geometry().triangles());
    let checksum = checksum(triangles.map(|vertices| vertices.map(to_file_space).iter().sum()));
    Ok(Measurement { timings, triangles: Some(mesh.triangle_count()), checksum, mean_rgb: None })
}

fn write_sheet(mut file: impl Write, side: usize) -> io::Result<()> {
    let grid = |count: usize| (0..count).flat_map(move |z| (0..count).map(move |x| (x, z)));
    for (x, z) in grid(side + 1).map(|(x, z)| (x as f64, z as f64)) {
        let (height, slope) = (0.1 * (x + z)).sin_cos();
        let length = (1.0 + 2.0 * slope * slope).sqrt();
        writeln!(file, "v {:.6} {height:.6} {:.6}", 0.1 * x, 0.1 * z)?;
        writeln!(file, "vt {:.6} {:.6}", x / side as f64, z / side as f64)?;
        writeln!(file, "vn {0:.6} {1:.6} {0:.6}", -slope / length, 1.0 / length)?;
    }
    for (x, z) in grid(side) {
        if x == 0 && z % ROWS_PER_GROUP == 0 {
            writeln!(file, "g strip{}", z / ROWS_PER_GROUP)?;
        }
        let near = z * (side + 1) + x + 1;
        let far = (z + 1) * (side + 1) + x + 1;
        for [a, b, c] in [[near, far, near + 1], [near + 1, far, far + 1]] {
            writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
        }
    }
    file.flush()
}
