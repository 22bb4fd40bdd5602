//! glTF with Draco and meshopt: what it decodes to, and how damaged files fail.

use optimesh::vertexfilter::{self, ExpMode};
use serde_json::{Value, json};

use crate::support::damage::*;
use crate::support::gltf_samples::*;
use crate::support::meshes::*;
use crate::support::modern_samples::*;
use crate::support::*;

fn assert_is_the_quad(gltf: &Gltf) {
    for (name, bytes) in [("a.gltf", gltf.text()), ("a.glb", gltf.binary())] {
        let (mesh, warnings) = load_in(&Folder::new(), name, bytes);
        assert_eq!((mesh.triangle_count(), warnings), (2, vec![]));
        for area in areas(&mesh) {
            assert!((area - Vec3::unit_z()).magnitude() < 1e-3, "{area:?}");
        }
        let bounds = Aabb::around(corners(&mesh).iter().map(|corner| corner.position)).unwrap();
        assert!((bounds.center() - vec3(-1.0, 0.5, 0.0)).magnitude() < 1e-3, "{bounds:?}");
    }
}

#[test]
fn draco_gives_each_attribute_by_its_id() {
    assert_is_the_quad(&draco_quad());
    for Vertex { position, normal, uv, color, .. } in corners(&load("a.glb", draco_quad().binary())) {
        assert_eq!((normal, color), (Vec3::unit_z(), Color::RED));
        assert!((uv - vec2(-position.x / 2.0, position.y)).magnitude() < 1e-3);
    }
}

#[test]
fn a_draco_primitive_may_have_plain_attributes_and_targets_or_a_plain_copy() {
    let mut gltf = draco_quad();
    gltf.primitive()["attributes"]["TEXCOORD_1"] = gltf.floats("VEC2", &[0.25; 8]).into();
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats("VEC3", &[0.0, 0.0, 3.0].repeat(4))}]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    let corner = corners(&load("a.glb", gltf.binary()))[0];
    assert_eq!((corner.second_uv, corner.position.z), (vec2(0.25, 0.25), 3.0));

    let mut gltf = plain_quad();
    gltf.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}}});
    assert_is_the_quad(&gltf);
}

#[test]
fn meshopt_decodes_both_versions_and_needs_no_data_in_its_fallback_buffer() {
    for version in [0, 1] {
        let mut gltf = meshopt_quad(version);
        assert_is_the_quad(&gltf);
        gltf.json["buffers"][0]["uri"] = "absent.bin".into();
        assert_is_the_quad(&gltf);
        gltf.json["buffers"][0] = json!({"byteLength": 1000});
        assert_is_the_quad(&gltf);
    }
}

/// The quad, and a normalised accessor of `count` filtered elements.
fn with_filtered(filter: &str, bytes: &[u8], count: usize, kind: &str, component: u32) -> (Gltf, usize) {
    let mut gltf = meshopt_quad(1);
    let stride = bytes.len() / count;
    let settings = json!({"mode": "ATTRIBUTES", "filter": filter, "count": count, "byteStride": stride});
    let view = gltf.meshopt_view(&meshopt_vertices(bytes, stride, 1), settings);
    let accessor =
        json!({"bufferView": view, "type": kind, "componentType": component, "count": count, "normalized": true});
    let accessor = gltf.push("accessors", accessor);
    (gltf, accessor)
}

/// The first corner of the quad, with `attribute` read from four filtered elements.
fn filtered_corner(attribute: &str, filter: &str, bytes: &[u8], component: u32) -> Vertex {
    let (mut gltf, accessor) = with_filtered(filter, bytes, 4, "VEC3", component);
    gltf.primitive()["attributes"][attribute] = accessor.into();
    corners(&load("a.glb", gltf.binary()))[0]
}

#[test]
fn meshopt_filters_give_back_normals_colours_positions_and_rotations() {
    let normals = [0.6, 0.0, -0.8, 0.0].repeat(4);
    let mut narrow = [0; 16];
    let mut wide = [0; 16];
    vertexfilter::encode_filter_oct8(&mut narrow, 8, &normals);
    vertexfilter::encode_filter_oct16(&mut wide, 12, &normals);
    for (bytes, component) in [(&narrow.map(i8::cast_unsigned)[..], 5120), (&wide.map(i16::to_le_bytes).concat(), 5122)]
    {
        let normal = filtered_corner("NORMAL", "OCTAHEDRAL", bytes, component).normal;
        assert!((normal - vec3(-0.6, 0.0, -0.8)).magnitude() < 0.02, "{normal:?}");
    }

    let colors = [0.8, 0.5, 0.2, 1.0].repeat(4);
    let mut narrow = [0; 16];
    let mut wide = [0; 16];
    vertexfilter::encode_filter_color8(&mut narrow, 8, &colors);
    vertexfilter::encode_filter_color16(&mut wide, 12, &colors);
    for (bytes, component) in [(&narrow[..], 5121), (&wide.map(u16::to_le_bytes).concat(), 5123)] {
        let [r, g, b, _] = filtered_corner("COLOR_0", "COLOR", bytes, component).color.to_linear();
        assert!((vec3(r, g, b) - vec3(0.8, 0.5, 0.2)).magnitude() < 0.02, "{r} {g} {b}");
    }

    let mut words = [0; 12];
    vertexfilter::encode_filter_exp(&mut words, 12, 15, &[1.5, -300.0, 0.25].repeat(4), ExpMode::Separate);
    let corner = filtered_corner("POSITION", "EXPONENTIAL", &words.map(u32::to_le_bytes).concat(), 5126);
    assert_eq!(corner.position, vec3(-1.5, -300.0, 0.25));

    let mut half_turn = [0; 4];
    vertexfilter::encode_filter_quat(&mut half_turn, 12, &[0.0, 0.0, 1.0, 0.0]);
    let (mut gltf, rotation) = with_filtered("QUATERNION", &half_turn.map(i16::to_le_bytes).concat(), 1, "VEC4", 5122);
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": rotation}}});
    assert_near(corners(&load("a.glb", gltf.binary()))[0].position, vec3(2.0, -1.0, 0.0));
}

