//! The neutral environment: a grey photographic studio with soft boxes.
//!
//! It has no colour, so a material shows its own. The lights differ in size and strength so that shapes read, and
//! stand all round so that no side of a model is dark. A white matt surface comes out at about 1 on its bright side.

use cgmath::InnerSpace;

use super::Panorama;
use crate::base::{Vec3, vec3};
use crate::graphics::HdrImage;

/// The panorama is computed on each device, so it is only as large as the soft edges of its lights need.
const WIDTH: u32 = 384;

/// The width of a light's edge, in tangents of the angle from its middle.
const EDGE: f32 = 0.05;

/// A rectangular light with rounded corners, which faces the middle of the studio.
struct SoftBox {
    towards: Vec3,
    right: Vec3,
    up: Vec3,
    /// Half its width and height, at a distance of 1.
    half_size: [f32; 2],
    radiance: f32,
}

impl SoftBox {
    /// `azimuth` turns from +Z towards +X, and `elevation` from there towards +Y. Both are in degrees.
    fn new(azimuth: f32, elevation: f32, half_size: [f32; 2], radiance: f32) -> Self {
        let (east, north) = azimuth.to_radians().sin_cos();
        let (height, out) = elevation.to_radians().sin_cos();
        let towards = vec3(out * east, height, out * north);
        let right = vec3(north, 0.0, -east);
        Self { towards, right, up: towards.cross(right), half_size, radiance }
    }

    fn radiance_from(&self, direction: Vec3) -> f32 {
        /// The cosine of the angle that the largest light spans from its middle.
        const MIN_COSINE: f32 = 0.75;
        const CORNER_RADIUS: f32 = 0.06;
        // Written out, because this line runs for every light and pixel, and `dot` is slow in a debug build.
        let depth = direction.x * self.towards.x + direction.y * self.towards.y + direction.z * self.towards.z;
        if depth < MIN_COSINE {
            return 0.0;
        }
        let past_corner = |axis: Vec3, half: f32| (direction.dot(axis).abs() / depth - half + CORNER_RADIUS).max(0.0);
        let outside =
            past_corner(self.right, self.half_size[0]).hypot(past_corner(self.up, self.half_size[1])) - CORNER_RADIUS;
        self.radiance * smoothstep(EDGE / 2.0, -EDGE / 2.0, outside)
    }
}

impl Panorama {
    pub(crate) fn neutral() -> Self {
        let lights = [
            SoftBox::new(40.0, 35.0, [0.42, 0.32], 6.0),
            SoftBox::new(-55.0, 15.0, [0.28, 0.42], 2.2),
            SoftBox::new(-140.0, 35.0, [0.42, 0.30], 5.0),
            SoftBox::new(130.0, 12.0, [0.13, 0.55], 4.0),
            SoftBox::new(-45.0, 85.0, [0.35, 0.35], 1.6),
        ];
        Self::new(HdrImage::from_directions(WIDTH, |direction| {
            let floor = 0.22 + 0.10 * smoothstep(-0.2, -0.9, direction.y);
            let wall = 0.42 - 0.14 * smoothstep(0.1, 0.9, direction.y);
            let mut radiance = floor + (wall - floor) * smoothstep(-0.12, 0.08, direction.y);
            for light in &lights {
                radiance += light.radiance_from(direction);
            }
            [radiance; 3]
        }))
    }
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let progress = ((value - from) / (to - from)).clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}
