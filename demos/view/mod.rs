//! `marshlight view`.

mod creator;
mod flat;
mod model;
#[cfg(feature = "egui-0-33")]
mod panel;
#[cfg(feature = "egui-0-33")]
mod panel_node;
#[cfg(feature = "egui-0-33")]
mod panel_tree;
mod skeleton;
mod solid;
mod walk;

use std::path::PathBuf;

use clap::Args;
use marshlight::prelude::*;

use crate::input::{FileKind, parse_numbers};
use crate::show::ShowOptions;

const BACKGROUND: Color = Color::rgb8(44, 48, 58);

#[derive(Args)]
pub struct Arguments {
    /// A model, which is framed and lit; a scene, which is seen through its last camera; a 2D file; or a Creator folder
    file: PathBuf,
    /// Look from X,Y,Z at TX,TY,TZ instead
    #[arg(long, value_name = "X,Y,Z,TX,TY,TZ", value_parser = parse_numbers::<f32, 6>, allow_hyphen_values = true)]
    camera: Option<[f32; 6]>,
    /// Walk through a model with W, A, S, D, space and the mouse, as is done for any .bsp
    #[arg(long)]
    walk: bool,
    /// The colour behind it
    #[arg(long, value_name = "RRGGBB", value_parser = parse_color)]
    background: Option<Color>,
    #[command(flatten)]
    show: ShowOptions,
    #[command(flatten)]
    flat: flat::Options,
    #[command(flatten)]
    creator: crate::creator::CreatorOptions,
    /// Show it again whenever its files change
    #[arg(long)]
    watch: bool,
    /// Draw the panel of a model or a scene in pictures too; in a window, F1 hides it
    #[cfg(feature = "egui-0-33")]
    #[arg(long)]
    panel: bool,
}

fn parse_color(text: &str) -> Result<Color, String> {
    let [_, r, g, b] = u32::from_str_radix(text, 16)
        .ok()
        .filter(|_| text.len() == 6)
        .ok_or("give six hexadecimal digits")?
        .to_be_bytes();
    Ok(Color::rgb8(r, g, b))
}

pub fn run(arguments: &Arguments) -> marshlight::Result<()> {
    if arguments.file.is_dir() || arguments.creator.names_a_part() || arguments.watch {
        return creator::run(arguments);
    }
    let (file, kind) = (&arguments.file, FileKind::of(&arguments.file)?);
    // A scene is drawn as Irrlicht draws it, and a 2D file texel for pixel.
    let builder = Device::builder().multisampling(if kind == FileKind::Model { 4 } else { 0 });
    let background = arguments.background.unwrap_or(if kind == FileKind::Scene { Color::BLACK } else { BACKGROUND });
    arguments.show.show(&file.file_stem().unwrap_or_default().to_string_lossy(), &builder, |builder| {
        let device = builder.build()?;
        let (driver, scene) = (device.video_driver(), device.scene_manager());
        arguments.flat.file.prepare(&scene, kind)?;
        match kind {
            FileKind::Model | FileKind::Scene => solid::set_up(&scene, arguments, kind == FileKind::Scene)?,
            _ => flat::set_up(&scene, file, kind, &arguments.flat, arguments.show.start_ms())?,
        }
        #[cfg(feature = "egui-0-33")]
        let mut panel = panel::Panel::if_wanted(&device, kind, arguments.panel)?;
        while device.run() {
            driver.begin_scene(background)?;
            scene.draw_all()?;
            #[cfg(feature = "egui-0-33")]
            panel.as_mut().map(panel::Panel::draw).transpose()?;
            driver.end_scene()?;
        }
        Ok(())
    })
}
