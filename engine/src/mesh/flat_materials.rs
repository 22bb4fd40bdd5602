//! The materials of a flattened model: those in use, in the order of their first use.
//!
//! In a flat mesh, a vertex's `uv` is where the base colour's texture is read. So a program can give a buffer another
//! material with that texture, even if the file has quantised coordinates that only its texture transform undoes.

use std::collections::HashSet;

use cgmath::{Matrix2, SquareMatrix};

use super::{MaterialData, MeshPart};
use crate::base::Finite;
use crate::video::{Image, MapKind, TextureMatrix, UvSet};

pub(super) struct FlatMaterials<'a> {
    sources: &'a [MaterialData],
    /// For each of `sources` that is in use, what became of it.
    adopted: Vec<Option<Adopted>>,
    list: Vec<MaterialData>,
}

#[derive(Clone, Copy)]
struct Adopted {
    /// An index into [`FlatMaterials::list`].
    index: usize,
    /// Whether a vertex's two pairs of texture coordinates change places.
    swaps_uv_sets: bool,
    /// What is then baked into `uv`.
    matrix: TextureMatrix,
}

impl<'a> FlatMaterials<'a> {
    pub(super) fn new(sources: &'a [MaterialData]) -> Self {
        Self { sources, adopted: vec![None; sources.len()], list: Vec::new() }
    }

    /// Changes `part` from using one of the model's materials to using one of the flat mesh's.
    pub(super) fn adopt(&mut self, part: &mut MeshPart) {
        let Some(source) = part.material else { return };
        let Adopted { index, swaps_uv_sets, matrix } = *self.adopted[source].get_or_insert_with(|| {
            let mut material = self.sources[source].clone();
            let swaps_uv_sets = put_base_color_on_first_set(&mut material);
            let matrix = take_base_color_matrix(&mut material).unwrap_or_default();
            self.list.push(material);
            Adopted { index: self.list.len() - 1, swaps_uv_sets, matrix }
        });
        part.material = Some(index);
        if !swaps_uv_sets && matrix == TextureMatrix::IDENTITY {
            return;
        }
        let [u, v, origin] = matrix.columns();
        for vertex in &mut part.vertices {
            if swaps_uv_sets {
                std::mem::swap(&mut vertex.uv, &mut vertex.second_uv);
            }
            vertex.uv = origin + (u * vertex.uv.x + v * vertex.uv.y);
        }
    }

    /// Those of `images` that the materials in use name.
    pub(super) fn used_images(&self, mut images: Vec<(String, Image)>) -> Vec<(String, Image)> {
        let mut names = HashSet::new();
        for material in &self.list {
            names.extend(material.texture.iter().chain(&material.second_texture));
            names.extend(material.pbr.iter().flat_map(|pbr| pbr.maps()).map(|(_, map)| &map.texture));
        }
        images.retain(|(name, _)| names.contains(name));
        images
    }

    pub(super) fn into_list(self) -> Vec<MaterialData> {
        self.list
    }
}

/// If the base colour reads the second set, makes every map read the other set than it did, and returns true.
fn put_base_color_on_first_set(material: &mut MaterialData) -> bool {
    let Some(pbr) = material.pbr.as_mut().filter(|pbr| pbr.base_color_uv_set == UvSet::Second) else { return false };
    pbr.base_color_uv_set = UvSet::First;
    for &kind in MapKind::ALL {
        if let Some(map) = pbr.map_mut(kind) {
            map.uv_set = if map.uv_set == UvSet::First { UvSet::Second } else { UvSet::First };
        }
    }
    true
}

/// Removes the base colour's matrix, and makes the other maps of the first set expect it in the vertices. Returns
/// `None` and changes nothing if one of those maps needs the matrix undone, and it has no inverse.
fn take_base_color_matrix(material: &mut MaterialData) -> Option<TextureMatrix> {
    let base = material.texture_matrix;
    let pbr = material.pbr.as_mut()?;
    let maps = pbr.maps().filter(|(_, map)| map.uv_set == UvSet::First);
    let matrices: Vec<_> =
        maps.map(|(kind, map)| Some((kind, relative_to(map.matrix, base)?))).collect::<Option<_>>()?;
    for (kind, matrix) in matrices {
        pbr.map_mut(kind)?.matrix = matrix;
    }
    material.texture_matrix = TextureMatrix::IDENTITY;
    Some(base)
}

/// The matrix that, applied after `base`, gives the same coordinates as `matrix` alone.
fn relative_to(matrix: TextureMatrix, base: TextureMatrix) -> Option<TextureMatrix> {
    if matrix == base {
        return Some(TextureMatrix::IDENTITY);
    }
    let [u, v, origin] = matrix.columns();
    let [base_u, base_v, base_origin] = base.columns();
    let linear = Matrix2::from_cols(u, v) * Matrix2::from_cols(base_u, base_v).invert()?;
    Some(TextureMatrix::from_columns([linear.x, linear.y, origin - linear * base_origin])).filter(Finite::is_all_finite)
}
