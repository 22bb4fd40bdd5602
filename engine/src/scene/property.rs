//! [`Property`], a named way to read and write one value of a node. The built-in ones are in `animators/properties`.

use std::borrow::Cow;
use std::fmt;
use std::ops::IndexMut;
use std::rc::Rc;

use super::{PropertyValue, SceneNode};
use crate::base::Vec3;

/// A value of a node that can be animated: a name, a getter and a setter. A property holds no node, so one property
/// serves any number of them.
///
/// The constants, such as `Property::POSITION`, are the built-in properties, and [`custom`](Self::custom) makes your
/// own. A plain `Property` carries a [`PropertyValue`], for code that learns the type only as it runs.
///
/// ```
/// # use marshlight::prelude::*;
/// let node = SceneNode::new();
/// Property::POSITION.y().set(&node, 3.0);
/// assert_eq!(Property::from_name("position")?.get(&node), Some(vec3(0.0, 3.0, 0.0).into()));
/// # Ok::<(), marshlight::Error>(())
/// ```
pub struct Property<T = PropertyValue> {
    name: Cow<'static, str>,
    /// Whether a node may have several values of this property, as it has several materials.
    is_indexed: bool,
    index: Option<usize>,
    /// Whether a program made the property, or the one that it is derived from. Its name may be a built-in one's.
    is_custom: bool,
    accessors: Accessors<T>,
}

/// Each getter and setter takes the property's index.
type Getter<T> = dyn Fn(&SceneNode, Option<usize>) -> Option<T>;
type Setter<T> = dyn Fn(&SceneNode, Option<usize>, T) -> bool;
type GetterFn<T> = fn(&SceneNode, Option<usize>) -> Option<T>;
type SetterFn<T> = fn(&SceneNode, Option<usize>, T) -> bool;

enum Accessors<T> {
    /// Function pointers, with which a property can be a constant.
    Functions {
        get: GetterFn<T>,
        set: SetterFn<T>,
    },
    Closures {
        get: Rc<Getter<T>>,
        set: Rc<Setter<T>>,
    },
}

impl<T: 'static> Property<T> {
    /// A property of your own. `get` returns `None` for a node that lacks the property, and `set` is called only for a
    /// node that has it.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// #[derive(Clone)]
    /// struct Heat(f32);
    /// impl IComponent for Heat {}
    ///
    /// let heat = Property::custom(
    ///     "heat",
    ///     |node| node.with_component(|heat: &Heat| heat.0).ok(),
    ///     |node, value| _ = node.with_component_mut(|heat: &mut Heat| heat.0 = value),
    /// );
    /// let stove = SceneNode::new();
    /// assert!(!heat.set(&stove, 200.0));
    /// stove.insert_component(Heat(20.0));
    /// assert!(heat.set(&stove, 200.0));
    /// ```
    pub fn custom(
        name: impl Into<Cow<'static, str>>,
        get: impl Fn(&SceneNode) -> Option<T> + 'static,
        set: impl Fn(&SceneNode, T) + 'static,
    ) -> Self {
        let get: Rc<Getter<T>> = Rc::new(move |node, _| get(node));
        let probe = Rc::clone(&get);
        let set: Rc<Setter<T>> = Rc::new(move |node, index, value| {
            let has_property = probe(node, index).is_some();
            if has_property {
                set(node, value);
            }
            has_property
        });
        Self {
            name: name.into(),
            is_indexed: false,
            index: None,
            is_custom: true,
            accessors: Accessors::Closures { get, set },
        }
    }

    /// A property that can be a constant. `set` returns whether the node has the property.
    pub(crate) const fn constant(name: &'static str, is_indexed: bool, get: GetterFn<T>, set: SetterFn<T>) -> Self {
        Self {
            name: Cow::Borrowed(name),
            is_indexed,
            index: None,
            is_custom: false,
            accessors: Accessors::Functions { get, set },
        }
    }

    /// The name by which the property is looked up, such as `position.x` or `material.color[1]`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The property's value on `node`, or `None` if the node lacks the property.
    pub fn get(&self, node: &SceneNode) -> Option<T> {
        self.get_at(node, self.index)
    }

    /// Sets the property on `node`, as the node's own setter would. Returns false, and changes nothing, if the node
    /// lacks the property or a [`PropertyValue`] is of the wrong type.
    pub fn set(&self, node: &SceneNode, value: T) -> bool {
        self.set_at(node, self.index, value)
    }

    /// This property of one material, or of one morph target. No node has any other property at an index.
    #[must_use]
    pub fn at(&self, index: usize) -> Self {
        let name = match self.index {
            Some(old_index) => self.name.replace(&format!("[{old_index}]"), &format!("[{index}]")),
            None => format!("{}[{index}]", self.name),
        };
        Self { name: name.into(), index: Some(index), ..self.clone() }
    }

    /// This property with its values wrapped in [`PropertyValue`], so that it fits in one list with other types.
    pub fn untyped(&self) -> Property
    where
        T: Into<PropertyValue> + TryFrom<PropertyValue>,
    {
        self.convert(self.name.clone(), |value| Some(value.into()), |value, _| T::try_from(value).ok())
    }

    pub(crate) fn is_indexed(&self) -> bool {
        self.is_indexed
    }

    pub(crate) fn is_custom(&self) -> bool {
        self.is_custom
    }

    /// A view of this property as another type. `write` gets the new value, and a way to read the present one.
    fn convert<U: 'static>(
        &self,
        name: Cow<'static, str>,
        read: impl Fn(T) -> Option<U> + 'static,
        write: impl Fn(U, &dyn Fn() -> Option<T>) -> Option<T> + 'static,
    ) -> Property<U> {
        let inner = self.clone();
        let get: Rc<Getter<U>> = Rc::new(move |node, index| read(inner.get_at(node, index)?));
        let inner = self.clone();
        let set: Rc<Setter<U>> = Rc::new(move |node, index, value| {
            write(value, &|| inner.get_at(node, index)).is_some_and(|value| inner.set_at(node, index, value))
        });
        Property {
            name,
            is_indexed: self.is_indexed,
            index: self.index,
            is_custom: self.is_custom,
            accessors: Accessors::Closures { get, set },
        }
    }

    fn get_at(&self, node: &SceneNode, index: Option<usize>) -> Option<T> {
        match &self.accessors {
            _ if index.is_some() && !self.is_indexed => None,
            Accessors::Functions { get, .. } => get(node, index),
            Accessors::Closures { get, .. } => get(node, index),
        }
    }

    fn set_at(&self, node: &SceneNode, index: Option<usize>, value: T) -> bool {
        match &self.accessors {
            _ if index.is_some() && !self.is_indexed => false,
            Accessors::Functions { set, .. } => set(node, index, value),
            Accessors::Closures { set, .. } => set(node, index, value),
        }
    }

    /// One coordinate of a vector property. `coordinate` finds it in a value, if the value has that axis.
    fn coordinate(&self, axis: usize, coordinate: fn(&mut T, usize) -> Option<&mut f32>) -> Property<f32> {
        self.convert(
            format!("{}.{}", self.name, AXIS_NAMES[axis]).into(),
            move |mut vector| coordinate(&mut vector, axis).copied(),
            move |number, present| {
                let mut vector = present()?;
                *coordinate(&mut vector, axis)? = number;
                Some(vector)
            },
        )
    }
}

