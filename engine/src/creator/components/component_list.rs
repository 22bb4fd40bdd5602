//! The typed component that holds a node's Creator components, and finding those by name.

use std::rc::Rc;

use super::Component;
use super::runtime::schedule;
use crate::base::{Error, ErrorKind, Handle, Result, for_each_despite_panics};
use crate::creator::Asset;
use crate::scene::{CloneMap, IComponent, SceneNode};

/// Every node of a scene or a prefab has one, even if the list is empty.
///
/// A clone shares the original's Creator components until `remap_nodes` replaces them, because a [`Component`] cannot
/// be made before its node is known.
#[derive(Clone)]
pub(super) struct ComponentList {
    components: Rc<[Handle<Component>]>,
    /// The scene or prefab that the node is from, which the node keeps loaded.
    _source: Handle<Asset>,
}

impl ComponentList {
    pub(super) fn new(components: Vec<Handle<Component>>, source: &Handle<Asset>) -> Self {
        Self { components: components.into(), _source: source.grab() }
    }
}

impl IComponent for ComponentList {
    fn on_detach(&mut self, _: &SceneNode) {
        for component in self.components.iter() {
            component.mark_destroyed();
        }
        for_each_despite_panics(self.components.iter(), |component| component.drop_behaviour_if_destroyed());
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.components = self.components.iter().map(|component| component.duplicate(map)).collect();
    }

    fn finish_duplicate(copy: &SceneNode) -> Result<()> {
        let Some(components) = components_of(copy) else { return Ok(()) };
        for component in components.iter() {
            _ = component.with_behaviour(|behaviour| behaviour.finish_duplicate(copy));
            component.initialize()?;
        }
        if let Some(scene) = copy.scene_manager() {
            schedule(&scene, &components);
        }
        Ok(())
    }
}

/// The Creator components of `node`, or `None` if the node is not from a scene or a prefab.
pub(super) fn components_of(node: &SceneNode) -> Option<Rc<[Handle<Component>]>> {
    // Asked first because the error for a missing component allocates, and clips come here in every frame.
    if !node.has_component::<ComponentList>() {
        return None;
    }
    node.with_component(|list: &ComponentList| Rc::clone(&list.components)).ok()
}

impl SceneNode {
    /// The Creator components that the node was saved with, in order. `None` for a node that is neither from a scene or
    /// a prefab, nor a duplicate of such a node.
    #[doc(alias = "getComponents")]
    pub fn components(&self) -> Option<Vec<Handle<Component>>> {
        components_of(self).map(|components| components.to_vec())
    }

    /// The node's first Creator component of a class, such as `cc.Button`, or of a script, by name or uuid.
    ///
    /// For a component of your own type, see [`with_component`](Self::with_component).
    #[doc(alias = "getComponent")]
    pub fn component(&self, name: &str) -> Option<Handle<Component>> {
        components_of(self)?.iter().find(|component| component.is_named(name)).cloned()
    }

    pub(super) fn required_component(&self, class: &str) -> Result<Handle<Component>> {
        self.component(class)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, format!("the node {:?} has no {class}", self.name())))
    }
}
