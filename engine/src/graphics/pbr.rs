//! The physically based part of a material: glTF's metal and roughness model, with its extensions.

use super::sampler::Sampler;
use super::texture::Texture;
use super::texture_layers::TextureMatrix;
use crate::base::{Color, Finite, Handle};

/// What makes a [`Material`](super::Material) physically based. The values mean what they do in glTF.
///
/// The material itself has the base colour (`color` and `texture`), the emissive colour and the render state. Every
/// [`Color`] is sRGB, as in a colour picker, and is decoded to linear light for shading.
///
/// `T` is how a map refers to its texture: by a handle, or in a loader's [data](crate::mesh::MaterialData) by name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pbr<T = Handle<Texture>> {
    /// 0 for a dielectric such as plastic or wood, which is the default, and 1 for a metal.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for a matt surface. The default is 0.5.
    pub roughness: f32,
    /// The texture coordinates of the material's base colour texture.
    pub base_color_uv_set: UvSet,
    /// Scales the slopes of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion map applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// Multiplies the emissive colour in linear light.
    pub emissive_strength: f32,
    /// The index of refraction. The default is 1.5, that of glass and most plastics.
    pub ior: f32,
    /// The strength of a dielectric's reflection, from 0 to 1.
    pub specular: f32,
    /// Tints a dielectric's reflection where the surface is seen head on.
    pub specular_color: Color,
    /// The strength of a clear layer over the surface, as on car paint, from 0 to 1.
    pub clearcoat: f32,
    /// The roughness of the clear layer.
    pub clearcoat_roughness: f32,
    /// Scales the slopes of the clear layer's normal map.
    pub clearcoat_normal_scale: f32,
    /// The colour of the glow that cloth has at its outline. Black is none.
    pub sheen_color: Color,
    /// The roughness of the sheen.
    pub sheen_roughness: f32,
    /// How far highlights are stretched along the tangent, as on brushed metal, from 0 to 1.
    pub anisotropy: f32,
    /// Turns the direction of the anisotropy anticlockwise from the tangent, in degrees.
    pub anisotropy_degrees: f32,
    /// The strength of thin-film colours, as on a soap bubble, from 0 to 1.
    pub iridescence: f32,
    /// The film's index of refraction.
    pub iridescence_ior: f32,
    /// The film's thickness in nanometres where its thickness map is 0.
    pub iridescence_min_nm: f32,
    /// The film's thickness in nanometres where its thickness map is 1, or everywhere if there is no map.
    pub iridescence_max_nm: f32,
    /// The share of the light that passes through the surface, as through glass, from 0 to 1.
    pub transmission: f32,
    /// The thickness of the solid behind the surface, in the mesh's units. 0 is a thin wall, which bends no light.
    pub thickness: f32,
    /// The colour that white light has after `attenuation_distance` inside the solid.
    pub attenuation_color: Color,
    /// See `attenuation_color`. It is in world units, and 0 means that the solid absorbs nothing.
    pub attenuation_distance: f32,
    /// In the order of [`MapKind::ALL`], with at most one of each kind.
    maps: Vec<(MapKind, TextureMap<T>)>,
}

/// What a texture of a physically based material holds. Each map multiplies the value of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MapKind {
    /// Normals in tangent space, with green up.
    Normal,
    /// Roughness in green, and metalness in blue.
    MetallicRoughness,
    /// The emissive colour, in sRGB.
    Emissive,
    /// In red, the share of the environment's light that reaches the surface.
    Occlusion,
    /// In red.
    Transmission,
    /// In green.
    Thickness,
    /// In red.
    Clearcoat,
    /// In green.
    ClearcoatRoughness,
    /// As `Normal`, for the clear layer.
    ClearcoatNormal,
    /// In sRGB.
    SheenColor,
    /// In alpha.
    SheenRoughness,
    /// In alpha.
    Specular,
    /// In sRGB.
    SpecularColor,
    /// The direction in red and green, and the strength in blue.
    Anisotropy,
    /// In red.
    Iridescence,
    /// In green, from the film's least thickness to its greatest.
    IridescenceThickness,
}

