//! Attachments: the images, meshes and shapes that slots show, and the skinning of their vertices.

use std::sync::Arc;

use wide::f32x4;

use super::skinning::SkinningPlan;
use crate::base::{Color, Vec2, vec2};
use crate::spine::atlas::Packing;
use crate::spine::bone::{BoneTransform, rotation};

/// The type of an attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the editor's")]
pub enum AttachmentKind {
    Region,
    Mesh,
    BoundingBox,
    Path,
    Point,
    Clipping,
}

#[derive(Debug)]
pub(in crate::spine) struct Attachment {
    pub(in crate::spine) name: String,
    pub(in crate::spine) slot: usize,
    pub(in crate::spine) content: AttachmentContent,
    /// The index of the attachment whose deform and sequence timelines apply to this one. That is this attachment's own
    /// index, unless it is a linked mesh that inherits its parent's timelines.
    pub(in crate::spine) timeline_source: usize,
    /// The slots in which this attachment's timelines apply: its own, and those of the linked meshes that inherit them.
    pub(in crate::spine) timeline_slots: Vec<usize>,
}

#[derive(Debug)]
pub(in crate::spine) enum AttachmentContent {
    Region(Quad, Appearance),
    /// Linked meshes share the `Mesh` of their parent.
    Mesh(Arc<Mesh>, Appearance),
    BoundingBox(Vertices),
    /// The vertices come in threes: in-handle, point, out-handle. `lengths` are cumulative, in the setup pose.
    Path {
        vertices: Vertices,
        lengths: Vec<f32>,
        is_closed: bool,
        has_constant_speed: bool,
    },
    Point {
        position: Vec2,
        degrees: f32,
    },
    /// `end` is the last slot that is clipped.
    Clipping {
        vertices: Vertices,
        end: Option<usize>,
        is_convex: bool,
        is_inverse: bool,
    },
}

/// The untrimmed rectangle of a region attachment, in its bone's space.
#[derive(Debug)]
pub(in crate::spine) struct Quad {
    pub(in crate::spine) center: Vec2,
    pub(in crate::spine) degrees: f32,
    pub(in crate::spine) size: Vec2,
}

#[derive(Debug, Default)]
pub(in crate::spine) struct Mesh {
    pub(in crate::spine) vertices: Vertices,
    pub(in crate::spine) uvs: Vec<Vec2>,
    pub(in crate::spine) triangles: Vec<u32>,
    /// `vertices` again, if they are weighted.
    skinning: Option<SkinningPlan>,
}

impl Mesh {
    pub(in crate::spine) fn new(vertices: Vertices, uvs: Vec<Vec2>, triangles: Vec<u32>) -> Self {
        let skinning = match &vertices {
            Vertices::Unweighted(_) => None,
            Vertices::Weighted { counts, influences } => Some(SkinningPlan::new(counts, influences)),
        };
        Self { vertices, uvs, triangles, skinning }
    }

    /// As [`Vertices::compute_world`].
    #[inline]
    pub(in crate::spine) fn compute_world(
        &self,
        bones: &[BoneTransform],
        slot_bone: usize,
        deform: &[f32],
        world_vertices: &mut Vec<Vec2>,
    ) {
        match &self.skinning {
            Some(skinning) if deform.is_empty() => {
                world_vertices.resize(self.vertices.len(), vec2(0.0, 0.0));
                skinning.skin(bones, world_vertices);
            }
            _ => self.vertices.compute_world(bones, slot_bone, deform, world_vertices),
        }
    }
}

/// The image and the tint of a region or mesh attachment.
#[derive(Debug)]
pub(in crate::spine) struct Appearance {
    /// The name of the atlas region. For a sequence, the part of the name before the frame number.
    pub(in crate::spine) path: String,
    pub(in crate::spine) color: Color,
    pub(in crate::spine) sequence: Option<Sequence>,
    /// One for each frame of the sequence, or just one if there is no sequence. Empty until the builder links the
    /// atlas.
    pub(in crate::spine) frames: Vec<Frame>,
}

