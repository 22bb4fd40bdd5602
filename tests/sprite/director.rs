//! The stack of 2D scenes.

use crate::support::*;

struct Fixture {
    device: Handle<Device>,
    director: Handle<Director>,
    log: Log<String>,
}

impl Fixture {
    /// A fixture with these scenes pushed one after another.
    fn with(names: &str) -> Self {
        let (device, scene) = gl_device();
        let fixture = Self { device, director: scene.director(), log: Log::new() };
        for name in names.chars() {
            fixture.director.push(&fixture.scene(name), Transition::CUT);
            fixture.events_at(0);
        }
        fixture
    }

    fn scene(&self, name: char) -> SceneNode {
        let scene = self.director.create_scene();
        self.watch(&scene, name);
        scene
    }

    fn watch(&self, node: &SceneNode, name: char) {
        let log = self.log.clone();
        let listener = Listener::lifecycle(move |fixture, _| log.push(format!("{name}.{fixture:?}")));
        self.device.scene_manager().event_dispatcher().add_to_node(node, listener);
    }

    fn events_at(&self, time_ms: u64) -> String {
        animate_at(&self.device.scene_manager(), time_ms);
        self.log.take().join(" ")
    }
}

#[test]
fn scenes_switch_between_frames_with_their_notifications() {
    let fixture = Fixture::with("A");
    fixture.director.run(&fixture.scene('B'));
    assert!(fixture.log.take().is_empty());
    assert_eq!(fixture.events_at(0), "A.Leaving A.Exit A.Cleanup B.Enter B.Entered");
    fixture.director.push(&fixture.scene('C'), Transition::CUT);
    assert_eq!(fixture.events_at(0), "B.Leaving B.Exit C.Enter C.Entered");
    fixture.director.pop(Transition::CUT);
    assert_eq!(fixture.events_at(0), "C.Leaving C.Exit C.Cleanup B.Enter B.Entered");
    assert!(fixture.device.run());
    fixture.director.pop(Transition::CUT);
    assert_eq!(fixture.events_at(0), "B.Leaving B.Exit B.Cleanup");
    assert!(!fixture.device.run());
}

#[test]
fn scenes_that_are_passed_over_are_cleaned_up_at_once() {
    let fixture = Fixture::with("ZYA");
    fixture.director.pop_to_root(Transition::CUT);
    assert_eq!(fixture.log.take(), ["Y.Cleanup"]);
    assert_eq!(fixture.events_at(0), "A.Leaving A.Exit A.Cleanup Z.Enter Z.Entered");
    for name in ['B', 'C'] {
        fixture.director.run(&fixture.scene(name));
    }
    assert_eq!(fixture.log.take(), ["B.Cleanup"]);
    assert_eq!(fixture.events_at(0), "Z.Leaving Z.Exit Z.Cleanup C.Enter C.Entered");
}

#[test]
fn a_child_hears_after_its_parent_and_as_it_comes_and_goes() {
    let fixture = Fixture::with("");
    let scene = fixture.scene('A');
    let child = scene.add_empty();
    fixture.watch(&child, 'c');
    fixture.director.run(&scene);
    assert_eq!(fixture.events_at(0), "A.Enter c.Enter A.Entered c.Entered");
    child.remove();
    scene.add_child(&child).unwrap();
    assert_eq!(fixture.events_at(0), "c.Leaving c.Exit c.Enter c.Entered");
}

#[test]
fn a_transition_draws_both_scenes_and_holds_input_back() {
    let fixture = Fixture::with("A");
    let old = fixture.director.running_scene().unwrap();
    let new = fixture.scene('B');
    let log = fixture.log.clone();
    old.add_color_rect([64.0; 2], Color::RED);
    new.add_color_rect([64.0; 2], Color::BLUE);
    let keys = Listener::keyboard(move |_, _| log.push("key".to_owned()));
    fixture.device.scene_manager().event_dispatcher().add_to_node(&new, keys);
    fixture.director.replace(&new, Transition::slide(100, Side::Right));
    assert_eq!(fixture.events_at(0), "A.Leaving B.Enter");
    fixture.device.post_event(Event::Text('x'));
    assert_eq!(fixture.events_at(30), "");
    assert_eq!([-20, 20].map(|x| color_at(&fixture.device, x, 0)), [[255, 0, 0], [0, 0, 255]]);
    assert_eq!(fixture.events_at(100), "A.Exit B.Entered A.Cleanup");
    assert!(old.drop());

    fixture.device.post_event(Event::Text('x'));
    fixture.director.push(&fixture.scene('C'), Transition::fade(100, Color::GREEN));
    assert_eq!(fixture.events_at(100), "key B.Leaving C.Enter");
    fixture.events_at(125);
    assert_color(color_at(&fixture.device, 0, 0), [0, 128, 128]);
}

#[test]
fn a_covered_or_paused_scene_goes_on_from_where_it_was() {
    let fixture = Fixture::with("A");
    let walker = fixture.director.running_scene().unwrap().add_empty();
    walker.add_animator(Action::move_by(1000, [1000.0, 0.0]));
    fixture.director.push(&fixture.scene('B'), Transition::CUT);
    fixture.events_at(100);
    fixture.director.pop(Transition::CUT);
    for time_ms in [5000, 5050] {
        _ = fixture.events_at(time_ms);
    }
    assert_near(walker.position(), [150.0, 0.0, 0.0]);
    fixture.director.resume();
    fixture.director.pause();
    assert!(fixture.director.is_paused() && fixture.device.timer().is_stopped());
    fixture.director.push(&fixture.scene('M'), Transition::fade(100, Color::BLACK));
    assert!(fixture.events_at(5050).ends_with("M.Entered"));
}

#[test]
fn the_statistics_come_and_go() {
    let fixture = Fixture::with("A");
    let blank = screenshot(&fixture.device);
    fixture.director.set_shows_statistics(true);
    assert_ne!(screenshot(&fixture.device), blank);
    fixture.director.set_shows_statistics(false);
    assert_eq!(screenshot(&fixture.device), blank);
}
