//! Handles and time.

mod reference_counts;
mod simulation;
mod timer;
