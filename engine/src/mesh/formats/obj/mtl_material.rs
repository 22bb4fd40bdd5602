//! One material of an MTL file: its statements, and their conversion to the closest engine material.

use super::statements::{excerpt, without_comment};
use super::texture_map::TextureMap;
use crate::base::Color;
use crate::mesh::MaterialData;
use crate::mesh::formats::Omissions;
use crate::mesh::formats::derived_images::DerivedImages;
use crate::mesh::formats::tokenizer::parse_decimal;
use crate::video::MaterialType;

/// The statements that follow one `newmtl`. The default value is the material of faces that have none.
#[derive(Default)]
pub(super) struct MtlMaterial {
    pub(super) name: Option<String>,
    ambient: Option<Color>,
    diffuse: Option<Color>,
    specular: Option<Color>,
    emissive: Option<Color>,
    shininess: Option<f32>,
    /// `d`: the opacity.
    dissolve: Option<f32>,
    /// `Tr`: one minus the opacity.
    transparency: Option<f32>,
    /// Whether `Tf` gives a colour that filters light.
    has_transmission_filter: bool,
    diffuse_map: Option<TextureMap>,
    ambient_map: Option<TextureMap>,
    opacity_map: Option<TextureMap>,
    bump_map: Option<TextureMap>,
    normal_map: Option<TextureMap>,
    /// The unsupported features that the material uses. They are reported only if a face uses the material.
    unsupported: Vec<String>,
}

