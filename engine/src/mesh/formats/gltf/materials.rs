//! glTF materials. Each becomes a physically based one, with its linear colours encoded as sRGB.

use std::collections::HashMap;

use serde_json::Value;

use super::document::{Document, Element};
use super::json::{at, extension, name_of, numbers_like};
use super::material_properties::{BASE_COLOR_MAP, FACTORS, MAPS, pbr};
use super::specular_glossiness;
use super::textures::{Textures, uv_set_number};
use crate::base::{Color, Result};
use crate::io::Json;
use crate::mesh::MaterialData;
use crate::video::{ColorMaterial, Culling, MapKind, MaterialType, TextureMatrix, UvSet};

const ALPHA_MODES: [(&str, MaterialType); 3] =
    [("OPAQUE", MaterialType::Solid), ("MASK", MaterialType::Mask), ("BLEND", MaterialType::Alpha)];

/// The materials that the scene uses. Each is converted at its first use.
#[derive(Default)]
pub(super) struct Materials {
    pub(super) converted: Vec<MaterialData>,
    pub(super) textures: Textures,
    /// Keyed by the index in the document's `materials`, or by `None` for glTF's default material.
    by_index: HashMap<Option<usize>, ConvertedMaterial>,
}

#[derive(Clone, Copy)]
pub(super) struct ConvertedMaterial {
    /// An index into [`Materials::converted`].
    pub(super) index: usize,
    pub(super) needs: VertexNeeds,
}

/// What a material asks of the vertices that it is drawn on.
#[derive(Clone, Copy, Default)]
pub(super) struct VertexNeeds {
    /// The n of the `TEXCOORD_n` that goes into `uv` and into `second_uv`. `None` if no map reads that one.
    pub(super) uv_sets: [Option<usize>; 2],
    /// The texture coordinates that tangents must follow, if the material needs tangents.
    pub(super) tangents: Option<(UvSet, TextureMatrix)>,
}

impl VertexNeeds {
    /// Chooses two of the `sets`, which are in falling order of importance. Sets 0 and 1 keep their own places.
    fn for_uv_sets(mut sets: Vec<usize>) -> Self {
        let first = sets.first().copied();
        sets.retain(|&set| Some(set) != first);
        let uv_sets = match (first, sets.first().copied()) {
            (first @ Some(1), second) | (first, second @ Some(0)) => [second, first],
            (first, second) => [first, second],
        };
        Self { uv_sets, tangents: None }
    }

    fn place_of(&self, set: usize) -> Option<UvSet> {
        self.uv_sets.iter().position(|&other| other == Some(set)).map(|place| [UvSet::First, UvSet::Second][place])
    }

    /// Adds the needs of another material for the same vertices. Returns whether all its uv sets found room.
    pub(super) fn merge(&mut self, other: Self) -> bool {
        self.tangents = self.tangents.or(other.tangents);
        self.uv_sets = [0, 1].map(|place| self.uv_sets[place].or(other.uv_sets[place]));
        self.uv_sets.into_iter().zip(other.uv_sets).all(|(own, other)| other.is_none() || own == other)
    }
}

impl Materials {
    /// The material whose index is the value of `reference`, or the default one if that is absent.
    pub(super) fn find(&mut self, document: &Document<'_>, reference: Json<'_>) -> Result<ConvertedMaterial> {
        let element = reference.present().map(|reference| document.find("materials", reference)).transpose()?;
        let key = element.map(|Element { index, .. }| index);
        if let Some(&material) = self.by_index.get(&key) {
            return Ok(material);
        }
        let material = self.convert(document, element.map_or(Json::new(&Value::Null), |element| element.json))?;
        self.by_index.insert(key, material);
        Ok(material)
    }

    /// Where the document's material of this `index` is in `converted`, if the scene uses it.
    pub(super) fn converted_index(&self, index: usize) -> Option<usize> {
        self.by_index.get(&Some(index)).map(|material| material.index)
    }

