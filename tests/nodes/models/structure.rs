//! The nodes that a model's file becomes, and what its copies share.

use marshlight::io::Limits;
use serde_json::json;

use crate::support::house::*;
use crate::support::legs::{mesh_of_rig, sliding_legs_rig};
use crate::support::modern_samples::SKINNED_X;
use crate::support::*;

#[test]
fn each_of_the_files_nodes_is_a_node_that_turns_about_its_own_pivot() {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    let names: Vec<_> = house.children().iter().map(SceneNode::name).collect();
    assert_eq!(names, ["walls", "fan", "hip", "flag", "lamp"]);
    assert!(part(&house, "door").downcast::<MeshInstance>().is_some());
    assert_near(part(&house, "knob").absolute_position(), [12.0, -20.0, 0.0]);

    part(&house, "door").rotate([0.0, 90.0, 0.0]);
    animate_at(&scene, 500);
    assert_near(part(&house, "knob").absolute_position(), [10.0, -20.0, -2.0]);
    let bounds = house.visible_bounds().unwrap();
    assert_near(bounds.min(), [-4.0, -24.0, -4.0]);
    assert_near(bounds.max(), [10.0, 24.0, 4.0]);
    assert_eq!(SceneNode::from(house.grab()).as_model(), Some(house));
}

#[test]
fn a_sheared_matrix_is_kept_whole() {
    let (_device, scene) = null_device();
    for x_scale in [2.0, -2.0] {
        let mut gltf = house();
        gltf.json["nodes"][3] =
            json!({"name": "fan", "matrix": [x_scale, 1, 0, 0, 0.5, 3, 1, 0, 1, 0.25, 4, 0, 5, 6, 7, 1]});
        let house = add_gltf(&scene, &Folder::new(), &gltf);
        house.play("open").unwrap();
        animate_at(&scene, 300);
        let matrix = part(&house.duplicate().unwrap(), "fan").absolute_transform();
        assert_near(matrix.x.truncate(), [x_scale, -1.0, 0.0]);
        assert_near(matrix.y.truncate(), [-0.5, 3.0, 1.0]);
        assert_near(matrix.z.truncate(), [-1.0, 0.25, 4.0]);
        assert_near(matrix.w.truncate(), [-5.0, 6.0, 7.0]);
    }
}

