//! glTF and DirectX files: what is read from them, and how damaged ones fail.

use marshlight::io::Limits;
use serde_json::{Value, json};

use crate::support::damage::*;
use crate::support::modern_samples::*;
use crate::support::*;

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Handle<Mesh>> {
    null_device().1.mesh(Folder::new().write(name, bytes))
}

fn gltf_corners(gltf: &Gltf) -> Vec<Vertex> {
    corners(&load("a.gltf", gltf.text()).unwrap())
}

fn positions(corners: &[Vertex]) -> Vec<[f32; 3]> {
    corners.iter().map(|corner| corner.position.into()).collect()
}

/// The face normal that each triangle's winding order gives it.
fn face_normals(corners: &[Vertex]) -> Vec<Vec3> {
    let facing = |it: &[Vertex]| (it[1].position - it[0].position).cross(it[2].position - it[0].position).normalize();
    corners.chunks(3).map(facing).collect()
}

/// The matrix of the joint "bone", and the bounds, `time_ms` into a clip.
pub(super) fn pose(name: &str, bytes: impl AsRef<[u8]>, clip: &str, time_ms: u64) -> (Option<Mat4>, Aabb) {
    let (_device, scene) = null_device();
    let node = scene.add_animated_mesh(&scene.mesh(Folder::new().write(name, bytes)).unwrap());
    node.play(Motion::clip(clip).once()).unwrap();
    animate_at(&scene, 0);
    animate_at(&scene, time_ms);
    (node.joint("bone"), node.bounds())
}

#[test]
fn each_sample_moves_its_bone_and_its_triangle() {
    for (name, bytes) in samples() {
        for (time_ms, x) in [(0, 0.0), (250, 250.0), (5000, 1000.0)] {
            let (bone, bounds) = pose(name, &bytes, "go", time_ms);
            assert_near(bone.unwrap().w.truncate(), vec3(x, 0.0, 0.0));
            assert!((bounds.center().x - x).abs() < 1.0, "{name}: {bounds:?}");
        }
    }
}

#[test]
fn gltf_is_mirrored_and_lists_strips_and_fans_all_keep_their_front() {
    assert_eq!(positions(&gltf_corners(&Gltf::new(&TRIANGLE))), [[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [0.0; 3]]);
    for (mode, order) in [(4, &[0, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[0, 1, 2, 3])] {
        let mut gltf = Gltf::new(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
        gltf.primitive()["mode"] = mode.into();
        gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5121, order.len(), order).into();
        let corners = gltf_corners(&gltf);
        assert_eq!(face_normals(&corners), [Vec3::unit_z(); 2], "mode {mode}");
        assert!(corners.iter().all(|corner| corner.normal == Vec3::unit_z()));
    }
}

#[test]
fn gltf_nodes_place_their_meshes_and_a_mirror_keeps_the_front() {
    let mut gltf = Gltf::new(&TRIANGLE);
    gltf.primitive()["attributes"]["NORMAL"] = gltf.floats("VEC3", &[0.0, 0.0, 1.0].repeat(3)).into();
    gltf.json["scenes"] = json!([{"nodes": [0]}]);
    gltf.json["nodes"] = json!([
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1], "children": [1]},
        {"mesh": 0, "name": "bone", "scale": [2, 2, -2]},
        {"mesh": 0},
    ]);
    let still = gltf_corners(&gltf);
    assert_eq!([positions(&still)[1], positions(&still)[4]], [[-6.0, 6.0, 7.0], [-7.0, 6.0, 7.0]]);
    assert_eq!(face_normals(&still), [Vec3::unit_z(), -Vec3::unit_z()]);
    assert_eq!(still[3].normal, -Vec3::unit_z());

    gltf.animate(1, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0].repeat(2));
    assert_eq!(face_normals(&gltf_corners(&gltf)), face_normals(&still));
    let bone = pose("a.glb", gltf.binary(), "go", 500).0.unwrap();
    assert_near((bone * vec3(1.0, 1.0, 1.0).extend(1.0)).truncate(), vec3(-3.0, 8.0, 5.0));
}

