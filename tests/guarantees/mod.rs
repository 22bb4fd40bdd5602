//! What the whole engine promises, whichever module is called.

mod absurd_sizes;
mod caught_panics;
mod layering;
mod random_calls;
mod reference_cycles;
mod soak;
mod steady_frames;
mod text_variants;
