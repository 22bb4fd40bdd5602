//! A browser's sound device, which a page may open only once the user has clicked, tapped or pressed a key.
//!
//! Until then the voices play on unheard. Holding them back would let them all loose at the first click.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Interval;
use kira::DefaultBackend;
use kira::backend::{Backend, Renderer};

use crate::base::{browser_window, user_activation};

/// How much sound is mixed and thrown away at a time.
const UNHEARD_STEP_MS: u32 = 100;

/// The events after which some browser lets sound start. Safari wants it started inside the handler.
const GESTURES: [&str; 4] = ["keydown", "mousedown", "pointerup", "touchend"];

pub(in crate::audio) struct AfterGesture {
    state: Rc<RefCell<State>>,
    sample_rate: u32,
    listeners: Vec<EventListener>,
    clock: Option<Interval>,
}

struct State {
    device: DefaultBackend,
    /// `None` once the device has it.
    unheard: Option<Renderer>,
}

impl Backend for AfterGesture {
    type Settings = <DefaultBackend as Backend>::Settings;
    type Error = <DefaultBackend as Backend>::Error;

    fn setup(settings: Self::Settings, buffer_size: usize) -> Result<(Self, u32), Self::Error> {
        let (device, sample_rate) = DefaultBackend::setup(settings, buffer_size)?;
        let state = Rc::new(RefCell::new(State { device, unheard: None }));
        Ok((Self { state, sample_rate, listeners: Vec::new(), clock: None }, sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        let Some(window) = browser_window().ok().filter(|_| has_had_gesture() != Some(true)) else {
            return self.state.borrow_mut().device.start(renderer);
        };
        self.state.borrow_mut().unheard = Some(renderer);
        for gesture in GESTURES {
            let state = Rc::clone(&self.state);
            let options = EventListenerOptions::run_in_capture_phase();
            let listener =
                EventListener::new_with_options(&window, gesture, options, move |_| state.borrow_mut().open());
            self.listeners.push(listener);
        }
        let state = Rc::clone(&self.state);
        let mut samples = vec![0.0; 2 * (self.sample_rate * UNHEARD_STEP_MS / 1000) as usize];
        self.clock = Some(Interval::new(UNHEARD_STEP_MS, move || {
            if let Some(renderer) = &mut state.borrow_mut().unheard {
                renderer.on_start_processing();
                renderer.process(&mut samples, 2);
            }
        }));
        Ok(())
    }
}

impl State {
    fn open(&mut self) {
        // Some keys, such as Escape, do not count as a gesture.
        if let Some(renderer) = self.unheard.take_if(|_| has_had_gesture() != Some(false))
            && let Err(error) = self.device.start(renderer)
        {
            log::warn!("sounds will be silent: no sound device could be opened ({error})");
        }
    }
}

fn has_had_gesture() -> Option<bool> {
    user_activation().map(|activation| activation.has_been_active())
}
