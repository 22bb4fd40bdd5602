//! First-person camera controls.

use cgmath::{InnerSpace, Zero};

use super::CollisionResponse;
use super::camera_rig::{DeltaTimer, Heading, set_view, steered_camera};
use crate::base::{Event, GamepadButton, Key, MouseButton, Stick, Vec2, Vec3, try_normalize, vec2};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// What a key makes an [`FpsCamera`] do.
#[doc(alias = "EKEY_ACTION")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum FpsAction {
    Forward,
    Backward,
    StrafeLeft,
    StrafeRight,
    Rise,
    Sink,
    Jump,
}

const DEFAULT_KEYS: [(Key, FpsAction); 11] = [
    (Key::W, FpsAction::Forward),
    (Key::Up, FpsAction::Forward),
    (Key::S, FpsAction::Backward),
    (Key::Down, FpsAction::Backward),
    (Key::A, FpsAction::StrafeLeft),
    (Key::Left, FpsAction::StrafeLeft),
    (Key::D, FpsAction::StrafeRight),
    (Key::Right, FpsAction::StrafeRight),
    (Key::E, FpsAction::Rise),
    (Key::Q, FpsAction::Sink),
    (Key::Space, FpsAction::Jump),
];

const GAMEPAD_BUTTONS: [(GamepadButton, FpsAction); 3] = [
    (GamepadButton::RightShoulder, FpsAction::Rise),
    (GamepadButton::LeftShoulder, FpsAction::Sink),
    (GamepadButton::South, FpsAction::Jump),
];

/// First-person controls for the camera that holds this animator, while that camera is the active one.
///
/// W, A, S, D and the arrows move the camera, and E and Q raise and lower it. The mouse turns it while the
/// [cursor is grabbed](crate::base::Cursor::set_grabbed), or else while the left or right button is held. The animator
/// consumes no event.
///
/// A gamepad's left stick moves the camera, its right stick turns it, its shoulder buttons raise and lower it, and its
/// south button is space.
///
/// If a [`CollisionResponse`] with gravity is added after this animator, the camera walks horizontally and space jumps.
#[doc(alias = "addCameraSceneNodeFPS", alias = "ISceneNodeAnimatorCameraFPS")]
#[derive(Clone, Debug)]
pub struct FpsCamera {
    pub(crate) units_per_second: f32,
    pub(crate) degrees_per_pixel: f32,
    pub(crate) stays_level: bool,
    pub(crate) keys: Vec<(Key, FpsAction)>,
    pub(crate) stick_degrees_per_second: f32,
    pub(crate) uses_gamepads: bool,
    /// The one gamepad that steers. `None` for any.
    pub(crate) gamepad_id: Option<u32>,
    held: Vec<Key>,
    held_buttons: Vec<GamepadButton>,
    /// Each stick's tilt in the last event that reached the animator.
    sticks: [Vec2; 2],
    /// Set by a key press and cleared by the next frame, so that a tap between two frames is not lost.
    was_jump_pressed: bool,
    drag: Option<Drag>,
    /// The mouse movement since the last frame.
    pixels_to_turn: Vec2,
    /// The view that the last frame left. If only the camera was moved since, and not its target, the heading is kept.
    last_view: Option<EyeAndTarget>,
    clock: DeltaTimer,
}

/// A mouse button that is held to turn the camera.
#[derive(Clone, Copy, Debug)]
struct Drag {
    button: MouseButton,
    last_position: Vec2,
}

/// A camera's position and target, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
struct EyeAndTarget {
    eye: Vec3,
    target: Vec3,
}

impl FpsCamera {
    /// Controls that move this many units a second.
    pub fn new(units_per_second: f32) -> Self {
        Self {
            units_per_second,
            degrees_per_pixel: 0.15,
            stays_level: false,
            keys: DEFAULT_KEYS.into(),
            stick_degrees_per_second: 150.0,
            uses_gamepads: true,
            gamepad_id: None,
            held: Vec::new(),
            held_buttons: Vec::new(),
            sticks: [Vec2::zero(); 2],
            was_jump_pressed: false,
            drag: None,
            pixels_to_turn: Vec2::zero(),
            last_view: None,
            clock: DeltaTimer::default(),
        }
    }

