//! OBJ vertex colours, and the opacity and texture maps of MTL materials.

use crate::support::meshes::*;
use crate::support::*;

/// A square from -16 to 16, in the middle of a `gl_device`'s frame. On it, u runs right and v up.
const SQUARE: &str = "mtllib a.mtl\nusemtl a\nv 16 -16 0\nv -16 -16 0\nv -16 16 0\nv 16 16 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

/// A folder with these MTL `statements`, and 32 by 32 images whose halves differ.
fn folder_with(statements: &str) -> Folder {
    let folder = Folder::new();
    let halves = |name: &str, left: Color, right: Color| {
        Image::from_fn(32, 32, |x, _| if x < 16 { left } else { right }).save(folder.path(name)).unwrap();
    };
    halves("mask.png", Color::WHITE, Color::BLACK);
    halves("leaf.png", Color::RED, Color::RED.with_alpha(0.0));
    halves("veil.png", Color::WHITE, Color::gray(0.5));
    halves("normals.png", Color::rgb(0.5, 0.5, 1.0), Color::rgb(0.8, 0.5, 0.9));
    halves("no_blue.png", Color::rgb(0.5, 0.5, 0.0), Color::rgb(0.8, 0.5, 0.0));
    folder.write_image("red.png", Color::RED);
    folder.write("a.mtl", format!("newmtl a\n{statements}\nnewmtl unused\nmap_Ks lost.png\nmap_d lost.png\n"));
    folder
}

/// The middle of the square's left and right halves, unlit and in front of blue.
fn halves(statements: &str) -> [[u8; 3]; 2] {
    let folder = folder_with(statements);
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 10.0, unlit(Color::BLUE));
    let node = scene.add_mesh(&scene.mesh(folder.write("a.obj", SQUARE)).unwrap());
    node.edit_materials(|materials| materials[0].lighting = false);
    [-8, 8].map(|x| color_at(&device, x, 0))
}

fn material(statements: &str) -> Material {
    let (mesh, warnings) = load_in(&folder_with(statements), "a.obj", SQUARE);
    assert_eq!(warnings, [""; 0]);
    first_material(&mesh).clone()
}

#[test]
fn three_more_numbers_are_a_vertex_s_colour() {
    let colors = |vertices: &str| {
        corners(&load("a.obj", format!("{vertices}\nf 3 2 1\n"))).iter().map(|it| it.color).collect::<Vec<_>>()
    };
    let painted = [Color::RED, Color::GREEN, Color::BLUE];
    let plain = Color::gray(0.8);
    assert_eq!(colors("v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1e0 1"), painted);
    assert_eq!(colors("v 0 0 0 255 0 0\nv 1 0 0 0 255 0\nv 0 1 0 0 0 255"), painted);
    assert_eq!(colors("v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0 0.5"), [Color::RED, plain, plain]);
    assert_eq!(colors("v 0 0 0\nv 1 0 0 0 1 0\nv 0 1 0"), [plain, Color::GREEN, plain]);
}

#[test]
fn tr_is_transparency_unless_there_is_a_d() {
    for (statements, opacity) in [("Tr 0.75", 0.25), ("Tr 0.75\nd 0.5", 0.5), ("d 1\nTr 0.5", 1.0), ("Tr 1", 1.0)] {
        let material = material(statements);
        assert_eq!((material.diffuse.a, material.material_type == MaterialType::Solid), (opacity, opacity == 1.0));
    }
}

#[test]
fn map_d_multiplies_the_alpha() {
    let red = [255, 0, 0];
    let blue = [0, 0, 255];
    let half = [128, 0, 127];
    let cases = [
        ("map_Kd leaf.png\nmap_d leaf.png", [red, blue]),
        ("map_Kd red.png\nmap_d mask.png", [red, blue]),
        ("map_Kd red.png\nmap_d leaf.png", [red, blue]),
        ("Kd 1 0 0\nmap_d veil.png", [red, half]),
        ("map_Kd red.png\nmap_d mask.png\nd 0.5", [half, blue]),
        ("map_Kd red.png\nmap_d -imfchan r red.png", [red, red]),
        ("map_Kd leaf.png", [red, red]),
    ];
    for (statements, expected) in cases {
        println!("{statements}");
        for (actual, expected) in halves(statements).into_iter().zip(expected) {
            assert_color(actual, expected);
        }
    }
    assert_eq!(material("map_d mask.png").material_type, MaterialType::AlphaTest);
    assert_eq!(material("map_d veil.png").material_type, MaterialType::Alpha);
}

