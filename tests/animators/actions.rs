//! Actions and their easing.

use crate::support::*;

/// A node that has been running `actions` since time 0.
fn node_running(scene: &SceneManager, actions: impl IntoIterator<Item = Action>) -> SceneNode {
    scene.timer().set_time_ms(0);
    let node = scene.add_empty();
    for action in actions {
        node.add_animator(action);
    }
    node
}

fn node_after(time_ms: u64, prepare: impl FnOnce(&SceneNode), actions: impl IntoIterator<Item = Action>) -> SceneNode {
    let (_device, scene) = null_device();
    let node = node_running(&scene, actions);
    prepare(&node);
    for time_ms in [0, time_ms / 2, time_ms] {
        animate_at(&scene, time_ms);
    }
    node
}

fn position_after(time_ms: u64, actions: impl IntoIterator<Item = Action>) -> Vec3 {
    node_after(time_ms, |_| {}, actions).position()
}

fn call(log: &Log<&'static str>, label: &'static str) -> Action {
    let log = log.clone();
    Action::call(move |_| log.push(label))
}

#[test]
fn a_move_ends_exactly_and_is_then_detached() {
    let (_device, scene) = null_device();
    let node = node_running(&scene, [Action::move_by(1000, [100.0, 0.0])]);
    for step in 0..=4 {
        assert_eq!(node.animators().len(), 1);
        animate_at(&scene, step * 250);
        assert_eq!(node.position().x, step as f32 * 25.0);
    }
    assert!(node.animators().is_empty());
}

#[test]
fn relative_actions_stack() {
    let moves = [Action::move_by(1000, [100.0, 0.0]), Action::move_by(1000, [0.0, 50.0, 7.0])];
    assert_near(position_after(1000, moves), [100.0, 50.0, 7.0]);
    assert_near(position_after(1000, [(); 2].map(|()| Action::move_to(1000, [100.0, 0.0]))), [200.0, 0.0, 0.0]);
    assert_near(
        node_after(1000, |_| {}, [90.0, 30.0].map(|by| Action::rotate_by(1000, by))).rotation(),
        [0.0, 0.0, 120.0],
    );
}

#[test]
fn tweens_pass_through_their_values() {
    let turn = |time_ms| node_after(time_ms, |node| node.set_angle(350.0), [Action::rotate_to(1000, 10.0)]).angle();
    assert_eq!([turn(500), turn(1000)], [360.0, 370.0]);
    assert_eq!(node_after(500, |node| node.set_scale([3.0, 3.0]), [Action::scale_by(1000, [2.0, 2.0])]).scale().x, 4.5);
    assert_near(position_after(250, [Action::jump_by(1000, [100.0, 0.0], 40.0, 2)]), [25.0, 40.0, 0.0]);
    let curve = Action::bezier_by(1000, [[0.0, 80.0], [80.0, 80.0], [80.0, 0.0]]);
    assert_near(position_after(500, [curve]), [40.0, 60.0, 0.0]);
    let spline = Action::spline_to(1000, [[0.0, 0.0], [10.0, 30.0], [50.0, 0.0]], 0.5);
    assert_near(position_after(1000, [spline]), [50.0, 0.0, 0.0]);
    assert_near(position_after(2500, [Action::move_by(1000, [10.0, 0.0]).repeat(3)]), [25.0, 0.0, 0.0]);
    assert_near(position_after(250, [Action::move_by(1000, [10.0, 0.0]).with_speed(2.0)]), [5.0, 0.0, 0.0]);

    let node = node_after(
        500,
        |_| {},
        [Action::fade_out(1000), Action::tint_to(1000, Color::RED), Action::skew_by(1000, [20.0, 0.0])],
    );
    assert_eq!((node.opacity(), node.tint(), node.skew().x), (0.5, Color::rgb(1.0, 0.5, 0.5), 10.0));
    let (_device, scene) = null_device();
    let node = node_running(&scene, [Action::blink(1000, 2)]);
    let blink = |time_ms| (animate_at(&scene, time_ms), node.is_visible()).1;
    assert_eq!([100, 400, 600, 1000].map(blink), [false, true, false, true]);
}

#[test]
fn a_reversed_action_retraces_its_way() {
    let way = Action::jump_by(400, [30.0, 5.0], 9.0, 2)
        .then(Action::move_by(200, [0.0, 8.0]).alongside(Action::delay(300)))
        .then(Action::bezier_by(300, [[1.0, 9.0], [7.0, 2.0], [3.0, 3.0]]).eased(Ease::In(Curve::Cubic)));
    let both = way.clone().then(way.reversed().unwrap());
    for time_ms in (0..1000).step_by(130) {
        assert_near(position_after(2000 - time_ms, [both.clone()]), position_after(time_ms, [both.clone()]));
    }
    assert!(Action::move_to(1, [1.0, 1.0]).then(Action::delay(1)).reversed().is_none());
}

#[test]
fn a_long_frame_skips_no_step() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let steps = [Action::move_by(1000, [10.0, 0.0]), call(&log, "between"), Action::move_by(1000, [0.0, 10.0])];
    let node = node_running(&scene, [Action::sequence(steps)]);
    animate_at(&scene, 1500);
    assert_near(node.position(), [10.0, 5.0, 0.0]);
    animate_at(&scene, 500);
    assert_near(node.position(), [5.0, 0.0, 0.0]);
    animate_at(&scene, 1500);
    assert_eq!(log.take(), ["between"]);
}

