//! Skeletons in a scene: time, events, bones, and drawing.

use crate::support::*;

/// `left` and `right` each take a second, and slide `arm` between x = 0 and 100 that way.
const RIG: &str = r#"{"skeleton": {"spine": "4.3.01"},
"bones": [{"name": "root"}, {"name": "arm", "parent": "root", "length": 10}, {"name": "hand", "parent": "arm", "x": 10},
  {"name": "hair", "parent": "root", "length": 10}],
"constraints": [{"type": "physics", "name": "sway", "bone": "hair", "x": 1, "inertia": 1}],
"slots": [{"name": "cut", "bone": "root"}, {"name": "tile", "bone": "arm", "attachment": "tile"},
  {"name": "box", "bone": "arm", "attachment": "box"}, {"name": "muzzle", "bone": "arm", "attachment": "muzzle"}],
"skins": [{"name": "default", "attachments": {"tile": {"tile": {"width": 20, "height": 20}},
  "box": {"box": {"type": "boundingbox", "vertexCount": 3, "vertices": [0, 0, 10, 0, 0, 10]}},
  "muzzle": {"muzzle": {"type": "point", "x": 5, "rotation": 30}},
  "cut": {"notch": {"type": "clipping", "vertexCount": 4, "vertices": [-20, -20, 0, 0, 20, -20, 0, 20]},
    "hole": {"type": "clipping", "inverse": true, "vertexCount": 4, "vertices": [-4, -4, -4, 4, 4, 4, 4, -4]}}}}],
"events": {"ping": {"int": 7}},
"animations": {
  "right": {"bones": {"arm": {"translate": [{}, {"time": 1, "x": 100}]}}, "events": [{"time": 0.5, "name": "ping"}]},
  "left": {"bones": {"arm": {"translate": [{}, {"time": 1, "x": -100}]}}}}}"#;

fn add_rig(scene: &SceneManager, parent: &SceneNode) -> SkeletonNode {
    add_json(scene, parent, RIG)
}

fn add_json(scene: &SceneManager, parent: &SceneNode, json: &str) -> SkeletonNode {
    let folder = Folder::new();
    folder.write_image("rig.png", Color::WHITE);
    folder.write("rig.atlas", "rig.png\nsize: 4,4\ntile\nbounds: 0,0,4,4\n");
    parent.add_skeleton(&scene.skeleton_data(folder.write("rig.json", json)).unwrap())
}

fn arm_at(scene: &SceneManager, rig: &SkeletonNode, time_ms: u64) -> f32 {
    animate_at(scene, time_ms);
    rig.bone("arm").unwrap().position().x.round()
}

fn listen(rig: &SkeletonNode) -> Log<String> {
    let log = Log::new();
    let own = log.clone();
    rig.on_event(move |_, event| match event.kind {
        TrackEventKind::Key(key) => own.push(format!("{}{}", key.name, key.int)),
        kind => own.push(format!("{}.{kind:?}", event.animation)),
    });
    log
}

#[test]
fn it_follows_the_timer_its_pauses_and_its_speed() {
    let (_device, scene) = null_device();
    let start_ms = 60 * 86_400_000;
    scene.timer().set_time_ms(start_ms);
    let rig = add_rig(&scene, scene.root());
    let log = listen(&rig);
    rig.play(Play::new("right").looping()).unwrap();
    assert_eq!([600, 200, 700].map(|time_ms| arm_at(&scene, &rig, start_ms + time_ms)), [60.0, 20.0, 70.0]);
    assert_eq!(log.take(), ["right.Start", "ping7"]);
    rig.set_paused(true);
    assert_eq!(arm_at(&scene, &rig, start_ms + 5000), 70.0);
    rig.set_paused(false);
    rig.set_speed(2.0);
    assert_eq!(arm_at(&scene, &rig, start_ms + 5200), 10.0);
}

#[test]
fn an_additive_track_adds_nothing_while_time_stands_still() {
    let stoppers: [fn(&SkeletonNode) -> u64; 3] = [
        |_| 0,
        |rig| {
            rig.set_speed(0.0);
            100
        },
        |rig| {
            rig.set_paused(true);
            100
        },
    ];
    for stop in stoppers {
        let (_device, scene) = null_device();
        // Before 4.3, with no lower track to start from, it adds to the last pose.
        let rig = add_json(&scene, scene.root(), &RIG.replace("4.3.01", "4.2.11"));
        rig.play(Play::new("right").on_track(1).additive()).unwrap();
        assert_eq!(arm_at(&scene, &rig, 300), 30.0);
        let step_ms = stop(&rig);
        assert_eq!([1, 2, 3].map(|frame| arm_at(&scene, &rig, 300 + frame * step_ms)), [30.0; 3]);
        rig.drive_bone("root", BoneDrive::Rotation(0.0)).unwrap();
        assert_eq!(arm_at(&scene, &rig, 300 + 4 * step_ms), 30.0);
    }
}

