//! FBX files: what is read from them, and how bad ones fail.

use marshlight::io::Limits;
use marshlight::video::{MapKind, Topology};

use super::collada::{assert_field_of_view, top_of_pose};
use crate::support::interchange_samples::fbx::*;
use crate::support::meshes::*;
use crate::support::modern_samples::data_uri;
use crate::support::*;

#[test]
fn units_axes_pivots_and_geometric_transforms_place_the_mesh() {
    let centimetres = ("\"A\",100.0", "\"A\",1.0");
    let turned = [("Lcl Rotation", "0.0,0.0,90.0"), ("RotationPivot", "1.0,0.0,0.0"), ("ScalingPivot", "1.0,0.0,0.0")];
    let cases = [
        (&[][..], ("", ""), [0.0, 1.0, 0.0]),
        (&[("Lcl Translation", "100.0,0.0,0.0")], centimetres, [-1.0, 0.01, 0.0]),
        (&turned, ("", ""), [0.0, -1.0, 0.0]),
        (&[("GeometricTranslation", "0.0,0.0,3.0"), ("Lcl Scaling", "2.0,2.0,2.0")], ("", ""), [0.0, 2.0, 6.0]),
    ];
    for (node, (old, new), tip) in cases {
        let fbx = Fbx(file(&triangle(node), "2,0 1,2").0.replacen(old, new, 1));
        for bytes in [fbx.text(), fbx.binary()] {
            let mesh = load("a.fbx", bytes);
            assert_near(corners(&mesh)[0].position, Vec3::from(tip));
            assert_near(areas(&mesh)[0].normalize(), Vec3::unit_z());
        }
    }

    let mut z_up = file(&triangle(&[]), "2,0 1,2");
    for (name, old, new) in [("UpAxis", 1, 2), ("FrontAxis", 2, 1), ("FrontAxisSign", 1, -1)] {
        let line = |value| format!("\"{name}\",\"\",\"\",\"A\",{value}");
        z_up.0 = z_up.0.replace(&line(old), &line(new));
    }
    assert_near(corners(&load("a.fbx", z_up.text()))[0].position, vec3(0.0, 0.0, -1.0));
}

fn material(id: u32, values: &[(&str, &str)]) -> String {
    object(id, "Material", "paint", &format!("ShadingModel: \"phong\"\n{}", properties(values)))
}

fn texture(id: u32, path: &str, values: &[(&str, &str)]) -> String {
    object(id, "Texture", "map", &format!("FileName: \"{path}\"\n{}", properties(values)))
}

#[test]
fn each_instance_of_a_mesh_has_its_own_material() {
    let objects = triangle(&[])
        + &object(3, "Model/Mesh", "copy", "")
        + &material(4, &[("DiffuseColor", "1.0,0.0,0.0"), ("Shininess", "25.0")])
        + &material(5, &[("DiffuseColor", "0.0,0.0,1.0"), ("TransparencyFactor", "0.25")]);
    let mesh = load("a.fbx", file(&objects, "2,0 3,0 1,2 1,3 4,2 5,3").text());
    let [red, blue] = [0, 1].map(|index| mesh.buffers()[index].material());
    assert_eq!((red.color.to_rgba8(), red.material_type), ([255, 0, 0, 255], MaterialType::Solid));
    assert_eq!((blue.color.to_rgba8(), blue.material_type), ([0, 0, 255, 191], MaterialType::Alpha));
    assert_eq!(red.pbr.as_ref().unwrap().roughness, 0.5);
}

