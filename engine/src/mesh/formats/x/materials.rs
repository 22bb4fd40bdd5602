//! The `Material` data object of an X file.

use super::reader::{Child, ObjectReader};
use crate::base::Result;
use crate::mesh::MaterialData;
use crate::mesh::formats::Omissions;
use crate::video::MaterialType;

/// Reads the body of a `Material`, up to and including its closing brace.
pub(super) fn read_material(
    objects: &mut ObjectReader<'_>,
    name: String,
    omissions: &Omissions,
) -> Result<MaterialData> {
    let diffuse = objects.rgba()?;
    let shininess = objects.float()?.clamp(0.0, 128.0);
    let specular = objects.rgb()?;
    let emissive = objects.rgb()?;
    let mut texture = None;
    while let Some(child) = objects.next_child()? {
        let Child::Object { template, .. } = child else { continue };
        if template == "texturefilename" && texture.is_none() {
            // Exporters disagree on whether a backslash is doubled.
            texture = Some(objects.string()?.replace(r"\\", r"\")).filter(|path| !path.is_empty());
        } else if template.ends_with("filename") {
            omissions.add("the maps of a material after its first texture");
        } else if template == "effectinstance" {
            omissions.add("effects");
        }
        objects.skip_rest()?;
    }
    let name = (!name.is_empty()).then_some(name);
    // Exporters that do not support alpha leave it at 0, so 0 counts as opaque.
    let is_blended = diffuse.a > 0.0 && diffuse.a < 1.0;
    let material_type = if is_blended { MaterialType::VertexAlpha } else { MaterialType::Solid };
    Ok(MaterialData { name, texture, material_type, diffuse, shininess, specular, emissive, ..MaterialData::default() })
}
