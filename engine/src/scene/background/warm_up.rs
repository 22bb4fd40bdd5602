//! Compiles the programs that a loaded mesh will need, one kind of surface in each frame.
//!
//! A program depends on the scene's lights, shadows, fog and camera, and many drivers finish compiling only at the first
//! draw. So the surface is really drawn with the scene, scaled to a point so that it covers no pixel.

use std::collections::HashSet;
use std::iter::once;
use std::rc::Rc;

use cgmath::Zero;

use super::budget::STEP_BYTES;
use super::{BackgroundLoader, Share, Task};
use crate::base::{Affine, Color, Handle, Mat4, Vec3};
use crate::mesh::Mesh;
use crate::render::{Frame, FrameView, Instance, ProgramKey};
use crate::video::{Geometry, Material, Topology, View};

pub(super) struct WarmUpDraw {
    geometry: Handle<Geometry>,
    material: Material,
    joint_matrices: usize,
}

impl Task {
    pub(super) async fn warm_up(&self, meshes: &[Handle<Mesh>], mut share: Share) {
        let renderer = self.services.driver.renderer();
        if !renderer.backend_info().is_some_and(|info| info.wants_draws) {
            return;
        }
        let Some(view) = self.scene().ok().and_then(|scene| scene.active_camera()).map(|camera| camera.view()) else {
            return;
        };
        let draws = distinct_draws(meshes, &view);
        let count = draws.len();
        for (index, draw) in draws.into_iter().enumerate() {
            self.take_whole_frame().await;
            let draw = Rc::new(draw);
            self.shared.warm_up_draw.replace(Rc::downgrade(&draw));
            // There is room again in the next frame. The load goes on then, whether the scene was drawn or not.
            self.shared.budget.room_for(STEP_BYTES).await;
            share.advance(1, count - index);
        }
    }
}

/// One draw for each program. Points and lines are left out, because they would show.
fn distinct_draws(meshes: &[Handle<Mesh>], view: &View) -> Vec<WarmUpDraw> {
    let mut keys = HashSet::new();
    let mut draws = Vec::new();
    for mesh in meshes {
        // Unweighted vertices have a matrix of their own.
        let joint_matrices = mesh.rig().map_or(0, |rig| rig.data.bindings.len() + 1);
        for (index, buffer) in mesh.buffers().iter().enumerate() {
            let geometry = mesh.bind_geometry(index);
            let has_triangles = geometry.topology() == Topology::Triangles && !geometry.indices().is_empty();
            if has_triangles && keys.insert(ProgramKey::new(view, geometry, buffer.material())) {
                draws.push(WarmUpDraw {
                    geometry: geometry.grab(),
                    material: buffer.material().clone(),
                    joint_matrices,
                });
            }
        }
    }
    draws
}

impl BackgroundLoader {
    /// Adds the draw that a load is waiting for, if there is one, to every view of `frame`.
    pub(in crate::scene) fn add_warm_up_draw(&self, frame: &mut Frame) {
        let Some(draw) = self.shared.warm_up_draw.borrow().upgrade() else { return };
        let joint_matrices = vec![Affine::IDENTITY; draw.joint_matrices];
        let instance = Instance { transform: Mat4::from_scale(0.0).into(), tint: Color::WHITE, sequence: 0 };
        for (FrameView { view, .. }, list) in frame.views.iter().zip(&mut frame.lists) {
            let buffers = once((draw.geometry.grab(), draw.material.clone()));
            list.add_skinned(view, buffers, &joint_matrices, Vec3::zero(), instance);
        }
    }
}
