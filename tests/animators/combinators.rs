//! Weighted, additive and time-warped animators, and animators as actions.

use marshlight::testing::AnimatorCheck;

use crate::support::*;

fn set_to(position: [f32; 3]) -> Animator {
    Animator::from_fn(move |node, _| node.set_position(position))
}

/// Sets the position to one unit along X for each 100 ms.
fn slide() -> Animator {
    Animator::from_fn(|node, time_ms| node.set_position([time_ms as f32 / 100.0, 0.0, 0.0]))
}

fn spin(degrees_per_second: f32) -> Animator {
    Rotation::new([0.0, degrees_per_second, 0.0]).into()
}

#[track_caller]
fn assert_yaw(node: &SceneNode, degrees: f32) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    assert_near(node.orientation() * Vec3::unit_z(), [sin, 0.0, cos]);
}

/// Calls `check` with a node whose `animators` have run for a second, once for each of several frame lengths.
fn after_a_second(animators: impl Fn() -> Vec<Animator>, check: impl Fn(&SceneNode)) {
    for frame_ms in [10, 100, 1000] {
        let (_device, scene) = null_device();
        let node = scene.add_empty();
        for animator in animators() {
            node.add_animator(animator);
        }
        for time_ms in (0..=1000).step_by(frame_ms) {
            animate_at(&scene, time_ms);
        }
        check(&node);
    }
}

/// Logs each call, consumes events, and finishes at 500 ms.
#[derive(Clone)]
struct Probe {
    log: Log<String>,
    time_ms: u64,
}

fn probe(log: &Log<String>) -> Animator {
    Probe { log: log.clone(), time_ms: 0 }.into()
}

impl ISceneNodeAnimator for Probe {
    fn on_attach(&mut self, _: &SceneNode, time_ms: u64) {
        self.log.push(format!("attach {time_ms}"));
    }

    fn animate_node(&mut self, _: &SceneNode, time_ms: u64) {
        self.time_ms = time_ms;
        self.log.push(time_ms.to_string());
    }

    fn on_event(&mut self, _: &SceneNode, _: &Event) -> bool {
        self.log.push("event".to_owned());
        true
    }

    fn has_finished(&self, _: &SceneNode) -> bool {
        self.time_ms >= 500
    }

