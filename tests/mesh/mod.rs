//! Meshes and their file formats.

mod appearance;
mod baked_keys;
mod classic_formats;
mod collada;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf_compression;
mod gltf_geometry;
mod gltf_materials;
mod gltf_nodes;
mod interchange_damage;
mod level_formats;
mod locales;
mod modern_formats;
mod obj_files;
mod obj_materials;
mod polygons;
mod poses;
mod three_ds;
mod tools;