    fn convert(&mut self, document: &Document<'_>, json: Json<'_>) -> Result<ConvertedMaterial> {
        document.spend::<MaterialData>(1, json)?;
        let mut material = MaterialData {
            name: Some(name_of(json)?).filter(|name| !name.is_empty()).map(str::to_owned),
            material_type: json.get("alphaMode").choice(&ALPHA_MODES)?,
            lighting: extension(json, "KHR_materials_unlit").present().is_none(),
            color_material: ColorMaterial::DiffuseAndAmbient,
            culling: if json.get("doubleSided").flag()? { Culling::None } else { Culling::Back },
            ..MaterialData::default()
        };
        for factor in FACTORS {
            (factor.set)(&mut material, &numbers_like(at(json, factor.path), factor.default)?);
        }
        let glossy = extension(json, specular_glossiness::EXTENSION).present();
        let mut needs = self.read_maps(document, json, glossy, &mut material)?;
        if let Some(glossy) = glossy {
            specular_glossiness::convert(document, glossy, &mut material, &mut self.textures)?;
        }
        if material.material_type != MaterialType::Mask {
            material.alpha_cutoff = 0.0;
        }
        if material.material_type == MaterialType::Solid {
            material.color.a = 1.0;
        }
        if material.lighting {
            let is_anisotropic = extension(json, "KHR_materials_anisotropy").present().is_some();
            let pbr = pbr(&mut material);
            let maps = [MapKind::Normal, MapKind::ClearcoatNormal, MapKind::Anisotropy];
            needs.tangents = maps.into_iter().find_map(|kind| pbr.map(kind)).map(|map| (map.uv_set, map.matrix));
            needs.tangents = needs.tangents.or(is_anisotropic.then_some((UvSet::First, TextureMatrix::IDENTITY)));
        } else {
            material.emissive = Color::BLACK;
        }
        self.converted.push(material);
        Ok(ConvertedMaterial { index: self.converted.len() - 1, needs })
    }

    /// Gives `material` its textures. `glossy` is its specular-glossiness extension, whose maps replace others.
    fn read_maps(
        &mut self,
        document: &Document<'_>,
        json: Json<'_>,
        glossy: Option<Json<'_>>,
        material: &mut MaterialData,
    ) -> Result<VertexNeeds> {
        let mut infos = vec![(None, glossy.map_or(at(json, BASE_COLOR_MAP), |glossy| glossy.get("diffuseTexture")))];
        // An unlit material shows only its base colour.
        for (kind, path) in MAPS.into_iter().filter(|_| material.lighting) {
            match (kind, glossy) {
                (MapKind::MetallicRoughness, Some(glossy)) => {
                    infos.push((Some(MapKind::SpecularColor), glossy.get("specularGlossinessTexture")));
                }
                (MapKind::Specular | MapKind::SpecularColor, Some(_)) => {}
                _ => infos.push((Some(kind), at(json, path))),
            }
        }
        infos.retain(|(_, info)| info.present().is_some());
        let has_emissive_map = infos.iter().any(|&(kind, _)| kind == Some(MapKind::Emissive));
        let sets = infos.iter().map(|&(_, info)| uv_set_number(info)).collect::<Result<Vec<_>>>()?;
        let needs = VertexNeeds::for_uv_sets(sets.clone());
        for ((kind, info), set) in infos.into_iter().zip(sets) {
            let Some(uv_set) = needs.place_of(set) else {
                document.omissions.add("a third set of texture coordinates");
                continue;
            };
            let map = self.textures.map(document, info);
            let map = if kind.is_some() { document.unless_damaged("a map", map)?.flatten() } else { map? };
            let Some(mut map) = map else { continue };
            map.uv_set = uv_set;
            if let Some(kind) = kind {
                pbr(material).set_map(kind, map);
            } else {
                pbr(material).base_color_uv_set = uv_set;
                material.sampler = map.sampler;
                material.texture_matrix = map.matrix;
                material.texture = Some(map.texture);
            }
        }
        // The factor of an emissive map that is left out would make the whole surface glow.
        if has_emissive_map && pbr(material).map(MapKind::Emissive).is_none() {
            material.emissive = Color::BLACK;
        }
        Ok(needs)
    }
}
