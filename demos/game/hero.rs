//! The player's character: a Spine skeleton on a cutout, steered by the player and kept out of walls by an animator.

use std::cell::Cell;
use std::rc::Rc;

use marshlight::Result;
use marshlight::prelude::*;
use marshlight::video::BlendFactor;

use super::art::Art;
use super::controls::Controls;
use super::gear::{Gear, Outfit, Part};
use super::level::Level;
use super::normalize_or_zero;

const ATTACK_MS: u64 = 400;
const DASH_MS: u64 = 200;
const DASH_COOLDOWN_MS: u64 = 700;
const DASH_SPEED: f32 = 17.0;
const KNOCKBACK_MS: u64 = 180;
const KNOCKBACK_SPEED: f32 = 9.0;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Standing,
    Walking,
    Attacking,
    /// Dashing or being knocked back, at this velocity.
    Sliding(Vec3),
}

pub struct Hero {
    pub node: SceneNode,
    pub hearts: u32,
    pub outfit: Outfit,
    /// 1 when the knight faces right, and -1 when he faces left.
    facing: f32,
    skeleton: SkeletonNode,
    state: State,
    busy_until_ms: u64,
    invulnerable_until_ms: u64,
    next_dash_ms: u64,
    /// Set by the attack animation's `hit` event, so that the damage is dealt when the blade lands.
    attack_landed: Rc<Cell<bool>>,
}

impl Hero {
    pub fn new(art: &Art, level: &Level, position: Vec3) -> Result<Self> {
        let node = level.stage.add_empty();
        node.set_name("knight");
        node.set_position(position);
        node.add_animator(CollisionResponse::new(&level.walls, [0.5, 0.9, 0.5]).with_offset([0.0, -0.9, 0.0]));
        add_shadow(art, &node);

        let skeleton = Art::add_cutout(&node).add_skeleton(&art.knight);
        for part in Part::ALL {
            part.apply_skin(&skeleton, 0)?;
        }
        skeleton.set_default_mix_ms(80);
        skeleton.play(Play::new("idle").looping())?;
        let attack_landed = Rc::new(Cell::new(false));
        let flag = Rc::clone(&attack_landed);
        skeleton.on_event(move |_, event| {
            if matches!(event.kind, TrackEventKind::Key(key) if key.name == "hit") {
                flag.set(true);
            }
        });
        let outfit = Outfit::default();
        Ok(Self {
            node,
            hearts: outfit.max_hearts(),
            outfit,
            facing: 1.0,
            skeleton,
            state: State::Standing,
            busy_until_ms: 0,
            invulnerable_until_ms: 0,
            next_dash_ms: 0,
            attack_landed,
        })
    }

    pub fn center(&self) -> Vec3 {
        self.node.position() + vec3(0.0, 0.7, 0.0)
    }

    /// Applies `seconds` of the player's input. An attack turns the knight towards `nearest_enemy`.
    pub fn steer(&mut self, input: &Input, seconds: f32, nearest_enemy: Option<Vec3>) -> Result<()> {
        let now_ms = self.node.own_time_ms();
        let Controls { movement, strikes, dashes } = Controls::read(input);
        let east = movement.x;
        let input_direction = normalize_or_zero(movement);

        if dashes && now_ms >= self.next_dash_ms {
            let direction = if input_direction.is_zero() { vec3(self.facing, 0.0, 0.0) } else { input_direction };
            self.face(direction.x);
            self.enter_state(State::Sliding(direction * DASH_SPEED), DASH_MS)?;
            self.invulnerable_until_ms = self.invulnerable_until_ms.max(now_ms + DASH_MS);
            self.next_dash_ms = now_ms + DASH_COOLDOWN_MS;
        } else if now_ms >= self.busy_until_ms && strikes {
            self.face(nearest_enemy.map_or(east, |enemy| enemy.x - self.node.position().x));
            self.enter_state(State::Attacking, ATTACK_MS)?;
        } else if now_ms >= self.busy_until_ms {
            self.face(east);
            let state = if input_direction.is_zero() { State::Standing } else { State::Walking };
            if state != self.state {
                self.enter_state(state, 0)?;
            }
        }
        let velocity = match self.state {
            State::Sliding(velocity) => velocity,
            State::Attacking => movement * self.outfit.speed() * 0.4,
            State::Standing | State::Walking => movement * self.outfit.speed(),
        };
        self.node.translate(velocity * seconds);
        Ok(())
    }

