//! An animator that flies a wisp along a rose curve of three petals. The position is a function of the time alone.

use std::f32::consts::{PI, TAU};

use marshlight::prelude::*;

const LAP_MS: u64 = 9000;
const RADIUS: f32 = 4.2;

#[derive(Clone)]
pub struct Weave {
    pub center: Vec3,
    /// From 0 to 1. The phase rotates the curve, and sets how far along it the node starts.
    pub phase: f32,
}

impl ISceneNodeAnimator for Weave {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let angle = ((time_ms % LAP_MS) as f32 / LAP_MS as f32 + self.phase) * PI;
        let (sin, cos) = (angle + self.phase * TAU).sin_cos();
        let hover = 0.6 + 0.2 * (angle * 14.0).sin();
        node.set_position(self.center + vec3(cos, 0.0, sin) * RADIUS * (3.0 * angle).cos() + vec3(0.0, hover, 0.0));
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}
