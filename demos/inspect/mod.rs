//! `marshlight inspect`. It loads with the Null driver, so it needs no OpenGL.

mod mesh;
mod scene;

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;
use marshlight::prelude::*;
use serde::Serialize;

use crate::file_names::{format_of, is_scene};
use crate::terminal;
use mesh::MeshReport;
use scene::SceneReport;

#[derive(Args)]
pub struct Arguments {
    /// A model or a scene
    file: PathBuf,
    /// Print one line of JSON instead of text
    #[arg(long)]
    json: bool,
    /// The times at which to describe a scene
    #[arg(long, value_name = "MS,...", value_delimiter = ',', default_value = "0")]
    times: Vec<u64>,
}

pub fn run(arguments: &Arguments) -> marshlight::Result<()> {
    let (device, file) = (Device::builder().driver(DriverType::Null).build()?, &arguments.file);
    if is_scene(file) {
        print(&SceneReport::load(&device, file, &arguments.times)?, arguments.json)
    } else {
        print(&MeshReport::of(&*device.scene_manager().mesh(file)?, format_of(file)), arguments.json)
    }
}

fn print(report: &(impl Serialize + Display), as_json: bool) -> marshlight::Result<()> {
    if as_json { terminal::print_json(report) } else { terminal::print(|output| write!(output, "{report}")) }
}

/// Numbers in brackets, to three decimals at most.
fn tuple(numbers: &[impl Copy + Into<f64>]) -> String {
    let numbers: Vec<String> = numbers.iter().map(|&number| rounded(number.into()).to_string()).collect();
    format!("({})", numbers.join(", "))
}

fn rounded(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 1000.0).round() / 1000.0 + 0.0
}
