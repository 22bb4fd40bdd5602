//! Things that leap out, hover, and wait to be collected.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, GOLD, bob};
use super::gear::Gear;

const LEAP_MS: u64 = 550;
/// Coins fly to the knight from this far away, at this many units a second.
const COIN_RANGE: f32 = 4.5;
const COIN_SPEED: f32 = 11.0;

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
        node.add_animator(Action::jump_to(LEAP_MS, to, 1.8, 1));
        let picture = Art::add_cutout(&node).add_empty();
        picture.add_animator(bob(22.0, 600));
        match loot {
            Loot::Coin => {
                let coin = art.add_sprite(&picture, "coin_0.png", [0.0, 45.0])?;
                coin.set_scale([1.4, 1.4]);
                coin.add_animator(Action::animate(&art.coin_spin).forever());
            }
            Loot::Heart => {
                node.set_name("heart");
                art.add_sprite(&picture, "heart.png", [0.0, 65.0])?.set_scale([1.6, 1.6]);
            }
            Loot::Prize(gear) => {
                node.set_name("prize");
                picture.set_position([0.0, 125.0]);
                let halo =
                    picture.add_sprite(&SpriteFrame::whole(&art.scene.video_driver().texture("media/glow.png")?));
                halo.set_content_size([520.0, 520.0]);
                halo.set_blend_func(BlendFunc::ADDITIVE);
                halo.set_tint(GOLD);
                gear.part.add_icon(art, &picture, gear.grade, 200.0)?;
            }
        }
        Ok(Self { loot, lands_ms: node.own_time_ms() + LEAP_MS, node })
    }

    /// Returns whether a knight who stands at `feet` has it.
    pub fn update(&self, feet: Vec3, seconds: f32) -> bool {
        let (way, has_landed) = (feet - self.node.position(), self.node.own_time_ms() > self.lands_ms);
        let is_reached = way.magnitude() < 1.1;
        if has_landed && !is_reached && matches!(self.loot, Loot::Coin) && way.magnitude() < COIN_RANGE {
            self.node.translate(way.normalize_to(COIN_SPEED * seconds));
        }
        has_landed && is_reached
    }
}
