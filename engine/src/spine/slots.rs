//! What a posed skeleton shows.

use super::bone::{angle, direction};
use super::clipping::Clipper;
use super::data::{Attachment, Body, Picture, SlotData};
use super::outfit::Replacement;
use super::pose::SlotPose;
use super::{AtlasPage, AttachmentKind, Skeleton};
use crate::base::{Color, IntoVec2, Rect, Vec2};

/// A slot of a posed skeleton. Points are in the skeleton's space, which is its node's own.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    skeleton: &'a Skeleton,
    index: usize,
    pose: &'a SlotPose,
    pub(super) attachment: Option<&'a Attachment>,
}

/// The triangles of one slot, as they are drawn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// Whose they are.
    pub slot: Slot<'a>,
    /// In the skeleton's space.
    pub vertices: &'a [Vec2],
    /// In pixels of the page, one for each vertex.
    pub texels: &'a [Vec2],
    /// Three indices each.
    pub triangles: &'a [u32],
    /// Whether these are what a clipping attachment has left of them.
    pub is_clipped: bool,
}

/// Memory that is kept from frame to frame.
#[derive(Default)]
pub(super) struct Scratch {
    vertices: Vec<Vec2>,
    clipper: Clipper,
}

impl<'a> Slot<'a> {
    /// How it was set up, with its name.
    pub fn data(&self) -> &'a SlotData {
        &self.skeleton.data.slots[self.index]
    }

    /// The name of what it shows, which may differ from the key that led to it, and what that is.
    pub fn attachment(&self) -> Option<(&'a str, AttachmentKind)> {
        self.attachment.map(|attachment| (&*attachment.name, attachment.body.kind()))
    }

    /// Its colour times its attachment's.
    #[inline]
    pub fn color(&self) -> Color {
        let [r, g, b, a, ..] = self.pose.colors.map(|channel| channel.clamp(0.0, 1.0));
        Color::rgba(r, g, b, a) * self.attachment.and_then(|it| it.body.look()).map_or(Color::WHITE, |look| look.color)
    }

    /// What its picture's black becomes, if it is tinted in two colours.
    #[inline]
    pub fn dark_color(&self) -> Option<Color> {
        let [.., r, g, b] = self.pose.colors;
        self.data().has_dark.then_some(Color::rgb(r, g, b))
    }

    /// The name of the atlas region of a region or a mesh, and that one's page.
    pub fn region(&self) -> Option<(&'a str, &'a AtlasPage)> {
        let atlas = &self.skeleton.data.atlas;
        self.frame().map(|frame| &atlas.regions[frame.0]).map(|region| (&*region.name, &atlas.pages[region.page]))
    }

    /// Its attachment's corners, vertices or one point, before any clipping.
    pub fn vertices(&self) -> Vec<Vec2> {
        let mut vertices = Vec::new();
        self.place(self.picture(), &mut vertices);
        vertices
    }

    /// Where its point attachment is, and the way that this faces in degrees anticlockwise; for a muzzle, say.
    #[doc(alias = "computeWorldPosition", alias = "computeWorldRotation")]
    pub fn point(&self) -> Option<(Vec2, f32)> {
        let Body::Point { position, degrees } = self.attachment?.body else { return None };
        let bone = &self.skeleton.rig.world[self.data().bone];
        Some((bone.apply(position), angle(bone.axes * direction(degrees))))
    }

    /// For each vertex of a region or a mesh, its pixel of the page.
    pub fn texels(&self) -> &'a [Vec2] {
        self.picture().map_or(&[], |picture| &picture.texels)
    }

    /// Three indices for each triangle of a region or a mesh.
    pub fn triangles(&self) -> &'a [u32] {
        self.attachment.map_or(&[], |attachment| attachment.body.triangles())
    }

    /// The place of its region in the atlas, and its picture.
    #[inline]
    pub(super) fn frame(&self) -> Option<&'a (usize, Picture)> {
        let look = self.attachment?.body.look()?;
        let frame = self.pose.frame.map_or(look.sequence.map_or(0, |sequence| sequence.setup), |frame| frame as usize);
        look.frames.get(frame).or(look.frames.last())
    }

    #[inline]
    pub(super) fn replacement(&self) -> Option<&'a Replacement> {
        self.skeleton.outfit.replacements.iter().find(|it| Some(it.attachment as u32) == self.pose.attachment)
    }

    #[inline]
    fn picture(&self) -> Option<&'a Picture> {
        self.frame().map(|frame| self.replacement().map_or(&frame.1, |replacement| &replacement.picture))
    }

    #[inline(always)]
    fn place(&self, picture: Option<&Picture>, vertices: &mut Vec<Vec2>) {
        let (bones, bone) = (&self.skeleton.rig.world, self.data().bone);
        vertices.clear();
        match self.attachment.map(|attachment| &attachment.body) {
            Some(Body::Region(..)) => picture
                .into_iter()
                .for_each(|it| vertices.extend(it.corners.iter().map(|&corner| bones[bone].apply(corner)))),
            Some(&Body::Point { position, .. }) => vertices.push(bones[bone].apply(position)),
            body => body
                .and_then(Body::points)
                .into_iter()
                .for_each(|it| it.place(bones, bone, &self.pose.deform, vertices)),
        }
    }
}

