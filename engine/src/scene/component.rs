//! Typed components: values that live on a node, are duplicated with it, and are notified when it is destroyed.
//!
//! To add a component, implement [`IComponent`] for a type in any module. Nothing has to be registered. A component has
//! no per-frame method: that work belongs to an animator, or to a step of `update.rs`.
//!
//! Each component has a shared cell of its own. A caller takes a handle to the cell out of the store before any user
//! code runs, so that code may add and remove components, including the one that it is using.

use std::any::{Any, TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::{CloneMap, SceneNode};
use crate::base::{DeferredPanic, Error, ErrorKind, Result, for_each_despite_panics, try_finally};

/// A value that lives on a node and is found by its type. A node has any number of components, one of each type.
///
/// [`SceneNode::duplicate`] copies a component with `Clone`. Every method has a default, so plain data needs only
/// `impl IComponent for T {}`.
///
/// ```
/// # use marshlight::prelude::*;
/// #[derive(Clone)]
/// struct Health(u32);
///
/// impl IComponent for Health {}
///
/// let troll = SceneNode::new();
/// troll.insert_component(Health(30));
/// troll.with_component_mut(|health: &mut Health| health.0 -= 5)?;
/// assert_eq!(troll.duplicate()?.with_component(|health: &Health| health.0)?, 25);
/// # Ok::<(), marshlight::Error>(())
/// ```
///
/// Two other places keep values for a node. [`SceneNode::user_data`] has named values that are saved in scene files,
/// which components are not. [`PerNode`](super::PerNode) has an animator's private state for each of its nodes.
#[expect(unused_variables, reason = "the names are for implementers")]
pub trait IComponent: Clone + 'static {
    /// Called once the component is on `node`: when it is inserted, or when a duplicate has been added to its parent.
    #[doc(alias = "on_add", alias = "awake")]
    fn on_attach(&mut self, node: &SceneNode) {}

    /// Called once for each `on_attach`: when the component is removed or replaced, when the node is destroyed, or
    /// when the device closes. A node that is being destroyed still has its kind and its children.
    #[doc(alias = "on_remove", alias = "on_destroy")]
    fn on_detach(&mut self, node: &SceneNode) {}

    /// Called on a clone during [`SceneNode::duplicate`], before `on_attach`. Pass each node that the component holds
    /// to [`CloneMap::remap`].
    fn remap_nodes(&mut self, map: &CloneMap) {}

    /// The last step of [`SceneNode::duplicate`], called in tree order for each copied node that has this component.
    /// It is for set-up that can fail, or that calls code which may use the component. It is not a method, so the
    /// component is not borrowed.
    ///
    /// # Errors
    /// Any. `duplicate` then removes the whole copy and returns the error.
    fn finish_duplicate(copy: &SceneNode) -> Result<()> {
        Ok(())
    }

    /// Called as the device closes, if the node still has an owner. Returns whether the component may be kept.
    ///
    /// Otherwise it is removed, which breaks any cycle through a handle that it holds. By default only a component
    /// that has nothing to drop is kept. Return `true` if yours holds no node and no scene manager.
    fn outlives_device(&self) -> bool {
        !std::mem::needs_drop::<Self>()
    }
}

impl SceneNode {
    /// Adds a component. An earlier component of the same type is removed, as by
    /// [`remove_component`](Self::remove_component).
    #[doc(alias = "add_component", alias = "addComponent")]
    pub fn insert_component<C: IComponent>(&self, component: C) {
        let cell = ComponentCell::create(component);
        let replaced = self.edit_components(|components| components.insert(Rc::clone(&cell)));
        let mut panic = DeferredPanic::default();
        panic.catch(|| self.detach_components(replaced));
        panic.catch(|| cell.attach(self));
        panic.resume();
    }

    /// Whether the node has a component of type `C`.
    pub fn has_component<C: IComponent>(&self) -> bool {
        self.read_components(|components| components.position(TypeId::of::<C>())).is_some()
    }

    /// Calls `read` with the node's component of type `C`.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound) if the node has none. [`Busy`](ErrorKind::Busy) inside that component's
    /// [`with_component_mut`](Self::with_component_mut) or one of its `&mut self` hooks.
    #[doc(alias = "get_component")]
    pub fn with_component<C: IComponent, R>(&self, read: impl FnOnce(&C) -> R) -> Result<R> {
        self.component_cell::<C>()?.read(self, read)
    }

