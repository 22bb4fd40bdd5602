//! Random calls on the mixer of an animated mesh.

use super::World;
use super::callbacks::Hook;
use super::values::one_of;
use crate::support::*;

pub fn call(world: &World) {
    let hero = match world.node_of::<AnimatedMesh>() {
        Some(hero) if !world.one_in(8) => hero,
        _ => return world.keep(skinned_flag_or_empty(world)),
    };
    let layer = hero.layer(world.among(&[0, 0, 1, usize::MAX]));
    let clip = || if world.one_in(8) { world.text() } else { world.among(&["right", "up"]) };
    let joint = || if world.one_in(8) { world.text() } else { world.among(&["root", "tip"]) };
    let name = || world.among(&["a", "b"]);
    let motion = || {
        let motion = Motion::clip(clip()).with_fade_ms(world.ms()).with_speed(world.number());
        world.among(&[motion, motion.once(), motion.restart(), Motion::rest()])
    };
    let space = || {
        let space = BlendSpace::new_2d(name(), name()).with_clip(clip(), world.number());
        space.with_clip_2d(clip(), world.vec2())
    };
    let transition = || {
        let transition = StateTransition::new(name(), name()).with_fade_ms(world.ms());
        match world.below(4) {
            0 => transition.at_end(),
            1 => transition.on_trigger(name()),
            2 => transition.when_above(name(), world.number()),
            _ => transition,
        }
    };
    one_of!(world;
        layer.play(motion()),
        layer.play(&space()),
        layer.stop(world.ms()),
        (layer.set_weight(world.number()), layer.fade_weight(world.number(), world.ms())),
        (layer.set_mask(joint()), layer.set_mask_weight(joint(), world.number())),
        (layer.clear_mask(), layer.set_additive(world.flag())),
        (layer.set_speed(world.number()), layer.set_frame(world.number())),
        layer.set_state_machine(&StateMachine::new().with_state("a", motion()).with_state("b", &space())
            .with_transition(transition()).with_transition(transition())),
        layer.set_state(name(), world.ms()),
        (hero.set_parameter(name(), world.number()), hero.trigger(name())),
        (hero.add_clips_from(&world.mesh()), hero.add_clip_from(clip(), &hero.mesh(), world.index())),
        hero.add_clip_event(clip(), world.ms(), name()),
        hero.set_root_motion(world.among(&[
            None,
            Some(RootMotion::new(joint()).reported_only()),
            Some(RootMotion::new(joint()).with_turning().with_vertical()),
        ])),
        hero.take_root_motion().apply_to(&world.node()),
        (hero.playing(), hero.is_playing(clip()), layer.state(), layer.weight(), layer.frame()),
        {
            let hook = Hook::new(world);
            hero.on_clip_event(move |_, _| hook.fire());
        },
    );
}

/// A node with clips and joints, unless an earlier call has made loading fail.
fn skinned_flag_or_empty(world: &World) -> AnimatedMeshNode {
    let scene = world.scene();
    scene.add_animated_mesh(&crate::support::skinned_flag::flag_mesh(&scene).unwrap_or_else(|_| Mesh::new([])))
}
