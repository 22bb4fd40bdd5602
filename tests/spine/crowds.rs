//! Many skeletons, which are posed and painted on all cores, and skeletons with many bones.

use serde_json::json;

use crate::support::*;

/// A strip that two bones bend, of which physics sways one. `slide` moves the root by 10 in a second.
const RIG: &str = r#"{"skeleton": {"spine": "4.2.01"},
"bones": [{"name": "root"}, {"name": "tip", "parent": "root", "y": 4, "length": 4}],
"physics": [{"name": "sway", "bone": "tip", "x": 1, "inertia": 0.5}],
"slots": [{"name": "strip", "bone": "root", "attachment": "tile"}],
"skins": [{"name": "default", "attachments": {"strip": {"tile": {"type": "mesh",
  "uvs": [0, 0, 1, 0, 1, 1, 0, 1, 0, 0.5], "triangles": [0, 1, 4, 1, 2, 4, 2, 3, 4],
  "vertices": [1, 0, 0, 0, 1,  1, 0, 4, 0, 1,  1, 1, 4, 4, 1,  1, 1, 0, 4, 1,  2, 1, 0, 0, 0.25, 0, -2, 4, 0.75]}}}}],
"events": {"ping": {}},
"animations": {
  "slide": {"bones": {"root": {"translate": [{}, {"time": 1, "x": 10}]}}, "events": [{"time": 0.5, "name": "ping"}]},
  "raised": {"bones": {"root": {"translate": [{"y": 7}]}}}}}"#;

fn load_rig(scene: &SceneManager, json: &str) -> Handle<SkeletonData> {
    let folder = Folder::new();
    folder.write_image("rig.png", Color::WHITE);
    folder.write("rig.atlas", "rig.png\nsize: 4,4\ntile\nbounds: 0,0,4,4\n");
    scene.skeleton_data(folder.write("rig.json", json)).unwrap()
}

fn vertices_of(node: &SkeletonNode) -> Vec<Vec2> {
    node.with(|skeleton| skeleton.slot("strip").unwrap().vertices()).unwrap()
}

#[test]
fn a_crowd_has_the_same_bits_events_and_pixels_for_any_number_of_threads() {
    let play = |threads: usize| {
        let device = headless().size(64, 64).threads(threads).build().unwrap();
        device.timer().stop();
        device.timer().set_time_ms(0);
        let scene = device.scene_manager();
        let data = load_rig(&scene, RIG);
        let layer = scene.add_sprite_layer();
        let log = Log::new();
        let add = |index: u16| {
            let node = layer.add_skeleton(&data);
            node.set_position([f32::from(index * 7 % 53), f32::from(index * 11 % 59)]);
            node.set_slot_color("strip", Color::rgba8(index as u8, (index / 6) as u8, 90, 200)).unwrap();
            node.play(Play::new("slide").looping().starting_at_ms(index.into())).unwrap();
            let log = log.clone();
            node.on_event(move |_, event| log.push(format!("{index} {:?}", event.kind)));
            node
        };
        let nodes: Vec<_> = (0..1400).map(add).collect();
        for time_ms in [0, 90, 180] {
            draw_frame_at(&device, time_ms).unwrap();
        }
        assert_eq!(scene.thread_pool().has_started(), threads > 1);
        assert_eq!(device.video_driver().frame_stats().batches, 1);
        let bits: Vec<_> = nodes.iter().flat_map(vertices_of).map(|vertex| vertex.map(f32::to_bits)).collect();
        (bits, log.take(), screenshot(&device).rgba().to_vec())
    };
    let alone = play(1);
    assert!(alone.1.len() > 1400 && alone.2.chunks(4).any(|pixel| pixel != &alone.2[..4]));
    assert!(alone == play(3));
}

#[test]
fn a_few_skeletons_start_no_thread() {
    let device = Device::builder().driver(DriverType::Null).threads(4).build().unwrap();
    let scene = device.scene_manager();
    let data = load_rig(&scene, RIG);
    let layer = scene.add_sprite_layer();
    for _ in 0..20 {
        layer.add_skeleton(&data).play("slide").unwrap();
    }
    for time_ms in [0, 16, 32] {
        draw_frame_at(&device, time_ms).unwrap();
    }
    assert_eq!(device.video_driver().frame_stats().triangles, 60);
    assert!(!scene.thread_pool().has_started());
}

#[test]
fn what_a_callback_does_to_a_later_skeleton_counts_in_the_same_frame() {
    let (_device, scene) = null_device();
    let data = load_rig(&scene, RIG);
    let layer = scene.add_sprite_layer();
    let [first, raised, hidden] = [(); 3].map(|()| layer.add_skeleton(&data));
    for node in [&first, &raised, &hidden] {
        node.play("slide").unwrap();
    }
    let follower = raised.add_bone_follower("root").unwrap();
    animate_at(&scene, 0);
    let log = Log::new();
    let own_log = log.clone();
    hidden.on_event(move |_, event| own_log.push(matches!(event.kind, TrackEventKind::Key(_))));
    let others = [raised.clone(), hidden.clone()];
    first.on_event(move |_, _| {
        others[0].with_mut(|skeleton| skeleton.play("raised")).unwrap().unwrap();
        others[1].set_visible(false);
    });

    animate_at(&scene, 600);
    assert_eq!(raised.with(|skeleton| skeleton.bone("root").unwrap().position().y).unwrap(), 7.0);
    assert_eq!(follower.position().y, 7.0);
    assert!(log.take().is_empty());
    hidden.set_visible(true);
    animate_at(&scene, 700);
    assert_eq!(log.take(), [true]);
}

#[test]
fn weighted_vertices_keep_their_order_and_their_weights() {
    let (_device, scene) = null_device();
    let node = scene.add_sprite_layer().add_skeleton(&load_rig(&scene, RIG));
    assert_eq!(vertices_of(&node).len(), 5);
    for (vertex, [x, y]) in
        vertices_of(&node).into_iter().zip([[0.0, 0.0], [4.0, 0.0], [4.0, 8.0], [0.0, 8.0], [-1.5, 4.0]])
    {
        assert_near(vertex.extend(0.0), vec3(x, y, 0.0));
    }
}

#[test]
fn a_long_chain_with_a_constraint_on_every_link_is_solved_from_the_root_outwards() {
    const LINKS: usize = 3000;
    for (version, list) in [("4.2.01", "ik"), ("4.3.01", "constraints")] {
        let mut bones = vec![json!({"name": "0"}), json!({"name": "goal", "parent": "0", "y": 1e6})];
        let mut constraints = Vec::new();
        for link in 1..=LINKS {
            let name = link.to_string();
            let x = u8::from(link > 1);
            bones.push(json!({"name": name, "parent": (link - 1).to_string(), "x": x, "length": 1}));
            constraints.push(json!({"type": "ik", "name": name, "order": link, "bones": [name], "target": "goal"}));
        }
        let (_device, scene) = null_device();
        let rig = json!({"skeleton": {"spine": version}, "bones": bones, list: constraints});
        let tip = Skeleton::new(&load_rig(&scene, &rig.to_string())).bone(&LINKS.to_string()).unwrap().position();
        assert!(tip.x.abs() < 10.0 && (tip.y - (LINKS - 1) as f32).abs() < 10.0, "{version}: {tip:?}");
    }
}