#[test]
fn extras_are_user_data_that_each_copy_changes_for_itself() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    let other = scene.add_model(&house.model().unwrap());
    part(&house, "door").edit_user_data(|data| data.set("keys", 3));
    let data = part(&house, "door").user_data();
    assert_eq!((data.get("locked")?, data.get("keys")?, data.get("mass")?), (Some(true), Some(3), Some(1.5_f32)));
    assert_eq!((data.text("sound"), data.text("tags")), (Some("creak"), Some(r#"["a"]"#)));
    assert_eq!(data.get("push")?, Some(vec3(1.0, 2.0, 3.0)));
    assert_eq!(part(&other, "door").user_data().get("keys")?, Some(2));
    assert!(part(&other, "fan").user_data().is_empty());
    Ok(())
}

#[test]
fn lights_and_cameras_face_the_files_minus_z_and_no_camera_becomes_active() {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    assert!(scene.active_camera().is_none() && house.camera(0).is_none());
    let camera = house.camera(1).unwrap();
    assert_eq!(house.cameras(), [camera.grab()]);
    assert_eq!(camera.near_and_far(), (0.5, 200.0));
    assert_near(camera.target(), [0.0, 0.0, -70.0]);
    assert_near(camera.up_vector(), [0.0, 1.0, 0.0]);
    let [light] = &house.lights()[..] else { panic!("there is one light") };
    assert_near(light.absolute_transform().z.truncate(), [0.0, 0.0, -1.0]);
    assert_eq!(light.parent(), Some(part(&house, "lamp")));
}

#[test]
fn a_variant_is_for_one_copy_and_leaves_other_materials_alone() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    let other = house.duplicate()?;
    part(&house, "flag").set_material(unlit(Color::WHITE));
    house.set_variant("night")?;
    assert_eq!(house.variant().as_deref(), Some("night"));
    let color = |model: &ModelNode, name| rgb(part(model, name).material().color);
    assert_eq!([color(&house, "door"), color(&house, "flag")], [[0.0, 0.0, 1.0], [1.0; 3]]);
    assert_eq!(color(&other, "door"), [1.0, 0.0, 0.0]);
    assert!(house.set_variant("day").unwrap_err().to_string().contains(r#"["night"]"#));
    house.set_variant(None)?;
    assert_eq!(color(&house, "door"), [1.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn instances_are_children_that_count_against_the_limit() {
    let (_device, scene) = null_device();
    let mut gltf = house();
    let places = gltf.floats("VEC3", &[-1.0, 0.0, 0.0, -2.0, 0.0, 0.0, -3.0, 0.0, 0.0]);
    gltf.json["nodes"][3]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let folder = Folder::new();
    let house = add_gltf(&scene, &folder, &gltf);
    let places: Vec<_> = part(&house, "fan").children().iter().map(|child| child.absolute_position().x).collect();
    assert_eq!(places, [1.0, 2.0, 3.0]);
    assert_eq!(house.model().unwrap().triangle_count(), 12);

    scene.model_cache().clear();
    let mut limits = Limits::default();
    limits.nodes = 12;
    scene.file_system().set_limits(limits);
    assert_eq!(scene.model(folder.path("house.gltf")).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert!(scene.model_cache().is_empty());
}

#[test]
fn copies_share_meshes_and_counts_return_to_where_they_began() {
    assert_nothing_left_alive(|| {
        let (_device, scene) = null_device();
        let folder = Folder::new();
        let model = scene.model(folder.write("house.gltf", house().text())).unwrap();
        assert_eq!(model, scene.model(folder.path("./house.gltf")).unwrap());
        assert_eq!(model.reference_count(), 2);
        assert_nothing_left_alive(|| {
            let copies = [scene.add_model(&model), scene.add_model(&model)];
            let mesh = |copy: &ModelNode, name| part(copy, name).downcast::<MeshInstance>().unwrap().mesh();
            assert_eq!(mesh(&copies[0], "door"), mesh(&copies[1], "fan"));
            assert_eq!((model.reference_count(), part(&copies[0], "hand").reference_count()), (4, 2));
            copies[0].play("wave").unwrap();
            animate_at(&scene, 100);
            scene.root().remove_children();
            drop(copies);
            animate_at(&scene, 200);
        });
        drop(model);
        assert_eq!(scene.model_cache().remove_unused(), 1);
    });
}

#[test]
fn each_object_and_group_of_an_obj_file_is_a_node_whatever_its_materials() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    folder.write("room.mtl", "newmtl oak\nKd 1 0 0\nnewmtl glass\nKd 0 0 1\n");
    let lines = [
        "mtllib room.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl oak",
        "g rug\nf 1 2 3",
        "o chair\ng seat\nf 1 2 3\ng back\nf 3 2 1",
        "o stool\nf 1 2 3",
        "o table\nf 1 2 3\nusemtl glass\nf 3 2 1\n",
    ];
    let path = folder.write("room.obj", lines.join("\n"));
    let room = scene.add_model(&scene.model(&path)?);
    let names_under = |node: &SceneNode| node.children().iter().map(SceneNode::name).collect::<Vec<_>>();
    assert_eq!(names_under(&room), ["rug", "chair", "stool", "table"]);
    assert_eq!(names_under(&part(&room, "chair")), ["seat", "back"]);
    assert_eq!(["stool", "table"].map(|name| part(&room, name).materials().len()), [1, 2]);
    assert_eq!(room.model().unwrap().triangle_count(), 6);
    assert_eq!(scene.mesh(&path)?.buffers().len(), 4, "as in Irrlicht, a mesh ignores objects");
    Ok(())
}

#[test]
fn formats_with_no_tree_give_their_joints_and_parts() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let skinned = scene.add_model(&scene.model(folder.write("a.x", format!("xof 0303txt 0032\n{SKINNED_X}")))?);
    skinned.play("go")?;
    mesh_of_rig(&scene, sliding_legs_rig());
    let legs = scene.add_model(&scene.model("a.rig")?);
    legs.play(Motion::clip_at(0))?;
    animate_at(&scene, 500);
    assert_near(skinned.visible_bounds().unwrap().min(), [500.0, 0.0, 0.0]);
    assert_near(part(&legs, "hips").position(), [0.5, 8.0, 0.0]);
    Ok(())
}

#[test]
fn a_chain_of_fifty_thousand_nodes_plays_and_is_copied() -> Result<()> {
    const DEPTH: usize = 50_000;
    let (_device, scene) = null_device();
    let mut gltf = crate::support::modern_samples::Gltf::new(&[0.0; 9]);
    let chain = (1..DEPTH).map(|child| json!({"children": [child]})).chain([json!({"name": "tip"})]);
    gltf.json["nodes"] = chain.collect();
    gltf.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 8.0, 0.0]);
    let chain = add_gltf(&scene, &Folder::new(), &gltf);
    chain.play("go")?;
    let copy = chain.duplicate()?;
    animate_at(&scene, 500);
    assert_near(part(&copy, "tip").absolute_position(), [0.0, 4.0, 0.0]);
    Ok(())
}
