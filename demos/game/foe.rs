//! A slime or a wisp: its nodes, its animators and its health.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, pop_in};
use super::hop::{Gait, Hop};
use super::level::Level;
use super::weave::Weave;
use super::{heading, way_between};

/// A foe does no harm for this long after it appears, and after it is struck.
const ARRIVING_MS: u64 = 1100;
const REELING_MS: u64 = 400;

pub struct Breed {
    pub name: &'static str,
    pub color: Color,
    pub radius: f32,
    pub health: u32,
    /// With none it flies.
    pub gait: Option<Gait>,
    /// What it bursts into.
    pub offspring: &'static [&'static Breed],
}

impl Breed {
    pub fn is_king(&self) -> bool {
        self.name == super::waves::KING.name
    }
}

pub struct Foe {
    pub breed: &'static Breed,
    pub node: SceneNode,
    pub health: u32,
    jelly: MeshNode,
    motion: Animator,
    harmless_until_ms: u64,
}

impl Foe {
    /// A slime falls from `position` to the ground. A wisp weaves round it.
    pub fn new(art: &Art, level: &Level, breed: &'static Breed, position: Vec3, prey: &SceneNode) -> Self {
        let &Breed { color, radius, .. } = breed;
        let node = level.stage.add_empty();
        node.set_name(breed.name);
        node.set_position(position);
        pop_in(&node, 0);

        let body = node.add_empty();
        body.set_rotation([0.0, 180.0, 0.0]);
        let jelly = body.add_mesh(if breed.is_king() { &art.crowned_slime } else { &art.slime });
        jelly.set_scale([radius; 3]);
        jelly.edit_materials(|materials| {
            materials[0] = materials[0].clone().with_color(color).with_emissive(color * 0.2)
        });

        let motion = match breed.gait {
            // Each has a rhythm of its own.
            Some(gait) => {
                Animator::new(Hop::new(prey, Gait { rest_ms: gait.rest_ms + art.random.index(300) as u64, ..gait }))
            }
            None => Animator::new(Weave { middle: position, phase: art.random.fraction() }),
        };
        node.add_animator(&motion);
        if breed.gait.is_some() {
            let collision = CollisionResponse::new(&level.walls, [radius; 3]).with_offset([0.0, -radius, 0.0]);
            node.add_animator(collision.with_gravity([0.0, -24.0, 0.0]).with_step_height(0.45));
        } else {
            add_trail(art, &body, color);
        }
        let harmless_until_ms = node.own_time_ms() + ARRIVING_MS;
        Self { breed, node, health: breed.health, jelly, motion, harmless_until_ms }
    }

    /// The middle of its body, which is in the air during a leap.
    pub fn middle(&self) -> Vec3 {
        self.jelly.absolute_position() + vec3(0.0, 0.7 * self.breed.radius, 0.0)
    }

    pub fn is_harmful(&self) -> bool {
        self.node.own_time_ms() >= self.harmless_until_ms
    }

    /// Has a slime leap this far, and then hop on the spot.
    pub fn stand_back(&self, way: Vec3) -> Result<()> {
        if self.breed.gait.is_none() {
            return Ok(());
        }
        self.motion.with_mut(|hop: &mut Hop| {
            hop.knock(&self.node, way);
            hop.stay();
        })
    }

    pub fn take_blow(&mut self, damage: u32, direction: Vec3) -> Result<()> {
        self.health = self.health.saturating_sub(damage);
        let color = self.breed.color;
        self.jelly.add_animator(Action::tween(250, 1.0, 0.0, move |jelly, flash: f32| {
            jelly.edit_materials(|materials| materials[0].emissive = (color * 0.2).lerp(Color::WHITE, flash));
        }));
        if self.breed.gait.is_some() && !self.breed.is_king() {
            self.harmless_until_ms = self.node.own_time_ms() + REELING_MS;
            self.motion.with_mut(|hop: &mut Hop| hop.knock(&self.node, direction * 1.3 / self.breed.radius))?;
        }
        Ok(())
    }
}

/// Eases apart slimes that overlap, since they all make for the same place.
pub fn keep_apart(foes: &[Foe], seconds: f32) {
    let slimes = || foes.iter().filter(|foe| foe.breed.gait.is_some());
    for (index, one) in slimes().enumerate() {
        for other in slimes().skip(index + 1) {
            let way = way_between(one.node.position(), other.node.position());
            let overlap = (one.breed.radius + other.breed.radius - way.magnitude()).max(0.0);
            let push = heading(way) * overlap * 4.0 * seconds;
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
