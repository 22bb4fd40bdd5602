//! Random animators and actions.

use super::World;
use super::callbacks::Hook;
use crate::support::*;

pub fn animator(world: &World) -> Animator {
    match world.below(14) {
        0 => Rotation::new(world.vec3()).into(),
        1 => FlyCircle::ellipse(world.vec3(), world.number(), world.number())
            .with_lap_ms(world.ms())
            .with_axis(world.vec3())
            .into(),
        2 => FlyStraight::new(world.vec3(), world.vec3(), world.ms()).with_playback(world.playback()).into(),
        3 => FollowSpline::new(world.points()).with_speed(world.number()).with_playback(world.playback()).into(),
        4 => TextureAnimation::new(world.texture(), world.ms()).with_playback(world.playback()).into(),
        5 => Deletion::new(world.ms()).into(),
        6 => FpsCamera::new(world.number()).with_turn_speed(world.number()).into(),
        7 => OrbitCamera::new().with_spin(world.number()).with_distance_limits(world.number(), world.number()).into(),
        8 => {
            let hook = Hook::new(world);
            let body = CollisionResponse::new(&world.node(), world.vec3())
                .with_gravity(world.vec3())
                .with_step_height(world.number());
            body.with_hit_callback(move |_, _| hook.fire()).into()
        }
        9..=10 => Hook::new(world).into(),
        _ => action(world, 3).into(),
    }
}

fn action(world: &World, depth: u32) -> Action {
    if depth == 0 || world.one_in(4) {
        return leaf(world);
    }
    let inner = action(world, depth - 1);
    match world.below(10) {
        0..=1 => inner.then(action(world, depth - 1)),
        2 => inner.alongside(action(world, depth - 1)),
        3 => inner.repeat(world.few()),
        // The clock leaps, and the bounded catch-up of a short round is slow in an unoptimised build.
        4 if world.one_in(8) => inner.forever(),
        5 => inner.eased(world.among(&[
            Ease::In(Curve::Back),
            Ease::Out(Curve::Elastic(world.number())),
            Ease::InOut(Curve::Bounce),
        ])),
        6 => inner.with_speed(world.number()),
        7 => inner.backwards(),
        8 => inner.on(&world.node()),
        _ => inner.reversed().unwrap_or(inner),
    }
}

fn leaf(world: &World) -> Action {
    match world.below(16) {
        0 => Action::move_by(world.ms(), world.vec3()),
        1 => Action::jump_to(world.ms(), world.vec3(), world.number(), world.count()),
        2 => Action::bezier_by(world.ms(), [world.vec3(); 3]),
        3 => Action::spline_to(world.ms(), world.points(), world.number()),
        4 => Action::rotate_to_3d(world.ms(), world.vec3()),
        5 => Action::scale_by(world.ms(), world.vec3()),
        6 => Action::resize_by(world.ms(), world.vec2()).alongside(Action::skew_to(world.ms(), world.vec2())),
        7 => Action::tint_to(world.ms(), world.color()).then(Action::fade_to(world.ms(), world.number())),
        8 => Action::blink(world.ms(), world.count()),
        9 => world.among(&[Action::show(), Action::hide(), Action::remove_self(), Action::flip_x(true)]),
        10 => Action::follow(&world.node(), world.rect()),
        11 => {
            let mut animation = Animation::new(world.frame(), world.ms());
            animation.loops = world.count();
            Action::animate(&animation)
        }
        12 => world.among(&[Action::sequence([]), Action::spawn([]), Action::fill_to(world.ms(), world.number())]),
        13 => Action::new(Hook::new(world)),
        _ => {
            let hook = Hook::new(world);
            Action::call(move |_| hook.fire())
        }
    }
}
