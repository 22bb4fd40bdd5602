//! Rays and sliding.

mod platforms;
mod proximity;
mod rays;
mod sliding;
mod spatial_index;
mod terrain;
