//! `bench growth`: how much longer some work takes at ten times the size. A ratio near 10 is linear, and one near 100 is
//! quadratic.

use std::hint::black_box;

use marshlight::Result;
use marshlight::irr::Attributes;
use marshlight::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::measure::Stopwatch;

const FACTOR: usize = 10;

/// Sets a case up on a new device, and times its work once.
type Case = fn(&mut Trial) -> Result<()>;

const CASES: &[(&str, Case)] = &[
    ("add listeners to one node", |trial| add_listeners(trial, || Listener::custom(|_: &u8, _| {}))),
    ("add lifecycle listeners to one node", |trial| add_listeners(trial, || Listener::lifecycle(|_, _| {}))),
    ("schedule, run and remove timers of one node", timers),
    ("add and remove animators", |trial| add_and_remove(trial, || Animator::from_fn(|_, _| {}))),
    ("add and remove pure animators", |trial| add_and_remove(trial, || Animator::pure(|_, _| {}))),
    ("run and finish actions on one node", actions),
    ("find and remove animators by tag", tags),
    ("share one action among nodes", shared_action),
    ("bind keyframe tracks by name", tracks),
    ("remove textures from the cache", textures),
    ("add, find and remove sprite frames", sprite_frames),
    ("set, get and remove attributes", attributes),
    ("edit and read a node's user data", user_data),
    ("save and load a scene", save_and_load),
    ("duplicate and destroy a tree", duplicate),
    ("read and drive joints", joints),
    ("play, add and mark clips", clips),
    ("set mixer parameters", parameters),
    ("find a tile map's objects", map_objects),
];

#[derive(Serialize)]
pub struct Report {
    workload: &'static str,
    size: usize,
    cases: Vec<CaseReport>,
}

#[derive(Serialize)]
struct CaseReport {
    case: &'static str,
    ms: f64,
    ms_at_ten_times: f64,
    ratio: f64,
}

pub fn run(size: usize, passes: u32) -> Result<Report> {
    let mut cases = Vec::new();
    for &(case, work) in CASES {
        let ms = median_ms(work, size, passes)?;
        let ms_at_ten_times = median_ms(work, size * FACTOR, passes)?;
        cases.push(CaseReport { case, ms, ms_at_ten_times, ratio: (ms_at_ten_times / ms * 10.0).round() / 10.0 });
    }
    Ok(Report { workload: "growth", size, cases })
}

fn median_ms(case: Case, size: usize, passes: u32) -> Result<f64> {
    let mut stopwatch = Stopwatch::default();
    for _ in 0..passes {
        let device = Device::builder().driver(DriverType::Null).build()?;
        device.timer().stop();
        let scene = device.scene_manager();
        let names = (0..size).map(|index| format!("n{index}")).collect();
        let mut trial = Trial { node: scene.add_empty(), scene, names, stopwatch };
        case(&mut trial)?;
        stopwatch = trial.stopwatch;
    }
    Ok(stopwatch.into_timings().median_ms)
}

struct Trial {
    scene: Handle<SceneManager>,
    node: SceneNode,
    /// As many as the trial's size.
    names: Vec<String>,
    stopwatch: Stopwatch,
}

fn animate_at(scene: &SceneManager, time_ms: u64) -> Result<()> {
    scene.timer().set_time_ms(time_ms);
    scene.animate()
}

/// The even items and then the odd ones, so that most are taken from the middle of what is left.
fn interleaved<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(2).chain(items.iter().skip(1).step_by(2))
}

fn add_listeners(Trial { scene, node, names, stopwatch }: &mut Trial, make: fn() -> Listener) -> Result<()> {
    stopwatch.time(|| {
        for _ in &*names {
            scene.event_dispatcher().add_to_node(node, make());
        }
    });
    Ok(())
}

