//! Collada files: what is read from them, and how bad ones fail.

use marshlight::io::Limits;
use marshlight::video::Topology;

use super::modern_formats::pose;
use crate::support::interchange_samples::*;
use crate::support::meshes::*;
use crate::support::*;

const SHOWN: &str = "<node><instance_geometry url='#shape'/></node>";

/// Where the triangle's +X and +Y corners are after these transform elements, in a file with this `<asset>`.
fn moved_corners(asset: &str, transforms: &str) -> [Vec3; 2] {
    let node = format!("<node>{transforms}<instance_geometry url='#shape'/></node>");
    let corners = corners(&load("a.dae", collada(&format!("<asset>{asset}</asset>{}", collada_triangle()), &node)));
    [corners[1].position, corners[0].position]
}

#[test]
fn every_transform_element_unit_and_up_axis_moves_the_mesh() {
    let cases = [
        ("", "", [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
        ("<up_axis>Z_UP</up_axis>", "<translate>0 0 5</translate>", [-1.0, 5.0, 0.0], [0.0, 5.0, -1.0]),
        ("<up_axis>X_UP</up_axis>", "", [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]),
        ("<unit meter='0,5'/>", "<translate>0 0 4</translate>", [-0.5, 0.0, 2.0], [0.0, 0.5, 2.0]),
        ("", "<rotate>0 0 2 90</rotate><scale>2 3 1</scale>", [0.0, 2.0, 0.0], [3.0, 0.0, 0.0]),
        ("", "<matrix>1 2 0 5 0 1 0 6 0 0 1 7 0 0 0 1</matrix>", [-6.0, 6.0, 7.0], [-7.0, 7.0, 7.0]),
        ("", "<lookat>3 0 0 0 0 0 0 1 0</lookat>", [-3.0, 0.0, -1.0], [-3.0, 1.0, 0.0]),
        ("", "<skew>45 0 1 0 1 0 0</skew><rotate>0 0 0 0</rotate>", [-1.0, 0.0, 0.0], [-1.0, 1.0, 0.0]),
    ];
    for (asset, transforms, x, y) in cases {
        let [moved_x, moved_y] = moved_corners(asset, transforms);
        assert_near(moved_x, Vec3::from(x));
        assert_near(moved_y, Vec3::from(y));
    }
}

#[test]
fn every_kind_of_face_covers_its_area_and_keeps_its_front() {
    let square_and_hole = "0 0 0 4 0 0 4 4 0 0 4 0  1 1 0 2 1 0 2 2 0 1 2 0";
    let cases = [
        ("<triangles>VERTEX<p>0 1 2 0 2 3</p></triangles>", 16.0),
        ("<polylist>VERTEX<vcount>4 3</vcount><p>0 1 2 3 4 5 6</p></polylist>", 16.5),
        ("<polygons>VERTEX<p>0 1 2 3</p><p>4 5 6 7</p></polygons>", 17.0),
        ("<polygons>VERTEX<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>", 15.0),
        ("<tristrips>VERTEX<p>0 1 3 2</p></tristrips>", 16.0),
        ("<trifans>VERTEX<p>0 1 2 3</p></trifans>", 16.0),
    ];
    for (faces, area) in cases {
        let areas = areas(&load("a.dae", collada(&geometry("shape", square_and_hole, faces), SHOWN)));
        assert!(areas.iter().all(|area| area.z >= 0.0), "{faces}: {areas:?}");
        assert_near(areas.into_iter().sum::<Vec3>(), vec3(0.0, 0.0, area));
    }
}

/// The triangle, with a material whose `<phong>` has this content.
fn painted(phong: &str, images: &str) -> String {
    let libraries = format!(
        "{}<library_images>{images}</library_images><library_effects><effect id='e'><profile_COMMON><technique>\
        <phong>{phong}</phong></technique></profile_COMMON></effect></library_effects>\
        <library_materials><material id='m'><instance_effect url='#e'/></material></library_materials>",
        collada_triangle()
    );
    let binding = "<bind_material><instance_material symbol='slot' target='#m'/></bind_material>";
    collada(&libraries, &format!("<node><instance_geometry url='#shape'>{binding}</instance_geometry></node>"))
}

#[test]
fn each_transparency_mode_gives_its_opacity() {
    let cases = [
        ("", "1 1 1 0.5", 0.5, 0.25),
        ("opaque='A_ONE'", "0 0 0 1", 1.0, 1.0),
        ("opaque='A_ZERO'", "1 1 1 0.5", 0.5, 0.75),
        ("opaque='RGB_ZERO'", "0.2 0.2 0.2 1", 1.0, 0.8),
        ("opaque='RGB_ONE'", "0.2 0.2 0.2 1", 1.0, 0.2),
        ("", "1 1 1 1", 0.0, 1.0),
    ];
    for (mode, color, factor, opacity) in cases {
        let phong = format!(
            "<diffuse><color>1 0.5 0 1</color></diffuse><transparent {mode}><color>{color}</color></transparent>\
            <transparency><float>{factor}</float></transparency>"
        );
        let mesh = load("a.dae", painted(&phong, ""));
        let material = first_material(&mesh);
        assert_eq!(material.color.to_rgba8(), Color::rgba(1.0, 0.5, 0.0, opacity).to_rgba8(), "{phong}");
        assert_eq!(material.material_type == MaterialType::Solid, opacity == 1.0, "{phong}");
    }
}

#[test]
fn a_texture_is_found_although_its_uri_is_from_the_artists_machine() {
    let folder = Folder::new();
    folder.write_image("maps/old wood.png", Color::WHITE);
    let image = "<image id='i'><init_from><ref>file:///C:/Art/maps/old%20wood.png</ref></init_from></image>";
    let phong = "<diffuse><texture texture='i'/></diffuse><specular><texture texture='j'/></specular>";
    let (mesh, warnings) = load_in(&folder, "a.dae", painted(phong, image));
    assert_eq!(texture_name(first_material(&mesh)), "old wood.png");
    assert_eq!(left_out(&warnings, "a.dae"), "the specular map");

    folder.write_image("art/maps/bark.png", Color::WHITE);
    let image = r"<image id='i'><init_from>\art\maps\bark.png</init_from></image>";
    assert_eq!(left_out(&load_in(&folder, "b.dae", painted(phong, image)).1, "b.dae"), "the specular map");
}

#[test]
fn channels_set_angles_matrix_cells_and_whole_vectors() {
    let bone = "<node id='bone'><matrix sid='m'>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>\
        <translate sid='t'>0 0 0</translate><rotate sid='r'>0 0 1 0</rotate><translate>1 0 0</translate>\
        <instance_geometry url='#shape'/></node>";
    let kind = |name: &str| {
        format!("<source id='k'><Name_array>{name}</Name_array></source><input semantic='INTERPOLATION' source='#k'/>")
    };
    let eased = kind("BEZIER")
        + &source("in", 2, "0 0 0.666667 8")
        + &source("out", 2, "0.333333 0 1 8")
        + "<input semantic='IN_TANGENT' source='#in'/><input semantic='OUT_TANGENT' source='#out'/>";
    let cases = [
        // A whole turn between two keys.
        ("bone/r.ANGLE", "0 360", String::new(), 250, [0.0, 1.0, 0.0]),
        ("bone/m(3)(1)", "0 8", String::new(), 250, [-1.0, 2.0, 0.0]),
        ("bone/t", "0 0 0 4 8 12", String::new(), 250, [-2.0, 2.0, 3.0]),
        ("bone/t.Y", "3 8", kind("STEP"), 900, [-1.0, 3.0, 0.0]),
        // 8 (3 t² − 2 t³)
        ("bone/t.Y", "0 8", eased, 200, [-1.0, 0.832, 0.0]),
    ];
    for (target, values, inputs, time_ms, expected) in cases {
        let file = collada(&(collada_triangle() + &collada_clip(target, values, &inputs)), bone);
        let position = pose("a.dae", file, "go", time_ms).0.unwrap().w.truncate();
        assert!((position - Vec3::from(expected)).magnitude() < 1e-3, "{target}: {position:?}");
    }
}

#[test]
fn a_bind_shape_and_a_morph_deform_the_mesh() {
    let raised = "<skin source='#shape'><bind_shape_matrix>1 0 0 0 0 1 0 5 0 0 1 0 0 0 0 1</bind_shape_matrix>";
    let bounds = pose("a.dae", skinned_collada().replace("<skin source='#shape'>", raised), "go", 500).1;
    assert!((bounds.center() - vec3(499.5, 5.5, 0.0)).magnitude() < 0.1, "{bounds:?}");

    for (method, top) in [("NORMALIZED", 3.0), ("RELATIVE", 3.25)] {
        let file = morphed(method, "0 0 0 1 0 0 0 9 0", "0");
        assert!((top_of_pose("a.dae", file, 250) - top).abs() < 1e-3, "{method}");
    }
}

/// The triangle, with one morph target that has these `positions` and this `weight` at rest.
fn morphed(method: &str, positions: &str, weight: &str) -> String {
    let morph = format!(
        "<library_controllers><controller id='c'><morph source='#shape' method='{method}'>\
        <source id='ids'><IDREF_array>target</IDREF_array></source>{}<targets>\
        <input semantic='MORPH_TARGET' source='#ids'/><input semantic='MORPH_WEIGHT' source='#w'/>\
        </targets></morph></controller></library_controllers>",
        source("w", 1, weight)
    );
    let libraries = collada_triangle() + &geometry("target", positions, "") + &morph + &collada_clip("w(0)", "0 1", "");
    collada(&libraries, "<node><instance_controller url='#c'/></node>")
}

#[test]
fn a_morph_turns_the_normals_with_the_faces() {
    let mesh = load("a.dae", morphed("NORMALIZED", "0 0 0 1 0 0 0 0 1", "1"));
    assert_near(corners(&mesh)[0].normal, -Vec3::unit_y());
}

#[test]
fn a_file_with_only_a_light_a_camera_and_extras_loads_as_a_model() {
    let libraries = "<asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>\
        <library_lights><light id='l'><technique_common><spot><color>2 1 0</color>\
        <quadratic_attenuation>0.25</quadratic_attenuation><falloff_angle>60</falloff_angle></spot>\
        </technique_common></light></library_lights>\
        <library_cameras><camera id='c'><optics><technique_common><perspective><xfov>90</xfov>\
        <aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>100</zfar></perspective></technique_common></optics>\
        </camera></library_cameras>";
    let node = "<node name='rig'><translate>2 4 6</translate><instance_light url='#l'/><instance_camera url='#c'/>\
        <extra><technique><user_properties>solid = 1</user_properties></technique></extra></node>";
    let (_device, scene) = null_device();
    let model = scene.add_model(&scene.model(Folder::new().write("a.dae", collada(libraries, node))).unwrap());
    assert_eq!(model.find_by_name("rig").unwrap().user_data().text("user_properties"), Some("solid = 1"));

    let light = model.lights().remove(0);
    assert_near(light.absolute_position(), [-1.0, 3.0, -2.0]);
    assert_near(light.absolute_transform().z.truncate(), [0.0, -1.0, 0.0]);
    let data = light.light_data();
    assert_eq!((data.light_type, data.intensity, data.outer_cone), (LightType::Spot, 2.0, 30.0));
    assert_eq!((data.diffuse, data.attenuation), (Color::rgb(1.0, 0.5, 0.0), vec3(1.0, 0.0, 1.0)));

    let camera = model.camera(0).unwrap();
    assert_near(camera.up_vector(), [0.0, 0.0, -1.0]);
    assert_eq!(camera.near_and_far(), (0.5, 50.0));
    assert_field_of_view(&camera, 53.13);
    assert_eq!(load_error("a.dae", collada(libraries, node)).place(), Some(Place::Line(3)));
}

#[track_caller]
pub(super) fn assert_field_of_view(camera: &CameraNode, degrees: f32) {
    let Projection::Perspective { fov_degrees, .. } = camera.projection() else { panic!("it is orthographic") };
    assert!((fov_degrees - degrees).abs() < 0.01, "{fov_degrees}");
}

#[test]
fn an_image_in_hexadecimal_is_a_texture() {
    let png = std::fs::read(Folder::new().write_image("a.png", Color::WHITE)).unwrap();
    let hex: Vec<String> = png.iter().map(|byte| format!("{byte:02X}")).collect();
    let image = format!("<image id='i'><init_from><hex format='png'>{}</hex></init_from></image>", hex.join(" "));
    let (mesh, warnings) =
        load_in(&Folder::new(), "a.dae", painted("<diffuse><texture texture='i'/></diffuse>", &image));
    assert_eq!((texture_name(first_material(&mesh)), warnings), ("a.dae#image0", vec![]));
}

#[test]
fn lines_and_line_strips_become_lists_of_lines() {
    let faces = "<lines>VERTEX<p>0 1</p></lines><linestrips>VERTEX<p>0 1 2</p></linestrips>";
    let mesh = load("a.dae", collada(&geometry("shape", "0 0 0 1 0 0 0 1 0", faces), SHOWN));
    let [lines, strip] = [0, 1].map(|index| mesh.buffers()[index].geometry());
    assert_eq!((lines.topology(), lines.primitive_indices()), (Topology::Lines, &[0, 1][..]));
    assert_eq!((strip.topology(), strip.primitive_indices()), (Topology::Lines, &[0, 1, 1, 2][..]));
}

#[test]
fn a_scene_file_may_name_a_collada_mesh() {
    let folder = Folder::new();
    folder.write("a.dae", collada(&collada_triangle(), SHOWN));
    let text = r#"<irr_scene><node type="mesh"><attributes><string name="Name" value="prop"/>
        <string name="Mesh" value="a.dae"/></attributes></node></irr_scene>"#;
    let (_device, scene) = null_device();
    scene.load_scene(folder.write("a.irr", text)).unwrap();
    let mesh = scene.root().find_by_name("prop").unwrap().solid_mesh().unwrap();
    assert_eq!(areas(&mesh), [vec3(0.0, 0.0, 0.5)]);
}

/// The height of the mesh, `time_ms` into the clip "go".
pub(super) fn top_of_pose(name: &str, bytes: impl AsRef<[u8]>, time_ms: u64) -> f32 {
    let folder = Folder::new();
    folder.write(name, bytes);
    let output = folder.run(&format!("inspect {name} --json --animation go --times {time_ms}"));
    let report: serde_json::Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    report["samples"][0]["bounds"]["max"][1].as_f64().unwrap() as f32
}

/// Each of `levels` library nodes holds two instances of the next.
fn doubling(levels: usize) -> String {
    let level = |n| format!("<node id='n{n}'>{}</node>", format!("<instance_node url='#n{}'/>", n + 1).repeat(2));
    let nodes: String = (0..levels).map(level).collect();
    let library =
        format!("<library_nodes>{nodes}<node id='n{levels}'><instance_geometry url='#shape'/></node></library_nodes>");
    collada(&(collada_triangle() + &library), "<node><instance_node url='#n0'/></node>")
}

#[test]
fn instanced_nodes_are_copied_within_the_limits() {
    assert_eq!(areas(&load("a.dae", doubling(3))).len(), 8);
    let (_device, scene) = null_device();
    let mut limits = Limits::default();
    limits.unpacked_bytes = 1 << 20;
    scene.file_system().set_limits(limits);
    let error = scene.mesh(Folder::new().write("a.dae", doubling(60))).unwrap_err();
    assert!(error.kind() == ErrorKind::LimitExceeded && error.cause().contains("unpacked_bytes"), "{error}");
    limits.nodes = 10;
    scene.file_system().set_limits(limits);
    let error = scene.mesh(Folder::new().write("b.dae", doubling(3))).unwrap_err();
    assert!(error.cause().contains("Limits::nodes"), "{error}");
}

#[test]
fn an_error_names_the_line_and_the_cause() {
    let sound = skinned_collada();
    let huge = collada_triangle().replace("0 0 0 1 0 0", "0 0 0 1e30 0 0");
    let far_away = collada(&huge, "<node><scale>1e15 1 1</scale><instance_geometry url='#shape'/></node>");
    let cases = [
        (sound.replace("<p>0 1 2", "<p>0 1 3"), "line 2: <p> uses item 3 of \"shape-points\", which has 3"),
        (sound.replace("0 0 0 1 0 0 0 1 0<", "0 0 0 NaN 0 0 0 1 0<"), "line 2: position 1 is not a finite number"),
        (sound.replace("'at'>0 0 0", "'at'>0 0"), "line 4: <translate> has 2 numbers, but needs 3"),
        (sound.replace("<v>0 0", "<v>7 0"), "line 2: a weight is for joint 7, but the skin has 1"),
        (sound.replace("<skin source='#shape'", "<skin source='#skin'"), "line 2: a mesh may have one <skin>"),
        (collada("", "<node id='a'><instance_node url='#a'/></node>"), "line 4: the node \"a\" contains itself"),
        (far_away, "line 4: vertex 1 is moved out of the range of numbers"),
        ("<svg/>".to_owned(), "line 1: this is not Collada"),
    ];
    for (file, words) in cases {
        let message = load_error("a.dae", file).to_string();
        assert!(message.contains("a.dae") && message.contains(words), "{message}");
    }
}