    /// The centre of the attack that has landed since the last call, if there is one.
    pub fn take_landed_attack(&self) -> Option<Vec3> {
        self.attack_landed.take().then(|| self.center() + vec3(self.facing * 0.8, 0.0, 0.0))
    }

    pub fn is_invulnerable(&self) -> bool {
        self.node.own_time_ms() < self.invulnerable_until_ms
    }

    pub fn hurt(&mut self, direction: Vec3) -> Result<()> {
        let invulnerability_ms = self.outfit.invulnerability_ms();
        self.hearts = self.hearts.saturating_sub(1);
        self.invulnerable_until_ms = self.node.own_time_ms() + invulnerability_ms;
        let flash = Action::tint_to(50, Color::rgb(1.0, 0.3, 0.3)).then(Action::tint_to(150, Color::WHITE));
        self.skeleton.add_animator(flash.repeat((invulnerability_ms / 200) as u32));
        self.enter_state(State::Sliding(direction * KNOCKBACK_SPEED), KNOCKBACK_MS)
    }

    pub fn heal(&mut self) {
        self.hearts = self.outfit.max_hearts().min(self.hearts + 1);
    }

    pub fn equip(&mut self, gear: Gear) -> Result<()> {
        self.outfit.equip(gear);
        gear.part.apply_skin(&self.skeleton, gear.grade)
    }

    pub fn cheer(&mut self) -> Result<()> {
        self.face(1.0);
        self.skeleton.add_animator(Action::jump_by(550, [0.0, 0.0], 70.0, 1).then(Action::delay(250)).forever());
        self.enter_state(State::Standing, 0)
    }

    pub fn faint(&self) -> Result<()> {
        let fall =
            Action::rotate_by(700, 84.0 * self.facing).alongside(Action::move_by(700, [110.0 * self.facing, 55.0]));
        self.skeleton.add_animator(fall.eased(Ease::Out(Curve::Bounce)));
        // Freeze the idle animation in the middle of a blink, so that the eyes stay shut.
        self.skeleton.play(Play::new("idle").starting_at_ms(1350).with_speed(0.0))
    }

    fn face(&mut self, x: f32) {
        if x != 0.0 {
            self.facing = x.signum();
            self.skeleton.set_scale([self.facing, 1.0]);
        }
    }

    /// Enters `state` and plays its animation. For `duration_ms`, only a dash or a knockback can interrupt it.
    fn enter_state(&mut self, state: State, duration_ms: u64) -> Result<()> {
        self.state = state;
        self.busy_until_ms = self.node.own_time_ms() + duration_ms;
        self.skeleton.play(match state {
            State::Standing => Play::new("idle").looping(),
            State::Walking => Play::new("walk").looping().with_speed(1.7),
            State::Attacking => Play::new("attack").starting_at_ms(60).with_speed(1.6).with_mix_ms(40),
            State::Sliding(_) => Play::new("walk").looping().with_speed(3.5),
        })
    }
}

/// Adds a blob shadow, a patch that darkens the ground, because a 2D layer casts no shadow.
fn add_shadow(art: &Art, knight: &SceneNode) {
    let darken = MaterialType::Blend(BlendFunc::new(BlendFactor::Zero, BlendFactor::OneMinusSourceColor));
    let shadow = knight.add_mesh(&Mesh::plane([3.4, 2.4], [1, 1], [1.0, 1.0]));
    shadow.set_material(art.glow.clone().with_type(darken));
    shadow.set_tint(Color::gray(0.8));
    shadow.set_position([0.0, 0.03, 0.1]);
}
