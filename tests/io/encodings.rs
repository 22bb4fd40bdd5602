//! Text that is not UTF-8, and names that are spelled in several ways.

use crate::support::*;

/// "地.png" in GBK.
const GBK_NAME: &[u8] = b"\xB5\xD8.png";

#[test]
fn a_code_page_is_named_and_never_guessed() {
    let folder = Folder::new();
    let files = FileSystem::new();
    folder.write_image("地.png", Color::RED);
    let list = folder.write("list.txt", GBK_NAME);
    let name = || files.read(&list).unwrap().text().into_owned();

    let error = files.read_beside(&list, name()).unwrap_err();
    assert!(error.cause().contains("UTF-8") && error.cause().contains("set_encoding"), "{error}");
    files.set_encoding("GB2312").unwrap();
    assert!(files.read_beside(&list, name()).is_ok());

    assert_eq!(files.set_encoding("klingon").unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(name(), "地.png");
    assert_eq!(files.read(folder.write("marked.txt", "\u{FEFF}地")).unwrap().text(), "地");
}

#[test]
fn names_that_differ_in_their_bytes_stay_apart() {
    let folder = Folder::new();
    let files = FileSystem::new();
    let text = files.read(folder.write("a.txt", b"caf\xE9 caf\xE8")).unwrap().text().into_owned();
    assert_eq!(text, "caf\u{FFFD}E9 caf\u{FFFD}E8");
}

#[test]
fn xml_is_read_in_the_encoding_that_it_declares() {
    let scene_file = |encoding: &str, name: &[u8]| {
        let start = format!(r#"<?xml version="1.0" encoding="{encoding}"?><irr_scene><node type="empty"><attributes>"#);
        [start.as_bytes(), br#"<string name="Name" value=""#, name, br#""/></attributes></node></irr_scene>"#].concat()
    };
    let folder = Folder::new();
    let cases: [(_, &[u8], _); 3] =
        [("GBK", b"\xB5\xD8", "地"), ("ISO-8859-1", b"caf\xE9", "café"), ("UTF-16", "é".as_bytes(), "é")];
    for (encoding, bytes, name) in cases {
        let (_device, scene) = null_device();
        scene.file_system().set_encoding("shift_jis").unwrap();
        scene.load_scene(folder.write("a.irr", scene_file(encoding, bytes))).unwrap();
        assert!(scene.find_by_name(name).is_some(), "{encoding}");
    }
    let error = null_device().1.load_scene(folder.write("a.irr", scene_file("klingon", b"a"))).unwrap_err();
    assert!(error.cause().contains("klingon") && error.place() == Some(Place::Line(1)), "{error}");
}

#[test]
fn composed_and_decomposed_accents_name_one_file() {
    let folder = Folder::new();
    let files = FileSystem::new();
    folder.write("e\u{301}te\u{301}/cafe\u{301}.txt", "on disk");
    assert_eq!(files.read(folder.path("Été/café.txt")).unwrap().text(), "on disk");
    files.add_embedded("é.txt", b"embedded");
    assert_eq!(files.read("e\u{301}.txt").unwrap().text(), "embedded");
}

#[test]
fn the_code_page_applies_to_the_names_in_an_archive() {
    let mut archive = crate::support::zip::zip(&[("@@.png", b"wall")]);
    for at in 0..archive.len() {
        if archive[at..].starts_with(b"@@.png") {
            archive[at..at + GBK_NAME.len()].copy_from_slice(GBK_NAME);
        }
    }
    let folder = Folder::new();
    let files = FileSystem::new();
    files.set_encoding("gbk").unwrap();
    files.add_archive(folder.write("art.zip", archive)).unwrap();
    assert_eq!(files.read("地.png").unwrap().text(), "wall");
}

#[test]
fn a_letter_whose_second_byte_is_a_backslash_does_not_continue_a_line_of_an_obj() {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    // The material is "表" in Shift JIS.
    let model = folder.write("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl \x95\\\nf 1 2 3\nf 3 2 \\\n1\n");
    assert_eq!(corners(&scene.mesh(model).unwrap()).len(), 6);
}
