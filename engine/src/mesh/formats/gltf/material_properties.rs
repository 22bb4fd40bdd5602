//! Where a glTF material keeps its factors and maps. The material reader and animation pointers share these tables.

use super::json::{color_of, unbounded_color_of};
use crate::mesh::MaterialData;
use crate::mesh::model_data::MaterialValue;
use crate::video::{MapKind, Pbr};

/// A number or a colour of a material.
pub(super) struct Factor {
    /// The JSON pointer from the material.
    pub(super) path: &'static str,
    pub(super) value: MaterialValue,
    /// Its length is how many numbers the factor has.
    pub(super) default: &'static [f32],
    pub(super) set: fn(&mut MaterialData, &[f32]),
}

/// The physically based part of `material`, which is added if there is none.
pub(super) fn pbr(material: &mut MaterialData) -> &mut Pbr<String> {
    material.pbr.get_or_insert_default()
}

/// A row for one number, which is clamped to a range and stored in a field of [`Pbr`].
macro_rules! scalar {
    ($path:literal, $value:ident, $default:literal, $field:ident, $min:expr, $max:expr) => {
        Factor {
            path: $path,
            value: MaterialValue::$value,
            default: &[$default],
            set: |material, numbers| pbr(material).$field = numbers[0].clamp($min, $max),
        }
    };
}

const MAX: f32 = f32::MAX;

#[rustfmt::skip]
pub(super) const FACTORS: &[Factor] = &[
    Factor {
        path: "pbrMetallicRoughness/baseColorFactor",
        value: MaterialValue::BaseColor,
        default: &[1.0; 4],
        set: |material, numbers| material.color = color_of(numbers),
    },
    Factor {
        path: "emissiveFactor",
        value: MaterialValue::Emissive,
        default: &[0.0; 3],
        set: |material, numbers| material.emissive = unbounded_color_of(numbers),
    },
    Factor {
        path: "alphaCutoff",
        value: MaterialValue::AlphaCutoff,
        default: &[0.5],
        set: |material, numbers| material.alpha_cutoff = numbers[0].max(0.0),
    },
    Factor {
        path: "extensions/KHR_materials_specular/specularColorFactor",
        value: MaterialValue::SpecularColor,
        default: &[1.0; 3],
        set: |material, numbers| pbr(material).specular_color = unbounded_color_of(numbers),
    },
    Factor {
        path: "extensions/KHR_materials_sheen/sheenColorFactor",
        value: MaterialValue::SheenColor,
        default: &[0.0; 3],
        set: |material, numbers| pbr(material).sheen_color = color_of(numbers),
    },
    Factor {
        path: "extensions/KHR_materials_volume/attenuationColor",
        value: MaterialValue::AttenuationColor,
        default: &[1.0; 3],
        set: |material, numbers| pbr(material).attenuation_color = color_of(numbers),
    },
    Factor {
        path: "extensions/KHR_materials_anisotropy/anisotropyRotation",
        value: MaterialValue::AnisotropyRotation,
        default: &[0.0],
        set: |material, numbers| pbr(material).anisotropy_degrees = (numbers[0] % std::f32::consts::TAU).to_degrees(),
    },
    scalar!("pbrMetallicRoughness/metallicFactor", Metallic, 1.0, metallic, 0.0, 1.0),
    scalar!("pbrMetallicRoughness/roughnessFactor", Roughness, 1.0, roughness, 0.0, 1.0),
    scalar!("normalTexture/scale", NormalScale, 1.0, normal_scale, -MAX, MAX),
    scalar!("occlusionTexture/strength", OcclusionStrength, 1.0, occlusion_strength, 0.0, 1.0),
    scalar!("extensions/KHR_materials_emissive_strength/emissiveStrength",
        EmissiveStrength, 1.0, emissive_strength, 0.0, MAX),
    scalar!("extensions/KHR_materials_ior/ior", Ior, 1.5, ior, 0.0, MAX),
    scalar!("extensions/KHR_materials_specular/specularFactor", Specular, 1.0, specular, 0.0, 1.0),
    scalar!("extensions/KHR_materials_clearcoat/clearcoatFactor", Clearcoat, 0.0, clearcoat, 0.0, 1.0),
    scalar!("extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor",
        ClearcoatRoughness, 0.0, clearcoat_roughness, 0.0, 1.0),
    scalar!("extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale",
        ClearcoatNormalScale, 1.0, clearcoat_normal_scale, -MAX, MAX),
    scalar!("extensions/KHR_materials_sheen/sheenRoughnessFactor", SheenRoughness, 0.0, sheen_roughness, 0.0, 1.0),
    scalar!("extensions/KHR_materials_anisotropy/anisotropyStrength", Anisotropy, 0.0, anisotropy, 0.0, 1.0),
    scalar!("extensions/KHR_materials_iridescence/iridescenceFactor", Iridescence, 0.0, iridescence, 0.0, 1.0),
    scalar!("extensions/KHR_materials_iridescence/iridescenceIor", IridescenceIor, 1.3, iridescence_ior, 1.0, MAX),
    scalar!("extensions/KHR_materials_iridescence/iridescenceThicknessMinimum",
        IridescenceMinThickness, 100.0, iridescence_min_nm, 0.0, MAX),
    scalar!("extensions/KHR_materials_iridescence/iridescenceThicknessMaximum",
        IridescenceMaxThickness, 400.0, iridescence_max_nm, 0.0, MAX),
    scalar!("extensions/KHR_materials_transmission/transmissionFactor", Transmission, 0.0, transmission, 0.0, 1.0),
    scalar!("extensions/KHR_materials_volume/thicknessFactor", Thickness, 0.0, thickness, 0.0, MAX),
    scalar!("extensions/KHR_materials_volume/attenuationDistance",
        AttenuationDistance, 0.0, attenuation_distance, 0.0, MAX),
];

/// The JSON pointer from a material to the `textureInfo` of its base colour.
pub(super) const BASE_COLOR_MAP: &str = "pbrMetallicRoughness/baseColorTexture";

/// The JSON pointer from a material to the `textureInfo` of each other map, in the order of [`MapKind::ALL`].
pub(super) const MAPS: [(MapKind, &str); 16] = [
    (MapKind::Normal, "normalTexture"),
    (MapKind::MetallicRoughness, "pbrMetallicRoughness/metallicRoughnessTexture"),
    (MapKind::Emissive, "emissiveTexture"),
    (MapKind::Occlusion, "occlusionTexture"),
    (MapKind::Transmission, "extensions/KHR_materials_transmission/transmissionTexture"),
    (MapKind::Thickness, "extensions/KHR_materials_volume/thicknessTexture"),
    (MapKind::Clearcoat, "extensions/KHR_materials_clearcoat/clearcoatTexture"),
    (MapKind::ClearcoatRoughness, "extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture"),
    (MapKind::ClearcoatNormal, "extensions/KHR_materials_clearcoat/clearcoatNormalTexture"),
    (MapKind::SheenColor, "extensions/KHR_materials_sheen/sheenColorTexture"),
    (MapKind::SheenRoughness, "extensions/KHR_materials_sheen/sheenRoughnessTexture"),
    (MapKind::Specular, "extensions/KHR_materials_specular/specularTexture"),
    (MapKind::SpecularColor, "extensions/KHR_materials_specular/specularColorTexture"),
    (MapKind::Anisotropy, "extensions/KHR_materials_anisotropy/anisotropyTexture"),
    (MapKind::Iridescence, "extensions/KHR_materials_iridescence/iridescenceTexture"),
    (MapKind::IridescenceThickness, "extensions/KHR_materials_iridescence/iridescenceThicknessTexture"),
];
