//! What slots show.

use std::rc::Rc;

use wide::f32x4;

use crate::base::{Color, Vec2, vec2};
use crate::spine::atlas::Packing;
use crate::spine::bone::{BoneTransform, rotation};

/// What an attachment is.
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
    pub(in crate::spine) body: Body,
    /// The attachment whose deform and sequence timelines it follows: itself, unless it is linked.
    pub(in crate::spine) leader: usize,
    /// The slots of itself and of all that follow it.
    pub(in crate::spine) led_slots: Vec<usize>,
}

#[derive(Debug)]
pub(in crate::spine) enum Body {
    Region(Quad, Look),
    Mesh(Rc<Mesh>, Look),
    BoundingBox(Points),
    Path { points: Points, lengths: Vec<f32>, is_closed: bool, has_constant_speed: bool },
    Point { position: Vec2, degrees: f32 },
    Clipping { points: Points, end: Option<usize>, is_convex: bool, is_inverse: bool },
}

#[derive(Debug)]
pub(in crate::spine) struct Quad {
    pub(in crate::spine) center: Vec2,
    pub(in crate::spine) degrees: f32,
    pub(in crate::spine) size: Vec2,
}

#[derive(Debug, Default)]
pub(in crate::spine) struct Mesh {
    pub(in crate::spine) points: Points,
    pub(in crate::spine) uvs: Vec<Vec2>,
    pub(in crate::spine) triangles: Vec<u32>,
}

#[derive(Debug)]
pub(in crate::spine) struct Look {
    /// The name of its atlas region.
    pub(in crate::spine) path: String,
    pub(in crate::spine) color: Color,
    pub(in crate::spine) sequence: Option<Sequence>,
    /// One for each frame of its sequence, or else just one, with their places among the regions.
    pub(in crate::spine) frames: Vec<(usize, Picture)>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::spine) struct Sequence {
    pub(in crate::spine) count: usize,
    pub(in crate::spine) start: usize,
    pub(in crate::spine) digits: usize,
    pub(in crate::spine) setup: usize,
}

/// A region or a mesh, fitted to one part of a texture.
#[derive(Clone, Debug)]
pub(in crate::spine) struct Picture {
    pub(in crate::spine) texels: Vec<Vec2>,
    /// A region's, in its bone's space.
    pub(in crate::spine) corners: [Vec2; 4],
}

#[derive(Debug)]
pub(in crate::spine) enum Points {
    /// In the space of the slot's bone.
    Plain(Vec<Vec2>),
    /// With the number of influences of each point.
    Weighted { counts: Vec<u32>, influences: Vec<Influence> },
}

#[derive(Clone, Copy, Debug)]
pub(in crate::spine) struct Influence {
    /// Its x twice and its y twice, times its weight: ready to multiply a bone's two axes at once.
    weighted: [f32; 4],
    weight: f32,
    pub(in crate::spine) bone: u32,
}

impl Influence {
    pub(in crate::spine) fn new(bone: usize, Vec2 { x, y }: Vec2, weight: f32) -> Self {
        Self { weighted: [x, x, y, y].map(|along| along * weight), weight, bone: bone as u32 }
    }
}

impl Default for Points {
    fn default() -> Self {
        Self::Plain(Vec::new())
    }
}

impl Points {
    pub(in crate::spine) fn len(&self) -> usize {
        match self {
            Self::Plain(points) => points.len(),
            Self::Weighted { counts, .. } => counts.len(),
        }
    }

    /// How many numbers a deform of them has.
    pub(in crate::spine) fn deform_len(&self) -> usize {
        2 * if let Self::Weighted { influences, .. } = self { influences.len() } else { self.len() }
    }

    /// Fills `placed` with the points in the skeleton's space. `deform` may be empty.
    pub(in crate::spine) fn place(
        &self,
        bones: &[BoneTransform],
        own_bone: usize,
        deform: &[f32],
        placed: &mut Vec<Vec2>,
    ) {
        placed.clear();
        let shifts = deform.as_chunks().0.iter().map(|&[x, y]| vec2(x, y));
        match self {
            Self::Plain(points) => {
                let bone = bones[own_bone];
                if deform.is_empty() {
                    placed.extend(points.iter().map(|&point| bone.apply(point)));
                } else {
                    placed.extend(points.iter().zip(shifts).map(|(point, shift)| bone.apply(point + shift)));
                }
            }
            Self::Weighted { counts, influences } if deform.is_empty() => {
                skin(
                    bones,
                    counts,
                    influences.iter().map(|influence| (influence, f32x4::new(influence.weighted))),
                    placed,
                );
            }
            Self::Weighted { counts, influences } => {
                let shifted = influences.iter().zip(shifts).map(|(influence, Vec2 { x, y })| {
                    (influence, f32x4::new(influence.weighted) + f32x4::new([x, x, y, y]) * influence.weight)
                });
                skin(bones, counts, shifted, placed);
            }
        }
    }
}

#[inline(always)]
fn skin<'a>(
    bones: &[BoneTransform],
    counts: &[u32],
    mut pulls: impl Iterator<Item = (&'a Influence, f32x4)>,
    placed: &mut Vec<Vec2>,
) {
    placed.resize(counts.len(), vec2(0.0, 0.0));
    for (point, &count) in placed.iter_mut().zip(counts) {
        let mut sum = f32x4::ZERO;
        for _ in 0..count {
            let Some((influence, weighted)) = pulls.next() else { return };
            let BoneTransform { axes, origin } = &bones[influence.bone as usize];
            sum +=
                f32x4::new(*axes.as_ref()) * weighted + f32x4::new([origin.x, origin.y, 0.0, 0.0]) * influence.weight;
        }
        let [a, b, c, d] = sum.to_array();
        *point = vec2(a + c, b + d);
    }
}

impl Body {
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
    pub(in crate::spine) fn look(&self) -> Option<&Look> {
        if let Self::Region(_, look) | Self::Mesh(_, look) = self { Some(look) } else { None }
    }

    #[inline]
    pub(in crate::spine) fn points(&self) -> Option<&Points> {
        match self {
            Self::Mesh(mesh, _) => Some(&mesh.points),
            Self::BoundingBox(points) | Self::Path { points, .. } | Self::Clipping { points, .. } => Some(points),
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

    pub(in crate::spine) fn fitted_to(&self, packing: Packing) -> Picture {
        let kept = packing.kept_corners();
        let (uvs, corners) = match self {
            Self::Region(Quad { center, degrees, size }, _) => (
                &kept.map(|corner| vec2(corner.x, 1.0 - corner.y))[..],
                kept.map(|corner| center + rotation(*degrees) * corner.zip(*size, |at, side| (at - 0.5) * side)),
            ),
            Self::Mesh(mesh, _) => (&mesh.uvs[..], kept),
            _ => (&[][..], kept),
        };
        Picture { texels: uvs.iter().map(|&uv| packing.texel_at(uv)).collect(), corners }
    }
}
