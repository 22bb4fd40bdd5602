//! `cc.Button` and `cc.BlockInputEvents`.

use std::cell::Cell;
use std::rc::Rc;

use cgmath::VectorSpace;

use super::stage::Phase;
use super::{Behaviour, Call, Component, call_scripts};
use crate::base::{Color, Event, Result, TouchPhase, Vec3};
use crate::creator::{Properties, Value};
use crate::scene::{Listener, SceneNode, Touch, WeakNode};

/// Posted as an [`Event::custom`] when a `cc.Button` is clicked, whether or not it has click events.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clicked {
    /// The button's node.
    pub node: WeakNode,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Normal,
    Hover,
    Pressed,
    Disabled,
}

#[derive(Clone, Copy, Default)]
enum Transition {
    #[default]
    None,
    Color,
    Sprite,
    Scale,
}

/// What its listeners have heard.
#[derive(Default)]
struct Pointer {
    is_over: Cell<bool>,
    is_down: Cell<bool>,
}

#[derive(Default)]
pub(super) struct Button {
    pointer: Option<Rc<Pointer>>,
    transition: Transition,
    state: State,
    /// When the way to the state began, with the target's tint and scale then.
    change: Option<(u64, Color, Vec3)>,
    /// The target's scale when it is not pressed; `None` while it has that.
    resting_scale: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct InputBlock {
    is_listening: bool,
}

impl Behaviour for Button {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let saved = own.properties();
        self.transition = saved.choice(
            "transition",
            0,
            &[Transition::None, Transition::Color, Transition::Sprite, Transition::Scale],
        )?;
        let is_interactable = saved.flag_or("interactable", true)?;
        if self.pointer.is_none() {
            // The target was saved in its resting state.
            (self.pointer, self.state) =
                (Some(listen(node)), if is_interactable { State::Normal } else { State::Disabled });
        }
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Act)
    }

    fn update(&mut self, own: &Component, node: &SceneNode) {
        let saved = own.properties();
        let state = match self.pointer.as_ref().map(|pointer| (pointer.is_over.get(), pointer.is_down.get())) {
            _ if !is_interactable(&saved) => State::Disabled,
            Some((_, true)) => State::Pressed,
            Some((true, _)) => State::Hover,
            _ => State::Normal,
        };
        if state == self.state && self.change.is_none() {
            return;
        }
        let target = saved.node("target").ok().and_then(|target| target.upgrade()).unwrap_or_else(|| node.grab());
        if std::mem::replace(&mut self.state, state) != state {
            self.change = Some((node.own_time_ms(), target.tint().with_alpha(target.opacity()), target.scale()));
        }
        self.show(&saved, &target, node.own_time_ms());
    }
}

impl Button {
    fn show(&mut self, saved: &Properties, target: &SceneNode, now_ms: u64) {
        let Some((start_ms, color, scale)) = self.change else { return };
        let progress =
            (now_ms.saturating_sub(start_ms) as f32 / 1000.0 / saved.number("duration").unwrap_or(0.1)).min(1.0);
        let (name, level) = [("normal", 255), ("hover", 255), ("pressed", 211), ("disabled", 124)][self.state as usize];
        match self.transition {
            Transition::Color => {
                let goal = saved.color(&format!("{name}Color")).unwrap_or(Color::rgb8(level, level, level));
                target.set_tint(color.lerp(goal, progress));
                // Opacity is the game's to fade, unless the states differ in it.
                if saved.iter().any(|(_, value)| matches!(value, Value::Color(color) if color.a < 1.0)) {
                    target.set_opacity(color.lerp(goal, progress).a);
                }
            }
            Transition::Sprite => {
                let frame = saved.optional_asset(&format!("{name}Sprite")).or(saved.optional_asset("normalSprite"));
                target
                    .component("cc.Sprite")
                    .zip(frame)
                    .inspect(|(sprite, frame)| sprite.animate("spriteFrame", (*frame).into()));
            }
            Transition::Scale if self.state == State::Pressed => {
                let goal = *self.resting_scale.get_or_insert(scale) * saved.number("zoomScale").unwrap_or(1.2);
                target.set_scale(scale.lerp(goal, progress).truncate());
            }
            Transition::Scale => {
                self.resting_scale.inspect(|&resting| target.set_scale(scale.lerp(resting, progress)));
                self.resting_scale.take_if(|_| progress >= 1.0);
            }
            Transition::None => {}
        }
        self.change.take_if(|_| progress >= 1.0);
    }
}

fn is_interactable(saved: &Properties) -> bool {
    saved.flag_or("interactable", true).unwrap_or(true)
}

fn listen(node: &SceneNode) -> Rc<Pointer> {
    let pointer = Rc::<Pointer>::default();
    let (pressing, hovering) = (Rc::clone(&pointer), Rc::clone(&pointer));
    let touches = Listener::touch(move |touch, dispatch| {
        let Some(node) = dispatch.node() else { return false };
        let button = node.component("cc.Button").filter(|button| button.is_enabled());
        let is_hit = button.is_some() && node.hit_test(touch.position);
        pressing.is_down.set(is_hit && matches!(touch.phase, TouchPhase::Began | TouchPhase::Moved));
        let saved = button.map(|button| button.properties()).filter(is_interactable);
        saved.filter(|_| is_hit && touch.phase == TouchPhase::Ended).inspect(|saved| click(node, saved));
        is_hit
    });
    let moves = Listener::mouse(move |event, dispatch| {
        if let (Event::MouseMoved(position), Some(node)) = (event, dispatch.node()) {
            hovering.is_over.set(node.hit_test(*position));
        }
    });
    if let Some(scene) = node.scene_manager() {
        [touches.swallowing(), moves]
            .into_iter()
            .for_each(|listener| _ = scene.event_dispatcher().add_to_node(node, listener));
    }
    pointer
}

fn click(node: &SceneNode, saved: &Properties) {
    for event in saved.objects("clickEvents") {
        let script =
            ["componentId", "component"].into_iter().find_map(|name| event.text(name).ok().filter(|it| !it.is_empty()));
        let arguments = vec![event.text("customEventData").unwrap_or_default().into()];
        if let (Some(target), Ok(handler)) =
            (event.node("target").ok().and_then(|target| target.upgrade()), event.text("handler"))
        {
            call_scripts(&target, script, Call { handler: handler.to_owned(), arguments, sender: node.downgrade() });
        }
    }
    node.scene_manager().inspect(|scene| scene.post_event(Event::custom(Clicked { node: node.downgrade() })));
}

impl Behaviour for InputBlock {
    fn apply(&mut self, _: &Component, node: &SceneNode) -> Result<()> {
        if let Some(scene) = node.scene_manager().filter(|_| !std::mem::replace(&mut self.is_listening, true)) {
            let blocks = |node: &SceneNode, touch: &Touch| {
                node.component("cc.BlockInputEvents").is_some_and(|own| own.is_enabled())
                    && node.hit_test(touch.position)
            };
            let touches =
                Listener::touch(move |touch, dispatch| dispatch.node().is_some_and(|node| blocks(node, touch)));
            scene.event_dispatcher().add_to_node(node, touches.swallowing());
        }
        Ok(())
    }
}
