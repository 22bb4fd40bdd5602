//! The game's balance data: the enemy types, and the enemies and prizes of each wave.

use marshlight::prelude::*;

use super::enemy::EnemyType;
use super::gear::{Gear, Part};
use super::hop::HopSettings;

pub const SLIME: EnemyType = EnemyType {
    name: "slime",
    color: Color::rgb8(186, 112, 255),
    radius: 0.6,
    health: 2,
    hop_settings: Some(HopSettings { rest_ms: 650, air_ms: 450, length: 2.6, height: 0.8 }),
    offspring: &[],
};

pub const DARTER: EnemyType = EnemyType {
    name: "darter",
    color: Color::rgb8(255, 140, 50),
    radius: 0.5,
    health: 4,
    hop_settings: Some(HopSettings { rest_ms: 620, air_ms: 380, length: 5.0, height: 0.5 }),
    offspring: &[],
};

pub const BRUTE: EnemyType = EnemyType {
    name: "brute",
    color: Color::rgb8(255, 84, 130),
    radius: 0.95,
    health: 9,
    hop_settings: Some(HopSettings { rest_ms: 800, air_ms: 600, length: 3.8, height: 1.4 }),
    offspring: &[&SLIME, &SLIME],
};

pub const WISP: EnemyType = EnemyType {
    name: "wisp",
    color: Color::rgb8(110, 255, 210),
    radius: 0.4,
    health: 1,
    hop_settings: None,
    offspring: &[],
};

pub const KING: EnemyType = EnemyType {
    name: "king",
    color: Color::rgb8(84, 140, 255),
    radius: 1.6,
    health: 56,
    hop_settings: Some(HopSettings { rest_ms: 1100, air_ms: 900, length: 6.0, height: 3.2 }),
    offspring: &[&BRUTE, &DARTER, &DARTER],
};

pub struct Wave {
    pub enemies: &'static [&'static EnemyType],
    pub prizes: &'static [Gear],
}

/// One wave for each fire. The nth fire that is lit starts the nth wave, whichever brazier it is in.
pub const WAVES: [Wave; 6] = [
    Wave {
        enemies: &[&SLIME, &SLIME, &SLIME],
        prizes: &[Gear::new("Steel sword", Part::Weapon, 1), Gear::new("Plumed helm", Part::Helmet, 1)],
    },
    Wave {
        enemies: &[&SLIME, &SLIME, &SLIME, &SLIME, &DARTER, &WISP],
        prizes: &[Gear::new("Steel plate", Part::Armor, 1), Gear::new("Steel boots", Part::Boots, 1)],
    },
    Wave {
        enemies: &[&BRUTE, &SLIME, &SLIME, &DARTER, &WISP, &WISP],
        prizes: &[Gear::new("Crimson axe", Part::Weapon, 2), Gear::new("Spiked shield", Part::Shield, 2)],
    },
    Wave {
        enemies: &[&DARTER, &DARTER, &DARTER, &DARTER, &BRUTE, &WISP, &WISP],
        prizes: &[Gear::new("Horned helm", Part::Helmet, 2), Gear::new("Winged boots", Part::Boots, 3)],
    },
    Wave {
        enemies: &[&BRUTE, &BRUTE, &DARTER, &DARTER, &WISP, &WISP, &WISP],
        prizes: &[Gear::new("Moon blade", Part::Weapon, 3), Gear::new("Golden plate", Part::Armor, 3)],
    },
    Wave {
        enemies: &[&KING, &SLIME, &SLIME, &WISP, &WISP],
        prizes: &[Gear::new("The crown", Part::Helmet, 3), Gear::new("Sun shield", Part::Shield, 3)],
    },
];
