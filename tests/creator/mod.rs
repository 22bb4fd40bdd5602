//! Cocos Creator projects, libraries and builds.

mod appearance;
mod assets;
mod callbacks;
mod clips;
mod duplication;
mod encodings;
mod files;
mod library;
mod nodes;
mod pipeline;
mod stale_metas;
mod wrong_types;
