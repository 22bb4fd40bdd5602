//! Rays and sliding.

mod platforms;
mod rays;
mod sliding;
