//! Views a scene or a prefab of a Cocos Creator folder, and reloads it when its files change.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use marshlight::creator::AssetDatabase;
use marshlight::prelude::*;
use marshlight::{Error, ErrorKind, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Arguments, View, draw_until_closed};
use crate::creator::report;

/// A reload waits until no file has changed for this long, because an editor saves in several steps.
const DEBOUNCE_TIME: Duration = Duration::from_millis(150);

/// Watches a folder's files, and debounces their changes.
struct FolderWatcher {
    _watcher: RecommendedWatcher,
    events: mpsc::Receiver<notify::Result<notify::Event>>,
    last_change: Option<Instant>,
}

pub async fn run(arguments: &Arguments) -> Result<()> {
    let folder = &arguments.file;
    let options = &arguments.creator;
    if options.clip.is_some() || options.asset.is_some() {
        return Err(Error::new(ErrorKind::InvalidCall, "only a scene or a prefab can be viewed"));
    }
    let files = Handle::new(arguments.two_d.file.file_system()?);
    let initial_database = Arc::new(AssetDatabase::open(&files, folder)?);
    report(&initial_database.problems(), options.strict)?;
    let show = arguments.show.clone().with_default_size(options.design_size(&initial_database)?);
    let name = options.scene.as_deref().or(options.prefab.as_deref()).map_or("scene".into(), crate::input::file_name);
    show.show(&name, &Device::builder(), async |builder| {
        let device = builder.build()?;
        let view = CreatorView::new(&device, arguments, files.grab(), Arc::clone(&initial_database))?;
        draw_until_closed(&device, View::Creator(view), arguments).await
    })
    .await
}

pub struct CreatorView {
    scene: Handle<SceneManager>,
    files: Handle<FileSystem>,
    initial_database: Arc<AssetDatabase>,
    layer: SpriteLayerNode,
    folder_watcher: Option<FolderWatcher>,
}

impl CreatorView {
    pub fn new(
        device: &Device,
        arguments: &Arguments,
        files: Handle<FileSystem>,
        database: Arc<AssetDatabase>,
    ) -> Result<Self> {
        let scene = device.scene_manager().create_scene_manager();
        let layer = arguments.creator.add_to(&scene, &Assets::new(&scene, Arc::clone(&database)))?;
        let folder_watcher = if arguments.watch { Some(FolderWatcher::of(&arguments.file)?) } else { None };
        Ok(Self { scene, files, initial_database: database, layer, folder_watcher })
    }

    pub fn draw(&mut self, arguments: &Arguments) -> Result<()> {
        if self.folder_watcher.as_mut().is_some_and(FolderWatcher::has_settled_changes) {
            self.reload(arguments);
        }
        let show = &arguments.show;
        let driver = self.scene.video_driver();
        if !show.is_live() {
            self.scene.finish_loading_assets();
        }
        driver.begin_scene(arguments.background.unwrap_or(Color::BLACK))?;
        // Time 0 is the scene as it was saved, before any clip plays.
        if show.is_live() || show.is_recording() || show.start_ms() > 0 {
            self.scene.animate()?;
        }
        self.scene.draw()?;
        driver.end_scene()
    }

    fn reload(&mut self, arguments: &Arguments) {
        let options = &arguments.creator;
        // A build replaces the watched folder with a new one, which has to be watched afresh.
        if let Ok(watcher) = FolderWatcher::of(&arguments.file) {
            self.folder_watcher = Some(watcher);
        }
        let reloaded = self.initial_database.reopen(&self.files).and_then(|database| {
            report(&database.problems(), options.strict)?;
            options.add_to(&self.scene, &Assets::new(&self.scene, database))
        });
        match reloaded {
            Ok(new_layer) => {
                eprintln!("Reloaded");
                std::mem::replace(&mut self.layer, new_layer).remove();
            }
            Err(error) => log::warn!("the last good scene stays: {error}"),
        }
    }
}

impl FolderWatcher {
    fn of(folder: &Path) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let is_project = folder.join("project.json").exists();
        let watched = if is_project { folder.join("assets") } else { folder.to_owned() };
        let watcher = notify::recommended_watcher(sender)
            .and_then(|mut watcher| watcher.watch(&watched, RecursiveMode::Recursive).map(|()| watcher));
        let watcher = watcher
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot be watched: {error}")).in_file(watched))?;
        Ok(Self { _watcher: watcher, events, last_change: None })
    }

    /// Whether files have changed and then been quiet for `DEBOUNCE_TIME`. It is true once for each burst of changes.
    fn has_settled_changes(&mut self) -> bool {
        if self.events.try_iter().flatten().filter(|event| !event.kind.is_access()).count() > 0 {
            self.last_change = Some(Instant::now());
        }
        self.last_change.take_if(|last_change| last_change.elapsed() > DEBOUNCE_TIME).is_some()
    }
}
