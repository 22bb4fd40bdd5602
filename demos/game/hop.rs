//! An animator that has slimes hop after their prey: rest, crouch, leap.
//!
//! It moves its node along the ground, where a `CollisionResponse` can correct it, and bounces the node's first child.

use std::f32::consts::{PI, TAU};

use marshlight::prelude::*;

use super::{heading, way_between};

/// The last part of a rest. The aim is fixed by then, so a player who sees the crouch can dodge.
const CROUCH_MS: u64 = 300;
const KNOCKED_MS: u64 = 260;

#[derive(Clone, Copy)]
pub struct Gait {
    pub rest_ms: u64,
    pub air_ms: u64,
    pub length: f32,
    pub height: f32,
}

#[derive(Clone)]
pub struct Hop {
    prey: WeakNode,
    gait: Gait,
    leaps: PerNode<Leap>,
}

struct Leap {
    take_off_ms: u64,
    air_ms: u64,
    way: Vec3,
    /// How much of the way the node has been moved.
    progress: f32,
}

impl Leap {
    fn new(take_off_ms: u64, air_ms: u64, way: Vec3) -> Self {
        Self { take_off_ms, air_ms, way, progress: 0.0 }
    }
}

impl Hop {
    pub fn new(prey: &SceneNode, gait: Gait) -> Self {
        Self { prey: prey.downgrade(), gait, leaps: PerNode::new() }
    }

    /// From now on it hops on the spot.
    pub fn stay(&mut self) {
        self.gait.length = 0.0;
    }

    /// Throws `node` this far, in place of the leap that it had in mind.
    pub fn knock(&mut self, node: &SceneNode, way: Vec3) {
        // The node's own time is this animator's too, because the two were made together.
        self.leaps.insert(node, Leap::new(node.own_time_ms(), KNOCKED_MS, way));
    }
}

impl ISceneNodeAnimator for Hop {
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        self.leaps.insert(node, Leap::new(time_ms + 2 * self.gait.rest_ms, self.gait.air_ms, Vec3::zero()));
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let (Some(leap), Some(body)) = (self.leaps.get_mut(node), node.children().into_iter().next()) else { return };
        let wait_ms = leap.take_off_ms.saturating_sub(time_ms);
        let stretch = if wait_ms > CROUCH_MS {
            let to_prey =
                self.prey.upgrade().map_or(Vec3::zero(), |prey| way_between(node.position(), prey.position()));
            leap.way = heading(to_prey) * self.gait.length.min(to_prey.magnitude());
            // It never turns far from the camera, so that its face is seen.
            body.set_rotation([0.0, 180.0 - 45.0 * heading(to_prey).x, 0.0]);
            0.07 * ((wait_ms - CROUCH_MS) as f32 / 400.0 * TAU).sin()
        } else if wait_ms > 0 {
            -0.35 * (1.0 - wait_ms as f32 / CROUCH_MS as f32)
        } else {
            let progress = ((time_ms - leap.take_off_ms) as f32 / leap.air_ms as f32).min(1.0);
            node.translate(leap.way * (progress - std::mem::replace(&mut leap.progress, progress)));
            body.set_position([0.0, 4.0 * self.gait.height * progress * (1.0 - progress), 0.0]);
            if progress == 1.0 {
                *leap = Leap::new(leap.take_off_ms + leap.air_ms + self.gait.rest_ms, self.gait.air_ms, Vec3::zero());
            }
            0.25 * (progress * PI).sin()
        };
        // It keeps its volume.
        let width = (1.0 + stretch).sqrt().recip();
        body.set_scale([width, 1.0 + stretch, width]);
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.leaps.remove(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}
