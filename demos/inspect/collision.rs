//! The `--ray` and `--slide` options of `inspect`, which query a mesh in its rest pose.

use std::fmt;

use clap::Args;
use marshlight::prelude::*;
use serde::Serialize;

use super::{format_vector, rounded};
use crate::input::parse_numbers;

#[derive(Args)]
pub struct CollisionOptions {
    /// Give where this segment first meets a model
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", value_parser = parse_numbers::<f32, 6>, allow_hyphen_values = true)]
    ray: Option<[f32; 6]>,
    /// Give where an ellipsoid ends that starts at X,Y,Z and tries to move by DX,DY,DZ through a model
    #[arg(long, value_name = "X,Y,Z,DX,DY,DZ", value_parser = parse_numbers::<f32, 6>, allow_hyphen_values = true)]
    #[arg(requires = "radius")]
    slide: Option<[f32; 6]>,
    /// The ellipsoid's radii
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_radius, allow_hyphen_values = true, requires = "slide")]
    radius: Option<[f32; 3]>,
    /// A second move, after the slide
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_numbers::<f32, 3>, allow_hyphen_values = true)]
    #[arg(requires = "slide")]
    gravity: Option<[f32; 3]>,
}

fn parse_radius(text: &str) -> Result<[f32; 3], String> {
    let radius = parse_numbers::<f32, 3>(text)?;
    if radius.iter().all(|&radius| radius > 0.0) { Ok(radius) } else { Err("each radius must be over 0".into()) }
}

/// A mesh's report, with the keys that the options ask for.
#[derive(Serialize)]
pub struct WithCollision<R> {
    #[serde(flatten)]
    mesh: R,
    /// Absent if no ray was asked for, and null if the ray missed.
    #[serde(skip_serializing_if = "Option::is_none")]
    hit: Option<Option<HitReport>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slide: Option<SlideReport>,
}

#[derive(Serialize)]
struct HitReport {
    point: [f32; 3],
    distance: f32,
    normal: [f32; 3],
}

#[derive(Serialize)]
struct SlideReport {
    position: [f32; 3],
    falling: bool,
}

impl CollisionOptions {
    pub fn add_to<R>(&self, report: R, mesh: &Mesh) -> WithCollision<R> {
        let hit = self.ray.map(|[x, y, z, end @ ..]| {
            let Hit { point, distance, normal, .. } = mesh.cast_ray(Ray::new([x, y, z], end))?;
            Some(HitReport { point: point.into(), distance, normal: normal.into() })
        });
        let slide = self.slide.zip(self.radius).map(|([x, y, z, movement @ ..], radius)| {
            let slide = mesh.slide(Ellipsoid::new([x, y, z], radius), movement, self.gravity.unwrap_or_default());
            SlideReport { position: slide.position.into(), falling: slide.is_falling }
        });
        WithCollision { mesh: report, hit, slide }
    }
}

impl<R: fmt::Display> fmt::Display for WithCollision<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mesh.fmt(f)?;
        match &self.hit {
            Some(Some(HitReport { point, distance, normal })) => {
                let distance = rounded(f64::from(*distance));
                writeln!(f, "hit        {} after {distance}, normal {}", format_vector(point), format_vector(normal))?;
            }
            Some(None) => writeln!(f, "hit        nothing")?,
            None => {}
        }
        if let Some(SlideReport { position, falling }) = &self.slide {
            writeln!(f, "slide      to {}{}", format_vector(position), if *falling { ", falling" } else { "" })?;
        }
        Ok(())
    }
}
