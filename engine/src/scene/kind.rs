//! [`ISceneNode`], the trait that every node kind implements, whether it is built in or custom.

use std::any::Any;

use cgmath::Zero;

use super::graph::KindTraits;
use super::painting::paint_mesh;
use super::{CloneMap, DrawContext, LayerSettings, Property, SceneNode};
use crate::base::{Aabb, Handle, check_finite};
use crate::mesh::{Mesh, TriangleSearch};
use crate::video::{Canvas, LightData};

/// What makes a node a cube, a light, or a kind of your own. Add one with
/// [`SceneManager::add_node`](super::SceneManager::add_node), and reach it again through [`Node`](super::Node).
///
/// A kind is drawn in one of two ways. If it has a [`mesh`](Self::mesh), the engine culls, batches and draws that mesh
/// without calling the kind. Otherwise [`render`](Self::render) is called for each view in which the node may be seen.
///
/// The engine caches the results of `mesh`, `renders_itself`, `bounds` and `as_light`, and whether `updater`, `bounds_updater`,
/// `transform_updater`, `descendants_updater`, `draw_updater` and `as_layer` return anything. It calls them when the
/// node is made, and again after each [`Node::with_mut`](super::Node::with_mut).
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
    /// The mesh that the node shows, in the node's materials.
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        None
    }

    /// Whether the engine calls `render` instead of drawing the mesh. The mesh then only gives the node its materials.
    fn renders_itself(&self) -> bool {
        self.mesh().is_none()
    }

    /// The collision mesh that rays and sliding bodies hit, in its current pose and in the node's own space. By default
    /// it is `mesh`.
    #[doc(alias = "getTriangleSelector")]
    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        self.mesh().cloned()
    }

    /// Gives a collision query the triangles near it. By default they are those of `solid_mesh`. A kind whose surface is
    /// too large to keep as a mesh, such as a terrain, computes them here instead, and must give [`bounds`](Self::bounds).
    fn search_triangles(&self, search: &mut TriangleSearch<'_>) {
        if let Some(mesh) = self.solid_mesh() {
            search.test_mesh(&mesh);
        }
    }

    /// The box around what the node draws, in its own space. By default it is the mesh's. With `None` the node is never
    /// culled.
    #[doc(alias = "getBoundingBox")]
    fn bounds(&self) -> Option<Aabb> {
        self.mesh().map(|mesh| mesh.bounds())
    }

    /// Adds the node's draws to a view's draw list: once for the camera, and once for each shadow map. Not called if
    /// the engine draws the mesh.
    #[expect(unused_variables, reason = "the names are for implementers")]
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {}

    /// Draws the node in 2D. This is called instead of `render` while the node is under a [layer](Self::as_layer). By
    /// default it draws the mesh, if there is one, flat and unlit.
    #[doc(alias = "draw")]
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        paint_mesh(node, canvas);
    }

    /// Makes the node a light, at the node's absolute position and along its +Z. The light shines whenever the node is
    /// visible and outside any 2D layer, even if the node's bounds are out of view. The kind may draw something too.
    ///
    /// A kind that draws nothing should return `false` from [`renders_itself`](Self::renders_itself), so that it costs
    /// no call in each frame.
    fn as_light(&self) -> Option<LightData> {
        None
    }

    /// Makes the node a 2D layer. The node and its descendants leave the 3D scene, and are [painted](Self::paint) in order.
    ///
    /// The settings are read each time that the layer is drawn. Whether there are any may change only in `with_mut`.
    fn as_layer(&self) -> Option<LayerSettings> {
        None
    }

    /// For a kind that moves by itself: a function that each [`animate`](super::SceneManager::animate) calls after the
    /// animators, unless the node is hidden, paused or outside the scene. It is not a method, so that it is free to use
    /// [`Node::with_mut`](super::Node::with_mut) and to call users back. [`SceneNode::own_time_ms`] has the time.
    #[doc(alias = "OnAnimate")]
    fn updater(&self) -> Option<fn(&SceneNode)> {
        None
    }

    /// The [custom](Property::custom) properties of this kind, which [`SceneNode::animatable_property`] then finds by
    /// name, and which the test kit compares.
    fn animatable_properties(&self) -> Vec<Property> {
        Vec::new()
    }

    /// For a kind whose bounds depend on a pose: a function that is called just before the node's
    /// [bounds](SceneNode::bounds) or [solid mesh](SceneNode::solid_mesh) are read, and before the node is duplicated.
    /// The function should bring the pose up to date, and return quickly if the pose already is.
    ///
    /// Collision queries call it only once for each time: see [`SceneNode::invalidate_bounds`].
    fn bounds_updater(&self) -> Option<fn(&SceneNode)> {
        None
    }

    /// For a kind whose [`bounds_updater`](Self::bounds_updater) reads other nodes, as a skin's reads its bones: calls
    /// `visit` with each of those. When one of them moves, the next collision query calls the updater again.
    #[expect(unused_variables, reason = "the names are for implementers")]
    fn bounds_sources(&self, visit: &mut dyn FnMut(&SceneNode)) {}

    /// For a follower, which another node's pose places: a function that is called just before the follower's transform
    /// is read, or the absolute transform of the follower or of a descendant. The function should bring the pose up to
    /// date, so that an animator never reads last frame's place. Drawing does not call it.
    ///
    /// While this function or a [`bounds_updater`](Self::bounds_updater) runs, reading a node calls no further one.
    fn transform_updater(&self) -> Option<fn(&SceneNode)> {
        None
    }

    /// For a kind whose pose places its own descendants, as a model's does: a function that is called with this node
    /// just before a transform of a descendant is read. Otherwise it is like a
    /// [`transform_updater`](Self::transform_updater).
    fn descendants_updater(&self) -> Option<fn(&SceneNode)> {
        None
    }

    /// For a kind whose shape depends on other nodes, as a skin's does on its bones: a function that is called before
    /// each drawing of the scene, if the node is visible. That is after all animators and poses, and before culling.
    /// Nodes are called in no particular order, so the function should change only its own node.
    fn draw_updater(&self) -> Option<fn(&SceneNode)> {
        None
    }

    /// Called as the device closes, if the node still has an owner. Returns whether the kind may be kept.
    ///
    /// A kind that is not kept is dropped, which breaks any reference cycle through it and leaves an empty node. By
    /// default only a kind that has nothing to drop is kept. Return `true` if yours holds no node and no scene manager,
    /// or has just released them.
    fn outlives_device(&mut self) -> bool {
        !std::mem::needs_drop::<Self>()
    }

    /// An independent copy, for [`SceneNode::duplicate`]. Usually `Box::new(self.clone())`.
    #[doc(alias = "clone")]
    fn create_clone(&self) -> Box<dyn ISceneNode>;

    /// Called on a clone during [`SceneNode::duplicate`], once all the copies exist. Pass each node that
    /// the kind holds to [`CloneMap::remap`].
    #[expect(unused_variables, reason = "the names are for implementers")]
    fn remap_nodes(&mut self, map: &CloneMap) {}
}

