//! Keeping a node out of walls and on the ground.

use std::fmt;
use std::rc::Rc;

use cgmath::Zero;

use super::camera_rig::{MOST_CATCH_UP_MS, move_to};
use crate::base::{IntoVec3, Vec3, accept, vec3};
use crate::collision::{Ellipsoid, Gait, Hit, NodeFilter, Solids, Walker, narrow, widen};
use crate::scene::{Camera, ISceneNodeAnimator, PerNode, SceneNode, WeakNode};

const STEP_MS: u64 = 5;

type HitCallback = Rc<dyn Fn(&SceneNode, &Hit)>;

/// Gives its node the body of an ellipsoid, which slides along walls, falls, stands on slopes of up to 45 degrees,
/// climbs steps and jumps.
///
/// However the node was moved since the last frame, that is taken as where it wants to go. So add this after what
/// steers the node, such as an [`FpsCamera`](super::FpsCamera), which then walks level and jumps with the space bar.
/// A camera's target moves with it. Lengths are the world's, whatever the node's scale.
///
/// The defaults suit a body of any size: with a vertical radius of r, gravity is 20 r downwards, the jump speed 7 r
/// and the step height 0.6 r. A setting that is not finite is ignored with a warning.
#[doc(alias = "createCollisionResponseAnimator", alias = "ISceneNodeAnimatorCollisionResponse")]
pub struct CollisionResponse {
    pub(crate) world: Option<WeakNode>,
    pub(crate) gait: Gait,
    pub(crate) offset: Vec3,
    pub(crate) jump_speed: f32,
    pub(crate) on_hit: Option<HitCallback>,
    jumps_asked: u64,
    falling_count: usize,
    bodies: PerNode<Body>,
}

struct Body {
    walker: Walker,
    /// The node's absolute position as it was left. The walker has the exact one.
    placed: Vec3,
    last_ms: u64,
    /// Less than a step.
    unspent_ms: u64,
    jumps_seen: u64,
    wants_to_jump: bool,
    is_falling: bool,
}

impl Body {
    fn restart(&mut self, node: &SceneNode, offset: Vec3) {
        self.placed = node.absolute_position();
        self.walker = Walker::at(widen(self.placed) - widen(offset));
    }
}

impl CollisionResponse {
    /// A body with these radii, which meets `world` and its descendants, but for its own node and what is below that.
    /// It does not keep `world` alive, and does nothing once that is gone.
    pub fn new(world: &SceneNode, radius: impl IntoVec3) -> Self {
        Self { world: Some(world.downgrade()), ..Self::without_world(radius.into_vec3()) }
    }

    pub(crate) fn without_world(radius: Vec3) -> Self {
        let radius = Ellipsoid::new(Vec3::zero(), radius).radius();
        let (gravity, step_height) = (widen(vec3(0.0, -20.0 * radius.y, 0.0)), f64::from(0.6 * radius.y));
        Self {
            world: None,
            gait: Gait { radius: widen(radius), gravity, step_height },
            offset: Vec3::zero(),
            jump_speed: 7.0 * radius.y,
            on_hit: None,
            jumps_asked: 0,
            falling_count: 0,
            bodies: PerNode::new(),
        }
    }

    /// Falling with this acceleration, in units a second squared. With none it only slides, and can fly.
    #[must_use]
    pub fn with_gravity(mut self, gravity: impl IntoVec3) -> Self {
        let gravity = gravity.into_vec3();
        if accept("CollisionResponse::with_gravity", &gravity) {
            self.gait.gravity = widen(gravity);
        }
        self
    }

    /// With the node this far from the ellipsoid's centre: upwards for an eye, downwards for a model's feet.
    #[doc(alias = "setEllipsoidTranslation")]
    #[must_use]
    pub fn with_offset(mut self, offset: impl IntoVec3) -> Self {
        let offset = offset.into_vec3();
        if accept("CollisionResponse::with_offset", &offset) {
            self.offset = offset;
        }
        self
    }

    /// Walking up and down steps of up to this height, which counts as 0.95 of the vertical radius at most. An edge
    /// so low that the body's underside meets it at under 45 degrees is a slope, and is always climbed.
    #[must_use]
    pub fn with_step_height(mut self, height: f32) -> Self {
        if accept("CollisionResponse::with_step_height", &height) {
            self.gait.step_height = f64::from(height.max(0.0));
        }
        self
    }

    /// Leaving the ground at this many units a second. A jump is speed² / (2 × gravity) high.
    #[must_use]
    pub fn with_jump_speed(mut self, units_per_second: f32) -> Self {
        if accept("CollisionResponse::with_jump_speed", &units_per_second) {
            self.jump_speed = units_per_second;
        }
        self
    }

