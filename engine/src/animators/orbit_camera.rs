//! Circling a target, as in a model viewer.

use cgmath::{InnerSpace, Zero};

use super::camera_rig::{FrameClock, Heading, place, steered_camera};
use crate::base::{Event, MouseButton, TouchPhase, Vec2};
use crate::scene::{ISceneNodeAnimator, Projection, SceneNode};

const DEGREES_A_PIXEL: f32 = 0.3;
const ZOOM_A_NOTCH: f32 = 1.15;

/// Steers the camera that holds it round its target, while that is the active one. Dragging with the left button or
/// a finger circles, dragging with another button slides the target, and the wheel zooms. It consumes no event.
#[doc(alias = "addCameraSceneNodeMaya", alias = "ISceneNodeAnimatorCameraMaya")]
#[derive(Clone, Debug)]
pub struct OrbitCamera {
    pub(crate) spin_degrees_per_second: f32,
    pub(crate) distance_limits: (f32, f32),
    /// What is dragging, and where it last was.
    drag: Option<(Pointer, Vec2)>,
    pending: Gesture,
    clock: FrameClock,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pointer {
    Button(MouseButton),
    Finger(u64),
}

/// What the user has done since the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Gesture {
    circling_pixels: Vec2,
    sliding_pixels: Vec2,
    notches: f32,
}

impl Gesture {
    const NONE: Self = Self { circling_pixels: Vec2::new(0.0, 0.0), sliding_pixels: Vec2::new(0.0, 0.0), notches: 0.0 };
}

impl OrbitCamera {
    /// Controls that start from wherever the camera and its target are.
    pub fn new() -> Self {
        let (distance_limits, clock) = ((1e-6, 1e12), FrameClock::default());
        Self { spin_degrees_per_second: 0.0, distance_limits, drag: None, pending: Gesture::NONE, clock }
    }

    /// Circling by itself at this many degrees a second, while the user is not dragging.
    #[must_use]
    pub fn with_spin(self, degrees_per_second: f32) -> Self {
        Self { spin_degrees_per_second: degrees_per_second, ..self }
    }

    /// Zooming no nearer to the target than `least`, and no further from it than `most`.
    #[must_use]
    pub fn with_distance_limits(self, least: f32, most: f32) -> Self {
        Self { distance_limits: (least, most), ..self }
    }

    fn drag_to(&mut self, position: Vec2, is_dragging: impl Fn(Pointer) -> bool) {
        let Some((pointer, last)) = self.drag.as_mut().filter(|drag| is_dragging(drag.0)) else { return };
        let moved = position - std::mem::replace(last, position);
        match pointer {
            Pointer::Button(MouseButton::Left) | Pointer::Finger(_) => self.pending.circling_pixels += moved,
            Pointer::Button(_) => self.pending.sliding_pixels += moved,
        }
    }

    /// A release is missed if something consumed it, or if the camera was paused or hidden.
    fn forget_missed_release(&mut self, node: &SceneNode) {
        let Some(input) = node.scene_manager().map(|scene| scene.input()) else { return };
        self.drag = self.drag.filter(|drag| match drag.0 {
            Pointer::Button(button) => input.is_button_down(button),
            Pointer::Finger(id) => input.touches().iter().any(|touch| touch.0 == id),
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
        let seconds = self.clock.seconds_until(time_ms);
        let spin = if self.drag.is_none() { self.spin_degrees_per_second * seconds } else { 0.0 };
        let gesture = std::mem::replace(&mut self.pending, Gesture::NONE);
        let Some(camera) = steered_camera(node).filter(|_| gesture != Gesture::NONE || !spin.is_zero()) else { return };

        let (sight, turn) = (camera.target() - camera.absolute_position(), gesture.circling_pixels * DEGREES_A_PIXEL);
        let heading = Heading::of(sight).turned(turn.x + spin, -turn.y);
        let (old_distance, (least, most)) = (sight.magnitude().max(1e-6), self.distance_limits);
        let distance = (old_distance * ZOOM_A_NOTCH.powf(-gesture.notches)).min(most).max(least);
        let visible_height = match camera.projection() {
            Projection::Perspective { fov_degrees } => 2.0 * distance * (fov_degrees / 2.0).to_radians().tan(),
            Projection::Orthographic { height } => {
                camera.set_orthographic(height * distance / old_distance);
                height
            }
        };
        // The target follows the cursor exactly.
        let pixel_height = node.scene_manager().map_or(1, |scene| scene.video_driver().viewport().height.max(1));
        let slide = gesture.sliding_pixels * (visible_height / pixel_height as f32);
        let target = camera.target() - heading.right() * slide.x + heading.forward().cross(heading.right()) * slide.y;
        place(&camera, target - heading.forward() * distance, target);
    }

    fn on_attach(&mut self, _: &SceneNode, time_ms: u64) {
        self.clock.last_ms = time_ms;
    }

    fn on_event(&mut self, _: &SceneNode, event: &Event) -> bool {
        match *event {
            Event::MouseDown(button, position) => self.drag = Some((Pointer::Button(button), position)),
            Event::MouseMoved(position) => self.drag_to(position, |pointer| matches!(pointer, Pointer::Button(_))),
            Event::MouseUp(button, _) => _ = self.drag.take_if(|drag| drag.0 == Pointer::Button(button)),
            Event::MouseWheel(notches) => self.pending.notches += notches.y,
            Event::Touch { id, phase, position } => match phase {
                TouchPhase::Began => _ = self.drag.get_or_insert((Pointer::Finger(id), position)),
                TouchPhase::Moved => self.drag_to(position, |pointer| pointer == Pointer::Finger(id)),
                TouchPhase::Ended | TouchPhase::Cancelled => {
                    _ = self.drag.take_if(|drag| drag.0 == Pointer::Finger(id))
                }
            },
            _ => {}
        }
        false
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(Self { drag: None, pending: Gesture::NONE, ..self.clone() })
    }
}
