//! The command `marshlight view`, which shows a model, a scene, a 2D file or a Creator folder.

mod creator;
mod hdr;
mod lighting;
mod model;
#[cfg(feature = "egui-0-33")]
mod panel;
#[cfg(feature = "egui-0-33")]
mod panel_mixer;
#[cfg(feature = "egui-0-33")]
mod panel_model;
#[cfg(feature = "egui-0-33")]
mod panel_node;
#[cfg(feature = "egui-0-33")]
mod panel_times;
mod panel_tree;
mod skeleton;
mod three_d;
mod two_d;
mod walk;

use std::path::PathBuf;

use clap::Args;
use marshlight::prelude::*;

use crate::input::{FileKind, not_shown, parse_numbers};
use crate::show::ShowOptions;

const BACKGROUND: Color = Color::rgb8(44, 48, 58);

#[derive(Args)]
pub struct Arguments {
    /// A model, which is framed and lit; a scene, which is seen through its last camera; a 2D file; or a Creator folder
    file: PathBuf,
    /// Look from X,Y,Z at TX,TY,TZ instead
    #[arg(long, value_name = "X,Y,Z,TX,TY,TZ", value_parser = parse_numbers::<f32, 6>, allow_hyphen_values = true)]
    camera: Option<[f32; 6]>,
    /// Look through the camera that has this number in a glTF, FBX or Collada file
    #[arg(long, value_name = "N", conflicts_with_all = ["camera", "walk"])]
    file_camera: Option<usize>,
    /// Light a model with this panorama, an .hdr or an .exr, and with its file's own lights alone
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
    /// Use this material variant of a glTF file
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Walk through a model with W, A, S, D, space and the mouse, as is done for any .bsp
    #[arg(long)]
    walk: bool,
    /// The colour behind it
    #[arg(long, value_name = "RRGGBB", value_parser = parse_color)]
    background: Option<Color>,
    #[command(flatten)]
    show: ShowOptions,
    #[command(flatten)]
    hdr: hdr::HdrOptions,
    #[command(flatten)]
    two_d: two_d::Options,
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
    match u32::from_str_radix(text, 16).map(u32::to_be_bytes) {
        Ok([_, r, g, b]) if text.len() == 6 => Ok(Color::rgb8(r, g, b)),
        _ => Err("give six hexadecimal digits".to_owned()),
    }
}

pub fn run(arguments: &Arguments) -> marshlight::Result<()> {
    if arguments.file.is_dir() || arguments.creator.names_a_part() || arguments.watch {
        return creator::run(arguments);
    }
    // The file's kind is detected on a windowless device, so that no window flashes up for a file that cannot be shown.
    let file = &arguments.file;
    let probe = Device::builder().driver(DriverType::Null).build()?;
    let kind = arguments.two_d.file.kind_of(&probe.scene_manager(), file)?;
    if kind == FileKind::Sound {
        return Err(not_shown(file, kind));
    }
    // Only a model is multisampled. A scene is drawn as Irrlicht draws it, and a 2D file with one texel to a pixel.
    let builder = Device::builder().multisampling(if kind == FileKind::Model { 4 } else { 0 });
    arguments.show.show(&file.file_stem().unwrap_or_default().to_string_lossy(), &builder, |builder| {
        let device = builder.build()?;
        let driver = device.video_driver();
        let scene = device.scene_manager();
        arguments.two_d.file.prepare(&scene, file)?;
        match kind {
            FileKind::Model | FileKind::Scene => three_d::set_up(&scene, arguments, kind == FileKind::Scene)?,
            _ => two_d::set_up(&scene, file, kind, &arguments.two_d, arguments.show.start_ms())?,
        }
        let background = arguments.background.unwrap_or_else(|| match (kind, two_d::map_background(&scene)) {
            (FileKind::Scene, _) => Color::BLACK,
            (_, Some(map_color)) => BACKGROUND.lerp(map_color.with_alpha(1.0), map_color.a),
            (_, None) => BACKGROUND,
        });
        #[cfg(feature = "egui-0-33")]
        let mut panel = panel::Panel::if_wanted(&device, kind, arguments.panel)?;
        while device.run() {
            driver.begin_scene(background)?;
            scene.draw_all()?;
            #[cfg(feature = "egui-0-33")]
            if let Some(panel) = &mut panel {
                panel.draw()?;
            }
            driver.end_scene()?;
        }
        Ok(())
    })
}
