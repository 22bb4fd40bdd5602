//! `marshlight convert`. It loads with the Null driver, so it needs no OpenGL.

use std::path::PathBuf;

use clap::Args;
use marshlight::prelude::*;

use crate::input::EncodingOption;

#[derive(Args)]
pub struct Arguments {
    /// The .irr scene to read
    file: PathBuf,
    /// The .irr file to write; it may be the same
    #[arg(long, value_name = "FILE", value_parser = scene_path)]
    out: PathBuf,
    /// A zip or pk3 to look for files in; may be repeated
    #[arg(long, value_name = "FILE")]
    archive: Vec<PathBuf>,
    #[command(flatten)]
    encoding: EncodingOption,
}

fn scene_path(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".irr").then(|| text.into()).ok_or("only .irr files can be written")
}

pub fn run(Arguments { file, out, archive, encoding }: &Arguments) -> marshlight::Result<()> {
    let device = Device::builder().driver(DriverType::Null).build()?;
    encoding.set_up(&device.file_system())?;
    for archive in archive {
        device.file_system().add_archive(archive)?;
    }
    device.scene_manager().load_scene(file)?;
    device.scene_manager().save_scene(out)
}
