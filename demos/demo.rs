//! `marshlight demo`.

use std::path::Path;

use clap::{Args, ValueEnum};
use include_dir::{Dir, File, include_dir};
use marshlight::prelude::*;

use crate::show::ShowOptions;
use crate::terminal;
use crate::tutorials::Tutorial;

static MEDIA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/media");

#[derive(Args, Default)]
pub struct Arguments {
    /// The tutorial to play
    #[arg(value_enum, default_value_t)]
    name: Tutorial,
    /// List the tutorials
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    show: ShowOptions,
}

pub fn run(arguments: &Arguments) -> marshlight::Result<()> {
    if arguments.list {
        return terminal::print(|output| {
            let mut tutorials = Tutorial::value_variants().iter().filter_map(Tutorial::to_possible_value);
            tutorials.try_for_each(|it| {
                writeln!(output, "{:14}{}", it.get_name(), it.get_help().cloned().unwrap_or_default())
            })
        });
    }
    let builder = with_media(Device::builder().multisampling(4));
    arguments.show.show(&terminal::name_of(&arguments.name), &builder, |builder| arguments.name.run(builder))
}

pub fn with_media(builder: DeviceBuilder) -> DeviceBuilder {
    embed(builder, &MEDIA)
}

fn embed(builder: DeviceBuilder, folder: &'static Dir<'static>) -> DeviceBuilder {
    let add = |builder: DeviceBuilder, file: &'static File<'_>| {
        builder.embedded_file(Path::new("media").join(file.path()), file.contents())
    };
    folder.dirs().fold(folder.files().fold(builder, add), embed)
}
