//! The savers that turn nodes and animators into a type name and attributes.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Attributes, SaveContext};
use crate::base::Result;
use crate::scene::{Animator, ISceneNode, ISceneNodeAnimator, Node, SceneManager, SceneNode};

/// `None` for an object of another type.
type Save<T> = Rc<dyn Fn(&SaveContext<'_>, &T, &mut Attributes) -> Option<Result<()>>>;

/// Saves the nodes, or the animators, of one Rust type.
#[derive(Clone)]
pub(super) struct Saver<T> {
    type_name: Rc<str>,
    save: Save<T>,
}

/// The users' savers for `T`, newest first.
struct Registered<T>(RefCell<Vec<Saver<T>>>);

impl<T> Default for Registered<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl Saver<SceneNode> {
    pub(super) fn node<K: ISceneNode>(
        type_name: &str,
        save: impl Fn(&SaveContext<'_>, &Node<K>, &mut Attributes) -> Result<()> + 'static,
    ) -> Self {
        let save: Save<SceneNode> = Rc::new(move |context, node, attributes| {
            let node = node.downcast::<K>()?;
            // The getters of a busy node would give their defaults.
            Some(node.with(|_| ()).and_then(|()| save(context, &node, attributes)))
        });
        Self { type_name: type_name.into(), save }
    }
}

impl Saver<Animator> {
    pub(super) fn animator<A: ISceneNodeAnimator>(
        type_name: &str,
        save: impl Fn(&SaveContext<'_>, &A, &mut Attributes) -> Result<()> + 'static,
    ) -> Self {
        let save: Save<Animator> = Rc::new(move |context, animator, attributes| {
            animator.if_of_type(|own: &mut A| save(context, own, attributes)).unwrap_or_else(|busy| Some(Err(busy)))
        });
        Self { type_name: type_name.into(), save }
    }
}

impl<T: Clone + 'static> Saver<T> {
    pub(super) fn registered(scene: &SceneManager) -> Vec<Self> {
        scene.services.extension::<Registered<T>>().0.borrow().clone()
    }

    /// Runs the first of `savers` that is for the type of `object`, and returns its type name.
    pub(super) fn run_first<'a>(
        savers: &'a [Self],
        context: &SaveContext<'_>,
        object: &T,
        attributes: &mut Attributes,
    ) -> Result<Option<&'a str>> {
        let run = |saver: &'a Self| Some((saver.save)(context, object, attributes)?.map(|()| &*saver.type_name));
        savers.iter().find_map(run).transpose()
    }

    fn register(self, scene: &SceneManager) {
        scene.services.extension::<Registered<T>>().0.borrow_mut().insert(0, self);
    }
}

impl SceneManager {
    /// Has nodes of kind `K` saved as `<node type="…">` of this type, in all scenes of this device, in place of any
    /// earlier saver. `save` should set what the type's [factory](Self::add_node_factory) reads: the name, id,
    /// transform, visibility, materials, animators and children are seen to.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let device = Device::builder().driver(DriverType::Null).build()?;
    /// # let scene = device.scene_manager();
    /// #[derive(Clone)]
    /// struct Trigger {
    ///     reach: f32,
    /// }
    /// # impl ISceneNode for Trigger {
    /// #     fn create_clone(&self) -> Box<dyn ISceneNode> { Box::new(self.clone()) }
    /// # }
    ///
    /// scene.add_node_saver("trigger", |_, node: &Node<Trigger>, attributes| {
    ///     node.with(|trigger| attributes.set("Reach", trigger.reach))
    /// });
    /// scene.add_node_factory("trigger", |context, attributes| {
    ///     Ok(context.scene().add_node(Trigger { reach: attributes.get_or("Reach", 1.0)? }).into())
    /// });
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    #[doc(alias = "serializeAttributes")]
    pub fn add_node_saver<K: ISceneNode>(
        &self,
        type_name: &str,
        save: impl Fn(&SaveContext<'_>, &Node<K>, &mut Attributes) -> Result<()> + 'static,
    ) {
        Saver::node(type_name, save).register(self);
    }

    /// Has animators of type `A` saved with this `Type`, in all scenes of this device, in place of any earlier saver.
    /// `save` should set what the type's [factory](Self::add_animator_factory) reads.
    pub fn add_animator_saver<A: ISceneNodeAnimator>(
        &self,
        type_name: &str,
        save: impl Fn(&SaveContext<'_>, &A, &mut Attributes) -> Result<()> + 'static,
    ) {
        Saver::animator(type_name, save).register(self);
    }
}
