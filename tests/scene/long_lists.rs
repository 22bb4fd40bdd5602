//! A node's animators and user data behave the same however many there are, though long lists are stored differently.

use std::cell::RefCell;
use std::rc::Rc;

use marshlight::irr::Attributes;

use crate::support::*;

fn animate_at(scene: &SceneManager, time_ms: u64) {
    scene.timer().set_time_ms(time_ms);
    scene.animate().unwrap();
}

fn pick(random: &Randomizer, count: usize) -> usize {
    (random.range(0.0..count as f32) as usize).min(count - 1)
}

#[test]
fn animators_keep_their_order_and_tags_through_random_edits() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    let random = Randomizer::new(1);
    let calls = Rc::new(RefCell::new(Vec::new()));
    let make = |number: usize| {
        let calls = Rc::clone(&calls);
        Animator::from_fn(move |_, _| calls.borrow_mut().push(number))
    };
    let pool: Vec<_> = (0..60).map(make).collect();
    let mut held: Vec<usize> = Vec::new();
    for step in 0..2000 {
        let number = pick(&random, pool.len());
        let tag = pick(&random, 12) as i32;
        let is_growing = step % 500 < 200;
        match pick(&random, 10) {
            0 => pool[number].set_tag(tag),
            1 if !is_growing => {
                node.remove_animators_by_tag(tag);
                held.retain(|&other| pool[other].tag() != Some(tag));
            }
            2 => assert_eq!(node.animator_at(number), held.get(number).map(|&other| pool[other].grab())),
            3..8 if is_growing => {
                node.add_animator(&pool[number]);
                if !held.contains(&number) {
                    held.push(number);
                }
            }
            _ => {
                assert_eq!(node.remove_animator(&pool[number]), held.contains(&number));
                held.retain(|&other| other != number);
            }
        }
        let expected: Vec<_> = held.iter().map(|&other| pool[other].grab()).collect();
        assert_eq!(node.animators(), expected);
        assert_eq!(node.animator_by_tag(tag), expected.into_iter().find(|animator| animator.tag() == Some(tag)));
        animate_at(&scene, step);
        assert_eq!(calls.take(), held);
    }
}

#[test]
fn an_action_that_removes_itself_stops_however_many_others_it_has_added() {
    for (before, during) in [(0, 0), (0, 40), (40, 0)] {
        let (_device, scene) = null_device();
        let node = scene.add_empty();
        let add_delays = |node: &SceneNode, count| (0..count).for_each(|_| node.add_animator(Action::delay(1000)));
        add_delays(&node, before);
        let action = Animator::new(Action::sequence([
            Action::delay(10),
            Action::call(move |node| add_delays(node, during)),
            Action::call(|node| node.set_name("reached")),
            Action::call(|node| node.remove_animators_by_tag(7)),
            Action::call(|node| node.set_name("too far")),
        ]));
        action.set_tag(7);
        node.add_animator(action);
        animate_at(&scene, scene.timer().time_ms() + 100);
        assert_eq!(node.name(), "reached");
    }
}

#[test]
fn the_other_pure_animators_run_in_the_frame_in_which_one_is_removed() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    for _ in 0..40 {
        node.add_animator(Animator::pure(|_, transform| transform.position.x += 1.0));
    }
    let remove_first = Animator::from_fn(|node, _| _ = node.remove_animator(&node.animators()[0]));
    node.add_animator(remove_first.in_stage(UpdateStage::Early));
    animate_at(&scene, 10);
    animate_at(&scene, 20);
    assert_eq!(node.position().x, 39.0 + 38.0);
}

#[test]
fn much_user_data_keeps_its_order_and_leaves_earlier_copies_alone() {
    fn assert_send(_: &impl Send) {}

    let node = SceneNode::new();
    for number in 0..300 {
        node.edit_user_data(|data| {
            data.set(&format!("Key{number}"), number);
            assert_eq!(node.user_data().names().count(), number as usize, "an edit shows only once it has returned");
        });
    }
    let earlier: Attributes = node.user_data();
    assert_send(&earlier);
    node.edit_user_data(|data| {
        assert!((0..300).step_by(2).all(|number| data.remove(&format!("KEY{number}"))));
        data.set("key1", -1);
        data.set("Key0", 0);
    });

    let odd = (3..300).step_by(2).map(|number| format!("Key{number}"));
    let expected: Vec<_> = ["key1".to_owned()].into_iter().chain(odd).chain(["Key0".to_owned()]).collect();
    assert_eq!(node.user_data().names().collect::<Vec<_>>(), expected);
    assert_eq!(node.user_data().get("KEY1").unwrap(), Some(-1));
    assert_eq!(earlier.numbered::<i32>("Key").unwrap(), (1..300).collect::<Vec<_>>());
}

#[test]
fn each_of_many_tracks_moves_the_first_descendant_of_its_name() {
    let node = SceneNode::new();
    let mut animation = KeyframeAnimation::new();
    let mut pairs = Vec::new();
    for number in 0..30 {
        let name = number.to_string();
        let pair = [node.add_empty().add_empty(), node.add_empty()];
        pair.iter().for_each(|named| named.set_name(&name));
        pairs.push(pair);
        animation = animation.with_track_on(name, Property::POSITION, Keyframes::step([(0, vec3(1.0, 0.0, 0.0))]));
    }
    Animator::new(animation).step(&node, 0).unwrap();
    assert!(pairs.iter().all(|[first, second]| first.position().x == 1.0 && second.position().x == 0.0));
}