impl MapKind {
    /// Every kind, from those that change a picture most to those that change it least.
    pub const ALL: &[Self] = &[
        Self::Normal,
        Self::MetallicRoughness,
        Self::Emissive,
        Self::Occlusion,
        Self::Transmission,
        Self::Thickness,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
        Self::SheenColor,
        Self::SheenRoughness,
        Self::Specular,
        Self::SpecularColor,
        Self::Anisotropy,
        Self::Iridescence,
        Self::IridescenceThickness,
    ];

    /// Whether the map's red, green and blue are an sRGB colour. The other maps hold linear numbers.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Emissive | Self::SheenColor | Self::SpecularColor)
    }
}

/// Which of a [vertex](super::Vertex)'s two pairs of texture coordinates a map reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UvSet {
    /// `uv`
    #[default]
    First,
    /// `second_uv`
    Second,
}

/// A texture of a physically based material, and how it is laid on the surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureMap<T = Handle<Texture>> {
    /// The texture.
    pub texture: T,
    /// How the texture is sampled.
    pub sampler: Sampler,
    /// The texture coordinates that are read.
    pub uv_set: UvSet,
    /// Transforms those coordinates.
    pub matrix: TextureMatrix,
}

impl<T> TextureMap<T> {
    /// A map that repeats `texture` over the first texture coordinates.
    pub fn new(texture: T) -> Self {
        Self { texture, sampler: Sampler::DEFAULT, uv_set: UvSet::First, matrix: TextureMatrix::IDENTITY }
    }

    /// Returns the map with this sampler.
    #[must_use]
    pub fn with_sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }

    /// Returns the map, reading these texture coordinates.
    #[must_use]
    pub fn with_uv_set(self, uv_set: UvSet) -> Self {
        Self { uv_set, ..self }
    }

    /// Returns the map with this matrix.
    #[must_use]
    pub fn with_matrix(self, matrix: TextureMatrix) -> Self {
        Self { matrix, ..self }
    }
}

/// Grabs the texture.
impl From<&Handle<Texture>> for TextureMap {
    fn from(texture: &Handle<Texture>) -> Self {
        Self::new(texture.grab())
    }
}

impl<T> Default for Pbr<T> {
    fn default() -> Self {
        Self {
            metallic: 0.0,
            roughness: 0.5,
            base_color_uv_set: UvSet::First,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            emissive_strength: 1.0,
            ior: 1.5,
            specular: 1.0,
            specular_color: Color::WHITE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Color::BLACK,
            sheen_roughness: 0.0,
            anisotropy: 0.0,
            anisotropy_degrees: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_min_nm: 100.0,
            iridescence_max_nm: 400.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: Color::WHITE,
            attenuation_distance: 0.0,
            maps: Vec::new(),
        }
    }
}

/// Defines what treats all the plain fields of [`Pbr`] alike. The struct literal has no `..`, so a new field does not
/// compile until it is listed.
macro_rules! plain_fields {
    (scalars: $($scalar:ident)+; colors: $($color:ident)+;) => {
        impl<T> Pbr<T> {
            fn with_maps<U>(&self, maps: Vec<(MapKind, TextureMap<U>)>) -> Pbr<U> {
                let base_color_uv_set = self.base_color_uv_set;
                Pbr { $($scalar: self.$scalar,)+ $($color: self.$color,)+ base_color_uv_set, maps }
            }

            /// Every scalar, colour channel and element of a map's matrix.
            fn numbers(&self) -> impl Iterator<Item = f32> {
                let colors = [$(self.$color),+].into_iter().flat_map(Color::to_array);
                let columns = self.maps.iter().flat_map(|(_, map)| map.matrix.columns());
                [$(self.$scalar),+].into_iter().chain(colors).chain(columns.flat_map(|column| [column.x, column.y]))
            }
        }
    };
}

