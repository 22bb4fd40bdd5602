//! Resolves a material's texture to an embedded image or a path, with its wrapping, transform and uv set.

use std::collections::HashMap;

use super::Document;
use super::space::finite_or;
use crate::base::{Result, vec2};
use crate::mesh::formats::derived_images::DerivedImages;
use crate::mesh::formats::texture_search::find_texture;
use crate::video::{Filter, TextureMap, TextureMatrix, UvSet, Wrap};

pub(super) struct Textures<'a> {
    document: &'a Document<'a>,
    pub(super) images: DerivedImages<'a>,
    /// The name of each image, by ufbx's index of its file.
    names: HashMap<u32, Option<String>>,
}

impl<'a> Textures<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        let images = DerivedImages::new(document.file.path(), document.files, document.omissions);
        Self { document, images, names: HashMap::new() }
    }

    /// The texture in a material's slot, for a mesh whose second uv set has the name `second_uv_set`.
    pub(super) fn map(
        &mut self,
        slot: &ufbx::MaterialMap,
        second_uv_set: Option<&str>,
    ) -> Result<Option<TextureMap<String>>> {
        let Some(texture) = slot.texture.as_ref().filter(|_| slot.texture_enabled) else { return Ok(None) };
        if texture.file_textures.len() > 1 {
            self.document.omissions.add("all but the first image of a layered texture");
        }
        let Some(texture) = texture.file_textures.first() else {
            self.document.omissions.add("procedural textures");
            return Ok(None);
        };
        let Some(name) = self.name_of(texture)? else { return Ok(None) };
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        let mut map = TextureMap::new(name);
        map.sampler.filter = Filter::Trilinear;
        map.sampler.wrap_u = wrap(texture.wrap_u);
        map.sampler.wrap_v = wrap(texture.wrap_v);
        if second_uv_set == Some(&*texture.uv_set) {
            map.uv_set = UvSet::Second;
        }
        if texture.has_uv_transform {
            // Tools write the transform that they apply to the coordinates. Their v points up, and the engine's down.
            let m = &texture.texture_to_uv;
            let columns = [[m.m00, -m.m10], [-m.m01, m.m11], [m.m01 + m.m03, 1.0 - m.m11 - m.m13]];
            map.matrix = TextureMatrix::from_columns(columns.map(|[u, v]| vec2(finite_or(u, 0.0), finite_or(v, 0.0))));
        }
        Ok(Some(map))
    }

    fn name_of(&mut self, texture: &ufbx::Texture) -> Result<Option<String>> {
        if let Some(name) = self.names.get(&texture.file_index).filter(|_| texture.has_file) {
            return Ok(name.clone());
        }
        let Document { scene, file, files, .. } = self.document;
        let relative = file.encoding().decode(&texture.raw_relative_filename);
        let absolute = file.encoding().decode(&texture.raw_absolute_filename);
        // FBX's own encoding is UTF-8, and a text file has been decoded already. Only old tools used a code page.
        let paths = [
            str::from_utf8(&texture.raw_relative_filename).unwrap_or(&relative),
            str::from_utf8(&texture.raw_absolute_filename).unwrap_or(&absolute),
        ];
        // Only one of the textures that share a file holds its content.
        let shared = scene.texture_files.get(texture.file_index as usize).filter(|_| texture.has_file);
        let content: &[u8] = shared.map(|it| &it.content).filter(|it| !it.is_empty()).unwrap_or(&texture.content);
        let name = if content.is_empty() {
            find_texture(files, file.path(), &paths)
        } else {
            let file_name = if paths[0].is_empty() { paths[1] } else { paths[0] };
            self.images.embed(texture.element.typed_id as usize, file_name, content)?
        };
        if texture.has_file {
            self.names.insert(texture.file_index, name.clone());
        }
        Ok(name)
    }
}
