//! Data that cannot be saved fails the call. Only code is left out.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::support::*;

#[derive(Clone)]
struct Custom;

impl ISceneNode for Custom {
    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(Self)
    }
}

impl ISceneNodeAnimator for Custom {
    fn animate_node(&mut self, _: &SceneNode, _: u64) {}

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(Self)
    }
}

impl IParticleAffector for Custom {
    fn affect(&mut self, _: &mut [Particle], _: f32) {}

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(Self)
    }
}

/// Saving fails for `cause` and writes nothing, until `node` is made transient.
#[track_caller]
fn assert_refused(scene: &SceneManager, node: &SceneNode, cause: &str) {
    let folder = Folder::new();
    let path = folder.write("a.irr", "old");
    node.set_name("odd");
    let message = scene.save_scene(&path).unwrap_err().to_string();
    assert!(["a.irr: node \"odd\"", cause, "set_transient"].iter().all(|part| message.contains(part)), "{message}");
    assert_eq!((fs::read_to_string(&path).unwrap(), folder.names()), ("old".into(), vec!["a.irr".into()]));

    node.set_transient(true);
    let (outcome, warnings) = with_warnings(|| scene.save_scene(&path));
    assert!(outcome.is_ok() && warnings.is_empty(), "{outcome:?} {warnings:?}");
    assert!(!fs::read_to_string(&path).unwrap().contains("odd"));
}

#[test]
fn data_that_cannot_be_stored_fails_the_save_until_its_node_is_transient() {
    let (_device, scene, layer) = gl_device_2d();
    layer.add_empty().set_name("odd child");
    assert_refused(&scene, &layer, "sprite layer");
    assert_refused(&scene, &scene.add_node(Custom), "Custom has no saver");

    let animated = scene.add_empty();
    animated.add_animator(Animator::new(Custom));
    assert_refused(&scene, &animated, "add_animator_saver");

    let sparks = scene.add_particle_system(ShapeEmitter::point());
    sparks.add_affector(Custom);
    assert_refused(&scene, &sparks, "affectors");

    let body = scene.add_empty();
    let elsewhere = SceneNode::new();
    body.add_animator(CollisionResponse::new(&elsewhere, [1.0; 3]));
    assert_refused(&scene, &body, "collides with");

    let (_null, scene) = null_device();
    let folder = Folder::new();
    let cube = scene.add_cube(1.0);
    cube.set_texture(&scene.video_driver().texture(folder.write_image("a.png", Color::RED)).unwrap());
    drop(folder);
    assert_refused(&scene, &cube, "its file is gone");
}

#[test]
fn a_change_to_a_factorys_own_type_needs_a_saver() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    scene.add_node_factory("custom", |context, _| Ok(context.scene().add_node(Custom).into()));
    scene.add_animator_factory("custom", |_, _| Ok(Animator::new(Custom)));
    let animators = r#"<animators><attributes><string name="Type" value="custom"/></attributes></animators>"#;
    let text = format!(r#"<irr_scene><node type="custom"/><node type="empty">{animators}</node></irr_scene>"#);
    scene.load_scene(folder.write("a.irr", text))?;
    scene.save_scene(folder.path("a.irr"))?;
    let [custom, animated] = &scene.root().children()[..] else { panic!() };
    custom.downcast::<Custom>().unwrap().with_mut(|_| ())?;
    assert_refused(&scene, custom, "add_node_saver");
    animated.animators()[0].with_mut(|_: &mut Custom| ())?;
    assert_refused(&scene, animated, "add_animator_saver");
    Ok(())
}

#[test]
fn code_is_left_out_with_a_warning_and_a_transient_animator_with_none() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let node = scene.add_cube(1.0);
    node.set_name("odd");
    node.add_animator(Animator::from_fn(|_, _| {}));
    node.add_animator(Action::move_by(100, [1.0; 3]));
    let custom = Animator::new(Custom);
    custom.set_transient(true);
    node.add_animator(custom);
    let (outcome, warnings) = with_warnings(|| scene.save_scene(folder.path("a.irr")));
    assert!(matches!(&warnings[..], [a, b] if a.contains("closure") && b.contains("Action")));
    outcome
}

