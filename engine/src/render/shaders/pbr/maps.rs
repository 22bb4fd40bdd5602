//! The names of a physically based material's textures in GLSL, and the code that reads each.

use crate::graphics::{MapKind, Material, Pbr, Sampler, Texture, TextureMatrix, UvSet};

/// One of the textures that a physically based material may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MapSlot {
    BaseColor,
    Map(MapKind),
}

pub(crate) struct MapNames {
    /// What the names of the map's macros start with.
    pub(super) prefix: &'static str,
    pub(crate) sampler: &'static str,
    pub(crate) matrix: &'static str,
}

/// A material's texture, and how it is laid on the surface.
#[derive(Clone, Copy)]
pub(crate) struct MapUse<'a> {
    pub(crate) slot: MapSlot,
    pub(crate) texture: &'a Texture,
    pub(crate) sampler: Sampler,
    pub(crate) matrix: TextureMatrix,
    pub(super) uv_set: UvSet,
}

/// A set of slots, with a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct SlotSet(u32);

/// Which maps a shader reads, and how.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct MapsVariant {
    pub(super) present: SlotSet,
    pub(super) second_uv: SlotSet,
    pub(super) transformed: SlotSet,
    /// Those whose colours must be divided by their alpha.
    pub(super) premultiplied: SlotSet,
}

impl MapSlot {
    pub(crate) fn names(self) -> MapNames {
        macro_rules! names {
            ($prefix:literal, $name:literal) => {
                MapNames {
                    prefix: $prefix,
                    sampler: concat!("u_", $name, "_map"),
                    matrix: concat!("u_", $name, "_matrix"),
                }
            };
        }
        let Self::Map(kind) = self else { return names!("BASE_COLOR", "base_color") };
        match kind {
            MapKind::Normal => names!("NORMAL", "normal"),
            MapKind::MetallicRoughness => names!("METALLIC_ROUGHNESS", "metallic_roughness"),
            MapKind::Emissive => names!("EMISSIVE", "emissive"),
            MapKind::Occlusion => names!("OCCLUSION", "occlusion"),
            MapKind::Transmission => names!("TRANSMISSION", "transmission"),
            MapKind::Thickness => names!("THICKNESS", "thickness"),
            MapKind::Clearcoat => names!("CLEARCOAT", "clearcoat"),
            MapKind::ClearcoatRoughness => names!("CLEARCOAT_ROUGHNESS", "clearcoat_roughness"),
            MapKind::ClearcoatNormal => names!("CLEARCOAT_NORMAL", "clearcoat_normal"),
            MapKind::SheenColor => names!("SHEEN_COLOR", "sheen_color"),
            MapKind::SheenRoughness => names!("SHEEN_ROUGHNESS", "sheen_roughness"),
            MapKind::Specular => names!("SPECULAR", "specular"),
            MapKind::SpecularColor => names!("SPECULAR_COLOR", "specular_color"),
            MapKind::Anisotropy => names!("ANISOTROPY", "anisotropy"),
            MapKind::Iridescence => names!("IRIDESCENCE", "iridescence"),
            MapKind::IridescenceThickness => names!("IRIDESCENCE_THICKNESS", "iridescence_thickness"),
        }
    }

    pub(crate) fn is_srgb(self) -> bool {
        match self {
            Self::BaseColor => true,
            Self::Map(kind) => kind.is_srgb(),
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        std::iter::once(Self::BaseColor).chain(MapKind::ALL.iter().copied().map(Self::Map))
    }

    fn bit(self) -> u32 {
        match self {
            Self::BaseColor => 1,
            Self::Map(kind) => 2 << kind as u32,
        }
    }
}

impl<'a> MapUse<'a> {
    /// The base colour texture, and then the maps in the order of `MapKind::ALL`. A map with no usable file is left
    /// out, because its white placeholder would tilt every normal.
    pub(crate) fn all_of(material: &'a Material, pbr: &'a Pbr) -> impl Iterator<Item = Self> {
        let base_color = material.texture.as_deref().map(|texture| Self {
            slot: MapSlot::BaseColor,
            texture,
            sampler: material.sampler,
            matrix: material.texture_matrix,
            uv_set: pbr.base_color_uv_set,
        });
        let maps = pbr.maps().filter(|(_, map)| !map.texture.is_placeholder.get());
        base_color.into_iter().chain(maps.map(|(kind, map)| Self {
            slot: MapSlot::Map(kind),
            texture: &map.texture,
            sampler: map.sampler,
            matrix: map.matrix,
            uv_set: map.uv_set,
        }))
    }
}

impl SlotSet {
    pub(super) fn contains(self, slot: MapSlot) -> bool {
        self.0 & slot.bit() != 0
    }

    pub(super) fn insert_if(&mut self, slot: MapSlot, condition: bool) {
        if condition {
            self.0 |= slot.bit();
        }
    }
}

impl MapsVariant {
    pub(super) fn has(self, kind: MapKind) -> bool {
        self.present.contains(MapSlot::Map(kind))
    }

    pub(super) fn reads_first_uv(self) -> bool {
        self.present != self.second_uv
    }

    pub(super) fn reads_second_uv(self) -> bool {
        self.second_uv != SlotSet::default()
    }

    /// The GLSL expression for a map's texture coordinates.
    pub(super) fn uv_expression(self, slot: MapSlot) -> String {
        let uv = if self.second_uv.contains(slot) { "v_second_uv" } else { "v_uv" };
        if self.transformed.contains(slot) {
            format!("vec2({} * vec3({uv}, 1.0))", slot.names().matrix)
        } else {
            uv.to_owned()
        }
    }

    /// For each slot, the macros `NAME_MAP`, which is 0 or 1, and `NAME_TEXEL`, with the uniforms that this needs.
    pub(super) fn declarations(self) -> String {
        MapSlot::all().map(|slot| self.declaration(slot)).collect()
    }

    fn declaration(self, slot: MapSlot) -> String {
        let MapNames { prefix, sampler, matrix } = slot.names();
        if !self.present.contains(slot) {
            return format!("#define {prefix}_MAP 0\n#define {prefix}_TEXEL vec4(1.0)\n");
        }
        let convert = if self.premultiplied.contains(slot) { "unpremultiply_texel" } else { "" };
        let uv = self.uv_expression(slot);
        format!(
            "uniform sampler2D {sampler};\nuniform mat3 {matrix};\n\
             #define {prefix}_MAP 1\n#define {prefix}_TEXEL {convert}(texture({sampler}, {uv}))\n"
        )
    }
}
