//! The trait behind every kind of node, the built-in ones too.

use std::any::Any;

use super::graph::Appearance;
use super::painting::paint_mesh;
use super::{DrawContext, SceneManager, SceneNode, SpriteLayer};
use crate::base::{Aabb, Handle, accept};
use crate::mesh::Mesh;
use crate::video::Canvas;

/// What makes a node a cube, a light, or a kind of your own. Add one with
/// [`SceneManager::add_node`](super::SceneManager::add_node), and reach it again through [`Node`](super::Node).
///
/// A kind is drawn in one of two ways. If it has a [`mesh`](Self::mesh), the engine culls, batches and draws that
/// with no call a frame. Otherwise [`render`](Self::render) is called in each frame in which it may be seen.
///
/// `mesh`, `bounds` and `updater` are asked when the node is made, and again after each [`Node::with_mut`](super::Node::with_mut).
///
/// ```
/// # use marshlight::prelude::*;
/// #[derive(Clone)]
/// struct Pole {
///     height: f32,
/// }
///
/// impl ISceneNode for Pole {
///     fn render(&self, _: &SceneNode, context: &mut DrawContext<'_>) {
///         context.draw_line([0.0; 3], [0.0, self.height, 0.0], Color::WHITE);
///     }
///
///     fn create_clone(&self) -> Box<dyn ISceneNode> {
///         Box::new(self.clone())
///     }
/// }
///
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// let pole = device.scene_manager().add_node(Pole { height: 3.0 });
/// pole.with_mut(|pole| pole.height += 1.0)?;
/// assert_eq!(pole.duplicate()?.with(|copy| copy.height)?, 4.0);
/// # Ok::<(), marshlight::Error>(())
/// ```
pub trait ISceneNode: Any {
    /// The mesh that it shows, in the node's materials.
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        None
    }

    /// Whether `render` is called although it has a mesh, which then only gives the node its materials.
    fn renders_itself(&self) -> bool {
        self.mesh().is_none()
    }

    /// What rays and sliding bodies meet, as it is posed now, in the node's own space: by default its mesh.
    #[doc(alias = "getTriangleSelector")]
    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        self.mesh().cloned()
    }

    /// The box around what it draws, in the node's own space: by default its mesh's. With `None` it is never culled.
    #[doc(alias = "getBoundingBox")]
    fn bounds(&self) -> Option<Aabb> {
        self.mesh().map(|mesh| mesh.bounds())
    }

    /// Puts what it draws in this frame into the draw list. Not called if the engine draws its mesh.
    #[expect(unused_variables, reason = "the names are for implementers")]
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {}

    /// Draws it in 2D. This is called instead of all the above while it is under a [`SpriteLayer`]. By default it
    /// draws its mesh, if it has one, flat and unlit.
    #[doc(alias = "draw")]
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        paint_mesh(node, canvas);
    }

    /// For a kind that moves by itself: a function that each [`animate`](super::SceneManager::animate) calls after the
    /// animators, unless the node is hidden, paused or outside the scene. It is not a method, so that it is free to use
    /// [`Node::with_mut`](super::Node::with_mut) and to call users back. [`SceneNode::own_time_ms`] has the time.
    #[doc(alias = "OnAnimate")]
    fn updater(&self) -> Option<fn(&SceneNode)> {
        None
    }

    /// An independent copy, for [`SceneNode::duplicate`]. Usually `Box::new(self.clone())`.
    #[doc(alias = "clone")]
    fn create_clone(&self) -> Box<dyn ISceneNode>;
}

pub(super) fn appearance_of(kind: &dyn ISceneNode) -> Appearance {
    let mesh = kind.mesh().map(Handle::downgrade);
    let bounds = kind.bounds().filter(|bounds| accept("ISceneNode::bounds", bounds));
    Appearance {
        updates: kind.updater().is_some(),
        draws_itself: kind.renders_itself(),
        is_layer: (kind as &dyn Any).is::<SpriteLayer>(),
        mesh,
        bounds,
    }
}

impl SceneNode {
    /// Its kind's [`solid_mesh`](ISceneNode::solid_mesh).
    pub fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        self.0.kind.try_borrow().ok()?.as_deref()?.solid_mesh()
    }
}

impl SceneManager {
    pub(super) fn update_kinds(&self) {
        let next_from = |slot| self.graph.store.borrow().next_to_update(slot);
        let mut next = next_from(0);
        while let Some((slot, node)) = next {
            let updater = node.0.kind.try_borrow().ok().and_then(|kind| kind.as_deref()?.updater());
            updater.inspect(|update| update(&node));
            drop(node);
            next = next_from(slot + 1);
        }
    }
}