#[test]
fn sizes_that_a_decoder_cannot_take_are_errors_with_their_path() {
    let faults: [(usize, &str, Value, &str); 7] = [
        (1, "byteStride", 0.into(), "byteStride: this mode and filter have no elements of 0 bytes"),
        (1, "byteStride", 260.into(), "byteStride: this mode and filter have no elements of 260 bytes"),
        (1, "filter", "QUATERNION".into(), "byteStride: this mode and filter have no elements of 12 bytes"),
        (1, "byteLength", 9.into(), "compression: the meshopt data is damaged or cut short"),
        (2, "byteStride", 3.into(), "byteStride: this mode and filter have no elements of 3 bytes"),
        (2, "count", 7.into(), "count: 7 indices are not whole triangles"),
        (2, "filter", "COLOR".into(), "filter: indices cannot have a filter"),
    ];
    for (view, key, value, cause) in faults {
        let mut gltf = meshopt_quad(0);
        gltf.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][key] = value;
        let error = load_error("a.gltf", gltf.text());
        assert!(
            error.cause().starts_with(&format!("bufferViews[{view}]")) && error.cause().ends_with(cause),
            "{error}"
        );
    }

    let mut gltf = draco_quad();
    gltf.json["accessors"][1]["count"] = 3.into();
    assert!(load_error("a.gltf", gltf.text()).cause().contains("the Draco data cannot be decoded"));
    let mut gltf = draco_quad();
    gltf.primitive()["extensions"]["KHR_draco_mesh_compression"]["attributes"]["NORMAL"] = 1.into();
    assert!(load_error("a.gltf", gltf.text()).cause().ends_with("NORMAL: this has 2 components instead of 3"));
}

fn count_errors(versions: impl Iterator<Item = Vec<u8>>) -> usize {
    // Draco's tables of probabilities take up to 4 MiB each, however small the mesh is.
    load_errors(&null_device().1, "a.glb", 20_000_000, versions).iter().flatten().count()
}

#[test]
fn a_damaged_draco_stream_loads_or_fails_with_its_place() {
    let in_file = |stream: Vec<u8>| draco_quad_of(&stream).binary();
    assert_eq!(count_errors(truncations(DRACO_QUAD).map(in_file)), DRACO_QUAD.len());
    assert!(count_errors(bit_flips(DRACO_QUAD).chain(huge_counts(DRACO_QUAD)).map(in_file)) > 100);
}

#[test]
fn a_cut_meshopt_stream_fails_with_its_place() {
    for (version, name) in [(0, "EXT_meshopt_compression"), (1, "KHR_meshopt_compression")] {
        for view in [1, 2] {
            let mut gltf = meshopt_quad(version);
            let length = gltf.json["bufferViews"][view]["extensions"][name]["byteLength"].as_u64().unwrap();
            let cuts = (0..length).map(|length| {
                gltf.json["bufferViews"][view]["extensions"][name]["byteLength"] = length.into();
                gltf.binary()
            });
            assert_eq!(count_errors(cuts), length as usize);
        }
    }
}

#[test]
fn a_damaged_file_with_extensions_loads_or_fails_with_its_place() {
    for gltf in [draco_quad(), meshopt_quad(0), meshopt_quad(1), furnished_gltf()] {
        let whole = gltf.binary();
        Folder::keep_as_fuzz_seed("a.glb", &whole);
        Folder::keep_as_fuzz_seed("a.gltf", &gltf.text());
        assert_eq!(count_errors([whole.clone()].into_iter()), 0);
        assert!(count_errors(bit_flips(&whole)) > bit_flips(&whole).count() / 8);
        let huge = load_errors(&null_device().1, "a.gltf", 20_000_000, huge_counts(&gltf.text()));
        assert!(huge.iter().flatten().count() > 10);
    }
}
