//! Which nodes a scene file has a record for, and in what order.

use std::collections::HashSet;

use crate::base::{ObjectId, Result};
use crate::irr::SaveContext;
use crate::irr::metadata::SaveMetadata;
use crate::irr::models::root;
use crate::irr::overrides::baseline::DiffedChild;
use crate::scene::SceneNode;

pub(super) struct ListedNode {
    pub(super) node: SceneNode,
    /// 0 for the root.
    pub(super) depth: usize,
    /// For a part: its index among the children that its parent's factory creates.
    pub(super) part_index: Option<usize>,
}

/// The nodes that get a record, in tree order from the root. Transient subtrees and unchanged parts are left out.
pub(super) fn nodes_to_save(context: &SaveContext<'_>) -> Result<Vec<ListedNode>> {
    let mut nodes = Vec::new();
    let mut stack = vec![ListedNode { node: context.scene().root().grab(), depth: 0, part_index: None }];
    while let Some(entry) = stack.pop() {
        context.set_current_node(&entry.node);
        let model = entry.node.as_model();
        if let Some(model) = model.as_ref().filter(|_| entry.part_index.is_none()) {
            root::ensure_baselines(model);
        }
        let metadata = SaveMetadata::of_node(&entry.node);
        if metadata.is_transient && entry.depth > 0 {
            continue;
        }
        if entry.part_index.is_none() && metadata.factory_attributes.is_none() && entry.node.is_layer() {
            return Err(context.cannot_save("a scene file holds no sprite layer"));
        }
        let children = match &metadata.baseline {
            _ if metadata.is_transient => Vec::new(),
            Some(baseline)
                if entry.part_index.is_some() || metadata.factory_attributes.is_some() || model.is_some() =>
            {
                baseline.diff_children(&entry.node).present
            }
            _ => entry.node.children().into_iter().map(|node| DiffedChild { node, part_index: None }).collect(),
        };
        let depth = entry.depth + 1;
        stack.extend(children.into_iter().rev().map(|DiffedChild { node, part_index }| ListedNode {
            node,
            depth,
            part_index,
        }));
        nodes.push(entry);
    }
    Ok(without_unchanged_parts(nodes, &context.referenced_parts.borrow()))
}

/// Removes the parts that match their baselines. An unchanged part stays if it is `referenced`, or if one of its
/// descendants needs a record.
fn without_unchanged_parts(nodes: Vec<ListedNode>, referenced: &HashSet<ObjectId>) -> Vec<ListedNode> {
    let mut needed: Vec<ListedNode> = Vec::with_capacity(nodes.len());
    for entry in nodes.into_iter().rev() {
        let has_needed_child = needed.last().is_some_and(|next| next.depth > entry.depth);
        let is_unchanged_part = || {
            SaveMetadata::of_node(&entry.node)
                .baseline
                .as_ref()
                .is_some_and(|baseline| baseline.is_unchanged(&entry.node))
        };
        if entry.part_index.is_none()
            || has_needed_child
            || referenced.contains(&entry.node.object_id())
            || !is_unchanged_part()
        {
            needed.push(entry);
        }
    }
    needed.reverse();
    needed
}
