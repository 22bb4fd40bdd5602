//! Texture lookup for Quake's MD2 and MD3 models, where a "skin" is a texture or a set of textures.

use std::collections::HashMap;
use std::path::Path;

use crate::io::{FileSystem, extension_of};

/// The path of the image file that `name` refers to, or `None` if there is none. As in Quake, a name matches an image
/// of any type, whatever extension it has.
pub(super) fn find_image(name: &str, model: &Path, files: &FileSystem) -> Option<String> {
    let exists = |path: &String| files.locate_beside(model, path.as_ref()).is_ok();
    // PCX is not supported. Most games that still use it ship the same image in another format.
    let as_named = (extension_of(name.as_ref()) != "pcx").then(|| name.to_owned());
    let others = ["tga", "jpg", "png", "bmp"]
        .map(|extension| Path::new(name).with_extension(extension).to_string_lossy().into_owned());
    as_named.into_iter().chain(others).find(exists)
}

/// A Quake 3 `.skin` file, which has a line `surface,shader` for each surface. The keys are in lower case.
#[derive(Default)]
pub(super) struct Skin(HashMap<String, String>);

impl Skin {
    /// The default skin beside `model`, or an empty one.
    pub(super) fn beside(model: &Path, files: &FileSystem) -> Self {
        let stem = model.file_stem().unwrap_or_default().to_string_lossy();
        let name = without_lod_suffix(&stem);
        let paths = [format!("{stem}.skin"), format!("{name}_default.skin"), format!("{stem}.md3_0.skin")];
        let Some(path) = paths.map(|name| model.with_file_name(name)).into_iter().find(|path| files.exists(path))
        else {
            return Self::default();
        };
        match files.read(path) {
            Ok(file) => Self::parse(&file.text()),
            Err(error) => {
                log::warn!("{}: its skin is left out: {error}", model.display());
                Self::default()
            }
        }
    }

    fn parse(text: &str) -> Self {
        let unquote = |word: &str| word.trim().trim_matches('"').to_owned();
        let lines = text.split(['\n', '\r']).filter_map(|line| line.split("//").next()?.split_once(','));
        let entries = lines.map(|(surface, shader)| (unquote(surface).to_lowercase(), unquote(shader)));
        Self(entries.filter(|(_, shader)| !shader.is_empty()).collect())
    }

    /// The shader, which is usually an image's path, that the skin assigns to `surface`.
    pub(super) fn shader_of(&self, surface: &str) -> Option<&String> {
        let surface = surface.to_lowercase();
        self.0.get(&surface).or_else(|| self.0.get(without_lod_suffix(&surface)))
    }
}

/// Removes the level-of-detail suffix `_1` or `_2`. Those versions of a model and of its surfaces share the full
/// model's skin.
fn without_lod_suffix(name: &str) -> &str {
    name.strip_suffix("_1").or(name.strip_suffix("_2")).unwrap_or(name)
}
