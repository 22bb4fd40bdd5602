//! An enemy, which is a slime or a wisp: its nodes, its animators and its health.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, pop_in};
use super::hop::{Hop, HopSettings};
use super::level::Level;
use super::weave::Weave;
use super::{horizontal_offset, normalize_or_zero};

/// An enemy does no damage for this long after it spawns.
const SPAWN_GRACE_MS: u64 = 1100;
/// An enemy does no damage for this long after it is knocked back.
const STUN_MS: u64 = 400;

/// The settings that all enemies of one type share.
pub struct EnemyType {
    pub name: &'static str,
    pub color: Color,
    pub radius: f32,
    pub health: u32,
    /// How the enemy hops. `None` for one that flies.
    pub hop_settings: Option<HopSettings>,
    /// The enemies that spawn when this one is defeated.
    pub offspring: &'static [&'static EnemyType],
}

impl EnemyType {
    pub fn is_king(&self) -> bool {
        self.name == super::waves::KING.name
    }
}

pub struct Enemy {
    pub enemy_type: &'static EnemyType,
    pub node: SceneNode,
    pub health: u32,
    model: MeshNode,
    motion: Animator,
    harmless_until_ms: u64,
}

impl Enemy {
    /// Spawns an enemy. A slime falls from `position` to the ground and chases `target`. A wisp flies around
    /// `position`.
    pub fn new(art: &Art, level: &Level, enemy_type: &'static EnemyType, position: Vec3, target: &SceneNode) -> Self {
        let &EnemyType { color, radius, .. } = enemy_type;
        let node = level.stage.add_empty();
        node.set_name(enemy_type.name);
        node.set_position(position);
        pop_in(&node, 0);

        let body = node.add_empty();
        body.set_rotation([0.0, 180.0, 0.0]);
        let model = body.add_mesh(if enemy_type.is_king() { &art.crowned_slime } else { &art.slime });
        model.set_scale([radius; 3]);
        model.edit_materials(|materials| {
            materials[0] = materials[0].clone().with_color(color).with_emissive(color * 0.2)
        });

        let motion = match enemy_type.hop_settings {
            // A random extra rest keeps the slimes from hopping in step.
            Some(hop_settings) => Animator::new(Hop::new(
                target,
                HopSettings { rest_ms: hop_settings.rest_ms + art.random.index(300) as u64, ..hop_settings },
            )),
            None => Animator::new(Weave { center: position, phase: art.random.fraction() }),
        };
        node.add_animator(&motion);
        if enemy_type.hop_settings.is_some() {
            let collision = CollisionResponse::new(&level.walls, [radius; 3]).with_offset([0.0, -radius, 0.0]);
            node.add_animator(collision.with_gravity([0.0, -24.0, 0.0]).with_step_height(0.45));
        } else {
            add_trail(art, &body, color);
        }
        let harmless_until_ms = node.own_time_ms() + SPAWN_GRACE_MS;
        Self { enemy_type, node, health: enemy_type.health, model, motion, harmless_until_ms }
    }

    /// The centre of the enemy's body in the world, which is above the node during a jump.
    pub fn center(&self) -> Vec3 {
        self.model.absolute_position() + vec3(0.0, 0.7 * self.enemy_type.radius, 0.0)
    }

    pub fn is_harmful(&self) -> bool {
        self.node.own_time_ms() >= self.harmless_until_ms
    }

    /// Makes a slime jump by `displacement`, and then hop on the spot. It does nothing to a wisp.
    pub fn retreat(&self, displacement: Vec3) -> Result<()> {
        if self.enemy_type.hop_settings.is_none() {
            return Ok(());
        }
        self.motion.with_mut(|hop: &mut Hop| {
            hop.knock_back(&self.node, displacement);
            hop.stop_chasing();
        })
    }

    /// Takes `damage` and flashes white. A slime other than the king is also knocked back along `direction`.
    pub fn take_hit(&mut self, damage: u32, direction: Vec3) -> Result<()> {
        self.health = self.health.saturating_sub(damage);
        let color = self.enemy_type.color;
        self.model.add_animator(Action::tween(250, 1.0, 0.0, move |model, flash: f32| {
            model.edit_materials(|materials| materials[0].emissive = (color * 0.2).lerp(Color::WHITE, flash));
        }));
        if self.enemy_type.hop_settings.is_some() && !self.enemy_type.is_king() {
            self.harmless_until_ms = self.node.own_time_ms() + STUN_MS;
            self.motion
                .with_mut(|hop: &mut Hop| hop.knock_back(&self.node, direction * 1.3 / self.enemy_type.radius))?;
        }
        Ok(())
    }
}

/// Pushes overlapping slimes apart, because they all head for the same target.
pub fn separate(enemies: &[Enemy], seconds: f32) {
    let slimes = || enemies.iter().filter(|enemy| enemy.enemy_type.hop_settings.is_some());
    for (index, one) in slimes().enumerate() {
        for other in slimes().skip(index + 1) {
            let displacement = horizontal_offset(one.node.position(), other.node.position());
            let overlap = (one.enemy_type.radius + other.enemy_type.radius - displacement.magnitude()).max(0.0);
            let push = normalize_or_zero(displacement) * overlap * 4.0 * seconds;
            one.node.translate(-push);
            other.node.translate(push);
        }
    }
}

fn add_trail(art: &Art, body: &SceneNode, color: Color) {
    let trail = body.add_particle_system(
        ShapeEmitter::sphere([0.0, 0.3, -0.3], 0.2)
            .with_rate(30.0, 36.0)
            .with_speed(0.2, 0.7)
            .with_life_ms(500, 800)
            .with_size([0.7, 0.7], [1.2, 1.2])
            .with_color(color * 0.5, Color::rgb(0.1, 0.35, 0.6)),
    );
    trail.add_affector(ScaleAffector::new([-0.6, -0.6]));
    trail.add_affector(FadeAffector::new(Color::BLACK, 500));
    trail.set_material(art.glow.clone());
}
