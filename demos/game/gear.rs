//! The knight's equipment. Each part is a set of the Spine skeleton's slots, and each grade is one of its skins.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::Art;

const SKINS: [&str; 4] = ["LV1", "LV2", "LV3", "LV4"];

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Weapon,
    Helmet,
    Armor,
    Shield,
    Boots,
}

impl Part {
    pub const ALL: [Self; 5] = [Self::Weapon, Self::Helmet, Self::Armor, Self::Shield, Self::Boots];

    fn slots(self) -> &'static [&'static str] {
        match self {
            Self::Weapon => &["weapon"],
            Self::Helmet => &["helmet"],
            Self::Armor => &["armor", "cape"],
            Self::Shield => &["shield"],
            Self::Boots => &["boot-front", "boot-back"],
        }
    }

    /// Gives this part's slots of `skeleton` the skin of `grade`.
    pub fn apply_skin(self, skeleton: &SkeletonNode, grade: u8) -> Result<()> {
        for slot in self.slots() {
            skeleton.set_slot_skin(slot, SKINS[usize::from(grade)])?;
        }
        Ok(())
    }

    /// Adds an icon of this part, `size` points across. The icon is a knight skeleton whose other slots are hidden.
    pub fn add_icon(self, art: &Art, parent: &SceneNode, grade: u8, size: f32) -> Result<()> {
        let icon = parent.add_skeleton(&art.knight);
        self.apply_skin(&icon, grade)?;
        for slot in art.knight.slots().iter().filter(|slot| !self.slots().contains(&slot.name())) {
            icon.set_attachment(slot.name(), None)?;
        }
        if let Some(bounds) = icon.with(Skeleton::bounds)? {
            let scale = size / bounds.width.max(bounds.height);
            icon.set_scale([scale, scale]);
            icon.set_position(-bounds.center() * scale);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Gear {
    pub name: &'static str,
    pub part: Part,
    pub grade: u8,
}

impl Gear {
    pub const fn new(name: &'static str, part: Part, grade: u8) -> Self {
        Self { name, part, grade }
    }
}

/// The grade of each equipped part, and the knight's stats that follow from them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Outfit([u8; Part::ALL.len()]);

impl Outfit {
    pub fn grade(self, part: Part) -> u8 {
        self.0[part as usize]
    }

    pub fn equip(&mut self, gear: Gear) {
        self.0[gear.part as usize] = gear.grade;
    }

    pub fn damage(self) -> u32 {
        1 + u32::from(self.grade(Part::Weapon))
    }

    pub fn max_hearts(self) -> u32 {
        4 + u32::from(self.grade(Part::Helmet) + self.grade(Part::Armor)).div_ceil(2)
    }

    /// How long the knight is invulnerable after he is hurt.
    pub fn invulnerability_ms(self) -> u64 {
        1000 + 200 * u64::from(self.grade(Part::Shield))
    }

    /// The knight's walking speed, in units a second.
    pub fn speed(self) -> f32 {
        5.0 + 0.5 * f32::from(self.grade(Part::Boots))
    }
}
