//! `marshlight bench`. The workloads are described in docs/performance.md, and use only the public API.

mod animators;
mod bodies;
mod characters;
mod crowd;
mod cube_scene;
mod cubes;
mod growth;
mod lights;
mod loading;
mod measure;
mod obj;
mod particles;
mod pipeline;
mod rays;
mod skeletons;
mod sprites;
mod terrain;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use marshlight::device::Device;
use marshlight::video::Skinning;
use serde::Serialize;

use crate::terminal;
use cube_scene::CubeOptions;
use measure::Timings;
use sprites::Clip;

#[derive(Args)]
pub struct Arguments {
    workload: Workload,
    /// How many nodes, or for obj and rays triangles [default: the workload's own]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=50_000_000))]
    nodes: Option<u32>,
    /// How many frames to time, or for obj and rays passes [default: 60, or 3]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    frames: Option<u32>,
    /// How many threads share the work of a frame [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=256))]
    threads: Option<u32>,
    /// For spine: a skeleton that has an animation named walk. For loading: a model
    #[arg(long, required_if_eq_any([("workload", "spine"), ("workload", "loading"), ("workload", "loading-first")]))]
    file: Option<PathBuf>,
    /// For spine: the skeleton's atlas [default: beside the skeleton]
    #[arg(long)]
    atlas: Option<PathBuf>,
    #[command(flatten)]
    cube_options: CubeOptions,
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
    /// The same, with 1,000 rays cast against the whole scene in each frame
    Pick,
    /// 20,000 cubes, of which 5% are replaced in each frame
    Churn,
    /// The same, with the two animators of animate on each
    AnimatedChurn,
    /// 10,000 lit and textured cubes, drawn with OpenGL
    Cubes,
    /// 300 moving lights with a range, and as many cubes, on one floor, drawn with OpenGL
    Lights,
    /// The same with no range, so that most lights reach every pixel
    LightsUnbounded,
    /// 300 bodies that walk among ten times as many walls
    Bodies,
    /// 100,000 particles with gravity and fading, only simulated
    Particles,
    /// The same, also turned into quads
    ParticlesQuads,
    /// Loading an OBJ file of 500,000 triangles
    Obj,
    /// The longest frame while the model in --file loads, blocking and in the background
    Loading,
    /// The same, on a device that has yet to compile the model's shaders
    LoadingFirst,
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
    /// 1,000 skeletons of 64 joints that each blend two clips, only posed
    Crowd,
    /// A terrain of 257x257 samples and one of 2049x2049, from the same eye; --nodes is the second one's side
    Terrain,
    /// Importing and building a Creator project of 2,000 pictures
    Pipeline,
    /// Rays against 1,000,000 triangles, against a hundredth of that, and by brute force
    Rays,
    /// Calls that are made 1,000 times on one node or cache, and ten times as often
    Growth,
}

impl Workload {
    fn uses_cubes(self) -> bool {
        matches!(
            self,
            Self::Animate
                | Self::Hierarchy
                | Self::Static
                | Self::Pick
                | Self::Churn
                | Self::AnimatedChurn
                | Self::Cubes
        )
    }

    fn default_nodes(self) -> u32 {
        match self {
            Self::Animate | Self::Hierarchy | Self::Static | Self::Pick | Self::Particles | Self::ParticlesQuads => {
                100_000
            }
            Self::Churn | Self::AnimatedChurn => 20_000,
            Self::Sprites | Self::SpritesTwoAtlases | Self::SpritesAtlases => 20_000,
            Self::Cubes => 10_000,
            Self::Lights | Self::LightsUnbounded | Self::Bodies => 300,
            Self::Obj => 500_000,
            Self::SpritesUnclipped | Self::SpritesClipped | Self::SpritesStencilled => 200,
            Self::Spine | Self::Characters | Self::CharactersShader | Self::CharactersUnseen => 500,
            Self::Loading | Self::LoadingFirst => 1,
            Self::Crowd | Self::Growth => 1000,
            Self::Terrain => 2049,
            Self::Pipeline => 2000,
            Self::Rays => 1_000_000,
        }
    }

    fn default_frames(self) -> u32 {
        if matches!(self, Self::Obj | Self::Pipeline | Self::Rays | Self::Growth) { 3 } else { 60 }
    }
}

