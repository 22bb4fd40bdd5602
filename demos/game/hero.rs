//! The knight: a Spine skeleton on a cutout, steered by the keys and kept out of the walls by an animator.

use std::cell::Cell;
use std::rc::Rc;

use marshlight::Result;
use marshlight::prelude::*;
use marshlight::video::BlendFactor;

use super::art::Art;
use super::gear::{Gear, Outfit, Part};
use super::heading;
use super::level::Level;

const SWING_MS: u64 = 400;
const DASH_MS: u64 = 200;
const DASH_AGAIN_MS: u64 = 700;
const DASH_SPEED: f32 = 17.0;
const REELING_MS: u64 = 180;
const REELING_SPEED: f32 = 9.0;

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Standing,
    Walking,
    Swinging,
    /// Dashing, or thrown back, at this velocity.
    Sliding(Vec3),
}

pub struct Hero {
    pub node: SceneNode,
    pub hearts: u32,
    pub outfit: Outfit,
    /// 1 to the right, or -1.
    facing: f32,
    skeleton: SkeletonNode,
    doing: Doing,
    busy_until_ms: u64,
    safe_until_ms: u64,
    next_dash_ms: u64,
    /// Set by the animation's `hit` key, so that the blow lands when the blade does.
    has_struck: Rc<Cell<bool>>,
}

impl Hero {
    pub fn new(art: &Art, level: &Level, position: Vec3) -> Result<Self> {
        let node = level.stage.add_empty();
        node.set_name("knight");
        node.set_position(position);
        node.add_animator(CollisionResponse::new(&level.walls, [0.5, 0.9, 0.5]).with_offset([0.0, -0.9, 0.0]));
        add_shadow(art, &node);

        let skeleton = Art::add_cutout(&node).add_skeleton(&art.knight);
        Part::ALL.iter().try_for_each(|part| part.dress(&skeleton, 0))?;
        skeleton.set_default_mix_ms(80);
        skeleton.play(Play::new("idle").looping())?;
        let has_struck = Rc::new(Cell::new(false));
        let flag = Rc::clone(&has_struck);
        skeleton.on_event(move |_, event| {
            if matches!(event.kind, TrackEventKind::Key(key) if key.name == "hit") {
                flag.set(true);
            }
        });
        let outfit = Outfit::default();
        Ok(Self {
            node,
            hearts: outfit.most_hearts(),
            outfit,
            facing: 1.0,
            skeleton,
            doing: Doing::Standing,
            busy_until_ms: 0,
            safe_until_ms: 0,
            next_dash_ms: 0,
            has_struck,
        })
    }

    pub fn middle(&self) -> Vec3 {
        self.node.position() + vec3(0.0, 0.7, 0.0)
    }

    /// A swing turns him towards `nearest_foe`.
    pub fn steer(&mut self, input: &Input, seconds: f32, nearest_foe: Option<Vec3>) -> Result<()> {
        let now_ms = self.node.own_time_ms();
        let held = |keys: [Key; 2]| keys.iter().any(|&key| input.is_key_down(key) || input.was_key_pressed(key));
        let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
        let (east, north) =
            (axis([Key::A, Key::Left], [Key::D, Key::Right]), axis([Key::S, Key::Down], [Key::W, Key::Up]));
        let wish = heading(vec3(east, 0.0, north));

        if held([Key::ShiftLeft, Key::ShiftRight]) && now_ms >= self.next_dash_ms {
            let direction = if wish.is_zero() { vec3(self.facing, 0.0, 0.0) } else { wish };
            self.face(direction.x);
            self.begin(Doing::Sliding(direction * DASH_SPEED), DASH_MS)?;
            self.safe_until_ms = self.safe_until_ms.max(now_ms + DASH_MS);
            self.next_dash_ms = now_ms + DASH_AGAIN_MS;
        } else if now_ms >= self.busy_until_ms && held([Key::Space, Key::J]) {
            self.face(nearest_foe.map_or(east, |foe| foe.x - self.node.position().x));
            self.begin(Doing::Swinging, SWING_MS)?;
        } else if now_ms >= self.busy_until_ms {
            self.face(east);
            let doing = if wish.is_zero() { Doing::Standing } else { Doing::Walking };
            if doing != self.doing {
                self.begin(doing, 0)?;
            }
        }
        let velocity = match self.doing {
            Doing::Sliding(velocity) => velocity,
            Doing::Swinging => wish * self.outfit.speed() * 0.4,
            Doing::Standing | Doing::Walking => wish * self.outfit.speed(),
        };
        self.node.translate(velocity * seconds);
        Ok(())
    }

