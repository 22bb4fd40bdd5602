//! Checks a parser's [`ModelData`] once, so that what builds on it can index without checks.

use std::ops::Range;

use super::MeshPart;
use super::model_data::{LightValue, MaterialValue, ModelData, ModelMeshData, ValueTarget};
use super::rig::require;
use super::rig_contents::validate_track;
use crate::base::Result;
use crate::video::Topology;

/// What a mesh asks of each node that shows it.
#[derive(Default)]
struct MeshNeeds {
    bindings: usize,
    morph_weights: usize,
}

impl ModelData {
    /// Checks every index and range, the order of the nodes, and the keys of every track.
    pub(crate) fn validate(&self) -> Result<()> {
        let needs = self.meshes.iter().map(|mesh| self.validate_mesh(mesh)).collect::<Result<Vec<_>>>()?;
        for (index, node) in self.nodes.iter().enumerate() {
            require(node.parent < Some(index), "a node comes before its parent")?;
            require(node.mesh < Some(self.meshes.len()), "a node shows a mesh that is not there")?;
            require(node.skin < Some(self.skins.len()), "a node uses a skin that is not there")?;
            require(self.has_channels(&node.morph_weights), "a node has morph weights that are not there")?;
            if let Some(needs) = node.mesh.map(|mesh| &needs[mesh]) {
                let fits_skin = node.skin.is_none_or(|skin| needs.bindings <= self.skins[skin].len());
                require(fits_skin, "a weight is for a joint that the skin does not have")?;
                require(needs.morph_weights <= node.morph_weights.len(), "a morph target has no weight")?;
            }
        }
        for binding in self.skins.iter().flatten() {
            require(binding.joint < self.nodes.len(), "a skin uses a joint that is not there")?;
        }
        for value in &self.animated_values {
            let fits = self.has_channels(&value.channels) && value.channels.len() == value.target.channel_count();
            require(fits && self.has_target(value.target), "an animation changes a value that is not there")?;
        }
        for animation in &self.animations {
            require(animation.duration.is_finite(), "an animation has no length")?;
            for track in &animation.tracks {
                validate_track(track, self.nodes.len(), self.weights.len())?;
            }
        }
        Ok(())
    }

    fn validate_mesh(&self, mesh: &ModelMeshData) -> Result<MeshNeeds> {
        let mut needs = MeshNeeds::default();
        for part in &mesh.parts {
            require(part.material < Some(self.materials.len()), "a part uses a material that is not there")?;
            validate_geometry(part)?;
            for influence in &part.influences {
                needs.bindings = needs.bindings.max((influence.binding as usize).saturating_add(1));
            }
            for target in &part.morph_targets {
                needs.morph_weights = needs.morph_weights.max(target.weight.saturating_add(1));
            }
        }
        for mapping in &mesh.variant_materials {
            let exists = mapping.variant < self.variants.len()
                && mapping.part < mesh.parts.len()
                && mapping.material < self.materials.len();
            require(exists, "a material variant refers to something that is not there")?;
        }
        Ok(needs)
    }

    fn has_channels(&self, channels: &Range<usize>) -> bool {
        self.weights.get(channels.clone()).is_some()
    }

    fn has_target(&self, target: ValueTarget) -> bool {
        match target {
            ValueTarget::Material { material, .. } => material < self.materials.len(),
            ValueTarget::Light { node, .. } => self.nodes.get(node).is_some_and(|node| node.light.is_some()),
            ValueTarget::Camera { node, .. } => self.nodes.get(node).is_some_and(|node| node.camera.is_some()),
            ValueTarget::Visibility { node } => node < self.nodes.len(),
        }
    }
}

impl ValueTarget {
    fn channel_count(self) -> usize {
        use MaterialValue::{AttenuationColor, BaseColor, Emissive, SheenColor, SpecularColor, TextureTransform};
        match self {
            Self::Material { value: TextureTransform(_), .. } => 5,
            Self::Material { value: BaseColor, .. } => 4,
            Self::Material { value: Emissive | SpecularColor | SheenColor | AttenuationColor, .. }
            | Self::Light { value: LightValue::Color, .. } => 3,
            Self::Material { .. } | Self::Light { .. } | Self::Camera { .. } | Self::Visibility { .. } => 1,
        }
    }
}

fn validate_geometry(part: &MeshPart) -> Result<()> {
    let count = part.vertices.len();
    let corners = match part.topology {
        Topology::Triangles => 3,
        Topology::Lines => 2,
        Topology::Points => 1,
    };
    require(part.indices.len().is_multiple_of(corners), "a part's last triangle or line is not whole")?;
    require(part.indices.iter().all(|&index| (index as usize) < count), "a part uses a vertex that is not there")?;
    for influence in &part.influences {
        let is_valid = (influence.vertex as usize) < count && influence.weight.is_finite();
        require(is_valid, "a weight is for a vertex that is not there")?;
    }
    for target in &part.morph_targets {
        let fits = target.positions.len() == count
            && [0, count].contains(&target.normals.len())
            && [0, count].contains(&target.tangents.len());
        require(fits, "a morph target does not fit its mesh")?;
    }
    Ok(())
}
