//! The director: a stack of 2D scenes, of which the top one runs.
//!
//! Public calls only edit the stack. The running scene changes in the last update step, so that no callback loses the
//! scene that it runs in.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::{ColorRectNode, Font, LabelNode, SpriteLayerNode, Transition};
use crate::base::{Color, DeferredPanic, Event, Handle, WeakHandle, for_each_despite_panics};
use crate::scene::{Presence, SceneManager, SceneNode, UpdateStep, UpdateSystem};

/// The statistics are drawn over everything.
const STATISTICS_GLOBAL_Z: f32 = f32::MAX;
/// A fade covers the scenes, but not the statistics.
const FADE_GLOBAL_Z: f32 = f32::MAX / 2.0;

/// Runs 2D scenes, one at a time, on an overlay of its own.
///
/// A scene is any node, usually one from [`create_scene`](Self::create_scene). The stack is one of the scene's owners.
/// Calls change the stack at once, but the running scene changes only at the end of the next update. A covered scene is
/// paused and hidden. A scene that leaves the stack is removed and [cleaned up](SceneNode::cleanup).
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// let director = device.scene_manager().director();
/// let level = director.create_scene();
/// let menu = director.create_scene();
/// director.run(&level);
/// device.scene_manager().animate()?;
/// director.push(&menu, Transition::CUT);
/// device.scene_manager().animate()?;
/// assert!(level.is_paused() && director.running_scene() == Some(menu));
/// # Ok::<(), marshlight::Error>(())
/// ```
#[derive(Debug)]
pub struct Director {
    scene_manager: WeakHandle<SceneManager>,
    layer: SpriteLayerNode,
    stack: RefCell<Vec<SceneNode>>,
    running: RefCell<Option<SceneNode>>,
    /// The transition for the next change of the running scene.
    next_transition: Cell<Transition>,
    active_transition: RefCell<Option<ActiveTransition>>,
    /// Whether to ask the device to close once no scene is running.
    is_ending: Cell<bool>,
    statistics: RefCell<Option<LabelNode>>,
}

/// A change of scenes that is under way.
#[derive(Clone, Debug)]
struct ActiveTransition {
    /// The scene that is leaving. The incoming scene is the director's running scene.
    outgoing: Option<SceneNode>,
    transition: Transition,
    start_ms: u64,
    /// The rectangle that a fade covers the screen with.
    fade_overlay: ColorRectNode,
}

impl SceneManager {
    /// This scene manager's director, which is made on first use.
    pub fn director(&self) -> Handle<Director> {
        let make = || {
            let layer = self.add_sprite_layer();
            layer.set_name("director");
            Handle::new(Director {
                scene_manager: self.downgrade_self(),
                layer,
                stack: RefCell::default(),
                running: RefCell::default(),
                next_transition: Cell::new(Transition::CUT),
                active_transition: RefCell::default(),
                is_ending: Cell::new(false),
                statistics: RefCell::default(),
            })
        };
        self.system(make).grab()
    }
}

impl Director {
    /// The overlay that the scenes are drawn on. Set the design resolution on it.
    pub fn layer(&self) -> &SpriteLayerNode {
        &self.layer
    }

    /// Creates an empty scene that is not running yet. While it runs, its content box is the visible area.
    pub fn create_scene(&self) -> SceneNode {
        let scene = self.layer.add_empty();
        scene.remove();
        self.fit_to_screen(&scene);
        scene
    }

    /// The running scene. During a transition it is the incoming scene.
    pub fn running_scene(&self) -> Option<SceneNode> {
        self.running.borrow().clone()
    }

    /// How many scenes are on the stack.
    pub fn depth(&self) -> usize {
        self.stack.borrow().len()
    }

    /// Replaces the top scene with `scene`, without a transition. On an empty stack, `scene` becomes the first scene.
    #[doc(alias = "runWithScene", alias = "replaceScene")]
    pub fn run(&self, scene: &SceneNode) {
        self.replace(scene, Transition::CUT);
    }

    /// Replaces the top scene with `scene`.
    pub fn replace(&self, scene: &SceneNode, transition: Transition) {
        self.edit_stack(self.depth().saturating_sub(1), Some(scene), transition);
    }

