//! A third-person camera on a spring arm.

use cgmath::{Deg, InnerSpace, MetricSpace, Rotation3, Zero};

use super::TrackingTarget;
use super::camera_rig::{MAX_PITCH_DEGREES, steered_camera};
use super::damping::{Damping, nearest_equivalent_angle};
use super::tracking::{Tracker, TrackingHistory, set_if_finite};
use crate::base::{Event, IntoVec3, MouseButton, Quat, Vec2, Vec3, check_finite};
use crate::collision::{Colliders, DVec3, Ray, to_f32};
use crate::scene::{Camera, CloneMap, ISceneNodeAnimator, PerNode, SceneNode, UpdateStage, WeakNode};

/// The default radius of the sphere that is kept clear around the camera, as a fraction of the distance.
const RADIUS_PER_DISTANCE: f32 = 0.05;
/// A damped pivot stops this fraction of the radius short of a wall, so that the arm does not start inside the wall.
const PIVOT_CLEARANCE: f32 = 0.01;

/// A third-person camera: it trails a target at a distance, looks at it, and keeps out of walls.
///
/// The camera hangs on an arm from a pivot, which follows the target with damping. If a wall comes between the two, the
/// arm shortens at once, and afterwards it grows back smoothly. By default the arm swings round to stay behind the
/// target, whose front is its +Z. Up is the world's +Y, and lengths are in world units.
///
/// The camera starts in place. If the target is lost, the camera settles on the point where the target was last seen.
/// The animator runs in [`UpdateStage::Late`], consumes no event, and switches the camera's
/// [`set_follows_rotation`](crate::nodes::CameraNode::set_follows_rotation) on. It can also carry any other node.
#[doc(alias = "SpringArm", alias = "ThirdPersonCamera", alias = "ChaseCamera")]
#[derive(Clone, Debug)]
pub struct FollowCamera {
    pub(crate) tracker: Tracker,
    pub(crate) distance: f32,
    /// The starting yaw. `None` starts behind the target.
    pub(crate) yaw_degrees: Option<f32>,
    pub(crate) pitch_degrees: f32,
    pub(crate) min_pitch_degrees: f32,
    pub(crate) max_pitch_degrees: f32,
    pub(crate) pivot_damping: Damping,
    /// How the arm swings behind the target. With `None` it keeps its heading.
    pub(crate) turn_damping: Option<Damping>,
    pub(crate) arm_damping: Damping,
    pub(crate) walls: Walls,
    pub(crate) radius: f32,
    /// 0 if the mouse does not orbit the camera.
    pub(crate) degrees_per_pixel: f32,
    states: PerNode<Rig>,
}

/// What the camera keeps out of.
#[derive(Clone, Debug)]
pub(crate) enum Walls {
    None,
    WholeScene,
    Under(WeakNode),
}

/// The state of one camera.
#[derive(Debug)]
struct Rig {
    history: TrackingHistory,
    /// `None` makes the camera leap into place in the next frame.
    arm: Option<Arm>,
    /// The view's heading in degrees, from +Z towards +X.
    yaw: f64,
    /// The target's heading in the previous frame.
    target_yaw: Option<f64>,
    /// Degrees below the horizon.
    pitch: f32,
    /// The mouse movement since the previous frame.
    orbit_pixels: Vec2,
    drag: Option<Drag>,
}

#[derive(Clone, Copy, Debug)]
struct Arm {
    pivot: DVec3,
    length: f32,
}

/// A mouse button that is held to orbit the camera.
#[derive(Clone, Copy, Debug)]
struct Drag {
    button: MouseButton,
    last_position: Vec2,
}

impl FollowCamera {
    /// A camera that trails `target`, usually a node, by `distance`.
    pub fn new(target: impl Into<TrackingTarget>, distance: f32) -> Self {
        let mut camera = Self {
            tracker: Tracker::new(target.into()),
            distance: 1.0,
            yaw_degrees: None,
            pitch_degrees: 20.0,
            min_pitch_degrees: -30.0,
            max_pitch_degrees: 80.0,
            pivot_damping: Damping { half_life_ms: 80 },
            turn_damping: Some(Damping { half_life_ms: 300 }),
            arm_damping: Damping { half_life_ms: 200 },
            walls: Walls::WholeScene,
            radius: 0.0,
            degrees_per_pixel: 0.0,
            states: PerNode::new(),
        };
        camera.set_distance(distance);
        camera.radius = camera.distance * RADIUS_PER_DISTANCE;
        camera
    }

