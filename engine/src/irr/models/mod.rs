//! Models in scene files. A model is saved as the path of its file, and its nodes are parts, as a factory's are: only
//! those that were changed get a record.
//!
//! A node that has left its place in the model is saved whole, where it now is. `links.rs` gives it back to its model.

pub(super) mod deformed;
pub(super) mod links;
pub(super) mod root;
mod transform_parts;

use super::{Attributes, LoadContext};
use crate::base::Result;
use crate::nodes::{DeformedMesh, ModelNode};
use crate::scene::SceneNode;

/// While this lives, models show the pose that they would have with no clip.
pub(super) struct BasePoses(Vec<ModelNode>);

/// Takes the clips off the nodes of all the models at or below `top`. What a clip has moved is no change to be saved,
/// because the saved mixer moves it again.
pub(super) fn show_base_poses(top: &SceneNode) -> BasePoses {
    let mut models = BasePoses(Vec::new());
    for node in [top.grab()].into_iter().chain(top.descendants()) {
        if let Some(model) = node.as_model()
            && model.show_base_pose(true)
        {
            models.0.push(model);
        }
    }
    models
}

impl Drop for BasePoses {
    fn drop(&mut self) {
        for model in &self.0 {
            model.show_base_pose(false);
        }
    }
}

/// Applies the saved settings of a kind that refers to the other nodes of its model, and so cannot be swapped for a new
/// one. Returns `false` if `node` has no such kind.
pub(super) fn load_in_place(
    context: &LoadContext<'_>,
    node: &SceneNode,
    type_name: &str,
    attributes: &Attributes,
) -> Result<bool> {
    if let Some(model) = node.as_model().filter(|_| type_name == root::TYPE_NAME) {
        model.reset_playback_and_variant()?;
        root::load_state(context, &model, attributes)?;
    } else if let Some(part) = node.downcast::<DeformedMesh>().filter(|_| type_name == deformed::TYPE_NAME) {
        deformed::load_overrides(&part, attributes)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
