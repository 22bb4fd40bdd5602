//! How a collision query asks a node for the triangles near it.

use super::{FaceLocation, Mesh};
use crate::base::{Aabb, Finite, Probe, Vec3};

/// One collision query's search of one node, as [`ISceneNode::search_triangles`] gets it. All coordinates are in the
/// node's own space.
///
/// A kind that keeps no mesh divides its surface into parts, skips those that the query cannot [reach](Self::reaches),
/// and [tests](Self::test_triangle) the triangles of the rest.
///
/// ```
/// # use marshlight::prelude::*;
/// use marshlight::mesh::TriangleSearch;
///
/// /// A row of upright triangles along X.
/// #[derive(Clone)]
/// struct Bunting(usize);
///
/// impl ISceneNode for Bunting {
///     fn bounds(&self) -> Option<Aabb> {
///         Some(Aabb::new([0.0; 3], [self.0 as f32, 1.0, 0.0]))
///     }
///
///     fn search_triangles(&self, search: &mut TriangleSearch<'_>) {
///         for index in 0..self.0 {
///             let x = index as f32;
///             if search.reaches(Aabb::new([x, 0.0, 0.0], [x + 1.0, 1.0, 0.0])).is_some() {
///                 search.test_triangle([vec3(x, 1.0, 0.0), vec3(x + 1.0, 1.0, 0.0), vec3(x + 0.5, 0.0, 0.0)], index);
///             }
///         }
///     }
///
///     fn create_clone(&self) -> Box<dyn ISceneNode> {
///         Box::new(self.clone())
///     }
/// }
///
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// # let scene = device.scene_manager();
/// scene.add_node(Bunting(10));
/// let hit = scene.cast_ray(Ray::new([3.5, 0.5, -1.0], [3.5, 0.5, 1.0]), &NodeFilter::all());
/// assert_eq!(hit.map(|hit| hit.triangle), Some(3));
/// # Ok::<(), marshlight::Error>(())
/// ```
///
/// [`ISceneNode::search_triangles`]: crate::scene::ISceneNode::search_triangles
pub struct TriangleSearch<'a> {
    probe: Probe,
    limit: f32,
    /// The narrow phase, which returns the new limit.
    test: &'a mut dyn FnMut(&FoundTriangle<'_>) -> f32,
}

/// A triangle that the broad phase could not rule out.
pub(crate) struct FoundTriangle<'a> {
    pub(crate) corners: &'a [Vec3; 3],
    pub(crate) id: TriangleId<'a>,
}

/// Tells which of its node's triangles a triangle is.
#[derive(Clone, Copy)]
pub(crate) enum TriangleId<'a> {
    InMesh { mesh: &'a Mesh, face_index: u32 },
    Numbered(usize),
}

impl TriangleId<'_> {
    pub(crate) fn locate(self) -> FaceLocation {
        match self {
            Self::InMesh { mesh, face_index } => mesh.locate_face(face_index),
            Self::Numbered(triangle) => FaceLocation { buffer: 0, triangle },
        }
    }
}

impl<'a> TriangleSearch<'a> {
    #[inline]
    pub(crate) fn new(probe: Probe, limit: f32, test: &'a mut dyn FnMut(&FoundTriangle<'_>) -> f32) -> Self {
        Self { probe, limit, test }
    }

    /// `None` if nothing inside `bounds` can matter to the query, given what it has found so far. Otherwise a number
    /// that is smaller for a part that the query meets sooner. Searching in that order lets a hit rule out the rest.
    #[inline]
    pub fn reaches(&self, bounds: Aabb) -> Option<f32> {
        self.probe.key_of(bounds, self.limit)
    }

    /// Tests one triangle, whose corners are clockwise as seen from the front. A hit reports `index` as its triangle.
    pub fn test_triangle(&mut self, corners: [Vec3; 3], index: usize) {
        if corners.iter().all(Finite::is_all_finite) {
            self.limit = (self.test)(&FoundTriangle { corners: &corners, id: TriangleId::Numbered(index) });
        }
    }

    /// Tests the triangles of `mesh` that are near the query.
    pub fn test_mesh(&mut self, mesh: &Mesh) {
        let Self { probe, limit, test } = self;
        mesh.search(probe, *limit, |face| {
            let id = TriangleId::InMesh { mesh, face_index: face.index };
            *limit = test(&FoundTriangle { corners: &face.corners, id });
            *limit
        });
    }
}

impl std::fmt::Debug for TriangleSearch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TriangleSearch").finish_non_exhaustive()
    }
}