/// Asks a kind all that the store keeps about it. This runs user code, so the store must not be borrowed.
// Inlined, so that `add_node` calls the kind's methods directly. `marshlight bench churn` shows the cost.
#[inline(always)]
pub(super) fn kind_traits_of(kind: &dyn ISceneNode) -> KindTraits {
    let bounds = kind.bounds().filter(|bounds| check_finite("ISceneNode::bounds", bounds));
    let is_follower = kind.transform_updater().is_some() || kind.descendants_updater().is_some();
    let has_size = bounds.is_some_and(|bounds| !bounds.size().is_zero());
    KindTraits {
        mesh: kind.mesh().map(Handle::downgrade),
        bounds,
        light: kind.as_light().filter(|light| check_finite("ISceneNode::as_light", light)),
        updates: kind.updater().is_some(),
        updates_before_draw: kind.draw_updater().is_some(),
        is_follower,
        is_updated_for_queries: is_follower || !has_size || kind.bounds_updater().is_some(),
        renders_itself: kind.renders_itself(),
        is_layer: kind.as_layer().is_some(),
    }
}

impl SceneNode {
    /// The [`solid_mesh`](ISceneNode::solid_mesh) of the node's kind.
    pub fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        self.update_bounds_on_demand();
        self.0.kind.try_borrow().ok()?.as_deref()?.solid_mesh()
    }

    /// Drops the node's kind, unless that [outlives the device](ISceneNode::outlives_device) or is borrowed.
    pub(super) fn release_kind(&self) {
        let Ok(mut kind) = self.0.kind.try_borrow_mut() else { return };
        let released = kind.take_if(|kind| !kind.outlives_device());
        drop(kind);
        if released.is_some() {
            self.with_store(|store, slot| store.set_kind_traits(slot, KindTraits::default()));
        }
    }
}
