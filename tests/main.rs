//! Tests through the public API and the program, in folders that mirror the engine's. `guarantees` tests the engine as a
//! whole, `program` tests `demos/`, and `support` holds the helpers.
//!
//! No test needs a display, except those of `device::window`, which are ignored unless asked for.

mod animation;
mod animators;
mod audio;
mod base;
mod collision;
mod creator;
mod device;
#[cfg(feature = "egui-0-33")]
mod egui_0_33;
mod formats;
mod guarantees;
mod io;
mod irr;
mod mesh;
mod nodes;
mod program;
mod render;
mod scene;
mod spine;
mod sprite;
mod support;
mod testing;
