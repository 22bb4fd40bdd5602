//! `marshlight bench`. The workloads are described in docs/performance.md, and use only the public API.

mod animators;
mod characters;
mod measure;
mod obj;
mod particles;
mod pipeline;
mod rays;
mod scenes;
mod skeletons;
mod sprites;
mod stage;
mod terrain;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use marshlight::video::Skinning;
use serde::Serialize;

use crate::terminal;
use measure::Timings;
use sprites::Clip;
use stage::Hardships;

#[derive(Args)]
pub struct Arguments {
    workload: Workload,
    /// How many nodes, or for obj and rays triangles [default: the workload's own]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=50_000_000))]
    nodes: Option<u32>,
    /// How many frames to time, or for obj and rays passes [default: 60, or 3]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    frames: Option<u32>,
    /// For spine: a skeleton that has an animation named walk
    #[arg(long, required_if_eq("workload", "spine"))]
    file: Option<PathBuf>,
    /// Its atlas [default: beside it]
    #[arg(long)]
    atlas: Option<PathBuf>,
    #[command(flatten)]
    hardships: Hardships,
}

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Workload {
    /// 100,000 cubes with two animators each
    Animate,
    /// A tree of 100,000 cubes, moved by its ten top nodes
    Hierarchy,
    /// 100,000 cubes, of which 1% move, under a camera that sees a tenth
    Static,
    /// 20,000 cubes, of which 5% are replaced in each frame
    Churn,
    /// The same, with the two animators of animate on each
    AnimatedChurn,
    /// 10,000 lit and textured cubes, drawn with OpenGL
    Cubes,
    /// 100,000 particles with gravity and fading, only simulated
    Particles,
    /// The same, also turned into quads
    ParticlesQuads,
    /// Loading an OBJ file of 500,000 triangles
    Obj,
    /// 20,000 moving sprites from one atlas, drawn with OpenGL
    Sprites,
    /// The same, alternating between two atlases
    SpritesTwoAtlases,
    /// The same, with four
    SpritesAtlases,
    /// 200 such sprites, with no clipping
    SpritesUnclipped,
    /// 200 sprites, each under a node that clips it to a rectangle
    SpritesClipped,
    /// 200 sprites, each under a stencil
    SpritesStencilled,
    /// 500 Spine skeletons, posed and turned into triangles
    Spine,
    /// 500 skinned characters, drawn with OpenGL
    Characters,
    /// The same, skinned in the vertex shader whatever the renderer
    CharactersShader,
    /// The same, behind the camera
    CharactersUnseen,
    /// A terrain of 257x257 samples and one of 2049x2049, from the same eye; --nodes is the second one's side
    Terrain,
    /// Importing and building a Creator project of 2,000 pictures
    Pipeline,
    /// Rays against 1,000,000 triangles, against a hundredth of that, and by brute force
    Rays,
}

impl Workload {
    fn is_of_cubes(self) -> bool {
        matches!(self, Self::Animate | Self::Hierarchy | Self::Static | Self::Churn | Self::AnimatedChurn | Self::Cubes)
    }
}

#[derive(Serialize)]
struct Report {
    workload: Workload,
    nodes: u32,
    frames: u32,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    timings: Timings,
    /// Given to the driver in the last frame.
    triangles: usize,
    checksum: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_rgb: Option<[f64; 3]>,
}

pub fn run(arguments: &Arguments) -> marshlight::Result<()> {
    let &Arguments { workload, nodes, frames, ref file, ref atlas, hardships } = arguments;
    if hardships != Hardships::default() && !workload.is_of_cubes() {
        refuse("--shuffled, --materials and --own-animators are only for the workloads of cubes");
    }
    if (file.is_some() || atlas.is_some()) && workload != Workload::Spine {
        refuse("--file and --atlas are only for spine");
    }
    let nodes = nodes.unwrap_or(match workload {
        Workload::Animate | Workload::Hierarchy | Workload::Static => 100_000,
        Workload::Churn | Workload::AnimatedChurn | Workload::Sprites => 20_000,
        Workload::SpritesTwoAtlases | Workload::SpritesAtlases => 20_000,
        Workload::Particles | Workload::ParticlesQuads => 100_000,
        Workload::Cubes => 10_000,
        Workload::Obj => 500_000,
        Workload::SpritesUnclipped | Workload::SpritesClipped | Workload::SpritesStencilled => 200,
        Workload::Spine | Workload::Characters | Workload::CharactersShader | Workload::CharactersUnseen => 500,
        Workload::Terrain => 2049,
        Workload::Pipeline => 2000,
        Workload::Rays => 1_000_000,
    });
    let (count, frames) = (
        nodes as usize,
        frames.unwrap_or(if matches!(workload, Workload::Obj | Workload::Pipeline | Workload::Rays) { 3 } else { 60 }),
    );
    let outcome = match workload {
        Workload::Pipeline => return terminal::print_json(&pipeline::run(count, frames)?),
        Workload::Characters => characters::run(count, frames, Some(Skinning::Automatic)),
        Workload::CharactersShader => characters::run(count, frames, Some(Skinning::Shader)),
        Workload::CharactersUnseen => characters::run(count, frames, None),
        Workload::Rays => return terminal::print_json(&rays::run(count, frames)?),
        Workload::Terrain => return terminal::print_json(&terrain::run(nodes, frames)?),
        Workload::Animate => scenes::animate(count, frames, hardships),
        Workload::Hierarchy => scenes::hierarchy(count, frames, hardships),
        Workload::Static => scenes::mostly_static(count, frames, hardships),
        Workload::Churn => scenes::churn(count, frames, hardships),
        Workload::AnimatedChurn => scenes::animated_churn(count, frames, hardships),
        Workload::Cubes => scenes::cubes(count, frames, hardships),
        Workload::Particles => particles::run(count, frames, false),
        Workload::ParticlesQuads => particles::run(count, frames, true),
        Workload::Obj => obj::load(count, frames),
        Workload::Sprites | Workload::SpritesUnclipped => sprites::run(count, frames, 1, None),
        Workload::SpritesTwoAtlases => sprites::run(count, frames, 2, None),
        Workload::SpritesAtlases => sprites::run(count, frames, 4, None),
        Workload::SpritesClipped => sprites::run(count, frames, 1, Some(Clip::Rectangle)),
        Workload::SpritesStencilled => sprites::run(count, frames, 1, Some(Clip::Stencil)),
        Workload::Spine => skeletons::run(count, frames, &file.clone().unwrap_or_default(), atlas.as_deref()),
    }?;
    terminal::print_json(&Report { workload, nodes, frames, outcome })
}

fn refuse(cause: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{cause}\n")).exit()
}

/// One number that shows whether another engine, given the same work, put every point in the same place.
fn checksum(points: impl Iterator<Item = marshlight::cgmath::Vector3<f64>>) -> f64 {
    points
        .zip(0u64..)
        .map(|(point, index)| (point.x + 2.0 * point.y + 3.0 * point.z + (index * index % 1009) as f64).sin())
        .sum()
}
