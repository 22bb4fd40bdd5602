//! Models in scene files: saved as a path and what was changed.

use std::fs;

use marshlight::animators::Follow;
use serde_json::json;

use crate::support::house::*;
use crate::support::*;

/// Saves `scene`, and loads that into a new device, which must give no warning and save the same text again.
#[track_caller]
fn reloaded(scene: &SceneManager, folder: &Folder) -> (Handle<Device>, Handle<SceneManager>) {
    let text = saved(scene, folder);
    let (device, loaded, warnings) = loaded(folder);
    assert_eq!(warnings, [""; 0]);
    assert_eq!(saved(&loaded, folder), text);
    (device, loaded)
}

fn saved(scene: &SceneManager, folder: &Folder) -> String {
    scene.save_scene(folder.path("level.irr")).unwrap();
    fs::read_to_string(folder.path("level.irr")).unwrap()
}

fn loaded(folder: &Folder) -> (Handle<Device>, Handle<SceneManager>, Vec<String>) {
    let (device, scene) = null_device();
    let (_, warnings) = with_warnings(|| scene.load_scene(folder.path("level.irr")).unwrap());
    (device, scene, warnings)
}

fn house_in(scene: &SceneManager) -> ModelNode {
    part(scene.root(), "house").as_model().unwrap()
}

#[test]
fn a_model_that_only_plays_is_one_record_and_plays_on() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let house = add_gltf(&scene, &folder, &house());
    house.set_variant("night")?;
    house.play("wave")?;
    house.layer(1).play("glow")?;
    house.layer(1).set_additive(true);
    animate_at(&scene, 250);
    let text = saved(&scene, &folder);
    assert_eq!(text.matches("<node").count(), 1, "{text}");
    assert!(text.contains("house.gltf") && !text.contains("storedAssets"));
    assert_near(center_of(&house, "flag"), [5.0, 5.0, 0.0]);

    let (_device, scene) = reloaded(&scene, &folder);
    animate_at(&scene, 250);
    let house = house_in(&scene);
    assert_near(center_of(&house, "flag"), [10.0, 5.0, 0.0]);
    assert_eq!(rgb(part(&house, "door").material().color), [0.0, 0.0, 1.0]);
    assert!(scene.active_camera().is_none());
    Ok(())
}

/// Changes something of every sort.
fn change_house(scene: &SceneManager, house: &ModelNode) {
    let door = part(house, "door");
    door.set_rotation([0.0, 90.0, 0.0]);
    door.set_name("gate");
    door.set_material(Material::pbr(1.0, 0.25));
    door.edit_user_data(|data| {
        data.remove("locked");
        data.set("keys", 5);
    });
    part(house, "knob").remove();
    part(house, "walls").set_visible(false);
    part(house, "hand").add_cube(1.0).set_name("sword");
    part(house, "flag").downcast::<DeformedMesh>().unwrap().set_morph_weight(0, 0.25);
    house.lights()[0].set_color(Color::rgb(0.0, 1.0, 1.0));
    scene.set_active_camera(&house.cameras()[0]).unwrap();
    scene.root().add_child(&part(house, "fan")).unwrap();
    let pet = scene.add_empty();
    pet.set_name("pet");
    pet.add_animator(Follow::new(&part(house, "hip")));
    house.play("wave").unwrap();
    house.set_variant("night").unwrap();
}

#[track_caller]
fn assert_house_is_changed(scene: &SceneManager) {
    let house = house_in(scene);
    let gate = part(&house, "gate");
    assert_near(gate.rotation(), [0.0, 90.0, 0.0]);
    let data = gate.user_data();
    assert_eq!([data.text("locked"), data.text("keys"), data.text("sound")], [None, Some("5"), Some("creak")]);
    assert!(gate.children().is_empty() && !part(&house, "walls").is_visible());
    assert_eq!(part(&house, "flag").downcast::<DeformedMesh>().unwrap().morph_weight(0), Some(0.25));
    assert_eq!(rgb(house.lights()[0].light_data().diffuse), [0.0, 1.0, 1.0]);
    assert_eq!(scene.active_camera(), house.camera(1));
    assert_eq!(rgb(gate.material().color), [0.0, 0.0, 1.0]);

    let fan = part(scene.root(), "fan");
    assert_eq!(fan.parent().as_ref(), Some(scene.root()));
    house.set_variant(None).unwrap();
    assert_eq!(rgb(fan.material().color), [1.0, 0.0, 0.0], "the fan still belongs to its model");
    assert_eq!(fan.downcast::<MeshInstance>().unwrap().mesh(), gate.downcast::<MeshInstance>().unwrap().mesh());

    part(&house, "hip").set_position([0.0, 0.0, 7.0]);
    for time_ms in [0, 60_000, 120_500] {
        animate_at(scene, time_ms);
    }
    assert_near(part(&house, "sword").absolute_position(), [10.0, 5.0, 7.0]);
    assert!((part(scene.root(), "pet").position().z - 7.0).abs() < 0.01);
}