    fn on_detach(&mut self, _: &SceneNode) {
        self.log.push("detach".to_owned());
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

const WRAPPERS: [fn(Animator) -> Animator; 4] = [
    |inner| inner.weighted(1.0),
    Animator::additive,
    |inner| inner.time_warped(|time_ms| time_ms),
    |inner| Action::from_animator(inner, 500).into(),
];

#[test]
fn a_weight_halves_an_animator_that_adds_and_one_that_sets() {
    after_a_second(|| vec![spin(60.0).weighted(0.5)], |node| assert_yaw(node, 30.0));
    after_a_second(|| vec![slide().weighted(0.5)], |node| assert_near(node.position(), [5.0, 0.0, 0.0]));
    after_a_second(|| vec![spin(80.0).weighted(0.5).weighted(0.5)], |node| assert_yaw(node, 20.0));
}

#[test]
fn blends_go_on_top_of_other_animators_in_any_order_and_stage() {
    let movers: [fn() -> Animator; 6] = [
        slide,
        || slide().in_stage(UpdateStage::Early),
        || slide().in_stage(UpdateStage::Late),
        || Action::move_by(2000, [20.0, 0.0, 0.0]).into(),
        || Animator::pure(|time_ms, transform| transform.position = vec3(time_ms as f32 / 100.0, 0.0, 0.0)),
        || Action::move_by(500, [5.0, 0.0, 0.0]).forever().into(),
    ];
    for mover in movers {
        let check = |blend: fn() -> Animator, expected: [f32; 3]| {
            after_a_second(|| vec![mover(), blend()], |node| assert_near(node.position(), expected));
            after_a_second(|| vec![blend(), mover()], |node| assert_near(node.position(), expected));
        };
        check(|| set_to([1.0, 2.0, 0.0]).additive(), [11.0, 2.0, 0.0]);
        check(|| set_to([2.0, 8.0, 0.0]).weighted(0.25), [8.0, 2.0, 0.0]);
        check(|| Animator::new(Action::move_by(2000, [8.0, 0.0, 0.0])).weighted(0.5), [12.0, 0.0, 0.0]);
        check(|| Animator::pure(|_, transform| transform.position.x = 2.0).weighted(0.5), [6.0, 0.0, 0.0]);
        check(|| set_to([4.0, 0.0, 0.0]).additive().weighted(0.5), [12.0, 0.0, 0.0]);
        check(|| set_to([4.0, 0.0, 0.0]).weighted(0.5).additive(), [12.0, 0.0, 0.0]);
    }
}

#[test]
fn what_a_part_of_a_weighted_action_has_set_stays_after_its_end() {
    let setters: [fn() -> Action; 6] = [
        || Action::from_animator(set_to([2.0, 8.0, 0.0]), 250),
        || Action::from_animator(set_to([2.0, 8.0, 0.0]), 250).then(Action::delay(100)).backwards(),
        || Action::from_animator(FlyStraight::new([0.0; 3], [2.0, 8.0, 0.0], 150), 450),
        || Action::tween_to(250, Property::POSITION, vec3(2.0, 8.0, 0.0)),
        || Action::delay(250).then(Action::place([2.0, 8.0, 0.0])),
        || Action::tween_to(250, Property::POSITION.x(), 2.0).then(Action::move_by(250, [0.0, 8.0, 0.0])),
    ];
    for setter in setters {
        let pull = || Animator::new(setter().then(Action::delay(5000))).weighted(0.25);
        after_a_second(|| vec![slide(), pull()], |node| assert_near(node.position(), [8.0, 2.0, 0.0]));
        after_a_second(|| vec![pull(), slide()], |node| assert_near(node.position(), [8.0, 2.0, 0.0]));
    }
    let push = || Animator::new(Action::move_by(250, [8.0, 0.0, 0.0]).then(Action::delay(5000))).weighted(0.25);
    after_a_second(|| vec![slide(), push()], |node| assert_near(node.position(), [12.0, 0.0, 0.0]));
}

#[test]
fn rotations_blend_as_quaternions() {
    let turned = |degrees: [f32; 3]| Animator::from_fn(move |node, _| node.set_rotation(degrees));
    after_a_second(|| vec![turned([0.0, 350.0, 0.0]).weighted(0.5)], |node| assert_yaw(node, -5.0));
    after_a_second(|| vec![spin(100.0).weighted(0.5), spin(70.0)], |node| assert_yaw(node, 120.0));
    // The pitch turns +Z to -Y, and a yaw about the node's own Y then turns +Z to +X.
    let animators = || vec![turned([90.0, 0.0, 0.0]), spin(90.0).additive()];
    after_a_second(animators, |node| assert_near(node.orientation() * Vec3::unit_z(), [1.0, 0.0, 0.0]));
}

#[test]
fn the_program_may_set_or_add_to_a_blended_node() {
    let moves: [fn(&SceneNode, f32); 3] = [
        |node, x| node.set_position([x, 0.0, 0.0]),
        |node, _| node.translate([1.0, 0.0, 0.0]),
        |node, _| node.without_blends(|| node.set_position(node.position() + Vec3::unit_x())),
    ];
    for move_node in moves {
        let (_device, scene) = null_device();
        let node = scene.add_empty();
        node.add_animator(set_to([1.0, 0.0, 0.0]).additive());
        for frame in 1..=10 {
            move_node(&node, frame as f32);
            animate_at(&scene, frame * 16);
            assert_near(node.position(), [frame as f32 + 1.0, 0.0, 0.0]);
        }
        node.remove_animators();
        assert_near(node.position(), [10.0, 0.0, 0.0]);
    }
}

#[test]
fn an_action_of_another_node_moves_the_base_transform() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.add_animator(slide().additive());
    scene.add_empty().add_animator(Action::move_by(1000, [3.0, 0.0, 0.0]).on(&node));
    for time_ms in (0..=1000).step_by(100) {
        animate_at(&scene, time_ms);
    }
    assert_near(node.position(), [13.0, 0.0, 0.0]);
}

#[test]
fn a_blend_leaves_no_trace_on_its_node_or_in_a_duplicate() -> Result<()> {
    let (_device, scene) = null_device();
    let home = Transform::new([1.0, 2.0, 3.0], [10.0, 200.0, 30.0], [2.0, 0.0, 1.0]);
    let node = scene.add_empty();
    node.set_transform(home);
    let weighted = spin(50.0).weighted(0.3);
    node.add_animator(&weighted);
    node.add_animator(Animator::new(FlyStraight::new([0.0; 3], [4.0; 3], 400)).additive());
    animate_at(&scene, 100);
    assert_near(node.position(), [2.0, 3.0, 4.0]);
    let copy = node.duplicate()?;
    assert_eq!(copy.transform(), node.transform());
    copy.remove_animators();
    assert_eq!(copy.transform(), home);
    node.remove_animator(&weighted);
    assert_eq!((node.position(), node.rotation()), (vec3(2.0, 3.0, 4.0), home.rotation));
    animate_at(&scene, 500);
    assert_eq!((node.transform(), node.animators().len()), (home, 0));
    Ok(())
}

#[test]
fn a_weight_can_be_set_and_faded() -> Result<()> {
    let node = SceneNode::new();
    let pull = set_to([8.0, 0.0, 0.0]).weighted(1.0).time_warped(|time_ms| time_ms).additive();
    pull.step(&node, 1000)?;
    pull.set_weight(0.25)?;
    pull.fade_weight(0.75, 400)?;
    for (time_ms, x) in [(1000, 2.0), (1100, 3.0), (1400, 6.0), (9000, 6.0), (1200, 4.0)] {
        pull.step(&node, time_ms)?;
        assert_eq!((node.position().x, pull.weight()?), (x, x / 8.0));
    }
    assert_eq!(pull.set_weight(f32::NAN).unwrap_err().kind(), ErrorKind::InvalidCall);
    assert_eq!(slide().additive().set_weight(0.5).unwrap_err().kind(), ErrorKind::InvalidCall);
    Ok(())
}

#[test]
fn a_duplicate_has_the_pose_at_once_and_goes_on_with_the_fade() -> Result<()> {
    for (pause_ms, ms_since_frame) in [(0, 0), (300, 0), (0, 50), (300, 50)] {
        let (_device, scene) = null_device();
        let node = scene.add_empty();
        let pull = set_to([8.0, 0.0, 0.0]).weighted(0.0);
        node.add_animator(&pull);
        node.add_animator(spin(40.0).additive());
        node.add_animator(Animator::pure(|_, transform| transform.position.x *= 0.5));
        pull.fade_weight(1.0, 1000)?;
        node.set_paused(true);
        animate_at(&scene, pause_ms);
        node.set_paused(false);
        animate_at(&scene, pause_ms + 500);
        scene.timer().set_time_ms(pause_ms + 500 + ms_since_frame);

        let copy = node.duplicate()?;
        assert_near(copy.position(), [4.0, 0.0, 0.0]);
        assert_yaw(&copy, 20.0);
        for (time_ms, x) in [(750, 6.0), (1000, 8.0)] {
            animate_at(&scene, pause_ms + time_ms);
            assert_near(copy.position(), [x, 0.0, 0.0]);
            assert_yaw(&copy, (time_ms - ms_since_frame) as f32 * 0.04);
        }
        copy.remove_animators();
        assert_eq!(copy.transform(), Transform::IDENTITY);
    }
    Ok(())
}

#[test]
fn a_time_warp_changes_the_start_time_too() {
    let (_device, scene) = null_device();
    let log = Log::new();
    animate_at(&scene, 200);
    scene.add_empty().add_animator(probe(&log).time_warped(|time_ms| time_ms / 2));
    for time_ms in [300, 1000, 2000] {
        animate_at(&scene, time_ms);
    }
    assert_eq!(log.take(), ["attach 100", "150", "500", "detach"]);
}

#[test]
fn inside_an_action_the_clock_starts_at_zero() {
    let calls = |compose: fn(Action) -> Action| {
        let (_device, scene) = null_device();
        let log = Log::new();
        animate_at(&scene, 7000);
        scene.add_empty().add_animator(compose(Action::from_animator(probe(&log), 200)));
        for time_ms in [7000, 7050, 7150, 7900] {
            animate_at(&scene, time_ms);
        }
        log.take().join(", ")
    };
    assert_eq!(calls(|action| action), "attach 0, 0, 50, 150, 200, detach");
    assert_eq!(calls(|action| Action::delay(100).then(action)), "attach 0, 50, 200, detach");
    assert_eq!(calls(|action| action.with_speed(2.0)), "attach 0, 0, 100, 200, detach");
    assert_eq!(calls(Action::backwards), "attach 0, 200, 150, 50, 0, detach");
    assert_eq!(calls(|action| action.eased(Ease::In(Curve::Back))), "attach 0, 0, 0, 37, 200, detach");
    assert_eq!(calls(|action| action.repeat(2)), "attach 0, 0, 50, 150, 200, detach, attach 0, 200, detach");
}

#[test]
fn an_animator_that_finishes_early_is_detached_and_its_action_waits() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let node = scene.add_empty();
    node.add_animator(Action::from_animator(probe(&log), 2000));
    for time_ms in [400, 600, 1900] {
        animate_at(&scene, time_ms);
    }
    assert_eq!(node.animators().len(), 1);
    animate_at(&scene, 2000);
    assert_eq!(log.take(), ["attach 0", "400", "600", "detach"]);
    assert!(node.animators().is_empty());
}

