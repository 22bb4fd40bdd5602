//! Overrides: a program's changes to the nodes and animators that its factories made are saved.

use std::fs;

use super::saving::named;
use crate::support::*;

/// A spinning red post with a bulb on an arm, a sign, a camera and sparks.
fn device_with_lamps() -> (Handle<Device>, Handle<SceneManager>) {
    let (device, scene) = null_device();
    scene.add_node_factory("lamp", |context, attributes| {
        let post = context.scene().add_cube(attributes.get_or("Size", 1.0)?);
        post.set_tint(Color::RED);
        post.set_material(Material::unlit());
        post.edit_user_data(|data| data.set("Fuel", 5));
        post.add_animator(Rotation::new([0.0, 90.0, 0.0]));
        let arm = post.add_empty();
        arm.set_name("arm");
        let bulb = arm.add_light([0.0, 1.0, 0.0], Color::WHITE, 10.0);
        bulb.set_name("bulb");
        bulb.set_opacity(0.5);
        let sign = post.add_billboard([2.0, 1.0]);
        sign.set_name("sign");
        sign.add_animator(Animator::from_fn(|_, _| {}));
        post.add_particle_system(ShapeEmitter::point()).set_name("sparks");
        Ok(post.into())
    });
    scene.add_node_factory("tripod", |context, _| {
        let tripod = context.scene().add_empty();
        tripod.add_camera([0.0; 3], [1.0; 3]).set_name("lens");
        Ok(tripod)
    });
    scene.add_animator_factory("spin", |_, _| Ok(Rotation::new([0.0, 10.0, 0.0]).into()));
    scene.add_animator_factory("sway", |_, _| Ok(Animator::new(Rotation::new([0.0, 10.0, 0.0])).weighted(0.5)));
    (device, scene)
}

const LAMP: &str = r#"<node type="lamp"><attributes><string name="Name" value="post"/><float name="Size" value="6"/>
    </attributes></node>"#;

/// A new device with what was saved of `nodes` after `change`. On the way the file is saved once more by a program
/// that has the factories, and once by one that lacks them.
fn reloaded_after(
    nodes: &str,
    change: impl FnOnce(&SceneManager) -> Result<()>,
) -> (Handle<Device>, Handle<SceneManager>) {
    let folder = Folder::new();
    let path = folder.write("a.irr", format!("<irr_scene>{nodes}</irr_scene>"));
    let mut change = Some(change);
    for (_device, scene) in [device_with_lamps(), device_with_lamps(), null_device()] {
        scene.load_scene(&path).unwrap();
        if let Some(change) = change.take() {
            change(&scene).unwrap();
        }
        scene.save_scene(&path).unwrap();
    }
    let (device, scene) = device_with_lamps();
    let (outcome, warnings) = with_warnings(|| scene.load_scene(&path));
    assert!(outcome.is_ok() && warnings.is_empty(), "{outcome:?} {warnings:?}");
    (device, scene)
}

fn names_under(node: &SceneNode) -> Vec<String> {
    node.descendants().iter().map(SceneNode::name).collect()
}

#[test]
fn parts_that_only_ran_are_not_written() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = device_with_lamps();
    let path = folder.write("a.irr", format!("<irr_scene>{LAMP}</irr_scene>"));
    scene.load_scene(&path)?;
    animate_at(&scene, 500);
    scene.save_scene(&path)?;
    let saved = fs::read_to_string(path)?;
    assert!(saved.matches("<node").count() == 1 && !saved.contains("ml:Kind") && !saved.contains("<animators"));
    Ok(())
}

#[test]
fn settings_of_the_node_and_of_its_parts_come_back() {
    let (_device, scene) = reloaded_after(LAMP, |scene| {
        let post = named(scene, "post").downcast::<Cube>().unwrap();
        post.set_size(2.0);
        post.reset_materials();
        post.edit_user_data(|data| _ = data.remove("Fuel"));
        let bulb = named(scene, "bulb").downcast::<Light>().unwrap();
        bulb.set_color(Color::GREEN);
        bulb.set_position([3.0, 2.0, 1.0]);
        bulb.edit_user_data(|data| data.set("Watts", 40));
        named(scene, "sign").set_material(unlit(Color::BLUE));
        let sparks = named(scene, "sparks").downcast::<ParticleSystem>().unwrap();
        sparks.set_emitting(false);
        sparks.add_affector(ScaleAffector::new([1.0, 2.0]));
        sparks.add_affector(ScaleAffector::new([3.0, 4.0]));
        Ok(())
    });
    let post = named(&scene, "post");
    let bulb = named(&scene, "bulb").downcast::<Light>().unwrap();
    assert_eq!(names_under(&post), ["arm", "bulb", "sign", "sparks"]);
    assert_eq!((post.bounds().size().x, post.material().lighting, post.user_data().is_empty()), (2.0, true, true));
    assert_eq!((bulb.light_data().diffuse, bulb.position()), (Color::GREEN, vec3(3.0, 2.0, 1.0)));
    assert_eq!(bulb.user_data().text("Watts"), Some("40"));
    let sign = named(&scene, "sign");
    assert_eq!((sign.material().color, sign.animators().len()), (Color::BLUE, 1));
    let sparks = named(&scene, "sparks").downcast::<ParticleSystem>().unwrap();
    assert_eq!((sparks.is_emitting(), sparks.with(|kind| kind.affectors().count()).unwrap()), (false, 2));
}

