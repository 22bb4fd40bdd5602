//! Loading and saving Irrlicht's scene files.

mod all_node_kinds;
mod animators;
mod factories;
mod files;
mod models;
mod particles;
mod pbr_materials;
mod round_trips;
mod save_errors;
mod save_paths;
mod saving;
mod stored_assets;
