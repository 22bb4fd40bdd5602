//! The command `marshlight inspect`, which describes a file as text or JSON. It loads with the Null driver, so it needs
//! no OpenGL.
//!
//! The names of the reports' fields are the JSON keys, which scripts rely on.

mod animations;
mod atlas;
mod collision;
mod creator;
mod font;
mod map;
mod mesh;
mod outline;
mod particles;
mod scene;
mod skeleton;
mod texture;

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;
use marshlight::prelude::*;
use serde::Serialize;

use crate::creator::CreatorOptions;
use crate::input::{FileKind, SpriteOptions, format_of, not_shown, parse_numbers};
use crate::script::Script;
use crate::terminal;
use collision::CollisionOptions;
use mesh::MeshReport;
use outline::Outline;
use scene::SceneReport;
pub use texture::mean_of;

#[derive(Args)]
pub struct Arguments {
    /// A model, a scene, a texture, an atlas, animations, a font, particles, a map, a skeleton or a Creator folder
    file: PathBuf,
    /// Print one line of JSON instead of text
    #[arg(long)]
    json: bool,
    /// The times at which to describe a scene or a skeleton [default: 0], a model, animations or a particle
    #[arg(long, value_name = "MS,...", value_delimiter = ',')]
    times: Vec<u64>,
    #[command(flatten)]
    sprites: SpriteOptions,
    /// A pixel of a texture to give; may be repeated
    #[arg(long, value_name = "X,Y", value_parser = parse_numbers::<u32, 2>)]
    pixel: Vec<[u32; 2]>,
    /// A cell of a map to give; may be repeated
    #[arg(long, value_name = "COLUMN,ROW", value_parser = parse_numbers::<u32, 2>)]
    tile: Vec<[u32; 2]>,
    #[command(flatten)]
    collision: CollisionOptions,
    #[command(flatten)]
    creator: CreatorOptions,
    /// The window that a scene or a prefab is laid out in [default: the design resolution]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = crate::show::parse_size)]
    size: Option<(u32, u32)>,
}

pub fn run(
    Arguments { file, json, times, sprites, pixel, tile, collision, creator, size }: &Arguments,
) -> marshlight::Result<()> {
    if file.is_dir() || creator.names_a_part() {
        return creator::run(&sprites.file_system()?, file, creator, *size, times, *json);
    }
    let device = Device::builder().driver(DriverType::Null).build()?;
    let scene = device.scene_manager();
    let files = device.file_system();
    match sprites.prepare(&scene, file)? {
        FileKind::Skeleton => {
            let mut skeleton = Skeleton::new(&Handle::new(SkeletonData::load(&files, file, sprites.skeleton_atlas())?));
            let script = Script::new(&sprites.skeleton, sprites.animation.as_deref(), &mut skeleton)?;
            let mut times = if times.is_empty() { vec![0] } else { times.clone() };
            times.sort_unstable();
            print(&Outline(skeleton::report(skeleton, script, &times)?), *json)
        }
        FileKind::Scene => {
            print(&SceneReport::load(&device, file, if times.is_empty() { &[0] } else { times })?, *json)
        }
        FileKind::Model => {
            let mesh = scene.mesh(file)?;
            let report = MeshReport::of(&scene, &mesh, format_of(file), sprites.animation.as_deref(), times)?;
            print(&collision.add_to(report, &mesh), *json)
        }
        FileKind::Texture => print(&Outline(texture::report(&files, file, pixel)?), *json),
        FileKind::Atlas => print(&Outline(atlas::report(&files, file, sprites.frame.as_deref())?), *json),
        FileKind::Animations => print(&Outline(animations::report(&scene, file, times)?), *json),
        FileKind::Particles => print(&Outline(particles::report(&files, file, times)?), *json),
        FileKind::Font => print(&Outline(font::bitmap_report(&files, file, sprites)?), *json),
        FileKind::OutlineFont => print(&Outline(font::outline_report(&files, file)?), *json),
        FileKind::Map => print(&Outline(map::report(&scene, file, tile)?), *json),
        FileKind::Sound => {
            let report = serde_json::json!({ "kind": "sound", "duration": scene.sound(file)?.duration_ms() });
            print(&Outline(report), *json)
        }
        kind => Err(not_shown(file, kind)),
    }
}

/// An enum variant's name, in lower case.
fn name_of(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn print(report: &(impl Serialize + Display), as_json: bool) -> marshlight::Result<()> {
    if as_json { terminal::print_json(report) } else { terminal::print(|output| write!(output, "{report}")) }
}

/// Formats `numbers` in parentheses, to three decimals at most.
fn format_vector(numbers: &[impl Copy + Into<f64>]) -> String {
    let numbers: Vec<String> = numbers.iter().map(|&number| rounded(number.into()).to_string()).collect();
    format!("({})", numbers.join(", "))
}

fn rounded(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 1000.0).round() / 1000.0 + 0.0
}
