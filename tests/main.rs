//! Tests through the public API and the program. None needs a display, but for those of `window`, which are ignored
//! unless asked for.

mod actions;
mod animated_meshes;
mod animator_rules;
mod director;
mod frame_cache;
mod listeners;
mod planar_nodes;
mod scheduler;
mod sprite_options;
mod sprite_pictures;

mod archives;
mod audio;
mod built_in_animators;
mod camera_controls;
mod capture;
mod classic_formats;
mod collision;
mod command_line;
mod counts;
mod creator_assets;
mod creator_clips;
mod creator_files;
mod creator_nodes;
mod creator_pipeline;
mod creator_support;
mod damage;
mod devices;
mod drawing;
mod editing_while_running;
mod effects;
mod events;
mod files;
mod game;
#[cfg(feature = "egui-0-33")]
mod gui;
mod irr_files;
mod irr_saving;
mod layering;
mod level_formats;
mod lighting;
mod materials;
mod mesh_samples;
mod mesh_tools;
mod modern_formats;
mod modern_samples;
mod nodes;
mod obj_files;
mod particle_files;
mod particles_3d;
mod random_edits;
mod scenery;
mod shaders;
mod skeleton_files;
mod skeleton_outfits;
mod skeleton_playing;
mod sliding;
mod steady_frames;
mod support;
mod test_kit;
mod timer;
mod transforms;
mod tutorials;
#[cfg(target_os = "linux")]
mod window;
