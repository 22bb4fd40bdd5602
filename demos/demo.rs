//! `marshlight demo`.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use include_dir::{Dir, include_dir};
use marshlight::prelude::*;

use crate::show::ShowOptions;
use crate::terminal;
use crate::tutorials::{TUTORIALS, Tutorial};

static MEDIA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/media");

const DEFAULT_TUTORIAL: &str = "roll";

const GAME: Tutorial = Tutorial {
    module: "game",
    summary: "A whole game: light six fires, beat the slimes, and win better gear",
    run: |builder| Box::pin(crate::game::run(builder)),
};

#[derive(Args)]
pub struct Arguments {
    /// The tutorial to play
    #[arg(value_parser = name_parser(), default_value = DEFAULT_TUTORIAL)]
    name: String,
    /// List the tutorials
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    show: ShowOptions,
}

impl Default for Arguments {
    fn default() -> Self {
        Self { name: DEFAULT_TUTORIAL.to_owned(), list: false, show: ShowOptions::default() }
    }
}

fn demos() -> impl Iterator<Item = &'static Tutorial> {
    TUTORIALS.iter().chain([&GAME])
}

fn name_parser() -> impl TypedValueParser<Value = String> {
    PossibleValuesParser::new(demos().map(|demo| PossibleValue::new(demo.name()).help(demo.summary)))
}

pub async fn run(arguments: &Arguments) -> marshlight::Result<()> {
    if arguments.list {
        return terminal::print(|output| {
            for demo in demos() {
                writeln!(output, "{:14}{}", demo.name(), demo.summary)?;
            }
            Ok(())
        });
    }
    let demo = demos().find(|demo| demo.name() == arguments.name).expect("clap accepts only the listed names");
    let builder = with_media(Device::builder().multisampling(4));
    arguments.show.show(&arguments.name, &builder, demo.run).await
}

/// Embeds `media/` in the device's file system, so that the program runs from any folder.
pub fn with_media(builder: DeviceBuilder) -> DeviceBuilder {
    embed(builder, &MEDIA)
}

fn embed(mut builder: DeviceBuilder, folder: &'static Dir<'static>) -> DeviceBuilder {
    for file in folder.files() {
        builder = builder.embedded_file(Path::new("media").join(file.path()), file.contents());
    }
    for subfolder in folder.dirs() {
        builder = embed(builder, subfolder);
    }
    builder
}
