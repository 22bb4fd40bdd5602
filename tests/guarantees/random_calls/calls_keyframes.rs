//! Random keyframe animations, and random uses of the property table.

use marshlight::animation::KeyInterpolation;
use marshlight::animators::TrackTarget;
use marshlight::scene::PropertyValue;

use super::World;
use super::callbacks::Hook;
use super::values::one_of;
use crate::support::*;

pub fn call(world: &World) {
    let node = world.node();
    one_of!(world;
        node.add_animator(animation(world)),
        node.add_animator(Action::keyframes(animation(world)).repeat(world.few())),
        node.add_animator(Action::tween_to(world.ms(), property(world), value(world))),
        property(world).set(&node, value(world)),
        node.animatable_properties(),
        node.animatable_property(world.text()),
        node.add_animatable_property(&property(world)),
    );
}

fn animation(world: &World) -> KeyframeAnimation {
    let mut animation = KeyframeAnimation::new().with_playback(world.playback()).with_speed(world.number());
    for _ in 0..world.few() {
        let target = match world.below(3) {
            0 => TrackTarget::Owner,
            1 => world.text().into(),
            _ => TrackTarget::from(&world.node()),
        };
        let keys = (0..world.few()).map(|_| key(world));
        animation = animation.with_track_on(target, property(world), Keyframes::new(keys));
    }
    let hook = Hook::new(world);
    animation.with_event(world.ms(), move |_| hook.fire())
}

fn key(world: &World) -> Keyframe<PropertyValue> {
    match world.below(4) {
        0 => Keyframe::smooth(world.ms(), value(world)),
        1 => Keyframe::eased(world.ms(), value(world), Ease::CubicBezier([(); 4].map(|()| world.number()))),
        2 => Keyframe::cubic(world.ms(), value(world), value(world), value(world)),
        _ => Keyframe::new(world.number().into(), value(world), KeyInterpolation::Linear),
    }
}

fn property(world: &World) -> Property {
    match world.below(6) {
        0 => {
            let getter = Hook::new(world);
            let setter = Hook::new(world);
            let get = move |_: &SceneNode| {
                getter.fire();
                Some(PropertyValue::Number(0.0))
            };
            Property::custom(world.text(), get, move |_, _| setter.fire())
        }
        1 => world.among(&Property::built_in()).at(world.index()),
        _ => world.among(&Property::built_in()),
    }
}

fn value(world: &World) -> PropertyValue {
    match world.below(8) {
        0 => world.vec2().into(),
        1 => world.vec3().into(),
        2 => world.color().into(),
        3 => Quat::from_sv(world.number(), world.vec3()).into(),
        4 => world.texture().into(),
        _ => world.number().into(),
    }
}
