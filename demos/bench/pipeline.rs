//! Importing and building a generated Creator project.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Instant;

use image::ImageFormat;
use marshlight::creator::{BuildOptions, BuildPlan, import};
use marshlight::prelude::*;
use marshlight::{Error, ErrorKind, Result};
use serde::Serialize;

const IMAGES_PER_FOLDER: usize = 100;

#[derive(Serialize)]
pub struct Report {
    workload: &'static str,
    images: usize,
    /// Decoding each image and encoding it again, in memory.
    recode_ms: f64,
    first_import_ms: f64,
    unchanged_import_ms: f64,
    build_ms: f64,
    pages: usize,
    /// The fill of the emptiest atlas page, not counting the last page.
    least_page_fill: Option<f32>,
}

/// Reports the shortest time of each step over `rounds` rounds.
pub fn run(images: usize, rounds: u32) -> Result<Report> {
    let files = FileSystem::new();
    let mut report = Report {
        workload: "pipeline",
        images,
        recode_ms: f64::INFINITY,
        first_import_ms: f64::INFINITY,
        unchanged_import_ms: f64::INFINITY,
        build_ms: f64::INFINITY,
        pages: 0,
        least_page_fill: None,
    };
    for _ in 0..rounds {
        let folder = tempfile::tempdir()?;
        let project = folder.path();
        let image_files = generate(project, images)?;
        let recode_ms = time(|| image_files.iter().try_for_each(|file| recode(file)))?;
        let first_import_ms = time(|| import(&files, project).map(drop))?;
        let unchanged_import_ms = time(|| import(&files, project).map(drop))?;
        let mut page_fills = Vec::new();
        let build_ms = time(|| {
            let plan = BuildPlan::new(&files, project, BuildOptions::default())?;
            page_fills = plan.write(project.join("build"), |_, _| {})?.page_fills;
            Ok(())
        })?;
        report.recode_ms = report.recode_ms.min(recode_ms);
        report.first_import_ms = report.first_import_ms.min(first_import_ms);
        report.unchanged_import_ms = report.unchanged_import_ms.min(unchanged_import_ms);
        report.build_ms = report.build_ms.min(build_ms);
        report.pages = page_fills.len();
        report.least_page_fill = page_fills.into_iter().rev().skip(1).reduce(f32::min);
    }
    Ok(report)
}

fn time(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok((start.elapsed().as_secs_f64() * 1e5).round() / 100.0)
}

fn recode(file: &Path) -> Result<()> {
    let recoded = image::open(file).and_then(|image| image.write_to(&mut Cursor::new(Vec::new()), ImageFormat::Png));
    recoded.map_err(|error| Error::new(ErrorKind::Io, error).in_file(file))
}

/// Shaded ovals of 16 to 128 pixels a side, with clear corners, under `resources/` and one `.pac`, with no metas.
fn generate(project: &Path, count: usize) -> Result<Vec<PathBuf>> {
    let resources = project.join("assets/resources");
    let random = Randomizer::new(1);
    fs::create_dir_all(&resources)?;
    fs::write(project.join("project.json"), "{}")?;
    fs::write(resources.join("AutoAtlas.pac"), r#"{"__type__": "cc.SpriteAtlas"}"#)?;
    let files = (0..count).map(|index| {
        let size = vec2(random.range(16.0..129.0), random.range(16.0..129.0)).map(f32::floor);
        let hue = random.range(0.0..1.0);
        let image = Image::from_fn(size.x as u32, size.y as u32, |x, y| {
            let point = vec2(x as f32 + 0.5, y as f32 + 0.5).div_element_wise(size) * 2.0 - vec2(1.0, 1.0);
            Color::rgba(hue, point.x.abs(), 0.5 + (point.y * 9.0).sin() / 2.0, (1.0 - point.magnitude()) * 12.0)
        });
        let folder = resources.join(format!("set{}", index / IMAGES_PER_FOLDER));
        fs::create_dir_all(&folder)?;
        let file = folder.join(format!("picture{index}.png"));
        image.save(&file)?;
        Ok(file)
    });
    files.collect()
}
