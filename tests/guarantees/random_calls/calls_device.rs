//! Random calls on the device, the driver, frames, events, timers and files.

use marshlight::scene::Listener;

use super::World;
use super::callbacks::Hook;
use super::values::one_of;
use crate::support::*;

pub fn call(world: &World) {
    match world.below(4) {
        0 => _ = frame(world),
        1 => draw(world),
        _ => call_other(world),
    }
}

fn frame(world: &World) -> Result<()> {
    let driver = world.device.video_driver();
    if driver.screen_size().0 == 0 || driver.screen_size().1 == 0 {
        // Or `run` would sleep.
        world.device.set_size(16, 16)?;
    }
    world.device.run();
    driver.begin_scene(world.color())?;
    world.scene().draw_all()?;
    if world.one_in(3) { Ok(()) } else { driver.end_scene() }
}

fn draw(world: &World) {
    let driver = world.device.video_driver();
    one_of!(world;
        driver.begin_scene(world.color()),
        driver.end_scene(),
        (driver.clear_depth(), driver.screenshot(), driver.gpu_resources()),
        driver.set_viewport(world.flag().then(|| world.viewport())),
        driver.set_multisampling(world.count()),
        (driver.draw_line(world.vec3(), world.vec3(), world.color()),
            driver.draw_box(Aabb::new(world.vec3(), world.vec3()), world.color())),
        driver.add_texture(world.text(), &world.image().to_normal_map(world.number()))
            .map(|texture| world.textures.add(world, texture)),
        world.image().resized(world.count(), world.count()),
        Image::from_rgba(world.count(), world.count(), Vec::new()),
        driver.texture(world.path("crate.png")).map(|texture| world.textures.add(world, texture)),
        driver.add_render_target("r", world.count(), world.count()).map(|texture| world.textures.add(world, texture)),
        driver.add_render_target("r", 4, 4).and_then(|target| driver.draw_into(&target, world.color(), || {
            world.call_from_user_code();
            world.scene().draw()
        })),
        (world.textures.drop_one(world), driver.texture_cache().remove_unused()),
        world.shader().map(|shader| world.shaders.add(world, shader)),
        world.shader().map(|shader| (shader.set(world.text(), world.number()), driver.apply_post_effect(&shader))),
        world.shaders.drop_one(world),
        driver.draw_full_screen(&world.material()),
        driver.draw_2d(|canvas| {
            world.call_from_user_code();
            if let Some(texture) = world.texture() {
                canvas.draw_texture(&texture, world.rect(), world.rect());
            }
        }),
        world.scene().draw_overlays(),
        world.scene().set_fog(Fog::linear(world.color(), world.number(), world.number())),
        gui(world),
    );
}

#[cfg(feature = "egui-0-33")]
fn gui(world: &World) {
    if world.one_in(10) {
        _ = marshlight::egui_0_33::Gui::new(&world.scene()).draw(|_| world.call_from_user_code());
    }
}

#[cfg(not(feature = "egui-0-33"))]
fn gui(_: &World) {}

fn listener(world: &World) -> Listener {
    let hook = Hook::new(world);
    match world.below(7) {
        0 => Listener::touch(move |_, _| {
            hook.fire();
            true
        }),
        1 => Listener::touches(move |_, _| hook.fire()),
        2 => Listener::keyboard(move |_, _| hook.fire()),
        3 => Listener::custom(move |_: &Hook, _| hook.fire()),
        4 => Listener::frame(move |_, _| hook.fire()),
        _ => Listener::lifecycle(move |_, _| hook.fire()),
    }
}

fn call_other(world: &World) {
    let scene = world.scene();
    let timer = world.device.timer();
    let scheduler = scene.scheduler();
    let dispatcher = scene.event_dispatcher();
    let callback = || {
        let hook = Hook::new(world);
        move |_: &Tick<'_>| hook.fire()
    };
    one_of!(world;
        scene.animate(),
        world.one_in(3).then(|| timer.set_time_ms(world.ms())),
        world.one_in(3).then(|| timer.set_speed(world.number())),
        if world.one_in(4) { timer.stop() } else { timer.start() },
        world.device.post_event(world.event()),
        world.device.post_events([world.event(), world.event(), world.event()]),
        world.device.set_event_receiver(Hook::new(world)),
        world.device.remove_event_receiver(),
        world.device.set_size(world.count(), world.count()),
        (world.device.cursor().set_position(world.vec2()), world.device.cursor().set_grabbed(world.flag())),
        (world.device.randomizer().range(world.number()..world.number()),
            world.device.randomizer().index(world.index())),
        world.listeners.add(world, dispatcher.add_to_node(&world.node(), listener(world))),
        world.listeners.add(world, dispatcher.add_to_node(&world.node(), listener(world))),
        world.listeners.add(world, dispatcher.add_with_priority(world.count() as i32, listener(world))),
        world.listeners.pick(world).map(|id| dispatcher.remove(id)),
        dispatcher.remove_from_node(&world.node()),
        scheduler.schedule(&world.node(), world.text(),
            Timing::every(world.ms()).after(world.ms()).times(world.few().into()), callback()),
        scheduler.schedule_update(&world.node(), world.count() as i32, callback()),
        scheduler.schedule(Target::new(), "", Timing::once(world.ms()), callback()),
        one_of!(world; scheduler.pause(&world.node()), scheduler.resume(&world.node()),
            scheduler.set_time_scale(world.number())),
        one_of!(world; scheduler.unschedule(&world.node(), world.text()), scheduler.unschedule_target(&world.node())),
        world.one_in(4).then(|| one_of!(world; scheduler.unschedule_all(), dispatcher.remove_all(), scene.clear())),
        world.scenes.add(world, scene.create_scene_manager()),
        world.scenes.drop_one(world),
        {
            // A file that is missing is answered in the next frame, where a real one would make the run unrepeatable.
            let hook = Hook::new(world);
            scene.load_texture_in_background("missing.png", move |_| hook.fire());
        },
        {
            let hook = Hook::new(world);
            scene.set_loading_budget(if world.one_in(2) { 0 } else { usize::MAX });
            let loading = scene.load_model_in_background("missing.glb", move |_| hook.fire());
            if world.one_in(3) {
                loading.cancel();
            }
        },
        world.one_in(3).then(|| {
            let path = world.folder.path("scene.irr");
            if scene.root().descendants().len() < 20 && scene.save_scene(&path).is_ok() {
                _ = scene.load_scene(&path);
            }
        }),
    );
}
