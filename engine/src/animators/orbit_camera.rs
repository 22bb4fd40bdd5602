//! Orbit camera controls, as in a model viewer.

use cgmath::{InnerSpace, Zero};

use super::camera_rig::{DeltaTimer, Heading, set_view, steered_camera};
use crate::base::{Event, MouseButton, TouchPhase, Vec2};
use crate::scene::{ISceneNodeAnimator, Projection, SceneNode};

const DEGREES_PER_PIXEL: f32 = 0.3;
const ZOOM_PER_NOTCH: f32 = 1.15;
/// The default limits of the distance to the target.
const MIN_DISTANCE: f32 = 1e-6;
const MAX_DISTANCE: f32 = 1e12;

/// Orbits the camera that holds this animator around its target, while that camera is the active one.
///
/// Dragging with the left button or a finger orbits, dragging with another button pans, and the wheel zooms. The
/// animator consumes no event.
#[doc(alias = "addCameraSceneNodeMaya", alias = "ISceneNodeAnimatorCameraMaya")]
#[derive(Clone, Debug)]
pub struct OrbitCamera {
    pub(crate) spin_degrees_per_second: f32,
    pub(crate) min_distance: f32,
    pub(crate) max_distance: f32,
    drag: Option<Drag>,
    pending: Gesture,
    clock: DeltaTimer,
}

#[derive(Clone, Copy, Debug)]
struct Drag {
    pointer: Pointer,
    last_position: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pointer {
    Button(MouseButton),
    Finger(u64),
}

/// What the user has done since the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Gesture {
    orbit_pixels: Vec2,
    pan_pixels: Vec2,
    wheel_notches: f32,
}

impl Gesture {
    const NONE: Self = Self { orbit_pixels: Vec2::new(0.0, 0.0), pan_pixels: Vec2::new(0.0, 0.0), wheel_notches: 0.0 };
}

impl OrbitCamera {
    /// Controls that start from wherever the camera and its target are.
    pub fn new() -> Self {
        Self {
            spin_degrees_per_second: 0.0,
            min_distance: MIN_DISTANCE,
            max_distance: MAX_DISTANCE,
            drag: None,
            pending: Gesture::NONE,
            clock: DeltaTimer::default(),
        }
    }

    /// Makes the camera orbit by itself at `degrees_per_second`, while the user is not dragging.
    #[must_use]
    pub fn with_spin(self, degrees_per_second: f32) -> Self {
        Self { spin_degrees_per_second: degrees_per_second, ..self }
    }

    /// Limits the zoom, so that the camera stays between `least` and `most` from its target.
    #[must_use]
    pub fn with_distance_limits(self, least: f32, most: f32) -> Self {
        Self { min_distance: least, max_distance: most, ..self }
    }

    fn drag_to(&mut self, position: Vec2, is_dragging: impl Fn(Pointer) -> bool) {
        let Some(drag) = self.drag.as_mut().filter(|drag| is_dragging(drag.pointer)) else { return };
        let moved = position - std::mem::replace(&mut drag.last_position, position);
        match drag.pointer {
            Pointer::Button(MouseButton::Left) | Pointer::Finger(_) => self.pending.orbit_pixels += moved,
            Pointer::Button(_) => self.pending.pan_pixels += moved,
        }
    }

    fn end_drag(&mut self, pointer: Pointer) {
        if self.drag.is_some_and(|drag| drag.pointer == pointer) {
            self.drag = None;
        }
    }

    /// Ends a drag whose pointer is no longer down. The animator misses a release if something else consumed the event,
    /// or if the camera was paused or hidden.
    fn forget_missed_release(&mut self, node: &SceneNode) {
        let Some(input) = node.scene_manager().map(|scene| scene.input()) else { return };
        self.drag = self.drag.filter(|drag| match drag.pointer {
            Pointer::Button(button) => input.is_button_down(button),
            Pointer::Finger(id) => input.touches().iter().any(|&(touch_id, _)| touch_id == id),
        });
    }
}

impl Default for OrbitCamera {
    fn default() -> Self {
        Self::new()
    }
}

impl ISceneNodeAnimator for OrbitCamera {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        self.forget_missed_release(node);
        let seconds = self.clock.tick(time_ms);
        let spin = if self.drag.is_none() { self.spin_degrees_per_second * seconds } else { 0.0 };
        let gesture = std::mem::replace(&mut self.pending, Gesture::NONE);
        if gesture == Gesture::NONE && spin.is_zero() {
            return;
        }
        let Some(camera) = steered_camera(node) else { return };

        let to_target = camera.target() - camera.absolute_position();
        let turn = gesture.orbit_pixels * DEGREES_PER_PIXEL;
        let heading = Heading::of(to_target).turned(turn.x + spin, -turn.y);
        let old_distance = to_target.magnitude().max(MIN_DISTANCE);
        // Not `clamp`, which panics if the limits are the wrong way round.
        let distance =
            (old_distance * ZOOM_PER_NOTCH.powf(-gesture.wheel_notches)).min(self.max_distance).max(self.min_distance);
        let visible_height = match camera.projection() {
            Projection::Perspective { fov_degrees } => 2.0 * distance * (fov_degrees / 2.0).to_radians().tan(),
            Projection::Orthographic { height } => {
                camera.set_orthographic(height * distance / old_distance);
                height
            }
        };
        // Panning is scaled so that the target follows the cursor exactly.
        let pixel_height = node.scene_manager().map_or(1, |scene| scene.video_driver().viewport().height.max(1));
        let pan = gesture.pan_pixels * (visible_height / pixel_height as f32);
        let target = camera.target() - heading.right() * pan.x + heading.forward().cross(heading.right()) * pan.y;
        set_view(&camera, target - heading.forward() * distance, target);
    }

    fn on_attach(&mut self, _: &SceneNode, time_ms: u64) {
        self.clock = DeltaTimer::starting_at(time_ms);
    }

    fn on_event(&mut self, _: &SceneNode, event: &Event) -> bool {
        match *event {
            Event::MouseDown(button, position) => {
                self.drag = Some(Drag { pointer: Pointer::Button(button), last_position: position })
            }
            Event::MouseMoved(position) => self.drag_to(position, |pointer| matches!(pointer, Pointer::Button(_))),
            Event::MouseUp(button, _) => self.end_drag(Pointer::Button(button)),
            Event::MouseWheel(notches) => self.pending.wheel_notches += notches.y,
            Event::Touch { id, phase, position } => match phase {
                TouchPhase::Began => {
                    self.drag.get_or_insert(Drag { pointer: Pointer::Finger(id), last_position: position });
                }
                TouchPhase::Moved => self.drag_to(position, |pointer| pointer == Pointer::Finger(id)),
                TouchPhase::Ended | TouchPhase::Cancelled => self.end_drag(Pointer::Finger(id)),
            },
            _ => {}
        }
        false
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(Self { drag: None, pending: Gesture::NONE, ..self.clone() })
    }
}
