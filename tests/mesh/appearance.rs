//! Colours, skins and weights in PLY, STL, MD2, MD3, B3D, MS3D, X and glTF files, and warnings of unsupported features.

use std::io::Write;

use serde_json::json;

use crate::support::classic_samples::*;
use crate::support::damage::*;
use crate::support::meshes::*;
use crate::support::modern_samples::{Gltf, SKINNED_X, TRIANGLE};
use crate::support::*;

fn sample(name: &str) -> Vec<u8> {
    samples().into_iter().find(|sample| sample.0 == name).unwrap().1
}

fn square_ply(comments: &str, faces: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\n{comments}element vertex 4\nproperty float x\nproperty float y\nproperty float z\n{}",
        faces.replace("end_header\n", "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n")
    )
}

#[test]
fn ply_faces_have_colours_of_their_own() {
    let faces = "element face 2\nproperty list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\n\
        property uchar blue\nend_header\n3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n";
    let colors: Vec<Color> = corners(&load("a.ply", square_ply("", faces))).iter().map(|it| it.color).collect();
    assert_eq!(colors, [[Color::RED; 3], [Color::BLUE; 3]].concat());
}

#[test]
fn ply_faces_choose_among_the_textures_that_comments_name() {
    let folder = Folder::new();
    folder.write_image("old wall.png", Color::RED);
    folder.write_image("roof.png", Color::RED);
    let faces = "element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n\
        property int texnumber\nend_header\n3 0 1 2 6 0 0 0 0 0.5 0.25 1\n3 0 2 3 6 0 0 0 0 1 1 0\n";
    let text = square_ply("comment TextureFile old wall.png\ncomment TextureFile roof.png\n", faces);
    let (mesh, warnings) = load_in(&folder, "a.ply", text);
    let surfaces = mesh.buffers().iter().map(|it| (texture_name(it.material()), it.geometry().vertices()[0].uv));
    assert_eq!(surfaces.collect::<Vec<_>>(), [("old wall.png", vec2(1.0, 0.0)), ("roof.png", vec2(0.5, 0.75))]);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn ply_strips_are_read_and_edges_are_a_warning() {
    let elements = "element tristrips 1\nproperty list int int vertex_indices\nelement edge 1\nproperty int vertex1\n\
        end_header\n8 0 1 3 2 -1 0 1 2\n0\n";
    let (mesh, warnings) = load_in(&Folder::new(), "a.ply", square_ply("", elements));
    assert_eq!((areas(&mesh), left_out(&warnings, "a.ply")), (vec![vec3(0.0, 0.5, 0.0); 3], "edges"));
}

#[test]
fn stl_colours_follow_either_convention() {
    let color = |title: &[u8], attribute: u16| {
        let mut file = sample("binary.stl");
        file[..title.len()].copy_from_slice(title);
        file[132..].copy_from_slice(&attribute.to_le_bytes());
        corners(&load("a.stl", file))[0].color
    };
    assert_eq!([color(b"", 0x801F), color(b"", 0x2020)], [Color::BLUE, Color::WHITE]);
    let magics = [0x001F, 0x801F, 0].map(|attribute| color(b"COLOR=\0\xFF\0\xFF", attribute));
    assert_eq!(magics, [Color::RED, Color::GREEN, Color::GREEN]);
}

#[test]
fn an_md2_uses_its_first_skin() {
    let mut file = md2(&["a"]);
    let end = file.len() as i32;
    file[20..24].copy_from_slice(&ints(&[1]));
    file[44..48].copy_from_slice(&ints(&[end]));
    file.extend(b"models/orc/hide.pcx".iter().chain(&[0; 45]));
    let folder = Folder::new();
    assert!(left_out(&load_in(&folder, "a.md2", &file).1, "a.md2").contains("models/orc/hide.pcx"));
    folder.write_image("hide.png", Color::RED);
    assert_eq!(texture_name(first_material(&load_in(&folder, "a.md2", &file).0)), "hide.png");
}

#[test]
fn an_md3_uses_its_default_skin() {
    let folder = Folder::new();
    folder.write_image("red.jpg", Color::RED);
    folder.write("upper_default.skin", "tag_head,\r\nBody,models/players/orc/red.tga\r\n");
    folder.write("animation.cfg", "0 2 0 20\n");
    let (mesh, warnings) = load_in(&folder, "upper_1.md3", sample("sample.md3"));
    assert_eq!(texture_name(first_material(&mesh)), "red.jpg");
    assert!(left_out(&warnings, "upper_1.md3").contains("animation.cfg"));
}

#[test]
fn an_ms3d_alpha_map_may_be_a_separate_image() {
    let folder = Folder::new();
    folder.write_image("skin.png", Color::RED);
    folder.write_image("veil.png", Color::gray(0.5));
    let mut file = ms3d(1.0, &[]);
    let alpha_map = file.windows(6).position(|name| name == b".\\skin").unwrap() + 128;
    file[alpha_map..][..8].copy_from_slice(b"veil.png");
    let (mesh, _) = load_in(&folder, "a.ms3d", file);
    let material = first_material(&mesh);
    assert_eq!((material.material_type, texture_name(material)), (MaterialType::Alpha, "skin.png|veil.png#opacity"));
}

#[test]
fn b3d_textures_are_scaled_masked_and_reflected() {
    let folder = Folder::new();
    folder.write_image("skin.png", Color::BLACK);
    let material = |file: Vec<u8>| first_material(&load_in(&folder, "a.b3d", file).0).clone();
    let unmoved = floats(&[0.0, 0.0, 1.0, 1.0, 0.0]);
    let moved = material(replaced(&b3d(&[("skin.png", 1)], 1.0, 0), &unmoved, &floats(&[0.5, 0.0, 4.0, 2.0, 0.0])));
    assert_eq!(moved.texture_matrix.columns(), [vec2(4.0, 0.0), vec2(0.0, 2.0), vec2(0.5, 0.0)]);
    assert_eq!(texture_name(&material(b3d(&[("skin.png", 4)], 1.0, 0))), "skin.png|skin.png#opacity-key");
    assert_eq!(material(b3d(&[("skin.png", 64)], 1.0, 0)).material_type, MaterialType::SphereMap);
    let (_, warnings) = load_in(&folder, "a.b3d", b3d(&[("skin.png", 1); 3], 1.0, 0));
    assert!(left_out(&warnings, "a.b3d").contains("after its second"));
}

#[test]
fn every_weight_of_a_vertex_is_drawn_wherever_skinning_is_done() {
    // Of twenty bones the weakest flies 1000 along X, and has a fiftieth of the weight.
    let bone = |weight: f32, keys: Vec<u8>| {
        let weights = [0, 1, 2].map(|vertex| [ints(&[vertex]), floats(&[weight])].concat());
        b3d_node("bone", 0.0, &[b3d_chunk("BONE", &weights), keys])
    };
    let bones = [bone(0.98 / 19.0, Vec::new()).repeat(19), bone(0.02, b3d_flight())].concat();
    let file = b3d_chunk("BB3D", &[ints(&[1]), b3d_node("root", 0.0, &[b3d_mesh(-1), bones])]);
    let folder = Folder::new();
    let (device, scene) = gl_device();
    let node = scene.add_animated_mesh(&scene.mesh(folder.write("a.b3d", file)).unwrap());
    node.play(Motion::frames(0.0, 10.0).once()).unwrap();
    node.set_frame(10.0);
    node.set_transform(Transform::new([-200.0, 0.0, 0.0], [0.0; 3], [10.0; 3]));
    node.set_material(unlit(Color::RED));
    for skinning in [marshlight::video::Skinning::Shader, marshlight::video::Skinning::Processor] {
        device.video_driver().set_skinning(skinning);
        assert_color(color_at(&device, 2, 2), [255, 0, 0]);
    }
}

/// Compresses `text` as MSZIP. The second block repeats the end of the first, and is written as a back reference to it.
fn compressed_x(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
    let mut file = [b"xof 0303tzip0032".into(), ints(&[16 + 2 * text.len() as i32])].concat();
    for _ in 0..2 {
        packer.write_all(text.as_bytes()).unwrap();
        packer.flush().unwrap();
        const FINAL_EMPTY_BLOCK: [u8; 2] = [3, 0];
        let block = [b"CK", &std::mem::take(packer.get_mut())[..], &FINAL_EMPTY_BLOCK].concat();
        file.extend([shorts(&[text.len() as i16, block.len() as i16]), block].concat());
    }
    file
}

#[test]
fn a_compressed_x_file_reads_like_a_plain_one() {
    let file = compressed_x(SKINNED_X);
    assert_eq!(corners(&load("a.x", &file)), corners(&load("a.x", format!("xof 0303txt 0032{SKINNED_X}{SKINNED_X}"))));
    let (_device, scene) = null_device();
    assert!(load_errors(&scene, "a.x", 400_000, truncations(&file)).iter().all(Option::is_some));
    load_errors(&scene, "a.x", 400_000, huge_counts(&file));
}

#[test]
fn x_meshes_have_declared_coordinates_and_clear_materials() {
    let words = [0.25_f32, 0.5].map(|number| format!("{},", number.to_bits())).concat().repeat(3);
    let text = format!(
        "xof 0303txt 0032 Mesh {{ 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; DeclData {{ 1; 1;0;5;0;; 6; {words} }}
         MeshMaterialList {{ 1; 1; 0; Material {{ 1;1;1;0.5;; 0; 0;0;0;; 0;0;0;;
         EffectInstance {{ \"a.fx\"; }} }} }} }}"
    );
    let (mesh, warnings) = load_in(&Folder::new(), "a.x", text);
    assert_eq!(
        (corners(&mesh)[2].uv, first_material(&mesh).material_type),
        (vec2(0.25, 0.5), MaterialType::VertexAlpha)
    );
    assert_eq!(left_out(&warnings, "a.x"), "effects");
}

#[test]
fn gltf_warns_of_what_it_does_not_show_and_of_nothing_else() {
    let mut gltf = Gltf::new(&TRIANGLE);
    gltf.primitive()["material"] = 0.into();
    gltf.json["materials"] = json!([{"pbrMetallicRoughness": {"metallicFactor": 0}}]);
    gltf.json["extensionsUsed"] = json!(["KHR_texture_transform", "KHR_draco_mesh_compression", "KHR_xmp_json_ld"]);
    assert_eq!(load_in(&Folder::new(), "a.gltf", gltf.text()).1, [""; 0]);

    gltf.json["materials"] = json!([{"normalTexture": {"index": 0}}]);
    gltf.json["extensionsUsed"] = json!(["KHR_materials_dispersion", "KHR_materials_sheen", "MSFT_lod", "MSFT_lod"]);
    gltf.json["nodes"] = json!([{"mesh": 0, "camera": 0}]);
    let expected = "a camera (nodes[0].camera: there is no cameras[0]); \
        a map (materials[0].normalTexture.index: there is no textures[0]); \
        the extension KHR_materials_dispersion; the extension MSFT_lod";
    assert_eq!(left_out(&load_in(&Folder::new(), "a.gltf", gltf.text()).1, "a.gltf"), expected);
}