plain_fields! {
    scalars: metallic roughness normal_scale occlusion_strength emissive_strength ior specular clearcoat
        clearcoat_roughness clearcoat_normal_scale sheen_roughness anisotropy anisotropy_degrees iridescence
        iridescence_ior iridescence_min_nm iridescence_max_nm transmission thickness attenuation_distance;
    colors: specular_color sheen_color attenuation_color;
}

impl<T> Pbr<T> {
    /// The map of this kind, if there is one.
    pub fn map(&self, kind: MapKind) -> Option<&TextureMap<T>> {
        self.maps().find(|&(other, _)| other == kind).map(|(_, map)| map)
    }

    /// The map of this kind, for changing it.
    pub fn map_mut(&mut self, kind: MapKind) -> Option<&mut TextureMap<T>> {
        self.maps.iter_mut().find(|(other, _)| *other == kind).map(|(_, map)| map)
    }

    /// Sets the map of this kind, or with `None` removes it.
    pub fn set_map(&mut self, kind: MapKind, map: impl Into<Option<TextureMap<T>>>) {
        self.maps.retain(|&(other, _)| other != kind);
        if let Some(map) = map.into() {
            self.maps.insert(self.maps.partition_point(|&(other, _)| other < kind), (kind, map));
        }
    }

    /// The maps that are set, in the order of [`MapKind::ALL`].
    pub fn maps(&self) -> impl Iterator<Item = (MapKind, &TextureMap<T>)> {
        self.maps.iter().map(|(kind, map)| (*kind, map))
    }

    pub(super) fn maps_mut(&mut self) -> impl Iterator<Item = &mut TextureMap<T>> {
        self.maps.iter_mut().map(|(_, map)| map)
    }

    /// Whether light passes through any part of the surface. None passes through metal.
    pub(super) fn transmits(&self) -> bool {
        self.transmission > 0.0 && (self.metallic < 1.0 || self.map(MapKind::MetallicRoughness).is_some())
    }

    /// The share of the light that passes through the part of the surface where least does, whatever its maps hold.
    pub(super) fn least_transmission(&self) -> f32 {
        let has_map = self.map(MapKind::Transmission).is_some();
        if has_map { 0.0 } else { self.transmission.min(1.0) * (1.0 - self.metallic.max(0.0)) }
    }

    /// Whether what is seen through the surface is blurred by more than a fraction of a pixel.
    pub(crate) fn blurs_transmission(&self) -> bool {
        self.roughness > 0.05
    }

    /// The same values with no maps.
    pub(crate) fn without_maps<U>(&self) -> Pbr<U> {
        self.with_maps(Vec::new())
    }

    /// The same values, with each map's texture replaced by what `convert` makes of it.
    pub(crate) fn convert_textures<U, E>(
        &self,
        mut convert: impl FnMut(MapKind, &T) -> Result<U, E>,
    ) -> Result<Pbr<U>, E> {
        let maps = self.maps().map(|(kind, &TextureMap { ref texture, sampler, uv_set, matrix })| {
            Ok((kind, TextureMap { texture: convert(kind, texture)?, sampler, uv_set, matrix }))
        });
        Ok(self.with_maps(maps.collect::<Result<_, E>>()?))
    }
}

impl Finite for Pbr {
    fn is_all_finite(&self) -> bool {
        self.numbers().all(f32::is_finite)
    }
}

impl Pbr {
    /// Appends words that are equal only for equal values, and that own no texture. See `Material::key`.
    pub(super) fn append_key(&self, words: &mut Vec<u32>) {
        words.extend([self.base_color_uv_set as u32, self.maps.len() as u32]);
        words.extend(self.numbers().map(f32::to_bits));
        for (kind, &TextureMap { ref texture, sampler, uv_set, matrix: _ }) in self.maps() {
            let Sampler { filter, mipmaps, anisotropy, wrap_u, wrap_v } = sampler;
            words.extend([
                texture.registry_entry().index(),
                u32::from_le_bytes([kind as u8, uv_set as u8, wrap_u as u8, wrap_v as u8]),
                u32::from_le_bytes([filter as u8, mipmaps.into(), anisotropy, 0]),
            ]);
        }
    }
}
