//! The built-in animators, actions and camera controls.

mod actions;
mod built_in;
mod camera_controls;
mod combinators;
mod custom;
mod follow_camera;
mod gamepad_camera;
mod inverse_kinematics;
mod keyframes;
mod paths_and_shakes;
mod properties;
mod random_nesting;
mod tracking;