#[test]
fn gltf_accessors_may_be_sparse_interleaved_and_normalised() {
    let mut gltf = Gltf::new(&TRIANGLE);
    let indices = gltf.view(&[2]);
    let values = gltf.view(&floats(&[0.0, 9.0, 0.0]));
    let indices = json!({"bufferView": indices, "componentType": 5121});
    gltf.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": indices, "values": {"bufferView": values}});
    let interleaved = [[0; 8], [0; 8], [255, 0, 128, 0, 0, 128, 255, 127]].concat();
    for (name, kind, component, offset) in [("COLOR_0", "VEC3", 5121, 0), ("TEXCOORD_0", "VEC2", 5122, 4)] {
        let index = gltf.accessor(kind, component, 3, &interleaved);
        gltf.primitive()["attributes"][name] = index.into();
        let accessor = &mut gltf.json["accessors"][index];
        (accessor["normalized"], accessor["byteOffset"]) = (true.into(), offset.into());
        gltf.json["bufferViews"][index + 2]["byteStride"] = 8.into();
    }
    let corner = gltf_corners(&gltf)[0];
    assert_eq!((corner.position.y, corner.uv, corner.color.to_rgba8()), (9.0, vec2(-1.0, 1.0), [255, 0, 188, 255]));
}

#[test]
fn gltf_keys_step_blend_or_follow_a_spline() {
    let line = [0.0, 0.0, 0.0, 0.0, 8.0, 0.0];
    let spline = [0.0, 0.0, 16.0, 0.0, 8.0, 0.0].map(|y| [0.0, y, 0.0]);
    for (interpolation, values, y) in
        [("STEP", &line[..], 0.0), ("LINEAR", &line, 4.0), ("CUBICSPLINE", spline.as_flattened(), 6.0)]
    {
        let mut gltf = Gltf::new(&TRIANGLE);
        gltf.json["nodes"] = json!([{"name": "bone", "children": [1]}, {"mesh": 0, "translation": [0, 10, 0]}]);
        gltf.animate(0, "translation", interpolation, values);
        let (bone, bounds) = pose("a.gltf", gltf.text(), "go", 500);
        assert_near(bone.unwrap().w.truncate(), vec3(0.0, y, 0.0));
        assert_near(bounds.center(), vec3(-0.5, y + 10.5, 0.0));
    }
}

#[test]
fn gltf_morph_targets_follow_their_node_and_their_weights() {
    let mut gltf = Gltf::new(&TRIANGLE);
    let [across, along] = [[8.0, 0.0, 0.0], [0.0, 0.0, 8.0]].map(|offset| gltf.floats("VEC3", &offset.repeat(3)));
    gltf.primitive()["targets"] = json!([{"POSITION": across}, {"POSITION": along}]);
    (gltf.json["meshes"][0]["weights"], gltf.json["nodes"][0]["scale"]) = (json!([0.5, 0]), json!([2, 2, 2]));
    gltf.animate(0, "weights", "LINEAR", &[1.0, 0.0, 0.0, 1.0]);
    assert_eq!(positions(&gltf_corners(&gltf))[2], [-8.0, 0.0, 0.0]);
    let bounds = pose("a.gltf", gltf.text(), "go", 1000).1;
    assert!(bounds.max().z >= 16.0 && bounds.min().x > -3.0, "{bounds:?}");
}

#[test]
fn gltf_materials_keep_their_colour_alpha_sides_sampler_and_picture() {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let mut gltf = Gltf::new(&TRIANGLE);
    let png = std::fs::read(folder.write_image("red brick.png", Color::rgb(1.0, 0.0, 0.0))).unwrap();
    let size = load_image(folder.path("red brick.png")).size();
    let images =
        [json!({"bufferView": gltf.view(&png)}), json!({"uri": data_uri(&png)}), json!({"uri": "red%20brick.png"})];
    gltf.primitive()["attributes"]["TEXCOORD_1"] = gltf.floats("VEC2", &[1.0; 6]).into();
    gltf.primitive()["material"] = 0.into();
    gltf.json["textures"] = json!([{"source": 0, "sampler": 0}]);
    gltf.json["samplers"] = json!([{"magFilter": 9728, "minFilter": 9728, "wrapS": 33071, "wrapT": 33648}]);
    let texture = json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}});
    folder.write("my data.bin", &gltf.buffer);
    let modes = [("OPAQUE", MaterialType::Solid), ("MASK", MaterialType::Mask), ("BLEND", MaterialType::Alpha)];
    for (image, (mode, material_type)) in images.into_iter().zip(modes) {
        gltf.json["images"] = json!([image]);
        gltf.json["materials"] = json!([{
            "name": "brick", "alphaMode": mode, "doubleSided": true, "extensions": {"KHR_materials_unlit": {}},
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": texture},
        }]);
        let path = folder.write(&format!("{mode}.gltf"), gltf.text_with(Some("my%20data.bin")));
        let (mesh, warnings) = with_warnings(|| scene.mesh(path).unwrap());
        let material = mesh.buffers()[0].material();
        assert_eq!((material.texture.as_ref().unwrap().size(), warnings), (size, vec![]));
        assert_eq!(
            (material.material_type, material.culling, material.lighting),
            (material_type, Culling::None, false)
        );
        assert_eq!((material.color.to_rgba8(), corners(&mesh)[0].uv), ([255, 188, 0, 255], vec2(2.0, 3.0)));
        let sampler = material.sampler;
        assert_eq!((sampler.filter, sampler.mipmaps), (Filter::Nearest, false));
        assert_eq!((sampler.wrap_u, sampler.wrap_v), (Wrap::Clamp, Wrap::Mirror));
    }
}

