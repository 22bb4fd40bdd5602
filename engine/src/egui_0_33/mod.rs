//! Windows, buttons and sliders over the scene, with [egui] 0.33. It needs the feature `egui-0-33`.
//!
//! Both are named after egui's version, so that a later one can stand beside it. Use the [`egui`] exported here.

mod claims;
mod gui;
mod painter;
mod translate;

pub use egui;
pub use gui::Gui;
