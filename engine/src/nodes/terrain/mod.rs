//! The terrain node kind: a height map drawn with distance-based level of detail.

mod height_map;
mod morph;
mod patch;
mod patch_cache;
mod search;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cgmath::{InnerSpace, Matrix, SquareMatrix};

pub use height_map::HeightMap;
use morph::Morph;
use patch::{LodSelector, MIN_DETAIL, Patch, SampleRect, Seams, triangulate};
use patch_cache::{PatchCache, PatchKey};

use crate::base::{Aabb, Finite, Handle, IntoVec3, Mat4, Vec3, check_finite, try_normalize, vec2, vec3};
use crate::mesh::{Mesh, MeshBuffer, TriangleSearch};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::{Geometry, Material};

const DEFAULT_DETAIL: f32 = 3.0;

/// Draws every sample within 1,024 cells of the eye. Much more would take all memory on a large map.
const MAX_DETAIL: f32 = 32.0;

/// The most cells in the collision mesh: 4,096 by 4,096, whose vertices take 1.2 GB.
const MAX_SOLID_CELLS: u64 = 1 << 24;

/// A handle to a [`Terrain`].
#[doc(alias = "ITerrainSceneNode")]
pub type TerrainNode = Node<Terrain>;

/// The node kind that shows a [`HeightMap`], with its first sample over the origin. Scale the node to size it.
///
/// A terrain is drawn in patches. They are coarser with distance, meet without cracks, and are built when first seen.
/// Each morphs into the next coarser one before that replaces it. Rays and bodies always meet every sample.
#[derive(Clone, Debug)]
pub struct Terrain {
    map: Handle<HeightMap>,
    texture_repeats: [f32; 2],
    detail: f32,
    derived: Rc<DerivedGeometry>,
}

/// Geometry that is built on demand from the map and the texture repeats. Duplicates of the node share it.
#[derive(Debug, Default)]
struct DerivedGeometry {
    patches: RefCell<PatchCache>,
    solid: OnceCell<Handle<Mesh>>,
}

impl Terrain {
    /// Calls `emit` for each patch to draw for a camera at `eye` in world space.
    fn select_patches(
        &self,
        to_world: Mat4,
        eye: Vec3,
        is_in_view: impl Fn(Patch) -> bool,
        mut emit: impl FnMut(PatchKey, &LodSelector<'_>),
    ) {
        let Some(root) = self.map.root_patch() else { return };
        let [x, y, z] = [to_world.x, to_world.y, to_world.z].map(|axis| axis.truncate());
        // With Y at unit length, a terrain that is scaled flat still has an inverse.
        let up = try_normalize(y).or(try_normalize(z.cross(x))).unwrap_or(Vec3::unit_y());
        let Some(to_local) = Mat4 { y: up.extend(0.0), ..to_world }.invert() else { return };
        let eye = to_local * eye.extend(1.0);
        let bounds = self.map.bounds_of(root);
        let above = eye.y - bounds.max().y * y.magnitude();
        let below = bounds.min().y * y.magnitude() - eye.y;
        let cell_size = x.magnitude().max(z.magnitude());
        let eye = vec3(eye.x, above.max(below).max(0.0) / cell_size, eye.z);
        let selector = LodSelector { map: &self.map, eye, detail: self.detail.min(MAX_DETAIL) };
        selector.select(root, &is_in_view, &mut |patch, seams| emit(PatchKey { patch, seams }, &selector));
    }

    fn geometry_of(&self, PatchKey { patch, seams }: PatchKey) -> Handle<Geometry> {
        triangulate(&self.map, patch.samples(self.map.cells()), 1 << patch.level, seams, self.texture_repeats)
    }
}

/// How many cells of the map, along each side, one cell of the collision mesh spans.
fn solid_stride(cells: [u32; 2]) -> u32 {
    let mut stride = 1;
    while cells.iter().map(|side| u64::from(side.div_ceil(stride))).product::<u64>() > MAX_SOLID_CELLS {
        stride *= 2;
    }
    stride
}

impl ISceneNode for Terrain {
    fn search_triangles(&self, search: &mut TriangleSearch<'_>) {
        if let Some(root) = self.map.root_patch() {
            search::search_patch(&self.map, root, search);
        }
    }

    /// The whole map at full detail, built on first use. A map of more than 2²⁴ cells is subsampled, with a warning.
    /// Queries on the scene do not need it.
    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        self.map.root_patch()?;
        let mesh = self.derived.solid.get_or_init(|| {
            let cells = self.map.cells();
            let stride = solid_stride(cells);
            if stride > 1 {
                log::warn!("the solid mesh has only one in {stride} rows and columns of the large {:?}", self.map);
            }
            let all = SampleRect { first: [0, 0], last: cells };
            let geometry = triangulate(&self.map, all, stride, Seams::default(), self.texture_repeats);
            Mesh::new([MeshBuffer::new(&geometry, Material::default())])
        });
        Some(mesh.grab())
    }

