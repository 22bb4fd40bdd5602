//! Which skins one skeleton wears, and what follows from that.

use super::Skeleton;
use super::atlas::Packing;
use super::data::{Action, KeyId, Picture, SkeletonData};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::sprite::SpriteFrame;

#[derive(Clone, Default)]
pub(super) struct Outfit {
    /// Later ones win.
    skins: Vec<usize>,
    /// Slots, and their own skins.
    slot_skins: Vec<(usize, usize)>,
    pub(super) replacements: Vec<Replacement>,
    pub(super) active_bones: Vec<bool>,
    pub(super) active_constraints: Vec<bool>,
}

/// A sprite frame that stands in for an attachment's picture.
#[derive(Clone)]
pub(super) struct Replacement {
    pub(super) attachment: usize,
    pub(super) frame: Handle<SpriteFrame>,
    pub(super) picture: Picture,
}

impl Outfit {
    /// The one look-up, which the setup pose, timelines and code all go through.
    pub(super) fn find(&self, data: &SkeletonData, slot: usize, key: KeyId) -> Option<usize> {
        let own = self.slot_skins.iter().filter(|entry| entry.0 == slot).map(|entry| entry.1);
        let mut skins = own.chain(self.skins.iter().rev().copied()).chain(data.default_skin);
        skins.find_map(|skin| data.skins[skin].attachments.get(&key)).copied()
    }

    #[inline]
    pub(super) fn shows_slot(&self, data: &SkeletonData, slot: usize) -> bool {
        self.active_bones[data.slots[slot].bone]
    }

    /// Finds the bones and constraints that these skins bring to life.
    pub(super) fn activate(&mut self, data: &SkeletonData) {
        let worn =
            || self.skins.iter().chain(self.slot_skins.iter().map(|entry| &entry.1)).map(|&skin| &data.skins[skin]);
        let mut bones: Vec<_> = data.bones.iter().map(|bone| !bone.needs_skin).collect();
        for &listed in worn().flat_map(|skin| &skin.bones) {
            std::iter::successors(Some(listed), |&bone| data.bones[bone].parent).for_each(|bone| bones[bone] = true);
        }
        let constraints = data.constraints.iter().enumerate().map(|(index, constraint)| {
            let input = match &constraint.action {
                Action::Ik { target, .. } => Some(*target),
                Action::Transform(transform) => Some(transform.source),
                Action::Path(path) => Some(data.slots[path.slot].bone),
                Action::Physics(_) => constraint.bones.first().copied(),
                Action::Slider(slider) => slider.knob.as_ref().map(|knob| knob.bone),
            };
            input.is_none_or(|bone| bones[bone])
                && (!constraint.needs_skin || worn().any(|skin| skin.constraints.contains(&index)))
        });
        self.active_constraints = constraints.collect();
        self.active_bones = bones;
    }
}

/// An attachment is looked for in its slot's own skin, then in the skeleton's skins, then in the default skin. Each of
/// these calls shows at once, and changes only this skeleton.
///
/// # Errors
/// A name is not the skeleton's. Nothing is then changed.
impl Skeleton {
    /// Wears one skin.
    pub fn set_skin(&mut self, skin: &str) -> Result<()> {
        self.set_skins(&[skin])
    }

    /// Wears several skins, of which later ones win, or with none only the default skin.
    #[doc(alias = "addSkin")]
    pub fn set_skins(&mut self, skins: &[&str]) -> Result<()> {
        self.outfit.skins = skins.iter().map(|skin| self.data.find_skin(skin)).collect::<Result<_>>()?;
        self.dress();
        Ok(())
    }

    /// Has one slot look in `skin` first, whatever attachments animations key for it. `slot` is a slot's name or, if
    /// none has that, the name of the setup attachment of one or more.
    pub fn set_slot_skin(&mut self, slot: &str, skin: &str) -> Result<()> {
        self.data.find_skin(skin).and_then(|skin| self.change_slot_skin(slot, Some(skin)))
    }

    /// Undoes [`set_slot_skin`](Self::set_slot_skin) for one slot.
    pub fn clear_slot_skin(&mut self, slot: &str) -> Result<()> {
        self.change_slot_skin(slot, None)
    }

    /// Undoes it for all slots.
    pub fn clear_slot_skins(&mut self) {
        self.outfit.slot_skins.clear();
        self.dress();
    }

    /// Has a slot show the attachment that skins have under `key`, or nothing, until an animation keys the slot.
    pub fn set_attachment(&mut self, slot: &str, key: Option<&str>) -> Result<()> {
        let slot = self.data.find_slot(slot)?;
        let key = key.map(|key| self.data.find_key(slot, key)).transpose()?;
        self.pose.set_key(slot, key, &self.data, &self.outfit);
        self.solve();
        Ok(())
    }

    /// Draws `frame` in place of the picture of the region or mesh that `key` leads to now, stretched to its shape.
    /// `None` brings its own back.
    pub fn set_picture(&mut self, slot: &str, key: &str, frame: Option<&Handle<SpriteFrame>>) -> Result<()> {
        let (data, slot) = (&*self.data, self.data.find_slot(slot)?);
        let attachment = self
            .outfit
            .find(data, slot, data.find_key(slot, key)?)
            .filter(|&it| data.attachments[it].body.look().is_some());
        let attachment = attachment.ok_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("{key:?} is no region or mesh of the skins that are worn"))
                .in_file(&data.file)
        })?;
        let fit =
            |frame: &Handle<SpriteFrame>| data.attachments[attachment].body.fitted_to(Packing::of_frame(frame.shape()));
        self.outfit.replacements.retain(|replacement| replacement.attachment != attachment);
        self.outfit.replacements.extend(frame.map(|frame| Replacement {
            attachment,
            frame: frame.grab(),
            picture: fit(frame),
        }));
        Ok(())
    }

    fn change_slot_skin(&mut self, name: &str, skin: Option<usize>) -> Result<()> {
        let slots = self.data.find_slot(name).map(|slot| vec![slot]).or_else(|error| {
            let wearers = self
                .data
                .slots
                .iter()
                .zip(0..)
                .filter(|(slot, _)| slot.key.is_some_and(|key| slot.keys.get(name) == Some(&key)));
            Some(wearers.map(|(_, index)| index).collect::<Vec<_>>()).filter(|slots| !slots.is_empty()).ok_or(error)
        })?;
        self.outfit.slot_skins.retain(|entry| !slots.contains(&entry.0));
        self.outfit.slot_skins.extend(slots.into_iter().filter_map(|slot| Some((slot, skin?))));
        self.dress();
        Ok(())
    }

    pub(super) fn dress(&mut self) {
        self.outfit.activate(&self.data);
        self.pose.dress(&self.data, &self.outfit);
        self.rig.plan(&self.data, &self.outfit);
        self.solve();
    }
}
