//! An animator that keeps its node out of walls and on the ground.

use std::fmt;
use std::rc::Rc;

use cgmath::Zero;

use super::body::{Body, BodyContext, move_with_target};
use crate::base::{IntoVec3, Vec3, check_finite};
use crate::collision::{ControllerSettings, Ground, Hit, to_f32};
use crate::scene::{CloneMap, ISceneNodeAnimator, PerNode, SceneNode, WeakNode};

/// The default jump speed, as a multiple of the vertical radius.
const JUMP_SPEED_IN_RADII: f32 = 7.0;

type HitCallback = Rc<dyn Fn(&SceneNode, &Hit)>;

/// Gives its node the body of an ellipsoid, which slides along walls, falls, stands on slopes of up to 45 degrees,
/// climbs steps and jumps.
///
/// Any movement of the node since the last frame is taken as the movement that it wants to make. So add this animator
/// after the one that steers the node, such as an [`FpsCamera`](super::FpsCamera), which then walks horizontally and
/// jumps with the space bar. A camera's target moves with the camera. Lengths are in world units, whatever the node's
/// scale.
///
/// Ground that moves or turns carries the body and turns it about the vertical, and a jump keeps the ground's velocity.
///
/// The defaults suit a body of any size: with a vertical radius of r, gravity is 20 r downwards, the jump speed 7 r
/// and the step height 0.6 r. A setting that is not finite is ignored with a warning.
#[doc(alias = "createCollisionResponseAnimator", alias = "ISceneNodeAnimatorCollisionResponse")]
pub struct CollisionResponse {
    pub(crate) world: Option<WeakNode>,
    pub(crate) settings: ControllerSettings,
    pub(crate) offset: Vec3,
    pub(crate) jump_speed: f32,
    pub(crate) on_hit: Option<HitCallback>,
    /// The number of calls of `jump`. A node jumps when this differs from its `jump_requests_seen`.
    jump_requests: u64,
    falling_count: usize,
    states: PerNode<NodeState>,
}

struct NodeState {
    body: Body,
    jump_requests_seen: u64,
    wants_to_jump: bool,
    is_falling: bool,
}

impl CollisionResponse {
    /// A body with the radii `radius`, which collides with `world` and its descendants, except for the animated node and
    /// that node's descendants. The animator does not keep `world` alive, and does nothing once `world` is gone.
    pub fn new(world: &SceneNode, radius: impl IntoVec3) -> Self {
        Self { world: Some(world.downgrade()), ..Self::without_world(radius.into_vec3()) }
    }

    pub(crate) fn without_world(radius: Vec3) -> Self {
        let settings = ControllerSettings::new(radius);
        Self {
            world: None,
            settings,
            offset: Vec3::zero(),
            jump_speed: JUMP_SPEED_IN_RADII * settings.radius().y,
            on_hit: None,
            jump_requests: 0,
            falling_count: 0,
            states: PerNode::new(),
        }
    }

    /// Sets the acceleration of falling, in units a second squared. With zero gravity the body only slides, and can fly.
    #[must_use]
    pub fn with_gravity(mut self, gravity: impl IntoVec3) -> Self {
        let gravity = gravity.into_vec3();
        if check_finite("CollisionResponse::with_gravity", &gravity) {
            self.settings = self.settings.with_gravity(gravity);
        }
        self
    }

    /// Sets the node's offset from the ellipsoid's centre: upwards for an eye, downwards for a model's feet.
    #[doc(alias = "setEllipsoidTranslation")]
    #[must_use]
    pub fn with_offset(mut self, offset: impl IntoVec3) -> Self {
        let offset = offset.into_vec3();
        if check_finite("CollisionResponse::with_offset", &offset) {
            self.offset = offset;
        }
        self
    }

    /// Sets the highest step that the body walks up and down. At most 0.95 of the vertical radius takes effect. An edge
    /// so low that the body's underside meets it at under 45 degrees is a slope, and is always climbed.
    #[must_use]
    pub fn with_step_height(mut self, height: f32) -> Self {
        if check_finite("CollisionResponse::with_step_height", &height) {
            self.settings = self.settings.with_step_height(height);
        }
        self
    }

    /// Sets the speed at which a jump leaves the ground. A jump is speed² / (2 × gravity) high.
    #[must_use]
    pub fn with_jump_speed(mut self, units_per_second: f32) -> Self {
        if check_finite("CollisionResponse::with_jump_speed", &units_per_second) {
            self.jump_speed = units_per_second;
        }
        self
    }

    /// Sets a callback for each triangle that the node ran into in a frame, and for each time that it lands or steps onto
    /// another node. The node has been moved by then. If `on_hit` moves it again, that is a [teleport](Self::teleport).
    #[doc(alias = "setCollisionCallback", alias = "ICollisionCallback")]
    #[must_use]
    pub fn with_hit_callback(self, on_hit: impl Fn(&SceneNode, &Hit) + 'static) -> Self {
        Self { on_hit: Some(Rc::new(on_hit)), ..self }
    }

    /// Makes the body collide with `world` and its descendants instead.
    pub fn set_world(&mut self, world: &SceneNode) {
        self.world = Some(world.downgrade());
    }

    /// Makes each of the animator's nodes jump in its next frame, if that node stands on something.
    pub fn jump(&mut self) {
        self.jump_requests += 1;
    }

