//! A user's animators and actions can do all that the built-in ones do.

use crate::support::*;

/// Does the work of `Action::hide`.
#[derive(Clone, Default)]
struct CustomHide {
    was_visible: bool,
}

impl IAction for CustomHide {
    fn duration_ms(&self) -> f64 {
        0.0
    }

    fn start(&mut self, node: &SceneNode) {
        self.was_visible = node.is_visible();
    }

    fn update(&mut self, moment: &Moment<'_>) {
        moment.node().set_visible_by_animator(moment.is_before_start() && self.was_visible);
    }

    fn create_clone(&self) -> Box<dyn IAction> {
        Box::new(self.clone())
    }
}

#[test]
fn a_custom_action_hides_its_node_and_is_rewound_like_the_built_in_one() {
    for hide in [Action::hide(), Action::new(CustomHide::default())] {
        let (_device, scene) = null_device();
        let node = scene.add_empty();
        node.add_animator(Action::sequence([Action::delay(100), hide, Action::delay(100), Action::show()]));
        let visibility = [50, 150, 50, 150, 250].map(|time_ms| {
            animate_at(&scene, time_ms);
            node.is_visible()
        });
        assert_eq!(visibility, [true, false, true, false, true]);
    }
}

#[test]
fn a_duplicate_of_a_node_that_its_animator_hid_keeps_animating() -> Result<()> {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.add_animator(Animator::from_fn(|node, time_ms| node.set_visible_by_animator(time_ms >= 100)));
    animate_at(&scene, 0);
    let copy = node.duplicate()?;
    assert!(!node.is_visible() && !copy.is_visible());
    animate_at(&scene, 100);
    assert!(node.is_visible() && copy.is_visible());
    Ok(())
}

#[test]
fn a_custom_animator_stops_between_its_callbacks_like_a_sequence() {
    let built_in = |first: fn(&SceneNode), log: Log<u32>| {
        Animator::new(Action::call(first).then(Action::call(move |_| log.push(2))))
    };
    let custom = |first: fn(&SceneNode), log: Log<u32>| {
        Animator::from_fn(move |node, _| {
            let before = node.run_state();
            first(node);
            if !node.run_state().has_stopped_since(before) {
                log.push(2);
            }
        })
    };
    for make in [built_in, custom] {
        let calls_after = |first: fn(&SceneNode)| {
            let (_device, scene) = null_device();
            let log = Log::new();
            scene.add_empty().add_animator(make(first, log.clone()));
            animate_at(&scene, 0);
            log.take().len()
        };
        assert_eq!(calls_after(|_| {}), 1);
        assert_eq!(calls_after(SceneNode::remove), 0);
        assert_eq!(calls_after(SceneNode::remove_animators), 0);
    }
}

#[test]
fn custom_controls_make_one_of_the_nodes_of_a_shared_body_jump() {
    let (_device, scene) = null_device();
    let floor = scene.add_cube(100.0);
    floor.set_position([0.0, -50.0, 0.0]);
    let body = Animator::new(CollisionResponse::new(&floor, [1.0; 3]));
    let [jumper, bystander] = [scene.add_empty(), scene.add_empty()];
    jumper.add_animator(Animator::from_fn(|node, time_ms| {
        for animator in node.animators() {
            // The list also holds this animator, which is busy.
            _ = animator.try_downcast_mut(|body: &mut CollisionResponse| {
                if time_ms == 500 && body.applies_gravity() {
                    body.jump_node(node);
                }
            });
        }
    }));
    for node in [&jumper, &bystander] {
        node.set_position([10.0, 1.1, 0.0]);
        node.add_animator(&body);
    }
    for time_ms in [0, 200, 400, 500] {
        animate_at(&scene, time_ms);
    }
    // 0.1 s after leaving the ground at 7 units a second, under a gravity of 20: 1 + 0.7 - 0.1.
    assert!((jumper.position().y - 1.6).abs() < 0.05, "{:?}", jumper.position());
    assert!((bystander.position().y - 1.0).abs() < 0.05, "{:?}", bystander.position());
}
