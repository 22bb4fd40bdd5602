//! Random calls of the combinators.

use super::World;
use super::actions::animator;
use super::callbacks::Hook;
use super::values::one_of;
use crate::support::*;

pub fn call(world: &World) {
    let node = world.node();
    let pooled = || world.animators.pick(world).unwrap_or_else(|| animator(world));
    let inner = || if world.flag() { pooled() } else { animator(world) };
    let add = |wrapper: Animator| {
        node.add_animator(&wrapper);
        world.animators.add(world, wrapper);
    };
    let offset_ms = world.ms();
    one_of!(world;
        add(inner().weighted(world.number() / 10.0)),
        add(inner().additive()),
        add(inner().time_warped(move |time_ms| time_ms.wrapping_add(offset_ms))),
        add(Action::from_animator(inner(), world.ms()).into()),
        add(Action::from_animator(inner(), world.ms()).repeat(world.few()).backwards().on(&world.node()).into()),
        pooled().set_weight(world.number()),
        pooled().fade_weight(world.number(), world.ms()),
        pooled().weight(),
        node.without_blends(|| Hook::new(world).fire()),
    );
}
