//! Turns an entry of a level's texture lump into a material. The entry names a shader if a script defines one, and
//! otherwise an image.
//!
//! A shader may have many stages and a material has one texture, so the result is an approximation.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::shaders::{self, Blend, Shader, Stage};
use crate::base::{Color, Result};
use crate::io::{FileSystem, Reader, extension_of};
use crate::mesh::MaterialData;
use crate::mesh::formats::Omissions;
use crate::video::{Culling, Material, MaterialType, Wrap};

const EXTENSIONS: [&str; 3] = ["jpg", "tga", "png"];
// The bits of a surface's flags.
const SURF_SKY: u32 = 0x4;
const SURF_NODRAW: u32 = 0x80;
const NAME_BYTES: usize = 64;
/// Lightmaps are stored at a quarter of their strength.
const LIGHTMAP_GAIN: u8 = 4;

/// An entry of the texture lump: the name of a shader or an image, and its surface flags.
pub(super) struct Surface {
    pub(super) name: String,
    flags: u32,
}

impl Surface {
    pub(super) fn read(mut record: Reader<'_>) -> Result<Self> {
        Ok(Self { name: record.fixed_text(NAME_BYTES)?.replace('\\', "/"), flags: record.u32()? })
    }

    pub(super) fn is_sky(&self) -> bool {
        self.flags & SURF_SKY != 0
    }

    fn shader_name(&self) -> String {
        without_extension(&self.name).to_lowercase()
    }
}

pub(super) struct SurfaceMaterial {
    pub(super) material: MaterialData,
    /// A colour for all vertices, which replaces their baked vertex light. `None` keeps that light.
    pub(super) vertex_color: Option<Color>,
}

/// The shaders that one level uses, and the means to find its images.
pub(super) struct ShaderLibrary<'a> {
    level: &'a Path,
    files: &'a FileSystem,
    shaders: HashMap<String, Shader>,
}

impl<'a> ShaderLibrary<'a> {
    /// Reads the shaders that `surfaces` name. The first definition of a name wins, and the `scripts` folder beside the
    /// level's `maps` folder is searched first.
    pub(super) fn new(level: &'a Path, files: &'a FileSystem, surfaces: &[Surface]) -> Self {
        let mut wanted: HashSet<_> = surfaces.iter().map(Surface::shader_name).collect();
        let mut shaders = HashMap::new();
        let mut seen = HashSet::new();
        let folders = [level.with_file_name("").join("../scripts"), "scripts".into()];
        let listed = folders.iter().filter_map(|folder| files.list(folder).ok()).flat_map(|all| all.into_values());
        let scripts = listed.map(|listed| listed.location).filter(|file| extension_of(&file.path) == "shader");
        for script in scripts.filter(|script| seen.insert(script.identity())) {
            match script.read(&files.limits()) {
                Ok(script) => shaders::parse(&script.text(), |name, shader| {
                    if let Some(name) = wanted.take(without_extension(name)) {
                        shaders.insert(name, shader);
                    }
                }),
                Err(error) => log::warn!("{}: a shader script is left out: {error}", level.display()),
            }
        }
        Self { level, files, shaders }
    }

    /// The material of `surface`. `lightmap` is the name of the atlas page that holds the faces' lightmaps.
    pub(super) fn material(&self, surface: &Surface, lightmap: Option<String>) -> SurfaceMaterial {
        let mut material = MaterialData { name: Some(surface.name.clone()), ..MaterialData::from(&Material::unlit()) };
        let shader = self.shaders.get(&surface.shader_name());
        // A shader with no stages is fog, a clip brush or the like.
        if surface.flags & SURF_NODRAW != 0
            || shader.is_some_and(|shader| shader.is_invisible || shader.stages.is_empty())
        {
            return SurfaceMaterial {
                material: MaterialData { culling: Culling::Both, ..material },
                vertex_color: None,
            };
        }
        let mut vertex_color = None;
        if let Some(shader) = shader {
            vertex_color = self.apply_shader(shader, surface, &mut material);
        } else {
            material.texture = Some(self.find_image(&surface.name));
        }
        // Transparent material types have no second texture, so their vertex light stands in for the lightmap.
        let uses_lightmap = shader.is_none_or(Shader::has_lightmap) && material.material_type == MaterialType::Solid;
        if uses_lightmap && lightmap.is_some() {
            material.material_type = MaterialType::Lightmap { gain: LIGHTMAP_GAIN, shaded: false };
            material.second_texture = lightmap;
            // Mipmaps of an atlas page would mix the light of unrelated faces.
            material.second_sampler.mipmaps = false;
        }
        SurfaceMaterial { material, vertex_color }
    }

