//! All that animations change. It lasts from frame to frame, so only what a timeline touches is written.

use super::bone::Local;
use super::data::{Dials, KeyId, SkeletonData};
use super::outfit::Outfit;

#[derive(Clone, Default)]
pub(super) struct Pose {
    pub(super) bones: Vec<Local>,
    pub(super) slots: Vec<SlotPose>,
    /// Slots from back to front.
    pub(super) order: Vec<usize>,
    pub(super) dials: Vec<Dials>,
}

#[derive(Clone, Default)]
pub(super) struct SlotPose {
    /// What is asked for. Timelines set this, and never an attachment, so that the outfit decides what shows.
    pub(super) key: Option<KeyId>,
    pub(super) attachment: Option<u32>,
    pub(super) colors: [f32; 7],
    /// Of its attachment's sequence; `None` for the setup frame.
    pub(super) frame: Option<u32>,
    /// Empty, or as many numbers as its attachment takes.
    pub(super) deform: Vec<f32>,
}

impl Pose {
    pub(super) fn setup(data: &SkeletonData, outfit: &Outfit) -> Self {
        let slots =
            data.slots.iter().map(|slot| SlotPose { key: slot.key, colors: slot.colors, ..SlotPose::default() });
        let mut pose = Self {
            bones: data.bones.iter().map(|bone| bone.setup).collect(),
            slots: slots.collect(),
            order: (0..data.slots.len()).collect(),
            dials: data.constraints.iter().map(|constraint| constraint.setup).collect(),
        };
        pose.dress(data, outfit);
        pose
    }

    /// Looks every slot's key up again.
    pub(super) fn dress(&mut self, data: &SkeletonData, outfit: &Outfit) {
        self.slots.iter_mut().enumerate().for_each(|(index, slot)| slot.look_up(index, data, outfit));
    }

    #[inline]
    pub(super) fn set_key(&mut self, slot: usize, key: Option<KeyId>, data: &SkeletonData, outfit: &Outfit) {
        if std::mem::replace(&mut self.slots[slot].key, key) != key {
            self.slots[slot].look_up(slot, data, outfit);
        }
    }

    /// As `clone_from`, but it keeps the slots' memory too.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.bones.clone_from(&other.bones);
        self.order.clone_from(&other.order);
        self.dials.clone_from(&other.dials);
        self.slots.resize_with(other.slots.len(), SlotPose::default);
        for (own, other) in self.slots.iter_mut().zip(&other.slots) {
            own.deform.clone_from(&other.deform);
            *own = SlotPose { deform: std::mem::take(&mut own.deform), ..*other };
        }
    }
}

impl SlotPose {
    fn look_up(&mut self, slot: usize, data: &SkeletonData, outfit: &Outfit) {
        let found = self.key.and_then(|key| outfit.find(data, slot, key)).map(|index| index as u32);
        let before = std::mem::replace(&mut self.attachment, found);
        if before != found {
            self.frame = None;
            let leader = |attachment: Option<u32>| attachment.map(|index| data.attachments[index as usize].leader);
            if !data.rules.linked_meshes_keep_deforms || leader(before) != leader(found) {
                self.deform.clear();
            }
        }
    }
}
