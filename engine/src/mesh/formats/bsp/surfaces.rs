//! From the name of a level's texture to a material: by its shader if a script has one, or else by its picture.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::scripts::{self, Blend, Shader, Stage};
use crate::base::{Color, Result};
use crate::io::{FileSystem, Reader, extension_of};
use crate::mesh::MaterialData;
use crate::video::{Culling, Material, MaterialType, Wrap};

const EXTENSIONS: [&str; 3] = ["jpg", "tga", "png"];
const SKY: u32 = 0x4;
const NO_DRAW: u32 = 0x80;

/// An entry of the level's list of textures.
pub(super) struct Surface {
    pub(super) name: String,
    flags: u32,
}

impl Surface {
    pub(super) fn read(mut record: Reader<'_>) -> Result<Self> {
        Ok(Self { name: record.fixed_text(64)?.replace('\\', "/"), flags: record.u32()? })
    }

    pub(super) fn is_sky(&self) -> bool {
        self.flags & SKY != 0
    }

    fn shader_name(&self) -> String {
        without_extension(&self.name).to_lowercase()
    }
}

pub(super) struct Look {
    pub(super) material: MaterialData,
    /// For all vertices, in place of the light that is baked into them.
    pub(super) color: Option<Color>,
}

pub(super) struct Surfaces<'a> {
    level: &'a Path,
    files: &'a FileSystem,
    shaders: HashMap<String, Shader>,
}

impl<'a> Surfaces<'a> {
    /// Reads the scripts, of which those beside the level's `maps` folder count first.
    pub(super) fn new(level: &'a Path, files: &'a FileSystem, surfaces: &[Surface]) -> Self {
        let mut wanted: HashSet<_> = surfaces.iter().map(Surface::shader_name).collect();
        let (mut shaders, mut seen) = (HashMap::new(), HashSet::new());
        let folders = [level.with_file_name("").join("../scripts"), "scripts".into()];
        let listed = folders.iter().filter_map(|folder| files.list(folder).ok()).flat_map(|all| all.into_values());
        let scripts = listed.map(|listed| listed.location).filter(|file| extension_of(&file.path) == "shader");
        for script in scripts.filter(|script| seen.insert(script.identity())) {
            match script.read(&files.limits()) {
                Ok(script) => scripts::parse(&script.text(), |name, shader| {
                    shaders.extend(wanted.take(without_extension(name)).map(|name| (name, shader)));
                }),
                Err(error) => log::warn!("{}: a shader script is left out: {error}", level.display()),
            }
        }
        Self { level, files, shaders }
    }

    /// `lightmap` names the page that the faces' lightmaps are on.
    pub(super) fn look(&self, surface: &Surface, lightmap: Option<&str>) -> Look {
        let mut material = MaterialData { name: Some(surface.name.clone()), ..MaterialData::from(&Material::unlit()) };
        let shader = self.shaders.get(&surface.shader_name());
        // A shader with no stages is fog, a clip brush or the like.
        if surface.flags & NO_DRAW != 0 || shader.is_some_and(|shader| shader.is_invisible || shader.stages.is_empty())
        {
            return Look { material: MaterialData { culling: Culling::Both, ..material }, color: None };
        }
        let (color, takes_lightmap) = match shader {
            Some(shader) => self.apply(shader, surface, &mut material),
            None => {
                material.texture = Some(self.picture(&surface.name));
                (None, true)
            }
        };
        // The other types have no second layer; there the light in the vertices stands in for it.
        if let Some(page) = lightmap.filter(|_| takes_lightmap && material.material_type == MaterialType::Solid) {
            material.material_type = MaterialType::Lightmap { gain: 4, shaded: false };
            material.second_texture = Some(page.to_owned());
            // Smaller copies of a page would mix the light of unrelated faces.
            material.second_sampler.mipmaps = false;
        }
        Look { material, color }
    }

    /// Returns the vertices' colour, and whether the shader has a lightmap.
    fn apply(&self, shader: &Shader, surface: &Surface, material: &mut MaterialData) -> (Option<Color>, bool) {
        let shown = telling_stage(shader, &surface.shader_name());
        material.texture = shown.and_then(|stage| stage.picture.as_deref()).map(|name| self.picture(name));
        if shown.is_some_and(|stage| stage.is_clamped) {
            (material.sampler.wrap_u, material.sampler.wrap_v) = (Wrap::Clamp, Wrap::Clamp);
        }
        material.culling = match (shader.is_two_sided, shader.is_inside_out) {
            (true, _) => Culling::None,
            (false, true) => Culling::Front,
            (false, false) => Culling::Back,
        };
        // Only the lowest stage meets what is behind the surface.
        material.material_type = match &shader.stages[0] {
            Stage { blend: Blend::Add, .. } => MaterialType::Additive,
            Stage { has_holes: true, .. } => MaterialType::AlphaTest,
            Stage { blend: Blend::Alpha, .. } => MaterialType::Alpha,
            Stage { blend: Blend::Multiply, is_lightmap: false, .. } => MaterialType::VertexAlpha,
            _ => MaterialType::Solid,
        };
        let has_lightmap = shader.stages.iter().any(|stage| stage.is_lightmap);
        let is_lit = has_lightmap || shown.is_some_and(|stage| stage.has_vertex_light);
        let color = match material.material_type {
            // No material multiplies what is behind it. For water and stains, seeing half through comes nearest.
            MaterialType::VertexAlpha => Some(Color::WHITE.with_alpha(0.5)),
            MaterialType::Additive => Some(Color::WHITE),
            _ => (!is_lit).then_some(Color::WHITE),
        };
        (color, has_lightmap)
    }

    /// The path by which the engine finds it from the level. Scripts say `.tga` of pictures that ship as `.jpg`.
    fn picture(&self, name: &str) -> String {
        let stem = without_extension(name);
        let as_named = (stem != name).then(|| name.to_owned());
        let paths: Vec<_> = as_named.into_iter().chain(EXTENSIONS.map(|ending| format!("{stem}.{ending}"))).collect();
        let mut beside_maps = paths.iter().map(|path| format!("../{path}"));
        let anywhere = || paths.iter().find(|path| self.files.locate_beside(self.level, path.as_ref()).is_ok());
        let found = beside_maps.find(|path| self.files.exists(self.level.with_file_name("").join(path)));
        found.unwrap_or_else(|| anywhere().unwrap_or(&paths[0]).clone())
    }
}

/// The stage whose picture says most: the one that the shader is named after, or else the lowest that is no mirror.
fn telling_stage<'a>(shader: &'a Shader, name: &str) -> Option<&'a Stage> {
    let pictured = shader.stages.iter().filter_map(|stage| Some((stage, stage.picture.as_deref()?)));
    let best = pictured.min_by_key(|(stage, picture)| (without_extension(picture) != name, stage.is_reflection));
    best.map(|(stage, _)| stage)
}

/// Only a picture's extension counts as one: `light.blend` is a whole name.
fn without_extension(name: &str) -> &str {
    let is_known = |ending: &str| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(ending));
    name.rsplit_once('.').filter(|(_, ending)| is_known(ending)).map_or(name, |(stem, _)| stem)
}
