//! An animator that makes a slime hop after its target: rest, crouch, jump.
//!
//! The animator moves its node along the ground, where a `CollisionResponse` can correct it. The jump's height, and the
//! squash and stretch, go on the node's first child.

use std::f32::consts::{PI, TAU};

use marshlight::prelude::*;

use super::{horizontal_offset, normalize_or_zero};

/// The wind-up at the end of a rest. The aim is fixed by then, so a player who sees the crouch can dodge.
const CROUCH_MS: u64 = 300;
const KNOCKBACK_MS: u64 = 260;

#[derive(Clone, Copy)]
pub struct HopSettings {
    pub rest_ms: u64,
    pub air_ms: u64,
    pub length: f32,
    pub height: f32,
}

#[derive(Clone)]
pub struct Hop {
    target: WeakNode,
    hop_settings: HopSettings,
    jumps: PerNode<Jump>,
}

struct Jump {
    take_off_ms: u64,
    air_ms: u64,
    displacement: Vec3,
    /// The fraction of `displacement` by which the node has been moved so far.
    progress: f32,
}

impl Jump {
    fn new(take_off_ms: u64, air_ms: u64, displacement: Vec3) -> Self {
        Self { take_off_ms, air_ms, displacement, progress: 0.0 }
    }
}

impl Hop {
    pub fn new(target: &SceneNode, hop_settings: HopSettings) -> Self {
        Self { target: target.downgrade(), hop_settings, jumps: PerNode::new() }
    }

    /// Makes every later jump go straight up.
    pub fn stop_chasing(&mut self) {
        self.hop_settings.length = 0.0;
    }

    /// Knocks `node` back by `displacement`, in place of its planned jump.
    pub fn knock_back(&mut self, node: &SceneNode, displacement: Vec3) {
        // The node's local time equals this animator's, because the two were made together.
        self.jumps.insert(node, Jump::new(node.own_time_ms(), KNOCKBACK_MS, displacement));
    }
}

impl ISceneNodeAnimator for Hop {
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        self.jumps
            .insert(node, Jump::new(time_ms + 2 * self.hop_settings.rest_ms, self.hop_settings.air_ms, Vec3::zero()));
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(jump) = self.jumps.get_mut(node) else { return };
        let Some(body) = node.children().into_iter().next() else { return };
        let wait_ms = jump.take_off_ms.saturating_sub(time_ms);
        let stretch = if wait_ms > CROUCH_MS {
            let to_target = self
                .target
                .upgrade()
                .map_or(Vec3::zero(), |target| horizontal_offset(node.position(), target.position()));
            jump.displacement = normalize_or_zero(to_target) * self.hop_settings.length.min(to_target.magnitude());
            // The slime never turns far from the camera, so that its face stays visible.
            body.set_rotation([0.0, 180.0 - 45.0 * normalize_or_zero(to_target).x, 0.0]);
            0.07 * ((wait_ms - CROUCH_MS) as f32 / 400.0 * TAU).sin()
        } else if wait_ms > 0 {
            -0.35 * (1.0 - wait_ms as f32 / CROUCH_MS as f32)
        } else {
            let progress = ((time_ms - jump.take_off_ms) as f32 / jump.air_ms as f32).min(1.0);
            node.translate(jump.displacement * (progress - jump.progress));
            jump.progress = progress;
            body.set_position([0.0, 4.0 * self.hop_settings.height * progress * (1.0 - progress), 0.0]);
            if progress == 1.0 {
                *jump = Jump::new(
                    jump.take_off_ms + jump.air_ms + self.hop_settings.rest_ms,
                    self.hop_settings.air_ms,
                    Vec3::zero(),
                );
            }
            0.25 * (progress * PI).sin()
        };
        // Squash and stretch preserves the body's volume.
        let width = (1.0 + stretch).sqrt().recip();
        body.set_scale([width, 1.0 + stretch, width]);
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.jumps.remove(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}