    /// Sets the offset in world space from the target to the pivot, which the camera looks at. If the target's origin
    /// is at its feet, raise the pivot by more than the [radius](Self::with_radius), or the floor is in the way.
    #[must_use]
    pub fn with_offset(mut self, offset: impl IntoVec3) -> Self {
        set_if_finite("FollowCamera::with_offset", &mut self.tracker.offset, offset.into_vec3());
        self
    }

    /// Sets an offset of the pivot in the target node's space, such as to a shoulder. The two offsets add up.
    #[must_use]
    pub fn with_local_offset(mut self, offset: impl IntoVec3) -> Self {
        set_if_finite("FollowCamera::with_local_offset", &mut self.tracker.local_offset, offset.into_vec3());
        self
    }

    /// Sets how far the camera looks down. The default is 20 degrees.
    #[must_use]
    pub fn with_pitch(mut self, degrees: f32) -> Self {
        set_if_finite("FollowCamera::with_pitch", &mut self.pitch_degrees, degrees);
        self
    }

    /// Gives the view a heading in the world, from +Z towards +X, and stops the camera swinging behind the target.
    #[must_use]
    pub fn with_yaw(mut self, degrees: f32) -> Self {
        if check_finite("FollowCamera::with_yaw", &degrees) {
            self.yaw_degrees = Some(degrees);
            self.turn_damping = None;
        }
        self
    }

    /// Sets the time in which the pivot covers half of its distance to the target. The default is 80 ms.
    #[must_use]
    pub fn with_damping(self, half_life_ms: u64) -> Self {
        Self { pivot_damping: Damping { half_life_ms }, ..self }
    }

    /// Makes the camera swing behind the target, through half of the remaining angle in each `half_life_ms`. The
    /// default is 300 ms. Call this after [`with_mouse_orbit`](Self::with_mouse_orbit) to have both.
    #[doc(alias = "recenter")]
    #[must_use]
    pub fn with_turn_damping(self, half_life_ms: u64) -> Self {
        Self { turn_damping: Some(Damping { half_life_ms }), ..self }
    }

    /// Sets the time in which the arm regains half of the length that a wall took. The default is 200 ms.
    #[must_use]
    pub fn with_arm_damping(self, half_life_ms: u64) -> Self {
        Self { arm_damping: Damping { half_life_ms }, ..self }
    }

    /// Keeps the camera out of `world` and its descendants alone. The default is the whole scene, which costs a box test
    /// for each node. The target, the camera and their descendants are never in the way.
    #[must_use]
    pub fn with_walls(self, world: &SceneNode) -> Self {
        Self { walls: Walls::Under(world.downgrade()), ..self }
    }

    /// Lets the camera pass through everything.
    #[must_use]
    pub fn without_walls(self) -> Self {
        Self { walls: Walls::None, ..self }
    }

    /// Sets how far the camera stays from walls. The default is a twentieth of the distance. Keep the camera's near
    /// plane below half of the radius, or the plane's corners cut into walls.
    #[must_use]
    pub fn with_radius(mut self, radius: f32) -> Self {
        set_if_finite("FollowCamera::with_radius", &mut self.radius, radius);
        self
    }

    /// Lets the mouse orbit the active camera, and stops the camera swinging behind the target. The mouse orbits while
    /// the [cursor is grabbed](crate::base::Cursor::set_grabbed), or else while the left or right button is held.
    #[must_use]
    pub fn with_mouse_orbit(mut self, degrees_per_pixel: f32) -> Self {
        if check_finite("FollowCamera::with_mouse_orbit", &degrees_per_pixel) {
            self.degrees_per_pixel = degrees_per_pixel;
            self.turn_damping = None;
        }
        self
    }