#[test]
fn a_setting_that_was_put_back_to_its_default_overrules_the_factorys() {
    let (_device, scene) = reloaded_after(LAMP, |scene| {
        named(scene, "post").set_tint(Color::WHITE);
        named(scene, "bulb").set_opacity(1.0);
        Ok(())
    });
    assert_eq!((named(&scene, "post").tint(), named(&scene, "bulb").opacity()), (Color::WHITE, 1.0));
}

#[test]
fn parts_stay_removed_moved_copied_and_added_to() {
    let (_device, scene) = reloaded_after(LAMP, |scene| {
        named(scene, "sparks").remove();
        named(scene, "bulb").add_sphere(1.0).set_name("moth");
        named(scene, "bulb").duplicate()?.set_name("spare");
        named(scene, "sign").remove_animators();
        scene.root().add_child(&named(scene, "sign"))?;
        named(scene, "post").duplicate()?.set_name("twin");
        Ok(())
    });
    let parts = ["arm", "bulb", "moth", "spare", "moth"];
    assert_eq!(names_under(scene.root()), [&["post"][..], &parts, &["sign", "twin"], &parts].concat());
    assert!(named(&scene, "spare").downcast::<Light>().is_some());
}

#[test]
fn animators_stay_removed_or_changed() {
    let spun = r#"<node type="empty"><attributes><string name="Name" value="top"/></attributes>
        <animators><attributes><string name="Type" value="spin"/></attributes></animators></node>"#;
    let (_device, scene) = reloaded_after(&[LAMP, spun].concat(), |scene| {
        named(scene, "sign").remove_animators();
        for name in ["post", "top"] {
            named(scene, name).animators()[0].with_mut(|spin| *spin = Rotation::new([0.0, 25.0, 0.0]))?;
        }
        Ok(())
    });
    assert!(named(&scene, "sign").animators().is_empty());
    animate_at(&scene, 0);
    animate_at(&scene, 1000);
    for name in ["post", "top"] {
        assert_near(named(&scene, name).rotation(), [0.0, 25.0, 0.0]);
    }
}

#[test]
fn the_changed_controls_of_a_camera_type_come_back() {
    let (_device, scene) = reloaded_after(r#"<node type="cameraMaya"/>"#, |scene| {
        scene.root().children()[0].animators()[0].with_mut(|orbit| *orbit = OrbitCamera::new().with_spin(90.0))
    });
    let folder = Folder::new();
    let camera = scene.active_camera().unwrap();
    assert_eq!(camera.animators().len(), 1);
    scene.save_scene(folder.path("a.irr")).unwrap();
    assert!(fs::read_to_string(folder.path("a.irr")).unwrap().contains(r#""ml:Spin" value="90""#));
}

#[test]
fn a_factorys_camera_is_active_only_if_it_was() {
    let nodes = r#"<node type="camera"><attributes><string name="Name" value="plain"/></attributes></node>
        <node type="tripod"/>"#;
    for name in ["plain", "lens"] {
        let (_device, scene) =
            reloaded_after(nodes, |scene| scene.set_active_camera(&named(scene, name).downcast().unwrap()));
        assert_eq!(scene.active_camera().unwrap().name(), name);
    }
}

#[test]
fn a_changed_weight_of_a_factorys_animator_is_saved() -> Result<()> {
    let node = r#"<node type="empty"><attributes><string name="Name" value="reed"/></attributes>
        <animators><attributes><string name="Type" value="sway"/></attributes></animators></node>"#;
    let (_device, scene) = reloaded_after(node, |scene| named(scene, "reed").animators()[0].set_weight(0.25));
    assert_eq!(named(&scene, "reed").animators()[0].weight()?, 0.25);
    Ok(())
}