#[test]
fn a_texture_s_own_alpha_counts_even_where_it_is_all_opaque() {
    let folder = folder_with("map_Kd dark.tga\nmap_d dark.tga");
    // One dark pixel of 32 bits, 8 of which are alpha.
    folder.write("dark.tga", [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, 20, 20, 20, 255]);
    assert_eq!(first_material(&load_in(&folder, "a.obj", SQUARE).0).material_type, MaterialType::Solid);
}

#[test]
fn a_map_s_options_scale_move_and_clamp_it() {
    let placed = material("map_Kd -o 0.25 0,125 -s 2 0.5 1 red.png -clamp on");
    assert_eq!(placed.texture_matrix.columns(), [vec2(2.0, 0.0), vec2(0.0, 0.5), vec2(0.25, 0.375)]);
    assert_eq!((placed.sampler.wrap_u, texture_name(&placed)), (Wrap::Clamp, "red.png"));
    assert_eq!(halves("map_Kd -o 0.5 mask.png"), [[0; 3], [255; 3]]);
}

#[test]
fn a_bump_map_may_hold_heights_or_normals() {
    let cases = [
        ("norm normals.png", "normals.png"),
        ("map_Bump -bm 1.0 normals.png", "normals.png"),
        ("map_Bump -bm 0.5 normals.png", "normals.png#bump0.5"),
        ("bump mask.png", "mask.png#bump1"),
    ];
    for (statement, name) in cases {
        let material = material(statement);
        assert!(material.relief == Relief::NormalMap && material.second_texture.unwrap().name().ends_with(name));
    }
    assert_eq!(material("bump -bm 0 mask.png").relief, Relief::None);
}

#[test]
fn a_normal_map_of_two_channels_is_lit_like_one_of_three() {
    let (device, scene) = gl_device();
    scene.add_light([0.0, 0.0, -1000.0], Color::WHITE, 1000.0);
    let lit_halves = |statement: String| {
        let folder = folder_with(&statement);
        let node = scene.add_mesh(&scene.mesh(folder.write("a.obj", SQUARE)).unwrap());
        let colors = [-8, 8].map(|x| color_at(&device, x, 0));
        node.remove();
        colors
    };
    for keyword in ["norm", "bump -bm 2"] {
        let [whole, rebuilt] = ["normals.png", "no_blue.png"].map(|name| lit_halves(format!("{keyword} {name}")));
        assert!(whole[0][0].saturating_sub(whole[1][0]) > 10, "{whole:?}");
        assert_color(rebuilt[0], whole[0]);
        assert_color(rebuilt[1], whole[1]);
    }
}

#[test]
fn missing_and_repeated_materials_give_one_warning_each_and_blender_s_placeholders_none() {
    let warnings_of = |statements: &str, names: &[&str]| {
        let faces: String = names.iter().map(|name| format!("usemtl {name}\nf 1 2 3\n")).collect();
        load_in(&folder_with(statements), "a.obj", format!("{SQUARE}{faces}")).1
    };
    assert_eq!(warnings_of("", &["(null)", "None"]), [""; 0]);
    let missing = warnings_of("", &["x", "y", "z", "x"]);
    assert!(matches!(&*missing, [only] if only.contains(r#""x" and 2 more"#)), "{missing:?}");
    let repeated = warnings_of("newmtl a\nnewmtl b\nnewmtl b", &[]);
    assert!(matches!(&*repeated, [only] if only.contains(r#""a" and 1 more"#)), "{repeated:?}");
}

#[test]
fn inspect_names_the_files_of_a_derived_texture() {
    let folder = folder_with("map_Kd RED.png\nmap_d mask.png\nbump veil.png");
    folder.write("a.obj", SQUARE);
    let report: serde_json::Value = serde_json::from_str(&folder.run("inspect a.obj --json").stdout).unwrap();
    assert_eq!(report["textures"], serde_json::json!(["mask.png", "red.png", "veil.png"]));
    assert_eq!(report["materials"][0]["texture"], "red.png");
}

#[test]
fn one_warning_lists_all_that_is_not_shown() {
    let folder = folder_with("map_Kd -mm 0.2 1 red.png\nmap_Ka red.png\nmap_Ks red.png\ndisp red.png\nPm 0\nTf 1 1 1");
    let (_, warnings) = load_in(&folder, "a.obj", format!("{SQUARE}l 1 2\nl 2 3\np 1\nsurf 0 1 0 1 1 2 3 4\n"));
    let expected = "free-form curves and surfaces; the map disp; the map map_Ks; the option -mm";
    assert_eq!(left_out(&warnings, "a.obj"), expected);

    let (mesh, warnings) = load_in(&folder_with("map_Kd red.png\nbump lost.png"), "a.obj", SQUARE);
    assert!(left_out(&warnings, "a.obj").contains("lost.png") && first_material(&mesh).relief == Relief::None);
}
