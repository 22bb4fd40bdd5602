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

const PICTURES_A_FOLDER: usize = 100;

#[derive(Serialize)]
pub struct Report {
    workload: &'static str,
    images: usize,
    /// Decoding each picture and encoding it again, in memory.
    recode_ms: f64,
    first_import_ms: f64,
    unchanged_import_ms: f64,
    build_ms: f64,
    pages: usize,
    /// Of all but the last.
    least_page_fill: Option<f32>,
}

/// Each time is the least of `rounds`.
pub fn run(images: usize, rounds: u32) -> Result<Report> {
    let (files, never) = (FileSystem::new(), f64::INFINITY);
    let (mut least, mut fills) = ([never; 4], Vec::new());
    for _ in 0..rounds {
        let folder = tempfile::tempdir()?;
        let (project, pictures) = (folder.path(), generate(folder.path(), images)?);
        let times = [
            time(|| pictures.iter().try_for_each(|picture| recode(picture)))?,
            time(|| import(&files, project).map(drop))?,
            time(|| import(&files, project).map(drop))?,
            time(|| {
                let summary =
                    BuildPlan::new(&files, project, BuildOptions::default())?.write(project.join("build"), |_, _| {});
                summary.map(|summary| fills = summary.page_fills)
            })?,
        ];
        least = std::array::from_fn(|index| least[index].min(times[index]));
    }
    let ([recode_ms, first_import_ms, unchanged_import_ms, build_ms], pages) = (least, fills.len());
    let least_page_fill = fills.into_iter().rev().skip(1).reduce(f32::min);
    Ok(Report {
        workload: "pipeline",
        images,
        recode_ms,
        first_import_ms,
        unchanged_import_ms,
        build_ms,
        pages,
        least_page_fill,
    })
}

fn time(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| (start.elapsed().as_secs_f64() * 1e5).round() / 100.0)
}

fn recode(file: &Path) -> Result<()> {
    let recoded =
        image::open(file).and_then(|picture| picture.write_to(&mut Cursor::new(Vec::new()), ImageFormat::Png));
    recoded.map_err(|error| Error::new(ErrorKind::Io, error).in_file(file))
}

/// Shaded ovals of 16 to 128 pixels a side, with clear corners, under `resources/` and one `.pac`, with no metas.
fn generate(project: &Path, count: usize) -> Result<Vec<PathBuf>> {
    let (resources, random) = (project.join("assets/resources"), Randomizer::new(1));
    fs::create_dir_all(&resources)?;
    fs::write(project.join("project.json"), "{}")?;
    fs::write(resources.join("AutoAtlas.pac"), r#"{"__type__": "cc.SpriteAtlas"}"#)?;
    let pictures = (0..count).map(|index| {
        let (size, hue) =
            (vec2(random.range(16.0..129.0), random.range(16.0..129.0)).map(f32::floor), random.range(0.0..1.0));
        let picture = Image::from_fn(size.x as u32, size.y as u32, |x, y| {
            let place = vec2(x as f32 + 0.5, y as f32 + 0.5).div_element_wise(size) * 2.0 - vec2(1.0, 1.0);
            Color::rgba(hue, place.x.abs(), 0.5 + (place.y * 9.0).sin() / 2.0, (1.0 - place.magnitude()) * 12.0)
        });
        let folder = resources.join(format!("set{}", index / PICTURES_A_FOLDER));
        fs::create_dir_all(&folder)?;
        let file = folder.join(format!("picture{index}.png"));
        picture.save(&file).map(|()| file)
    });
    pictures.collect()
}
