//! `marshlight import` and `marshlight build`.

use std::path::PathBuf;

use clap::Args;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use marshlight::Result;
use marshlight::creator::{self, AssetInfo, BuildOptions, BuildPlan, Uuid};
use marshlight::prelude::*;
use serde::Serialize;

use crate::creator::report;
use crate::input::EncodingOption;
use crate::terminal;

#[derive(Args)]
pub struct ImportArguments {
    /// The folder that has project.json
    project: PathBuf,
    #[command(flatten)]
    encoding: EncodingOption,
}

#[derive(Args)]
pub struct BuildArguments {
    /// The folder that has project.json
    project: PathBuf,
    /// A new or empty folder, or an earlier build
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Write nothing, and list the assets of each JSON file
    #[arg(long)]
    dry_run: bool,
    /// Print the plan as one line of JSON
    #[arg(long)]
    json: bool,
    /// Copy frames into the scenes and prefabs that show them [default: as settings/builder.json says]
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    inline_sprite_frames: Option<bool>,
    /// Move all the JSON that the start scene needs into one file [default: as settings/builder.json says]
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    merge_start_scene: Option<bool>,
    /// Fail if an asset that is needed is missing
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    encoding: EncodingOption,
}

#[derive(Serialize)]
struct PlanReport<'a> {
    exported: Vec<Uuid>,
    files: Vec<Vec<&'a str>>,
}

pub fn import(arguments: &ImportArguments) -> Result<()> {
    let files = FileSystem::new();
    arguments.encoding.set_up(&files)?;
    let summary = creator::import(&files, &arguments.project)?;
    report(&summary.problems, false)?;
    terminal::print(|output| {
        writeln!(
            output,
            "{} files imported, {} unchanged, {} metas written",
            summary.imported, summary.unchanged, summary.metas_written
        )
    })
}

pub fn build(arguments: &BuildArguments) -> Result<()> {
    let mut options = BuildOptions::default();
    options.inline_sprite_frames = arguments.inline_sprite_frames;
    options.merge_start_scene = arguments.merge_start_scene;
    let files = FileSystem::new();
    arguments.encoding.set_up(&files)?;
    let plan = BuildPlan::new(&files, &arguments.project, options)?;
    report(plan.problems(), arguments.strict)?;
    let mut files: Vec<Vec<_>> =
        plan.files().map(|assets| assets.into_iter().filter_map(AssetInfo::path).collect()).collect();
    for paths in &mut files {
        paths.sort_unstable();
    }
    files.sort_unstable();
    let mut lines: Vec<String> = files.iter().map(|paths| paths.join(", ")).collect();
    if !arguments.dry_run
        && let Some(folder) = &arguments.out
    {
        let style = ProgressStyle::with_template("Building {wide_bar} {pos}/{len} files");
        let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let summary = plan.write(folder, |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();
        let summary = summary?;
        let assets = plan.assets().count();
        let size = format!("{} bytes ({})", summary.bytes, HumanBytes(summary.bytes));
        lines = vec![format!("{assets} assets were written to {}: {} files, {size}", folder.display(), summary.files)];
    }
    if arguments.json {
        return terminal::print_json(&PlanReport { exported: plan.assets().map(AssetInfo::uuid).collect(), files });
    }
    terminal::print(|output| lines.iter().try_for_each(|line| writeln!(output, "{line}")))
}
