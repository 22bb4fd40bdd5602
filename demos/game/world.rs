//! The game's rules. Lighting a fire spawns a wave of enemies, the last enemy of a wave drops prizes, and taking the
//! last wave's prizes opens the gate.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, GOLD, MOONLIGHT};
use super::camera::{Chase, Framing, add_camera};
use super::enemy::{Enemy, EnemyType, separate};
use super::gear::Outfit;
use super::hero::Hero;
use super::level::{GATE_STEP, Level, START};
use super::pickup::{Loot, Pickup};
use super::waves::WAVES;
use super::{controls, effects, horizontal_offset, normalize_or_zero};

/// The longest time step. The rest of a longer hitch is dropped, so that the knight does not run blindly into an enemy.
const MAX_STEP_MS: u64 = 100;
const ATTACK_RADIUS: f32 = 1.5;
const KNIGHT_RADIUS: f32 = 0.35;
/// How near the knight must come to a brazier or the gate.
const REACH: f32 = 1.8;
const HEART_CHANCE: f32 = 0.14;
const STRIKE_RUMBLE: Rumble = Rumble::new(0.0, 0.5, 80);
const HURT_RUMBLE: Rumble = Rumble::new(0.9, 0.4, 250);

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Won,
    Lost,
}

/// Everything that the HUD and the ending screen show.
#[derive(Clone, Copy)]
pub struct Status {
    pub hearts: u32,
    pub outfit: Outfit,
    pub coins: u32,
    pub fires: usize,
    pub task: &'static str,
    /// The screen position of the current task's goal.
    pub goal: Option<Vec2>,
    /// The king's health from 0 to 1, while he is alive.
    pub king_health: Option<f32>,
    pub played_ms: u64,
}

pub struct World {
    level: Level,
    hero: Hero,
    enemies: Vec<Enemy>,
    pickups: Vec<Pickup>,
    camera: CameraNode,
    chase: Animator,
    coins: u32,
    fires: usize,
    /// The centre of the area where the latest wave spawned.
    arena: Vec3,
    started_ms: u64,
    last_ms: u64,
}

impl World {
    pub fn new(art: &Art, stage: &SceneNode) -> Result<Self> {
        let level = Level::new(art, stage);
        let hero = Hero::new(art, &level, START)?;
        // The camera is added after the knight, so its animator sees his position after collision response.
        let camera = add_camera(stage, START + vec3(0.0, 3.0, -8.0), START + vec3(0.0, 3.0, 0.0));
        let chase = Animator::new(Chase::new(&hero.node));
        camera.add_animator(&chase);
        let now_ms = stage.own_time_ms();
        Ok(Self {
            level,
            hero,
            enemies: Vec::new(),
            pickups: Vec::new(),
            camera,
            chase,
            coins: 0,
            fires: 0,
            arena: START,
            started_ms: now_ms,
            last_ms: now_ms,
        })
    }

    /// Advances the game by one frame. Returns the outcome if the game has ended.
    pub fn update(&mut self, art: &Art) -> Result<Option<Outcome>> {
        // A node's local time stands still while it is paused.
        let now_ms = self.level.stage.own_time_ms();
        let elapsed_ms = now_ms.saturating_sub(self.last_ms);
        self.last_ms = now_ms;
        let seconds = elapsed_ms.min(MAX_STEP_MS) as f32 / 1000.0;

        self.hero.steer(&art.scene.input(), seconds, self.nearest(self.enemies.iter().map(Enemy::center)))?;
        separate(&self.enemies, seconds);
        self.apply_attack(art)?;
        self.apply_contact_damage(art)?;
        if self.hero.hearts == 0 {
            self.lose()?;
            return Ok(Some(Outcome::Lost));
        }
        let was_between_waves = self.is_between_waves();
        self.collect_pickups(art, seconds)?;
        if was_between_waves {
            self.light_reached_brazier(art);
        } else if self.is_between_waves() {
            self.end_wave(art);
        }

        let is_gate_open = self.fires == WAVES.len() && self.is_between_waves();
        if is_gate_open && self.hero.node.position().distance(GATE_STEP) < REACH {
            self.win(art)?;
            Ok(Some(Outcome::Won))
        } else {
            Ok(None)
        }
    }