    /// Limits the pitch that orbiting can reach. The defaults are -30 degrees, which looks up, and 80.
    #[must_use]
    pub fn with_pitch_limits(mut self, min_degrees: f32, max_degrees: f32) -> Self {
        set_if_finite("FollowCamera::with_pitch_limits", &mut self.min_pitch_degrees, min_degrees);
        set_if_finite("FollowCamera::with_pitch_limits", &mut self.max_pitch_degrees, max_degrees);
        self
    }

    /// Follows `target` instead. The camera glides over to it.
    pub fn set_target(&mut self, target: impl Into<TrackingTarget>) {
        self.tracker.set_target(target.into());
    }

    /// Zooms: the arm changes to this length, with the [arm's damping](Self::with_arm_damping).
    pub fn set_distance(&mut self, distance: f32) {
        if check_finite("FollowCamera::set_distance", &distance) {
            self.distance = distance.max(0.0);
        }
    }

    /// Turns the view of `camera` to the right and downwards, as a stick or keys would. This does nothing before the
    /// camera's first frame.
    pub fn orbit(&mut self, camera: &SceneNode, right_degrees: f32, down_degrees: f32) {
        if check_finite("FollowCamera::orbit", &Vec2::new(right_degrees, down_degrees))
            && let Some(rig) = self.states.get_mut(camera)
        {
            rig.yaw = nearest_equivalent_angle(rig.yaw + f64::from(right_degrees), 0.0);
            // Not `clamp`, which panics if the limits are the wrong way round.
            rig.pitch = (rig.pitch + down_degrees).min(self.max_pitch_degrees).max(self.min_pitch_degrees);
        }
    }

    /// Makes `camera` skip all damping in its next frame. Call this after teleporting the target.
    pub fn snap(&mut self, camera: &SceneNode) {
        if let Some(rig) = self.states.get_mut(camera) {
            rig.arm = None;
        }
    }

    fn apply_mouse(&mut self, node: &SceneNode) {
        let Some(rig) = self.states.get_mut(node) else { return };
        // A release is missed if something else consumed the event, or if the camera was paused or hidden.
        if let Some(drag) = rig.drag
            && node.scene_manager().is_some_and(|scene| !scene.input().is_button_down(drag.button))
        {
            rig.drag = None;
        }
        let turn = std::mem::replace(&mut rig.orbit_pixels, Vec2::zero()) * self.degrees_per_pixel;
        let is_inactive_camera = || node.downcast::<Camera>().is_some() && steered_camera(node).is_none();
        if !turn.is_zero() && !is_inactive_camera() {
            self.orbit(node, turn.x, turn.y);
        }
    }
}

impl Walls {
    fn root(&self, camera: &SceneNode) -> Option<SceneNode> {
        match self {
            Self::None => None,
            Self::WholeScene => camera.scene_manager().map(|scene| scene.root().grab()),
            Self::Under(world) => world.upgrade(),
        }
    }
}

impl Rig {
    /// Swings the arm behind a target that is heading `target_yaw`.
    fn swing_behind(&mut self, target_yaw: f64, damping: Damping, seconds: f64) {
        let previous = nearest_equivalent_angle(self.target_yaw.unwrap_or(target_yaw), target_yaw);
        self.yaw = damping.advance(nearest_equivalent_angle(self.yaw, previous), previous, target_yaw, seconds);
        self.target_yaw = Some(target_yaw);
    }

    fn orientation(&self) -> Quat {
        let pitch = self.pitch.clamp(-MAX_PITCH_DEGREES, MAX_PITCH_DEGREES);
        Quat::from_angle_y(Deg(self.yaw as f32)) * Quat::from_angle_x(Deg(pitch))
    }
}

/// The heading of the +Z of `node` in world space, in degrees. `None` if that axis is vertical or has no length.
fn yaw_of(node: &SceneNode) -> Option<f64> {
    let forward = node.absolute_transform().z;
    let yaw = f64::from(forward.x).atan2(forward.z.into()).to_degrees();
    let is_vertical = forward.x == 0.0 && forward.z == 0.0;
    if is_vertical || yaw.is_nan() { None } else { Some(yaw) }
}

