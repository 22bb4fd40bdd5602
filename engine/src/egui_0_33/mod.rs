//! An immediate-mode GUI over the scene, with [egui] 0.33. It needs the feature `egui-0-33`.
//!
//! The module and the feature are named after egui's version, so that a later version can be added beside them. Use the
//! [`egui`] that is exported here.

mod fallback_fonts;
mod gui;
mod input_router;
mod painter;
mod translate;

pub use egui;
pub use gui::Gui;