impl MtlMaterial {
    pub(super) fn named(name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..Self::default() }
    }

    /// Applies one statement. `rest` is the text after its `keyword`. The caller adds the line to an error.
    pub(super) fn read_statement(&mut self, keyword: &str, rest: &str) -> Result<(), String> {
        let words: Vec<&str> = without_comment(rest).split_ascii_whitespace().collect();
        let lower_case = keyword.to_ascii_lowercase();
        match (lower_case.as_str(), words.as_slice()) {
            ("map_kd", _) => self.diffuse_map = TextureMap::parse(rest)?,
            ("map_ka", _) => self.ambient_map = TextureMap::parse(rest)?,
            ("map_d" | "map_opacity", _) => self.opacity_map = TextureMap::parse(rest)?,
            ("bump" | "map_bump", _) => self.bump_map = TextureMap::parse(rest)?,
            ("norm" | "map_kn" | "map_normal", _) => self.normal_map = TextureMap::parse(rest)?,
            (_, []) | ("map_aat", _) => {}
            ("ka" | "kd" | "ks" | "ke", ["spectral" | "xyz", ..]) => {
                self.unsupported.push("spectral and XYZ colours".into())
            }
            ("ka", _) => self.ambient = Some(parse_color(keyword, &words)?),
            ("kd", _) => self.diffuse = Some(parse_color(keyword, &words)?),
            ("ks", _) => self.specular = Some(parse_color(keyword, &words)?),
            ("ke", _) => self.emissive = Some(parse_color(keyword, &words)?),
            ("ns", [amount, ..]) => self.shininess = Some(parse_number(keyword, amount)?),
            ("d", ["-halo", amount, ..]) => {
                self.dissolve = Some(parse_number(keyword, amount)?);
                self.unsupported.push("the option -halo".into());
            }
            ("d", [amount, ..]) => self.dissolve = Some(parse_number(keyword, amount)?),
            ("tr", [amount, ..]) => self.transparency = Some(parse_number(keyword, amount)?),
            // Exporters write either all ones or all zeros for a material that filters nothing.
            ("tf", _) => {
                let filters = |filter: Color| filter != Color::WHITE && filter != Color::BLACK;
                self.has_transmission_filter = parse_color(keyword, &words).is_ok_and(filters);
            }
            ("pm" | "ps" | "pc", [amount, ..]) if parse_decimal::<f32>(amount).is_some_and(|amount| amount > 0.0) => {
                self.unsupported.push("metal, sheen and clear coat".into());
            }
            (name, _) if name.starts_with("map_") || matches!(name, "disp" | "decal" | "refl") => {
                self.unsupported.push(format!("the map {keyword:.40}"));
            }
            _ => {}
        }
        Ok(())
    }

    /// The colour of vertices that have none of their own. As in Irrlicht it is the diffuse colour, unless a texture
    /// replaces that.
    pub(super) fn vertex_color(&self) -> Color {
        if self.diffuse_map.is_some() { Color::WHITE.with_alpha(self.opacity()) } else { self.diffuse() }
    }

    /// The material without its texture maps.
    pub(super) fn untextured_material(&self) -> MaterialData {
        MaterialData {
            name: self.name.clone(),
            material_type: if self.opacity() < 1.0 { MaterialType::VertexAlpha } else { MaterialType::Solid },
            ambient: self.ambient.unwrap_or(Color::gray(0.2)),
            diffuse: self.diffuse(),
            specular: self.specular.unwrap_or(Color::WHITE),
            emissive: self.emissive.unwrap_or(Color::BLACK),
            // `Ns` runs from 0 to 1000, and the engine's shininess from 0 to 128.
            shininess: self.shininess.unwrap_or(0.0) * 0.128,
            ..MaterialData::default()
        }
    }

    /// The material with its texture maps.
    pub(super) fn material(&self, derived: &mut DerivedImages<'_>, omissions: &Omissions) -> MaterialData {
        let mut material = self.untextured_material();
        material.texture = self.diffuse_map.as_ref().map(|map| map.path.clone());
        if let Some(map) = self.diffuse_map.as_ref().or(self.opacity_map.as_ref()) {
            material.texture_matrix = map.matrix();
            material.sampler = map.sampler();
        }
        if let Some(map) = &self.opacity_map {
            derived.apply_opacity(&mut material, &map.path, map.channel);
            if map.matrix() != material.texture_matrix {
                omissions.add("the -s and -o of a map_d, where they differ from those of map_Kd");
            }
        }
        if let Some(map) = self.normal_map.as_ref().or(self.bump_map.as_ref()) {
            derived.apply_bump(&mut material, &map.path, map.bump_strength);
            material.second_texture_matrix = map.matrix();
            material.second_sampler = map.sampler();
        }
        self.report_unsupported(omissions);
        material
    }

    fn report_unsupported(&self, omissions: &Omissions) {
        for feature in &self.unsupported {
            omissions.add(feature);
        }
        let supported_maps = [&self.diffuse_map, &self.opacity_map, &self.bump_map, &self.normal_map];
        for option in supported_maps.into_iter().flatten().filter_map(|map| map.unsupported_option) {
            omissions.add(&format!("the option {option}"));
        }
        // The diffuse texture also colours ambient light, so a `map_Ka` of the same image loses nothing.
        if let Some(ambient) = &self.ambient_map
            && self.diffuse_map.as_ref().is_none_or(|diffuse| diffuse.path != ambient.path)
        {
            omissions.add("the map map_Ka");
        }
        if let (Some(bump), Some(normals)) = (&self.bump_map, &self.normal_map)
            && bump.path != normals.path
        {
            omissions.add("a bump map beside a normal map");
        }
        if self.has_transmission_filter && self.opacity() == 1.0 {
            omissions.add("the transmission filter Tf");
        }
    }

    fn diffuse(&self) -> Color {
        self.diffuse.unwrap_or(Color::gray(0.8)).with_alpha(self.opacity())
    }

    fn opacity(&self) -> f32 {
        // Some exporters confuse `Tr` with `d`, and write `Tr 1` for an opaque material. No exporter means an invisible
        // material by it.
        let by_transparency = self.transparency.filter(|&amount| amount < 1.0).map(|amount| 1.0 - amount);
        self.dissolve.or(by_transparency).unwrap_or(1.0).clamp(0.0, 1.0)
    }
}

fn parse_number(keyword: &str, word: &str) -> Result<f32, String> {
    let not_a_number = || format!("`{keyword}` has {}, which is not a finite number", excerpt(word));
    parse_decimal::<f32>(word).filter(|number| number.is_finite()).ok_or_else(not_a_number)
}

fn parse_color(keyword: &str, words: &[&str]) -> Result<Color, String> {
    match words {
        [gray] => parse_number(keyword, gray).map(Color::gray),
        [r, g, b, ..] => {
            Ok(Color::rgb(parse_number(keyword, r)?, parse_number(keyword, g)?, parse_number(keyword, b)?))
        }
        _ => Err(format!("`{keyword}` is short of numbers: it has {}", words.len())),
    }
}
