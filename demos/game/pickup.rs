//! Pickups: coins, hearts and prizes that jump out of an enemy, hover, and wait to be collected.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, GOLD, bob};
use super::gear::Gear;

const JUMP_MS: u64 = 550;
/// A coin within this distance flies to the knight.
const COIN_RANGE: f32 = 4.5;
/// A flying coin's speed, in units a second.
const COIN_SPEED: f32 = 11.0;
const COLLECT_RADIUS: f32 = 1.1;

#[derive(Clone, Copy)]
pub enum Loot {
    Coin,
    Heart,
    Prize(Gear),
}

pub struct Pickup {
    pub loot: Loot,
    pub node: SceneNode,
    lands_ms: u64,
}

impl Pickup {
    pub fn new(art: &Art, stage: &SceneNode, loot: Loot, from: Vec3, to: Vec3) -> Result<Self> {
        let node = stage.add_empty();
        node.set_position(from);
        node.add_animator(Action::jump_to(JUMP_MS, to, 1.8, 1));
        let visual = Art::add_cutout(&node).add_empty();
        visual.add_animator(bob(22.0, 600));
        match loot {
            Loot::Coin => {
                let coin = art.add_sprite(&visual, "coin_0.png", [0.0, 45.0])?;
                coin.set_scale([1.4, 1.4]);
                coin.add_animator(Action::animate(&art.coin_spin).forever());
            }
            Loot::Heart => {
                node.set_name("heart");
                art.add_sprite(&visual, "heart.png", [0.0, 65.0])?.set_scale([1.6, 1.6]);
            }
            Loot::Prize(gear) => {
                node.set_name("prize");
                visual.set_position([0.0, 125.0]);
                let halo = visual.add_sprite(&SpriteFrame::whole(&art.scene.video_driver().texture("media/glow.png")?));
                halo.set_content_size([520.0, 520.0]);
                halo.set_blend_func(BlendFunc::ADDITIVE);
                halo.set_tint(GOLD);
                gear.part.add_icon(art, &visual, gear.grade, 200.0)?;
            }
        }
        Ok(Self { loot, lands_ms: node.own_time_ms() + JUMP_MS, node })
    }

    /// Moves a nearby coin towards the knight at `feet`, and returns whether he collects this pickup.
    pub fn update(&self, feet: Vec3, seconds: f32) -> bool {
        let to_knight = feet - self.node.position();
        let has_landed = self.node.own_time_ms() > self.lands_ms;
        let is_reached = to_knight.magnitude() < COLLECT_RADIUS;
        if has_landed && !is_reached && matches!(self.loot, Loot::Coin) && to_knight.magnitude() < COIN_RANGE {
            self.node.translate(to_knight.normalize_to(COIN_SPEED * seconds));
        }
        has_landed && is_reached
    }
}
