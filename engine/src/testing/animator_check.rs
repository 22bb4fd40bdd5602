//! [`AnimatorCheck`]: the conformance tests that every animator should pass.

use std::fmt;

use super::pose::Pose;
use super::run::{Run, expect_not_running};
use super::trial::{Script, Trial};
use crate::base::{Event, IntoVec3};
use crate::scene::{Animator, SceneNode};

/// Poses are compared at this many sample times. They are spaced unevenly, so that they cannot all fall on the end of a
/// periodic animator's cycle.
const SAMPLE_TIME_COUNT: u64 = 7;
const SIXTY_DAYS_MS: u64 = 60 * 24 * 60 * 60 * 1000;
pub(super) const FRAME_RATES: [u64; 4] = [30, 60, 240, 1000];

/// Tests an animator with no device. Each run gets a new animator from the closure, and a new node.
///
/// The checks compare poses. A pose is every [animatable property](SceneNode::animatable_properties) and every joint of
/// the node and its descendants. A failure names the field that differs. An animator that passes NaN to a setter fails
/// every check.
///
/// If the node is in a scene, the scene's timer moves with the run, and is put back afterwards.
#[must_use = "nothing is checked until an `assert_` method is called"]
pub struct AnimatorCheck<'a> {
    make_animator: Box<dyn Fn() -> Animator + 'a>,
    make_node: Box<dyn Fn() -> SceneNode + 'a>,
    script: Script<'a>,
    pub(super) start_ms: u64,
    pub(super) duration_ms: u64,
    pub(super) tolerance: f32,
}

impl<'a> AnimatorCheck<'a> {
    /// A check of the animators that `make` returns. By default they run on empty nodes, for ten seconds from time 0,
    /// and poses must agree to within 0.001.
    pub fn new<A: Into<Animator>>(make: impl Fn() -> A + 'a) -> Self {
        Self {
            make_animator: Box::new(move || make().into()),
            make_node: Box::new(SceneNode::new),
            script: Script::default(),
            start_ms: 0,
            duration_ms: 10_000,
            tolerance: 1e-3,
        }
    }

    /// Runs the animator on the nodes that `make` returns. Use it for an animator that needs a certain kind of node or
    /// a starting pose.
    pub fn with_node<N: Into<SceneNode>>(self, make: impl Fn() -> N + 'a) -> Self {
        Self { make_node: Box::new(move || make().into()), ..self }
    }

    /// Sets the time at which each run starts.
    pub fn with_start_ms(self, start_ms: u64) -> Self {
        Self { start_ms, ..self }
    }

    /// Sets how long each run lasts.
    pub fn with_duration_ms(self, duration_ms: u64) -> Self {
        Self { duration_ms, ..self }
    }

    /// Sets how far each number of a pose may be from the expected one.
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Moves `target` during each run, for an animator that follows or watches it. Before each frame, `target` is put at
    /// the position that `path` gives for the milliseconds since the run's start.
    pub fn with_target<P: IntoVec3>(self, target: &SceneNode, path: impl Fn(u64) -> P + 'a) -> Self {
        let target = target.grab();
        self.before_each_frame(move |_, elapsed_ms| target.set_position(path(elapsed_ms)))
    }

    /// Calls `prepare` before each frame of each run, with the run's node and the milliseconds since its start. What
    /// `prepare` does should depend on that time alone.
    pub fn before_each_frame(mut self, prepare: impl Fn(&SceneNode, u64) + 'a) -> Self {
        self.script.add_frame_hook(Box::new(prepare));
        self
    }

    /// Feeds `event` to each run, `elapsed_ms` after its start. The run has a frame at that time, and the event follows
    /// the frame.
    ///
    /// The event goes to the animator's `on_event`. If the node is in a scene, the event also changes that scene's
    /// [`Input`](crate::base::Input). Whatever is still held at the end of a run is released.
    pub fn with_event(mut self, elapsed_ms: u64, event: Event) -> Self {
        self.script.add_event(elapsed_ms, event);
        self
    }

    /// Runs every check for an animator that is a function of the time. For one that keeps history, use
    /// [`assert_all_for_simulation`](Self::assert_all_for_simulation).
    #[track_caller]
    pub fn assert_all(&self) {
        self.assert_same_at_any_frame_rate();
        self.assert_rules_of_every_animator();
    }

    /// The checks that apply to functions of the time and to simulations alike.
    #[track_caller]
    pub(super) fn assert_rules_of_every_animator(&self) {
        self.assert_smooth_after_sixty_days();
        self.assert_survives_a_clock_set_back();
        self.assert_serves_many_nodes();
        self.assert_clone_is_independent();
        self.assert_nothing_left_alive();
    }

    /// Asserts frame-rate independence: at 30, 60, 240 and 1000 frames a second, the animator gives the same poses as
    /// after one long frame.
    #[track_caller]
    pub fn assert_same_at_any_frame_rate(&self) {
        let expected: Vec<Pose> = self.sample_times().map(|sample_ms| self.start().pose_at(sample_ms)).collect();
        for rate in FRAME_RATES {
            let mut trial = self.start();
            for (sample_ms, expected) in self.sample_times().zip(&expected) {
                trial.play_to(sample_ms, rate);
                let how = format!("at {rate} frames a second than after one long frame");
                self.assert_same(&trial.pose(0), expected, sample_ms, &how);
            }
        }
    }

