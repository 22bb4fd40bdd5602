//! The `marshlight` program: tutorials, a viewer, an inspector and benchmarks, all on the engine's public API.

#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "a browser has only the commands that draw"))]

#[cfg(target_family = "wasm")]
#[macro_use]
mod page;

#[cfg(not(target_family = "wasm"))]
mod bench;
#[cfg(not(target_family = "wasm"))]
mod convert;
mod creator;
mod demo;
mod game;
mod input;
#[cfg(not(target_family = "wasm"))]
mod inspect;
#[cfg(not(target_family = "wasm"))]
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
#[allow(clippy::large_enum_variant, reason = "a process has one")]
enum Command {
    /// Play a tutorial
    Demo(demo::Arguments),
    /// Draw a model, a scene, a texture, an atlas, animations, a font, particles, a map, a skeleton or a Creator folder
    View(view::Arguments),
    /// Describe any of those files
    #[cfg(not(target_family = "wasm"))]
    Inspect(inspect::Arguments),
    /// Load an .irr scene and save it, with paths that lead from the new file
    #[cfg(not(target_family = "wasm"))]
    Convert(convert::Arguments),
    /// Make a Cocos Creator project's missing metas, and its library/
    #[cfg(not(target_family = "wasm"))]
    Import(pipeline::ImportArguments),
    /// Export what a Cocos Creator project's scenes and resources need
    #[cfg(not(target_family = "wasm"))]
    Build(pipeline::BuildArguments),
    /// Time a workload, and print one line of JSON
    #[cfg(not(target_family = "wasm"))]
    Bench(bench::Arguments),
}

/// In a browser, the page calls `page::run_command` instead.
fn main() -> ExitCode {
    if cfg!(target_family = "wasm") {
        return ExitCode::SUCCESS;
    }
    terminal::show_warnings();
    match marshlight::launch(run(Arguments::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(arguments: Arguments) -> marshlight::Result<()> {
    match arguments.command.unwrap_or(Command::Demo(demo::Arguments::default())) {
        Command::Demo(arguments) => demo::run(&arguments).await,
        Command::View(arguments) => view::run(&arguments).await,
        #[cfg(not(target_family = "wasm"))]
        Command::Inspect(arguments) => inspect::run(&arguments),
        #[cfg(not(target_family = "wasm"))]
        Command::Convert(arguments) => convert::run(&arguments),
        #[cfg(not(target_family = "wasm"))]
        Command::Import(arguments) => pipeline::import(&arguments),
        #[cfg(not(target_family = "wasm"))]
        Command::Build(arguments) => pipeline::build(&arguments),
        #[cfg(not(target_family = "wasm"))]
        Command::Bench(arguments) => bench::run(&arguments),
    }
}
