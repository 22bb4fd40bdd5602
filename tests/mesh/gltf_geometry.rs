//! glTF's points, lines, tangents, instances, visibility and animation pointers, in a flat mesh.

use marshlight::video::Topology;
use serde_json::json;

use crate::support::gltf_samples::*;
use crate::support::meshes::*;
use crate::support::modern_samples::*;
use crate::support::*;

#[test]
fn points_lines_loops_and_strips_become_lists_with_no_normals() {
    let modes: [(u32, Topology, &[u32]); 4] = [
        (0, Topology::Points, &[0, 1, 2]),
        (1, Topology::Lines, &[0, 1]),
        (2, Topology::Lines, &[0, 1, 1, 2, 2, 0]),
        (3, Topology::Lines, &[0, 1, 1, 2]),
    ];
    for (mode, topology, indices) in modes {
        let mut gltf = Gltf::new(&TRIANGLE);
        gltf.primitive()["mode"] = mode.into();
        gltf.json["nodes"][0]["scale"] = json!([-2, 1, 1]);
        let mesh = load("a.gltf", gltf.text());
        let geometry = mesh.buffers()[0].geometry();
        assert_eq!((geometry.topology(), geometry.primitive_indices()), (topology, indices));
        let Vertex { position, normal, .. } = geometry.vertices()[1];
        assert_eq!((position, normal), (vec3(2.0, 0.0, 0.0), Vec3::zero()));
    }
}

fn normal_mapped_quad(uv_set: u32) -> Gltf {
    let mut gltf = plain_quad();
    gltf.json["images"] = json!([{"uri": "map.png"}]);
    gltf.json["textures"] = json!([{"source": 0}]);
    gltf.json["materials"] = json!([{"normalTexture": {"index": 0, "texCoord": uv_set}}]);
    gltf.primitive()["material"] = 0.into();
    gltf
}

#[track_caller]
fn assert_texture_axes(gltf: &Gltf, u: Vec3, v: Vec3) {
    for Vertex { normal, tangent, .. } in corners(&load("a.gltf", gltf.text())) {
        assert_near(tangent.truncate(), u);
        assert_near(normal.cross(tangent.truncate()) * tangent.w, v);
    }
}

#[test]
fn given_and_generated_tangents_agree_under_a_mirroring_node_too() {
    let generated = normal_mapped_quad(0);
    let mut given = generated.clone();
    given.primitive()["attributes"]["TANGENT"] = given.floats("VEC4", &[1.0, 0.0, 0.0, 1.0].repeat(4)).into();
    for mut gltf in [generated, given] {
        assert_texture_axes(&gltf, -Vec3::unit_x(), -Vec3::unit_y());
        gltf.json["nodes"][0]["scale"] = json!([-3, 1, 1]);
        assert_texture_axes(&gltf, Vec3::unit_x(), -Vec3::unit_y());
    }
    assert!(corners(&load("a.gltf", plain_quad().text())).iter().all(|corner| corner.tangent.is_zero()));
}

#[test]
fn generated_tangents_follow_the_normal_maps_set_and_keep_each_vertex_its_morph_offset() {
    let mut gltf = normal_mapped_quad(1);
    let transposed = gltf.floats("VEC2", &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0]);
    gltf.primitive()["attributes"]["TEXCOORD_1"] = transposed.into();
    assert_texture_axes(&gltf, Vec3::unit_y(), -Vec3::unit_x());

    gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    assert_eq!(areas(&load("a.gltf", gltf.text())), [vec3(0.0, 0.0, 4.0); 2]);
}

#[test]
fn flat_normals_follow_a_morph_target() {
    let mut gltf = Gltf::new(&TRIANGLE);
    let tilt = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 1.0]);
    gltf.primitive()["targets"] = json!([{"POSITION": tilt}]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    assert_near(corners(&load("a.gltf", gltf.text()))[0].normal, -Vec3::unit_y());
}

#[test]
fn instances_share_a_buffer_and_each_keeps_its_front() {
    let mut gltf = Gltf::new(&TRIANGLE);
    let attributes = json!({
        "TRANSLATION": gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 5.0]),
        "SCALE": gltf.floats("VEC3", &[1.0, 1.0, 1.0, -4.0, 1.0, 1.0]),
    });
    gltf.json["nodes"][0]["scale"] = json!([1, 1, 2]);
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let mesh = load("a.gltf", gltf.text());
    assert_eq!((mesh.buffers().len(), areas(&mesh)), (1, vec![vec3(0.0, 0.0, 0.5), vec3(0.0, 0.0, 2.0)]));
    assert_eq!(corners(&mesh)[4].position, vec3(4.0, 0.0, 10.0));

    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] = 0.into();
    assert!(load_error("a.gltf", gltf.text()).cause().ends_with("these differ in their number of instances"));
}

