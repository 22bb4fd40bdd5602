//! The rules. A fire wakes a wave of foes, the last of a wave leaves prizes, and the last prize opens the gate.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, GOLD, MOONLIGHT};
use super::camera::{Chase, Framing, add_camera};
use super::foe::{Breed, Foe, keep_apart};
use super::gear::Outfit;
use super::hero::Hero;
use super::level::{GATE_STEP, Level, START};
use super::pickup::{Loot, Pickup};
use super::waves::WAVES;
use super::{effects, heading, way_between};

/// After a longer hitch the knight loses the rest, so that he does not run blindly into a foe.
const LONGEST_STEP_MS: u64 = 100;
const BLOW_RADIUS: f32 = 1.5;
const KNIGHT_RADIUS: f32 = 0.35;
/// How near he must come to a brazier or the gate.
const REACH: f32 = 1.8;
const HEART_CHANCE: f32 = 0.14;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Won,
    Lost,
}

/// All that the HUD and the last screen show.
#[derive(Clone, Copy)]
pub struct Status {
    pub hearts: u32,
    pub outfit: Outfit,
    pub coins: u32,
    pub fires: usize,
    pub task: &'static str,
    /// The pixel at which the task lies.
    pub goal: Option<Vec2>,
    /// From 0 to 1, while he is there.
    pub king_health: Option<f32>,
    pub played_ms: u64,
}

pub struct World {
    level: Level,
    hero: Hero,
    foes: Vec<Foe>,
    pickups: Vec<Pickup>,
    camera: CameraNode,
    chase: Animator,
    coins: u32,
    fires: usize,
    /// Where the latest wave came down.
    arena: Vec3,
    started_ms: u64,
    last_ms: u64,
}

impl World {
    pub fn new(art: &Art, stage: &SceneNode) -> Result<Self> {
        let level = Level::new(art, stage);
        let hero = Hero::new(art, &level, START)?;
        // It is added after the knight, so it sees where the walls have let him go.
        let camera = add_camera(stage, START + vec3(0.0, 3.0, -8.0), START + vec3(0.0, 3.0, 0.0));
        let chase = Animator::new(Chase::new(&hero.node));
        camera.add_animator(&chase);
        let (foes, pickups, now_ms) = (Vec::new(), Vec::new(), stage.own_time_ms());
        Ok(Self {
            level,
            hero,
            foes,
            pickups,
            camera,
            chase,
            coins: 0,
            fires: 0,
            arena: START,
            started_ms: now_ms,
            last_ms: now_ms,
        })
    }

    /// Plays one frame, and says how the game ended if it did.
    pub fn update(&mut self, art: &Art) -> Result<Option<Outcome>> {
        // A node's own time leaves out its pauses.
        let now_ms = self.level.stage.own_time_ms();
        let elapsed_ms = now_ms.saturating_sub(std::mem::replace(&mut self.last_ms, now_ms));
        let seconds = elapsed_ms.min(LONGEST_STEP_MS) as f32 / 1000.0;

        self.hero.steer(&art.scene.input(), seconds, self.nearest(self.foes.iter().map(Foe::middle)))?;
        keep_apart(&self.foes, seconds);
        self.strike_foes(art)?;
        self.touch_foes(art)?;
        if self.hero.hearts == 0 {
            return self.lose().map(|()| Some(Outcome::Lost));
        }
        let was_calm = self.is_calm();
        self.collect_pickups(art, seconds)?;
        if was_calm {
            self.light_a_fire(art);
        } else if self.is_calm() {
            self.end_wave(art);
        }

        let is_gate_open = self.fires == WAVES.len() && self.is_calm();
        if is_gate_open && self.hero.node.position().distance(GATE_STEP) < REACH {
            self.win(art).map(|()| Some(Outcome::Won))
        } else {
            Ok(None)
        }
    }

