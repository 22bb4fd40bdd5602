//! The time that animators see.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::accept;

/// A timer's reading, which can be shared without owning the timer.
pub(crate) type Clock = Rc<Cell<u64>>;

/// The frames so far and the time that they took, real or in fixed steps, whatever is done to the timer.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameClock {
    pub(crate) count: u64,
    pub(crate) elapsed: Duration,
    last_tick: Option<Instant>,
}

impl FrameClock {
    pub(crate) fn ticked(self, step: Option<Duration>) -> Self {
        let now = Instant::now();
        let passed = self.last_tick.map_or(Duration::ZERO, |last| step.unwrap_or(now - last));
        Self { count: self.count + 1, elapsed: self.elapsed.saturating_add(passed), last_tick: Some(now) }
    }
}

/// A device's clock, in absolute milliseconds.
///
/// It starts at 0 and moves once a frame, in `Device::run`, so everything in a frame sees one time and loading
/// before the first frame skips nothing. It follows the system's monotonic clock, never the wall clock.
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
            created: Instant::now(),
        }
    }

    /// The time of this frame.
    #[doc(alias = "getTime")]
    pub fn time_ms(&self) -> u64 {
        self.clock.get()
    }

    /// Sets the clock, forwards or back.
    #[doc(alias = "setTime")]
    pub fn set_time_ms(&self, time_ms: u64) {
        self.clock.set(time_ms);
        self.fraction_ms.set(0.0);
        self.forget_time_since_tick();
    }

    /// Holds the clock where it is. Unlike Irrlicht's, stops are not counted: one `start` undoes any number.
    pub fn stop(&self) {
        self.stopped.set(true);
    }

    /// Lets the clock go on from where it was stopped.
    pub fn start(&self) {
        if self.stopped.replace(false) {
            self.forget_time_since_tick();
        }
    }

    /// Whether the clock is held.
    pub fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// Milliseconds on the clock for each real one.
    pub fn speed(&self) -> f32 {
        self.speed.get()
    }

    /// Slow motion below 1, fast forward above. A negative speed counts as 0.
    pub fn set_speed(&self, speed: f32) {
        if accept("Timer::set_speed", &speed) {
            self.speed.set(speed.max(0.0));
        }
    }

    /// Real milliseconds since the device was made, whatever was done to the clock.
    #[doc(alias = "getRealTime")]
    pub fn real_time_ms(&self) -> u64 {
        self.created.elapsed().as_millis() as u64
    }

    pub(crate) fn clock(&self) -> Clock {
        Rc::clone(&self.clock)
    }

    /// Starts a frame: moves the clock by `step`, or else by the real time since the last frame.
    pub(crate) fn tick(&self, step: Option<Duration>) {
        let now = Instant::now();
        let Some(last) = self.last_tick.replace(Some(now)).filter(|_| !self.is_stopped()) else { return };
        let real_ms = step.unwrap_or(now - last).as_nanos() as f64 / 1e6;
        let passed_ms = real_ms * f64::from(self.speed()) + self.fraction_ms.get();
        self.clock.set(self.time_ms().saturating_add(passed_ms as u64));
        self.fraction_ms.set(passed_ms.fract());
    }

    fn forget_time_since_tick(&self) {
        self.last_tick.set(self.last_tick.get().map(|_| Instant::now()));
    }
}
