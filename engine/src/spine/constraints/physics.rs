//! Springs that make a bone lag behind and swing. Angles here are in radians.

use cgmath::InnerSpace;

use crate::base::{Vec2, vec2};
use crate::spine::bone::{BoneTransform, angle, rotation, wrap};
use crate::spine::data::{Dials, Girth, Physics};
use crate::spine::rig::Bones;

/// After a longer wait, the rest of the time is dropped.
const MOST_SECONDS_A_RUN: f64 = 10.0;

#[derive(Clone, Copy, Default)]
struct Spring {
    offset: f32,
    velocity: f32,
    /// How far it moved in its latest run that took any steps.
    lag: f32,
}

/// One constraint's state.
#[derive(Clone, Default)]
pub(in crate::spine) struct Springs {
    slides: [Spring; 2],
    turn: Spring,
    stretch: Spring,
    waited: f64,
    unspent: f64,
    /// `None` after a reset.
    last: Option<Places>,
}

#[derive(Clone, Copy)]
struct Places {
    rest_origin: Vec2,
    moved_origin: Vec2,
    tip: Vec2,
}

/// What holds for all the steps of one run.
struct Run {
    steps: u32,
    step: f32,
    cap: f32,
    inertia: f32,
    strength: f32,
    damping: f32,
    mass: f32,
    /// The wind, and the gravity downwards.
    force: Vec2,
    /// How much of each lag is left out, before this run and after it.
    behind: [f32; 2],
}

impl Run {
    fn step(&self, spring: &mut Spring, force: f32) {
        spring.velocity += (force - self.strength * spring.offset) * self.step / self.mass;
        spring.offset += spring.velocity * self.step;
        spring.velocity *= self.damping;
    }

    fn capped(&self, shift: Vec2) -> Vec2 {
        shift.map(|along| along.min(self.cap).max(-self.cap))
    }

    fn note_lag(&self, spring: &mut Spring, start: f32) {
        if self.steps > 0 {
            spring.lag = spring.offset - start;
        }
    }

    fn shown(&self, spring: &Spring) -> f32 {
        spring.offset - self.behind[1] * spring.lag
    }
}

impl Springs {
    pub(in crate::spine) fn wait(&mut self, seconds: f64) {
        self.waited = (self.waited + seconds).min(MOST_SECONDS_A_RUN);
    }

    /// For when the whole skeleton has been moved, so that what was at a point is now this much further on.
    pub(in crate::spine) fn shift(&mut self, by: Vec2) {
        self.last = self.last.map(|last| Places {
            rest_origin: last.rest_origin + by,
            moved_origin: last.moved_origin + by,
            ..last
        });
    }
}

impl Physics {
    pub(in crate::spine) fn run(&self, bones: &mut Bones<'_>, bone: usize, dials: &Dials, springs: &mut Springs) {
        let ([x, y, rotate, scale, shear], mix) = (self.amounts.map(|amount| amount.max(0.0)), dials.values[6]);
        if mix == 0.0 {
            return;
        }
        let (run, mut world) = (self.start_run(dials, springs, bones.rules.physics_is_smoothed), bones.world[bone]);
        let (rest_origin, length, reference) =
            (world.origin, bones.data.bones[bone].length, bones.data.reference_scale);
        let turning = mix * (rotate + shear);
        if let Some(last) = springs.last {
            let shift = run.capped((last.rest_origin - rest_origin) * run.inertia);
            for (axis, amount) in [x, y].into_iter().enumerate().filter(|(_, amount)| *amount > 0.0) {
                let spring = &mut springs.slides[axis];
                spring.offset += shift[axis];
                let start = spring.offset;
                (0..run.steps).for_each(|_| run.step(spring, run.force[axis] * reference));
                run.note_lag(spring, start);
                world.origin[axis] += mix * amount * run.shown(spring);
            }
            if rotate + shear + scale > 0.0 {
                swing(
                    springs,
                    &run,
                    (&world, last),
                    [length, reference],
                    (rotate + shear > 0.0).then_some(turning),
                    scale > 0.0,
                );
            }
        }

        let (turn, factor) = (run.shown(&springs.turn).to_degrees(), 1.0 + run.shown(&springs.stretch) * mix * scale);
        world.axes.x = rotation(turn * turning) * world.axes.x * factor;
        world.axes.y = rotation(turn * mix * rotate)
            * world.axes.y
            * match self.girth {
                Girth::Kept => 1.0,
                Girth::Uniform => factor,
                Girth::Volume if factor.abs() < 0.7 => 4.0 - 3.67347 * factor.abs(),
                Girth::Volume => factor.abs().recip(),
            };
        // Springs that are too stiff for their step blow up, and then start again.
        if !(world.origin.magnitude2() + world.determinant()).is_finite() {
            return *springs = Springs::default();
        }
        springs.last = Some(Places { rest_origin, moved_origin: world.origin, tip: world.axes.x * length });
        bones.set_world(bone, world);
    }

    fn start_run(&self, dials: &Dials, springs: &mut Springs, is_smoothed: bool) -> Run {
        let [inertia, strength, damping, mass, wind, gravity, _] = dials.values;
        let (step, waited) = (f64::from(self.steps_a_second.max(1)).recip(), std::mem::take(&mut springs.waited));
        let behind = |unspent: f64| if is_smoothed { (1.0 - unspent / step).max(0.0) as f32 } else { 0.0 };
        let (before, due) = (behind(springs.unspent), springs.unspent + waited);
        // So that frames of exactly one step each take one, whatever the rounding.
        let steps = if springs.last.is_some() { (due / step + 1e-9).floor() } else { 0.0 };
        springs.unspent = due - steps * step;
        Run {
            steps: steps as u32,
            step: step as f32,
            cap: self.limit * waited as f32,
            inertia,
            strength,
            damping: damping.powf(60.0 * step as f32),
            mass,
            force: vec2(wind, -gravity),
            behind: [before, behind(springs.unspent)],
        }
    }
}

/// `turning` is how much of the turn spring goes to the bone's x axis, if that spring runs.
fn swing(
    springs: &mut Springs,
    run: &Run,
    (world, last): (&BoneTransform, Places),
    [length, reference]: [f32; 2],
    turning: Option<f32>,
    stretches: bool,
) {
    let (Springs { turn, stretch, .. }, rest) = (springs, world.angle().to_radians());
    let (shift, turn_lag) = (run.capped(last.moved_origin - world.origin), run.behind[0] * turn.lag);
    let heading = |offset: f32| rest + turning.unwrap_or(0.0) * offset;
    let along = |radians: f32| vec2(radians.cos(), radians.sin());
    if turning.is_some() {
        turn.offset +=
            run.inertia * wrap(angle(shift + last.tip) - heading(turn.offset - turn_lag).to_degrees()).to_radians();
    }
    let mut way = along(heading(turn.offset - turn_lag));
    let span = length * world.axes.x.magnitude() - if turning.is_none() { run.behind[0] * stretch.lag } else { 0.0 };
    if stretches && span > 0.0 {
        stretch.offset += run.inertia * shift.dot(way) / span;
    }
    let starts = [turn.offset, stretch.offset];
    for _ in 0..run.steps {
        if stretches {
            run.step(stretch, run.force.dot(way));
        }
        if turning.is_some() {
            run.step(turn, way.perp_dot(run.force) * length / reference);
            way = along(heading(turn.offset));
        }
    }
    run.note_lag(turn, starts[0]);
    run.note_lag(stretch, starts[1]);
}
