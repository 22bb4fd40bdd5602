//! The command `marshlight view`, which shows a model, a scene, a 2D file or a Creator folder.

mod creator;
mod dropped;
mod file;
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
use creator::CreatorView;
use file::FileView;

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

pub async fn run(arguments: &Arguments) -> marshlight::Result<()> {
    if arguments.file.is_dir() || arguments.creator.names_a_part() || arguments.watch {
        return creator::run(arguments).await;
    }
    // The file's kind is detected on a windowless device, so that no window flashes up for a file that cannot be shown.
    let file = &arguments.file;
    let probe = Device::builder().driver(DriverType::Null).build()?;
    #[cfg(target_family = "wasm")]
    probe.file_system().fetch(file).await?;
    let kind = arguments.two_d.file.kind_of(&probe.scene_manager(), file)?;
    if kind == FileKind::Sound {
        return Err(not_shown(file, kind));
    }
    let builder = Device::builder().multisampling(file::samples_for(kind));
    arguments
        .show
        .show(&file.file_stem().unwrap_or_default().to_string_lossy(), &builder, async |builder| {
            let device = builder.build()?;
            let view = View::File(FileView::new(&device, arguments, kind)?);
            draw_until_closed(&device, view, arguments).await
        })
        .await
}

/// What is shown. Each has a scene manager of its own, so that a file which fails to load leaves the last one whole.
enum View<'a> {
    File(FileView<'a>),
    Creator(CreatorView),
}

/// Draws `view`, and in its place any file that is dropped on the window.
async fn draw_until_closed<'a>(
    device: &'a Device,
    mut view: View<'a>,
    arguments: &Arguments,
) -> marshlight::Result<()> {
    let mut dropped_arguments = None;
    while device.next_frame().await {
        if let Some((new_view, new_arguments)) = dropped::open(device, arguments) {
            view = new_view;
            dropped_arguments = Some(new_arguments);
        }
        match &mut view {
            View::File(view) => view.draw()?,
            View::Creator(view) => view.draw(dropped_arguments.as_ref().unwrap_or(arguments))?,
        }
    }
    Ok(())
}