impl Skeleton {
    /// Its slots, from back to front.
    #[doc(alias = "drawOrder")]
    pub fn slots(&self) -> impl DoubleEndedIterator<Item = Slot<'_>> {
        let pose = self.shown();
        pose.order.iter().map(|&index| {
            let shown = pose.slots[index].attachment.filter(|_| self.outfit.shows_slot(&self.data, index));
            Slot {
                skeleton: self,
                index,
                pose: &pose.slots[index],
                attachment: shown.map(|it| &self.data.attachments[it as usize]),
            }
        })
    }

    /// The slot of this name.
    #[doc(alias = "findSlot")]
    pub fn slot(&self, name: &str) -> Option<Slot<'_>> {
        self.slots().find(|slot| slot.data().name == name)
    }

    /// Gives `take` all that is drawn, from back to front.
    pub fn for_each_piece(&self, take: impl FnMut(Piece<'_>)) {
        self.for_each_piece_with(&mut Scratch::default(), take);
    }

    /// The upright box around what is drawn now; `None` if nothing is.
    #[doc(alias = "getBounds")]
    pub fn bounds(&self) -> Option<Rect> {
        let mut points = Vec::new();
        self.for_each_piece(|piece| points.extend(piece.vertices));
        Rect::around(points)
    }

    /// The front-most slot whose bounding box attachment holds this point.
    #[doc(alias = "SkeletonBounds", alias = "containsPoint")]
    pub fn bounding_box_at(&self, point: impl IntoVec2) -> Option<Slot<'_>> {
        let point = point.into_vec2();
        self.slots().rev().filter(|slot| slot.attachment().is_some_and(|it| it.1 == AttachmentKind::BoundingBox)).find(
            |slot| {
                let corners = slot.vertices();
                let sides = corners
                    .iter()
                    .zip(corners.iter().cycle().skip(1))
                    .filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
                sides.filter(|(a, b)| point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)).count() % 2 == 1
            },
        )
    }

    #[inline]
    pub(super) fn for_each_piece_with(
        &self,
        Scratch { vertices, clipper }: &mut Scratch,
        mut take: impl FnMut(Piece<'_>),
    ) {
        // While a clip is in force: the slot after which it ends, if there is one.
        let mut clip: Option<Option<usize>> = None;
        for slot in self.slots() {
            if let Some(picture) = slot.picture() {
                slot.place(Some(picture), vertices);
                let piece =
                    Piece { slot, vertices, texels: &picture.texels, triangles: slot.triangles(), is_clipped: false };
                take(if clip.is_some() { clipper.clip(piece) } else { piece });
            } else if let Some(&Body::Clipping { end, is_convex, is_inverse, .. }) =
                slot.attachment.map(|it| &it.body).filter(|_| clip.is_none())
            {
                slot.place(None, vertices);
                clipper.start(vertices, is_convex, is_inverse);
                clip = Some(end);
                continue;
            }
            clip = clip.filter(|&end| end != Some(slot.index));
        }
    }
}

impl std::fmt::Debug for Slot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Slot").field(&self.data().name).field(&self.attachment()).finish()
    }
}
