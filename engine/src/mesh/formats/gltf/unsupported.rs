//! glTF features that the engine does not support. A required one is an error, and any other is reported as an
//! omission.

use crate::base::{Error, ErrorKind, Result};
use crate::io::Json;
use crate::mesh::formats::Omissions;

const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "EXT_texture_webp",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Extensions that can be ignored with no change in appearance: metadata, and compression that comes with an
/// uncompressed fallback unless it is required.
const HARMLESS_EXTENSIONS: [&str; 6] = [
    "EXT_meshopt_compression",
    "FB_ngon_encoding",
    "KHR_draco_mesh_compression",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_lod",
];

const LIGHTS_EXTENSION: &str = "KHR_lights_punctual";

/// Checks the document's version and its `extensionsRequired`.
pub(super) fn check_required_features(root: Json<'_>) -> Result<()> {
    let unsupported = |json: Json<'_>, cause: String| Err(json.locate(Error::new(ErrorKind::Unsupported, cause)));
    let version = root.get("asset").get("version");
    if version.text()?.split('.').next() != Some("2") {
        return unsupported(version, format!("this is glTF {}, and only 2 is read", version.text()?));
    }
    for extension in root.get("extensionsRequired").items()? {
        if !SUPPORTED_EXTENSIONS.contains(&extension.text()?) {
            return unsupported(extension, format!("the extension {} is needed, but is not read", extension.text()?));
        }
    }
    Ok(())
}

/// Reports unsupported optional extensions and lights. It never fails: what is not read need not be well formed.
pub(super) fn report_document(root: Json<'_>, omissions: &Omissions) {
    for name in root.get("extensionsUsed").items().into_iter().flatten().filter_map(|name| name.text().ok()) {
        if !SUPPORTED_EXTENSIONS.contains(&name) && !HARMLESS_EXTENSIONS.contains(&name) && name != LIGHTS_EXTENSION {
            omissions.add(&format!("the extension {name:.60}"));
        }
    }
    for node in root.get("nodes").items().into_iter().flatten() {
        if node.get("extensions").get(LIGHTS_EXTENSION).present().is_some() {
            omissions.add("lights");
        }
    }
}

/// Reports the physically based properties of a lit material. An unlit material uses none of them.
pub(super) fn report_material(material: Json<'_>, omissions: &Omissions) {
    let metallic = material.get("pbrMetallicRoughness");
    let glossy = material.get("extensions").get("KHR_materials_pbrSpecularGlossiness");
    let maps = [
        (material.get("normalTexture"), "normal maps"),
        (material.get("occlusionTexture"), "occlusion maps"),
        (material.get("emissiveTexture"), "emissive maps"),
        (metallic.get("metallicRoughnessTexture"), "metal and roughness"),
        (glossy.get("specularGlossinessTexture"), "specular and glossiness maps"),
    ];
    for (map, what) in maps {
        if map.present().is_some() {
            omissions.add(what);
        }
    }
    let is_metal = metallic.get("metallicFactor").float_or(1.0).is_ok_and(|metal| metal > 0.0);
    // `metallicFactor` defaults to 1, but a material that gives neither factor comes from a tool that knows only
    // colours.
    let has_factor = ["metallicFactor", "roughnessFactor"].into_iter().any(|key| metallic.get(key).present().is_some());
    if is_metal && has_factor && glossy.present().is_none() {
        omissions.add("metal and roughness");
    }
}
