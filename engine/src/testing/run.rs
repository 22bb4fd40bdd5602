//! One animator on one node, and the poses that it gives.

use crate::base::{Color, Mat4, REFUSALS, Result, Transform, Vec3};
use crate::scene::{Animator, Camera, SceneNode};
use crate::video::Material;

pub(super) struct Run {
    pub(super) animator: Animator,
    pub(super) node: SceneNode,
    has_finished: bool,
}

impl Run {
    pub(super) fn new(animator: Animator, node: SceneNode) -> Self {
        Self { animator, node, has_finished: false }
    }

    /// On a node that is somewhere else, so that any state which it shares with another run shows there.
    pub(super) fn stranger(animator: Animator, node: SceneNode) -> Self {
        node.set_transform(Transform::new([7.0, -3.0, 5.0], [10.0, 20.0, 30.0], [2.0; 3]));
        Self::new(animator, node)
    }

    #[track_caller]
    pub(super) fn advance_to(&mut self, time_ms: u64) -> Pose {
        let refusals = REFUSALS.get();
        self.has_finished = self.has_finished || unless_busy(self.animator.step(&self.node, time_ms));
        assert!(REFUSALS.get() == refusals, "at {time_ms} ms a setter was given a value that is not finite");
        Pose(std::iter::once(&self.node).chain(&self.node.descendants()).map(NodePose::of).collect())
    }
}

/// A node of a scene would otherwise stay in it.
impl Drop for Run {
    fn drop(&mut self) {
        let scene =
            self.node.scene_manager().filter(|scene| scene.active_camera().is_some_and(|camera| camera == self.node));
        scene.inspect(|scene| scene.replace_camera(None));
        self.node.remove();
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Pose(Vec<NodePose>);

impl Pose {
    pub(super) fn is_near(&self, other: &Self, tolerance: f32) -> bool {
        let is_near = |(a, b): (&NodePose, &NodePose)| {
            let numbers_agree = a.numbers().zip(b.numbers()).all(|(a, b)| (a - b).abs() <= tolerance);
            numbers_agree && (a.visible, &a.texture) == (b.visible, &b.texture)
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(is_near)
    }
}

#[derive(Debug, PartialEq)]
struct NodePose {
    transform: Transform,
    /// The tint with the opacity, and the material's colour, diffuse and emissive colours.
    colors: [Color; 4],
    target: Option<Vec3>,
    visible: bool,
    texture: Option<String>,
}

impl NodePose {
    fn of(node: &SceneNode) -> Self {
        let Material { color, diffuse, emissive, texture, .. } = node.material();
        Self {
            transform: node.transform(),
            colors: [node.tint().with_alpha(node.opacity()), color, diffuse, emissive],
            target: node.downcast::<Camera>().map(|camera| camera.target()),
            visible: node.is_visible(),
            texture: texture.map(|texture| texture.name().to_owned()),
        }
    }

    /// The transform counts as its matrix, so that 0 and 360 degrees are the same.
    fn numbers(&self) -> impl Iterator<Item = f32> {
        let matrix: [[f32; 4]; 4] = Mat4::into(self.transform.to_matrix());
        let target = self.target.into_iter().flat_map(|target| [target.x, target.y, target.z]);
        matrix.into_iter().chain(self.colors.map(Color::to_array)).flatten().chain(target)
    }
}

#[track_caller]
pub(super) fn unless_busy<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("an animator cannot be checked from inside itself: {error}"))
}