    /// The middle of the blow that has landed since the last call, if one has.
    pub fn take_strike(&self) -> Option<Vec3> {
        self.has_struck.take().then(|| self.middle() + vec3(self.facing * 0.8, 0.0, 0.0))
    }

    pub fn is_safe(&self) -> bool {
        self.node.own_time_ms() < self.safe_until_ms
    }

    pub fn hurt(&mut self, direction: Vec3) -> Result<()> {
        let grace_ms = self.outfit.grace_ms();
        self.hearts = self.hearts.saturating_sub(1);
        self.safe_until_ms = self.node.own_time_ms() + grace_ms;
        let flash = Action::tint_to(50, Color::rgb(1.0, 0.3, 0.3)).then(Action::tint_to(150, Color::WHITE));
        self.skeleton.add_animator(flash.repeat((grace_ms / 200) as u32));
        self.begin(Doing::Sliding(direction * REELING_SPEED), REELING_MS)
    }

    pub fn heal(&mut self) {
        self.hearts = self.outfit.most_hearts().min(self.hearts + 1);
    }

    pub fn wear(&mut self, gear: Gear) -> Result<()> {
        self.outfit.put_on(gear);
        gear.part.dress(&self.skeleton, gear.grade)
    }

    pub fn cheer(&mut self) -> Result<()> {
        self.face(1.0);
        self.skeleton.add_animator(Action::jump_by(550, [0.0, 0.0], 70.0, 1).then(Action::delay(250)).forever());
        self.begin(Doing::Standing, 0)
    }

    pub fn faint(&self) -> Result<()> {
        let fall =
            Action::rotate_by(700, 84.0 * self.facing).alongside(Action::move_by(700, [110.0 * self.facing, 55.0]));
        self.skeleton.add_animator(fall.eased(Ease::Out(Curve::Bounce)));
        // He is held in the middle of a blink.
        self.skeleton.play(Play::new("idle").starting_at_ms(1350).with_speed(0.0))
    }

    fn face(&mut self, x: f32) {
        if x != 0.0 {
            self.facing = x.signum();
            self.skeleton.set_scale([self.facing, 1.0]);
        }
    }

    fn begin(&mut self, doing: Doing, duration_ms: u64) -> Result<()> {
        (self.doing, self.busy_until_ms) = (doing, self.node.own_time_ms() + duration_ms);
        self.skeleton.play(match doing {
            Doing::Standing => Play::new("idle").looping(),
            Doing::Walking => Play::new("walk").looping().with_speed(1.7),
            Doing::Swinging => Play::new("attack").starting_at_ms(60).with_speed(1.6).with_mix_ms(40),
            Doing::Sliding(_) => Play::new("walk").looping().with_speed(3.5),
        })
    }
}

/// A 2D layer casts no shadow, so he stands on a patch that takes light away.
fn add_shadow(art: &Art, knight: &SceneNode) {
    let darken = MaterialType::Blend(BlendFunc::new(BlendFactor::Zero, BlendFactor::OneMinusSourceColor));
    let shadow = knight.add_mesh(&Mesh::plane([3.4, 2.4], [1, 1], [1.0, 1.0]));
    shadow.set_material(art.glow.clone().with_type(darken));
    shadow.set_tint(Color::gray(0.8));
    shadow.set_position([0.0, 0.03, 0.1]);
}