#[test]
fn a_closure_may_save_the_scene_that_it_runs_in() {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let path = folder.path("a.irr");
    scene.add_empty().add_animator(Animator::from_fn(move |node, _| {
        node.scene_manager().unwrap().save_scene(&path).unwrap();
    }));
    animate_at(&scene, 0);
    assert_eq!(folder.names(), ["a.irr"]);
}

/// The first sphere counts for 2,304 triangles, and each of the others for a quarter of that.
#[test]
fn a_scene_is_saved_exactly_if_it_loads_within_the_limits() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = null_device();
    for index in 0..20 {
        scene.add_sphere(1.0 + index as f32);
    }
    let triangles_of = |spheres: u64| 2304 + (spheres - 1) * 576;
    assert!(triangles_of(2000) <= device.file_system().limits().generated_triangles);
    let needed = triangles_of(20);
    let limit_to = |triangles| {
        let mut limits = device.file_system().limits();
        limits.generated_triangles = triangles;
        device.file_system().set_limits(limits);
    };
    limit_to(needed);
    scene.save_scene(folder.path("a.irr"))?;
    assert_eq!(scene.create_scene_manager().load_scene(folder.path("a.irr"))?.nodes().len(), 20);

    limit_to(needed - 1);
    assert_eq!(scene.load_scene(folder.path("a.irr")).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(scene.save_scene(folder.path("b.irr")).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(folder.names(), ["a.irr"]);
    Ok(())
}

#[test]
fn a_factory_or_a_saver_that_panics_leaves_nothing_behind() {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    folder.write("a.obj", TRIANGLE_OBJ);
    let mesh = r#"<node type="mesh"><attributes><string name="Mesh" value="a.obj"/></attributes></node>"#;
    let path = folder.write("a.irr", format!(r#"<irr_scene>{mesh}<node type="bomb"/></irr_scene>"#));
    scene.add_node_factory("bomb", |_, _| panic!("in a factory"));
    assert!(catch_unwind(AssertUnwindSafe(|| scene.load_scene(&path))).is_err());
    assert!(scene.root().children().is_empty() && scene.mesh_cache().is_empty());

    scene.add_node(Custom);
    scene.add_node_saver("bomb", |_, _: &Node<Custom>, _| panic!("in a saver"));
    assert!(catch_unwind(AssertUnwindSafe(|| scene.save_scene(folder.path("b.irr")))).is_err());
    assert_eq!(folder.names(), ["a.irr", "a.obj"]);
}

#[test]
fn absurd_shapes_are_clamped_and_come_back_so() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    scene.add_mesh(&Mesh::plane([1.0, 1.0], [u32::MAX, 0], [1.0, 1.0]));
    scene.add_mesh(&Mesh::cone(1.0, 1.0, u32::MAX));
    scene.add_sphere_with_detail(1.0, 0, u32::MAX);
    let (_other, copy) = super::saving::reloaded(&scene, &folder)?;
    let counts: Vec<_> =
        copy.root().children().iter().map(|node| node.solid_mesh().unwrap().triangle_count()).collect();
    // A sphere has half as many triangles in its first and its last row.
    assert_eq!(counts, [2 * 4096, 2 * 4096, 2 * 2 * 4095]);
    Ok(())
}

#[test]
fn a_terrains_detail_stops_at_32() -> Result<()> {
    let (_device, scene) = null_device();
    let strip = scene.add_terrain(&HeightMap::from_fn(4097, 2, |_, _| 0.0)?);
    let [most, absurd] = [32.0, f32::MAX].map(|detail| {
        strip.set_detail(detail);
        strip.mesh_seen_from([0.0; 3]).triangle_count()
    });
    assert!(most == absurd && most < 2 * 4096, "{most} {absurd}");
    Ok(())
}

#[test]
fn absurd_height_maps_are_errors() {
    assert_eq!(HeightMap::from_fn(u32::MAX, u32::MAX, |_, _| 0.0).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert!(HeightMap::from_fn(0, u32::MAX, |_, _| 0.0).unwrap().heights().is_empty());
}
