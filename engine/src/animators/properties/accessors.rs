//! Reading and writing the values of the property table that take more than one call of a node's own methods.

use std::cell::Cell;

use cgmath::InnerSpace;

use crate::base::{Handle, Vec2, vec2};
use crate::nodes::{CameraNode, Light};
use crate::scene::{Projection, SceneManager, SceneNode};
use crate::video::{LightData, MapKind, Material, Pbr, TextureMatrix};

/// The scene whose root `node` is.
pub(super) fn scene_of_root(node: &SceneNode) -> Option<Handle<SceneManager>> {
    node.scene_manager().filter(|scene| scene.root() == node)
}

/// The material at `index`, or with no index the first.
pub(super) fn material(node: &SceneNode, index: Option<usize>) -> Option<Material> {
    match index {
        Some(index) => (index < node.material_count()).then(|| node.material_at(index)),
        None => Some(node.material()),
    }
}

/// Edits the material at `index`, or with no index all of them. Returns whether there is such a material.
pub(super) fn edit_material(node: &SceneNode, index: Option<usize>, edit: impl Fn(&mut Material)) -> bool {
    let mut is_found = false;
    node.edit_materials(|materials| {
        for (material_index, material) in materials.iter_mut().enumerate() {
            if index.is_none_or(|index| index == material_index) {
                edit(material);
                is_found = true;
            }
        }
    });
    is_found
}

/// Reads the physically based values of the material at `index`, or with no index of the first for which `read` can.
pub(super) fn read_pbr<T>(node: &SceneNode, index: Option<usize>, read: impl Fn(&Pbr) -> Option<T>) -> Option<T> {
    let read_at = |index| read(material(node, index)?.pbr.as_deref()?);
    match index {
        Some(_) => read_at(index),
        None => read_at(None).or_else(|| (1..node.material_count()).find_map(|index| read_at(Some(index)))),
    }
}

/// As [`edit_material`], for those that are physically based. Returns whether `edit` returned true for any.
pub(super) fn edit_pbr(node: &SceneNode, index: Option<usize>, edit: impl Fn(&mut Pbr) -> bool) -> bool {
    let is_found = Cell::new(false);
    edit_material(node, index, |material| {
        if material.pbr.is_some() && edit(material.pbr_mut()) {
            is_found.set(true);
        }
    });
    is_found.get()
}

/// Returns whether there is such a map.
pub(super) fn set_map_matrix(pbr: &mut Pbr, kind: MapKind, matrix: TextureMatrix) -> bool {
    let Some(map) = pbr.map_mut(kind) else { return false };
    map.matrix = matrix;
    true
}

pub(super) fn light_data(node: &SceneNode) -> Option<LightData> {
    Some(node.downcast::<Light>()?.light_data())
}

pub(super) fn field_of_view(camera: &CameraNode) -> Option<f32> {
    match camera.projection() {
        Projection::Perspective { fov_degrees } => Some(fov_degrees),
        Projection::Orthographic { .. } => None,
    }
}

pub(super) fn orthographic_height(camera: &CameraNode) -> Option<f32> {
    match camera.projection() {
        Projection::Orthographic { height } => Some(height),
        Projection::Perspective { .. } => None,
    }
}

/// A texture matrix as the arguments of [`TextureMatrix::new`]. Any shear is dropped, and a mirror is along v.
pub(super) struct TextureTransform {
    pub(super) offset: Vec2,
    pub(super) degrees: f32,
    pub(super) scale: Vec2,
}

impl TextureTransform {
    pub(super) fn of(material: &Material) -> Self {
        let [u_axis, v_axis, offset] = material.texture_matrix.columns();
        let scale = vec2(u_axis.magnitude(), v_axis.magnitude().copysign(u_axis.perp_dot(v_axis)));
        Self { offset, degrees: u_axis.y.atan2(u_axis.x).to_degrees(), scale }
    }

    pub(super) fn edit(material: &mut Material, edit: impl FnOnce(&mut Self)) {
        let mut transform = Self::of(material);
        edit(&mut transform);
        material.texture_matrix = TextureMatrix::new(transform.offset, transform.degrees, transform.scale);
    }
}

/// Moves the texture, and leaves the other columns of its matrix exactly as they are.
pub(super) fn set_texture_offset(material: &mut Material, offset: Vec2) {
    let [u_axis, v_axis, _] = material.texture_matrix.columns();
    material.texture_matrix = TextureMatrix::from_columns([u_axis, v_axis, offset]);
}
