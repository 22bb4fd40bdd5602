//! `cc.Button` and `cc.BlockInputEvents`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cgmath::VectorSpace;

use super::behaviour::{Behaviour, Phase};
use super::property_reader::PropertyReader;
use super::sprite::{GREY_STATE, NORMAL_STATE};
use super::{Call, Component, ScriptCall, call_scripts};
use crate::base::{Color, Event, Handle, Result, TouchPhase, Vec2, Vec3};
use crate::creator::{Asset, AssetType};
use crate::scene::{CloneMap, Listener, SceneNode, WeakNode};

/// Posted as an [`Event::custom`] when a `cc.Button` is clicked, whether or not it has click events.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clicked {
    /// The button's node.
    pub node: WeakNode,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum ButtonState {
    #[default]
    Normal,
    Hover,
    Pressed,
    Disabled,
}

impl ButtonState {
    const ALL: [Self; 4] = [Self::Normal, Self::Hover, Self::Pressed, Self::Disabled];

    /// How the names of the state's properties start, as in `hoverColor`.
    fn property_prefix(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Hover => "hover",
            Self::Pressed => "pressed",
            Self::Disabled => "disabled",
        }
    }

    fn default_color(self) -> Color {
        let grey = match self {
            Self::Normal | Self::Hover => 255,
            Self::Pressed => 211,
            Self::Disabled => 124,
        };
        Color::rgb8(grey, grey, grey)
    }
}

/// How the target node shows a change of state.
#[derive(Clone, Copy, Default, PartialEq)]
enum Transition {
    #[default]
    None,
    Color,
    Sprite,
    Scale,
}

/// What a button shares with its listeners.
#[derive(Default)]
struct InputState {
    is_hovered: Cell<bool>,
    is_pressed: Cell<bool>,
    is_interactable: Cell<bool>,
    click_events: RefCell<Vec<ScriptCall>>,
}

#[derive(Clone, Default)]
pub(super) struct Button {
    input: Rc<InputState>,
    has_listeners: bool,
    /// The node that shows the transition. `None` for the button's own node.
    target: Option<WeakNode>,
    transition: Transition,
    transition_ms: f32,
    zoom_scale: f32,
    /// Indexed by [`ButtonState`].
    colors: Vec<Color>,
    /// Indexed by [`ButtonState`].
    frames: [Option<Handle<Asset>>; 4],
    /// Whether the target is drawn in greys. `None` if the automatic grey effect is off.
    is_grey: Option<bool>,
    state: ButtonState,
    /// `None` when no transition is under way.
    transition_start: Option<TransitionStart>,
    /// The target's scale when it is not pressed. `None` while the target has that scale.
    resting_scale: Option<Vec3>,
}

/// When a transition began, and the target's colour and scale at that time.
#[derive(Clone, Copy)]
struct TransitionStart {
    time_ms: u64,
    color: Color,
    scale: Vec3,
}

impl Behaviour for Button {
    fn apply(&mut self, _: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let transitions = [Transition::None, Transition::Color, Transition::Sprite, Transition::Scale];
        self.transition = properties.choice("transition", 0, &transitions);
        self.transition_ms = properties.number_or("duration", 0.1) * 1000.0;
        self.zoom_scale = properties.number_or("zoomScale", 1.2);
        self.target = properties.node("target");
        self.colors = ButtonState::ALL
            .map(|state| properties.color_or(&format!("{}Color", state.property_prefix()), state.default_color()))
            .into();
        self.frames = ButtonState::ALL.map(|state| {
            properties.asset(&format!("{}Sprite", state.property_prefix()), &[AssetType::SpriteFrame]).cloned()
        });
        let is_interactable = properties.flag_or("interactable", true);
        self.input.is_interactable.set(is_interactable);
        self.input.click_events.replace(read_click_events(properties, node));
        if !self.has_listeners {
            self.add_listeners(node);
            // The target was saved in its resting state, so it needs no transition to get there.
            self.state = if is_interactable { ButtonState::Normal } else { ButtonState::Disabled };
        }

        let has_disabled_frame = self.transition == Transition::Sprite && self.frame(ButtonState::Disabled).is_some();
        let is_grey =
            properties.flag_or("enableAutoGrayEffect", false).then_some(!is_interactable && !has_disabled_frame);
        if std::mem::replace(&mut self.is_grey, is_grey) != is_grey
            && let Some(sprite) = self.target(node).component("cc.Sprite")
        {
            sprite.set_or_warn("state", if is_grey == Some(true) { GREY_STATE } else { NORMAL_STATE }.into());
        }
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Update)
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        let state = if !self.input.is_interactable.get() {
            ButtonState::Disabled
        } else if self.input.is_pressed.get() {
            ButtonState::Pressed
        } else if self.input.is_hovered.get() {
            ButtonState::Hover
        } else {
            ButtonState::Normal
        };
        if self.state != state {
            self.state = state;
            let target = self.target(node);
            let color = target.tint().with_alpha(target.opacity());
            self.transition_start = Some(TransitionStart { time_ms: node.own_time_ms(), color, scale: target.scale() });
        }
        if let Some(start) = self.transition_start {
            self.advance_transition(start, &self.target(node), node.own_time_ms());
        }
    }

    /// The clone is neither hovered nor pressed. If the original is, the clone's next update starts the transition
    /// back.
    fn create_clone(&self) -> Option<Box<dyn Behaviour>> {
        let InputState { is_hovered: _, is_pressed: _, is_interactable, click_events } = &*self.input;
        let input = InputState {
            is_hovered: Cell::new(false),
            is_pressed: Cell::new(false),
            is_interactable: is_interactable.clone(),
            click_events: click_events.clone(),
        };
        Some(Box::new(Self { input: Rc::new(input), has_listeners: false, ..self.clone() }))
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.target);
        for event in self.input.click_events.borrow_mut().iter_mut() {
            map.remap(&mut event.target);
            map.remap(&mut event.call.sender);
        }
    }

    fn finish_duplicate(&mut self, node: &SceneNode) {
        if !self.has_listeners {
            self.add_listeners(node);
        }
    }
}