#[test]
fn a_repeated_call_fires_once_a_round_at_any_frame_rate() {
    for (step_ms, wait_ms) in [(1, 30), (16, 30), (400, 30), (16, 0)] {
        let (_device, scene) = null_device();
        let log = Log::new();
        node_running(&scene, [Action::sequence([call(&log, "a"), Action::delay(wait_ms), call(&log, "b")]).repeat(7)]);
        for time_ms in (0..=400).step_by(step_ms).flat_map(|time_ms| [time_ms; 2]) {
            animate_at(&scene, time_ms);
        }
        assert_eq!(log.take().concat(), "ab".repeat(7), "steps of {step_ms}");
    }
}

#[test]
fn a_call_that_stops_its_sequence_stops_it_there() {
    let stops: [fn(&SceneNode); 3] = [|node| node.remove_animators_by_tag(3), SceneNode::remove, SceneNode::cleanup];
    for stop in stops {
        let (_device, scene) = null_device();
        let node = node_running(&scene, []);
        node.add_animator(Action::delay(10).then(Action::call(stop)).then(Action::place([9.0, 9.0])).tagged(3));
        animate_at(&scene, 100);
        assert_near(node.position(), [0.0; 3]);
    }
}

#[test]
fn an_action_may_remove_its_node_its_parent_or_the_next_node() {
    for (victim, expected) in [(1, "bc"), (0, "c"), (2, "c")] {
        let (_device, scene) = null_device();
        let log = Log::new();
        let parent = scene.add_empty();
        let nodes = [parent.grab(), parent.add_empty(), parent.add_empty(), scene.add_empty()];
        let doomed = nodes[victim].downgrade();
        nodes[1].add_animator(Action::call(move |_| doomed.upgrade().unwrap().remove()));
        nodes[2].add_animator(call(&log, "b"));
        nodes[3].add_animator(call(&log, "c"));
        drop((parent, nodes));
        animate_at(&scene, 0);
        assert_eq!(log.take().concat(), expected);
    }
}

#[test]
fn a_users_action_composes_with_the_built_in_ones() {
    #[derive(Clone)]
    struct Lift;
    impl IAction for Lift {
        fn duration_ms(&self) -> f64 {
            100.0
        }
        fn update(&mut self, moment: &Moment<'_>) {
            moment.node().set_position([0.0, moment.progress() * 100.0]);
        }
        fn create_clone(&self) -> Box<dyn IAction> {
            Box::new(Self)
        }
    }
    let action = Action::delay(50).then(Action::new(Lift).eased(Ease::In(Curve::Quadratic)).forever());
    assert_near(position_after(60 * 86_400_000 + 100, [action]), [0.0, 25.0, 0.0]);
}

#[test]
fn each_ease_has_its_values() {
    use Curve::*;
    let at_a_quarter = [
        (Rate(2.0), [0.0625, 0.5, 0.125]),
        (Quadratic, [0.0625, 0.4375, 0.125]),
        (Cubic, [0.015625, 0.578125, 0.0625]),
        (Quartic, [0.003906, 0.683594, 0.03125]),
        (Quintic, [0.000977, 0.762695, 0.015625]),
        (Sine, [0.07612, 0.382683, 0.146447]),
        (Circle, [0.031754, 0.661438, 0.066987]),
        (Exponential, [0.005524, 0.823223, 0.015625]),
        (Back, [-0.064137, 0.81741, -0.099682]),
        (Elastic(0.3), [-0.005524, 0.911612, -0.007813]),
        (Bounce, [0.027344, 0.472656, 0.117188]),
    ];
    for (curve, values) in at_a_quarter {
        for (ease, value) in [Ease::In(curve), Ease::Out(curve), Ease::InOut(curve)].into_iter().zip(values) {
            assert!((ease.apply(0.25) - value).abs() < 1e-5, "{ease:?} is {}", ease.apply(0.25));
            assert_eq!([ease.apply(0.0), ease.apply(1.0)], [0.0, 1.0]);
        }
    }
}

#[test]
fn a_removed_nodes_actions_wait_for_its_return() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let node =
        node_running(&scene, [Action::delay(500).then(call(&log, "a")).forever(), Action::move_by(1000, [100.0, 0.0])]);
    animate_at(&scene, 100);
    node.remove();
    animate_at(&scene, 30_100);
    scene.root().add_child(&node).unwrap();
    animate_at(&scene, 30_600);
    assert_near(node.position(), [60.0, 0.0, 0.0]);
    assert_eq!(log.take(), ["a"]);
}

#[test]
fn an_ease_that_runs_back_over_a_repeat_adds_nothing_to_it() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let round = Action::sequence([call(&log, "a"), Action::resize_by(100, [10.0, 0.0]), call(&log, "b")]);
    let node = node_running(&scene, [round.repeat(10).eased(Ease::Out(Curve::Bounce))]);
    for time_ms in (0..=1000).step_by(10) {
        animate_at(&scene, time_ms);
    }
    assert_eq!((node.content_size().x.round(), log.take().concat()), (100.0, "ab".repeat(10)));
}