    /// Reports the features of `surface`'s shader that [`material`](Self::material) does not reproduce.
    pub(super) fn report_unsupported(&self, surface: &Surface, omissions: &Omissions) {
        let Some(shader) = self.shaders.get(&surface.shader_name()) else { return };
        if shader.is_fog {
            omissions.add("fog");
        }
        if shader.is_deformed || shader.stages.iter().any(|stage| stage.is_animated) {
            omissions.add("the movement of shaders");
        }
        if shader.stages.iter().filter(|stage| stage.image.is_some()).count() > 1 {
            omissions.add("all pictures of a shader but one");
        }
        if shader.stages.iter().any(|stage| stage.has_constant_modifier || stage.is_environment_map) {
            omissions.add("the scaling, tinting and reflection of shaders' stages");
        }
    }

    /// Sets up `material` from `shader`, which has at least one stage. Returns the [`SurfaceMaterial::vertex_color`].
    fn apply_shader(&self, shader: &Shader, surface: &Surface, material: &mut MaterialData) -> Option<Color> {
        let main_stage = representative_stage(shader, &surface.shader_name());
        material.texture = main_stage.and_then(|stage| stage.image.as_deref()).map(|name| self.find_image(name));
        if main_stage.is_some_and(|stage| stage.is_clamped) {
            material.sampler.wrap_u = Wrap::Clamp;
            material.sampler.wrap_v = Wrap::Clamp;
        }
        material.culling = match (shader.is_two_sided, shader.is_inside_out) {
            (true, _) => Culling::None,
            (false, true) => Culling::Front,
            (false, false) => Culling::Back,
        };
        // Only the first stage blends with what is behind the surface.
        material.material_type = match &shader.stages[0] {
            Stage { blend: Blend::Add, .. } => MaterialType::Additive,
            Stage { has_alpha_test: true, .. } => MaterialType::AlphaTest,
            Stage { blend: Blend::Alpha, .. } => MaterialType::Alpha,
            Stage { blend: Blend::Multiply, is_lightmap: false, .. } => MaterialType::VertexAlpha,
            _ => MaterialType::Solid,
        };
        let is_lit = shader.has_lightmap() || main_stage.is_some_and(|stage| stage.has_vertex_light);
        match material.material_type {
            // A multiplying stage, as for water and stains, is approximated by half transparency.
            MaterialType::VertexAlpha => Some(Color::WHITE.with_alpha(0.5)),
            MaterialType::Additive => Some(Color::WHITE),
            _ if is_lit => None,
            _ => Some(Color::WHITE),
        }
    }

    /// The path, as seen from the level, of the image that `name` refers to. Other extensions are tried too, because
    /// scripts say `.tga` for images that ship as `.jpg`.
    fn find_image(&self, name: &str) -> String {
        let stem = without_extension(name);
        let as_named = (stem != name).then(|| name.to_owned());
        let paths: Vec<_> =
            as_named.into_iter().chain(EXTENSIONS.map(|extension| format!("{stem}.{extension}"))).collect();
        let mut beside_maps = paths.iter().map(|path| format!("../{path}"));
        let anywhere = || paths.iter().find(|path| self.files.locate_beside(self.level, path.as_ref()).is_ok());
        let found = beside_maps.find(|path| self.files.exists(self.level.with_file_name("").join(path)));
        found.unwrap_or_else(|| anywhere().unwrap_or(&paths[0]).clone())
    }
}

/// The stage whose image best represents the shader: the one that the shader is named after, or otherwise the first
/// that is not an environment map.
fn representative_stage<'a>(shader: &'a Shader, name: &str) -> Option<&'a Stage> {
    let textured = shader.stages.iter().filter_map(|stage| Some((stage, stage.image.as_deref()?)));
    let best = textured.min_by_key(|(stage, image)| (without_extension(image) != name, stage.is_environment_map));
    best.map(|(stage, _)| stage)
}

/// Removes an image extension. Any other suffix is part of the name, as in `light.blend`.
fn without_extension(name: &str) -> &str {
    let is_known = |extension: &str| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    name.rsplit_once('.').filter(|(_, extension)| is_known(extension)).map_or(name, |(stem, _)| stem)
}