#[test]
fn an_animator_in_a_sequence_is_rewound_with_the_clock() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    let turn = Action::from_animator(spin(40.0), 1000).repeat(2);
    node.add_animator(Action::sequence([Action::delay(100), turn, Action::delay(1000)]));
    for (time_ms, degrees) in [(2500, 80.0), (1600, 60.0), (600, 20.0), (50, 0.0), (1600, 60.0), (4000, 80.0)] {
        animate_at(&scene, time_ms);
        assert_yaw(&node, degrees);
    }
}

#[test]
fn every_wrapper_passes_on_the_stage_events_and_the_finish() {
    for wrap in WRAPPERS {
        let (device, scene) = null_device();
        let log = Log::new();
        let node = scene.add_empty();
        let wrapper = wrap(probe(&log).in_stage(UpdateStage::Late));
        assert_eq!(wrapper.stage(), UpdateStage::Late);
        node.add_animator(wrapper);
        animate_at(&scene, 100);
        device.post_event(Event::KeyDown(Key::W));
        device.post_event(Event::KeyUp(Key::W));
        animate_at(&scene, 500);
        assert_eq!(log.take(), ["attach 0", "100", "event", "event", "500", "detach"]);
        assert!(node.animators().is_empty());
    }
}

#[test]
fn every_wrapper_is_cloned_and_remapped_with_its_node() -> Result<()> {
    for wrap in WRAPPERS {
        let (_device, scene) = null_device();
        let house = scene.add_empty();
        let door = house.add_empty();
        house.add_animator(wrap(Action::move_by(100, [1.0, 0.0, 0.0]).on(&door).into()));
        let copy = house.duplicate()?;
        animate_at(&scene, 200);
        assert_eq!((door.position().x, copy.children()[0].position().x), (1.0, 1.0));
    }
    Ok(())
}