    /// Asserts that the animator keeps its time precision: started sixty days later, it still changes its node about as
    /// often from one millisecond to the next. An animator that converts the absolute time to `f32` fails, because by
    /// then it moves in jerks of half a second.
    #[track_caller]
    pub fn assert_smooth_after_sixty_days(&self) {
        const SAMPLES: u64 = 500;
        /// An animator that changes in fewer samples than this moves in steps by design, and is not judged.
        const MIN_CHANGES: usize = 20;
        /// The late run may change this many times less often than the early one.
        const MAX_SLOWDOWN: usize = 8;
        let interval_ms = (self.duration_ms / SAMPLES).max(1);
        let [early, late] = [0, SIXTY_DAYS_MS].map(|later_ms| {
            let start_ms = self.start_ms.saturating_add(later_ms);
            let mut trial = Trial::new(&self.script, start_ms, vec![self.new_run()]);
            let sample_times = (0..SAMPLES).map(|index| start_ms.saturating_add(index * interval_ms));
            sample_times
                .filter(|&sample_ms| trial.pose_at(sample_ms) != trial.pose_at(sample_ms.saturating_add(1)))
                .count()
        });
        assert!(
            early < MIN_CHANGES || late * MAX_SLOWDOWN >= early,
            "it changed in {early} of {SAMPLES} milliseconds, but sixty days later in {late}"
        );
    }

    /// Asserts that the animator does not panic when the time goes back to before its start.
    #[track_caller]
    pub fn assert_survives_a_clock_set_back(&self) {
        let mut trial = Trial::new(&self.script, self.start_ms, vec![self.new_run()]);
        for elapsed_ms in [1000, 1001, 1000, 999, 0] {
            trial.leap_to(self.start_ms.saturating_add(elapsed_ms));
        }
    }

    /// Asserts that running the same animator on a second node does not disturb the first node.
    #[track_caller]
    pub fn assert_serves_many_nodes(&self) {
        let expected = self.poses_alone();
        let first = self.new_run();
        let second = Run::displaced(first.animator.grab(), (self.make_node)());
        let mut trial = self.start_together(vec![second, first]);
        for (sample_ms, expected) in self.sample_times().zip(&expected) {
            trial.leap_to(sample_ms);
            self.assert_same(&trial.pose(1), expected, sample_ms, "beside a second node than alone");
        }
    }

    /// Asserts that a clone from `create_clone` behaves like the original, and that running one does not disturb the
    /// other.
    #[track_caller]
    pub fn assert_clone_is_independent(&self) {
        const DECOY_LEAD_MS: u64 = 137;
        let expected = self.poses_alone();
        let original = self.new_run();
        let [twin, decoy] = [(); 2].map(|()| expect_not_running(original.animator.create_clone()));
        let twin = Run::new(twin, (self.make_node)());
        // The decoy runs elsewhere and out of step, so that any state which it shares disturbs the other two.
        let mut decoy = Run::displaced(decoy, (self.make_node)());
        decoy.lead_ms = DECOY_LEAD_MS;
        let mut trial = self.start_together(vec![decoy, original, twin]);
        for (sample_ms, expected) in self.sample_times().zip(&expected) {
            trial.leap_to(sample_ms);
            self.assert_same(&trial.pose(1), expected, sample_ms, "beside a clone than alone");
            self.assert_same(&trial.pose(2), expected, sample_ms, "from a clone than from the original");
        }
    }

    /// Asserts that the animator, and everything that it made, is destroyed with its node. An animator that keeps a
    /// counted handle to its node makes a reference cycle, and fails.
    #[track_caller]
    pub fn assert_nothing_left_alive(&self) {
        let run_and_drop = || {
            let run = self.new_run();
            run.node.add_animator(&run.animator);
            let mut trial = self.start_together(vec![run]);
            for sample_ms in self.sample_times() {
                trial.leap_to(sample_ms);
            }
        };
        // The first run fills caches, which would otherwise be reported as leaks.
        run_and_drop();
        super::assert_nothing_left_alive(run_and_drop);
    }

    fn sample_times(&self) -> impl Iterator<Item = u64> {
        (1..=SAMPLE_TIME_COUNT).map(|index| {
            self.start_ms.saturating_add(
                self.duration_ms.saturating_mul(index * index) / (SAMPLE_TIME_COUNT * SAMPLE_TIME_COUNT),
            )
        })
    }

    /// The poses at the sample times of a run that has no other beside it.
    #[track_caller]
    fn poses_alone(&self) -> Vec<Pose> {
        let mut trial = self.start();
        self.sample_times().map(|sample_ms| trial.pose_at(sample_ms)).collect()
    }

    fn new_run(&self) -> Run {
        Run::new((self.make_animator)(), (self.make_node)())
    }

    /// A trial of a new animator on a new node, after its first frame.
    #[track_caller]
    pub(super) fn start(&self) -> Trial<'_> {
        self.start_together(vec![self.new_run()])
    }

    #[track_caller]
    fn start_together(&self, runs: Vec<Run>) -> Trial<'_> {
        let mut trial = Trial::new(&self.script, self.start_ms, runs);
        trial.leap_to(self.start_ms);
        trial
    }

    #[track_caller]
    fn assert_same(&self, actual: &Pose, expected: &Pose, time_ms: u64, how: &str) {
        if let Some(difference) = actual.difference(expected, |_| self.tolerance) {
            panic!("the pose at {time_ms} ms is different {how}: {difference}");
        }
    }
}

impl fmt::Debug for AnimatorCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnimatorCheck").field("duration_ms", &self.duration_ms).finish_non_exhaustive()
    }
}
