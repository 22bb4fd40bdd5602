//! The skins that one skeleton uses, which decide its attachments and its active bones and constraints.

use std::collections::BTreeMap;

use super::Skeleton;
use super::atlas::Packing;
use super::data::{ConstraintSettings, PlaceholderId, RegionMapping, SkeletonContent};
use super::skeleton::SkeletonState;
use crate::base::{Error, ErrorKind, Handle, Rect, Result};
use crate::sprite::SpriteFrame;

#[derive(Clone, Default)]
pub(super) struct SkinState {
    /// The skins of the whole skeleton. Later ones take precedence.
    skins: Vec<usize>,
    /// For some slots, a skin that the slot consults before the skeleton's skins.
    slot_skins: BTreeMap<usize, usize>,
    /// Sorted by attachment.
    pub(super) replacements: Vec<Replacement>,
    /// Indexed by bone. An inactive bone is not posed, and its slots draw nothing.
    pub(super) active_bones: Vec<bool>,
    /// Indexed by constraint.
    pub(super) active_constraints: Vec<bool>,
}

/// A sprite frame that is drawn instead of an attachment's atlas region.
#[derive(Clone)]
pub(super) struct Replacement {
    pub(super) attachment: usize,
    /// The frame's texels. `Skeleton::pictures` has the frame itself.
    pub(super) region: Rect,
    pub(super) mapping: RegionMapping,
}

impl SkinState {
    /// The attachment for a slot's placeholder. The setup pose, timelines and `set_attachment` all go through here.
    pub(super) fn find(&self, data: &SkeletonContent, slot: usize, placeholder: PlaceholderId) -> Option<usize> {
        let slot_skin = self.slot_skins.get(&slot).copied().into_iter();
        let mut skins = slot_skin.chain(self.skins.iter().rev().copied()).chain(data.default_skin);
        skins.find_map(|skin| data.skins[skin].attachments.get(&placeholder)).copied()
    }

    /// Where the replacement of an attachment is, or else where it belongs.
    #[inline]
    pub(super) fn find_replacement(&self, attachment: usize) -> Result<usize, usize> {
        self.replacements.binary_search_by_key(&attachment, |replacement| replacement.attachment)
    }

    #[inline]
    pub(super) fn is_slot_active(&self, data: &SkeletonContent, slot: usize) -> bool {
        self.active_bones[data.slots[slot].bone]
    }

    /// Works out which bones and constraints are active with the skins in use.
    fn update_active(&mut self, data: &SkeletonContent) {
        let mut skins_in_use: Vec<_> = self.skins.iter().chain(self.slot_skins.values()).copied().collect();
        skins_in_use.sort_unstable();
        skins_in_use.dedup();
        let mut active_bones = vec![false; data.bones.len()];
        let mut is_in_skin = vec![false; data.constraints.len()];
        for skin in skins_in_use {
            for &skin_bone in &data.skins[skin].bones {
                let mut next = Some(skin_bone);
                while let Some(bone) = next.filter(|&bone| !active_bones[bone]) {
                    active_bones[bone] = true;
                    next = data.bones[bone].parent;
                }
            }
            for &constraint in &data.skins[skin].constraints {
                is_in_skin[constraint] = true;
            }
        }
        for (is_active, bone) in active_bones.iter_mut().zip(&data.bones) {
            *is_active |= !bone.skin_required;
        }
        let active_constraints = data.constraints.iter().enumerate().map(|(index, constraint)| {
            let input_bone = match &constraint.settings {
                ConstraintSettings::Ik { target, .. } => Some(*target),
                ConstraintSettings::Transform(transform) => Some(transform.source),
                ConstraintSettings::Path(path) => Some(data.slots[path.slot].bone),
                ConstraintSettings::Physics(_) => constraint.bones.first().copied(),
                ConstraintSettings::Slider(slider) => slider.bone_input.as_ref().map(|input| input.bone),
            };
            input_bone.is_none_or(|bone| active_bones[bone]) && (!constraint.skin_required || is_in_skin[index])
        });
        self.active_constraints = active_constraints.collect();
        self.active_bones = active_bones;
    }
}

/// An attachment is looked up in its slot's own skin, then in the skeleton's skins, and then in the default skin. Each
/// of these calls takes effect at once, and changes only this skeleton.
///
/// # Errors
/// The skeleton has no skin, slot or attachment of the given name. Nothing is then changed.
impl Skeleton {
    /// Uses one skin, in place of the skeleton's earlier skins.
    pub fn set_skin(&mut self, skin: &str) -> Result<()> {
        self.set_skins(&[skin])
    }

