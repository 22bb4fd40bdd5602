//! Spine skeletons.

mod files;
mod layouts;
mod pages;
mod playing;
mod skins;
