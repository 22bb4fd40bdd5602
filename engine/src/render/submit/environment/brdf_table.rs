//! The table of how much of an even light a surface reflects, by the angle of view and by roughness.
//!
//! Red and green are the scale and the bias of the split sum (Karis 2013), and blue is the albedo of sheen. Columns go
//! by the square root of n·v, which puts most of them at grazing angles, where the values change fastest.

use std::f32::consts::{PI, TAU};

use crate::base::Result;
use crate::gpu::{Extent, Gpu, Owned, TextureDesc, TextureFormat, TextureId};

/// The table is computed on each device that draws a physically based material, so it is small.
const SIZE: u16 = 20;

/// Keeps the integrals finite at the table's edges.
const MIN_COSINE: f32 = 1e-3;

pub(super) fn create(gpu: &Gpu) -> Result<Owned<TextureId>> {
    let ggx_samples = ggx_samples();
    let sheen_samples = sheen_samples();
    let along = |index: u16| f32::from(index) / f32::from(SIZE - 1);
    let mut texels = Vec::new();
    for roughness in (0..SIZE).map(along) {
        let sheen = Sheen::new(roughness, &sheen_samples);
        for n_dot_v in (0..SIZE).map(|column| along(column).powi(2).max(MIN_COSINE)) {
            let [scale, bias] = split_sum(n_dot_v, roughness, &ggx_samples);
            texels.push([scale, bias, sheen.albedo(n_dot_v), 1.0]);
        }
    }
    let desc = TextureDesc::new(TextureFormat::Rgba16Float, Extent::new(SIZE.into(), SIZE.into()));
    gpu.create_texture(&desc, Some(bytemuck::cast_slice(&texels)))
}

/// A point on a cap of the unit sphere.
struct CapSample {
    /// From 0 at the pole to 1 at the rim, in proportion to area.
    depth: f32,
    cos: f32,
    sin: f32,
}

/// A Fibonacci spiral, which spreads the points evenly.
fn ggx_samples() -> Vec<CapSample> {
    const COUNT: u16 = 144;
    const GOLDEN_TURN: f32 = 89.0 / 144.0;
    let sample = |index: f32| {
        let (sin, cos) = (TAU * (index * GOLDEN_TURN).fract()).sin_cos();
        CapSample { depth: (index + 0.5) / f32::from(COUNT), cos, sin }
    };
    (0..COUNT).map(f32::from).map(sample).collect()
}

/// Integrates GGX with height-correlated masking, over the visible normals as Dupuy and Benyoub (2023) sample them.
fn split_sum(n_dot_v: f32, roughness: f32, samples: &[CapSample]) -> [f32; 2] {
    let alpha = roughness * roughness;
    let view_x = (1.0 - n_dot_v * n_dot_v).sqrt();
    let stretched_length = |cosine: f32| (alpha * alpha * (1.0 - cosine * cosine) + cosine * cosine).sqrt();
    let view_length = stretched_length(n_dot_v);
    let stretched_x = alpha * view_x / view_length;
    let stretched_z = n_dot_v / view_length;
    let mut scale = 0.0;
    let mut bias = 0.0;
    for sample in samples {
        let height = 1.0 - sample.depth * (1.0 + stretched_z);
        let radius = (1.0 - height * height).sqrt();
        let x = alpha * (radius * sample.cos + stretched_x);
        let y = alpha * radius * sample.sin;
        let z = height + stretched_z;
        let length = (x * x + y * y + z * z).sqrt();
        let v_dot_h = (x * view_x + z * n_dot_v) / length;
        let n_dot_l = 2.0 * v_dot_h * z / length - n_dot_v;
        if n_dot_l > 0.0 {
            // The share of the visible facets that are also lit.
            let lit = n_dot_l * (n_dot_v + view_length) / (n_dot_l * view_length + n_dot_v * stretched_length(n_dot_l));
            let fresnel = (1.0 - v_dot_h).powi(5);
            scale += lit * (1.0 - fresnel);
            bias += lit * fresnel;
        }
    }
    [scale / samples.len() as f32, bias / samples.len() as f32]
}

/// A direction to the light, on the half of the hemisphere that mirrors the other half.
#[derive(Clone, Copy)]
struct LightSample {
    x: f32,
    z: f32,
    solid_angle: f32,
}

/// The directions lie closest at the horizon, where smooth sheen has its peak.
fn sheen_samples() -> Vec<LightSample> {
    const STEPS: u8 = 8;
    let steps = || (0..STEPS).map(|step| (f32::from(step) + 0.5) / f32::from(STEPS));
    let sample = |row: f32, column: f32| {
        let z = row * row;
        let solid_angle = 2.0 * row * TAU / f32::from(STEPS * STEPS);
        LightSample { x: (1.0 - z * z).sqrt() * (PI * column).cos(), z, solid_angle }
    };
    steps().flat_map(|row| steps().map(move |column| sample(row, column))).collect()
}

/// The Charlie distribution with the visibility of Estevez and Kulla (2017), as in `KHR_materials_sheen`.
struct Sheen<'a> {
    alpha: f32,
    samples: &'a [LightSample],
    /// The masking term of each sample.
    lambdas: Vec<f32>,
}

impl<'a> Sheen<'a> {
    fn new(roughness: f32, samples: &'a [LightSample]) -> Self {
        let alpha = (roughness * roughness).max(0.005);
        Self { alpha, samples, lambdas: samples.iter().map(|light| sheen_lambda(light.z, alpha)).collect() }
    }

    fn albedo(&self, n_dot_v: f32) -> f32 {
        let view_x = (1.0 - n_dot_v * n_dot_v).sqrt();
        let view_lambda = sheen_lambda(n_dot_v, self.alpha);
        let mut sum = 0.0;
        for (light, lambda) in self.samples.iter().zip(&self.lambdas) {
            let cos_squared_half = (n_dot_v + light.z).powi(2) / (2.0 + 2.0 * (view_x * light.x + n_dot_v * light.z));
            let distribution = (1.0 - cos_squared_half).max(0.0).powf(0.5 / self.alpha);
            sum += distribution * light.solid_angle / (1.0 + view_lambda + lambda);
        }
        (sum * (2.0 + 1.0 / self.alpha) / (TAU * 4.0 * n_dot_v)).min(1.0)
    }
}

fn sheen_lambda(cosine: f32, alpha: f32) -> f32 {
    let fitted = |rough: f32, smooth: f32| rough + (smooth - rough) * (1.0 - alpha).powi(2);
    let curve = |x: f32| {
        fitted(21.5473, 25.3245) / (1.0 + fitted(3.82987, 3.32435) * x.powf(fitted(0.19823, 0.16801)))
            + fitted(-1.9776, -1.27393) * x
            + fitted(-4.32054, -4.85967)
    };
    if cosine < 0.5 { curve(cosine).exp() } else { (2.0 * curve(0.5) - curve(1.0 - cosine)).exp() }
}