    /// Sets how far the camera turns for each pixel that the mouse moves. The default is 0.15 degrees.
    #[must_use]
    pub fn with_turn_speed(self, degrees_per_pixel: f32) -> Self {
        Self { degrees_per_pixel, ..self }
    }

    /// Sets whether the camera keeps its height as it moves, wherever it points.
    #[doc(alias = "noVerticalMovement")]
    #[must_use]
    pub fn with_level_movement(self, stays_level: bool) -> Self {
        Self { stays_level, ..self }
    }

    /// Replaces the key bindings.
    #[doc(alias = "setKeyMap")]
    #[must_use]
    pub fn with_keys(self, keys: impl IntoIterator<Item = (Key, FpsAction)>) -> Self {
        Self { keys: keys.into_iter().collect(), ..self }
    }

    /// Sets how fast the camera turns while the right stick is tilted all the way. The default is 150 degrees a second.
    #[must_use]
    pub fn with_stick_turn_speed(self, degrees_per_second: f32) -> Self {
        Self { stick_degrees_per_second: degrees_per_second, ..self }
    }

    /// Follows only the gamepad with this id or, for `None`, no gamepad. By default any gamepad steers.
    #[must_use]
    pub fn with_gamepad(self, id: Option<u32>) -> Self {
        Self { uses_gamepads: id.is_some(), gamepad_id: id, ..self }
    }

    fn follows_gamepad(&self, id: u32) -> bool {
        self.uses_gamepads && self.gamepad_id.is_none_or(|own| own == id)
    }

    fn is_held(&self, action: FpsAction) -> bool {
        self.keys.iter().any(|&(key, bound)| bound == action && self.held.contains(&key))
            || GAMEPAD_BUTTONS.iter().any(|&(button, bound)| bound == action && self.held_buttons.contains(&button))
    }

    /// The direction in which the controls move the camera. Its length is 1 for full speed.
    fn movement(&self, heading: Heading, walks: bool) -> Vec3 {
        let axis = |positive, negative| f32::from(i8::from(self.is_held(positive)) - i8::from(self.is_held(negative)));
        let (forward, up) = if self.stays_level || walks {
            (heading.horizontal().forward(), Vec3::zero())
        } else {
            (heading.forward(), Vec3::unit_y())
        };
        let ahead = forward * axis(FpsAction::Forward, FpsAction::Backward);
        let sideways = heading.right() * axis(FpsAction::StrafeRight, FpsAction::StrafeLeft);
        let vertical = up * axis(FpsAction::Rise, FpsAction::Sink);
        let tilt = self.sticks[Stick::Left as usize];
        let by_buttons = try_normalize(ahead + sideways + vertical).unwrap_or(Vec3::zero());
        if tilt.is_zero() {
            return by_buttons;
        }
        let both = by_buttons + forward * tilt.y + heading.right() * tilt.x;
        both / both.magnitude().max(1.0)
    }

    /// Forgets the keys and buttons that are no longer down. The animator misses a release if something else consumed the
    /// event, or if the camera was paused or hidden.
    fn forget_missed_releases(&mut self, node: &SceneNode) {
        if let Some(input) = node.scene_manager().map(|scene| scene.input()) {
            self.held.retain(|&key| input.is_key_down(key));
            self.drag = self.drag.filter(|drag| input.is_button_down(drag.button));
            let gamepad = self.gamepad_id.map_or_else(|| input.any_gamepad(), |id| input.gamepad(id));
            self.held_buttons.retain(|&button| gamepad.is_down(button));
            for stick in [Stick::Left, Stick::Right] {
                if gamepad.stick(stick).is_zero() {
                    self.sticks[stick as usize] = Vec2::zero();
                }
            }
        }
    }
}