    /// Calls `change` with the node's component of type `C`. The node's other components stay usable meanwhile.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound) if the node has none. [`Busy`](ErrorKind::Busy) if a call further up the
    /// stack is using that component.
    pub fn with_component_mut<C: IComponent, R>(&self, change: impl FnOnce(&mut C) -> R) -> Result<R> {
        self.component_cell::<C>()?.write(self, change)
    }

    /// Detaches and drops the node's component of type `C`, and returns whether there was one.
    ///
    /// A component that is in use leaves the node at once. Its `on_detach` and its drop wait until that use has ended.
    pub fn remove_component<C: IComponent>(&self) -> bool {
        let had_component = self.has_component::<C>();
        if had_component {
            self.detach_components(self.edit_components(|components| components.remove(TypeId::of::<C>())));
        }
        had_component
    }

    /// Detaches and drops all the node's components, in the order in which they were inserted.
    pub(super) fn remove_components(&self) {
        self.detach_components(self.edit_components(std::mem::take).0);
    }

    /// Removes the components that do not [outlive the device](IComponent::outlives_device).
    pub(super) fn release_components(&self) {
        for_each_despite_panics(self.component_cells(), |cell| {
            if !cell.outlives_device(self) {
                self.detach_components(self.edit_components(|components| components.remove(cell.component_type())));
            }
        });
    }

    /// Gives `copy` a clone of each component. The clones are not attached yet.
    pub(super) fn clone_components_to(&self, copy: &Self) -> Result<()> {
        for cell in self.component_cells() {
            if let Some(clone) = cell.create_clone(self)? {
                copy.detach_components(copy.edit_components(|components| components.insert(clone)));
            }
        }
        Ok(())
    }

    /// The node's components at this moment. The node may gain and lose components while the list is walked.
    pub(super) fn component_cells(&self) -> ComponentCells {
        self.read_components(|components| Some(components.0.clone())).unwrap_or_default()
    }

    fn component_cell<C: IComponent>(&self) -> Result<Rc<ComponentCell<C>>> {
        let cell = self.read_components(|components| {
            let index = components.position(TypeId::of::<C>())?;
            Some(Rc::clone(&components.0[index]) as Rc<dyn Any>)
        });
        cell.and_then(|cell| cell.downcast().ok()).ok_or_else(|| ComponentCell::<C>::not_found(self))
    }

    /// Notifies and drops components that have been taken out of the store.
    fn detach_components(&self, cells: impl IntoIterator<Item = Rc<dyn AnyComponentCell>>) {
        for_each_despite_panics(cells, |cell| cell.detach(self));
    }

    /// `None` if the node has no components. `read` must run no user code.
    fn read_components<R>(&self, read: impl FnOnce(&Components) -> Option<R>) -> Option<R> {
        self.with_store(|store, slot| store.typed_components(slot).and_then(read))
    }

    /// `change` must run no user code, and must return each cell that it takes out.
    fn edit_components<R>(&self, change: impl FnOnce(&mut Components) -> R) -> R {
        self.with_store(|store, slot| change(store.typed_components_mut(slot)))
    }
}

/// Most nodes that have any component have one, which needs no allocation for the list.
type ComponentCells = SmallVec<[Rc<dyn AnyComponentCell>; 1]>;

/// One node's components, in the order in which they were inserted.
///
/// The store holds this list, so no method may drop a cell: each returns the cell that it takes out.
#[derive(Default)]
pub(super) struct Components(ComponentCells);

impl Components {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn position(&self, component_type: TypeId) -> Option<usize> {
        self.0.iter().position(|cell| cell.component_type() == component_type)
    }

    /// Returns the earlier component of the same type.
    #[must_use]
    fn insert(&mut self, cell: Rc<dyn AnyComponentCell>) -> Option<Rc<dyn AnyComponentCell>> {
        let replaced = self.remove(cell.component_type());
        self.0.push(cell);
        replaced
    }

    #[must_use]
    fn remove(&mut self, component_type: TypeId) -> Option<Rc<dyn AnyComponentCell>> {
        self.position(component_type).map(|index| self.0.remove(index))
    }
}

/// A component, guarded so that its hooks are never re-entered, and `on_attach` and `on_detach` come in pairs.
struct ComponentCell<C> {
    /// Whether `on_attach` has been called.
    is_attached: Cell<bool>,
    /// Whether the cell has left its node. The component is detached and dropped as soon as it is not borrowed.
    is_removed: Cell<bool>,
    /// `None` once the component has been dropped. Dropping an empty cell runs no user code.
    component: RefCell<Option<C>>,
}

