//! After a user's callback has panicked and the program has caught the panic, the engine still works.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use crate::support::*;

/// Counts its calls, and panics in the first.
#[derive(Clone, Default)]
struct Flaky(Rc<Cell<u32>>);

impl Flaky {
    fn call(&self) {
        if self.0.replace(self.0.get() + 1) == 0 {
            resume_unwind(Box::new("the user's own"));
        }
    }

    fn calls(&self) -> u32 {
        self.0.get()
    }
}

impl ISceneNodeAnimator for Flaky {
    fn animate_node(&mut self, _: &SceneNode, _: u64) {}

    fn on_detach(&mut self, _: &SceneNode) {
        self.call();
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

#[track_caller]
fn assert_panics<R>(work: impl FnOnce() -> R) {
    let payload = catch_unwind(AssertUnwindSafe(work)).err().expect("the user's panic must reach the program");
    assert_eq!(payload.downcast_ref(), Some(&"the user's own"));
}

#[test]
fn the_receiver_stays_and_no_later_event_is_lost() {
    let (device, _) = null_device();
    let flaky = Flaky::default();
    let captured = flaky.clone();
    device.set_event_receiver(move |_: &Event| {
        captured.call();
        false
    });
    assert_panics(|| device.post_events([Event::KeyDown(Key::W), Event::KeyUp(Key::W)]));
    assert!(!device.input().is_key_down(Key::W));
    device.run();
    assert_eq!(flaky.calls(), 2);
}

#[test]
fn a_shaders_callback_stays() {
    let (device, scene) = gl_device();
    let source = ShaderSource::new("f", "out vec4 pixel; void main() { pixel = vec4(0, 1, 0, 1); }");
    let shader = scene.video_driver().add_shader(None, source).unwrap();
    let flaky = Flaky::default();
    let captured = flaky.clone();
    shader.on_draw(move |_, _| {
        captured.call();
        Ok(())
    });
    add_square(&scene, 20.0, 0.0, Material::unlit().with_shader(&shader));
    assert_panics(|| screenshot(&device));
    assert_color(color_at(&device, 0, 0), [0, 255, 0]);
    assert_eq!(flaky.calls(), 2);
}

#[test]
fn the_driver_draws_to_the_screen_again() {
    let (device, scene) = gl_device();
    let driver = scene.video_driver();
    let target = driver.add_render_target("small", 8, 8).unwrap();
    add_square(&scene, 64.0, 0.0, unlit(Color::BLUE));
    assert_panics(|| {
        driver.draw_into(&target, Color::RED, || {
            Flaky::default().call();
            Ok(())
        })
    });
    assert_eq!(driver.screen_size(), (64, 64));
    assert_color(color_at(&device, 20, -20), [0, 0, 255]);
}

#[test]
fn a_recording_goes_on() {
    let folder = Folder::new();
    let flaky = Flaky::default();
    let captured = flaky.clone();
    let builder = Device::builder().headless(true).size(8, 8).record(folder.path("a.gif"));
    let device = builder.on_recorded_frame(move |_| captured.call()).build().unwrap();
    assert_panics(|| draw_frame_at(&device, 0));
    draw_frame_at(&device, 40).unwrap();
    assert_eq!(flaky.calls(), 2);
}

#[test]
fn later_errands_and_queued_removals_are_not_lost() {
    let (_device, scene) = null_device();
    let poster = scene.scheduler().poster();
    poster.post(|_| Flaky::default().call());
    poster.post(|scene| scene.root().set_id(7));
    assert_panics(|| scene.animate());
    scene.animate().unwrap();
    assert_eq!(scene.root().id(), 7);

    scene.add_empty().add_animator(Flaky::default());
    scene.add_empty();
    scene.animate().unwrap();
    for child in scene.root().children() {
        child.remove_later();
    }
    assert_panics(|| scene.animate());
    scene.animate().unwrap();
    assert_eq!(scene.root().children(), [] as [SceneNode; 0]);
}

#[test]
fn a_subtree_is_destroyed_whole_and_every_animator_is_told() {
    assert_nothing_left_alive(|| {
        let (_device, scene) = null_device();
        let top = scene.add_empty();
        let flaky = Flaky::default();
        let leaf = top.add_empty().downgrade();
        for node in [&top, &top, &leaf.upgrade().unwrap()] {
            node.add_animator(flaky.clone());
        }
        scene.animate().unwrap();
        top.remove();
        assert_panics(|| drop(top));
        assert!(leaf.upgrade().is_none());
        assert_eq!(flaky.calls(), 3);
        assert!((0..4).all(|_| scene.add_empty().children().is_empty()), "a freed slot kept its children");
    });
}

#[test]
fn a_sequence_goes_on_from_where_it_was() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    let flaky = Flaky::default();
    let captured = flaky.clone();
    node.add_animator(Action::call(move |_| captured.call()).then(Action::move_by(10, [1.0, 0.0])).repeat(3));
    assert_panics(|| animate_at(&scene, 100));
    animate_at(&scene, 100);
    assert_eq!((node.position().x, flaky.calls(), node.animators().len()), (3.0, 3, 0));
}

#[test]
fn a_skeletons_callbacks_stay_and_miss_nothing() {
    let (_device, scene) = null_device();
    let knight = scene.add_sprite_layer().add_skeleton(&scene.skeleton_data(media("knight.json")).unwrap());
    let flaky = Flaky::default();
    let log = Log::new();
    let captured = flaky.clone();
    let heard = log.clone();
    knight.on_event(move |_, _| captured.call());
    knight.on_event(move |_, _| heard.push(()));
    knight.play("attack").unwrap();
    assert_panics(|| scene.animate());
    animate_at(&scene, 5000);
    assert!(flaky.calls() > 1);
    assert_eq!(log.take().len() as u32, flaky.calls());
}

#[test]
fn the_director_brings_in_the_next_scene() {
    let (_device, scene) = null_device();
    let director = scene.director();
    let old = director.create_scene();
    let new = director.create_scene();
    old.add_animator(Flaky::default());
    director.run(&old);
    for _ in 0..2 {
        scene.animate().unwrap();
    }
    director.run(&new);
    assert_panics(|| scene.animate());
    scene.animate().unwrap();
    assert!(new.is_truly_visible() && !old.is_in_scene());
}

#[test]
fn a_kind_that_was_half_changed_is_drawn_as_it_is() {
    #[derive(Clone)]
    struct Model(Handle<Mesh>);
    impl ISceneNode for Model {
        fn mesh(&self) -> Option<&Handle<Mesh>> {
            Some(&self.0)
        }
        fn create_clone(&self) -> Box<dyn ISceneNode> {
            Box::new(self.clone())
        }
    }
    let (_device, scene) = null_device();
    let node = scene.add_node(Model(Mesh::cube(1.0)));
    assert_panics(|| {
        node.with_mut(|model| {
            model.0 = Mesh::cube(4.0);
            Flaky::default().call();
        })
    });
    assert_eq!(node.bounds().size(), vec3(4.0, 4.0, 4.0));
}

#[cfg(feature = "egui-0-33")]
#[test]
fn the_gui_keeps_its_font() {
    use marshlight::egui_0_33::{Gui, egui};
    let draw = |flaky: Option<Flaky>| {
        let (device, scene) = gl_device();
        let driver = scene.video_driver();
        let gui = Gui::new(&scene);
        let describe =
            |context: &egui::Context| _ = egui::CentralPanel::default().show(context, |ui| ui.label("Hello"));
        driver.begin_scene(Color::BLACK).unwrap();
        if let Some(flaky) = flaky {
            assert_panics(|| gui.draw(|_| flaky.call()));
        }
        for _ in 0..3 {
            device.run();
            driver.begin_scene(Color::BLACK).unwrap();
            gui.draw(describe).unwrap();
        }
        driver.screenshot().unwrap()
    };
    assert!(draw(Some(Flaky::default())) == draw(None));
}