#[test]
fn changes_show_while_time_stands_still() {
    let (_device, scene) = null_device();
    let rig = add_rig(&scene, scene.root());
    rig.play("right").unwrap();
    assert_eq!(arm_at(&scene, &rig, 400), 40.0);
    rig.set_track_alpha(0, 0.5);
    assert_eq!(arm_at(&scene, &rig, 400), 20.0);
    rig.reset_pose();
    assert_eq!(arm_at(&scene, &rig, 400), 20.0);
    rig.play(Play::new("left").starting_at_ms(700)).unwrap();
    assert_eq!(arm_at(&scene, &rig, 400), -70.0);
}

#[test]
fn fades_take_the_pairs_time_and_tell_of_themselves() {
    let (_device, scene) = null_device();
    let rig = add_rig(&scene, scene.root());
    let log = listen(&rig);
    rig.set_default_mix_ms(100);
    rig.set_mix_ms("right", "left", 400).unwrap();
    rig.play("right").unwrap();
    animate_at(&scene, 1000);
    rig.play("left").unwrap();
    assert_eq!([1200, 1400, 1500].map(|time_ms| arm_at(&scene, &rig, time_ms)), [40.0, -40.0, -50.0]);
    assert_eq!(log.take().join(" "), "right.Start ping7 right.Complete right.Interrupt left.Start right.End");
    rig.play(Play::empty()).unwrap();
    assert_eq!([1550, 1600, 1700].map(|time_ms| arm_at(&scene, &rig, time_ms)), [-28.0, 0.0, 0.0]);
    assert_eq!(log.take(), ["left.Interrupt", "left.End"]);
}

#[test]
fn an_animation_completes_while_it_fades_into_the_next_but_its_keys_are_silent() {
    for version in ["2.1.27", "3.5.51", "4.2.11", "4.3.01"] {
        let (_device, scene) = null_device();
        let rig = add_json(&scene, scene.root(), &RIG.replace("4.3.01", version));
        let log = listen(&rig);
        rig.set_default_mix_ms(600);
        rig.play("right").and(rig.queue(Play::new("left").looping())).unwrap();
        for time_ms in (0..1200).step_by(16) {
            animate_at(&scene, time_ms);
        }
        let heard = log.take().join(" ");
        assert_eq!(heard, "right.Start right.Interrupt left.Start right.Complete right.End", "{version}");
    }
}

#[test]
fn an_animation_that_starts_past_its_end_completes_once() {
    let (_device, scene) = null_device();
    let rig = add_rig(&scene, scene.root());
    let log = listen(&rig);
    rig.play(Play::new("right").starting_at_ms(5000)).unwrap();
    assert_eq!([0, 100, 200].map(|time_ms| arm_at(&scene, &rig, time_ms)), [100.0; 3]);
    assert_eq!(log.take(), ["right.Start", "right.Complete"]);
}

#[test]
fn an_animation_is_interrupted_once_by_two_orders_in_one_frame() {
    let (_device, scene) = null_device();
    let rig = add_rig(&scene, scene.root());
    let log = listen(&rig);
    rig.play("right").unwrap();
    animate_at(&scene, 100);
    rig.play("left").and(rig.play("left")).unwrap();
    animate_at(&scene, 100);
    assert_eq!(log.take().join(" "), "right.Start right.Interrupt left.Start left.Interrupt left.End left.Start");
}

#[test]
fn a_queue_waits_from_a_late_start_and_goes_on_from_a_frozen_animation() {
    let (_device, scene) = null_device();
    let [late, frozen] = [(); 2].map(|()| add_rig(&scene, scene.root()));
    late.play(Play::new("right").starting_at_ms(500)).and(late.queue(Play::new("left").after_ms(300))).unwrap();
    frozen.play("right").unwrap();
    assert_eq!(arm_at(&scene, &late, 100), 60.0);
    frozen.set_track_speed(0, 0.0);
    frozen.queue(Play::new("left").looping().after_ms(0)).unwrap();
    assert_eq!([200, 300].map(|time_ms| arm_at(&scene, &frozen, time_ms)), [-10.0, -20.0]);
    assert_eq!([300, 400].map(|time_ms| arm_at(&scene, &late, time_ms)), [80.0, -10.0]);
}