#[test]
fn textures_are_found_from_windows_paths_and_blenders_maps_are_packed() {
    let folder = Folder::new();
    for name in ["wood.png", "textures/rough.png", "a.fbm/metal.png"] {
        folder.write_image(name, Color::gray(0.5));
    }
    let objects = triangle(&[])
        + &material(3, &[("DiffuseColor", "0.5,0.0,0.0")])
        + &texture(4, r"C:\Art\wood.png", &[("Scaling", "2.0,3.0,1.0"), ("WrapModeU", "1")])
        + &texture(5, r"C:\Art\rough.png", &[])
        + &texture(6, r"C:\Art\metal.png", &[]);
    let mut fbx = file(&objects, "2,0 1,2 3,2 4,3,DiffuseColor 5,3,ShininessExponent 6,3,ReflectionFactor");
    fbx.0 = fbx.0.replace("7400\n", "7400\nCreator: \"Blender (stable FBX IO) - 4.0.2 - 5.8.13\"\n");
    let (mesh, warnings) = load_in(&folder, "a.fbx", fbx.binary());
    assert!(warnings.is_empty(), "{warnings:?}");
    let material = first_material(&mesh);
    assert_eq!((texture_name(material), material.color.to_rgba8()), ("wood.png", [255; 4]));
    assert_eq!((material.sampler.wrap_u, material.sampler.wrap_v), (Wrap::Clamp, Wrap::Repeat));
    let uvs: Vec<Vec2> = corners(&mesh).iter().map(|corner| corner.uv).collect();
    assert_eq!(uvs, [vec2(0.0, -2.0), vec2(2.0, 1.0), vec2(0.0, 1.0)]);
    let pbr = material.pbr.as_ref().unwrap();
    let packed = pbr.map(MapKind::MetallicRoughness).unwrap().texture.name();
    assert!(packed.ends_with("a.fbm/metal.png|textures/rough.png#metal-rough"), "{packed}");
    assert_eq!((pbr.metallic, pbr.roughness), (1.0, 1.0));
}

#[test]
fn a_blend_channel_passes_through_its_in_between_shape() {
    let shape = |id, offset| object(id, "Geometry/Shape", "s", &(array("Indexes", "2") + &array("Vertices", offset)));
    let objects = triangle(&[])
        + &object(3, "Deformer/BlendShape", "shapes", "")
        + &object(4, "Deformer/BlendShapeChannel", "tall", &array("FullWeights", "50.0,100"))
        + &shape(5, "0.0,8,0")
        + &shape(6, "0.0,2,0")
        + &take("0.0,100");
    let fbx = file(&objects, "2,0 1,2 3,1 4,3 5,4 6,4 21,20 22,21 22,4,DeformPercent 23,22,d|DeformPercent");
    for (time_ms, top) in [(250, 5.0), (500, 9.0), (750, 6.0)] {
        let found = top_of_pose("a.fbx", fbx.text(), time_ms);
        assert!((found - top).abs() < 1e-3, "{time_ms}: {found}");
    }
}

#[test]
fn a_blend_shape_with_no_normals_turns_the_meshs() {
    let objects = triangle(&[])
        + &object(3, "Deformer/BlendShape", "shapes", "")
        + &object(4, "Deformer/BlendShapeChannel", "tilt", &properties(&[("DeformPercent", "100.0")]))
        + &object(5, "Geometry/Shape", "s", &(array("Indexes", "2") + &array("Vertices", "0.0,-1,1")));
    let mesh = load("a.fbx", file(&objects, "2,0 1,2 3,1 4,3 5,4").text());
    assert_near(corners(&mesh)[0].normal, -Vec3::unit_y());
}

#[test]
fn a_file_with_only_a_light_a_camera_and_user_properties_loads_as_a_model() {
    let light = [("LightType", "2"), ("Intensity", "200.0"), ("InnerAngle", "20.0"), ("OuterAngle", "60.0")];
    let lens = [("ApertureMode", "2"), ("FieldOfView", "35.0"), ("NearPlane", "0.5"), ("FarPlane", "50.0")];
    let user_property = "Properties70: {\nP: \"speed\",\"Number\",\"\",\"A+U\",2.5\n}\n";
    let objects = object(1, "NodeAttribute/Light", "", &properties(&light))
        + &object(2, "Model/Light", "lamp", user_property)
        + &object(3, "NodeAttribute/Camera", "", &properties(&lens))
        + &object(4, "Model/Camera", "eye", "");
    let (_device, scene) = null_device();
    let model = scene.model(Folder::new().write("a.fbx", file(&objects, "2,0 1,2 4,0 3,4").text())).unwrap();
    let model = scene.add_model(&model);
    assert_eq!(model.find_by_name("lamp").unwrap().user_data().get("speed").unwrap(), Some(2.5_f32));

    // An FBX light shines along its -Y, and a camera looks along its +X.
    let light = model.lights().remove(0);
    assert_near(light.absolute_transform().z.truncate(), [0.0, -1.0, 0.0]);
    let data = light.light_data();
    assert_eq!((data.light_type, data.intensity), (LightType::Spot, 2.0));
    assert_eq!((data.inner_cone, data.outer_cone), (Some(10.0), 30.0));
    let camera = model.camera(0).unwrap();
    assert_near(camera.target().normalize(), [-1.0, 0.0, 0.0]);
    assert_eq!(camera.near_and_far(), (0.5, 50.0));
    assert_field_of_view(&camera, 35.0);
}

