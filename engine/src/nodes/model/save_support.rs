//! What the loader and the saver of scene files need from a model.

use super::build::bind_deformed_parts;
use super::{ClipOverride, ModelLink, ModelNode};
use crate::base::Result;
use crate::nodes::AnimatedMesh;
use crate::nodes::mixer::Mixer;
use crate::nodes::pose_job::PoseStatus;
use crate::scene::SceneNode;

impl ModelNode {
    /// The copy's node for each node of the model's layout, wherever that node now is.
    pub(crate) fn linked_nodes(&self) -> Vec<Option<SceneNode>> {
        self.read_link(|link| (0..link.nodes.len()).map(|index| link.node(index)).collect()).unwrap_or_default()
    }

    /// Makes `nodes` the copy's [linked nodes](Self::linked_nodes), and binds the skins to them. The list must be as
    /// long as the model's layout.
    pub(crate) fn relink_nodes(&self, nodes: &[Option<SceneNode>]) {
        let Some(model) = self.model() else { return };
        _ = self.with_mut_untracked(|kind| {
            if let Some(link) = &mut kind.model {
                link.nodes = nodes.iter().map(|node| node.as_ref().map(SceneNode::downgrade)).collect();
            }
        });
        bind_deformed_parts(&model, self, nodes);
    }

    /// Takes what the clips have done off the nodes, or puts it back. Returns whether that was a change.
    pub(crate) fn show_base_pose(&self, shows_base: bool) -> bool {
        if shows_base {
            self.pose_for_reading();
        }
        let has_changed = self.with_mut_untracked(|kind| {
            kind.model.as_mut().is_some_and(|link| std::mem::replace(&mut link.shows_base, shows_base) != shows_base)
        });
        self.publish_model_pose();
        has_changed.unwrap_or(false)
    }

    pub(crate) fn clip_overrides(&self) -> Vec<ClipOverride> {
        self.read_link(ModelLink::clip_overrides).unwrap_or_default()
    }

    /// The overrides take effect in [`resample_clips`](Self::resample_clips).
    pub(crate) fn set_loaded_overrides(&self, overrides: Vec<ClipOverride>) {
        _ = self.with_mut_untracked(|kind| {
            if let Some(link) = &mut kind.model {
                link.loaded_overrides = overrides;
            }
        });
    }

    /// Samples the clips again, so that one which stands still replaces what a load has set on its nodes, except for
    /// the loaded overrides.
    pub(crate) fn resample_clips(&self) {
        let edits = self.edits();
        self.edit(|_| {});
        self.edit_flags(|flags| *flags = edits);
        if self.read_link(|link| link.loaded_overrides.is_empty()).unwrap_or(true) {
            return;
        }
        self.pose_on_demand();
        _ = self.with_mut_untracked(|kind| {
            if let AnimatedMesh { model: Some(link), pose: Some(pose), posing, .. } = kind {
                link.apply_loaded_overrides(&mut pose.buffers.locals);
                posing.status = PoseStatus::NeedsSolving;
            }
        });
        self.pose_on_demand();
    }

    /// Returns to what a new copy has: nothing playing, no drives and the default materials.
    pub(crate) fn reset_playback_and_variant(&self) -> Result<()> {
        self.edit(|kind| {
            kind.mixer = Mixer::new();
            kind.joint_overrides.clear();
            kind.morph_overrides.clear();
        });
        self.set_variant(None)
    }
}