fn save_changed_house(folder: &Folder) {
    let (_device, scene) = null_device();
    change_house(&scene, &add_gltf(&scene, folder, &house()));
    reloaded(&scene, folder);
}

#[test]
fn every_sort_of_change_is_saved() {
    let folder = Folder::new();
    save_changed_house(&folder);
    assert!(!fs::read_to_string(folder.path("level.irr")).unwrap().contains("geometry"));
    let (_device, scene, _) = loaded(&folder);
    assert_house_is_changed(&scene);
}

#[test]
fn one_parts_material_is_saved_alone() {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let house = add_gltf(&scene, &folder, &house());
    part(&house, "door").set_material(Material::pbr(1.0, 0.25));
    let (_device, loaded) = reloaded(&scene, &folder);
    assert_eq!(part(loaded.root(), "door").material(), Material::pbr(1.0, 0.25));
    assert_eq!(rgb(part(loaded.root(), "walls").material().color), [1.0, 0.0, 0.0]);
}

#[test]
fn changes_find_their_nodes_by_name_in_a_new_export() {
    let folder = Folder::new();
    save_changed_house(&folder);
    let mut gltf = house();
    gltf.json["nodes"].as_array_mut().unwrap().push(json!({"name": "chimney"}));
    gltf.json["scenes"] = json!([{"nodes": [8, 7, 6, 4, 3, 0]}]);
    folder.write("house.gltf", gltf.text());
    let (_device, scene, warnings) = loaded(&folder);
    assert!(matches!(&warnings[..], [warning] if warning.contains("have changed")), "{warnings:?}");
    assert!(part(scene.root(), "chimney").is_visible());
    assert_house_is_changed(&scene);
}

#[test]
fn what_was_not_moved_follows_a_new_export_even_above_a_change() {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let before = add_gltf(&scene, &folder, &house());
    part(&before, "door").set_scale([2.0; 3]);
    saved(&scene, &folder);
    fs::remove_file(folder.path("house.gltf")).unwrap();
    saved(&loaded(&folder).1, &folder);

    let mut gltf = house();
    gltf.json["nodes"][0]["translation"] = json!([0, -50, 0]);
    gltf.json["nodes"][1]["translation"] = json!([-30, 0, 0]);
    gltf.json["nodes"][1]["scale"] = json!([5, 5, 5]);
    folder.write("house.gltf", gltf.text());
    let (_device, scene, _) = loaded(&folder);
    assert_near(part(scene.root(), "knob").absolute_position(), [34.0, -50.0, 0.0]);
}

#[test]
fn a_node_that_was_moved_after_its_clip_ended_stays_there() -> Result<()> {
    // At 0 degrees the door is as in its file, and so has no record of its own.
    for (degrees, knob) in [(0.0, [12.0, -20.0, 0.0]), (180.0, [8.0, -20.0, 0.0])] {
        let (_device, scene) = null_device();
        let folder = Folder::new();
        let house = add_gltf(&scene, &folder, &house());
        house.play(Motion::clip("open").once())?;
        animate_at(&scene, 1500);
        part(&house, "door").set_rotation([0.0, degrees, 0.0]);
        saved(&scene, &folder);
        let (_first_device, scene, _) = loaded(&folder);
        saved(&scene, &folder);
        let (_second_device, scene, _) = loaded(&folder);
        for time_ms in [0, 100] {
            animate_at(&scene, time_ms);
            assert_near(part(scene.root(), "knob").absolute_position(), knob);
        }

        house_in(&scene).play(Motion::clip("open").once())?;
        animate_at(&scene, 2000);
        saved(&scene, &folder);
        let (_third_device, scene, _) = loaded(&folder);
        assert_near(part(scene.root(), "knob").absolute_position(), [10.0, -20.0, -2.0]);
    }
    Ok(())
}

#[test]
fn a_rig_under_a_pivot_of_the_programs_plays_on_after_loading() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let house = add_gltf(&scene, &folder, &house());
    let pivot = house.add_empty();
    pivot.set_position([0.0, 0.0, 3.0]);
    pivot.add_child(&part(&house, "hip"))?;
    house.play("wave")?;
    animate_at(&scene, 250);
    assert_near(center_of(&house, "flag"), [5.0, 5.0, 3.0]);

    let (_device, scene) = reloaded(&scene, &folder);
    animate_at(&scene, 250);
    assert_near(center_of(scene.root(), "flag"), [10.0, 5.0, 3.0]);

    scene.root().add_child(&part(scene.root(), "hip"))?;
    animate_at(&scene, 500);
    assert_near(part(scene.root(), "hand").position(), [10.0, 5.0, 0.0]);
    Ok(())
}

