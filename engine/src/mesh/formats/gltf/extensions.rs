//! The glTF extensions that are read. Any other is an error if the file requires it, and otherwise an omission.

use crate::base::{Error, ErrorKind, Result};
use crate::io::Json;
use crate::mesh::formats::Omissions;

const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// The extensions that hold only facts about the file, such as its author. Nothing is lost by passing over them.
const METADATA: &[&str] = &["KHR_xmp", "KHR_xmp_json_ld"];

/// Checks the document's version and its `extensionsRequired`, and reports its other extensions that are not read.
pub(super) fn check(root: Json<'_>, omissions: &Omissions) -> Result<()> {
    let unsupported = |json: Json<'_>, cause: String| Err(json.locate(Error::new(ErrorKind::Unsupported, cause)));
    let version = root.get("asset").get("version");
    if version.text()?.split('.').next() != Some("2") {
        return unsupported(version, format!("this is glTF {}, and only 2 is read", version.text()?));
    }
    for extension in root.get("extensionsRequired").items()? {
        if !SUPPORTED.contains(&extension.text()?) {
            return unsupported(extension, format!("the extension {} is needed, but is not read", extension.text()?));
        }
    }
    for name in used(root).filter(|name| !SUPPORTED.contains(name) && !METADATA.contains(name)) {
        omissions.add(&format!("the extension {name:.60}"));
    }
    Ok(())
}

/// The names in `extensionsUsed`. The list need not be well formed.
pub(super) fn used(root: Json<'_>) -> impl Iterator<Item = &str> {
    root.get("extensionsUsed").value().as_array().into_iter().flatten().filter_map(|name| name.as_str())
}