#[test]
fn an_embedded_image_is_used_in_place_of_its_file() {
    let uri = data_uri(&std::fs::read(Folder::new().write_image("a.png", Color::WHITE)).unwrap());
    let video = format!("Filename: \"gone.png\"\nContent: ,\"{}\"\n", uri.split_once(',').unwrap().1);
    let objects =
        triangle(&[]) + &material(3, &[]) + &texture(4, "gone.png", &[]) + &object(5, "Video/Clip", "image", &video);
    let (mesh, warnings) = load_in(&Folder::new(), "a.fbx", file(&objects, "2,0 1,2 3,2 4,3,DiffuseColor 5,4").text());
    assert_eq!((texture_name(first_material(&mesh)), warnings), ("a.fbx#image0", vec![]));
}

#[test]
fn short_faces_are_points_and_lines_and_what_has_no_faces_is_reported() {
    let vertices = array("Vertices", "0.0,0,0,1,0,0,0,1,0");
    let faces = array("PolygonVertexIndex", "0,1,-3,0,-2,-3");
    let objects = object(1, "Geometry/Mesh", "shape", &(vertices.clone() + &faces))
        + &object(2, "Model/Mesh", "body", "")
        + &object(3, "Geometry/Mesh", "cloud", &vertices)
        + &object(4, "Geometry/Line", "path", &(array("Points", "0.0,0,0,1,0,0") + &array("PointsIndex", "0,-2")));
    let (mesh, warnings) = load_in(&Folder::new(), "a.fbx", file(&objects, "2,0 1,2").text());
    let geometries = mesh.buffers().iter().map(|buffer| buffer.geometry());
    let shapes: Vec<_> = geometries.map(|it| (it.topology(), it.primitive_indices().len())).collect();
    assert_eq!(shapes, [(Topology::Points, 1), (Topology::Lines, 2), (Topology::Triangles, 3)]);
    assert_eq!(left_out(&warnings, "a.fbx"), "curves; meshes that have no faces");
}

#[test]
fn a_curve_that_repeats_goes_on_to_the_end_of_its_take() {
    let repeat = "Post-Extrapolation: {\nType: R\nRepetition: -1\n}\nKeyTime";
    let fbx = Fbx(skinned().0.replace("\"A\",46186158000", "\"A\",92372316000").replace("KeyTime", repeat));
    let bone = super::modern_formats::pose("a.fbx", fbx.text(), "go", 1250).0.unwrap();
    assert!((bone.w.x - 250.0).abs() < 0.1, "{bone:?}");
}

#[test]
fn an_error_names_the_place_or_the_limit() {
    let text = String::from_utf8(skinned().text()).unwrap();
    let line = 1 + text.lines().position(|line| line.starts_with("Vertices")).unwrap();
    let error = load_error("a.fbx", text.replace("a: 0.0,0,0,1", "a: 0.0,0,0,1..e"));
    assert_eq!(error.place(), Some(Place::Line(line)), "{error}");
    let error = load_error("a.fbx", text.replace("Vertices: *9", "Vertices: *90000"));
    assert!(error.place() == Some(Place::Line(line)) && error.cause().contains("90000 numbers"), "{error}");
    let error = load_error("a.fbx", &skinned().binary()[..700]);
    assert!(matches!(error.place(), Some(Place::Offset(600..=700))), "{error}");

    let (_device, scene) = null_device();
    let mut limits = Limits::default();
    limits.nodes = 1;
    scene.file_system().set_limits(limits);
    let error = scene.mesh(Folder::new().write("a.fbx", &text)).unwrap_err();
    assert!(error.cause().contains("Limits::nodes"), "{error}");

    // An array that claims to unpack to 800 MB.
    let header =
        |count: u32, is_compressed: u32| [&b"d"[..], &count.to_le_bytes(), &is_compressed.to_le_bytes()].concat();
    let error = load_error("a.fbx", replaced(&skinned().binary(), &header(9, 0), &header(100_000_000, 1)));
    assert!(error.kind() == ErrorKind::LimitExceeded && error.cause().contains("unpacked_bytes"), "{error}");
}
