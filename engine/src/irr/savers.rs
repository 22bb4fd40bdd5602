//! The registry of savers, which turn a node or an animator into a type name and attributes.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Attributes, SaveContext};
use crate::base::Result;
use crate::scene::{Animator, ISceneNode, ISceneNodeAnimator, Node, SceneManager, SceneNode};

/// A type-erased saver. It returns `None` for an object of another type.
type SaveFn<T> = Rc<dyn Fn(&SaveContext<'_>, &T, &mut Attributes) -> Option<Result<()>>>;

/// Saves the nodes, or the animators, of one Rust type.
#[derive(Clone)]
pub(crate) struct Saver<T> {
    type_name: Rc<str>,
    save: SaveFn<T>,
}

/// A device's custom savers for `T`, newest first.
struct CustomSavers<T>(RefCell<Vec<Saver<T>>>);

impl<T> Default for CustomSavers<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl Saver<SceneNode> {
    pub(crate) fn node<K: ISceneNode>(
        type_name: &str,
        save: impl Fn(&SaveContext<'_>, &Node<K>, &mut Attributes) -> Result<()> + 'static,
    ) -> Self {
        let save: SaveFn<SceneNode> = Rc::new(move |context, node, attributes| {
            let node = node.downcast::<K>()?;
            // Fail for a node that is busy in a callback, whose getters would return defaults.
            Some(node.with(|_| ()).and_then(|()| save(context, &node, attributes)))
        });
        Self { type_name: type_name.into(), save }
    }
}

impl Saver<Animator> {
    pub(crate) fn animator<A: ISceneNodeAnimator>(
        type_name: &str,
        save: impl Fn(&SaveContext<'_>, &A, &mut Attributes) -> Result<()> + 'static,
    ) -> Self {
        let save: SaveFn<Animator> = Rc::new(move |context, animator, attributes| {
            animator
                .try_downcast_mut(|animator: &mut A| save(context, animator, attributes))
                .unwrap_or_else(|busy| Some(Err(busy)))
        });
        Self { type_name: type_name.into(), save }
    }
}

impl<T: Clone + 'static> Saver<T> {
    pub(crate) fn registered(scene: &SceneManager) -> Vec<Self> {
        scene.services.extension::<CustomSavers<T>>().0.borrow().clone()
    }

    /// Runs the first of `savers` that is for the type of `object`, and returns its type name.
    fn run_first<'a>(
        savers: &'a [Self],
        context: &SaveContext<'_>,
        object: &T,
        attributes: &mut Attributes,
    ) -> Result<Option<&'a str>> {
        let run = |saver: &'a Self| Some((saver.save)(context, object, attributes)?.map(|()| &*saver.type_name));
        savers.iter().find_map(run).transpose()
    }

    fn register(self, scene: &SceneManager) {
        scene.services.extension::<CustomSavers<T>>().0.borrow_mut().insert(0, self);
    }
}

/// All the savers for `T`.
pub(crate) struct Savers<T> {
    pub(crate) custom: Vec<Saver<T>>,
    pub(crate) built_in: Vec<Saver<T>>,
}

impl<T: Clone + 'static> Savers<T> {
    /// Runs the custom saver for the type of `object`, if there is one, and returns the type name that it saves as.
    pub(crate) fn save_custom(
        &self,
        context: &SaveContext<'_>,
        object: &T,
        attributes: &mut Attributes,
    ) -> Result<Option<&str>> {
        Saver::run_first(&self.custom, context, object, attributes)
    }

    /// Runs the built-in saver for the type of `object`, if there is one, and returns the type name that it saves as.
    pub(crate) fn save_built_in(
        &self,
        context: &SaveContext<'_>,
        object: &T,
        attributes: &mut Attributes,
    ) -> Result<Option<&str>> {
        Saver::run_first(&self.built_in, context, object, attributes)
    }
}

impl SceneManager {
    /// Registers `save` as the saver of nodes of kind `K`, in all scenes of this device. It replaces any earlier saver.
    /// The nodes are written as `<node type="…">` with `type_name`.
    ///
    /// `save` should set what the type's [factory](Self::add_node_factory) reads. The engine writes the name, id,
    /// transform, visibility, materials, animators and children.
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

    /// Registers `save` as the saver of animators of type `A`, in all scenes of this device. It replaces any earlier
    /// saver. The animators are written with `type_name` as their `Type`.
    ///
    /// `save` should set what the type's [factory](Self::add_animator_factory) reads.
    pub fn add_animator_saver<A: ISceneNodeAnimator>(
        &self,
        type_name: &str,
        save: impl Fn(&SaveContext<'_>, &A, &mut Attributes) -> Result<()> + 'static,
    ) {
        Saver::animator(type_name, save).register(self);
    }
}
