//! Your own animator, and your own event receiver. A crate rolls by; W, A, S and D move the globe.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use marshlight::prelude::*;

/// Rolls a node from `start` to `end`, again and again.
#[derive(Clone)]
struct Roll {
    start: Vec3,
    end: Vec3,
    lap_ms: u64,
    degrees_per_second: f32,
}

impl ISceneNodeAnimator for Roll {
    // The pose is worked out from the time alone, never from the last frame. So it is the same at any frame rate, and
    // no frame is long enough to carry the node past the end.
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let ms_into_lap = (time_ms % self.lap_ms) as f32;
        node.set_position(self.start.lerp(self.end, ms_into_lap / self.lap_ms as f32));
        node.set_rotation([0.0, 0.0, -self.degrees_per_second * ms_into_lap / 1000.0]);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

/// Remembers which keys are held. The device takes one copy, and the frame loop reads another.
#[derive(Clone, Default)]
struct HeldKeys(Rc<RefCell<HashSet<Key>>>);

impl IEventReceiver for HeldKeys {
    fn on_event(&mut self, event: &Event) -> bool {
        match event {
            Event::KeyDown(key) => _ = self.0.borrow_mut().insert(*key),
            Event::KeyUp(key) => _ = self.0.borrow_mut().remove(key),
            _ => {}
        }
        false // Not consumed: animators may see it too.
    }
}

impl HeldKeys {
    /// 1, -1 or 0.
    fn axis(&self, more: Key, less: Key) -> f32 {
        let held = self.0.borrow();
        f32::from(held.contains(&more)) - f32::from(held.contains(&less))
    }
}

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Roll").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let timer = device.timer();
    scene.add_camera([0.0, 0.0, 0.0], [0.0, 0.0, 100.0]);

    // The stars are on the inside of a large sphere.
    let stars = Material::unlit().with_texture(&driver.texture("media/stars.jpg")?);
    scene.add_sphere(1000.0).set_material(stars.with_culling(Culling::Front));

    let cube = scene.add_cube(10.0);
    cube.set_material(Material::unlit().with_texture(&driver.texture("media/crate.png")?));

    // 40 units in 4 seconds are 10 units a second.
    let start = vec3(-20.0, 0.0, 30.0);
    let end = vec3(20.0, 0.0, 30.0);
    let roll = Animator::new(Roll { start, end, lap_ms: 4000, degrees_per_second: 180.0 }); // count 1
    cube.add_animator(&roll); // the node grabs it: 2
    roll.drop(); // 1, so it lives as long as the node does

    let sphere = scene.add_sphere(5.0);
    sphere.set_position([0.0, 0.0, 30.0]);
    sphere.set_material(Material::unlit().with_texture(&driver.texture("media/earth.jpg")?));

    let keys = HeldKeys::default();
    device.set_event_receiver(keys.clone());

    let mut last_ms = timer.time_ms();
    while device.next_frame().await {
        // A speed is multiplied by the frame's length, so that it does not depend on the frame rate.
        let seconds = (timer.time_ms() - last_ms) as f32 / 1000.0;
        last_ms = timer.time_ms();
        sphere.translate(vec3(keys.axis(Key::D, Key::A), keys.axis(Key::W, Key::S), 0.0) * 5.0 * seconds);

        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `device.input().is_key_down(Key::W)` gives the same answer with no receiver.
}
