//! Rays against hilly ground, cut into few triangles and into a hundred times as many.

use std::hint::black_box;

use marshlight::prelude::*;
use serde::Serialize;

use super::measure::Stopwatch;

const SIDE: f32 = 1000.0;
/// Each lands far from the last, and together they touch most of the mesh, so the caches are no great help.
const RAY_COUNT: usize = 100_000;
const BRUTE_FORCE_RAY_COUNT: usize = 10;

#[derive(Serialize)]
pub struct Report {
    workload: &'static str,
    small: Size,
    large: Size,
    /// The time of a ray against the large mesh over that against the small one.
    growth: f64,
    /// The time of testing every triangle of the large mesh over that of a ray.
    speedup: f64,
}

#[derive(Serialize)]
struct Size {
    triangles: usize,
    build_ms: f64,
    ray_ns: f64,
    brute_force_ns: f64,
    hits: usize,
}

pub fn run(triangles: usize, passes: u32) -> marshlight::Result<Report> {
    let random = Randomizer::new(1);
    let ray = |_| {
        let (x, z) = (random.range(0.0..SIDE), random.range(0.0..SIDE));
        let aside = vec3(random.range(-100.0..100.0), 0.0, random.range(-100.0..100.0));
        Ray::new(vec3(x, 100.0, z) + aside, vec3(x, -100.0, z) - aside)
    };
    let rays: Vec<Ray> = (0..RAY_COUNT).map(ray).collect();
    let (small, large) = (measure(triangles / 100, &rays, passes)?, measure(triangles, &rays, passes)?);
    let (growth, speedup) = (large.ray_ns / small.ray_ns, large.brute_force_ns / large.ray_ns);
    Ok(Report { workload: "rays", small, large, growth, speedup })
}

fn measure(triangles: usize, rays: &[Ray], passes: u32) -> marshlight::Result<Size> {
    let mesh = hills(((triangles as f64 / 2.0).sqrt().round() as u32).max(1))?;
    let build_ms = median_ms(1, || mesh.prepare_for_collision());
    let mut hits = 0;
    let rays_ms = median_ms(passes, || hits = rays.iter().filter_map(|&ray| black_box(mesh.cast_ray(ray))).count());

    let all = mesh.buffers()[0].geometry().triangles().map(|corners| corners.map(|corner| corner.position));
    let (all, few) = (all.collect::<Vec<_>>(), &rays[..BRUTE_FORCE_RAY_COUNT]);
    let nearest = |ray: Ray| all.iter().filter_map(|&corners| crossing(ray, corners)).reduce(f32::min);
    let brute_force_ms = median_ms(passes, || few.iter().for_each(|&ray| _ = black_box(nearest(ray))));
    let each_ns = |ms: f64, rays: &[Ray]| (ms * 1e6 / rays.len() as f64).round();
    let (ray_ns, brute_force_ns) = (each_ns(rays_ms, rays), each_ns(brute_force_ms, few));
    Ok(Size { triangles: all.len(), build_ms, ray_ns, brute_force_ns, hits })
}

fn median_ms(passes: u32, mut work: impl FnMut()) -> f64 {
    let mut stopwatch = Stopwatch::default();
    (0..passes).for_each(|_| stopwatch.time(&mut work));
    stopwatch.into_timings().median_ms
}

fn hills(cells: u32) -> marshlight::Result<Handle<Mesh>> {
    let grid = |count: u32| (0..count).flat_map(move |z| (0..count).map(move |x| (x, z)));
    let vertices = grid(cells + 1).map(|(x, z)| {
        let [x, z] = [x, z].map(|index| index as f32 * SIDE / cells as f32);
        Vertex::new([x, 30.0 * (x / 70.0).sin() * (z / 90.0).cos() + 4.0 * (x / 11.0 + z / 13.0).sin(), z])
    });
    let indices = grid(cells).flat_map(|(x, z)| {
        let (near, far) = (z * (cells + 1) + x, (z + 1) * (cells + 1) + x);
        [near, far, near + 1, near + 1, far, far + 1]
    });
    Ok(Mesh::new([MeshBuffer::new(&Geometry::new(vertices.collect(), indices.collect())?, Material::unlit())]))
}

/// Möller and Trumbore's test.
fn crossing(ray: Ray, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let (way, from) = (ray.end() - ray.start(), ray.start() - a);
    let across = way.cross(c - a);
    let scale = (b - a).dot(across).recip();
    let u = Some(from.dot(across) * scale).filter(|u| (0.0..=1.0).contains(u))?;
    let lever = from.cross(b - a) * scale;
    let (v, fraction) = (way.dot(lever), (c - a).dot(lever));
    (v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&fraction)).then_some(fraction)
}
