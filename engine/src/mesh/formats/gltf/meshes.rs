//! glTF meshes: their primitives, and the materials that each has by default and under `KHR_materials_variants`.

use super::document::Document;
use super::json::{extension, name_of};
use super::materials::{Materials, VertexNeeds};
use super::primitives::Primitive;
use crate::base::Result;
use crate::io::Json;
use crate::mesh::model_data::{ModelMeshData, VariantMaterial};

const VARIANTS_EXTENSION: &str = "KHR_materials_variants";

/// The names of the document's material variants.
pub(super) fn variant_names(root: Json<'_>) -> Result<Vec<String>> {
    extension(root, VARIANTS_EXTENSION).get("variants").list(|variant| name_of(variant).map(str::to_owned))
}

/// How many morph targets `mesh` has.
pub(super) fn target_count(mesh: Json<'_>) -> Result<usize> {
    let counts = mesh.get("primitives").list(|primitive| Ok(primitive.get("targets").items()?.len()))?;
    Ok(counts.into_iter().max().unwrap_or(0))
}

/// Reads a mesh. Its skin weights are read if it has a skin of `joints` joints.
pub(super) fn read(
    document: &Document<'_>,
    json: Json<'_>,
    joints: Option<usize>,
    variant_count: usize,
    materials: &mut Materials,
) -> Result<ModelMeshData> {
    let mut mesh = ModelMeshData { name: name_of(json)?.to_owned(), ..ModelMeshData::default() };
    for json in json.get("primitives").items()? {
        let Some(mut primitive) = Primitive::read(document, json)? else { continue };
        let own = materials.find(document, json.get("material"))?;
        let mut needs: VertexNeeds = own.needs;
        for mapping in extension(json, VARIANTS_EXTENSION).get("mappings").items()? {
            let material = materials.find(document, mapping.get("material"))?;
            if !needs.merge(material.needs) {
                document.omissions.add("a third set of texture coordinates");
            }
            for reference in mapping.get("variants").items()? {
                let variant = reference.count()?;
                if variant >= variant_count {
                    return Err(reference.error(format!("there is no variants[{variant}]")));
                }
                let part = mesh.parts.len();
                mesh.variant_materials.push(VariantMaterial { variant, part, material: material.index });
            }
        }
        primitive.part.material = Some(own.index);
        primitive.read_shading(needs)?;
        primitive.read_targets(needs)?;
        if let Some(joints) = joints {
            primitive.read_influences(joints)?;
        }
        mesh.parts.push(primitive.part);
    }
    Ok(mesh)
}
