//! The factory and the saver of a level-of-detail node. To Irrlicht it is a mesh node that shows the nearest level.

use crate::base::Result;
use crate::irr::assets::{shapes, stored};
use crate::irr::{Attributes, LoadContext, SaveContext};
use crate::nodes::{LodLevel, LodMeshNode};

/// A mesh node that has this attribute is a level-of-detail node.
pub(super) const LEVEL_COUNT: &str = "ml:LodLevels";

/// The attributes that name a mesh. The levels after the first have them under numbered names.
const MESH_ATTRIBUTES: [(&str, &str); 2] = [("Mesh", "ml:LodMesh"), (shapes::ATTRIBUTE, "ml:LodShape")];

/// The attribute that names the stored material of one mesh buffer of a level.
fn material_attribute(level: impl std::fmt::Display, buffer: usize) -> String {
    format!("ml:LodMaterial{level}_{buffer}")
}

pub(super) fn save(context: &SaveContext<'_>, node: &LodMeshNode, attributes: &mut Attributes) -> Result<()> {
    let levels = node.levels();
    attributes.set(LEVEL_COUNT, levels.len() as u32);
    for (index, level) in levels.iter().enumerate() {
        // A file holds only finite numbers.
        attributes.set(&format!("ml:LodDistance{index}"), level.max_distance.min(f32::MAX));
        if index == 0 {
            context.set_mesh(&level.mesh, attributes)?;
        } else {
            let mut of_mesh = Attributes::new();
            context.set_mesh(&level.mesh, &mut of_mesh)?;
            for (name, prefix) in MESH_ATTRIBUTES {
                if let Some(text) = of_mesh.text(name) {
                    attributes.set(&format!("{prefix}{index}"), text);
                }
            }
        }
        // The nearest level needs these too. Otherwise its materials load as the node's, which replace every level's.
        for (buffer, material) in stored::save_mesh_materials(context, &level.mesh)?.into_iter().enumerate() {
            attributes.set(&material_attribute(index, buffer), material);
        }
    }
    Ok(())
}

pub(super) fn create(context: &LoadContext<'_>, attributes: &Attributes) -> Result<LodMeshNode> {
    let mut levels = Vec::new();
    for index in 0..attributes.get_or(LEVEL_COUNT, 0)? {
        let Some(distance) = attributes.get::<f32>(&format!("ml:LodDistance{index}"))? else {
            context.warn(format!("the levels of detail from number {index} on have no distance, and are left out"));
            break;
        };
        let mut of_mesh = Attributes::new();
        for (name, prefix) in MESH_ATTRIBUTES {
            if let Some(text) = attributes.text(&format!("{prefix}{index}")) {
                of_mesh.set(name, text);
            }
        }
        let mesh = context.mesh_of(if index == 0 { attributes } else { &of_mesh })?;
        let buffers = 0..mesh.buffers().len();
        let materials: Vec<_> =
            buffers.map_while(|buffer| attributes.text(&material_attribute(index, buffer))).collect();
        let mesh = stored::load_mesh_materials(context, mesh, &materials)?;
        levels.push(LodLevel::new(&mesh, if distance == f32::MAX { f32::INFINITY } else { distance }));
    }
    Ok(context.scene().add_lod_mesh(&levels))
}
