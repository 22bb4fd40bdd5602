//! Duplicating a subtree.
//!
//! Each step is a loop over all the nodes in tree order: clone them, link them, remap their references, and attach
//! their components. Remapping needs every copy to exist, and a component must not be attached before it is remapped.

use super::kind::kind_traits_of;
use super::typed_node::busy;
use super::{CloneMap, SceneNode};
use crate::base::{DeferredPanic, Error, ErrorKind, Result};

impl SceneNode {
    /// Copies the node with all its descendants, and adds the copy to the node's parent.
    ///
    /// Kinds, animators and [components](super::IComponent) are cloned. Meshes and textures are shared. Listeners and
    /// schedules are not copied. The cloned animators start at the present time, with no pause to make up. Weighted and
    /// additive animators keep their pose, and a [fade](super::Animator::fade_weight) goes on.
    ///
    /// A clone's reference to a node of the subtree is pointed at that node's copy, and a reference to any other node
    /// stays. For your own types, see [`CloneMap`]. A node that a closure has captured is never replaced.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) if one of the animators is running, or a kind or a component is being changed.
    /// [`InvalidCall`](ErrorKind::InvalidCall) for a scene's root. Any error from a component's
    /// [`finish_duplicate`](super::IComponent::finish_duplicate). After an error no copy remains.
    #[doc(alias = "clone")]
    pub fn duplicate(&self) -> Result<Self> {
        if self.is_root() {
            return Err(Error::new(ErrorKind::InvalidCall, "a scene's root cannot be duplicated"));
        }
        let copies = self.clone_subtree()?;
        let root = copies[0].grab();
        let mut panic = DeferredPanic::default();
        let outcome = panic.catch(|| {
            if let Some(parent) = self.parent() {
                parent.add_child(&root)?;
            }
            attach_components(&copies)
        });
        if !matches!(outcome, Some(Ok(()))) {
            panic.catch(|| root.remove());
        }
        panic.resume();
        // `resume` returns after a panic only in a destructor that runs for an earlier panic.
        outcome.unwrap_or_else(|| Err(Error::new(ErrorKind::InvalidCall, "a component of the copy has panicked")))?;
        Ok(root)
    }

    /// Returns the copies in tree order, linked to each other and remapped. The first has no parent yet.
    fn clone_subtree(&self) -> Result<Vec<Self>> {
        let originals = self.subtree_with_parents();
        let mut map = CloneMap::new();
        let mut copies: Vec<Self> = Vec::with_capacity(originals.len());
        for original in &originals {
            let copy = original.node.clone_without_children(&mut map)?;
            if let Some(parent_index) = original.parent_index {
                copies[parent_index].add_child(&copy)?;
            }
            copies.push(copy);
        }
        for (copy, original) in copies.iter().zip(&originals) {
            map.original = Some(original.node.grab());
            copy.remap_nodes(&map)?;
        }
        Ok(copies)
    }

    fn clone_without_children(&self, map: &mut CloneMap) -> Result<Self> {
        self.update_relative_on_demand();
        self.update_bounds_on_demand();
        let kind = self.0.kind.try_borrow().map_err(|_| busy())?.as_ref().map(|kind| kind.create_clone());
        let kind = kind.map(|kind| {
            let traits = kind_traits_of(&*kind);
            (kind, traits)
        });
        let copy = Self::create(&self.graph(), kind, self.0.registry_entry().type_name());
        map.insert_node(self, &copy);
        copy.set_name(&self.name());
        copy.0.edits.set(self.edits());
        let snapshot = self.with_store(|store, slot| store.snapshot(slot));
        copy.edit_store(|store, slot, released| store.restore(slot, snapshot, released));
        for animator in self.animators() {
            let clone = animator.create_clone()?;
            map.insert_animator(&animator, &clone);
            copy.add_animator(clone);
        }
        self.clone_components_to(&copy)?;
        Ok(copy)
    }

    /// Calls the `remap_nodes` of this copy's kind, animators and components.
    fn remap_nodes(&self, map: &CloneMap) -> Result<()> {
        if let Some(kind) = self.0.kind.try_borrow_mut().map_err(|_| busy())?.as_deref_mut() {
            kind.remap_nodes(map);
            let traits = kind_traits_of(kind);
            self.with_store(|store, slot| store.set_kind_traits(slot, traits));
        }
        for animator in self.animators() {
            animator.remap_nodes(map)?;
        }
        for component in self.component_cells() {
            component.remap_nodes(self, map)?;
        }
        Ok(())
    }
}

/// Calls every `on_attach`, and then every `finish_duplicate`. A component that those insert is not a clone, and is
/// left alone.
fn attach_components(copies: &[SceneNode]) -> Result<()> {
    let clones: Vec<_> = copies.iter().map(SceneNode::component_cells).collect();
    for (copy, components) in copies.iter().zip(&clones) {
        for component in components {
            component.attach(copy);
        }
    }
    for (copy, components) in copies.iter().zip(&clones) {
        for component in components {
            component.finish_duplicate(copy)?;
        }
    }
    Ok(())
}
