//! The registry of factories, which turn a type name and attributes into a node or an animator. A custom factory takes
//! precedence over a built-in one.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::built_in::{animator_factories, node_factories};
use super::metadata::UnknownAnimator;
use super::{Attributes, LoadContext};
use crate::base::Result;
use crate::scene::{Animator, SceneManager, SceneNode};

type Factory<T> = Rc<dyn Fn(&LoadContext<'_>, &Attributes) -> Result<T>>;

/// A device's custom factories for `T`, by type name in lower case.
struct Factories<T>(RefCell<HashMap<String, Factory<T>>>);

impl<T> Default for Factories<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl SceneManager {
    /// Registers `create` as the factory for `<node type="…">` of this type, in all scenes of this device. It replaces
    /// any earlier factory.
    ///
    /// `create` should add one node to the context's scene, and read only the attributes of its own kind. The loader
    /// then applies the name, id, transform, visibility, materials, animators and children.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let device = Device::builder().driver(DriverType::Null).build()?;
    /// # let scene = device.scene_manager();
    /// scene.add_node_factory("pillar", |context, attributes| {
    ///     let mesh = Mesh::cylinder(1.0, attributes.get_or("Height", 10.0)?, 24);
    ///     Ok(context.scene().add_mesh(&mesh).into())
    /// });
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    #[doc(alias = "registerSceneNodeFactory", alias = "ISceneNodeFactory")]
    pub fn add_node_factory(
        &self,
        type_name: &str,
        create: impl Fn(&LoadContext<'_>, &Attributes) -> Result<SceneNode> + 'static,
    ) {
        self.add_factory(type_name, Rc::new(create));
    }

    /// Registers `create` as the factory for animators whose `Type` is `type_name`, in all scenes of this device. It
    /// replaces any earlier factory.
    #[doc(alias = "registerSceneNodeAnimatorFactory", alias = "ISceneNodeAnimatorFactory")]
    pub fn add_animator_factory(
        &self,
        type_name: &str,
        create: impl Fn(&LoadContext<'_>, &Attributes) -> Result<Animator> + 'static,
    ) {
        self.add_factory(type_name, Rc::new(create));
    }

    fn add_factory<T: 'static>(&self, type_name: &str, create: Factory<T>) {
        let _replaced =
            self.services.extension::<Factories<T>>().0.borrow_mut().insert(type_name.to_lowercase(), create);
    }
}

/// A node or an animator that was created from its attributes.
pub(crate) struct Created<T> {
    pub(crate) object: T,
    /// False if a custom factory created the object, or if it is a placeholder for an unknown type.
    pub(crate) is_built_in: bool,
}

impl LoadContext<'_> {
    /// Creates a node of `type_name`. An unknown type gives an empty node and a warning.
    pub(crate) fn create_node(&self, type_name: &str, attributes: &Attributes) -> Result<Created<SceneNode>> {
        let created = self.create(type_name, attributes, node_factories::create)?;
        Ok(created.unwrap_or_else(|| {
            self.warn(format!("nodes of type {type_name:?} are kept, but not drawn"));
            Created { object: self.scene().add_empty(), is_built_in: false }
        }))
    }

    /// Creates an animator of the `Type` in `attributes`. An unknown type gives a placeholder and a warning.
    pub(crate) fn create_animator(&self, attributes: &Attributes) -> Result<Created<Animator>> {
        let type_name = attributes.text("Type").unwrap_or_default();
        let created = self.create(type_name, attributes, animator_factories::create)?;
        Ok(created.unwrap_or_else(|| {
            self.warn(format!("animators of type {type_name:?} are kept, but do nothing"));
            Created { object: UnknownAnimator.into(), is_built_in: false }
        }))
    }

    fn create<T: 'static>(
        &self,
        type_name: &str,
        attributes: &Attributes,
        create_built_in: fn(&Self, &str, &Attributes) -> Result<Option<T>>,
    ) -> Result<Option<Created<T>>> {
        let type_name = type_name.to_lowercase();
        let factory = self.scene().services.extension::<Factories<T>>().0.borrow().get(&type_name).cloned();
        Ok(match factory {
            Some(create) => Some(Created { object: create(self, attributes)?, is_built_in: false }),
            None => create_built_in(self, &type_name, attributes)?.map(|object| Created { object, is_built_in: true }),
        })
    }
}