#[test]
fn every_wrapper_passes_the_test_kit() {
    for wrap in WRAPPERS {
        AnimatorCheck::new(|| wrap(spin(70.0).weighted(0.4))).with_duration_ms(700).assert_all();
    }
}

#[test]
fn nesting_past_the_limit_is_refused_with_a_warning() -> Result<()> {
    for wrap in WRAPPERS {
        let nest = |depth| (0..depth).fold(slide(), |inner, _| wrap(inner));
        let (deepest, warnings) = with_warnings(|| nest(32));
        assert_eq!(warnings, [""; 0]);
        let node = SceneNode::new();
        deepest.create_clone()?.step(&node, 0)?;
        let (too_deep, warnings) = with_warnings(|| nest(5000));
        assert!(warnings[0].starts_with("combinators nest at most 32 deep"), "{}", warnings[0]);
        too_deep.step(&node, 0)?;
    }
    Ok(())
}

#[test]
fn a_panic_in_a_wrapped_animator_leaves_the_node_as_it_was() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.set_position([1.0, 0.0, 0.0]);
    let faulty = Animator::from_fn(|node, time_ms| {
        node.set_position([0.0, time_ms as f32, 0.0]);
        assert_ne!(time_ms, 2);
    });
    node.add_animator(faulty.weighted(1.0).additive());
    animate_at(&scene, 1);
    assert!(panics(|| animate_at(&scene, 2)));
    animate_at(&scene, 3);
    assert_near(node.position(), [1.0, 3.0, 0.0]);
    node.remove_animators();
    assert_near(node.position(), [1.0, 0.0, 0.0]);
}
