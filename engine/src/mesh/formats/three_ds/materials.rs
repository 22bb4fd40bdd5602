//! 3DS materials and their texture maps.

use super::chunks::Chunks;
use super::id;
use crate::base::{Color, Result, vec2};
use crate::mesh::MaterialData;
use crate::mesh::formats::Omissions;
use crate::mesh::formats::assembly::texture_matrix_with_v_up;
use crate::mesh::formats::derived_images::{DerivedImages, OpacityChannel};
use crate::video::{Culling, MaterialType, Sampler, TextureMatrix, Wrap};

/// A kind of texture map that the engine's materials cannot use.
struct UnsupportedMap {
    chunk_ids: &'static [u16],
    description: &'static str,
}

const UNSUPPORTED_MAPS: [UnsupportedMap; 6] = [
    UnsupportedMap { chunk_ids: &[0xA204], description: "specular maps" },
    UnsupportedMap { chunk_ids: &[0xA220], description: "reflection maps" },
    UnsupportedMap { chunk_ids: &[0xA33A], description: "second textures" },
    UnsupportedMap { chunk_ids: &[0xA33C], description: "shininess maps" },
    UnsupportedMap { chunk_ids: &[0xA33D], description: "self-illumination maps" },
    UnsupportedMap {
        chunk_ids: &[0xA33E, 0xA340, 0xA342, 0xA344, 0xA346, 0xA348, 0xA34A, 0xA34C],
        description: "the masks of maps",
    },
];

/// Reads a material chunk, except for its texture maps.
pub(super) fn read(chunks: &Chunks<'_>) -> Result<MaterialData> {
    let has = |id| chunks.first(id).is_some();
    let opacity = 1.0 - chunks.fraction(id::TRANSPARENCY)?.unwrap_or(0.0);
    let diffuse = chunks.color(id::DIFFUSE)?.unwrap_or(Color::WHITE);
    let strength = chunks.fraction(id::SHININESS_STRENGTH)?.unwrap_or(1.0);
    Ok(MaterialData {
        name: chunks.text(id::NAME)?,
        material_type: if opacity == 1.0 {
            MaterialType::Solid
        } else if has(id::ADDITIVE) {
            MaterialType::Additive
        } else {
            MaterialType::VertexAlpha
        },
        ambient: chunks.color(id::AMBIENT)?.unwrap_or(diffuse),
        diffuse: diffuse.with_alpha(opacity),
        specular: chunks.color(id::SPECULAR)?.unwrap_or(Color::BLACK) * strength,
        emissive: diffuse * chunks.fraction(id::SELF_ILLUMINATION)?.unwrap_or(0.0),
        shininess: chunks.fraction(id::SHININESS)?.unwrap_or(0.0) * 128.0,
        wireframe: has(id::WIREFRAME),
        culling: if has(id::TWO_SIDED) { Culling::None } else { Culling::Back },
        ..MaterialData::default()
    })
}

/// Adds the diffuse, opacity and bump maps in `chunks` to `material`. It is called only for materials that are in use.
pub(super) fn add_maps(
    material: &mut MaterialData,
    chunks: &Chunks<'_>,
    derived: &mut DerivedImages<'_>,
    omissions: &Omissions,
) -> Result<()> {
    let texture = TextureMap::read(chunks, id::TEXTURE, omissions)?;
    let opacity_map = TextureMap::read(chunks, id::OPACITY_MAP, omissions)?;
    material.texture = texture.as_ref().map(|map| map.path.clone());
    if let Some(map) = texture.as_ref().or(opacity_map.as_ref()) {
        material.texture_matrix = map.matrix;
        material.sampler = map.sampler();
    }
    if texture.is_some_and(|map| map.has(TextureMap::NEGATIVE)) {
        omissions.add("the inverting of textures");
    }
    if let Some(map) = opacity_map {
        derived.apply_opacity(
            material,
            &map.path,
            if map.has(TextureMap::NEGATIVE) { OpacityChannel::InverseLuminance } else { OpacityChannel::Automatic },
        );
        if map.matrix != material.texture_matrix {
            omissions.add("the scale and offset of opacity maps, where they differ from the texture's");
        }
    }
    if let Some(map) = TextureMap::read(chunks, id::BUMP_MAP, omissions)? {
        derived.apply_bump(
            material,
            &map.path,
            if map.has(TextureMap::NEGATIVE) { -map.strength } else { map.strength },
        );
        material.second_texture_matrix = map.matrix;
        material.second_sampler = map.sampler();
    }
    for UnsupportedMap { chunk_ids, description } in UNSUPPORTED_MAPS {
        let has_image = |&id: &u16| matches!(chunks.children_of(id).and_then(|map| map.text(id::PATH)), Ok(Some(_)));
        if chunk_ids.iter().any(has_image) {
            omissions.add(description);
        }
    }
    Ok(())
}

struct TextureMap {
    path: String,
    strength: f32,
    flags: u16,
    matrix: TextureMatrix,
}

impl TextureMap {
    // The bits of `flags`, which is the `TILING` chunk.
    const MIRRORED: u16 = 0x02;
    const NEGATIVE: u16 = 0x08;
    const NOT_TILED: u16 = 0x10;

    /// Reads the map in the material's child chunk `id`. `None` if that map names no image.
    fn read(material: &Chunks<'_>, id: u16, omissions: &Omissions) -> Result<Option<Self>> {
        let chunks = material.children_of(id)?;
        let Some(path) = chunks.text(id::PATH)? else { return Ok(None) };
        // Some exporters write 0 for a scale that they do not use.
        let scale = |id| chunks.number(id).map(|scale| scale.filter(|&scale| scale != 0.0).unwrap_or(1.0));
        let offset = |id| chunks.number(id).map(Option::unwrap_or_default);
        if offset(id::MAP_ANGLE)? != 0.0 {
            omissions.add("the rotation of maps");
        }
        Ok(Some(Self {
            path,
            strength: chunks.direct_fraction()?.unwrap_or(1.0),
            flags: chunks.first(id::TILING).map_or(Ok(0), |mut data| data.u16())?,
            matrix: texture_matrix_with_v_up(
                vec2(scale(id::U_SCALE)?, scale(id::V_SCALE)?),
                vec2(offset(id::U_OFFSET)?, offset(id::V_OFFSET)?),
            ),
        }))
    }

    fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    fn sampler(&self) -> Sampler {
        let wrap = if self.has(Self::NOT_TILED) {
            Wrap::Clamp
        } else if self.has(Self::MIRRORED) {
            Wrap::Mirror
        } else {
            Wrap::Repeat
        };
        Sampler { wrap_u: wrap, wrap_v: wrap, ..Sampler::default() }
    }
}