impl Button {
    fn target(&self, node: &SceneNode) -> SceneNode {
        self.target.as_ref().and_then(WeakNode::upgrade).unwrap_or_else(|| node.grab())
    }

    fn frame(&self, state: ButtonState) -> Option<&Handle<Asset>> {
        self.frames[state as usize].as_ref()
    }

    fn advance_transition(&mut self, start: TransitionStart, target: &SceneNode, now_ms: u64) {
        let elapsed_ms = now_ms.saturating_sub(start.time_ms) as f32;
        let progress = if elapsed_ms < self.transition_ms { elapsed_ms / self.transition_ms } else { 1.0 };
        let is_finished = progress >= 1.0;
        match self.transition {
            Transition::Color => {
                let color = start.color.lerp(self.colors[self.state as usize], progress);
                target.set_tint(color);
                // The game may be fading the target, so its opacity is left alone unless some state has one.
                if self.colors.iter().any(|color| color.a < 1.0) {
                    target.set_opacity(color.a);
                }
            }
            Transition::Sprite => {
                if let Some(frame) = self.frame(self.state).or(self.frame(ButtonState::Normal))
                    && let Some(sprite) = target.component("cc.Sprite")
                {
                    sprite.set_or_warn("spriteFrame", frame.into());
                }
            }
            Transition::Scale if self.state == ButtonState::Pressed => {
                let pressed_scale = *self.resting_scale.get_or_insert(start.scale) * self.zoom_scale;
                target.set_scale(start.scale.lerp(pressed_scale, progress).truncate());
            }
            Transition::Scale => {
                if let Some(resting_scale) = self.resting_scale {
                    target.set_scale(start.scale.lerp(resting_scale, progress));
                }
                if is_finished {
                    self.resting_scale = None;
                }
            }
            Transition::None => {}
        }
        if is_finished {
            self.transition_start = None;
        }
    }

    fn add_listeners(&mut self, node: &SceneNode) {
        self.has_listeners = true;
        let Some(scene) = node.scene_manager() else { return };

        let input = Rc::clone(&self.input);
        let touch_listener = Listener::touch(move |touch, dispatch| {
            let Some(node) = dispatch.node() else { return false };
            let is_hit = hits_enabled_component(node, "cc.Button", touch.position);
            input.is_pressed.set(is_hit && matches!(touch.phase, TouchPhase::Began | TouchPhase::Moved));
            if is_hit && touch.phase == TouchPhase::Ended && input.is_interactable.get() {
                let calls = input.click_events.borrow().clone();
                call_scripts(node, calls, Some(Event::custom(Clicked { node: node.downgrade() })));
            }
            is_hit
        });
        scene.event_dispatcher().add_to_node(node, touch_listener.swallowing());

        let input = Rc::clone(&self.input);
        let hover_listener = Listener::mouse(move |event, dispatch| {
            if let (Event::MouseMoved(position), Some(node)) = (event, dispatch.node()) {
                input.is_hovered.set(node.hit_test(*position));
            }
        });
        scene.event_dispatcher().add_to_node(node, hover_listener);
    }
}

/// An event that lacks its handler or its target is left out.
fn read_click_events(properties: PropertyReader<'_>, button: &SceneNode) -> Vec<ScriptCall> {
    let calls = properties.objects("clickEvents").into_iter().filter_map(|event| {
        let non_empty_text = |name| event.text(name).filter(|text| !text.is_empty());
        let script = non_empty_text("componentId").or_else(|| non_empty_text("component"));
        let arguments = vec![event.text("customEventData").unwrap_or_default().into()];
        let call = Call { handler: event.text("handler")?.to_owned(), arguments, sender: button.downgrade() };
        Some(ScriptCall { target: event.node("target")?, script: script.map(str::to_owned), call })
    });
    calls.collect()
}

/// Whether `pixel` is on `node`, and the node's component of this class is enabled.
fn hits_enabled_component(node: &SceneNode, class: &str, pixel: Vec2) -> bool {
    node.component(class).is_some_and(|component| component.is_enabled()) && node.hit_test(pixel)
}

/// Swallows the touches on its node.
#[derive(Default)]
pub(super) struct BlockInputEvents {
    has_listener: bool,
}

impl Behaviour for BlockInputEvents {
    fn apply(&mut self, _: &Component, node: &SceneNode, _: PropertyReader<'_>) -> Result<()> {
        self.add_listener_once(node);
        Ok(())
    }

    fn create_clone(&self) -> Option<Box<dyn Behaviour>> {
        Some(Box::new(Self { has_listener: false }))
    }

    fn finish_duplicate(&mut self, node: &SceneNode) {
        self.add_listener_once(node);
    }
}

impl BlockInputEvents {
    fn add_listener_once(&mut self, node: &SceneNode) {
        if !self.has_listener
            && let Some(scene) = node.scene_manager()
        {
            self.has_listener = true;
            let listener = Listener::touch(|touch, dispatch| {
                dispatch.node().is_some_and(|node| hits_enabled_component(node, "cc.BlockInputEvents", touch.position))
            });
            scene.event_dispatcher().add_to_node(node, listener.swallowing());
        }
    }
}