    /// Pushes `scene` onto the stack. The covered scene keeps its actions and schedules for when it runs again.
    #[doc(alias = "pushScene")]
    pub fn push(&self, scene: &SceneNode, transition: Transition) {
        self.edit_stack(self.depth(), Some(scene), transition);
    }

    /// Returns to the scene below the top one. If there is none, the director [ends](Self::end).
    #[doc(alias = "popScene")]
    pub fn pop(&self, transition: Transition) {
        if self.depth() > 1 { self.edit_stack(self.depth() - 1, None, transition) } else { self.end() }
    }

    /// Goes back to the bottom scene.
    #[doc(alias = "popToRootScene")]
    pub fn pop_to_root(&self, transition: Transition) {
        self.edit_stack(1, None, transition);
    }

    /// Ends every scene, and then the frame loop, as the window's close button would.
    pub fn end(&self) {
        self.edit_stack(0, None, Transition::CUT);
        self.is_ending.set(true);
    }

    /// Stops the device's timer and this scene manager's schedules. Drawing and listeners continue. A transition ends
    /// at once.
    pub fn pause(&self) {
        self.set_paused(true);
    }

    /// Undoes [`pause`](Self::pause), with no jump in time.
    pub fn resume(&self) {
        self.set_paused(false);
    }

    /// Whether the director is paused.
    pub fn is_paused(&self) -> bool {
        self.scene_manager.upgrade().is_some_and(|scene| scene.scheduler().is_suspended.get())
    }

    /// Sets the least time between frames for `Device::run`, in place of the builder's frame cap. An interval of over
    /// ten seconds counts as ten seconds.
    #[doc(alias = "setAnimationInterval")]
    pub fn set_frame_interval(&self, interval: Duration) {
        if let Some(scene) = self.scene_manager.upgrade() {
            scene.services.frame_interval.set(Some(interval));
        }
    }

    /// Shows the frame rate, and the last frame's batches and triangles, in the bottom left corner.
    #[doc(alias = "setDisplayStats")]
    pub fn set_shows_statistics(&self, shows: bool) {
        let label = if shows { Some(self.add_statistics_label()) } else { None };
        if let Some(old) = self.statistics.replace(label) {
            old.remove();
        }
    }

    fn add_statistics_label(&self) -> LabelNode {
        let label = self.layer.add_label("", &Font::default().with_size(14.0));
        label.set_anchor([0.0, 0.0]);
        label.set_normalized_position([0.01, 0.01]);
        label.set_shadow(Color::BLACK, [1.0, -1.0]);
        label.set_global_z(STATISTICS_GLOBAL_Z);
        label
    }

    fn set_paused(&self, paused: bool) {
        let Some(scene) = self.scene_manager.upgrade() else { return };
        scene.scheduler().is_suspended.set(paused);
        if paused { scene.timer().stop() } else { scene.timer().start() }
    }

    /// Keeps the bottom `kept` scenes of the stack, and pushes `top` onto them.
    fn edit_stack(&self, kept: usize, top: Option<&SceneNode>, transition: Transition) {
        let mut stack = self.stack.borrow_mut();
        let kept = kept.min(stack.len());
        let dropped = stack.splice(kept.., top.cloned()).collect::<Vec<_>>();
        drop(stack);
        self.next_transition.set(transition);
        self.is_ending.set(false);
        // A scene that is still on screen is discarded later, when its transition ends.
        let on_screen =
            [self.running_scene(), self.active_transition.borrow().as_ref().and_then(|active| active.outgoing.clone())];
        let hidden = dropped.into_iter().rev().filter(|scene| !on_screen.iter().flatten().any(|shown| shown == scene));
        for_each_despite_panics(hidden, |scene| self.discard_if_off_stack(&scene));
    }

    /// Removes and cleans up `scene`, unless it is still on the stack.
    fn discard_if_off_stack(&self, scene: &SceneNode) {
        if !self.stack.borrow().contains(scene) {
            for_each_despite_panics([SceneNode::remove, SceneNode::cleanup], |end| end(scene));
        }
    }

