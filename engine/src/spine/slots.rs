//! The slots of a posed skeleton, and the triangles that they draw.

use super::bone::{angle, unit_vector};
use super::clipping::Clipper;
use super::data::{Attachment, AttachmentContent, Frame, RegionMapping, SlotData};
use super::pose::SlotPose;
use super::skeleton::SkeletonState;
use super::skins::Replacement;
use super::{AtlasPage, AttachmentKind, Skeleton};
use crate::base::{Color, IntoVec2, Rect, Vec2};

/// A slot of a posed skeleton. Points are in the skeleton's space, which is the local space of its node.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    skeleton: &'a SkeletonState,
    index: usize,
    pose: &'a SlotPose,
    pub(super) attachment: Option<&'a Attachment>,
}

/// The triangles of one slot, as they are drawn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// The slot that the triangles belong to.
    pub slot: Slot<'a>,
    /// Positions in the skeleton's space.
    pub vertices: &'a [Vec2],
    /// Texture coordinates in pixels of the atlas page, one for each vertex.
    pub texels: &'a [Vec2],
    /// Three vertex indices for each triangle.
    pub triangles: &'a [u32],
    /// Whether the triangles have been through a clipping attachment.
    pub is_clipped: bool,
}

/// Buffers for making pieces, which are reused so that a steady frame allocates nothing.
#[derive(Default)]
pub(super) struct PieceScratch {
    vertices: Vec<Vec2>,
    clipper: Clipper,
}

/// A clipping attachment that applies to the slots after it in the draw order.
#[derive(Clone, Copy)]
struct ActiveClip {
    /// The last slot that is clipped. With `None`, clipping lasts to the end of the draw order.
    end_slot: Option<usize>,
}

impl<'a> Slot<'a> {
    /// The slot's setup data, which includes its name.
    pub fn data(&self) -> &'a SlotData {
        &self.skeleton.data.slots[self.index]
    }

    /// The name and the type of the attachment that the slot shows. The name may differ from the key that skins have
    /// the attachment under.
    pub fn attachment(&self) -> Option<(&'a str, AttachmentKind)> {
        self.attachment.map(|attachment| (&*attachment.name, attachment.content.kind()))
    }

    /// The slot's tint multiplied by its attachment's.
    #[inline]
    pub fn color(&self) -> Color {
        let [r, g, b, a, ..] = self.pose.colors.map(|channel| channel.clamp(0.0, 1.0));
        let appearance = self.attachment.and_then(|attachment| attachment.content.appearance());
        Color::rgba(r, g, b, a) * appearance.map_or(Color::WHITE, |appearance| appearance.color)
    }

    /// The colour that black in the texture becomes, if the slot uses two-colour tinting.
    #[inline]
    pub fn dark_color(&self) -> Option<Color> {
        let [.., r, g, b] = self.pose.colors;
        self.data().has_dark.then_some(Color::rgb(r, g, b))
    }

    /// The name and the page of the atlas region that a region or mesh attachment shows.
    pub fn region(&self) -> Option<(&'a str, &'a AtlasPage)> {
        let atlas = &self.skeleton.data.atlas;
        let region = &atlas.regions[self.frame()?.region];
        Some((&region.name, &atlas.pages[region.page]))
    }

    /// The attachment's vertices before any clipping. A region has four, and a point attachment has one.
    pub fn vertices(&self) -> Vec<Vec2> {
        let mut vertices = Vec::new();
        self.compute_world_vertices(self.mapping(), &mut vertices);
        vertices
    }

    /// The position of a point attachment, such as a gun's muzzle, and its angle in degrees anticlockwise.
    #[doc(alias = "computeWorldPosition", alias = "computeWorldRotation")]
    pub fn point(&self) -> Option<(Vec2, f32)> {
        let AttachmentContent::Point { position, degrees } = self.attachment?.content else { return None };
        let bone = &self.skeleton.solver.world[self.data().bone];
        Some((bone.apply(position), angle(bone.axes * unit_vector(degrees))))
    }

    /// The texture coordinates of a region or a mesh, in pixels of the atlas page, one for each vertex.
    pub fn texels(&self) -> &'a [Vec2] {
        self.mapping().map_or(&[], |mapping| &mapping.texels)
    }

    /// Three vertex indices for each triangle of a region or a mesh.
    pub fn triangles(&self) -> &'a [u32] {
        self.attachment.map_or(&[], |attachment| attachment.content.triangles())
    }

    /// The atlas region that the attachment shows, which for a sequence depends on the pose.
    #[inline]
    pub(super) fn frame(&self) -> Option<&'a Frame> {
        let appearance = self.attachment?.content.appearance()?;
        let setup_frame = appearance.sequence.map_or(0, |sequence| sequence.setup);
        let frame = self.pose.frame.map_or(setup_frame, |frame| frame as usize);
        appearance.frames.get(frame).or(appearance.frames.last())
    }

    /// What is drawn instead of the attachment's atlas region, and its index among the skeleton's replacements.
    #[inline]
    pub(super) fn replacement(&self) -> Option<(usize, &'a Replacement)> {
        let skin_state = &self.skeleton.skin_state;
        let index = skin_state.find_replacement(self.pose.attachment? as usize).ok()?;
        Some((index, &skin_state.replacements[index]))
    }

    #[inline]
    fn mapping(&self) -> Option<&'a RegionMapping> {
        self.frame().map(|frame| self.replacement().map_or(&frame.mapping, |(_, replacement)| &replacement.mapping))
    }

    /// Fills `vertices`. The caller passes `self.mapping()`, which it has usually looked up already.
    #[inline(always)]
    fn compute_world_vertices(&self, mapping: Option<&RegionMapping>, vertices: &mut Vec<Vec2>) {
        let bones = &self.skeleton.solver.world;
        let bone = self.data().bone;
        let Some(attachment) = self.attachment else { return vertices.clear() };
        if let AttachmentContent::Mesh(mesh, _) = &attachment.content {
            return mesh.compute_world(bones, bone, &self.pose.deform, vertices);
        }
        vertices.clear();
        match &attachment.content {
            AttachmentContent::Region(..) => {
                if let Some(mapping) = mapping {
                    vertices.extend(mapping.corners.iter().map(|&corner| bones[bone].apply(corner)));
                }
            }
            &AttachmentContent::Point { position, .. } => vertices.push(bones[bone].apply(position)),
            content => {
                if let Some(local_vertices) = content.vertices() {
                    local_vertices.compute_world(bones, bone, &self.pose.deform, vertices);
                }
            }
        }
    }
}

