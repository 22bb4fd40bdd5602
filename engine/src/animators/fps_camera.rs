//! Walking and flying, as in a first-person game.

use cgmath::{InnerSpace, Zero};

use super::CollisionResponse;
use super::camera_rig::{FrameClock, Heading, place, steered_camera};
use crate::base::{Event, Key, MouseButton, Vec2, Vec3, unit};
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

/// Steers the camera that holds it while that is the active one. W, A, S, D and the arrows move it; E and Q lift and
/// lower it. The mouse turns it while the [cursor is grabbed](crate::base::Cursor::set_grabbed), or else while the left
/// or right button is held. It consumes no event.
///
/// If the camera also has a [`CollisionResponse`] with gravity, added after this, it walks level and space jumps.
#[doc(alias = "addCameraSceneNodeFPS", alias = "ISceneNodeAnimatorCameraFPS")]
#[derive(Clone, Debug)]
pub struct FpsCamera {
    pub(crate) units_per_second: f32,
    pub(crate) degrees_per_pixel: f32,
    pub(crate) stays_level: bool,
    pub(crate) keys: Vec<(Key, FpsAction)>,
    held: Vec<Key>,
    /// So that a tap between two frames is not lost.
    was_jump_pressed: bool,
    /// The button that is held, and where the cursor last was.
    drag: Option<(MouseButton, Vec2)>,
    pixels_to_turn: Vec2,
    /// Where it left the camera and the target. If only the camera was moved since, the heading is kept.
    last_placed: Option<(Vec3, Vec3)>,
    clock: FrameClock,
}

impl FpsCamera {
    /// Controls that move this many units a second.
    pub fn new(units_per_second: f32) -> Self {
        Self {
            units_per_second,
            degrees_per_pixel: 0.15,
            stays_level: false,
            keys: DEFAULT_KEYS.into(),
            held: Vec::new(),
            was_jump_pressed: false,
            drag: None,
            pixels_to_turn: Vec2::zero(),
            last_placed: None,
            clock: FrameClock::default(),
        }
    }

    /// Turning this many degrees for each pixel that the mouse moves; 0.15 unless set.
    #[must_use]
    pub fn with_turn_speed(self, degrees_per_pixel: f32) -> Self {
        Self { degrees_per_pixel, ..self }
    }

    /// Walking: it keeps its height, wherever it looks.
    #[doc(alias = "noVerticalMovement")]
    #[must_use]
    pub fn with_level_movement(self, stays_level: bool) -> Self {
        Self { stays_level, ..self }
    }

    /// With these keys instead.
    #[doc(alias = "setKeyMap")]
    #[must_use]
    pub fn with_keys(self, keys: impl IntoIterator<Item = (Key, FpsAction)>) -> Self {
        Self { keys: keys.into_iter().collect(), ..self }
    }

    fn is_on(&self, action: FpsAction) -> bool {
        self.keys.iter().any(|&(key, bound)| bound == action && self.held.contains(&key))
    }

    fn way(&self, heading: Heading, walks: bool) -> Option<Vec3> {
        let push = |more, less| f32::from(i8::from(self.is_on(more)) - i8::from(self.is_on(less)));
        let (forward, up) = match self.stays_level || walks {
            true => (heading.level().forward(), Vec3::zero()),
            false => (heading.forward(), Vec3::unit_y()),
        };
        let sideways = heading.right() * push(FpsAction::StrafeRight, FpsAction::StrafeLeft);
        unit(
            forward * push(FpsAction::Forward, FpsAction::Backward)
                + sideways
                + up * push(FpsAction::Rise, FpsAction::Sink),
        )
    }

    /// A release is missed if something consumed it, or if the camera was paused or hidden.
    fn forget_missed_releases(&mut self, node: &SceneNode) {
        if let Some(input) = node.scene_manager().map(|scene| scene.input()) {
            self.held.retain(|&key| input.is_key_down(key));
            self.drag = self.drag.filter(|&(button, _)| input.is_button_down(button));
        }
    }
}

impl ISceneNodeAnimator for FpsCamera {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let seconds = self.clock.seconds_until(time_ms);
        let turn = std::mem::replace(&mut self.pixels_to_turn, Vec2::zero()) * self.degrees_per_pixel;
        self.forget_missed_releases(node);
        let jumps = std::mem::take(&mut self.was_jump_pressed) || self.is_on(FpsAction::Jump);
        let Some(camera) = steered_camera(node) else { return };
        let walk = |body: &mut CollisionResponse| body.walk(node, jumps);
        let walks = node.animators().iter().any(|animator| animator.with_mut(walk).unwrap_or(false));

        let (eye, target) = (camera.absolute_position(), camera.target());
        let mut sight = self.last_placed.filter(|last| last.1 == target).map_or(target - eye, |last| last.1 - last.0);
        let heading = Heading::of(sight).turned(turn.x, -turn.y);
        if !turn.is_zero() {
            // A target that is near the eye, far from the origin, would give a coarse heading.
            sight = heading.forward() * sight.magnitude().max(eye.magnitude()).max(1.0);
        }
        let eye = eye + self.way(heading, walks).unwrap_or(Vec3::zero()) * (self.units_per_second * seconds);
        if self.last_placed != Some((eye, target)) || !turn.is_zero() {
            place(&camera, eye, eye + sight);
            self.last_placed = Some((camera.absolute_position(), camera.target()));
        }
    }

    fn on_attach(&mut self, _: &SceneNode, time_ms: u64) {
        self.clock.last_ms = time_ms;
    }

    fn on_event(&mut self, _: &SceneNode, event: &Event) -> bool {
        match (event, &mut self.drag) {
            (Event::KeyDown(key), _) => {
                self.held.push(*key);
                self.was_jump_pressed |= self.keys.contains(&(*key, FpsAction::Jump));
            }
            (Event::KeyUp(key), _) => self.held.retain(|held| held != key),
            (Event::MouseMotion(pixels), _) => self.pixels_to_turn += *pixels,
            (Event::MouseDown(button @ (MouseButton::Left | MouseButton::Right), at), drag) => {
                *drag = Some((*button, *at))
            }
            (Event::MouseMoved(to), Some((_, from))) => self.pixels_to_turn += to - std::mem::replace(from, *to),
            (Event::MouseUp(..), drag) => *drag = None,
            _ => {}
        }
        false
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        let fresh = Self::new(self.units_per_second).with_turn_speed(self.degrees_per_pixel);
        Box::new(fresh.with_level_movement(self.stays_level).with_keys(self.keys.clone()))
    }
}
