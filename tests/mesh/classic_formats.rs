//! MD2, MD3, B3D, MS3D, 3DS, PLY and STL files, whole and damaged.

use crate::support::classic_samples::*;
use crate::support::damage::*;
use crate::support::*;

const ORANGE: Color = Color::rgb(1.0, 0.2, 0.0);

struct Loader {
    device: Handle<Device>,
    scene: Handle<SceneManager>,
}

impl Loader {
    fn new() -> Self {
        Self::on(null_device())
    }

    fn on((device, scene): (Handle<Device>, Handle<SceneManager>)) -> Self {
        let picture = std::fs::read(Folder::new().write_image("a.png", Color::RED)).unwrap().leak();
        for name in ["memory/skin.png", "memory/light.png"] {
            device.file_system().add_embedded(name, picture);
        }
        Self { device, scene }
    }

    fn load(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Handle<Mesh>> {
        let path = format!("memory/{name}");
        Folder::keep_as_fuzz_seed(name, bytes.as_ref());
        self.device.file_system().add_embedded(&path, bytes.as_ref().to_vec().leak());
        self.scene.mesh_cache().clear();
        self.scene.mesh(path)
    }

    fn material(&self, name: &str, bytes: impl AsRef<[u8]>) -> Material {
        self.load(name, bytes).unwrap().buffers()[0].material().clone()
    }

    fn at_last_frame(&self, name: &str, bytes: impl AsRef<[u8]>) -> AnimatedMeshNode {
        let mesh = self.load(name, bytes).unwrap();
        let node = self.scene.add_animated_mesh(&mesh);
        node.play(Motion::frames(0.0, mesh.last_frame()).once()).unwrap();
        node.set_frame(mesh.last_frame());
        node
    }

    fn which_load(&self, name: &str, versions: impl Iterator<Item = Vec<u8>>) -> Vec<bool> {
        let errors = load_errors(&self.scene, &format!("memory/{name}"), 200_000, versions);
        assert!(errors.iter().flatten().all(|&kind| kind == ErrorKind::Malformed), "{name}");
        errors.iter().map(Option::is_none).collect()
    }
}

fn file_name(texture: Option<&Handle<Texture>>) -> Option<&str> {
    texture?.name().rsplit(['/', '\\']).next()
}

#[track_caller]
fn assert_close(actual: Vec3, expected: impl IntoVec3, name: &str) {
    let expected = expected.into_vec3();
    assert!(actual.distance(expected) < 0.02, "{name}: {actual:?} is not {expected:?}");
}

#[test]
fn every_format_gives_the_same_triangle() {
    let loader = Loader::new();
    for (name, bytes) in samples() {
        let mesh = loader.load(name, bytes).unwrap();
        let corners = corners(&mesh);
        let format = name.rsplit('.').next().unwrap();
        assert_eq!(corners.len(), 3, "{name}");
        for (index, corner) in corners.iter().enumerate() {
            assert_close(corner.position, CORNERS[index], name);
            assert_close(corner.normal, [0.0, 0.0, -1.0], name);
            assert!(["ply", "stl"].contains(&format) || corner.uv == UVS[index].into(), "{name}: {corner:?}");
            assert_eq!(corner.color, if ["md2", "md3", "stl"].contains(&format) { Color::WHITE } else { ORANGE });
        }
        let texture = ["md3", "b3d", "ms3d", "3ds"].contains(&format).then_some("skin.png");
        assert_eq!(file_name(mesh.buffers()[0].material().texture.as_ref()), texture, "{name}");
    }
}

#[test]
fn the_triangle_and_its_joint_travel_together() {
    let loader = Loader::new();
    for (name, bytes) in samples() {
        let Some(distance) = travel(name) else { continue };
        let node = loader.at_last_frame(name, bytes);
        assert_close(node.bounds().min(), [distance, 0.0, 0.5], name);
        let timing = (node.mesh().last_frame(), node.mesh().frames_per_second());
        let (expected, joint_z) = match name {
            "sample.md2" => ((1.0, 9.0), None),
            "sample.md3" => ((1.0, 25.0), Some(0.0)),
            "sample.b3d" => ((10.0, 10.0), Some(0.5)),
            _ => ((10.0, 10.0), Some(0.0)),
        };
        assert_eq!(timing, expected, "{name}");
        if let Some(z) = joint_z {
            assert_close(node.joint("bone").unwrap().w.truncate(), [distance, 0.0, z], name);
        }
        if name == "sample.md3" {
            assert_close(node.joint("bone").unwrap().x.truncate(), [0.0, 0.0, 1.0], name);
        }
    }
}

#[test]
fn md2_clips_are_runs_of_frames_named_alike() {
    let loader = Loader::new();
    let mesh = loader.load("a.MD2", md2(&["stand01", "stand02", "pain101", "pain201", "pain202", "stand1"])).unwrap();
    let clips: Vec<_> = mesh.clips().iter().map(|clip| (&*clip.name, clip.first_frame, clip.last_frame)).collect();
    assert_eq!(clips, [("stand", 0.0, 1.0), ("pain", 2.0, 4.0), ("stand", 5.0, 5.0)]);
}

#[test]
fn b3d_brushes_become_materials() {
    let loader = Loader::new();
    let brush = |textures: &[_], opacity, effects| loader.material("a.b3d", b3d(textures, opacity, effects));
    let plain = brush(&[], 1.0, 0);
    assert_eq!((plain.material_type, plain.culling, plain.lighting), (MaterialType::Solid, Culling::Back, true));
    let glass = brush(&[], 0.5, 1 | 16);
    assert_eq!((glass.material_type, glass.culling, glass.lighting), (MaterialType::VertexAlpha, Culling::None, false));
    assert_eq!(brush(&[("skin.png", 2)], 1.0, 0).material_type, MaterialType::Alpha);
    let fence = brush(&[("skin.png", 4 | 16)], 1.0, 0);
    assert_eq!((fence.material_type, fence.sampler.wrap_u), (MaterialType::AlphaTest, Wrap::Clamp));

    let skin = ("skin.png", 1);
    let light = ("light.png", 1 << 16);
    for textures in [[skin, light], [light, skin]] {
        let mesh = loader.load("a.b3d", b3d(&textures, 1.0, 0)).unwrap();
        let wall = mesh.buffers()[0].material();
        assert_eq!(wall.material_type, MaterialType::Lightmap { gain: 1, shaded: false });
        assert_eq!(file_name(wall.second_texture.as_ref()), Some("light.png"));
        assert_eq!(corners(&mesh)[0].second_uv, vec2(0.25, 0.75));
    }
}

#[test]
fn a_b3d_mesh_without_bones_is_carried_by_its_node() {
    let arm = b3d_node("arm", 0.0, &[b3d_flight(), b3d_node("hand", 2.0, &[b3d_mesh(-1)])]);
    let loader = Loader::new();
    let node = loader.at_last_frame("a.b3d", b3d_chunk("BB3D", &[ints(&[1]), arm]));
    assert_close(node.bounds().min(), [1000.0, 0.0, 2.0], "the hand");
}

#[test]
fn b3d_nodes_nest_to_any_depth() {
    let node = b3d_node("n", 0.0, &[]);
    let depth = 20_000;
    let header = |left: i32| [b"NODE", &*ints(&[left * node.len() as i32 - 8]), &node[8..]].concat();
    let file = b3d_chunk("BB3D", &[ints(&[1]), (1..=depth).rev().flat_map(header).collect()]);
    assert_eq!(Loader::new().load("a.b3d", file).unwrap().joint_names().count(), depth as usize);
}

#[test]
fn ms3d_extra_weights_share_a_vertex_between_joints() {
    let loader = Loader::on(gl_device());
    let comments = [ints(&[1, 1, 0, 2]), b"hi".into(), ints(&[0, 0, 1, 2]), b"ho".into()].concat();
    for (edition, shares) in [(1, [51, 204, 0]), (2, [20, 80, 0]), (3, [20, 0, 0])] {
        let extra = [&[1, 255, 1][..], &shares, &vec![0; 4 * (edition as usize - 1)]].concat();
        let file = ms3d(1.0, &[comments.clone(), ints(&[edition]), extra.repeat(3)].concat());
        // A fifth of the way, it is in the middle of the picture.
        let node = loader.at_last_frame("a.ms3d", &file);
        node.set_transform(Transform::new([-2000.0, 0.0, 0.0], [0.0; 3], [10.0; 3]));
        node.set_material(unlit(Color::RED));
        assert_color(color_at(&loader.device, 2, 2), [255, 0, 0]);
        node.remove();
        let (_, warnings) = with_warnings(|| loader.load("a.ms3d", &file[..file.len() - 1]).unwrap());
        assert!(warnings[0].contains("only one joint"), "{warnings:?}");
    }
}

#[test]
fn ms3d_joints_cannot_be_their_own_ancestors() {
    let mut file = ms3d(1.0, &[]);
    let last_parent = file.len() - 60;
    file[last_parent..][..4].copy_from_slice(b"bone");
    assert!(Loader::new().load("a.ms3d", file).unwrap_err().cause().contains("form a loop"));
}

#[test]
fn ms3d_and_3ds_materials_keep_their_properties() {
    let loader = Loader::new();
    let percentage = |id, amount| three_ds_chunk(id, &[three_ds_chunk(0x0030, &[shorts(&[amount])])]);
    let options = [percentage(0xA050, 75), percentage(0xA040, 25), three_ds_chunk(0xA081, &[])];
    for (name, file, shininess, culling) in
        [("a.ms3d", ms3d(0.25, &[]), 20.0, Culling::Back), ("a.3ds", three_ds(&options), 32.0, Culling::None)]
    {
        let mesh = loader.load(name, file).unwrap();
        let glass = mesh.buffers()[0].material();
        assert_eq!(
            (glass.material_type, glass.shininess, glass.culling),
            (MaterialType::VertexAlpha, shininess, culling)
        );
        assert_eq!(
            (corners(&mesh)[0].color, mesh.buffers()[0].material_name()),
            (ORANGE.with_alpha(0.25), Some("paint"))
        );
    }
}

#[test]
fn ply_polygons_are_fans_with_sharp_edges_and_other_elements_are_passed() {
    let text = "ply\nformat ascii 1.0\nelement nothing 4000000000\nelement face 2\n\
        property list uint8 int32 vertex_index\nproperty list uchar float texcoord\nelement edge 1\nproperty int a\n\
        element vertex 6\nproperty double z\nproperty double y\nproperty double x\nend_header\n\
        4 0 1 2 3 2 0.5 0.5\n4 1 0 4 5 0\n9\n0 0 0\n0 0 1\n0 1 1\n0 1 0\n-2 0 0\n-2 0 1\n";
    let corners = corners(&Loader::new().load("a.ply", text).unwrap());
    let places: Vec<[f32; 2]> = corners[..6].iter().map(|corner| [corner.position.x, corner.position.z]).collect();
    assert_eq!(places, [[1.0, 1.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]);
    for corner in corners[..6].iter() {
        assert_close(corner.normal, [0.0, 1.0, 0.0], "the top");
    }
}

#[test]
fn untidy_text_reads_like_clean_text() {
    let loader = Loader::new();
    for (name, text) in [("a.ply", text_ply()), ("a.stl", TEXT_STL.to_owned())] {
        let clean = corners(&loader.load(name, &text).unwrap());
        let spellings = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace(' ', " \t").replace('\n', " \n\n").into_bytes(),
            text.to_uppercase().trim_end().into(),
            format!("\u{feff}{text}").into_bytes(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for spelling in spellings {
            assert_eq!(corners(&loader.load(name, &spelling).unwrap()), clean, "{}", spelling.escape_ascii());
        }
    }
    assert_eq!(loader.load("a.stl", TEXT_STL.repeat(2)).unwrap().triangle_count(), 2);
    assert_eq!(loader.load("a.stl", TEXT_STL.replace('\n', " ")).unwrap().triangle_count(), 1);
}

#[test]
fn a_fault_is_named_with_its_line_or_offset() {
    let loader = Loader::new();
    let mut bad_corner = md2(&["a"]);
    bad_corner[82] = 9;
    let faults = [
        ("a.md2", bad_corner, Place::Offset(82), "vertex 9 is used, but there are only 3"),
        ("a.ply", text_ply().replace("3 2 1", "3 2 3").into(), Place::Line(18), "vertex 3 is used"),
        ("a.ply", text_ply().replace("short", "long").into(), Place::Line(11), "\"long\" is not a type"),
        ("a.ply", text_ply().replace("vertex 3", "vertex 4000000000").into(), Place::Line(19), "number is missing"),
        ("a.stl", TEXT_STL.replace("0 1 0.5", "0 x 0").replace('\n', "\r\n").into(), Place::Line(5), "not a number"),
        ("a.b3d", md2(&["a"]), Place::Offset(0), "not a B3D model"),
    ];
    for (name, bytes, place, cause) in faults {
        let error = loader.load(name, bytes).unwrap_err();
        assert!(error.place() == Some(place) && error.cause().contains(cause), "{error}");
    }
}

#[test]
fn a_mirrored_b3d_node_keeps_what_its_keys_do_not_set() {
    let rest = floats(&[0.0, 0.0, 0.0, 1.0, -1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    for (flags, key) in [(2, &[1.0, -1.0, 1.0][..]), (4, &[1.0, 0.0, 0.0, 0.0])] {
        let keys = b3d_chunk("KEYS", &[ints(&[flags, 2]), floats(key)]);
        let node = b3d_chunk("NODE", &[b"bone\0".to_vec(), rest.clone(), b3d_mesh(-1), keys]);
        let loader = Loader::new();
        let bone = loader.at_last_frame("a.b3d", b3d_chunk("BB3D", &[ints(&[1]), node])).joint("bone").unwrap();
        assert_near((bone * vec3(1.0, 2.0, 3.0).extend(1.0)).truncate(), vec3(1.0, -2.0, 3.0));
    }
}

#[test]
fn a_file_cut_short_anywhere_fails() {
    let loader = Loader::new();
    for (name, bytes) in samples() {
        // Text is whole without its last line break, or the name after `endsolid`.
        let spare = [("text.ply", 1), ("text.stl", 11)].iter().find(|text| text.0 == name).map_or(0, |text| text.1);
        for (length, loads) in loader.which_load(name, truncations(&bytes)).into_iter().enumerate() {
            assert_eq!(loads, length >= bytes.len() - spare, "{name}, cut at {length}");
        }
    }
}

#[test]
fn any_flipped_bit_loads_or_fails_with_its_place() {
    let loader = Loader::new();
    for (name, bytes) in samples() {
        assert!(loader.which_load(name, bit_flips(&bytes)).contains(&false), "{name}");
    }
}

#[test]
fn a_huge_count_anywhere_allocates_little() {
    let loader = Loader::new();
    for (name, bytes) in samples() {
        loader.which_load(name, huge_counts(&bytes));
    }
}
