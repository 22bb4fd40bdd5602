//! Autodesk FBX, binary and text, read by the `ufbx` crate.
//!
//! ufbx turns the scene to right-handed, Y-up metres, and folds pivots, geometric transforms and scale inheritance into
//! plain nodes. The modules here mirror that scene in X and copy it into [`ModelData`].

mod animations;
mod blend_shapes;
mod lengths;
mod lights_and_cameras;
mod materials;
mod meshes;
mod nodes;
mod parsing;
mod space;
mod textures;

use super::Omissions;
use super::budget::MemoryBudget;
use crate::base::Result;
use crate::io::{File, FileSystem};
use crate::mesh::model_data::ModelData;

/// What every step of the conversion reads.
struct Document<'a> {
    scene: &'a ufbx::Scene,
    file: &'a File,
    files: &'a FileSystem,
    budget: MemoryBudget,
    omissions: &'a Omissions,
}

impl Document<'_> {
    /// Whether Blender 2.80 or later wrote the file. Its materials are physically based, and its lights are in watts.
    fn is_from_modern_blender(&self) -> bool {
        /// The version of that Blender's exporter, 4.12.0, as ufbx packs it.
        const EXPORTER_VERSION: u32 = 4_012_000;
        let metadata = &self.scene.metadata;
        metadata.exporter == ufbx::Exporter::BlenderBinary && metadata.exporter_version >= EXPORTER_VERSION
    }
}

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<ModelData> {
    let scene = parsing::parse(file, files.limits())?;
    let budget = MemoryBudget::new(file.bytes().len(), files.limits());
    let document = Document { scene: &scene, file, files, budget, omissions };
    report_omissions(&scene, omissions);

    let mut model = ModelData::default();
    let tree = nodes::read(&document, &mut model)?;
    animations::read(&document, &tree, &mut model)?;
    Ok(model)
}

fn report_omissions(scene: &ufbx::Scene, omissions: &Omissions) {
    use ufbx::{SkinningMethod, WarningType};
    let is_dual_quaternion = |skin: &ufbx::SkinDeformer| {
        matches!(skin.skinning_method, SkinningMethod::DualQuaternion | SkinningMethod::BlendedDqLinear)
    };
    let has_warning = |kind| scene.metadata.warnings.iter().any(|warning| warning.type_ == kind);
    let features = [
        (!scene.nurbs_surfaces.is_empty(), "NURBS surfaces"),
        (!scene.line_curves.is_empty() || !scene.nurbs_curves.is_empty(), "curves"),
        (scene.meshes.iter().any(|mesh| mesh.num_vertices > 0 && mesh.num_faces == 0), "meshes that have no faces"),
        (!scene.cache_deformers.is_empty(), "geometry caches"),
        (scene.skin_deformers.iter().any(|skin| is_dual_quaternion(skin)), "dual quaternion skinning"),
        (scene.meshes.iter().any(|mesh| mesh.skin_deformers.len() > 1), "a mesh's second skin"),
        (has_warning(WarningType::IndexClamped), "indices that are out of range"),
        (has_warning(WarningType::TruncatedArray), "the ends of arrays that are cut short"),
    ];
    for (is_used, what) in features {
        if is_used {
            omissions.add(what);
        }
    }
}