    pub fn status(&self) -> Status {
        let cold = self.level.braziers.iter().filter(|brazier| !brazier.is_lit);
        let tasks = [
            ("Beat the slimes", self.nearest(self.foes.iter().map(|foe| foe.node.position()))),
            ("Take your prize", self.nearest(self.prizes())),
            ("Walk to a brazier to light it", self.nearest(cold.map(|brazier| brazier.foot))),
        ];
        let first_task = tasks.into_iter().find_map(|(task, place)| Some((task, place?)));
        let (task, place) = first_task.unwrap_or(("The gate is open!", GATE_STEP));
        let king = self.foes.iter().find(|foe| foe.breed.is_king());
        Status {
            hearts: self.hero.hearts,
            outfit: self.hero.outfit,
            coins: self.coins,
            fires: self.fires,
            task,
            goal: self.pixel_towards(place),
            king_health: king.map(|king| king.health as f32 / king.breed.health as f32),
            played_ms: self.last_ms - self.started_ms,
        }
    }

    fn strike_foes(&mut self, art: &Art) -> Result<()> {
        let Some(blow) = self.hero.take_strike() else { return Ok(()) };
        for foe in self.foes.iter_mut().filter(|foe| foe.middle().distance(blow) < BLOW_RADIUS + foe.breed.radius) {
            foe.take_blow(self.hero.outfit.damage(), heading(way_between(self.hero.middle(), foe.middle())))?;
            effects::impact(art, &self.level.stage, foe.middle() + vec3(0.0, 0.6, -1.0) * foe.breed.radius)?;
        }
        let beaten: Vec<Foe> = self.foes.extract_if(.., |foe| foe.health == 0).collect();
        beaten.iter().try_for_each(|foe| self.burst_foe(art, foe))?;
        match beaten.last() {
            Some(last) if self.foes.is_empty() => self.leave_prizes(art, last.middle()),
            _ => Ok(()),
        }
    }

    fn burst_foe(&mut self, art: &Art, foe: &Foe) -> Result<()> {
        let (middle, feet, breed) = (foe.middle(), foe.node.position(), foe.breed);
        foe.node.remove();
        effects::burst(art, &self.level.stage, middle, breed.color, (60.0 * breed.radius) as usize);
        // A wisp has no feet on the ground, but never leaves its arena.
        let ground = if breed.gait.is_some() { feet } else { vec3(feet.x, self.arena.y, feet.z) };
        let heart = (art.random.fraction() < HEART_CHANCE).then_some(Loot::Heart);
        for loot in std::iter::repeat_n(Loot::Coin, 1 + breed.health as usize / 4).chain(heart) {
            let spot = self.level.free_spot(art, ground, 1.3, |_| true);
            self.pickups.push(Pickup::new(art, &self.level.stage, loot, middle, spot)?);
        }
        for child in breed.offspring {
            self.add_foe(art, child, self.level.free_spot(art, feet, 1.8, |_| true) + vec3(0.0, 1.0, 0.0));
        }
        Ok(())
    }

    fn leave_prizes(&mut self, art: &Art, from: Vec3) -> Result<()> {
        let mut last_spot = self.hero.node.position();
        for &gear in WAVES[self.fires - 1].prizes {
            let is_apart = |spot: Vec3| spot.distance(last_spot).min(spot.distance(self.hero.node.position())) > 2.2;
            last_spot = self.level.free_spot(art, self.arena, 2.5, is_apart);
            self.pickups.push(Pickup::new(art, &self.level.stage, Loot::Prize(gear), from, last_spot)?);
        }
        Ok(())
    }

    fn touch_foes(&mut self, art: &Art) -> Result<()> {
        let middle = self.hero.middle();
        let touches = |foe: &&Foe| foe.is_harmful() && foe.middle().distance(middle) < KNIGHT_RADIUS + foe.breed.radius;
        let Some(foe) = self.foes.iter().find(touches).filter(|_| !self.hero.is_safe()) else { return Ok(()) };
        self.hero.hurt(heading(way_between(foe.middle(), middle)))?;
        effects::burst(art, &self.level.stage, middle, Color::rgb(1.0, 0.15, 0.15), 25);
        Ok(())
    }