#[test]
fn gltf_faults_name_their_path_and_their_cause() {
    let faults: [(&str, Value, &str); 5] = [
        ("extensionsRequired", json!(["KHR_materials_unlit", "KHR_materials_dispersion"]), "KHR_materials_dispersion"),
        ("asset", json!({"version": "1.0"}), "asset.version: this is glTF 1.0"),
        ("nodes", json!([{"children": [1]}, {"children": [0]}]), "nodes[0]: its ancestors form a circle"),
        ("nodes", json!([{"mesh": 4}]), "nodes[0].mesh: there is no meshes[4]"),
        ("accessors", json!([{"type": "VEC3", "componentType": 5126, "count": 2_000_000_000}]), "accessors[0].count"),
    ];
    for (key, value, cause) in faults {
        let mut gltf = Gltf::new(&TRIANGLE);
        gltf.json[key] = value;
        let error = load("a.gltf", gltf.text()).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

const TWO_FACES_X: &str = r#"template Vector { FLOAT x; }
Material red { 1.;0.;0.;1.;; 20.; 0.;1.;0.;; 0.;0.;1.;; TextureFileName { "art\\wall.png"; } }
Frame outer { FrameTransformMatrix { 2.,0.,0.,0., 0.,2.,0.,0., 0.,0.,2.,0., 5.,0.,0.,1.;; }
  Frame bone { Unknown { 1; Inner { 2.; } } Mesh {
    4; 0.;0.;0.;, 0.;1.;0.;, 1.;1.;0.;, 1.;0.;0.;;
    2; 4;0,1,2,3;, 3;2,1,0;;
    MeshNormals { 2; 0.;0.;-1.;, 0.;0.;1.;; 2; 4;0,0,0,0;, 3;1,1,1;; }
    MeshTextureCoords { 4; 0.;0.;, 0.;0.25;, 1.;1.;, 1.;0.;; }
    MeshVertexColors { 1; 3; 0.;1.;0.;1.;;; }
    MeshMaterialList { 2; 2; 1,0;; Material { 0.;0.;1.;1.;; 0.; 0.;0.;0.;; 0.;0.;0.;; } { red } }
  } }
}
AnimTicksPerSecond { 10; }
AnimationSet turn { Animation { AnimationKey { 0; 2; 0;4;1.,0.,0.,0.;;, 10;4;0.,0.,0.,1.;;; } { bone } } }
AnimationSet grow { Animation { { bone } AnimationKey { 4; 2;
  20;16;0.,3.,0.,0., -3.,0.,0.,0., 0.,0.,3.,0., 0.,0.,4.,1.;;,
  0;16;1.,0.,0.,0., 0.,1.,0.,0., 0.,0.,1.,0., 0.,0.,0.,1.;;;
} } }
"#;

#[test]
fn x_reads_alike_as_text_however_it_is_spelled_and_as_binary() {
    let text = format!("xof 0303txt 0032\n{TWO_FACES_X}");
    let mesh = load("a.x", &text).unwrap();
    let all = corners(&mesh);
    let red = mesh.buffers()[1].material();
    assert_eq!(positions(&all[6..]), [[5.0, 0.0, 0.0], [7.0, 2.0, 0.0], [7.0, 0.0, 0.0]]);
    assert_eq!(all.iter().step_by(3).map(|corner| corner.normal).collect::<Vec<_>>(), face_normals(&all));
    let colors = [0, 3, 8].map(|corner| all[corner].color.to_rgba8());
    assert_eq!((colors, all[1].uv), ([[0, 0, 255, 255], [255, 0, 0, 255], [0, 255, 0, 255]], vec2(0.0, 0.25)));
    assert_eq!((red.shininess, red.specular.g, red.emissive.b, red.texture.is_some()), (20.0, 1.0, 1.0, true));

    let spellings = [
        format!("\u{feff}{}", text.replace('\n', " // { note\r\n# }\r\n")).into_bytes(),
        text.to_uppercase().into(),
        text.replace(" {", "{<0-1>").replace(" }", "}").replace(';', " ").into(),
        binary_x(TWO_FACES_X, 32),
        binary_x(TWO_FACES_X, 64),
    ];
    for bytes in spellings {
        assert_eq!(corners(&load("a.X", &bytes).unwrap()), all, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn x_animation_sets_are_clips_at_the_files_rate() {
    let bytes = binary_x(&TWO_FACES_X.replace("10;4;0.,0.,0.,1.", "10;4;1.,0.,0.,1."), 32);
    let mesh = load("a.x", &bytes).unwrap();
    let clips: Vec<_> = mesh.clips().iter().map(|clip| (clip.name.as_str(), clip.last_frame)).collect();
    assert_eq!((clips, mesh.frames_per_second()), (vec![("turn", 10.0), ("grow", 20.0)], 10.0));
    assert_near(pose("a.x", &bytes, "turn", 1000).0.unwrap().x.truncate(), vec3(0.0, -2.0, 0.0));
    let (bone, bounds) = pose("a.x", &bytes, "grow", 2000);
    assert_near(bone.unwrap().x.truncate(), vec3(0.0, 6.0, 0.0));
    assert_near(bounds.center(), vec3(2.0, 3.0, 8.0));
}

#[test]
fn a_mesh_that_many_nodes_use_counts_each_time_up_to_the_limit() {
    let mut gltf = Gltf::new(&TRIANGLE.repeat(100));
    gltf.json["nodes"] = vec![json!({"mesh": 0}); 500].into();
    let faces = "3;0,1,2;".repeat(1000);
    let frames = "Frame { { m } }".repeat(500);
    let x = format!("xof 0303txt 0032 Mesh m {{ 3; 0;0;0; 0;1;0; 1;0;0; 1000; {faces} }} {frames}");
    for (name, bytes, triangles) in [("a.glb", gltf.binary(), 50_000), ("a.x", x.into(), 500_000)] {
        assert_eq!(load(name, &bytes).unwrap().triangle_count(), triangles);
        let (_device, scene) = null_device();
        let mut limits = Limits::default();
        limits.unpacked_bytes = 1000;
        scene.file_system().set_limits(limits);
        assert_eq!(scene.mesh(Folder::new().write(name, bytes)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn deep_trees_do_not_overflow_the_stack() {
    let mut gltf = Gltf::new(&TRIANGLE);
    let chain = (1..=20_000).map(|child| json!({"children": [child], "translation": [0, 0, 1]}));
    gltf.json["nodes"] = chain.chain([json!({"mesh": 0})]).collect();
    assert_eq!(gltf_corners(&gltf)[0].position.z, 20_000.0);
    let x = format!("xof 0303txt 0032 {} {SKINNED_X} {}", "Frame {".repeat(20_000), "}".repeat(20_000));
    assert_eq!(load("a.x", x).unwrap().triangle_count(), 1);
}

fn count_errors(name: &str, versions: impl Iterator<Item = Vec<u8>>) -> usize {
    let (_device, scene) = null_device();
    load_errors(&scene, name, 200_000, versions).iter().flatten().count()
}

#[test]
fn a_file_that_is_cut_short_fails_with_its_place() {
    for (name, whole) in samples() {
        let errors = count_errors(name, truncations(&whole));
        // Between its top-level blocks, a .x file is whole.
        assert!(whole.len() - errors <= if name.ends_with(".x") { 3 } else { 0 }, "{name}");
    }
}

#[test]
fn a_file_with_a_flipped_bit_loads_or_fails_with_its_place() {
    for (name, whole) in samples() {
        assert!(count_errors(name, bit_flips(&whole)) > bit_flips(&whole).count() / 8, "{name}");
    }
}

#[test]
fn a_huge_count_sets_no_memory_aside() {
    for (name, whole) in samples() {
        assert!(count_errors(name, huge_counts(&whole)) > 10, "{name}");
    }
}
