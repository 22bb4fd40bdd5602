//! A skeleton's pose: everything that timelines can change.
//!
//! The pose persists from frame to frame, so a property that no timeline keys keeps its value.

use super::bone::LocalTransform;
use super::data::{ConstraintPose, PlaceholderId, SkeletonContent};
use super::skins::SkinState;

#[derive(Clone, Default)]
pub(super) struct Pose {
    pub(super) bones: Vec<LocalTransform>,
    pub(super) slots: Vec<SlotPose>,
    /// Slot indices, from back to front.
    pub(super) draw_order: Vec<usize>,
    pub(super) constraints: Vec<ConstraintPose>,
}

#[derive(Clone, Default)]
pub(super) struct SlotPose {
    /// Timelines set the placeholder and never the attachment, so that the skins decide what shows.
    pub(super) placeholder: Option<PlaceholderId>,
    /// The index of the attachment that the skins have for `placeholder`.
    pub(super) attachment: Option<u32>,
    /// Laid out as `SlotData::colors`.
    pub(super) colors: [f32; 7],
    /// The frame of the attachment's sequence. `None` for its setup frame.
    pub(super) frame: Option<u32>,
    /// Vertex offsets: either none, or `Vertices::deform_len` of them.
    pub(super) deform: Vec<f32>,
}

impl Pose {
    pub(super) fn setup(data: &SkeletonContent, skin_state: &SkinState) -> Self {
        let slots = data.slots.iter().map(|slot| SlotPose {
            placeholder: slot.setup_placeholder,
            colors: slot.colors,
            ..SlotPose::default()
        });
        let mut pose = Self {
            bones: data.bones.iter().map(|bone| bone.setup).collect(),
            slots: slots.collect(),
            draw_order: (0..data.slots.len()).collect(),
            constraints: data.constraints.iter().map(|constraint| constraint.setup).collect(),
        };
        pose.resolve_attachments(data, skin_state);
        pose
    }

    /// Looks up every slot's placeholder again. Call this after the skins have changed.
    pub(super) fn resolve_attachments(&mut self, data: &SkeletonContent, skin_state: &SkinState) {
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.resolve_attachment(index, data, skin_state);
        }
    }

    #[inline]
    pub(super) fn set_placeholder(
        &mut self,
        slot: usize,
        placeholder: Option<PlaceholderId>,
        data: &SkeletonContent,
        skin_state: &SkinState,
    ) {
        if std::mem::replace(&mut self.slots[slot].placeholder, placeholder) != placeholder {
            self.slots[slot].resolve_attachment(slot, data, skin_state);
        }
    }

    /// As `clone_from`, but this also reuses the memory of each slot's deform.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let Self { bones, slots, draw_order, constraints } = other;
        self.bones.clone_from(bones);
        self.draw_order.clone_from(draw_order);
        self.constraints.clone_from(constraints);
        self.slots.resize_with(slots.len(), SlotPose::default);
        for (slot, other) in self.slots.iter_mut().zip(slots) {
            slot.deform.clone_from(&other.deform);
            *slot = SlotPose { deform: std::mem::take(&mut slot.deform), ..*other };
        }
    }
}

impl SlotPose {
    /// Finds the attachment for the slot's placeholder. A change of attachment resets the sequence and, usually, the
    /// deform.
    fn resolve_attachment(&mut self, slot: usize, data: &SkeletonContent, skin_state: &SkinState) {
        let found =
            self.placeholder.and_then(|placeholder| skin_state.find(data, slot, placeholder)).map(|index| index as u32);
        let previous = std::mem::replace(&mut self.attachment, found);
        if previous != found {
            self.frame = None;
            let timeline_source =
                |attachment: Option<u32>| attachment.map(|index| data.attachments[index as usize].timeline_source);
            if !data.rules.linked_meshes_keep_deforms || timeline_source(previous) != timeline_source(found) {
                self.deform.clear();
            }
        }
    }
}
