//! Loading and saving Irrlicht's scene files.

mod all_node_kinds;
mod animators;
mod factories;
mod files;
mod particles;
mod round_trips;
mod save_errors;
mod save_paths;
mod saving;
mod stored_assets;