    fn bounds(&self) -> Option<Aabb> {
        Some(self.map.root_patch().map(|root| self.map.bounds_of(root)).unwrap_or_default())
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let to_world = node.absolute_transform();
        let material = node.material();
        let sees = context.view().sees_in_space(to_world);
        let is_in_view = |patch| sees(self.map.bounds_of(patch));
        let mut cache = self.derived.patches.borrow_mut();
        let mut patches_drawn = 0;
        // A shadow map gets the camera's levels of detail, so that the terrain does not shadow itself.
        self.select_patches(to_world, context.camera_view().eye(), is_in_view, |key, selector| {
            context.draw(cache.get(key, selector, || self.geometry_of(key)), &material);
            patches_drawn += 1;
        });
        cache.end_view(patches_drawn);
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a white, lit terrain that grabs `map`.
    #[doc(alias = "addTerrainSceneNode")]
    pub fn add_terrain(&self, map: &Handle<HeightMap>) -> TerrainNode {
        self.add_node(Terrain {
            map: map.grab(),
            texture_repeats: [1.0; 2],
            detail: DEFAULT_DETAIL,
            derived: Rc::default(),
        })
    }
}

forward_to_root!(add_terrain(map: &Handle<HeightMap>) -> TerrainNode);

impl TerrainNode {
    /// The height map that the terrain shows.
    pub fn height_map(&self) -> Handle<HeightMap> {
        self.get_or(None, |terrain| Some(terrain.map.grab())).unwrap_or_else(HeightMap::empty)
    }

    /// Shows another height map.
    #[doc(alias = "loadHeightMap")]
    pub fn set_height_map(&self, map: &Handle<HeightMap>) {
        self.set(|terrain| {
            terrain.map = map.grab();
            terrain.derived = Rc::default();
        });
    }

    /// How many times the first and the second texture repeat along a side.
    pub fn texture_repeats(&self) -> (f32, f32) {
        self.get_or([1.0; 2], |terrain| terrain.texture_repeats).into()
    }

    /// Tiles the two textures. At 1, the default, a texture lines up with the height map's image.
    #[doc(alias = "scaleTexture")]
    pub fn set_texture_repeats(&self, first: f32, second: f32) {
        if check_finite("TerrainNode::set_texture_repeats", &vec2(first, second)) {
            self.set(|terrain| {
                terrain.texture_repeats = [first, second];
                terrain.derived = Rc::default();
            });
        }
    }

    /// The LOD distance, as for [`set_detail`](Self::set_detail). The default is 3.
    pub fn detail(&self) -> f32 {
        self.get_or(DEFAULT_DETAIL, |terrain| terrain.detail)
    }

    /// Sets the LOD distance. Every sample is drawn within 32 times `detail` cells of the eye, every second sample
    /// twice as far, and so on. Each level morphs into the next over the last part of its distance, which is longer for a
    /// higher `detail`.
    ///
    /// `detail` counts as at least 1.5 and at most 32. The number of triangles grows with its square.
    #[doc(alias = "overrideLODDistance")]
    pub fn set_detail(&self, detail: f32) {
        if check_finite("TerrainNode::set_detail", &detail) {
            self.set(|terrain| terrain.detail = detail.max(MIN_DETAIL));
        }
    }

    /// The height of the ground at `x` and `z`, all in world space. It is at full detail, and right for any transform
    /// of the node. `None` outside the terrain.
    #[doc(alias = "getHeight")]
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        let to_local = self.absolute_transform().invert()?;
        // The vertical line through x and z, in the node's space. Its parameter is the world's y.
        let origin = (to_local * vec3(x, 0.0, z).extend(1.0)).truncate();
        let up = (to_local * Vec3::unit_y().extend(0.0)).truncate();
        if !origin.is_all_finite() || !up.is_all_finite() {
            return None;
        }
        self.height_map().last_intersection(origin, up)
    }

    /// The unit normal, in world space, of the triangle that [`height_at`](Self::height_at) finds.
    pub fn normal_at(&self, x: f32, z: f32) -> Option<Vec3> {
        let ground = vec3(x, self.height_at(x, z)?, z);
        let to_local = self.absolute_transform().invert()?;
        let normal = self.height_map().ground_under((to_local * ground.extend(1.0)).truncate()).normal;
        try_normalize((to_local.transpose() * normal.extend(0.0)).truncate())
    }

    /// The whole terrain in the node's space, at the levels of detail of a camera at `eye` in world space. The mesh has
    /// one buffer for each patch.
    #[doc(alias = "getMeshBufferForLOD")]
    pub fn mesh_seen_from(&self, eye: impl IntoVec3) -> Handle<Mesh> {
        let to_world = self.absolute_transform();
        let material = self.material();
        let mut buffers = Vec::new();
        self.get_or((), |terrain| {
            let emit = |key: PatchKey, selector: &LodSelector<'_>| {
                let mut geometry = terrain.geometry_of(key);
                if selector.morph_of(key.patch) != Morph::NotAtAll {
                    geometry = Geometry::from_valid(
                        selector.morphed(key.patch, geometry.vertices()),
                        geometry.indices().to_vec(),
                    );
                }
                buffers.push(MeshBuffer::new(&geometry, material.clone()));
            };
            terrain.select_patches(to_world, eye.into_vec3(), |_| true, emit);
        });
        Mesh::new(buffers)
    }
}

#[cfg(test)]
mod tests {
    use super::solid_stride;

    #[test]
    fn only_a_map_of_more_than_4096_cells_squared_is_thinned_out() {
        let maps = [[4096, 4096], [4097, 4096], [16_383, 16_383], [1 << 27, 1]];
        assert_eq!(maps.map(solid_stride), [1, 2, 4, 8]);
    }
}