#[test]
fn a_constraint_acts_on_a_driven_bone_in_every_version() {
    const LIMB: &str = r#"{"skeleton": {"spine": "VERSION"}, "ik": [{"name": "reach", "target": "goal", SETTINGS}],
    "bones": [{"name": "root"}, {"name": "goal", "parent": "root", "y": 50}, {"name": "arm", "parent": "root", "length": 9},
      {"name": "hand", "parent": "arm", "x": 9, "length": 9}]}"#;
    let (_device, scene) = null_device();
    for version in ["2.1.27", "3.8.99", "4.2.11", "4.3.01"] {
        for (settings, bone, degrees) in [
            (r#""bones": ["arm"], "mix": 0.5"#, "arm", 60.0),
            (r#""bones": ["arm", "hand"], "mix": 0"#, "hand", 30.0),
            (r#""bones": ["arm", "hand"], "mix": 0.5"#, "hand", 60.0),
        ] {
            let rig = add_json(&scene, scene.root(), &LIMB.replace("VERSION", version).replace("SETTINGS", settings));
            rig.drive_bone(bone, BoneDrive::Rotation(30.0)).unwrap();
            assert_eq!(rig.bone(bone).unwrap().angle().round(), degrees, "{version}: {settings}");
        }
    }
}

#[test]
fn a_point_has_a_place_and_a_heading() {
    let (_device, scene) = null_device();
    let rig = add_rig(&scene, scene.root());
    rig.drive_bone("arm", BoneDrive::Rotation(90.0)).unwrap();
    let point = |slot| rig.with(|skeleton| skeleton.slot(slot).unwrap().point()).unwrap();
    let (position, degrees) = point("muzzle").unwrap();
    assert_eq!(([position.x, position.y, degrees].map(f32::round), point("tile")), ([0.0, 5.0, 120.0], None));
}

#[test]
fn an_animator_reads_a_follower_at_this_frames_bone_and_no_event_is_lost() {
    let run = |is_watched: bool| {
        let (_device, scene) = null_device();
        let watcher = scene.add_empty();
        let rig = add_rig(&scene, scene.root());
        let events = listen(&rig);
        let tip = rig.add_bone_follower("hand").unwrap().add_empty().downgrade();
        rig.play("right").unwrap();
        if is_watched {
            let watch = move |node: &SceneNode, _| node.set_position(tip.upgrade().unwrap().absolute_position());
            watcher.add_animator(Animator::from_fn(watch));
        }
        animate_at(&scene, 0);
        animate_at(&scene, 500);
        let seen = watcher.position();
        animate_at(&scene, 2000);
        (seen, events.take())
    };
    let (seen, events) = run(true);
    assert_near(seen, [60.0, 0.0, 0.0]);
    assert!(!events.is_empty());
    assert_eq!(events, run(false).1);
}

#[test]
fn a_follower_that_is_given_another_parent_is_left_alone() {
    let (_device, scene) = null_device();
    let rig = add_rig(&scene, scene.root());
    let dropped = rig.add_bone_follower("hand").unwrap();
    rig.play("right").unwrap();
    scene.root().add_child(&dropped).unwrap();
    animate_at(&scene, 500);
    assert_near(dropped.position(), [10.0, 0.0, 0.0]);
}

#[test]
fn a_callback_may_play_something_else_or_remove_nodes() {
    let (_device, scene) = null_device();
    let [first, second, third] = [(); 3].map(|()| add_rig(&scene, scene.root()));
    let logs = [&second, &third].map(listen);
    let next = second.downgrade();
    first.on_event(move |own, event| {
        if let TrackEventKind::Key(_) = event.kind {
            own.remove();
            next.upgrade().unwrap().remove();
        }
    });
    third.on_event(|own, event| {
        if event.kind == TrackEventKind::Complete {
            own.play("left").unwrap()
        }
    });
    for rig in [&first, &second, &third] {
        rig.play("right").unwrap();
    }
    let gone = first.downgrade();
    drop((first, second));
    assert_eq!([1000, 1300].map(|time_ms| arm_at(&scene, &third, time_ms)), [100.0, -30.0]);
    assert!(gone.upgrade().is_none() && logs[0].take().is_empty());
    assert_eq!(logs[1].take().iter().filter(|heard| *heard == "ping7").count(), 1);
}

#[test]
fn a_callback_may_remove_the_parent_of_its_skeleton() {
    let (_device, scene) = null_device();
    let parent = scene.add_empty();
    let rigs = [&parent, &parent, scene.root()].map(|parent| add_rig(&scene, parent));
    let logs = [&rigs[1], &rigs[2]].map(listen);
    rigs[0].on_event(|own, event| {
        if let TrackEventKind::Key(_) = event.kind {
            own.parent().unwrap().remove();
        }
    });
    for rig in rigs.iter() {
        rig.play("right").unwrap();
    }
    drop((parent, rigs));
    animate_at(&scene, 600);
    assert_eq!(logs.map(|log| log.take().iter().filter(|heard| *heard == "ping7").count()), [0, 1]);
}

#[test]
fn data_is_shared_and_a_callback_that_holds_its_node_ends_with_the_device() {
    assert_nothing_left_alive(|| {
        let (_device, scene) = null_device();
        let data = scene.skeleton_data(media("knight.json")).unwrap();
        let knight = scene.root().add_skeleton(&scene.skeleton_data(media("KNIGHT.json")).unwrap());
        assert_eq!((data.reference_count(), scene.skeleton_cache().remove_unused()), (3, 0));
        let own = knight.grab();
        knight.on_event(move |_, _| drop(own.grab()));
    });
}

#[test]
fn followers_and_hit_tests_go_with_driven_and_animated_bones_at_once() {
    let (_device, scene) = null_device();
    let rig = add_rig(&scene, scene.root());
    let tip = rig.add_bone_follower("hand").unwrap().add_empty();
    tip.set_position([1.0, 0.0]);
    rig.drive_bone("arm", BoneDrive::Aim(vec2(0.0, 50.0))).unwrap();
    rig.set_position([5.0, 0.0]);
    assert_near(tip.absolute_position(), [5.0, 11.0, 0.0]);
    let hit = |point: [f32; 2]| rig.with(|skeleton| skeleton.bounding_box_at(point).is_some()).unwrap();
    assert_eq!([[-2.0, 2.0], [2.0, 2.0], [-8.0, 8.0]].map(hit), [true, false, false]);

    rig.drive_bone("arm", None).unwrap();
    rig.play("right").unwrap();
    let copy = rig.duplicate().unwrap();
    copy.play("left").unwrap();
    animate_at(&scene, 500);
    assert_near(tip.absolute_position(), [66.0, 0.0, 0.0]);
    assert_near(copy.children()[0].position(), [-40.0, 0.0, 0.0]);
}

#[test]
fn physics_trails_behind_a_moving_node_and_comes_to_rest() {
    let (_device, scene) = null_device();
    let rig = add_rig(&scene, scene.root());
    let hair_at = |time_ms| (animate_at(&scene, time_ms), rig.bone("hair").unwrap().position().x).1;
    assert_eq!(hair_at(0), 0.0);
    rig.set_position([20.0, 0.0]);
    assert!(hair_at(17) < -15.0);
    for frame in 2..200 {
        _ = hair_at(frame * 17);
    }
    assert!(hair_at(3400).abs() < 0.01);
}

#[test]
fn it_batches_with_sprites_and_is_culled_by_its_pose() {
    let (device, scene, layer) = gl_device_2d();
    let [near, far] = [(); 2].map(|()| add_rig(&scene, &layer));
    layer.add_color_rect([1.0; 2], Color::RED);
    far.set_position([-90.0, 0.0]);
    far.play("right").unwrap();
    near.set_tint(Color::GREEN);
    let drawn_at = |time_ms| {
        draw_frame_at(&device, time_ms)
            .map(|()| device.video_driver().frame_stats())
            .map(|it| (it.batches, it.triangles))
    };
    assert_eq!([0, 1000].map(|time_ms| drawn_at(time_ms).unwrap()), [(1, 4), (1, 6)]);
    assert_eq!([-5, 15].map(|x| color_at(&device, x, 5)), [[0, 255, 0], [255; 3]]);
    near.set_shows_debug_lines(true);
    assert!(drawn_at(1000).unwrap().1 > 20);
}

#[test]
fn concave_and_inverse_clips_cut_its_pictures() {
    let (device, scene, layer) = gl_device_2d();
    let rig = add_rig(&scene, &layer);
    for (clip, expected) in [("notch", [true, false, true]), ("hole", [false, true, true])] {
        rig.set_attachment("cut", Some(clip)).unwrap();
        assert_eq!([[0, 2], [0, -6], [-8, -3]].map(|[x, y]| color_at(&device, x, y)[0] > 0), expected, "{clip}");
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let (device, scene) = null_device();
    let layer = scene.add_sprite_layer();
    let driver = device.video_driver();
    let rig = add_rig(&scene, &layer);
    let knight = layer.add_skeleton(&scene.skeleton_data(media("knight.json")).unwrap());
    rig.set_attachment("cut", Some("notch")).and(rig.play(Play::new("right").looping())).unwrap();
    knight.set_skin("LV2").and(knight.play(Play::new("attack").looping())).unwrap();
    knight.add_bone_follower("head").unwrap();
    knight.on_event(|_, _| {});
    let run = |frames: std::ops::Range<u64>| {
        for frame in frames {
            scene.timer().set_time_ms(frame * 20);
            driver.begin_scene(Color::BLACK).and_then(|()| scene.draw_all()).and_then(|()| driver.end_scene()).unwrap();
        }
    };
    assert!(allocation_counter::measure(|| run(0..400)).count_total > 0);
    assert_eq!(allocation_counter::measure(|| run(400..600)).count_total, 0);
}