    /// Calling `on_hit` with the node, once that is in place, for each triangle that it ran into in a frame, and when
    /// it lands or steps onto another node. If `on_hit` moves the node, that is a [teleport](Self::teleport).
    #[doc(alias = "setCollisionCallback", alias = "ICollisionCallback")]
    #[must_use]
    pub fn with_hit_callback(self, on_hit: impl Fn(&SceneNode, &Hit) + 'static) -> Self {
        Self { on_hit: Some(Rc::new(on_hit)), ..self }
    }

    /// Meets `world` and its descendants from now on.
    pub fn set_world(&mut self, world: &SceneNode) {
        self.world = Some(world.downgrade());
    }

    /// Makes each node that it serves jump in its next frame, if that stands on something.
    pub fn jump(&mut self) {
        self.jumps_asked += 1;
    }

    /// Whether a node that it serves was left in the air, rising or sinking, or on a slope too steep to stand on.
    pub fn is_falling(&self) -> bool {
        self.falling_count > 0
    }

    /// Puts `node` at `position` in the world, at rest, whatever lies between.
    #[doc(alias = "setTargetNode")]
    pub fn teleport(&mut self, node: &SceneNode, position: impl IntoVec3) {
        let position = position.into_vec3();
        if accept("CollisionResponse::teleport", &position) {
            carry(node, position);
            self.bodies.get_mut(node).into_iter().for_each(|body| body.restart(node, self.offset));
        }
    }

    /// Whether it holds `node` to the ground. If so, `jumps` makes that node alone jump.
    pub(super) fn walk(&mut self, node: &SceneNode, jumps: bool) -> bool {
        self.bodies.get_mut(node).into_iter().for_each(|body| body.wants_to_jump |= jumps);
        !self.gait.gravity.is_zero() && self.world.as_ref().is_some_and(|world| world.upgrade().is_some())
    }
}

/// Moves `node`, and a camera's target as far.
fn carry(node: &SceneNode, position: Vec3) {
    let from = node.absolute_position();
    if position != from {
        move_to(node, position);
        if let Some(camera) = node.downcast::<Camera>() {
            camera.set_target(camera.target() + (node.absolute_position() - from));
        }
    }
}

impl ISceneNodeAnimator for CollisionResponse {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(body) = self.bodies.get_mut(node) else { return };
        let due_ms = body.unspent_ms + time_ms.saturating_sub(body.last_ms).min(MOST_CATCH_UP_MS);
        let jumps = std::mem::take(&mut body.wants_to_jump) || body.jumps_seen != self.jumps_asked;
        (body.last_ms, body.unspent_ms, body.jumps_seen) = (time_ms, due_ms % STEP_MS, self.jumps_asked);
        self.falling_count -= usize::from(std::mem::take(&mut body.is_falling));
        let Some(world) = self.world.as_ref().and_then(WeakNode::upgrade) else {
            return body.restart(node, self.offset);
        };

        let solids = Solids::of_nodes(&world, &NodeFilter::all().without(node));
        body.walker.get_clear(&solids, &self.gait);
        if jumps {
            body.walker.jump(f64::from(self.jump_speed));
        }
        // A frame that is shorter than a step must still keep the node out of walls.
        let (steps, seconds) = if due_ms < STEP_MS { (1, 0.0) } else { (due_ms / STEP_MS, STEP_MS as f64 / 1000.0) };
        let way = (widen(node.absolute_position()) - widen(body.placed)) / steps as f64;
        (0..steps).for_each(|_| body.walker.step(&solids, &self.gait, way, seconds));
        drop(solids);
        carry(node, narrow(body.walker.center + widen(self.offset)));
        body.placed = node.absolute_position();
        body.is_falling = !body.walker.is_standing() && !self.gait.gravity.is_zero();
        self.falling_count += usize::from(body.is_falling);

        for hit in std::mem::take(&mut body.walker.hits) {
            self.on_hit.iter().for_each(|on_hit| on_hit(node, &hit));
            if node.absolute_position() != body.placed {
                return body.restart(node, self.offset);
            }
        }
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        self.on_detach(node);
        let placed = node.absolute_position();
        let body = Body {
            walker: Walker::at(widen(placed) - widen(self.offset)),
            placed,
            last_ms: time_ms,
            unspent_ms: 0,
            jumps_seen: self.jumps_asked,
            wants_to_jump: false,
            is_falling: false,
        };
        self.bodies.insert(node, body);
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.falling_count -= usize::from(self.bodies.remove(node).is_some_and(|body| body.is_falling));
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

/// A clone has the settings, and starts afresh on its own nodes.
impl Clone for CollisionResponse {
    fn clone(&self) -> Self {
        Self {
            world: self.world.clone(),
            on_hit: self.on_hit.clone(),
            falling_count: 0,
            bodies: PerNode::new(),
            ..*self
        }
    }
}

impl fmt::Debug for CollisionResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CollisionResponse")
            .field("world", &self.world)
            .field("gait", &self.gait)
            .finish_non_exhaustive()
    }
}