const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

impl<T: IndexMut<usize, Output = f32> + 'static> Property<T> {
    /// The x coordinate alone. Setting it leaves the other coordinates to other animators.
    pub fn x(&self) -> Property<f32> {
        self.coordinate(0, |vector, axis| Some(&mut vector[axis]))
    }

    /// The y coordinate alone. Setting it leaves the other coordinates to other animators.
    pub fn y(&self) -> Property<f32> {
        self.coordinate(1, |vector, axis| Some(&mut vector[axis]))
    }
}

impl Property<Vec3> {
    /// The z coordinate alone. Setting it leaves the other coordinates to other animators.
    pub fn z(&self) -> Property<f32> {
        self.coordinate(2, |vector, axis| Some(&mut vector[axis]))
    }
}

impl Property {
    /// The coordinate that is named `x`, `y` or `z`. No node has that property unless this one is a vector.
    pub(crate) fn named_coordinate(&self, axis_name: &str) -> Option<Self> {
        let axis = AXIS_NAMES.iter().position(|&name| name == axis_name)?;
        Some(self.coordinate(axis, PropertyValue::coordinate_mut).untyped())
    }
}

impl SceneNode {
    /// The [properties that the node's kind adds](super::ISceneNode::animatable_properties).
    pub(crate) fn kind_properties(&self) -> Vec<Property> {
        let Ok(kind) = self.0.kind.try_borrow() else { return Vec::new() };
        kind.as_deref().map(|kind| kind.animatable_properties()).unwrap_or_default()
    }
}

impl<T> Clone for Property<T> {
    fn clone(&self) -> Self {
        let Self { name, is_indexed, index, is_custom, accessors } = self;
        let accessors = match accessors {
            &Accessors::Functions { get, set } => Accessors::Functions { get, set },
            Accessors::Closures { get, set } => Accessors::Closures { get: Rc::clone(get), set: Rc::clone(set) },
        };
        Self { name: name.clone(), is_indexed: *is_indexed, index: *index, is_custom: *is_custom, accessors }
    }
}

impl<T> fmt::Debug for Property<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Property({})", self.name)
    }
}
