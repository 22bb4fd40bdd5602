//! The checks that every animator should pass.

use std::fmt;

use crate::base::{Color, Mat4, Result, Transform, Vec3};
use crate::scene::{Animator, Camera, SceneNode};

/// Poses are compared at this many moments, spread unevenly so that they do not all fall on a lap's end.
const MOMENTS: u64 = 7;
const FRAME_RATES: [u64; 4] = [30, 60, 240, 1000];

/// Checks an animator with no device. Each run gets a new animator from the closure, and a new node.
///
/// A pose is the node's transform, tint, opacity, visibility and texture, and a camera's target.
#[must_use = "nothing is checked until an `assert_` method is called"]
pub struct AnimatorCheck<'a> {
    make_animator: Box<dyn Fn() -> Animator + 'a>,
    make_node: Box<dyn Fn() -> SceneNode + 'a>,
    start_ms: u64,
    duration_ms: u64,
    tolerance: f32,
}

impl<'a> AnimatorCheck<'a> {
    /// Checks what `make` returns: on empty nodes, for ten seconds from time 0, to within 0.001.
    pub fn new<A: Into<Animator>>(make: impl Fn() -> A + 'a) -> Self {
        let (make_animator, make_node) = (Box::new(move || make().into()), Box::new(SceneNode::new));
        Self { make_animator, make_node, start_ms: 0, duration_ms: 10_000, tolerance: 1e-3 }
    }

    /// On the nodes that `make` returns, for an animator that needs a kind or a first pose.
    pub fn with_node<N: Into<SceneNode>>(self, make: impl Fn() -> N + 'a) -> Self {
        Self { make_node: Box::new(move || make().into()), ..self }
    }

    /// Starting at this time.
    pub fn with_start_ms(self, start_ms: u64) -> Self {
        Self { start_ms, ..self }
    }

    /// For this long.
    pub fn with_duration_ms(self, duration_ms: u64) -> Self {
        Self { duration_ms, ..self }
    }

    /// Letting each number of a pose be off by this much.
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Makes all three assertions.
    #[track_caller]
    pub fn assert_all(&self) {
        self.assert_same_at_any_frame_rate();
        self.assert_clone_is_independent();
        self.assert_nothing_left_alive();
    }

    /// Asserts that at 30, 60, 240 and 1000 frames a second it gives the poses that it gives after one long frame.
    #[track_caller]
    pub fn assert_same_at_any_frame_rate(&self) {
        let expected: Vec<Pose> =
            self.moments().map(|moment| self.run((self.make_animator)()).advance_to(moment)).collect();
        for rate in FRAME_RATES {
            let mut run = self.run((self.make_animator)());
            let mut frames = (1..).map(|frame| self.start_ms.saturating_add(frame * 1000 / rate)).peekable();
            for (moment, expected) in self.moments().zip(&expected) {
                while let Some(time_ms) = frames.next_if(|&time_ms| time_ms < moment) {
                    run.advance_to(time_ms);
                }
                let how = format_args!("at {rate} frames a second than after one long frame");
                self.assert_same(&run.advance_to(moment), expected, moment, how);
            }
        }
    }

    /// Asserts that its `create_clone` behaves as it does, and that running the one does not disturb the other.
    #[track_caller]
    pub fn assert_clone_is_independent(&self) {
        let mut alone = self.run((self.make_animator)());
        let expected: Vec<Pose> = self.moments().map(|moment| alone.advance_to(moment)).collect();

        let original = (self.make_animator)();
        let [twin, stranger] = [(); 2].map(|()| unless_busy(original.create_clone()));
        let (mut original, mut twin) = (self.run(original), self.run(twin));
        // This one starts later, and somewhere else, so any state that it shares shows in the others.
        let mut stranger = Run { animator: stranger, node: (self.make_node)(), has_finished: false };
        stranger.node.set_transform(Transform::new([7.0, -3.0, 5.0], [10.0, 20.0, 30.0], [2.0; 3]));
        for (moment, expected) in self.moments().zip(&expected) {
            stranger.advance_to(moment.saturating_add(137));
            self.assert_same(&original.advance_to(moment), expected, moment, format_args!("beside a clone than alone"));
            self.assert_same(
                &twin.advance_to(moment),
                expected,
                moment,
                format_args!("from a clone than from the original"),
            );
        }
    }

    /// Asserts that the animator, and all that it made, goes with its node. One that keeps its node's handle does not.
    #[track_caller]
    pub fn assert_nothing_left_alive(&self) {
        super::assert_nothing_left_alive(|| {
            let (animator, node) = ((self.make_animator)(), (self.make_node)());
            node.add_animator(&animator);
            let mut run = Run { animator, node, has_finished: false };
            std::iter::once(self.start_ms).chain(self.moments()).for_each(|moment| _ = run.advance_to(moment));
            run.node.remove();
        });
    }

    fn moments(&self) -> impl Iterator<Item = u64> {
        (1..=MOMENTS).map(|index| {
            self.start_ms.saturating_add(self.duration_ms.saturating_mul(index * index) / (MOMENTS * MOMENTS))
        })
    }

    /// Starts `animator` on a new node.
    fn run(&self, animator: Animator) -> Run {
        let mut run = Run { animator, node: (self.make_node)(), has_finished: false };
        run.advance_to(self.start_ms);
        run
    }

    #[track_caller]
    fn assert_same(&self, actual: &Pose, expected: &Pose, time_ms: u64, how: fmt::Arguments<'_>) {
        let is_near = actual.numbers().zip(expected.numbers()).all(|(a, b)| (a - b).abs() <= self.tolerance);
        let is_same = is_near && (actual.visible, &actual.texture) == (expected.visible, &expected.texture);
        assert!(is_same, "the pose at {time_ms} ms is different {how}:\n{actual:?}\n{expected:?}");
    }
}

impl fmt::Debug for AnimatorCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnimatorCheck").field("duration_ms", &self.duration_ms).finish_non_exhaustive()
    }
}

struct Run {
    animator: Animator,
    node: SceneNode,
    has_finished: bool,
}

impl Run {
    fn advance_to(&mut self, time_ms: u64) -> Pose {
        self.has_finished = self.has_finished || unless_busy(self.animator.step(&self.node, time_ms));
        let node = &self.node;
        Pose {
            transform: node.transform(),
            tint: node.tint().with_alpha(node.opacity()),
            target: node.downcast::<Camera>().map(|camera| camera.target()),
            visible: node.is_visible(),
            texture: node.material().texture.map(|texture| texture.name().to_owned()),
        }
    }
}

/// A node of a scene would otherwise stay in it.
impl Drop for Run {
    fn drop(&mut self) {
        self.node.remove();
    }
}

#[derive(Debug)]
struct Pose {
    transform: Transform,
    tint: Color,
    target: Option<Vec3>,
    visible: bool,
    texture: Option<String>,
}

impl Pose {
    /// The transform counts as its matrix, so that 0 and 360 degrees are the same.
    fn numbers(&self) -> impl Iterator<Item = f32> {
        let matrix: [[f32; 4]; 4] = Mat4::into(self.transform.to_matrix());
        let target = self.target.into_iter().flat_map(|target| [target.x, target.y, target.z]);
        matrix.into_iter().flatten().chain(self.tint.to_array()).chain(target)
    }
}

#[track_caller]
fn unless_busy<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("an animator cannot be checked from inside itself: {error}"))
}