/// Passes a jump on to the node's [`CollisionResponse`], and returns whether it has one that applies gravity.
fn drive_body(node: &SceneNode, jumps: bool) -> bool {
    let drive = |body: &mut CollisionResponse| {
        if jumps {
            body.jump_node(node);
        }
        body.applies_gravity()
    };
    node.animators().iter().any(|animator| matches!(animator.try_downcast_mut(drive), Ok(Some(true))))
}

impl ISceneNodeAnimator for FpsCamera {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let seconds = self.clock.tick(time_ms);
        self.forget_missed_releases(node);
        let mouse_turn = std::mem::replace(&mut self.pixels_to_turn, Vec2::zero()) * self.degrees_per_pixel;
        // The speed grows with the square of the tilt, which leaves the first half of the travel for fine aim.
        let tilt = self.sticks[Stick::Right as usize];
        let turn = mouse_turn + vec2(tilt.x, -tilt.y) * (tilt.magnitude() * self.stick_degrees_per_second * seconds);
        let jumps = std::mem::take(&mut self.was_jump_pressed) || self.is_held(FpsAction::Jump);
        let Some(camera) = steered_camera(node) else { return };
        let walks = drive_body(node, jumps);

        let eye = camera.absolute_position();
        let target = camera.target();
        let mut to_target = match self.last_view {
            Some(last) if last.target == target => last.target - last.eye,
            _ => target - eye,
        };
        let heading = Heading::of(to_target).turned(turn.x, -turn.y);
        if !turn.is_zero() {
            // A target that is near the eye, far from the origin, would give a coarse heading.
            to_target = heading.forward() * to_target.magnitude().max(eye.magnitude()).max(1.0);
        }
        let eye = eye + self.movement(heading, walks) * (self.units_per_second * seconds);
        if self.last_view != Some(EyeAndTarget { eye, target }) || !turn.is_zero() {
            set_view(&camera, eye, eye + to_target);
            self.last_view = Some(EyeAndTarget { eye: camera.absolute_position(), target: camera.target() });
        }
    }

    fn on_attach(&mut self, _: &SceneNode, time_ms: u64) {
        self.clock = DeltaTimer::starting_at(time_ms);
    }

    fn on_event(&mut self, _: &SceneNode, event: &Event) -> bool {
        match *event {
            Event::KeyDown(key) => {
                self.held.push(key);
                self.was_jump_pressed |= self.keys.contains(&(key, FpsAction::Jump));
            }
            Event::KeyUp(key) => self.held.retain(|&held| held != key),
            Event::GamepadDown(id, button) if self.follows_gamepad(id) => {
                self.held_buttons.push(button);
                self.was_jump_pressed |= GAMEPAD_BUTTONS.contains(&(button, FpsAction::Jump));
            }
            Event::GamepadUp(id, button) if self.follows_gamepad(id) => {
                self.held_buttons.retain(|&held| held != button)
            }
            Event::GamepadStick(id, stick, tilt) if self.follows_gamepad(id) => self.sticks[stick as usize] = tilt,
            Event::MouseMotion(pixels) => self.pixels_to_turn += pixels,
            Event::MouseDown(button @ (MouseButton::Left | MouseButton::Right), position) => {
                self.drag = Some(Drag { button, last_position: position });
            }
            Event::MouseMoved(position) => {
                if let Some(drag) = &mut self.drag {
                    self.pixels_to_turn += position - drag.last_position;
                    drag.last_position = position;
                }
            }
            Event::MouseUp(..) => self.drag = None,
            _ => {}
        }
        false
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        // A clone has the same settings, and none of the input state.
        let Self {
            units_per_second,
            degrees_per_pixel,
            stays_level,
            ref keys,
            stick_degrees_per_second,
            uses_gamepads,
            gamepad_id,
            held: _,
            held_buttons: _,
            sticks: _,
            was_jump_pressed: _,
            drag: _,
            pixels_to_turn: _,
            last_view: _,
            clock: _,
        } = *self;
        Box::new(Self {
            degrees_per_pixel,
            stays_level,
            keys: keys.clone(),
            stick_degrees_per_second,
            uses_gamepads,
            gamepad_id,
            ..Self::new(units_per_second)
        })
    }
}
