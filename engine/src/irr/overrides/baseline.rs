//! Recording what a factory created, and comparing a node with that baseline when it is saved.
//!
//! A baseline identifies nodes and animators by id and never by handle, so it changes no reference count.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::part_names::PartNames;
use crate::irr::Attributes;
use crate::irr::built_in::node_state;
use crate::irr::metadata::{AnimatorBaseline, NodeBaseline, PartKey, SaveMetadata, is_code};
use crate::irr::models::show_base_poses;
use crate::scene::{Animator, Camera, SceneNode};

/// What has made a node, and will make it again at the next load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Maker {
    Factory,
    ModelFile,
}

/// Records the current state of `node` and its descendants as their baselines. Returns the descendants, by part key.
pub(crate) fn record_baseline(node: &SceneNode, maker: Maker) -> HashMap<PartKey, SceneNode> {
    let _base_poses = show_base_poses(node);
    let mut parts = HashMap::new();
    let mut stack = vec![(None, node.grab())];
    while let Some((part_key, node)) = stack.pop() {
        let id = new_id();
        let children = node.children();
        let earlier = SaveMetadata::of_node(&node);
        let mut state = Attributes::new();
        node_state::save_node(&node, &mut state);
        let baseline = NodeBaseline {
            id,
            part_key,
            part_count: children.len(),
            part_names: (maker == Maker::ModelFile).then(|| PartNames::of(&children)),
            animator_ids: node.animators().iter().map(record_animator_baseline).collect(),
            state,
            user_data: earlier.user_data.clone(),
            had_callbacks: node.has_had_callbacks(),
        };
        let metadata = SaveMetadata {
            baseline: Some(Rc::new(baseline)),
            user_data: earlier.user_data.clone(),
            is_transient: earlier.is_transient,
            ..SaveMetadata::default()
        };
        metadata.attach_to(&node);
        node.edit_flags(|edits| *edits = Default::default());
        for (index, child) in children.into_iter().enumerate() {
            stack.push((Some(PartKey { parent_id: id, index }), child));
        }
        if let Some(part_key) = part_key {
            parts.insert(part_key, node);
        }
    }
    parts
}

/// Records the baseline of `animator` and returns its id. An animator that several nodes share keeps its first
/// baseline.
fn record_animator_baseline(animator: &Animator) -> u64 {
    let metadata = SaveMetadata::of_animator(animator);
    if let Some(baseline) = metadata.animator_baseline {
        return baseline.id;
    }
    let baseline = AnimatorBaseline { id: new_id(), tag: animator.tag() };
    animator.set_metadata(Rc::new(SaveMetadata { animator_baseline: Some(baseline), ..Rc::unwrap_or_clone(metadata) }));
    animator.set_edited(false);
    baseline.id
}

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A node's children, compared with those that its factory created.
pub(crate) struct ChildDiff {
    pub(crate) present: Vec<DiffedChild>,
    /// The indices of the parts that are gone.
    pub(crate) removed: Vec<usize>,
}

pub(crate) struct DiffedChild {
    pub(crate) node: SceneNode,
    /// The child's index among those that the factory created, or `None` if it was added later.
    pub(crate) part_index: Option<usize>,
}

/// A node's animators, compared with those that its factory created. An edited animator counts as both removed and
/// added.
pub(crate) struct AnimatorDiff {
    pub(crate) added: Vec<Animator>,
    pub(crate) removed: Vec<usize>,
}

impl NodeBaseline {
    /// Compares the children of `node` with this baseline. If a part has been duplicated, the first copy counts as the
    /// part.
    pub(crate) fn diff_children(&self, node: &SceneNode) -> ChildDiff {
        let mut is_found = vec![false; self.part_count];
        let mut index_of = |child: &SceneNode| {
            let key = SaveMetadata::of_node(child).baseline.as_ref()?.part_key?;
            if key.parent_id != self.id || is_found[key.index] {
                return None;
            }
            is_found[key.index] = true;
            Some(key.index)
        };
        let present =
            node.children().into_iter().map(|node| DiffedChild { part_index: index_of(&node), node }).collect();
        ChildDiff { present, removed: (0..self.part_count).filter(|&index| !is_found[index]).collect() }
    }

    pub(crate) fn diff_animators(&self, node: &SceneNode) -> AnimatorDiff {
        let mut unclaimed: HashMap<u64, usize> = self.animator_ids.iter().copied().zip(0..).collect();
        let mut added = node.animators();
        added.retain(|animator| id_if_unchanged(animator).and_then(|id| unclaimed.remove(&id)).is_none());
        let mut removed: Vec<_> = unclaimed.into_values().collect();
        removed.sort_unstable();
        AnimatorDiff { added, removed }
    }

    /// Whether `part` still matches this baseline. Changes inside its children are not checked.
    pub(crate) fn is_unchanged(&self, part: &SceneNode) -> bool {
        // No `..`: a new field of the baseline must be compared. The diffs below cover the ids and the part count.
        let Self {
            state: baseline_state,
            user_data,
            had_callbacks,
            id: _,
            part_key: _,
            part_count: _,
            part_names,
            animator_ids: _,
        } = self;
        let metadata = SaveMetadata::of_node(part);
        let animators = self.diff_animators(part);
        let mut state = Attributes::new();
        node_state::save_node(part, &mut state);
        // A camera can become the active one without being edited. A factory's may also stop being that.
        let needs_active_flag = part.downcast::<Camera>().is_some_and(|camera| {
            part_names.is_none() || part.scene_manager().and_then(|scene| scene.active_camera()) == Some(camera)
        });
        let was_edited = needs_active_flag || part.edits().kind || has_edited_materials(part);
        let was_annotated = !metadata.markup.is_empty() || !metadata.unused.is_empty();
        !was_edited
            && !was_annotated
            && state.texts().eq(baseline_state.texts())
            && metadata.user_data.texts().eq(user_data.texts())
            && part.has_had_callbacks() == *had_callbacks
            && animators.added.is_empty()
            && animators.removed.is_empty()
            && self.diff_children(part).removed.is_empty()
    }
}

/// Whether the materials of `node` may differ from its factory's. A shader with no callback always counts, because the
/// program sets its uniforms without the node knowing.
pub(crate) fn has_edited_materials(node: &SceneNode) -> bool {
    let mut shaders = node.materials().into_iter().filter_map(|material| material.shader);
    node.edits().materials || shaders.any(|shader| shader.recipe().is_ok_and(|recipe| !recipe.has_callback))
}

/// The baseline id of `animator`, or `None` if it must be saved as a new animator. Code and transient animators cannot
/// be saved, so they always count as unchanged, and the factory's versions are used.
fn id_if_unchanged(animator: &Animator) -> Option<u64> {
    let baseline = SaveMetadata::of_animator(animator).animator_baseline?;
    let is_unchanged = !animator.was_edited() && animator.tag() == baseline.tag;
    (is_unchanged || is_code(animator) || animator.is_transient()).then_some(baseline.id)
}
