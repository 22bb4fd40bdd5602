//! The checks that every animator should pass.

use std::fmt;

use super::run::{Pose, Run, unless_busy};
use crate::scene::{Animator, SceneNode};

/// Poses are compared at this many moments, spread unevenly so that they do not all fall on a lap's end.
const MOMENTS: u64 = 7;
const SIXTY_DAYS_MS: u64 = 60 * 24 * 60 * 60 * 1000;
const FRAME_RATES: [u64; 4] = [30, 60, 240, 1000];

/// Checks an animator with no device. Each run gets a new animator from the closure, and a new node.
///
/// A pose is the transform, tint, opacity, visibility, material colours and texture of the node and its descendants,
/// and a camera's target. Giving a setter NaN fails any check.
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

    /// Makes all the assertions below.
    #[track_caller]
    pub fn assert_all(&self) {
        self.assert_same_at_any_frame_rate();
        self.assert_smooth_after_sixty_days();
        self.assert_survives_a_clock_set_back();
        self.assert_serves_many_nodes();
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
                let how = format!("at {rate} frames a second than after one long frame");
                self.assert_same(&run.advance_to(moment), expected, moment, format_args!("{how}"));
            }
        }
    }

    /// Asserts that, started sixty days later, it still changes about as often from one millisecond to the next.
    /// One that turns the whole time into an `f32` then moves in jerks of half a second.
    #[track_caller]
    pub fn assert_smooth_after_sixty_days(&self) {
        let [early, late] = [0, SIXTY_DAYS_MS].map(|later_ms| {
            let (mut run, start_ms) =
                (Run::new((self.make_animator)(), (self.make_node)()), self.start_ms.saturating_add(later_ms));
            let moments = (0..500).map(|index| start_ms.saturating_add(index * (self.duration_ms / 500).max(1)));
            moments.filter(|&moment| run.advance_to(moment) != run.advance_to(moment.saturating_add(1))).count()
        });
        assert!(
            early < 20 || late * 8 >= early,
            "it changed in {early} of 500 milliseconds, but sixty days later in {late}"
        );
    }

    /// Asserts that it does not panic when the time is before its start.
    #[track_caller]
    pub fn assert_survives_a_clock_set_back(&self) {
        let mut run = Run::new((self.make_animator)(), (self.make_node)());
        [1000, 1001, 1000, 999, 0]
            .into_iter()
            .for_each(|time_ms| _ = run.advance_to(self.start_ms.saturating_add(time_ms)));
    }

    /// Asserts that starting it on a second node does not disturb the first.
    #[track_caller]
    pub fn assert_serves_many_nodes(&self) {
        let (mut alone, mut first) = (self.run((self.make_animator)()), self.run((self.make_animator)()));
        let mut second = Run::stranger(first.animator.grab(), (self.make_node)());
        for moment in self.moments() {
            second.advance_to(moment);
            self.assert_same(
                &first.advance_to(moment),
                &alone.advance_to(moment),
                moment,
                format_args!("beside a second node than alone"),
            );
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
        let mut stranger = Run::stranger(stranger, (self.make_node)());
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
        let live_and_die = || {
            let mut run = Run::new((self.make_animator)(), (self.make_node)());
            run.node.add_animator(&run.animator);
            std::iter::once(self.start_ms).chain(self.moments()).for_each(|moment| _ = run.advance_to(moment));
        };
        // The first time fills the caches.
        live_and_die();
        super::assert_nothing_left_alive(live_and_die);
    }

    fn moments(&self) -> impl Iterator<Item = u64> {
        (1..=MOMENTS).map(|index| {
            self.start_ms.saturating_add(self.duration_ms.saturating_mul(index * index) / (MOMENTS * MOMENTS))
        })
    }

    /// Starts `animator` on a new node.
    fn run(&self, animator: Animator) -> Run {
        let mut run = Run::new(animator, (self.make_node)());
        run.advance_to(self.start_ms);
        run
    }

    #[track_caller]
    fn assert_same(&self, actual: &Pose, expected: &Pose, time_ms: u64, how: fmt::Arguments<'_>) {
        let is_same = actual.is_near(expected, self.tolerance);
        assert!(is_same, "the pose at {time_ms} ms is different {how}:\n{actual:?}\n{expected:?}");
    }
}

impl fmt::Debug for AnimatorCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnimatorCheck").field("duration_ms", &self.duration_ms).finish_non_exhaustive()
    }
}
