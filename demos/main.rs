//! The `marshlight` program: tutorials, a viewer, an inspector and benchmarks, all on the engine's public API.

mod bench;
mod convert;
mod creator;
mod demo;
mod game;
mod input;
mod inspect;
mod pipeline;
mod script;
mod show;
mod terminal;
mod tutorials;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tutorials and tools of the marshlight 3D engine. With no command it plays the Roll tutorial.
#[derive(Parser)]
#[command(
    name = "marshlight",
    version,
    after_help = "Exit status: 1 for a bad file or another failure, 2 for bad usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a tutorial
    Demo(demo::Arguments),
    /// Draw a model, a scene, a texture, an atlas, animations, a font, particles, a map, a skeleton or a Creator folder
    View(view::Arguments),
    /// Describe any of those files
    Inspect(inspect::Arguments),
    /// Load an .irr scene and save it, with paths that lead from the new file
    Convert(convert::Arguments),
    /// Make a Cocos Creator project's missing metas, and its library/
    Import(pipeline::ImportArguments),
    /// Export what a Cocos Creator project's scenes and resources need
    Build(pipeline::BuildArguments),
    /// Time a workload, and print one line of JSON
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    terminal::show_warnings();
    let outcome = match Arguments::parse().command.unwrap_or(Command::Demo(demo::Arguments::default())) {
        Command::Demo(arguments) => demo::run(&arguments),
        Command::View(arguments) => view::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Import(arguments) => pipeline::import(&arguments),
        Command::Build(arguments) => pipeline::build(&arguments),
        Command::Bench(arguments) => bench::run(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error}");
            ExitCode::FAILURE
        }
    }
}
