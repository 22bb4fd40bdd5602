//! A trial: runs that go through a check's script of frames and events together.
//!
//! The runs of a check may share a scene, and with it a timer and the input state. A trial puts both back when it ends.
//! So only one trial may exist at a time, and runs that must overlap belong in the same trial.

use super::pose::Pose;
use super::run::Run;
use crate::base::{Event, Handle};
use crate::scene::{SceneManager, SceneNode};

const MS_PER_SECOND: u64 = 1000;

/// Takes a run's node and the milliseconds since the run's start.
type FrameHook<'a> = Box<dyn Fn(&SceneNode, u64) + 'a>;

/// What happens around the animator in each run.
#[derive(Default)]
pub(super) struct Script<'a> {
    frame_hooks: Vec<FrameHook<'a>>,
    /// In order of time.
    events: Vec<TimedEvent>,
}

struct TimedEvent {
    elapsed_ms: u64,
    event: Event,
}

impl<'a> Script<'a> {
    pub(super) fn add_frame_hook(&mut self, hook: FrameHook<'a>) {
        self.frame_hooks.push(hook);
    }

    pub(super) fn add_event(&mut self, elapsed_ms: u64, event: Event) {
        let index = self.events.partition_point(|earlier| earlier.elapsed_ms <= elapsed_ms);
        self.events.insert(index, TimedEvent { elapsed_ms, event });
    }
}

pub(super) struct Trial<'a> {
    script: &'a Script<'a>,
    runs: Vec<Run>,
    /// The scene of the first run's node, if that is in one.
    scene: Option<Handle<SceneManager>>,
    /// The time on the scene's timer when the trial began.
    timer_start_ms: u64,
    start_ms: u64,
    /// The time of the latest frame; `None` before the first.
    time_ms: Option<u64>,
    events_fed: usize,
}

impl<'a> Trial<'a> {
    pub(super) fn new(script: &'a Script<'a>, start_ms: u64, runs: Vec<Run>) -> Self {
        let scene = runs.first().and_then(|run| run.node.scene_manager());
        let timer_start_ms = scene.as_ref().map_or(0, |scene| scene.timer().time_ms());
        Self { script, runs, scene, timer_start_ms, start_ms, time_ms: None, events_fed: 0 }
    }

    /// The present pose of the run with this index.
    pub(super) fn pose(&self, run: usize) -> Pose {
        Pose::of(&self.runs[run].node)
    }

    /// Leaps to `time_ms`, and returns the pose of the first run.
    #[track_caller]
    pub(super) fn pose_at(&mut self, time_ms: u64) -> Pose {
        self.leap_to(time_ms);
        self.pose(0)
    }

    /// Has the frames that come before `time_ms` at `rate` frames a second, and then one at `time_ms`.
    #[track_caller]
    pub(super) fn play_to(&mut self, time_ms: u64, rate: u64) {
        let played_ms = self.time_ms.map_or(0, |latest_ms| latest_ms.saturating_sub(self.start_ms));
        let first_frame = (played_ms + 1).saturating_mul(rate).div_ceil(MS_PER_SECOND);
        for frame in first_frame.. {
            let frame_ms = self.start_ms.saturating_add(frame * MS_PER_SECOND / rate);
            if frame_ms >= time_ms {
                break;
            }
            self.leap_to(frame_ms);
        }
        self.leap_to(time_ms);
    }

    /// Has one frame at `time_ms`, after a frame for each event that is due earlier.
    #[track_caller]
    pub(super) fn leap_to(&mut self, time_ms: u64) {
        let script = self.script;
        for TimedEvent { elapsed_ms, event } in &script.events[self.events_fed..] {
            let event_ms = self.start_ms.saturating_add(*elapsed_ms);
            if event_ms >= time_ms {
                break;
            }
            if self.time_ms != Some(event_ms) {
                self.run_frame(event_ms);
            }
            self.feed(event, event_ms);
        }
        self.run_frame(time_ms);
    }

    #[track_caller]
    fn run_frame(&mut self, time_ms: u64) {
        let elapsed_ms = time_ms.saturating_sub(self.start_ms);
        self.time_ms = Some(time_ms);
        self.set_timer(elapsed_ms);
        for run in &mut self.runs {
            for hook in &self.script.frame_hooks {
                hook(&run.node, elapsed_ms);
            }
            run.step(time_ms);
        }
        if let Some(scene) = &self.scene
            && self.events_fed > 0
        {
            scene.input().start_frame();
        }
    }

    #[track_caller]
    fn feed(&mut self, event: &Event, time_ms: u64) {
        self.events_fed += 1;
        let mut delivered = Vec::new();
        match &self.scene {
            Some(scene) => scene.input().record(event.clone(), |event| delivered.push(event)),
            None => delivered.push(event.clone()),
        }
        for event in &delivered {
            for run in &self.runs {
                run.offer_event(event, time_ms);
            }
        }
    }

    fn set_timer(&self, elapsed_ms: u64) {
        if let Some(scene) = &self.scene {
            let timer = scene.timer();
            timer.set_time_ms(self.timer_start_ms.saturating_add(elapsed_ms));
            timer.begin_animating();
        }
    }
}

impl Drop for Trial<'_> {
    fn drop(&mut self) {
        self.set_timer(0);
        if let Some(scene) = &self.scene
            && self.events_fed > 0
        {
            let input = scene.input();
            input.reset();
            input.start_frame();
        }
    }
}
