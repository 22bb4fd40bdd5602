//! Rays against hilly ground, cut into few triangles and into a hundred times as many.

use std::hint::black_box;

use marshlight::prelude::*;
use serde::Serialize;

use super::measure::Stopwatch;

const SIDE: f32 = 1000.0;
/// Each ray lands far from the one before, and together they touch most of the mesh, so the caches are no great help.
const RAY_COUNT: usize = 100_000;
const BRUTE_FORCE_RAY_COUNT: usize = 10;

#[derive(Serialize)]
pub struct Report {
    workload: &'static str,
    small: MeshMeasurement,
    large: MeshMeasurement,
    /// The time of a ray against the large mesh over that against the small one.
    growth: f64,
    /// The time of testing every triangle of the large mesh over that of a ray.
    speedup: f64,
}

#[derive(Serialize)]
struct MeshMeasurement {
    triangles: usize,
    build_ms: f64,
    ray_ns: f64,
    brute_force_ns: f64,
    hits: usize,
}

pub fn run(triangles: usize, passes: u32) -> marshlight::Result<Report> {
    let random = Randomizer::new(1);
    let ray = |_| {
        let x = random.range(0.0..SIDE);
        let z = random.range(0.0..SIDE);
        let slant = vec3(random.range(-100.0..100.0), 0.0, random.range(-100.0..100.0));
        Ray::new(vec3(x, 100.0, z) + slant, vec3(x, -100.0, z) - slant)
    };
    let rays: Vec<Ray> = (0..RAY_COUNT).map(ray).collect();
    let small = measure(triangles / 100, &rays, passes)?;
    let large = measure(triangles, &rays, passes)?;
    let growth = large.ray_ns / small.ray_ns;
    let speedup = large.brute_force_ns / large.ray_ns;
    Ok(Report { workload: "rays", small, large, growth, speedup })
}

fn measure(triangles: usize, rays: &[Ray], passes: u32) -> marshlight::Result<MeshMeasurement> {
    let mesh = hills(((triangles as f64 / 2.0).sqrt().round() as u32).max(1))?;
    let build_ms = median_ms(1, || mesh.prepare_for_collision());
    let mut hits = 0;
    let rays_ms = median_ms(passes, || hits = rays.iter().filter_map(|&ray| black_box(mesh.cast_ray(ray))).count());

    let all = mesh.buffers()[0].geometry().triangles().map(|corners| corners.map(|corner| corner.position));
    let all: Vec<_> = all.collect();
    let few = &rays[..BRUTE_FORCE_RAY_COUNT];
    let nearest = |ray: Ray| all.iter().filter_map(|&corners| intersect_triangle(ray, corners)).reduce(f32::min);
    let brute_force_ms = median_ms(passes, || {
        for &ray in few {
            black_box(nearest(ray));
        }
    });
    let ns_per_ray = |ms: f64, rays: &[Ray]| (ms * 1e6 / rays.len() as f64).round();
    let ray_ns = ns_per_ray(rays_ms, rays);
    let brute_force_ns = ns_per_ray(brute_force_ms, few);
    Ok(MeshMeasurement { triangles: all.len(), build_ms, ray_ns, brute_force_ns, hits })
}

fn median_ms(passes: u32, mut work: impl FnMut()) -> f64 {
    let mut stopwatch = Stopwatch::default();
    for _ in 0..passes {
        stopwatch.time(&mut work);
    }
    stopwatch.into_timings().median_ms
}

fn hills(cells: u32) -> marshlight::Result<Handle<Mesh>> {
    let grid = |count: u32| (0..count).flat_map(move |z| (0..count).map(move |x| (x, z)));
    let vertices = grid(cells + 1).map(|(x, z)| {
        let [x, z] = [x, z].map(|index| index as f32 * SIDE / cells as f32);
        Vertex::new([x, 30.0 * (x / 70.0).sin() * (z / 90.0).cos() + 4.0 * (x / 11.0 + z / 13.0).sin(), z])
    });
    let indices = grid(cells).flat_map(|(x, z)| {
        let near = z * (cells + 1) + x;
        let far = (z + 1) * (cells + 1) + x;
        [near, far, near + 1, near + 1, far, far + 1]
    });
    Ok(Mesh::new([MeshBuffer::new(&Geometry::new(vertices.collect(), indices.collect())?, Material::unlit())]))
}

/// The Möller-Trumbore ray-triangle test. Returns the fraction of the ray at which it hits.
fn intersect_triangle(ray: Ray, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let direction = ray.end() - ray.start();
    let origin = ray.start() - a;
    let p = direction.cross(c - a);
    let inverse_determinant = (b - a).dot(p).recip();
    let u = origin.dot(p) * inverse_determinant;
    if !(0.0..=1.0).contains(&u) {
        return None;
    }
    let q = origin.cross(b - a) * inverse_determinant;
    let v = direction.dot(q);
    let fraction = (c - a).dot(q);
    (v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&fraction)).then_some(fraction)
}