    pub fn status(&self) -> Status {
        let unlit = self.level.braziers.iter().filter(|brazier| !brazier.is_lit);
        let tasks = [
            ("Beat the slimes", self.nearest(self.enemies.iter().map(|enemy| enemy.node.position()))),
            ("Take your prize", self.nearest(self.prizes())),
            ("Walk to a brazier to light it", self.nearest(unlit.map(|brazier| brazier.foot))),
        ];
        let first_task = tasks.into_iter().find_map(|(task, goal)| Some((task, goal?)));
        let (task, goal) = first_task.unwrap_or(("The gate is open!", GATE_STEP));
        let king = self.enemies.iter().find(|enemy| enemy.enemy_type.is_king());
        Status {
            hearts: self.hero.hearts,
            outfit: self.hero.outfit,
            coins: self.coins,
            fires: self.fires,
            task,
            goal: self.pixel_towards(goal),
            king_health: king.map(|king| king.health as f32 / king.enemy_type.health as f32),
            played_ms: self.last_ms - self.started_ms,
        }
    }

    fn apply_attack(&mut self, art: &Art) -> Result<()> {
        let Some(attack_center) = self.hero.take_landed_attack() else { return Ok(()) };
        for enemy in self
            .enemies
            .iter_mut()
            .filter(|enemy| enemy.center().distance(attack_center) < ATTACK_RADIUS + enemy.enemy_type.radius)
        {
            enemy.take_hit(
                self.hero.outfit.damage(),
                normalize_or_zero(horizontal_offset(self.hero.center(), enemy.center())),
            )?;
            controls::rumble(art, STRIKE_RUMBLE);
            effects::impact(art, &self.level.stage, enemy.center() + vec3(0.0, 0.6, -1.0) * enemy.enemy_type.radius)?;
        }
        let defeated: Vec<Enemy> = self.enemies.extract_if(.., |enemy| enemy.health == 0).collect();
        for enemy in &defeated {
            self.defeat_enemy(art, enemy)?;
        }
        match defeated.last() {
            Some(last) if self.enemies.is_empty() => self.drop_prizes(art, last.center()),
            _ => Ok(()),
        }
    }

    /// Removes a defeated enemy, drops its loot and spawns its offspring.
    fn defeat_enemy(&mut self, art: &Art, enemy: &Enemy) -> Result<()> {
        let center = enemy.center();
        let feet = enemy.node.position();
        let enemy_type = enemy.enemy_type;
        enemy.node.remove();
        effects::burst(art, &self.level.stage, center, enemy_type.color, (60.0 * enemy_type.radius) as usize);
        // A wisp is in the air, but never leaves its arena, so its loot lands at the arena's height.
        let ground = if enemy_type.hop_settings.is_some() { feet } else { vec3(feet.x, self.arena.y, feet.z) };
        let heart = (art.random.fraction() < HEART_CHANCE).then_some(Loot::Heart);
        for loot in std::iter::repeat_n(Loot::Coin, 1 + enemy_type.health as usize / 4).chain(heart) {
            let spot = self.level.random_spawn_point(art, ground, 1.3, |_| true);
            self.pickups.push(Pickup::new(art, &self.level.stage, loot, center, spot)?);
        }
        for child in enemy_type.offspring {
            self.spawn_enemy(art, child, self.level.random_spawn_point(art, feet, 1.8, |_| true) + vec3(0.0, 1.0, 0.0));
        }
        Ok(())
    }

    fn drop_prizes(&mut self, art: &Art, from: Vec3) -> Result<()> {
        let mut last_spot = self.hero.node.position();
        for &gear in WAVES[self.fires - 1].prizes {
            let is_apart = |spot: Vec3| spot.distance(last_spot).min(spot.distance(self.hero.node.position())) > 2.2;
            last_spot = self.level.random_spawn_point(art, self.arena, 2.5, is_apart);
            self.pickups.push(Pickup::new(art, &self.level.stage, Loot::Prize(gear), from, last_spot)?);
        }
        Ok(())
    }

