//! Opens the files and folders that are dropped on the viewer's window.

use std::path::Path;
use std::sync::Arc;

use clap::{Args, Command, FromArgMatches};
use marshlight::creator::AssetDatabase;
use marshlight::prelude::*;
use marshlight::{Error, ErrorKind, Result};

use super::creator::CreatorView;
use super::file::{FileView, samples_for};
use super::{Arguments, View};
use crate::creator::report;
use crate::input::{FileKind, file_name, not_shown};

/// Opens the first of this frame's dropped files that can be shown, and returns it with the arguments that it has.
/// If none can, the reasons are logged.
pub fn open<'a>(device: &'a Device, command_line: &Arguments) -> Option<(View<'a>, Arguments)> {
    let mut paths = device.input().dropped_files();
    if paths.is_empty() {
        return None;
    }
    let scene = device.scene_manager();
    let driver = device.video_driver();
    let timer = device.timer();
    // A file is often dragged together with those that it names. If it is damaged, they must not show in its place.
    let rank = |path: &Path| match scene.file_kind(path) {
        Ok(FileKind::Scene) => 0,
        Ok(FileKind::Model) => 1,
        Ok(FileKind::Texture) => 3,
        _ => 2,
    };
    paths.sort_by_cached_key(|path| rank(path));
    if rank(&paths[0]) < 2 {
        let first_rank = rank(&paths[0]);
        paths.retain(|path| rank(path) == first_rank);
    }
    // What is shown keeps its own assets. A file that is dropped again may have been edited since.
    scene.mesh_cache().clear();
    scene.model_cache().clear();
    driver.texture_cache().clear();

    let time_ms = timer.time_ms();
    let mut errors = Vec::new();
    for path in paths {
        timer.set_time_ms(0);
        match arguments_for(&path, command_line).and_then(|arguments| Ok((load(device, &arguments)?, arguments))) {
            Ok(opened) => {
                device.set_title(&format!("marshlight: {}", file_name(path.with_extension(""))));
                // Set again, so that the time which the loading took does not count.
                timer.set_time_ms(0);
                timer.start();
                for error in errors.iter().filter(|error: &&Error| error.kind() != ErrorKind::Unsupported) {
                    log::warn!("{error}");
                }
                return Some(opened);
            }
            Err(error) => errors.push(error),
        }
    }
    timer.set_time_ms(time_ms);
    for error in errors {
        log::warn!("the last file stays: {error}");
    }
    None
}

/// The arguments of `view PATH`, with those of `command_line` that are not about its own file.
fn arguments_for(path: &Path, command_line: &Arguments) -> Result<Arguments> {
    let words = ["view".as_ref(), "--".as_ref(), path.as_os_str()];
    let matches = Arguments::augment_args(Command::new("view")).try_get_matches_from(words);
    let defaults = matches.and_then(|matches| Arguments::from_arg_matches(&matches));
    Ok(Arguments {
        environment: command_line.environment.clone(),
        background: command_line.background,
        hdr: command_line.hdr.clone(),
        watch: command_line.watch,
        ..defaults.map_err(|error| Error::new(ErrorKind::InvalidCall, error.kind()).in_file(path))?
    })
}

fn load<'a>(device: &'a Device, arguments: &Arguments) -> Result<View<'a>> {
    let driver = device.video_driver();
    let path = &arguments.file;
    if path.is_dir() {
        let files = device.file_system();
        let database = Arc::new(AssetDatabase::open(&files, path)?);
        report(&database.problems(), false)?;
        let view = CreatorView::new(device, arguments, files, database)?;
        driver.set_multisampling(0);
        driver.set_viewport(None)?;
        return Ok(View::Creator(view));
    }
    let kind = arguments.two_d.file.kind_of(&device.scene_manager(), path)?;
    if kind == FileKind::Sound {
        return Err(not_shown(path, kind));
    }
    // The last file's panel has narrowed the viewport. If this file fails, that panel narrows it again.
    driver.set_viewport(None)?;
    let view = FileView::new(device, arguments, kind)?;
    driver.set_multisampling(samples_for(kind));
    Ok(View::File(view))
}
