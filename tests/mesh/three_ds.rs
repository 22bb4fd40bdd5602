//! 3DS files: smoothing groups, instances and maps.

use std::f32::consts::FRAC_PI_2;

use marshlight::io::Limits;

use crate::support::classic_samples::{floats, ints, shorts, three_ds, three_ds_chunk as chunk};
use crate::support::damage::*;
use crate::support::meshes::*;
use crate::support::*;

const NO_PARENT: i16 = -1;
const AT_ORIGIN: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];

/// A roof whose ridge runs along the file's Y at a height of 1, with eaves at x = -1 and 2. Its faces share no vertex.
fn file(groups: &[i32], matrix: [f32; 12], nodes: &[Vec<u8>]) -> Vec<u8> {
    let positions = [[0, 0, 1], [2, 0, 0], [0, 1, 1], [0, 0, 1], [0, 1, 1], [-1, 0, 0]];
    let mesh = [
        chunk(0x4110, &[shorts(&[6]), floats(positions.map(|it| it.map(|number| number as f32)).as_flattened())]),
        chunk(0x4160, &[floats(&matrix)]),
        chunk(0x4120, &[shorts(&[2, 0, 1, 2, 0, 3, 4, 5, 0]), chunk(0x4150, &[ints(groups)])]),
    ];
    let object = chunk(0x4000, &[b"roof\0".into(), chunk(0x4100, &mesh)]);
    chunk(0x4D4D, &[chunk(0x3D3D, &[object]), chunk(0xB000, nodes)])
}

fn node(id: i16, name: &str, parent: i16, content: &[Vec<u8>]) -> Vec<u8> {
    let header = chunk(0xB010, &[name.into(), vec![0], shorts(&[0, 0, parent])]);
    chunk(0xB002, &[chunk(0xB030, &[shorts(&[id])]), header, content.concat()])
}

/// A keyframe track in which every key has a tension value.
fn track(id: u16, keys: &[&[f32]]) -> Vec<u8> {
    let key = |(frame, value): (i32, &&[f32])| [ints(&[frame]), shorts(&[1]), floats(&[0.5]), floats(value)].concat();
    chunk(id, &[vec![0; 10], ints(&[keys.len() as i32]), (0..).zip(keys).flat_map(key).collect()])
}

fn at(position: [f32; 3]) -> Vec<u8> {
    track(0xB020, &[&position])
}

/// Where the eave that is stored at x = 2 is, for each instance.
fn eaves(mesh: &Mesh) -> Vec<Vec3> {
    corners(mesh).chunks(6).map(|instance| instance[1].position).collect()
}

#[test]
fn faces_that_share_a_group_are_smooth() {
    let ridge_normal = |groups: &[i32]| corners(&load("a.3ds", file(groups, AT_ORIGIN, &[])))[0].normal;
    let flat = vec3(1.0, 2.0, 0.0).normalize();
    assert_near(ridge_normal(&[4, 6]), Vec3::unit_y());
    assert_near(ridge_normal(&[i32::MIN, i32::MIN]), Vec3::unit_y());
    for groups in [&[1, 2][..], &[0, 0], &[]] {
        assert_near(ridge_normal(groups), flat);
    }
}

#[test]
fn an_object_is_there_once_for_each_node() {
    let mut stored_at_one = AT_ORIGIN;
    stored_at_one[9] = 1.0;
    let quarter_turn = track(0xB021, &[&[FRAC_PI_2, 0.0, 0.0, 1.0]]);
    let nodes = [
        node(5, "roof", NO_PARENT, &[at([1.0, 0.0, 0.0])]),
        node(6, "roof", 9, &[at([0.0, 0.0, 3.0]), chunk(0xB013, &[floats(&[0.5, 0.0, 0.0])])]),
        node(9, "$$$DUMMY", NO_PARENT, &[at([10.0, 0.0, 0.0]), quarter_turn, track(0xB022, &[&[4.0, 1.0, 1.0]])]),
    ];
    let (mesh, warnings) = load_in(&Folder::new(), "a.3ds", file(&[], stored_at_one, &nodes));
    assert_eq!((eaves(&mesh).len(), warnings.len()), (2, 0));
    assert_eq!(eaves(&mesh)[0], vec3(2.0, 0.0, 0.0));
    assert_near(eaves(&mesh)[1], [10.0, 3.0, -2.0]);
}

