//! What the knight can wear. Each part is some slots of the skeleton, and each grade is one of its skins.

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

    pub fn dress(self, skeleton: &SkeletonNode, grade: u8) -> Result<()> {
        self.slots().iter().try_for_each(|slot| skeleton.set_slot_skin(slot, SKINS[usize::from(grade)]))
    }

    /// A picture of it, `size` points across: a knight of whom nothing else is shown.
    pub fn add_icon(self, art: &Art, parent: &SceneNode, grade: u8, size: f32) -> Result<()> {
        let icon = parent.add_skeleton(&art.knight);
        self.dress(&icon, grade)?;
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

/// The grade of each part, and what that is good for.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Outfit([u8; Part::ALL.len()]);

impl Outfit {
    pub fn grade(self, part: Part) -> u8 {
        self.0[part as usize]
    }

    pub fn put_on(&mut self, gear: Gear) {
        self.0[gear.part as usize] = gear.grade;
    }

    pub fn damage(self) -> u32 {
        1 + u32::from(self.grade(Part::Weapon))
    }

    pub fn most_hearts(self) -> u32 {
        4 + u32::from(self.grade(Part::Helmet) + self.grade(Part::Armor)).div_ceil(2)
    }

    /// How long he is safe after he is hurt.
    pub fn grace_ms(self) -> u64 {
        1000 + 200 * u64::from(self.grade(Part::Shield))
    }

    /// In units a second.
    pub fn speed(self) -> f32 {
        5.0 + 0.5 * f32::from(self.grade(Part::Boots))
    }
}