#[derive(Serialize)]
struct Report {
    workload: Workload,
    nodes: u32,
    frames: u32,
    #[serde(flatten)]
    measurement: Measurement,
}

#[derive(Serialize)]
struct Measurement {
    #[serde(flatten)]
    timings: Timings,
    /// Triangles submitted to the driver in the last frame. `None` for a workload that has none.
    triangles: Option<usize>,
    checksum: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_rgb: Option<[f64; 3]>,
}

pub fn run(arguments: &Arguments) -> marshlight::Result<()> {
    let &Arguments { workload, nodes, frames, threads, ref file, ref atlas, mut cube_options } = arguments;
    if cube_options != CubeOptions::default() && !workload.uses_cubes() {
        exit_with_usage_error(
            "--shuffled, --materials, --own-animators, --pure and --shadows are only for the workloads of cubes",
        );
    }
    let is_loading = matches!(workload, Workload::Loading | Workload::LoadingFirst);
    if (atlas.is_some() || (file.is_some() && !is_loading)) && workload != Workload::Spine {
        exit_with_usage_error("--file is only for spine and loading, and --atlas only for spine");
    }
    let nodes = nodes.unwrap_or(workload.default_nodes());
    let frames = frames.unwrap_or(workload.default_frames());
    let count = nodes as usize;
    cube_options.threads = threads;
    let builder = Device::builder().threads(threads.unwrap_or(0) as usize);
    let measurement = match workload {
        Workload::Pipeline => return terminal::print_json(&pipeline::run(count, frames)?),
        Workload::Characters => characters::run(builder, count, frames, Some(Skinning::Automatic)),
        Workload::CharactersShader => characters::run(builder, count, frames, Some(Skinning::Shader)),
        Workload::CharactersUnseen => characters::run(builder, count, frames, None),
        Workload::Crowd => crowd::run(count, frames, threads),
        Workload::Loading | Workload::LoadingFirst => {
            return terminal::print_json(&loading::run(
                &file.clone().unwrap_or_default(),
                workload == Workload::Loading,
            )?);
        }
        Workload::Growth => return terminal::print_json(&growth::run(count, frames)?),
        Workload::Rays => return terminal::print_json(&rays::run(count, frames)?),
        Workload::Terrain => return terminal::print_json(&terrain::run(nodes, frames)?),
        Workload::Animate => cubes::animate(count, frames, cube_options),
        Workload::Hierarchy => cubes::hierarchy(count, frames, cube_options),
        Workload::Static => cubes::mostly_static(count, frames, cube_options),
        Workload::Pick => cubes::pick(count, frames, cube_options),
        Workload::Bodies => bodies::run(builder, count, frames),
        Workload::Churn => cubes::churn(count, frames, cube_options),
        Workload::AnimatedChurn => cubes::animated_churn(count, frames, cube_options),
        Workload::Cubes => cubes::cubes(count, frames, cube_options),
        Workload::Lights => lights::run(builder, count, frames, Some(5.0)),
        Workload::LightsUnbounded => lights::run(builder, count, frames, None),
        Workload::Particles => particles::run(builder, count, frames, false),
        Workload::ParticlesQuads => particles::run(builder, count, frames, true),
        Workload::Obj => obj::load(count, frames),
        Workload::Sprites | Workload::SpritesUnclipped => sprites::run(builder, count, frames, 1, None),
        Workload::SpritesTwoAtlases => sprites::run(builder, count, frames, 2, None),
        Workload::SpritesAtlases => sprites::run(builder, count, frames, 4, None),
        Workload::SpritesClipped => sprites::run(builder, count, frames, 1, Some(Clip::Rectangle)),
        Workload::SpritesStencilled => sprites::run(builder, count, frames, 1, Some(Clip::Stencil)),
        Workload::Spine => skeletons::run(builder, count, frames, &file.clone().unwrap_or_default(), atlas.as_deref()),
    }?;
    terminal::print_json(&Report { workload, nodes, frames, measurement })
}

fn exit_with_usage_error(cause: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{cause}\n")).exit()
}

/// A checksum of world positions, which shows whether another engine computed the same result for the same workload.
fn checksum(points: impl Iterator<Item = marshlight::cgmath::Vector3<f64>>) -> f64 {
    points
        .zip(0u64..)
        .map(|(point, index)| (point.x + 2.0 * point.y + 3.0 * point.z + (index * index % 1009) as f64).sin())
        .sum()
}
