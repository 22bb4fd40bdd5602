//! The stack of 2D scenes.

use crate::support::*;

struct Stage {
    device: Handle<Device>,
    director: Handle<Director>,
    log: Log<String>,
}

impl Stage {
    /// With these scenes pushed one after another.
    fn with(names: &str) -> Self {
        let (device, scene) = gl_device();
        let stage = Self { device, director: scene.director(), log: Log::new() };
        for name in names.chars() {
            stage.director.push(&stage.scene(name), Transition::CUT);
            stage.heard_at(0);
        }
        stage
    }

    fn scene(&self, name: char) -> SceneNode {
        let scene = self.director.create_scene();
        self.watch(&scene, name);
        scene
    }

    fn watch(&self, node: &SceneNode, name: char) {
        let log = self.log.clone();
        let listener = Listener::lifecycle(move |stage, _| log.push(format!("{name}.{stage:?}")));
        self.device.scene_manager().event_dispatcher().add_to_node(node, listener);
    }

    fn heard_at(&self, time_ms: u64) -> String {
        animate_at(&self.device.scene_manager(), time_ms);
        self.log.take().join(" ")
    }
}

#[test]
fn scenes_switch_between_frames_with_their_notifications() {
    let stage = Stage::with("A");
    stage.director.run(&stage.scene('B'));
    assert!(stage.log.take().is_empty());
    assert_eq!(stage.heard_at(0), "A.Leaving A.Exit A.Cleanup B.Enter B.Entered");
    stage.director.push(&stage.scene('C'), Transition::CUT);
    assert_eq!(stage.heard_at(0), "B.Leaving B.Exit C.Enter C.Entered");
    stage.director.pop(Transition::CUT);
    assert_eq!(stage.heard_at(0), "C.Leaving C.Exit C.Cleanup B.Enter B.Entered");
    assert!(stage.device.run());
    stage.director.pop(Transition::CUT);
    assert_eq!(stage.heard_at(0), "B.Leaving B.Exit B.Cleanup");
    assert!(!stage.device.run());
}

#[test]
fn scenes_that_are_passed_over_are_cleaned_up_at_once() {
    let stage = Stage::with("ZYA");
    stage.director.pop_to_root(Transition::CUT);
    assert_eq!(stage.log.take(), ["Y.Cleanup"]);
    assert_eq!(stage.heard_at(0), "A.Leaving A.Exit A.Cleanup Z.Enter Z.Entered");
    ['B', 'C'].into_iter().for_each(|name| stage.director.run(&stage.scene(name)));
    assert_eq!(stage.log.take(), ["B.Cleanup"]);
    assert_eq!(stage.heard_at(0), "Z.Leaving Z.Exit Z.Cleanup C.Enter C.Entered");
}

#[test]
fn a_child_hears_after_its_parent_and_as_it_comes_and_goes() {
    let stage = Stage::with("");
    let scene = stage.scene('A');
    let child = scene.add_empty();
    stage.watch(&child, 'c');
    stage.director.run(&scene);
    assert_eq!(stage.heard_at(0), "A.Enter c.Enter A.Entered c.Entered");
    child.remove();
    scene.add_child(&child).unwrap();
    assert_eq!(stage.heard_at(0), "c.Leaving c.Exit c.Enter c.Entered");
}

#[test]
fn a_transition_draws_both_scenes_and_holds_input_back() {
    let stage = Stage::with("A");
    let (old, new, log) = (stage.director.running_scene().unwrap(), stage.scene('B'), stage.log.clone());
    old.add_color_rect([64.0; 2], Color::RED);
    new.add_color_rect([64.0; 2], Color::BLUE);
    let keys = Listener::keyboard(move |_, _| log.push("key".to_owned()));
    stage.device.scene_manager().event_dispatcher().add_to_node(&new, keys);
    stage.director.replace(&new, Transition::slide(100, Side::Right));
    assert_eq!(stage.heard_at(0), "A.Leaving B.Enter");
    stage.device.post_event(Event::Text('x'));
    assert_eq!(stage.heard_at(30), "");
    assert_eq!([-20, 20].map(|x| color_at(&stage.device, x, 0)), [[255, 0, 0], [0, 0, 255]]);
    assert_eq!(stage.heard_at(100), "A.Exit B.Entered A.Cleanup");
    assert!(old.drop());

    stage.device.post_event(Event::Text('x'));
    stage.director.push(&stage.scene('C'), Transition::fade(100, Color::GREEN));
    assert_eq!(stage.heard_at(100), "key B.Leaving C.Enter");
    stage.heard_at(125);
    assert_color(color_at(&stage.device, 0, 0), [0, 128, 128]);
}

#[test]
fn a_covered_or_paused_scene_goes_on_from_where_it_was() {
    let stage = Stage::with("A");
    let walker = stage.director.running_scene().unwrap().add_empty();
    walker.add_animator(Action::move_by(1000, [1000.0, 0.0]));
    stage.director.push(&stage.scene('B'), Transition::CUT);
    stage.heard_at(100);
    stage.director.pop(Transition::CUT);
    [5000, 5050].into_iter().for_each(|time_ms| _ = stage.heard_at(time_ms));
    assert_near(walker.position(), [150.0, 0.0, 0.0]);
    stage.director.resume();
    stage.director.pause();
    assert!(stage.director.is_paused() && stage.device.timer().is_stopped());
    stage.director.push(&stage.scene('M'), Transition::fade(100, Color::BLACK));
    assert!(stage.heard_at(5050).ends_with("M.Entered"));
}

#[test]
fn the_statistics_come_and_go() {
    let stage = Stage::with("A");
    let blank = picture(&stage.device);
    stage.director.set_shows_statistics(true);
    assert_ne!(picture(&stage.device), blank);
    stage.director.set_shows_statistics(false);
    assert_eq!(picture(&stage.device), blank);
}