    /// Whether any of the animator's nodes is in the air, rising or sinking, or on a slope too steep to stand on.
    pub fn is_falling(&self) -> bool {
        self.falling_count > 0
    }

    /// What `node` stands on. `None` in the air, on a slope too steep to stand on, and before the node's first frame.
    #[doc(alias = "is_grounded", alias = "is_on_floor")]
    pub fn ground(&self, node: &SceneNode) -> Option<Ground> {
        self.states.get(node)?.body.controller.ground()
    }

    /// How fast `node` really moved in its latest frame, in world units a second, with any ride on a platform.
    pub fn velocity(&self, node: &SceneNode) -> Vec3 {
        self.states.get(node).map_or(Vec3::zero(), |state| to_f32(state.body.velocity()))
    }

    /// The velocity of the ground under `node`, and zero in the air. Subtract it from the
    /// [`velocity`](Self::velocity) to get the speed at which a character's legs should move.
    pub fn ground_velocity(&self, node: &SceneNode) -> Vec3 {
        self.states.get(node).map_or(Vec3::zero(), |state| to_f32(state.body.ground_velocity()))
    }

    /// Puts `node` at rest at `position` in world space, with no collision on the way.
    #[doc(alias = "setTargetNode")]
    pub fn teleport(&mut self, node: &SceneNode, position: impl IntoVec3) {
        let position = position.into_vec3();
        if check_finite("CollisionResponse::teleport", &position) {
            node.without_blends(|| {
                move_with_target(node, position);
                if let Some(state) = self.states.get_mut(node) {
                    state.body.restart(node, self.offset);
                }
            });
        }
    }

    /// Makes `node` alone jump in its next frame, if it stands on something. Other nodes that share the animator do not.
    pub fn jump_node(&mut self, node: &SceneNode) {
        if let Some(state) = self.states.get_mut(node) {
            state.wants_to_jump = true;
        }
    }

    /// Whether the animator holds its nodes to the ground: it has gravity, and its world is alive. Controls that steer
    /// such a node should move it horizontally.
    pub fn applies_gravity(&self) -> bool {
        !self.settings.gravity().is_zero() && self.world.as_ref().is_some_and(|world| world.upgrade().is_some())
    }

    /// Carries `node` by what its ground has moved since the animator ran.
    fn finish_ride(&mut self, node: &SceneNode) {
        if let Some(state) = self.states.get_mut(node)
            && let Some(world) = self.world.as_ref().and_then(WeakNode::upgrade)
        {
            state.body.ride_platform(&BodyContext {
                node,
                world: &world,
                settings: &self.settings,
                offset: self.offset,
            });
            state.body.forget_stopped_platform();
        }
    }
}

/// Runs in the physics step, when platforms that come after `node` in the tree have moved too.
fn finish_rides(node: &SceneNode) {
    for animator in (0..).map_while(|index| node.animator_at(index)) {
        // An animator that is busy catches up with its platform in its next frame.
        _ = animator.try_downcast_mut(|response: &mut CollisionResponse| response.finish_ride(node));
    }
}

impl ISceneNodeAnimator for CollisionResponse {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(state) = self.states.get_mut(node) else { return };
        let jumps = std::mem::take(&mut state.wants_to_jump) || state.jump_requests_seen != self.jump_requests;
        state.jump_requests_seen = self.jump_requests;
        self.falling_count -= usize::from(std::mem::take(&mut state.is_falling));
        let body = &mut state.body;
        let Some(world) = self.world.as_ref().and_then(WeakNode::upgrade) else {
            *body = Body::at_rest(node, self.offset, time_ms);
            return;
        };

        let context = BodyContext { node, world: &world, settings: &self.settings, offset: self.offset };
        body.advance(&context, time_ms, jumps.then_some(self.jump_speed));
        state.is_falling = !body.controller.is_grounded() && !self.settings.gravity().is_zero();
        self.falling_count += usize::from(state.is_falling);
        if body.has_platform() {
            node.call_in_physics_step(finish_rides);
        }

        for hit in body.controller.take_hits() {
            if let Some(on_hit) = &self.on_hit {
                on_hit(node, &hit);
            }
            if node.absolute_position() != body.last_position {
                return body.restart(node, self.offset);
            }
        }
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        self.on_detach(node);
        let state = NodeState {
            body: Body::at_rest(node, self.offset, time_ms),
            jump_requests_seen: self.jump_requests,
            wants_to_jump: false,
            is_falling: false,
        };
        self.states.insert(node, state);
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.falling_count -= usize::from(self.states.remove(node).is_some_and(|state| state.is_falling));
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.world);
    }
}

/// A clone has the same settings, and starts afresh on its own nodes.
impl Clone for CollisionResponse {
    fn clone(&self) -> Self {
        let Self { world, settings, offset, jump_speed, on_hit, jump_requests, falling_count: _, states: _ } = self;
        Self {
            world: world.clone(),
            settings: *settings,
            offset: *offset,
            jump_speed: *jump_speed,
            on_hit: on_hit.clone(),
            jump_requests: *jump_requests,
            falling_count: 0,
            states: PerNode::new(),
        }
    }
}

impl fmt::Debug for CollisionResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CollisionResponse")
            .field("world", &self.world)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