/// A [`ComponentCell`] of any type. Each `node` is the node that has the component.
pub(super) trait AnyComponentCell: Any {
    fn component_type(&self) -> TypeId;

    /// Calls `on_attach`, unless that has been called or the component has been removed.
    fn attach(&self, node: &SceneNode);

    fn detach(&self, node: &SceneNode);

    /// `None` if the component has been removed.
    fn create_clone(&self, node: &SceneNode) -> Result<Option<Rc<dyn AnyComponentCell>>>;

    fn remap_nodes(&self, node: &SceneNode, map: &CloneMap) -> Result<()>;

    fn finish_duplicate(&self, node: &SceneNode) -> Result<()>;

    fn outlives_device(&self, node: &SceneNode) -> bool;
}

impl<C: IComponent> ComponentCell<C> {
    fn create(component: C) -> Rc<dyn AnyComponentCell> {
        Rc::new(Self { is_attached: Cell::new(false), is_removed: Cell::new(false), component: Some(component).into() })
    }

    fn read<R>(&self, node: &SceneNode, read: impl FnOnce(&C) -> R) -> Result<R> {
        let borrow_and_read = |(): &mut ()| {
            let component = self.component.try_borrow().map_err(|_| Self::busy())?;
            component.as_ref().map(read).ok_or_else(|| Self::not_found(node))
        };
        try_finally(&mut (), borrow_and_read, |()| self.drop_if_removed(node))
    }

    fn write<R>(&self, node: &SceneNode, change: impl FnOnce(&mut C) -> R) -> Result<R> {
        let borrow_and_change = |(): &mut ()| {
            let mut component = self.component.try_borrow_mut().map_err(|_| Self::busy())?;
            component.as_mut().map(change).ok_or_else(|| Self::not_found(node))
        };
        try_finally(&mut (), borrow_and_change, |()| self.drop_if_removed(node))
    }

    /// Detaches and drops a removed component. If it is borrowed, the end of that borrow calls this again.
    fn drop_if_removed(&self, node: &SceneNode) {
        if !self.is_removed.get() {
            return;
        }
        let Some(mut component) = self.component.try_borrow_mut().ok().and_then(|mut held| held.take()) else { return };
        let mut panic = DeferredPanic::default();
        if self.is_attached.get() {
            panic.catch(|| node.run_callbacks(|| component.on_detach(node)));
        }
        panic.catch(|| drop(component));
        panic.resume();
    }

    #[cold]
    fn busy() -> Error {
        Error::new(ErrorKind::Busy, format!("the component {} is in use by a call further up", type_name::<C>()))
    }

    #[cold]
    fn not_found(node: &SceneNode) -> Error {
        Error::new(ErrorKind::NotFound, format!("the node {:?} has no {}", node.name(), type_name::<C>()))
    }
}

impl<C: IComponent> AnyComponentCell for ComponentCell<C> {
    fn component_type(&self) -> TypeId {
        TypeId::of::<C>()
    }

    fn attach(&self, node: &SceneNode) {
        if !self.is_removed.get() && !self.is_attached.replace(true) {
            // This cannot fail: the call that made the cell attaches it, outside any use of the component.
            _ = node.run_callbacks(|| self.write(node, |component| component.on_attach(node)));
        }
    }

    fn detach(&self, node: &SceneNode) {
        self.is_removed.set(true);
        self.drop_if_removed(node);
    }

    fn create_clone(&self, node: &SceneNode) -> Result<Option<Rc<dyn AnyComponentCell>>> {
        if self.is_removed.get() {
            Ok(None)
        } else {
            self.read(node, |component| Some(Self::create(component.clone())))
        }
    }

    fn remap_nodes(&self, node: &SceneNode, map: &CloneMap) -> Result<()> {
        if self.is_removed.get() { Ok(()) } else { self.write(node, |component| component.remap_nodes(map)) }
    }

    fn finish_duplicate(&self, node: &SceneNode) -> Result<()> {
        if self.is_removed.get() { Ok(()) } else { C::finish_duplicate(node) }
    }

    fn outlives_device(&self, node: &SceneNode) -> bool {
        // A component that is being changed cannot be asked, so it gets the default answer.
        self.is_removed.get() || self.read(node, C::outlives_device).unwrap_or(!std::mem::needs_drop::<C>())
    }
}