/// One atlas region that an attachment can show.
#[derive(Debug)]
pub(in crate::spine) struct Frame {
    /// An index into the atlas's regions.
    pub(in crate::spine) region: usize,
    pub(in crate::spine) mapping: RegionMapping,
}

/// A series of numbered atlas regions that one attachment flips through.
#[derive(Clone, Copy, Debug)]
pub(in crate::spine) struct Sequence {
    pub(in crate::spine) count: usize,
    /// The number in the name of the first region.
    pub(in crate::spine) start: usize,
    /// The numbers in names are padded with zeros to this many digits.
    pub(in crate::spine) digits: usize,
    /// The index of the frame that the setup pose shows.
    pub(in crate::spine) setup: usize,
}

/// How a region or mesh attachment maps onto one part of a texture.
#[derive(Clone, Debug)]
pub(in crate::spine) struct RegionMapping {
    /// Texture coordinates in pixels of the page, one for each vertex.
    pub(in crate::spine) texels: Vec<Vec2>,
    /// The corners of a region attachment after trimming, in its bone's space. A mesh does not use them.
    pub(in crate::spine) corners: [Vec2; 4],
}

#[derive(Clone, Debug)]
pub(in crate::spine) enum Vertices {
    /// In the space of the slot's bone.
    Unweighted(Vec<Vec2>),
    /// `counts` says how many of the consecutive `influences` belong to each vertex.
    Weighted { counts: Vec<u32>, influences: Vec<Influence> },
}

/// One bone's contribution to a weighted vertex.
#[derive(Clone, Copy, Debug)]
pub(in crate::spine) struct Influence {
    /// The position in the bone's space as `[x, x, y, y]`, times the weight. One SIMD product with the bone's matrix
    /// then applies both axes.
    pub(super) weighted: [f32; 4],
    pub(super) weight: f32,
    pub(in crate::spine) bone: u32,
}

impl Influence {
    pub(in crate::spine) fn new(bone: usize, Vec2 { x, y }: Vec2, weight: f32) -> Self {
        Self { weighted: [x, x, y, y].map(|coordinate| coordinate * weight), weight, bone: bone as u32 }
    }
}

impl Default for Vertices {
    fn default() -> Self {
        Self::Unweighted(Vec::new())
    }
}

impl Vertices {
    pub(in crate::spine) fn len(&self) -> usize {
        match self {
            Self::Unweighted(vertices) => vertices.len(),
            Self::Weighted { counts, .. } => counts.len(),
        }
    }

    pub(super) fn scale(&mut self, scale: f32) {
        match self {
            Self::Unweighted(vertices) => {
                for vertex in vertices {
                    *vertex *= scale;
                }
            }
            Self::Weighted { influences, .. } => {
                for influence in influences {
                    influence.weighted = influence.weighted.map(|coordinate| coordinate * scale);
                }
            }
        }
    }

    /// The number of floats in a deform: an x and a y offset for each vertex or, if weighted, for each influence.
    pub(in crate::spine) fn deform_len(&self) -> usize {
        match self {
            Self::Unweighted(vertices) => 2 * vertices.len(),
            Self::Weighted { influences, .. } => 2 * influences.len(),
        }
    }

    /// Fills `world_vertices` with the vertices in the skeleton's space. `deform` is empty or has `deform_len` floats.
    pub(in crate::spine) fn compute_world(
        &self,
        bones: &[BoneTransform],
        slot_bone: usize,
        deform: &[f32],
        world_vertices: &mut Vec<Vec2>,
    ) {
        world_vertices.clear();
        let offsets = deform.as_chunks().0.iter().map(|&[x, y]| vec2(x, y));
        match self {
            Self::Unweighted(vertices) => {
                let bone = bones[slot_bone];
                if deform.is_empty() {
                    world_vertices.extend(vertices.iter().map(|&vertex| bone.apply(vertex)));
                } else {
                    world_vertices
                        .extend(vertices.iter().zip(offsets).map(|(vertex, offset)| bone.apply(vertex + offset)));
                }
            }
            Self::Weighted { counts, influences } if deform.is_empty() => {
                let undeformed = influences.iter().map(|influence| (influence, f32x4::new(influence.weighted)));
                skin_vertices(bones, counts, undeformed, world_vertices);
            }
            Self::Weighted { counts, influences } => {
                let deformed = influences.iter().zip(offsets).map(|(influence, Vec2 { x, y })| {
                    (influence, f32x4::new(influence.weighted) + f32x4::new([x, x, y, y]) * influence.weight)
                });
                skin_vertices(bones, counts, deformed, world_vertices);
            }
        }
    }
}