#[test]
fn a_mirrored_instance_still_faces_up() {
    let mirrored = node(0, "roof", NO_PARENT, &[track(0xB022, &[&[-1.0, 1.0, 1.0]])]);
    let mesh = load("a.3ds", file(&[], AT_ORIGIN, &[mirrored]));
    assert_eq!(eaves(&mesh), [vec3(-2.0, 0.0, 0.0)]);
    assert!(areas(&mesh).iter().all(|area| area.y > 0.0) && corners(&mesh).iter().all(|it| it.normal.y > 0.0));

    let mut mirroring_matrix = AT_ORIGIN;
    mirroring_matrix[0] = -1.0;
    let unaware = [node(0, "roof", NO_PARENT, &[at([0.0; 3])]), node(1, "roof", NO_PARENT, &[at([5.0, 0.0, 0.0])])];
    assert_eq!(
        eaves(&load("a.3ds", file(&[], mirroring_matrix, &unaware))),
        [vec3(2.0, 0.0, 0.0), vec3(7.0, 0.0, 0.0)]
    );
}

#[test]
fn an_object_with_one_node_keeps_its_shear() {
    let mut sheared = AT_ORIGIN;
    sheared[1] = 0.5;
    let only = node(0, "roof", NO_PARENT, &[at([0.0; 3])]);
    assert_eq!(eaves(&load("a.3ds", file(&[], sheared, &[only]))), [vec3(2.0, 0.0, 0.0)]);
}

#[test]
fn animation_is_a_warning_and_its_first_key_is_shown() {
    let moving = node(0, "roof", NO_PARENT, &[track(0xB020, &[&[1.0, 0.0, 0.0], &[9.0, 0.0, 0.0]])]);
    let (mesh, warnings) = load_in(&Folder::new(), "a.3ds", file(&[], AT_ORIGIN, &[moving]));
    assert_eq!((eaves(&mesh), left_out(&warnings, "a.3ds")), (vec![vec3(3.0, 0.0, 0.0)], "animation"));
}

#[test]
fn damaged_nodes_and_loops_of_parents_load_or_fail_with_their_place() {
    let nodes = [node(0, "roof", 1, &[at([1.0; 3])]), node(1, "roof", 0, &[track(0xB021, &[&[1.0; 4]])])];
    let whole = file(&[1, 1], AT_ORIGIN, &nodes);
    assert_eq!(load("a.3ds", &whole).triangle_count(), 4);
    load_errors(&null_device().1, "a.3ds", 200_000, bit_flips(&whole).chain(huge_counts(&whole)));
}

#[test]
fn instances_count_against_the_limit() {
    let faces = [shorts(&[2000]), shorts(&[0; 4]).repeat(2000)];
    let mesh = [chunk(0x4110, &[shorts(&[1]), floats(&[0.0; 3])]), chunk(0x4120, &faces)];
    let object = chunk(0x4000, &[b"a\0".into(), chunk(0x4100, &mesh)]);
    let nodes = vec![node(0, "a", NO_PARENT, &[at([0.0; 3])]); 100];
    let bytes = chunk(0x4D4D, &[chunk(0x3D3D, &[object]), chunk(0xB000, &nodes)]);
    let (device, scene) = null_device();
    let mut limits = Limits::default();
    limits.unpacked_bytes = 1 << 20;
    device.file_system().set_limits(limits);
    assert_eq!(scene.mesh(Folder::new().write("a.3ds", bytes)).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn maps_give_opacity_and_relief_and_others_a_warning() {
    let folder = Folder::new();
    folder.write_image("skin.png", Color::RED);
    folder.write_image("veil.png", Color::gray(0.5));
    let map = |id, options: &[Vec<u8>]| chunk(id, &[chunk(0xA300, &[b"VEIL.PNG\0".into()]), options.concat()]);
    let tiling = [chunk(0xA354, &[floats(&[4.0])]), chunk(0xA35A, &[floats(&[0.25])])];
    let (mesh, warnings) =
        load_in(&folder, "a.3ds", three_ds(&[map(0xA210, &[]), map(0xA230, &tiling), map(0xA220, &[])]));
    let material = first_material(&mesh);
    assert_eq!((material.material_type, texture_name(material)), (MaterialType::Alpha, "skin.png|veil.png#opacity"));
    assert_eq!(material.relief, Relief::NormalMap);
    assert_eq!(material.second_texture_matrix.columns(), [vec2(4.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -0.25)]);
    assert_eq!(left_out(&warnings, "a.3ds"), "reflection maps");
}
