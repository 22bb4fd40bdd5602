//! Random calls of lights' settings, and enough lights at once to have them clustered.

use marshlight::nodes::Light;

use super::World;
use super::values::one_of;

pub fn call(world: &World) {
    let Some(light) = world.node_of::<Light>() else { return };
    let optional = || if world.one_in(4) { None } else { Some(world.number()) };
    one_of!(world;
        light.set_intensity(world.number()),
        light.set_range(optional()),
        light.set_inner_cone(optional()),
        for _ in 0..9 {
            light.add_light(world.vec3(), light.light_data().diffuse, world.number()).set_range(optional());
        },
    );
}
