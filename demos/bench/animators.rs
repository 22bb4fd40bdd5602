//! The work of `Rotation` and `FlyCircle`, written as a user would write it, for `--own-animators` and `--pure`.

use marshlight::prelude::*;

#[derive(Clone)]
pub struct Spin {
    pub degrees_per_second: Vec3,
}

impl ISceneNodeAnimator for Spin {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        node.set_rotation(self.degrees_per_second * (time_ms as f32 / 1000.0));
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

#[derive(Clone)]
pub struct Orbit {
    pub center: Vec3,
    pub radians_per_ms: f64,
}

impl ISceneNodeAnimator for Orbit {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let (sin, cos) = ((self.radians_per_ms * time_ms as f64) as f32).sin_cos();
        node.set_position(self.center + vec3(-cos, 0.0, sin));
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

pub fn pure_spin(degrees_per_second: Vec3) -> Animator {
    let speeds = degrees_per_second.map(AngularSpeed::from_degrees_per_second);
    Animator::pure(move |time_ms, transform| transform.rotation = speeds.map(|speed| speed.degrees_at(time_ms)))
}

pub fn pure_orbit(center: Vec3, radians_per_ms: f64) -> Animator {
    let speed = AngularSpeed::from_radians_per_ms(radians_per_ms);
    Animator::pure(move |time_ms, transform| {
        transform.position = speed.point_at(time_ms, center, -Vec3::unit_x(), Vec3::unit_z());
    })
}