/// Linear blend skinning. Each influence comes with its position, laid out as `Influence::weighted` is.
///
/// Forced inlining assumes that this loop dominates for weighted meshes. To check, run
/// `marshlight bench spine --file FILE`.
#[inline(always)]
fn skin_vertices<'a>(
    bones: &[BoneTransform],
    counts: &[u32],
    mut influences: impl Iterator<Item = (&'a Influence, f32x4)>,
    world_vertices: &mut Vec<Vec2>,
) {
    world_vertices.resize(counts.len(), vec2(0.0, 0.0));
    for (vertex, &count) in world_vertices.iter_mut().zip(counts) {
        let mut sum = f32x4::ZERO;
        for _ in 0..count {
            let Some((influence, weighted)) = influences.next() else { return };
            let BoneTransform { axes, origin } = &bones[influence.bone as usize];
            sum +=
                f32x4::new(*axes.as_ref()) * weighted + f32x4::new([origin.x, origin.y, 0.0, 0.0]) * influence.weight;
        }
        let [a, b, c, d] = sum.to_array();
        *vertex = vec2(a + c, b + d);
    }
}

impl AttachmentContent {
    pub(in crate::spine) fn kind(&self) -> AttachmentKind {
        match self {
            Self::Region(..) => AttachmentKind::Region,
            Self::Mesh(..) => AttachmentKind::Mesh,
            Self::BoundingBox(_) => AttachmentKind::BoundingBox,
            Self::Path { .. } => AttachmentKind::Path,
            Self::Point { .. } => AttachmentKind::Point,
            Self::Clipping { .. } => AttachmentKind::Clipping,
        }
    }

    #[inline]
    pub(in crate::spine) fn appearance(&self) -> Option<&Appearance> {
        if let Self::Region(_, appearance) | Self::Mesh(_, appearance) = self { Some(appearance) } else { None }
    }

    #[inline]
    pub(in crate::spine) fn vertices(&self) -> Option<&Vertices> {
        match self {
            Self::Mesh(mesh, _) => Some(&mesh.vertices),
            Self::BoundingBox(vertices) | Self::Path { vertices, .. } | Self::Clipping { vertices, .. } => {
                Some(vertices)
            }
            Self::Region(..) | Self::Point { .. } => None,
        }
    }

    #[inline]
    pub(in crate::spine) fn triangles(&self) -> &[u32] {
        match self {
            Self::Region(..) => &[0, 1, 2, 2, 3, 0],
            Self::Mesh(mesh, _) => &mesh.triangles,
            _ => &[],
        }
    }

    /// Maps a region or a mesh onto the image that `packing` describes.
    pub(in crate::spine) fn map_to_region(&self, packing: Packing) -> RegionMapping {
        let trimmed = packing.trimmed_corners();
        let (uvs, corners) = match self {
            Self::Region(Quad { center, degrees, size }, _) => {
                let from_center = |corner: Vec2| corner.zip(*size, |fraction, side| (fraction - 0.5) * side);
                let corners = trimmed.map(|corner| center + rotation(*degrees) * from_center(corner));
                (&trimmed.map(|corner| vec2(corner.x, 1.0 - corner.y))[..], corners)
            }
            Self::Mesh(mesh, _) => (&mesh.uvs[..], trimmed),
            _ => (&[][..], trimmed),
        };
        RegionMapping { texels: uvs.iter().map(|&uv| packing.texel_at(uv)).collect(), corners }
    }
}
