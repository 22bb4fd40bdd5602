//! Random calls on models. The other files' calls reach a model's root as an animated mesh, and its nodes as any others.

use super::World;
use super::values::one_of;
use crate::support::house::house;
use crate::support::*;

pub fn call(world: &World) {
    let Some(house) = world.node_of::<AnimatedMesh>().and_then(|root| root.as_model()) else {
        return add_model(world);
    };
    let part = || {
        let parts = house.descendants();
        if parts.is_empty() { world.node() } else { world.among(&parts) }
    };
    one_of!(world;
        world.keep(part()),
        house.play(world.among(&["open", "slide", "wave", "lift", "glow", ""])),
        house.set_variant(world.among(&[None, Some("night"), Some("")])),
        (house.variant(), house.lights(), house.cameras(), house.camera(world.index()), house.visible_bounds()),
        house.duplicate().map(|copy| world.keep(copy)),
        house.model().map(|model| world.keep(world.node().add_model(&model))),
        part().downcast::<DeformedMesh>().map(|part| part.set_morph_weight(world.index(), world.number())),
        part().set_scale(world.vec3()),
        world.scene().model_cache().remove_unused(),
    );
}

fn add_model(world: &World) {
    thread_local! {
        static HOUSE: &'static [u8] = house().text().leak();
    }
    world.scene().file_system().add_embedded("house.gltf", HOUSE.with(|bytes| *bytes));
    if let Ok(model) = world.scene().model(world.among(&["house.gltf", "house.gltf", "warden.glb"])) {
        world.keep(world.node().add_model(&model));
    }
}