fn timers(Trial { scene, node, names, stopwatch }: &mut Trial) -> Result<()> {
    stopwatch.time(|| {
        for name in &*names {
            scene.scheduler().schedule(&*node, name, Timing::every(10), |_| {});
        }
        animate_at(scene, 10)?;
        animate_at(scene, 20)?;
        for name in interleaved(names) {
            scene.scheduler().unschedule(&*node, name);
        }
        Ok(())
    })
}

fn add_and_remove(Trial { scene, node, names, stopwatch }: &mut Trial, make: fn() -> Animator) -> Result<()> {
    let animators: Vec<_> = names.iter().map(|_| make()).collect();
    stopwatch.time(|| {
        for animator in &animators {
            node.add_animator(animator);
        }
        animate_at(scene, 10)?;
        for animator in interleaved(&animators) {
            node.remove_animator(animator);
        }
        Ok(())
    })
}

fn actions(Trial { scene, node, names, stopwatch }: &mut Trial) -> Result<()> {
    stopwatch.time(|| {
        for duration_ms in [20, 30].into_iter().cycle().take(names.len()) {
            node.add_animator(Action::move_by(duration_ms, [1.0, 0.0, 0.0]));
        }
        [10, 20, 30].into_iter().try_for_each(|time_ms| animate_at(scene, time_ms))
    })
}

fn tags(Trial { node, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    let tags: Vec<i32> = (0..).take(names.len()).collect();
    stopwatch.time(|| {
        for &tag in &tags {
            let animator = Animator::new(Action::delay(100));
            animator.set_tag(tag);
            node.add_animator(animator);
        }
        for &tag in interleaved(&tags) {
            black_box(node.animator_by_tag(tag));
            node.remove_animators_by_tag(tag);
        }
    });
    Ok(())
}

fn shared_action(Trial { scene, node, names, stopwatch }: &mut Trial) -> Result<()> {
    let action = Animator::new(Action::move_by(20, [1.0, 0.0, 0.0]));
    stopwatch.time(|| {
        for _ in &*names {
            node.add_empty().add_animator(&action);
        }
        [10, 20].into_iter().try_for_each(|time_ms| animate_at(scene, time_ms))
    })
}

fn add_named_children(node: &SceneNode, names: &[String]) {
    for name in names {
        node.add_empty().set_name(name);
    }
}

fn tracks(Trial { scene, node, names, stopwatch }: &mut Trial) -> Result<()> {
    add_named_children(node, names);
    stopwatch.time(|| {
        let mut animation = KeyframeAnimation::new();
        for name in &*names {
            let keys = Keyframes::linear([(0, vec3(0.0, 0.0, 0.0)), (100, vec3(1.0, 0.0, 0.0))]);
            animation = animation.with_track_on(name.as_str(), Property::POSITION, keys);
        }
        node.add_animator(animation);
        animate_at(scene, 10)
    })
}

fn add_pixel(scene: &SceneManager, name: &str) -> Result<Handle<Texture>> {
    scene.video_driver().add_texture(name, &Image::from_fn(1, 1, |_, _| Color::RED))
}

fn textures(Trial { scene, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    let textures = names.iter().map(|name| add_pixel(scene, name)).collect::<Result<Vec<_>>>()?;
    stopwatch.time(|| {
        for texture in interleaved(&textures) {
            scene.video_driver().texture_cache().remove(texture);
        }
    });
    Ok(())
}

fn sprite_frames(Trial { scene, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    let texture = add_pixel(scene, "pixel")?;
    let cache = scene.sprite_frames();
    stopwatch.time(|| {
        for name in &*names {
            cache.add_frame(name, &SpriteFrame::whole(&texture));
        }
        for name in interleaved(names) {
            cache.frame(name)?;
            cache.remove_frame(name);
        }
        Ok(())
    })
}

fn attributes(Trial { names, stopwatch, .. }: &mut Trial) -> Result<()> {
    let mut attributes = Attributes::new();
    stopwatch.time(|| {
        for name in &*names {
            attributes.set(name, 1);
        }
        for name in interleaved(names) {
            attributes.get::<i32>(name)?;
            attributes.remove(name);
        }
        Ok(())
    })
}

fn user_data(Trial { node, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    stopwatch.time(|| {
        for name in &*names {
            node.edit_user_data(|data| data.set(name, 1));
            node.user_data().get::<i32>(name)?;
        }
        Ok(())
    })
}

/// The scene has as many nodes as one of them has animators and values of user data.
fn save_and_load(Trial { scene, node, names, stopwatch }: &mut Trial) -> Result<()> {
    add_named_children(node, names);
    for name in &*names {
        node.edit_user_data(|data| data.set(name, 1));
        node.add_animator(FlyCircle::new([0.0; 3], 1.0));
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("scene.irr");
    stopwatch.time(|| {
        scene.save_scene(&path)?;
        scene.load_scene(&path).map(drop)
    })
}

fn duplicate(Trial { node, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    add_named_children(node, names);
    for _ in &*names {
        node.add_animator(Action::delay(100));
    }
    stopwatch.time(|| node.duplicate().map(|copy| copy.remove()))
}

/// A mesh that has a joint for each of `joints`, and a clip that moves them all for each of `clips`.
fn rigged_mesh(scene: &SceneManager, file: &str, joints: &[String], clips: &[String]) -> Result<Handle<Mesh>> {
    let numbers = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let channel = |node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}});
    let channels: Vec<_> = (0..joints.len()).map(channel).collect();
    let animation = |name| json!({"name": name, "channels": channels, "samplers": [{"input": 1, "output": 2}]});
    let mut nodes: Vec<_> = joints.iter().map(|name| json!({"name": name})).collect();
    nodes[0]["mesh"] = json!(0);
    let document = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "numbers.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": nodes,
        "animations": clips.iter().map(animation).collect::<Vec<_>>(),
    });
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("numbers.bin"), numbers.map(f32::to_le_bytes).as_flattened())?;
    std::fs::write(folder.path().join(file), document.to_string())?;
    scene.mesh(folder.path().join(file))
}

