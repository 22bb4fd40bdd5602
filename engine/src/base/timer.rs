//! The game clock, which is the time that animators see.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use web_time::Instant;

use super::check_finite;

/// A timer's current time in milliseconds, which can be shared without keeping the timer alive.
pub(crate) type Clock = Rc<Cell<u64>>;

/// Counts frames and the time that they took, real or in fixed steps. Stopping, scaling or setting the [`Timer`] does
/// not affect it.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameClock {
    pub(crate) count: u64,
    pub(crate) elapsed: Duration,
    last_tick: Option<Instant>,
}

impl FrameClock {
    /// This clock one frame later. The frame took `step`, or the real time since the last frame if `step` is `None`.
    pub(crate) fn ticked(self, step: Option<Duration>) -> Self {
        let now = Instant::now();
        let delta = self.last_tick.map_or(Duration::ZERO, |last| step.unwrap_or(now - last));
        Self { count: self.count + 1, elapsed: self.elapsed.saturating_add(delta), last_tick: Some(now) }
    }
}

/// The timer's times in the current frame and in the one before.
#[derive(Clone, Copy, Debug)]
struct FrameTimes {
    previous_ms: u64,
    current_ms: u64,
    /// Whether a scene has been animated in the current frame.
    is_animated: bool,
}

/// A device's clock, in absolute milliseconds.
///
/// The clock starts at 0 and advances once a frame, in `Device::run`. Everything in a frame therefore sees the same
/// time, and time spent loading before the first frame is not counted. The timer follows the system's monotonic clock,
/// never the wall clock.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// let timer = device.timer();
/// timer.stop();
/// timer.set_time_ms(1250);
/// device.run();
/// assert_eq!(timer.time_ms(), 1250);
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "ITimer")]
#[derive(Debug)]
pub struct Timer {
    clock: Clock,
    /// The part of a millisecond that has passed and is not yet on the clock.
    fraction_ms: Cell<f64>,
    speed: Cell<f32>,
    stopped: Cell<bool>,
    /// `None` before the first frame.
    last_tick: Cell<Option<Instant>>,
    /// `None` before the first frame.
    frame_times: Cell<Option<FrameTimes>>,
    /// Whether `set_time_ms` has been called since `frame_times` was written.
    was_set: Cell<bool>,
    created: Instant,
}

impl Timer {
    pub(crate) fn new() -> Self {
        Self {
            clock: Clock::default(),
            fraction_ms: Cell::new(0.0),
            speed: Cell::new(1.0),
            stopped: Cell::new(false),
            last_tick: Cell::new(None),
            frame_times: Cell::new(None),
            was_set: Cell::new(false),
            created: Instant::now(),
        }
    }

    /// The time of this frame.
    #[doc(alias = "getTime")]
    pub fn time_ms(&self) -> u64 {
        self.clock.get()
    }

    /// How far the clock moved from the last frame to this one. It is 0 in the first frame, and if the clock went back.
    ///
    /// A frame begins in `Device::run`. For a program that sets the clock and animates without calling `run`, each
    /// `animate` after a [`set_time_ms`](Self::set_time_ms) begins one.
    #[doc(alias = "deltaTime")]
    pub fn delta_ms(&self) -> u64 {
        self.frame_times.get().map_or(0, |times| times.current_ms.saturating_sub(times.previous_ms))
    }

    /// Sets the clock, forwards or back.
    #[doc(alias = "setTime")]
    pub fn set_time_ms(&self, time_ms: u64) {
        self.clock.set(time_ms);
        self.was_set.set(true);
        self.fraction_ms.set(0.0);
        self.discard_time_since_tick();
    }

    /// Pauses the clock. Unlike Irrlicht's, stops are not counted: one `start` undoes any number.
    pub fn stop(&self) {
        self.stopped.set(true);
    }

    /// Resumes the clock from where it was stopped.
    pub fn start(&self) {
        if self.stopped.replace(false) {
            self.discard_time_since_tick();
        }
    }

    /// Whether the clock is paused.
    pub fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// The time scale: how many milliseconds pass on the clock in each real one.
    pub fn speed(&self) -> f32 {
        self.speed.get()
    }

    /// Sets the time scale: slow motion below 1, fast forward above. A negative speed counts as 0.
    pub fn set_speed(&self, speed: f32) {
        if check_finite("Timer::set_speed", &speed) {
            self.speed.set(speed.max(0.0));
        }
    }

    /// Real milliseconds since the device was created. Stopping, scaling or setting the clock does not affect them.
    #[doc(alias = "getRealTime")]
    pub fn real_time_ms(&self) -> u64 {
        self.created.elapsed().as_millis() as u64
    }

    pub(crate) fn clock(&self) -> Clock {
        Rc::clone(&self.clock)
    }

    /// Starts a frame: moves the clock by `step`, or else by the real time since the last frame.
    pub(crate) fn tick(&self, step: Option<Duration>) {
        self.move_clock(step);
        let current_ms = self.time_ms();
        let previous_ms = self.frame_times.get().map_or(current_ms, |times| times.current_ms);
        self.frame_times.set(Some(FrameTimes { previous_ms, current_ms, is_animated: false }));
        self.was_set.set(false);
    }

    /// Brings `delta_ms` up to date as a scene is about to be animated, because the clock may have been set by hand.
    pub(crate) fn begin_animating(&self) {
        let current_ms = self.time_ms();
        let was_set = self.was_set.take();
        let previous_ms = match self.frame_times.get() {
            None => current_ms,
            Some(times) if was_set && times.is_animated => times.current_ms,
            Some(times) => times.previous_ms,
        };
        self.frame_times.set(Some(FrameTimes { previous_ms, current_ms, is_animated: true }));
    }

    fn move_clock(&self, step: Option<Duration>) {
        let now = Instant::now();
        let Some(last) = self.last_tick.replace(Some(now)) else { return };
        if self.is_stopped() {
            return;
        }
        let real_ms = step.unwrap_or(now - last).as_nanos() as f64 / 1e6;
        let delta_ms = real_ms * f64::from(self.speed()) + self.fraction_ms.get();
        self.clock.set(self.time_ms().saturating_add(delta_ms as u64));
        self.fraction_ms.set(delta_ms.fract());
    }

    fn discard_time_since_tick(&self) {
        if self.last_tick.get().is_some() {
            self.last_tick.set(Some(Instant::now()));
        }
    }
}
