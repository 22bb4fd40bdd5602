//! Finds a texture that a model names by a path on its author's machine.

use std::path::Path;

use crate::io::FileSystem;

/// The first of `paths` that leads to a file, or else a path to a file of the same name in one of the folders where
/// tools and artists keep a model's textures. If there is none, it is the first path, for the warning to name.
pub(super) fn find_texture(files: &FileSystem, model: &Path, paths: &[&str]) -> Option<String> {
    let paths: Vec<String> = paths.iter().filter(|path| !path.is_empty()).map(|path| path.replace('\\', "/")).collect();
    let media_folder = format!("{}.fbm", model.file_stem().unwrap_or_default().to_string_lossy());
    let mut candidates = paths.clone();
    // Some exporters put a slash before a relative path.
    candidates.extend(paths.iter().filter_map(|path| path.strip_prefix('/')).map(str::to_owned));
    for path in &paths {
        let mut from_the_end = path.rsplit('/');
        let name = from_the_end.next().unwrap_or_default();
        let own_folder = from_the_end.next().filter(|folder| !folder.is_empty());
        let folders = own_folder.into_iter().chain([&media_folder, "textures", "../textures"]);
        candidates.extend(folders.map(|folder| format!("{folder}/{name}")));
    }
    let found = candidates.into_iter().find(|path| files.locate_beside(model, path.as_ref()).is_ok());
    found.or_else(|| paths.into_iter().next())
}
