//! Landscapes from height maps.

mod height_map;
mod patch;
mod patch_cache;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cgmath::{InnerSpace, Matrix, SquareMatrix};

pub use height_map::HeightMap;
use patch::{Chooser, LEAST_DETAIL, Patch, Seams, triangulate};
use patch_cache::PatchCache;

use crate::base::{Aabb, Finite, Handle, IntoVec3, Mat4, Vec3, accept, unit, vec2, vec3};
use crate::mesh::{Mesh, MeshBuffer};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, on_the_scene_too};
use crate::video::{Geometry, Material};

const DEFAULT_DETAIL: f32 = 3.0;

/// A handle to a [`Terrain`].
#[doc(alias = "ITerrainSceneNode")]
pub type TerrainNode = Node<Terrain>;

/// The node kind that shows a [`HeightMap`], with its first sample over the origin. Scale the node to size it.
///
/// It is drawn in patches, which are coarser with distance, meet without cracks, and are made when first seen.
#[derive(Clone, Debug)]
pub struct Terrain {
    map: Handle<HeightMap>,
    texture_repeats: [f32; 2],
    detail: f32,
    made: Rc<Made>,
}

/// What follows from the map and the texture repeats. Duplicates share it.
#[derive(Debug, Default)]
struct Made {
    patches: RefCell<PatchCache>,
    solid: OnceCell<Handle<Mesh>>,
}

impl Terrain {
    fn choose(&self, to_world: Mat4, eye: Vec3, wanted: impl Fn(Patch) -> bool, mut take: impl FnMut(Patch, Seams)) {
        let Some(whole) = self.map.whole() else { return };
        let [x, y, z] = [to_world.x, to_world.y, to_world.z].map(|axis| axis.truncate());
        // With Y at unit length, a terrain that is scaled flat still has an inverse.
        let up = unit(y).or(unit(z.cross(x))).unwrap_or(Vec3::unit_y());
        let Some(inverse) = Mat4 { y: up.extend(0.0), ..to_world }.invert() else { return };
        let (eye, heights) = (inverse * eye.extend(1.0), self.map.bounds_of(whole));
        let clearance = (eye.y - heights.max().y * y.magnitude()).max(heights.min().y * y.magnitude() - eye.y).max(0.0);
        let eye = vec3(eye.x, clearance / x.magnitude().max(z.magnitude()), eye.z);
        Chooser { map: &self.map, eye, detail: self.detail }.visit(whole, &wanted, &mut take);
    }

    fn geometry_of(&self, patch: Patch, seams: Seams) -> Handle<Geometry> {
        triangulate(&self.map, patch.corners(self.map.cells()), (1 << patch.level, seams), self.texture_repeats)
    }
}

impl ISceneNode for Terrain {
    /// Every cell, made when it is first asked for.
    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        let make = || {
            let all = triangulate(&self.map, [[0, 0], self.map.cells()], (1, Seams::default()), self.texture_repeats);
            Mesh::new([MeshBuffer::new(&all, Material::default())])
        };
        self.map.whole().map(|_| self.made.solid.get_or_init(make).grab())
    }

    fn bounds(&self) -> Option<Aabb> {
        Some(self.map.whole().map(|whole| self.map.bounds_of(whole)).unwrap_or_default())
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let (to_world, material, eye) = (node.absolute_transform(), node.material(), context.camera_view().eye());
        let (view, mut cache, mut drawn) = (context.view().frustum_in(to_world), self.made.patches.borrow_mut(), 0);
        let is_seen = |patch| view.sees(self.map.bounds_of(patch));
        self.choose(to_world, eye, is_seen, |patch, seams| {
            context.draw(cache.get((patch, seams), || self.geometry_of(patch, seams)), &material);
            drawn += 1;
        });
        cache.end_picture(drawn);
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
            made: Rc::default(),
        })
    }
}

on_the_scene_too!(add_terrain(map: &Handle<HeightMap>) -> TerrainNode);

impl TerrainNode {
    /// The heights that it shows.
    pub fn height_map(&self) -> Handle<HeightMap> {
        self.get_or(None, |terrain| Some(terrain.map.grab())).unwrap_or_else(|| HeightMap::empty(None))
    }

    /// Shows other heights.
    #[doc(alias = "loadHeightMap")]
    pub fn set_height_map(&self, map: &Handle<HeightMap>) {
        self.set(|terrain| (terrain.map, terrain.made) = (map.grab(), Rc::default()));
    }

    /// How many times its first and its second texture fit along a side.
    pub fn texture_repeats(&self) -> (f32, f32) {
        self.get_or([1.0; 2], |terrain| terrain.texture_repeats).into()
    }

    /// Repeats its two textures. At 1, the default, a texture lies as the height map's picture does.
    #[doc(alias = "scaleTexture")]
    pub fn set_texture_repeats(&self, first: f32, second: f32) {
        if accept("TerrainNode::set_texture_repeats", &vec2(first, second)) {
            self.set(|terrain| (terrain.texture_repeats, terrain.made) = ([first, second], Rc::default()));
        }
    }

    /// How far its finer levels reach: 3 unless set.
    pub fn detail(&self) -> f32 {
        self.get_or(DEFAULT_DETAIL, |terrain| terrain.detail)
    }

    /// Has every sample drawn within 32 times `detail` cells of the eye, every second one twice as far, and so on.
    /// The least is 1.5, and the triangles grow with its square.
    #[doc(alias = "overrideLODDistance")]
    pub fn set_detail(&self, detail: f32) {
        if accept("TerrainNode::set_detail", &detail) {
            self.set(|terrain| terrain.detail = detail.max(LEAST_DETAIL));
        }
    }

    /// The world's y of the ground at the world's `x` and `z`, at full detail, however the node is placed.
    /// `None` beside the terrain.
    #[doc(alias = "getHeight")]
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        let to_own = self.absolute_transform().invert()?;
        let [origin, up] = [vec3(x, 0.0, z).extend(1.0), Vec3::unit_y().extend(0.0)].map(|it| (to_own * it).truncate());
        (origin.is_all_finite() && up.is_all_finite()).then(|| self.height_map().last_crossing(origin, up))?
    }

    /// The unit normal, in the world, of the triangle that [`height_at`](Self::height_at) finds.
    pub fn normal_at(&self, x: f32, z: f32) -> Option<Vec3> {
        let (ground, to_own) = (vec3(x, self.height_at(x, z)?, z), self.absolute_transform().invert()?);
        let (_, normal) = self.height_map().facet_under((to_own * ground.extend(1.0)).truncate());
        unit((to_own.transpose() * normal.extend(0.0)).truncate())
    }

    /// All of it, in its own space, as it is drawn for a camera at `eye` in the world: one buffer a patch.
    #[doc(alias = "getMeshBufferForLOD")]
    pub fn mesh_seen_from(&self, eye: impl IntoVec3) -> Handle<Mesh> {
        let (to_world, material, mut buffers) = (self.absolute_transform(), self.material(), Vec::new());
        self.get_or((), |terrain| {
            let take =
                |patch, seams| buffers.push(MeshBuffer::new(&terrain.geometry_of(patch, seams), material.clone()));
            terrain.choose(to_world, eye.into_vec3(), |_| true, take);
        });
        Mesh::new(buffers)
    }
}