fn joints(Trial { scene, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    let node = scene.add_animated_mesh(&rigged_mesh(scene, "joints.gltf", names, &names[..1])?);
    stopwatch.time(|| {
        for name in &*names {
            node.drive_joint(name, JointDrive::Scale(vec3(2.0, 2.0, 2.0)))?;
        }
        for name in &*names {
            black_box(node.joint(name));
        }
        Ok(())
    })
}

fn clips(Trial { scene, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    let node = scene.add_animated_mesh(&rigged_mesh(scene, "own.gltf", &names[..1], names)?);
    let source = rigged_mesh(scene, "added.gltf", &names[..1], names)?;
    stopwatch.time(|| {
        for name in &*names {
            node.play(name.as_str())?;
        }
        node.add_clips_from(&source)?;
        names.iter().try_for_each(|name| node.add_clip_event(name, 500, "step"))
    })
}

fn parameters(Trial { scene, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    let node = scene.add_animated_mesh(&rigged_mesh(scene, "one.gltf", &names[..1], &names[..1])?);
    stopwatch.time(|| {
        for name in &*names {
            node.set_parameter(name, 1.0);
        }
    });
    Ok(())
}

fn map_objects(Trial { scene, names, stopwatch, .. }: &mut Trial) -> Result<()> {
    let objects: Vec<_> = names.iter().zip(1..).map(|(name, id)| json!({"id": id, "name": name})).collect();
    let document = json!({
        "type": "map", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [], "layers": [{"type": "objectgroup", "name": "things", "objects": objects}],
    });
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("map.tmj");
    std::fs::write(&path, document.to_string())?;
    stopwatch.time(|| {
        let map = scene.add_sprite_layer().add_tile_map(&path)?;
        for (name, id) in names.iter().zip(1..) {
            black_box((map.object(name), map.object_by_id(id)));
        }
        Ok(())
    })
}