    /// Combines several skins, of which later ones take precedence. With none, only the default skin is used.
    #[doc(alias = "addSkin")]
    pub fn set_skins(&mut self, skins: &[&str]) -> Result<()> {
        let state = self.state_mut();
        state.skin_state.skins = skins.iter().map(|skin| state.data.find_skin(skin)).collect::<Result<_>>()?;
        state.refresh_skins();
        Ok(())
    }

    /// Makes one slot look in `skin` first, whichever attachments animations key for it. `slot` is the name of a slot.
    /// If no slot has that name, it selects every slot whose setup attachment has that name.
    pub fn set_slot_skin(&mut self, slot: &str, skin: &str) -> Result<()> {
        let state = self.state_mut();
        let skin = state.data.find_skin(skin)?;
        state.change_slot_skin(slot, Some(skin))
    }

    /// Undoes [`set_slot_skin`](Self::set_slot_skin) for one slot.
    pub fn clear_slot_skin(&mut self, slot: &str) -> Result<()> {
        let state = self.state_mut();
        state.change_slot_skin(slot, None)
    }

    /// Undoes [`set_slot_skin`](Self::set_slot_skin) for all slots.
    pub fn clear_slot_skins(&mut self) {
        let state = self.state_mut();
        state.skin_state.slot_skins.clear();
        state.refresh_skins();
    }

    /// Makes a slot show the attachment that skins have under the name `key`, or nothing for `None`. This lasts until
    /// an animation keys the slot's attachment.
    pub fn set_attachment(&mut self, slot: &str, key: Option<&str>) -> Result<()> {
        let state = self.state_mut();
        let slot = state.data.find_slot(slot)?;
        let placeholder = key.map(|key| state.data.find_placeholder(slot, key)).transpose()?;
        state.pose.set_placeholder(slot, placeholder, &state.data, &state.skin_state);
        state.solve();
        Ok(())
    }

    /// Draws `frame` instead of the atlas region of a region or mesh attachment, stretched to the attachment's shape.
    /// The attachment is the one that the skins in use have under the name `key`. `None` restores its atlas region.
    pub fn set_picture(&mut self, slot: &str, key: &str, frame: Option<&Handle<SpriteFrame>>) -> Result<()> {
        let data = &*self.data.content;
        let slot = data.find_slot(slot)?;
        let found = self.state.skin_state.find(data, slot, data.find_placeholder(slot, key)?);
        let Some(attachment) = found.filter(|&index| data.attachments[index].content.appearance().is_some()) else {
            let cause = format!("{key:?} is no region or mesh of the skins that are worn");
            return Err(Error::new(ErrorKind::NotFound, cause).in_file(&data.file));
        };
        let replacement = frame.map(|frame| Replacement {
            attachment,
            region: frame.shape().region(),
            mapping: data.attachments[attachment].content.map_to_region(Packing::of_frame(frame.shape())),
        });
        let found = self.state.skin_state.find_replacement(attachment);
        let (Ok(index) | Err(index)) = found;
        let replaced = index..index + usize::from(found.is_ok());
        self.state_mut().skin_state.replacements.splice(replaced.clone(), replacement);
        self.pictures.splice(replaced, frame.cloned());
        Ok(())
    }
}

impl SkeletonState {
    fn change_slot_skin(&mut self, name: &str, skin: Option<usize>) -> Result<()> {
        for slot in self.slots_named(name)? {
            match skin {
                Some(skin) => self.skin_state.slot_skins.insert(slot, skin),
                None => self.skin_state.slot_skins.remove(&slot),
            };
        }
        self.refresh_skins();
        Ok(())
    }

    /// The slot called `name`, or else all the slots whose setup attachment is called so.
    fn slots_named(&self, name: &str) -> Result<Vec<usize>> {
        let no_such_slot = match self.data.find_slot(name) {
            Ok(slot) => return Ok(vec![slot]),
            Err(error) => error,
        };
        let has_setup_attachment = |&index: &usize| {
            let slot = &self.data.slots[index];
            slot.placeholders.get(name).is_some_and(|&placeholder| slot.setup_placeholder == Some(placeholder))
        };
        let slots: Vec<_> = (0..self.data.slots.len()).filter(has_setup_attachment).collect();
        if slots.is_empty() { Err(no_such_slot) } else { Ok(slots) }
    }

    /// Updates everything that depends on the skins in use.
    pub(super) fn refresh_skins(&mut self) {
        self.skin_state.update_active(&self.data);
        self.pose.resolve_attachments(&self.data, &self.skin_state);
        self.solver.rebuild_update_order(&self.data, &self.skin_state);
        self.solve();
    }
}