/// The damped `pivot`, or the point where a sphere from `target` to it meets a wall. A lagging pivot cuts corners, and
/// would otherwise take the camera to the far side of a wall.
fn keep_pivot_in_sight(colliders: &Colliders<'_>, target: Vec3, pivot: Vec3, radius: f32) -> Vec3 {
    let Some(hit) = colliders.cast_sphere(Ray::new(target, pivot), radius) else { return pivot };
    let reach = (hit.distance - radius * PIVOT_CLEARANCE).max(0.0);
    target + (pivot - target) * (reach / target.distance(pivot))
}

impl ISceneNodeAnimator for FollowCamera {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        self.apply_mouse(node);
        let Some(rig) = self.states.get_mut(node) else { return };
        let seconds = rig.history.tick(time_ms);
        let Some(goal) = self.tracker.sample(node, &mut rig.history) else { return };
        let target = self.tracker.target_node(node);
        if let Some(damping) = self.turn_damping
            && let Some(target_yaw) = target.as_ref().and_then(yaw_of)
        {
            rig.swing_behind(target_yaw, if rig.arm.is_some() { damping } else { Damping::NONE }, seconds);
        }
        let orientation = rig.orientation();
        let backward = (orientation * -Vec3::unit_z()).normalize();

        let world = self.walls.root(node);
        let excluded = [node, target.as_ref().unwrap_or(node)];
        let colliders = world.as_ref().map(|world| Colliders::under(world, &excluded)).unwrap_or_default();
        let Arm { pivot: damped_pivot, length } = match rig.arm {
            Some(arm) => Arm { pivot: self.pivot_damping.advance_point(arm.pivot, goal, seconds), ..arm },
            None => Arm { pivot: goal.to, length: self.distance },
        };
        let pivot = keep_pivot_in_sight(&colliders, to_f32(goal.to), to_f32(damped_pivot), self.radius);
        let reach = length.max(self.distance);
        let wall = colliders.cast_sphere(Ray::new(pivot, pivot + backward * reach), self.radius);
        let free_length = wall.map_or(reach, |hit| hit.distance);

        let wanted = f64::from(self.distance.min(free_length));
        let length = (self.arm_damping.advance(length.into(), wanted, wanted, seconds) as f32).min(free_length);
        rig.arm = Some(Arm { pivot: damped_pivot, length });
        node.set_absolute_position(pivot + backward * length);
        node.set_absolute_orientation(orientation);
    }

    fn stage(&self) -> UpdateStage {
        UpdateStage::Late
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        if let Some(camera) = node.downcast::<Camera>() {
            camera.set_follows_rotation(true);
        }
        let behind_target = self.tracker.target_node(node).as_ref().and_then(yaw_of);
        let rig = Rig {
            history: TrackingHistory::starting_at(time_ms),
            arm: None,
            yaw: self.yaw_degrees.map(f64::from).or(behind_target).unwrap_or(0.0),
            target_yaw: None,
            pitch: self.pitch_degrees,
            orbit_pixels: Vec2::zero(),
            drag: None,
        };
        self.states.insert(node, rig);
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.states.remove(node);
    }

    fn on_event(&mut self, node: &SceneNode, event: &Event) -> bool {
        let Some(rig) = self.states.get_mut(node) else { return false };
        match *event {
            Event::MouseMotion(pixels) => rig.orbit_pixels += pixels,
            Event::MouseDown(button @ (MouseButton::Left | MouseButton::Right), position) => {
                rig.drag = Some(Drag { button, last_position: position });
            }
            Event::MouseMoved(position) => {
                if let Some(drag) = &mut rig.drag {
                    rig.orbit_pixels += position - drag.last_position;
                    drag.last_position = position;
                }
            }
            Event::MouseUp(..) => rig.drag = None,
            _ => {}
        }
        false
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.tracker.remap_nodes(map);
        if let Walls::Under(world) = &mut self.walls {
            map.remap(world);
        }
    }
}