#[test]
fn a_mask_finds_its_joints_by_name_in_a_new_export() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let before = add_gltf(&scene, &folder, &house());
    before.layer(1).play("wave")?;
    before.layer(1).set_mask("walls")?;
    before.layer(1).set_mask_weight("door", 0.25)?;
    saved(&scene, &folder);

    let mut gltf = house();
    gltf.json["nodes"].as_array_mut().unwrap().push(json!({"name": "chimney"}));
    gltf.json["nodes"][0]["children"] = json!([8, 1]);
    gltf.json["scenes"] = json!([{"nodes": [7, 6, 4, 3, 0]}]);
    folder.write("house.gltf", gltf.text());
    let (_device, scene, _) = loaded(&folder);
    let house = house_in(&scene);
    let weights = ["walls", "chimney", "door", "knob", "hand"].map(|joint| house.layer(1).mask_weight(joint).unwrap());
    assert_eq!(weights, [1.0, 1.0, 0.25, 0.25, 0.0]);
    Ok(())
}

#[test]
fn a_clip_from_a_file_with_no_meshes_is_found_by_name_in_a_new_export() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let mut moves = house();
    for node in moves.json["nodes"].as_array_mut().unwrap() {
        node.as_object_mut().unwrap().retain(|key, _| key != "mesh" && key != "skin");
    }
    moves.json["animations"].as_array_mut().unwrap().truncate(3);
    let before = add_gltf(&scene, &folder, &house());
    before.add_clip_from("greet", scene.model(folder.write("moves.gltf", moves.text()))?.skeleton(), 2)?;
    before.play("greet")?;
    saved(&scene, &folder);

    moves.json["animations"].as_array_mut().unwrap().reverse();
    folder.write("moves.gltf", moves.text());
    let (_device, scene, warnings) = loaded(&folder);
    assert_eq!(warnings, [""; 0]);
    animate_at(&scene, 500);
    assert_near(center_of(scene.root(), "flag"), [10.0, 5.0, 0.0]);
    Ok(())
}

#[test]
fn nothing_is_lost_while_the_file_is_gone_or_lacks_what_was_changed() {
    let mut renamed = house();
    for node in renamed.json["nodes"].as_array_mut().unwrap() {
        node["name"] = format!("new {}", node["name"]).into();
    }
    renamed.json["animations"] = json!([]);
    renamed.json["meshes"][0]["name"] = "other".into();
    renamed.json["extensions"]["KHR_materials_variants"]["variants"][0]["name"] = "day".into();
    for stand_in in [None, Some(renamed)] {
        let folder = Folder::new();
        save_changed_house(&folder);
        match stand_in {
            Some(gltf) => _ = folder.write("house.gltf", gltf.text()),
            None => fs::remove_file(folder.path("house.gltf")).unwrap(),
        }
        let (_device, scene, warnings) = loaded(&folder);
        assert!(warnings.iter().any(|warning| warning.contains("house.gltf")), "{warnings:?}");
        saved(&scene, &folder);

        folder.write("house.gltf", house().text());
        let (_device, scene, _) = loaded(&folder);
        assert_house_is_changed(&scene);
    }
}

#[test]
fn moved_bones_and_duplicated_skins_deform_as_before() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let house = add_gltf(&scene, &folder, &house());
    part(&house, "flag").duplicate()?.set_name("spare");
    part(&house, "fan").add_child(&part(&house, "hand"))?;
    house.play("slide")?;
    let (_device, scene) = reloaded(&scene, &folder);
    animate_at(&scene, 500);
    for name in ["flag", "spare"] {
        assert_near(center_of(scene.root(), name), [5.0, 25.0, 0.0]);
    }
    Ok(())
}

#[test]
fn a_part_outlives_its_model_with_its_shear() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let mut gltf = house();
    gltf.json["nodes"][3] =
        json!({"name": "fan", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1]});
    let house = add_gltf(&scene, &folder, &gltf);
    scene.root().add_child(&part(&house, "fan"))?;
    house.remove();
    let (_device, scene) = reloaded(&scene, &folder);
    let [fan] = &scene.root().children()[..] else { panic!("only the fan is left") };
    assert_near(fan.absolute_transform().z.truncate(), [0.0, 2.0, 1.0]);
    assert_near(fan.bounds().size(), [8.0, 8.0, 0.0]);
    Ok(())
}

#[test]
fn a_model_that_a_factory_makes_is_saved_as_overrides() -> Result<()> {
    let folder = Folder::new();
    let path = folder.write("house.gltf", house().text());
    folder.write("level.irr", r#"<irr_scene><node type="home"/></irr_scene>"#);
    let load = || {
        let (device, scene) = null_device();
        let path = path.clone();
        scene.add_node_factory("home", move |context, _| {
            let plot = context.scene().add_empty();
            let house = plot.add_model(&context.scene().model(&path)?);
            house.set_name("house");
            house.play("slide")?;
            Ok(plot)
        });
        scene.load_scene(folder.path("level.irr")).unwrap();
        (device, scene)
    };
    let (_device, scene) = load();
    animate_at(&scene, 300);
    assert!(!saved(&scene, &folder).contains("fan"), "what a clip has moved is no change");
    house_in(&scene).play("wave")?;
    saved(&scene, &folder);
    let (_device, scene) = load();
    animate_at(&scene, 500);
    assert_near(center_of(scene.root(), "flag"), [10.0, 5.0, 0.0]);
    assert_near(center_of(scene.root(), "fan"), [0.0, 20.0, 0.0]);
    Ok(())
}