    fn collect_pickups(&mut self, art: &Art, seconds: f32) -> Result<()> {
        let (stage, feet) = (&self.level.stage, self.hero.node.position());
        for pickup in self.pickups.extract_if(.., |pickup| pickup.update(feet, seconds)) {
            pickup.node.remove();
            let (color, sparks) = match pickup.loot {
                Loot::Coin => {
                    self.coins += 1;
                    (GOLD, 4)
                }
                Loot::Heart => {
                    self.hero.heal();
                    (Color::rgb(1.0, 0.4, 0.6), 20)
                }
                Loot::Prize(gear) => {
                    self.hero.wear(gear)?;
                    self.hero.heal();
                    effects::caption(art, stage, feet + vec3(0.0, 2.5, -0.2), gear.name);
                    (GOLD, 50)
                }
            };
            // Behind him, so as not to hide what he has just put on.
            effects::burst(art, stage, feet + vec3(0.0, 0.5, 1.0), color, sparks);
        }
        Ok(())
    }

    fn end_wave(&self, art: &Art) {
        self.level.braziers.iter().for_each(|brazier| brazier.set_beckons(true));
        if self.fires == WAVES.len() {
            self.level.open_gate(art);
        }
    }

    fn light_a_fire(&mut self, art: &Art) {
        let feet = self.hero.node.position();
        let reached = self.level.braziers.iter_mut().find(|it| !it.is_lit && it.foot.distance(feet) < REACH);
        let Some(brazier) = reached else { return };
        brazier.light(art);
        self.arena = brazier.arena;
        self.level.braziers.iter().for_each(|brazier| brazier.set_beckons(false));
        for breed in WAVES[self.fires].foes {
            let landing = self.level.free_spot(art, self.arena, 4.5, |spot| spot.distance(feet) > 3.5);
            let sky = vec3(0.0, art.random.range(5.0..9.0), 0.0);
            self.add_foe(art, breed, if breed.gait.is_some() { landing + sky } else { self.arena });
        }
        self.fires += 1;
    }

    fn win(&mut self, art: &Art) -> Result<()> {
        self.hero.cheer()?;
        effects::burst(art, &self.level.stage, self.hero.middle(), MOONLIGHT, 120);
        self.chase.with_mut(|chase: &mut Chase| chase.framing = Framing::VICTORY)
    }

    fn lose(&self) -> Result<()> {
        self.hero.faint()?;
        for foe in &self.foes {
            foe.stand_back(heading(way_between(self.hero.middle(), foe.middle())) * 2.5)?;
        }
        self.chase.with_mut(|chase: &mut Chase| chase.framing = Framing::DEFEAT)
    }

    fn add_foe(&mut self, art: &Art, breed: &'static Breed, position: Vec3) {
        self.foes.push(Foe::new(art, &self.level, breed, position, &self.hero.node));
    }

    /// Whether the latest wave is beaten, and its prizes are taken.
    fn is_calm(&self) -> bool {
        self.foes.is_empty() && self.prizes().next().is_none()
    }

    fn prizes(&self) -> impl Iterator<Item = Vec3> {
        self.pickups.iter().filter(|pickup| matches!(pickup.loot, Loot::Prize(_))).map(|prize| prize.node.position())
    }

    fn nearest(&self, places: impl Iterator<Item = Vec3>) -> Option<Vec3> {
        let feet = self.hero.node.position();
        places.min_by(|a, b| a.distance2(feet).total_cmp(&b.distance2(feet)))
    }

    /// What is behind the camera has no pixel, so a far place gives way to a nearer one in the same direction.
    fn pixel_towards(&self, place: Vec3) -> Option<Vec2> {
        let (feet, view) = (self.hero.node.position(), self.camera.view());
        [1.0, 0.5, 0.25].into_iter().find_map(|share| view.to_screen(feet.lerp(place, share)))
    }
}