    /// Hurts the knight if a harmful enemy touches him.
    fn apply_contact_damage(&mut self, art: &Art) -> Result<()> {
        if self.hero.is_invulnerable() {
            return Ok(());
        }
        let center = self.hero.center();
        let touches = |enemy: &&Enemy| {
            enemy.is_harmful() && enemy.center().distance(center) < KNIGHT_RADIUS + enemy.enemy_type.radius
        };
        let Some(enemy) = self.enemies.iter().find(touches) else { return Ok(()) };
        self.hero.hurt(normalize_or_zero(horizontal_offset(enemy.center(), center)))?;
        controls::rumble(art, HURT_RUMBLE);
        effects::burst(art, &self.level.stage, center, Color::rgb(1.0, 0.15, 0.15), 25);
        Ok(())
    }

    fn collect_pickups(&mut self, art: &Art, seconds: f32) -> Result<()> {
        let stage = &self.level.stage;
        let feet = self.hero.node.position();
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
                    self.hero.equip(gear)?;
                    self.hero.heal();
                    effects::caption(art, stage, feet + vec3(0.0, 2.5, -0.2), gear.name);
                    (GOLD, 50)
                }
            };
            // The sparks go behind the knight, so that they do not hide his new equipment.
            effects::burst(art, stage, feet + vec3(0.0, 0.5, 1.0), color, sparks);
        }
        Ok(())
    }

    fn end_wave(&self, art: &Art) {
        self.level.set_beacons_visible(true);
        if self.fires == WAVES.len() {
            self.level.open_gate(art);
        }
    }

    /// If the knight has reached an unlit brazier, lights it and spawns the next wave.
    fn light_reached_brazier(&mut self, art: &Art) {
        let feet = self.hero.node.position();
        let reached =
            self.level.braziers.iter_mut().find(|brazier| !brazier.is_lit && brazier.foot.distance(feet) < REACH);
        let Some(brazier) = reached else { return };
        brazier.light(art);
        self.arena = brazier.arena;
        self.level.set_beacons_visible(false);
        for enemy_type in WAVES[self.fires].enemies {
            let landing = self.level.random_spawn_point(art, self.arena, 4.5, |spot| spot.distance(feet) > 3.5);
            let sky = vec3(0.0, art.random.range(5.0..9.0), 0.0);
            self.spawn_enemy(
                art,
                enemy_type,
                if enemy_type.hop_settings.is_some() { landing + sky } else { self.arena },
            );
        }
        self.fires += 1;
    }

    fn win(&mut self, art: &Art) -> Result<()> {
        self.hero.cheer()?;
        effects::burst(art, &self.level.stage, self.hero.center(), MOONLIGHT, 120);
        self.chase.with_mut(|chase: &mut Chase| chase.framing = Framing::VICTORY)
    }

    fn lose(&self) -> Result<()> {
        self.hero.faint()?;
        for enemy in &self.enemies {
            enemy.retreat(normalize_or_zero(horizontal_offset(self.hero.center(), enemy.center())) * 2.5)?;
        }
        self.chase.with_mut(|chase: &mut Chase| chase.framing = Framing::DEFEAT)
    }

    fn spawn_enemy(&mut self, art: &Art, enemy_type: &'static EnemyType, position: Vec3) {
        self.enemies.push(Enemy::new(art, &self.level, enemy_type, position, &self.hero.node));
    }

    /// Whether the latest wave is defeated and its prizes have been collected.
    fn is_between_waves(&self) -> bool {
        self.enemies.is_empty() && self.prizes().next().is_none()
    }

    fn prizes(&self) -> impl Iterator<Item = Vec3> {
        self.pickups.iter().filter(|pickup| matches!(pickup.loot, Loot::Prize(_))).map(|prize| prize.node.position())
    }

    fn nearest(&self, positions: impl Iterator<Item = Vec3>) -> Option<Vec3> {
        let feet = self.hero.node.position();
        positions.min_by(|a, b| a.distance2(feet).total_cmp(&b.distance2(feet)))
    }

    /// A screen position in the direction of `goal`. A point behind the camera has none, so points nearer to the knight
    /// are tried too.
    fn pixel_towards(&self, goal: Vec3) -> Option<Vec2> {
        let feet = self.hero.node.position();
        let view = self.camera.view();
        [1.0, 0.5, 0.25].into_iter().find_map(|fraction| view.to_screen(feet.lerp(goal, fraction)))
    }
}
