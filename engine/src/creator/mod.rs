//! Cocos Creator 1.x and 2.x: projects, libraries and builds.
//!
//! An [`AssetDatabase`] lists the assets, and [`Assets`] loads them onto a device. Scenes and prefabs become ordinary
//! nodes, with [`IScript`] types in place of their scripts. [`import`] and [`BuildPlan`] do what the editor's import
//! and build do.

mod assets;
mod build;
mod clip;
mod components;
mod database;
mod document;
mod import;
mod lenient;
mod project;
mod resolver;
mod uuid;
mod value;
mod warnings;

pub use assets::{Asset, Assets};
pub use build::{BuildOptions, BuildPlan, BuildSummary};
pub use clip::{Clip, ClipEvent, ClipPlayer, Track, WrapMode};
pub use components::{Call, Clicked, Component, IScript};
pub use database::{AssetDatabase, AssetInfo, AssetType, Problem, Source, Use};
pub use import::{ImportSummary, import};
pub use uuid::Uuid;
pub use value::{Properties, Value};
