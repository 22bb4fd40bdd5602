//! Viewing a scene or a prefab of a Cocos Creator folder, and showing it again when its files change.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use marshlight::creator::AssetDatabase;
use marshlight::prelude::*;
use marshlight::{Error, ErrorKind, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::Arguments;
use crate::creator::report;

/// An editor saves in several steps.
const QUIET_TIME: Duration = Duration::from_millis(150);

struct Changes {
    _watcher: RecommendedWatcher,
    events: mpsc::Receiver<notify::Result<notify::Event>>,
    last: Option<Instant>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (folder, options) = (&arguments.file, &arguments.creator);
    if options.clip.is_some() || options.asset.is_some() {
        return Err(Error::new(ErrorKind::InvalidCall, "only a scene or a prefab can be viewed"));
    }
    let first = Arc::new(AssetDatabase::open(&FileSystem::new(), folder)?);
    report(&first.problems(), options.strict)?;
    let show = arguments.show.clone().with_default_size(options.design_size(&first)?);
    let name = options.scene.as_deref().or(options.prefab.as_deref()).map_or("scene".into(), crate::input::file_name);
    show.show(&name, &Device::builder(), |builder| {
        let device = builder.build()?;
        let (driver, scene) = (device.video_driver(), device.scene_manager());
        let mut layer = options.add_to(&scene, &Assets::new(&scene, Arc::clone(&first)))?;
        let mut changes = arguments.watch.then(|| Changes::of(folder)).transpose()?;
        while device.run() {
            if changes.as_mut().is_some_and(Changes::have_settled) {
                // A build puts a new folder in place of the one that was watched.
                changes = Changes::of(folder).ok().or(changes);
                let reloaded = first.reopen(&device.file_system()).and_then(|database| {
                    report(&database.problems(), options.strict)?;
                    options.add_to(&scene, &Assets::new(&scene, database))
                });
                match reloaded.inspect(|_| eprintln!("Reloaded")) {
                    Ok(new) => std::mem::replace(&mut layer, new).remove(),
                    Err(error) => log::warn!("the last good scene stays: {error}"),
                }
            }
            if !show.is_live() {
                scene.finish_loading_assets();
            }
            driver.begin_scene(arguments.background.unwrap_or(Color::BLACK))?;
            // Time 0 is the scene as it was saved, before any clip plays.
            if show.is_live() || show.is_recording() || show.start_ms() > 0 {
                scene.animate()?;
            }
            scene.draw()?;
            driver.end_scene()?;
        }
        Ok(())
    })
}

impl Changes {
    fn of(folder: &Path) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watched =
            Some(folder.join("assets")).filter(|_| folder.join("project.json").exists()).unwrap_or(folder.to_owned());
        let watcher = notify::recommended_watcher(sender)
            .and_then(|mut it| it.watch(&watched, RecursiveMode::Recursive).map(|()| it));
        let watcher = watcher
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot be watched: {error}")).in_file(watched))?;
        Ok(Self { _watcher: watcher, events, last: None })
    }

    fn have_settled(&mut self) -> bool {
        if self.events.try_iter().flatten().filter(|event| !event.kind.is_access()).count() > 0 {
            self.last = Some(Instant::now());
        }
        self.last.take_if(|last| last.elapsed() > QUIET_TIME).is_some()
    }
}