    /// Makes `incoming` the running scene. With a cut the old scene leaves first, and otherwise it stays until the end.
    fn begin_transition(&self, manager: &SceneManager, incoming: Option<SceneNode>) {
        let old = self.running.replace(incoming.clone());
        let transition = self.next_transition.replace(Transition::CUT);
        let is_cut = transition.duration_ms == 0;
        let fade_overlay = self.layer.add_color_rect([0.0; 2], Color::TRANSPARENT);
        fade_overlay.set_global_z(FADE_GLOBAL_Z);
        // Cleaning up runs `on_detach` and destructors. If one of those panics, the new scene must still come in.
        let mut panic = DeferredPanic::default();
        if let Some(old) = &old {
            set_presence_and_notify(old, Presence::Leaving);
            if is_cut {
                panic.catch(|| self.deactivate(old));
            }
        }
        if let Some(incoming) = &incoming {
            incoming.set_presence(Presence::Entering);
            incoming.set_paused(false);
            incoming.set_visible(true);
            if let Err(error) = self.layer.add_child(incoming) {
                log::warn!("the director cannot run a scene: {error}");
            }
        }
        let outgoing = if is_cut { None } else { old.clone() };
        let start_ms = manager.timer().time_ms();
        self.active_transition.replace(Some(ActiveTransition { outgoing, transition, start_ms, fade_overlay }));
        panic.resume();
    }

    /// Applies the active transition, if there is one, and ends it when its time is up.
    fn advance_transition(&self, manager: &SceneManager) {
        let active = self.active_transition.borrow().clone();
        let Some(ActiveTransition { outgoing, transition, start_ms, fade_overlay }) = active else { return };
        let incoming = self.running_scene();
        let elapsed_ms = manager.timer().time_ms().saturating_sub(start_ms);
        // Pausing ends the transition. With the timer stopped, it would block input for ever.
        let is_over = elapsed_ms >= transition.duration_ms || self.is_paused();
        let progress = if is_over { 1.0 } else { elapsed_ms as f32 / transition.duration_ms as f32 };
        transition.apply(progress, outgoing.as_ref(), incoming.as_ref(), &fade_overlay, self.layer.visible_rect());
        manager.event_dispatcher().is_suspended.set(!is_over);
        if !is_over {
            return;
        }
        self.active_transition.take();
        fade_overlay.remove();
        // The old scene's listeners hear that it has left before the new scene's hear that it has entered.
        if let Some(outgoing) = &outgoing {
            set_presence_and_notify(outgoing, Presence::Out);
        }
        if let Some(incoming) = &incoming {
            set_presence_and_notify(incoming, Presence::In);
        }
        if let Some(outgoing) = &outgoing {
            self.deactivate(outgoing);
        }
    }

    /// Pauses and hides a scene that has stopped running, and discards it if it has left the stack.
    fn deactivate(&self, scene: &SceneNode) {
        set_presence_and_notify(scene, Presence::Out);
        scene.set_paused(true);
        scene.set_visible(false);
        self.discard_if_off_stack(scene);
    }

    fn fit_to_screen(&self, scene: &SceneNode) {
        self.layer.fit_content_to_viewport();
        scene.set_content_size(self.layer.content_size());
        scene.set_anchor(self.layer.anchor());
    }
}

fn set_presence_and_notify(scene: &SceneNode, presence: Presence) {
    scene.set_presence(presence);
    scene.notify_lifecycle();
}

impl UpdateSystem for Handle<Director> {
    fn step(&self) -> UpdateStep {
        UpdateStep::SceneChanges
    }

    fn run(&self, manager: &SceneManager) {
        // Clearing the scene manager removes the director's layer, so it is added again.
        if self.layer.parent().is_none() {
            _ = manager.root().add_child(&self.layer);
        }
        self.advance_transition(manager);
        let top = self.stack.borrow().last().cloned();
        if self.active_transition.borrow().is_none() && top != self.running_scene() {
            self.begin_transition(manager, top);
            self.advance_transition(manager);
        }
        if let Some(scene) = self.running_scene() {
            self.fit_to_screen(&scene);
        }
        if self.running.borrow().is_none() && self.is_ending.take() {
            manager.post_event(Event::CloseRequested);
        }
        if let Some(label) = self.statistics.borrow().as_ref() {
            let driver = manager.video_driver();
            let rate = driver.frames_per_second();
            let stats = driver.last_frame_stats();
            label.set_text(&format!(
                "{rate:.0} frames a second\n{} batches\n{} triangles",
                stats.batches, stats.triangles
            ));
        }
    }
}
