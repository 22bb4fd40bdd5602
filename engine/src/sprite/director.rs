//! A stack of 2D scenes, of which the top one runs.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::{ColorRectNode, Font, LabelNode, SpriteLayerNode, Transition};
use crate::base::{Color, Event, Handle, WeakHandle};
use crate::scene::{Presence, SceneManager, SceneNode, ScenePart};

/// Runs 2D scenes, one at a time, on an overlay of its own.
///
/// A scene is any node: usually one from [`create_scene`](Self::create_scene). The stack is one of its owners. Calls
/// change the stack at once, but the running scene changes only between frames, when the animators have run. A scene
/// that is covered is paused and hidden; one that leaves the stack is removed and [cleaned up](SceneNode::cleanup).
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// let director = device.scene_manager().director();
/// let (level, menu) = (director.create_scene(), director.create_scene());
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
    /// For the next switch.
    transition: Cell<Transition>,
    switch: RefCell<Option<Switch>>,
    is_ending: Cell<bool>,
    statistics: RefCell<Option<LabelNode>>,
}

/// A change of scenes that is under way.
#[derive(Clone, Debug)]
struct Switch {
    old: Option<SceneNode>,
    transition: Transition,
    start_ms: u64,
    veil: ColorRectNode,
}

impl SceneManager {
    /// This scene manager's director, which is made on first use.
    pub fn director(&self) -> Handle<Director> {
        let make = || {
            let layer = self.add_sprite_layer();
            layer.set_name("director");
            let ((stack, running, switch, is_ending, statistics), transition) =
                (Default::default(), Cell::new(Transition::CUT));
            let scene_manager = self.downgrade_self();
            Handle::new(Director { scene_manager, layer, stack, running, transition, switch, is_ending, statistics })
        };
        self.part(make).grab()
    }
}

impl Director {
    /// The overlay that the scenes are on. Set the design resolution here.
    pub fn layer(&self) -> &SpriteLayerNode {
        &self.layer
    }

    /// A new, empty scene that is not running yet. While it runs, its content box is all that is visible.
    pub fn create_scene(&self) -> SceneNode {
        let scene = self.layer.add_empty();
        scene.remove();
        self.fit(&scene);
        scene
    }

    /// The scene that is running, or coming in.
    pub fn running_scene(&self) -> Option<SceneNode> {
        self.running.borrow().clone()
    }

    /// How many scenes are on the stack.
    pub fn depth(&self) -> usize {
        self.stack.borrow().len()
    }

    /// Puts `scene` in place of the top one, or starts with it.
    #[doc(alias = "runWithScene", alias = "replaceScene")]
    pub fn run(&self, scene: &SceneNode) {
        self.replace(scene, Transition::CUT);
    }

    /// Puts `scene` in place of the top one.
    pub fn replace(&self, scene: &SceneNode, transition: Transition) {
        self.restack(self.depth().saturating_sub(1), Some(scene), transition);
    }

    /// Puts `scene` over the top one, which keeps its actions and schedules for later.
    #[doc(alias = "pushScene")]
    pub fn push(&self, scene: &SceneNode, transition: Transition) {
        self.restack(self.depth(), Some(scene), transition);
    }

    /// Goes back to the scene below. If there is none, it [ends](Self::end).
    #[doc(alias = "popScene")]
    pub fn pop(&self, transition: Transition) {
        if self.depth() > 1 { self.restack(self.depth() - 1, None, transition) } else { self.end() }
    }

    /// Goes back to the bottom scene.
    #[doc(alias = "popToRootScene")]
    pub fn pop_to_root(&self, transition: Transition) {
        self.restack(1, None, transition);
    }

    /// Ends every scene, and then the frame loop, as the window's close button would.
    pub fn end(&self) {
        self.restack(0, None, Transition::CUT);
        self.is_ending.set(true);
    }

    /// Stops the device's timer and this scene manager's schedules. Drawing and listeners go on, and transitions are cut short.
    pub fn pause(&self) {
        self.set_paused(true);
    }

    /// Undoes [`pause`](Self::pause), with no jump in time.
    pub fn resume(&self) {
        self.set_paused(false);
    }

    /// Whether it has been paused.
    pub fn is_paused(&self) -> bool {
        self.scene_manager.upgrade().is_some_and(|scene| scene.scheduler().is_suspended.get())
    }

    /// Has `Device::run` leave at least this long from one frame to the next, in place of the builder's frame cap.
    #[doc(alias = "setAnimationInterval")]
    pub fn set_frame_interval(&self, interval: Duration) {
        self.scene_manager.upgrade().inspect(|scene| scene.services.frame_interval.set(Some(interval)));
    }

    /// Shows the frame rate, and the last frame's batches and triangles, in the bottom left corner.
    #[doc(alias = "setDisplayStats")]
    pub fn set_shows_statistics(&self, shows: bool) {
        let label = shows.then(|| self.layer.add_label("", &Font::default().with_size(14.0)));
        if let Some(label) = &label {
            label.set_anchor([0.0, 0.0]);
            label.set_normalized_position([0.01, 0.01]);
            label.set_shadow(Color::BLACK, [1.0, -1.0]);
            label.set_global_z(f32::MAX);
        }
        self.statistics.replace(label).inspect(|old| old.remove());
    }