impl Skeleton {
    /// The slots in draw order, from back to front.
    #[doc(alias = "drawOrder")]
    pub fn slots(&self) -> impl DoubleEndedIterator<Item = Slot<'_>> {
        self.state.slots()
    }

    /// The slot of this name.
    #[doc(alias = "findSlot")]
    pub fn slot(&self, name: &str) -> Option<Slot<'_>> {
        Some(self.state.slot_at(self.state.data.slot_index(name)?))
    }

    /// Calls `visit` with the triangles of each slot that draws something, from back to front.
    pub fn for_each_piece(&self, visit: impl FnMut(Piece<'_>)) {
        self.state.for_each_piece_with(&mut PieceScratch::default(), visit);
    }

    /// The axis-aligned box around everything that the current pose draws. `None` if it draws nothing.
    #[doc(alias = "getBounds")]
    pub fn bounds(&self) -> Option<Rect> {
        let mut points = Vec::new();
        self.for_each_piece(|piece| points.extend(piece.vertices));
        Rect::around(points)
    }

    /// The front-most slot whose bounding box attachment contains this point.
    #[doc(alias = "SkeletonBounds", alias = "containsPoint")]
    pub fn bounding_box_at(&self, point: impl IntoVec2) -> Option<Slot<'_>> {
        let point = point.into_vec2();
        self.slots().rev().find(|slot| {
            matches!(slot.attachment(), Some((_, AttachmentKind::BoundingBox)))
                && polygon_contains(&slot.vertices(), point)
        })
    }
}

impl SkeletonState {
    #[inline]
    fn slots(&self) -> impl DoubleEndedIterator<Item = Slot<'_>> {
        self.final_pose().draw_order.iter().map(|&index| self.slot_at(index))
    }

    #[inline]
    fn slot_at(&self, index: usize) -> Slot<'_> {
        let pose = &self.final_pose().slots[index];
        let attachment = match pose.attachment {
            Some(attachment) if self.skin_state.is_slot_active(&self.data, index) => {
                Some(&self.data.attachments[attachment as usize])
            }
            _ => None,
        };
        Slot { skeleton: self, index, pose, attachment }
    }

    #[inline]
    pub(super) fn for_each_piece_with(
        &self,
        PieceScratch { vertices, clipper }: &mut PieceScratch,
        mut visit: impl FnMut(Piece<'_>),
    ) {
        let mut clip: Option<ActiveClip> = None;
        for slot in self.slots() {
            if let Some(mapping) = slot.mapping() {
                slot.compute_world_vertices(Some(mapping), vertices);
                let piece =
                    Piece { slot, vertices, texels: &mapping.texels, triangles: slot.triangles(), is_clipped: false };
                visit(if clip.is_some() { clipper.clip(piece) } else { piece });
            } else if clip.is_none()
                && let Some(attachment) = slot.attachment
                && let AttachmentContent::Clipping { end, is_convex, is_inverse, .. } = attachment.content
            {
                slot.compute_world_vertices(None, vertices);
                clipper.start(vertices, is_convex, is_inverse);
                clip = Some(ActiveClip { end_slot: end });
                continue;
            }
            if clip.is_some_and(|clip| clip.end_slot == Some(slot.index)) {
                clip = None;
            }
        }
    }
}

/// The even-odd rule: a point is inside if a ray from it towards +x crosses an odd number of edges.
fn polygon_contains(polygon: &[Vec2], point: Vec2) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossings = edges.filter(|(a, b)| {
        let spans_ray = (a.y > point.y) != (b.y > point.y);
        spans_ray && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    });
    crossings.count() % 2 == 1
}

impl std::fmt::Debug for Slot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Slot").field(&self.data().name).field(&self.attachment()).finish()
    }
}