#[test]
fn a_hidden_node_hides_all_below_it() {
    let mut gltf = Gltf::new(&TRIANGLE);
    gltf.json["nodes"] = json!([
        {"mesh": 0, "children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0},
        {"mesh": 0, "translation": [0, 0, 3]},
    ]);
    let depths: Vec<f32> = corners(&load("a.gltf", gltf.text())).iter().map(|corner| corner.position.z).collect();
    assert_eq!(depths, [3.0; 3]);
}

#[test]
fn pointers_move_a_flat_meshs_nodes_and_weights_and_the_rest_is_reported() {
    let mut gltf = Gltf::new(&TRIANGLE);
    gltf.json["materials"] = json!([{}]);
    gltf.primitive()["material"] = 0.into();
    gltf.primitive()["targets"] = json!([{}, {"POSITION": gltf.floats("VEC3", &[0.0, 0.0, 8.0].repeat(3))}]);
    gltf.animate_pointer("/materials/0/pbrMetallicRoughness/roughnessFactor", "SCALAR", &[0.0, 1.0]);
    gltf.animate_pointer("/materials/0/doubleSided", "SCALAR", &[0.0, 1.0]);
    gltf.animate_pointer("/nodes/0/translation", "VEC3", &[0.0, 0.0, 0.0, 0.0, 6.0, 0.0]);
    gltf.animate_pointer("/nodes/0/weights/1", "SCALAR", &[0.0, 1.0]);
    let (_device, scene) = null_device();
    let (mesh, warnings) = with_warnings(|| scene.mesh(Folder::new().write("a.gltf", gltf.text())).unwrap());
    let expected = "animated materials, which only a model plays; the animation of /materials/0/doubleSided";
    assert_eq!(left_out(&warnings, "a.gltf"), expected);

    let node = scene.add_animated_mesh(&mesh);
    node.play("go").unwrap();
    animate_at(&scene, 0);
    animate_at(&scene, 500);
    assert_near(corners(&node.solid_mesh().unwrap())[2].position, vec3(0.0, 3.0, 4.0));
}

#[test]
fn a_morph_target_turns_tangents_under_a_scaled_node() {
    let mut gltf = normal_mapped_quad(0);
    gltf.primitive()["attributes"]["TANGENT"] = gltf.floats("VEC4", &[1.0, 0.0, 0.0, 1.0].repeat(4)).into();
    let turn = gltf.floats("VEC3", &[-1.0, 1.0, 0.0].repeat(4));
    gltf.primitive()["targets"] = json!([{"TANGENT": turn}]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    gltf.json["nodes"][0]["scale"] = json!([3, 3, 3]);
    assert_texture_axes(&gltf, Vec3::unit_y(), -Vec3::unit_x());
}

#[test]
fn a_surface_whose_emissive_map_is_left_out_does_not_glow() {
    let mut gltf = normal_mapped_quad(0);
    for (texture, glow) in [(0, [255; 3]), (7, [0; 3])] {
        gltf.json["materials"] = json!([{"emissiveTexture": {"index": texture}, "emissiveFactor": [1, 1, 1]}]);
        assert_eq!(first_material(&load("a.gltf", gltf.text())).emissive.to_rgba8()[..3], glow);
    }
}

#[test]
fn a_fault_that_flattening_finds_names_its_node_or_the_scene() {
    let mut gltf = Gltf::new(&[0.0, 0.0, 0.0, 1e30, 0.0, 0.0, 0.0, 1.0, 0.0]);
    gltf.json["nodes"] = json!([{"mesh": 0, "scale": [1e30, 1, 1]}, {"children": [0]}]);
    let error = load_error("a.gltf", gltf.text());
    assert!(error.place().is_none() && error.cause().starts_with("nodes[0]: vertex 1 is moved"), "{error}");
    assert_eq!(load_error("a.glb", gltf.binary()).place(), Some(Place::Offset(20)));

    gltf.json["nodes"] = json!([{"camera": 0}]);
    gltf.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]);
    let error = load_error("a.gltf", gltf.text());
    assert!(error.cause().starts_with("scenes: ") && error.cause().contains("Load it as a model"), "{error}");
    let (_device, scene) = null_device();
    let model = scene.model(Folder::new().write("a.gltf", gltf.text())).unwrap();
    assert_eq!(scene.add_model(&model).cameras().len(), 1);
}