    fn set_paused(&self, paused: bool) {
        let Some(scene) = self.scene_manager.upgrade() else { return };
        scene.scheduler().is_suspended.set(paused);
        if paused { scene.timer().stop() } else { scene.timer().start() }
    }

    /// Keeps the bottom `kept` scenes, and puts `top` on them.
    fn restack(&self, kept: usize, top: Option<&SceneNode>, transition: Transition) {
        let mut stack = self.stack.borrow_mut();
        let kept = kept.min(stack.len());
        let dropped = stack.splice(kept.., top.cloned()).collect::<Vec<_>>();
        drop(stack);
        self.transition.set(transition);
        self.is_ending.set(false);
        // A scene that is on show is seen to at the switch.
        let on_show = [self.running_scene(), self.switch.borrow().as_ref().and_then(|switch| switch.old.clone())];
        dropped
            .iter()
            .rev()
            .filter(|&scene| !on_show.iter().flatten().any(|shown| shown == scene))
            .for_each(|scene| self.discard_if_unstacked(scene));
    }

    fn discard_if_unstacked(&self, scene: &SceneNode) {
        if !self.stack.borrow().contains(scene) {
            scene.remove();
            scene.cleanup();
        }
    }

    fn begin_switch(&self, manager: &SceneManager, new: Option<SceneNode>) {
        let (old, transition) = (self.running.replace(new.clone()), self.transition.replace(Transition::CUT));
        let veil = self.layer.add_color_rect([0.0; 2], Color::TRANSPARENT);
        veil.set_global_z(f32::MAX / 2.0);
        old.iter().for_each(|old| announce(old, Presence::Leaving));
        if transition.duration_ms == 0 {
            old.iter().for_each(|old| self.put_away(old));
        }
        if let Some(new) = &new {
            new.set_presence(Presence::Entering);
            new.set_paused(false);
            new.set_visible(true);
            self.layer.add_child(new).unwrap_or_else(|error| log::warn!("the director cannot run a scene: {error}"));
        }
        let old = old.filter(|_| transition.duration_ms > 0);
        self.switch.replace(Some(Switch { old, transition, start_ms: manager.timer().time_ms(), veil }));
    }

    /// Poses the scenes, and ends the switch if its time is up.
    fn advance_switch(&self, manager: &SceneManager) {
        let (Some(Switch { old, transition, start_ms, veil }), new) =
            (self.switch.borrow().clone(), self.running_scene())
        else {
            return;
        };
        let elapsed_ms = manager.timer().time_ms().saturating_sub(start_ms);
        // With the timer stopped it would hold back input for ever.
        let is_over = elapsed_ms >= transition.duration_ms || self.is_paused();
        let progress = if is_over { 1.0 } else { elapsed_ms as f32 / transition.duration_ms as f32 };
        transition.pose(progress, [old.as_ref(), new.as_ref()], &veil, self.layer.visible_rect());
        manager.event_dispatcher().is_suspended.set(!is_over);
        if is_over {
            self.switch.take();
            veil.remove();
            old.iter().for_each(|old| announce(old, Presence::Out));
            new.iter().for_each(|new| announce(new, Presence::In));
            old.iter().for_each(|old| self.put_away(old));
        }
    }

    fn put_away(&self, scene: &SceneNode) {
        announce(scene, Presence::Out);
        scene.set_paused(true);
        scene.set_visible(false);
        self.discard_if_unstacked(scene);
    }

    fn fit(&self, scene: &SceneNode) {
        self.layer.fit_content_to_picture();
        scene.set_content_size(self.layer.content_size());
        scene.set_anchor(self.layer.anchor());
    }
}

fn announce(scene: &SceneNode, presence: Presence) {
    scene.set_presence(presence);
    scene.announce_presence();
}

impl ScenePart for Handle<Director> {
    fn after_update(&self, manager: &SceneManager) {
        // The scene manager may have been cleared.
        if self.layer.parent().is_none() {
            _ = manager.root().add_child(&self.layer);
        }
        self.advance_switch(manager);
        let top = self.stack.borrow().last().cloned();
        if self.switch.borrow().is_none() && top != self.running_scene() {
            self.begin_switch(manager, top);
            self.advance_switch(manager);
        }
        self.running_scene().inspect(|scene| self.fit(scene));
        if self.running.borrow().is_none() && self.is_ending.take() {
            manager.post_event(Event::CloseRequested);
        }
        if let Some(label) = self.statistics.borrow().as_ref() {
            let (rate, stats) =
                (manager.services.driver.frames_per_second(), manager.services.driver.last_frame_stats());
            label.set_text(&format!(
                "{rate:.0} frames a second\n{} batches\n{} triangles",
                stats.batches, stats.triangles
            ));
        }
    }
}
