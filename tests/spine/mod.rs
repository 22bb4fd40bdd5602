//! Spine skeletons.

mod crowds;
mod files;
mod layouts;
mod pages;
mod playing;
mod skins;
