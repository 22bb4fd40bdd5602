//! Handles, time and input.

mod gamepads;
mod keyboard;
mod reference_counts;
mod simulation;
mod timer;
