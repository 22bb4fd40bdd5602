//! Mesh files from other locales: names in a code page, and decimal commas.

use crate::support::classic_samples::*;
use crate::support::meshes::*;
use crate::support::modern_samples::binary_x;
use crate::support::*;

/// Four bytes of Shift JIS, of which the second is a `{` and the fourth a `}`.
const NAME: &str = "本マ";
const NAME_BYTES: &[u8] = b"\x96\x7B\x83\x7D";

const X_TRIANGLE: &str = "Mesh { 3; 0.0;0.0;0.5;, 0.0;1.0;0.5;, 1.0;0.0;0.5;; 1; 3;0,1,2;; }";

fn load_as_shift_jis(folder: &Folder, name: &str, bytes: &[u8]) -> Handle<Mesh> {
    let (device, scene) = null_device();
    device.file_system().set_encoding("shift_jis").unwrap();
    scene.mesh(folder.write(name, bytes)).unwrap()
}

#[test]
fn a_texture_that_is_named_in_a_code_page_is_found_once_that_is_named() {
    let folder = Folder::new();
    folder.write_image(&format!("{NAME}.png"), Color::RED);
    let painted = X_TRIANGLE.replace(
        '}',
        "MeshMaterialList { 1; 1; 0; Material { 1.;1.;1.;1.;; 0.; 0.;0.;0.;; 0.;0.;0.;; \
         TextureFilename { \"skin.png\"; } } } }",
    );
    let ply = text_ply().replace("a triangle", "TextureFile skin.png").replace("unused", "u");
    let mut files = samples();
    files.retain(|(name, _)| ["md3", "b3d", "ms3d", "3ds"].iter().any(|format| name.ends_with(format)));
    files.push(("text.x", format!("xof 0303txt 0032{painted}").into()));
    files.push(("binary.x", binary_x(&painted, 32)));
    files.push(("a.ply", ply.into()));
    for (name, bytes) in files {
        let bytes = replaced(&bytes, if name.ends_with("3ds") { b"SKIN" } else { b"skin" }, NAME_BYTES);
        let mesh = load_as_shift_jis(&folder, name, &bytes);
        assert_eq!(texture_name(first_material(&mesh)), format!("{NAME}.png"), "{name}");
        let (_, warnings) = load_in(&folder, name, &bytes);
        assert!(warnings.len() == 1 && warnings[0].contains("UTF-8"), "{name}: {warnings:?}");
    }
}

#[test]
fn joints_and_clips_are_named_in_the_code_page_and_never_in_a_guessed_one() {
    let frame = replaced(format!("xof 0303txt 0032 Frame name {{ {X_TRIANGLE} }}").as_bytes(), b"name", NAME_BYTES);
    assert_eq!(load_as_shift_jis(&Folder::new(), "a.x", &frame).joint_names().collect::<Vec<_>>(), [NAME]);
    let western = replaced(&frame, NAME_BYTES, b"caf\xE9");
    assert_eq!(load("a.x", western).joint_names().collect::<Vec<_>>(), ["caf\u{FFFD}E9"]);
    let clip = replaced(&md2(&["name1"]), b"name", NAME_BYTES);
    assert_eq!(load_as_shift_jis(&Folder::new(), "a.md2", &clip).clips()[0].name, NAME);
}

#[test]
fn decimal_commas_are_read_where_blanks_separate_numbers() {
    let folder = Folder::new();
    folder.write("lib", "newmtl a\nKd 0,5 0,25 1,0\nd 0,5\n");
    let obj = "mtllib lib\nusemtl a\nv 0 0 0.5\nv -1.5 0 0.5 0.5 0.5 0.5\nv 0 1 2.5e1\nvt 0.25 0.5\nf 1/1 2/1 3/1\n";
    for (name, text) in [("a.obj", obj.to_owned()), ("a.ply", text_ply()), ("a.stl", TEXT_STL.to_owned())] {
        let [points, commas] = [text.clone(), text.replace('.', ",")].map(|text| load_in(&folder, name, text).0);
        assert_eq!(corners(&commas), corners(&points), "{name}");
    }
    assert_eq!(first_material(&load_in(&folder, "a.obj", obj).0).diffuse, Color::rgba(0.5, 0.25, 1.0, 0.5));
    for numbers in ["1, 2, 3", "1,2,3 0 0", "1,000.5 0 0"] {
        assert!(load_error("a.obj", format!("v {numbers}")).cause().contains("not a finite number"), "{numbers}");
    }
}

#[test]
fn decimal_commas_are_refused_in_x_files() {
    let x = |blocks: &str| format!("xof 0303txt 0032\n{blocks}");
    let matrix = "Frame { FrameTransformMatrix { 1.5,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1;; } }".to_owned() + X_TRIANGLE;
    for text in
        [X_TRIANGLE.replace('.', ","), X_TRIANGLE.replace(".0", "").replace('.', ","), matrix.replacen('.', ",", 1)]
    {
        let error = load_error("a.x", x(&text));
        assert!(error.cause().contains("decimal comma") && error.place() == Some(Place::Line(2)), "{error}");
    }
    assert_eq!(load("a.x", x(&matrix)).triangle_count(), 1);
    assert_eq!(load("a.x", x("Mesh { 3; 0,0,1;, 0,1,1;, 1,0,1;; 1; 3;0,1,2;; }")).triangle_count(), 1);
}
