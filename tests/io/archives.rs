//! Zip and pk3 files mounted in the file system.

use std::path::Path;

use marshlight::io::Limits;

use crate::support::damage::*;
use crate::support::zip::*;
use crate::support::*;

fn mounted(folder: &Folder, archive: &[u8]) -> FileSystem {
    let files = FileSystem::new();
    files.add_archive(folder.write("data.zip", archive)).unwrap();
    files
}

fn png(folder: &Folder, side: u32) -> Vec<u8> {
    Image::from_fn(side, side, |_, _| Color::WHITE).save(folder.path("made.png")).unwrap();
    std::fs::read(folder.path("made.png")).unwrap()
}

#[test]
fn entries_are_found_however_their_names_are_spelled() {
    let folder = Folder::new();
    let entries: [(_, &[u8]); 6] = [
        ("Maps/", b""),
        ("Maps/Keep.TXT", b"keep"),
        ("art\\wall.txt", b"wall"),
        ("twin", b"small"),
        ("TWIN", b"big"),
        ("../outside.txt", b"out"),
    ];
    let files = mounted(&folder, &zip(&entries));
    for spelling in ["Maps/Keep.TXT", "maps\\keep.txt", "./art/../MAPS/keep.txt"] {
        let file = files.read(spelling).unwrap();
        assert_eq!((file.bytes(), file.path()), (&b"keep"[..], &*folder.path("data.zip/Maps/Keep.TXT")));
    }
    assert_eq!(files.read(folder.path("DATA.zip/maps/keep.txt")).unwrap().text(), "keep");
    let keep = files.read("maps/keep.txt").unwrap();
    for spelling in ["../ART/wall.txt", "Art/Wall.txt"] {
        assert_eq!(files.read_beside(keep.path(), spelling).unwrap().text(), "wall");
    }
    assert_eq!(files.read_beside(keep.path(), "C:\\work\\KEEP.txt").unwrap().text(), "keep");
    assert_eq!(["twin", "TWIN"].map(|name| files.read(name).unwrap().text().into_owned()), ["small", "big"]);
    assert!(!files.exists("maps") && !files.exists("../outside.txt") && !files.exists("outside.txt"));
    assert_eq!(files.read("maps/none.txt").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(files.add_archive(folder.path("none.zip")).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn equal_names_in_two_archives_are_different_files() {
    let folder = Folder::new();
    let (device, scene) = null_device();
    let model = format!("mtllib a.mtl\nusemtl m\n{TRIANGLE_OBJ}");
    for (name, side) in [("one.zip", 1), ("two.PK3", 2)] {
        let entries: [(_, &[u8]); 3] =
            [("a.obj", model.as_bytes()), ("a.mtl", b"newmtl m\nmap_Kd A.PNG"), ("a.png", &png(&folder, side))];
        device.file_system().add_archive(folder.write(name, zip(&entries))).unwrap();
    }
    let [one, two] = ["one.zip/a.obj", "two.PK3/a.obj"].map(|name| scene.mesh(folder.path(name)).unwrap());
    let sizes = [&one, &two].map(|mesh| mesh.buffers()[0].material().texture.as_ref().unwrap().size());
    assert_eq!(sizes, [(1, 1), (2, 2)]);
    assert!(scene.mesh("A.OBJ").unwrap() == one && scene.mesh_cache().len() == 2);
}

#[test]
fn an_archive_may_be_embedded_or_inside_another() {
    let files = FileSystem::new();
    files.add_embedded("outer.zip", zip(&[("inner.zip", &zip(&[("note.txt", b"deep")]))]).leak());
    files.add_archive("outer.zip").and_then(|()| files.add_archive("INNER.zip")).unwrap();
    let note = files.read("note.txt").unwrap();
    assert_eq!((note.path(), note.bytes()), (Path::new("outer.zip/inner.zip/note.txt"), &b"deep"[..]));
}

#[test]
fn no_entry_unpacks_past_the_limit_whatever_its_header_says() {
    let folder = Folder::new();
    let zeros = vec![0; 2_000_000];
    let mut limits = Limits::default();
    limits.unpacked_bytes = 10_000;
    for claim in [None, Some(10), Some(10_000), Some(u32::MAX - 1)] {
        let files = mounted(&folder, &zip_with_declared_size(&[("bomb", &zeros)], claim));
        files.set_limits(limits);
        let spent = allocation_counter::measure(|| {
            let error = files.read("bomb").unwrap_err();
            assert!(error.file().unwrap().ends_with("data.zip/bomb") && error.place().is_some(), "{error}");
            assert!(claim.is_some() || error.kind() == ErrorKind::LimitExceeded);
        });
        assert!(spent.bytes_max < 200_000, "{claim:?}: {spent:?}");
    }
    let files = mounted(&folder, &zip(&[("fits", &zeros[..10_000])]));
    files.set_limits(limits);
    assert_eq!(files.read("fits").unwrap().bytes().len(), 10_000);
}

#[test]
fn a_damaged_archive_gives_the_true_content_or_an_error_with_its_place() {
    let folder = Folder::new();
    let mut failures = 0;
    let whole = zip(&[("a", b"some text, some text"), ("b", b"more")]);
    for bytes in truncations(&whole).chain(bit_flips(&whole)).chain(huge_counts(&whole)) {
        let files = FileSystem::new();
        let path = folder.write("data.zip", &bytes);
        let spent = allocation_counter::measure(|| match files.add_archive(&path).and_then(|()| files.read("a")) {
            Ok(file) => assert_eq!(file.text(), "some text, some text"),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => {
                assert!(error.file().unwrap().starts_with(&path) && error.place().is_some(), "{error}");
                failures += 1;
            }
        });
        assert!(spent.bytes_max < 300_000, "{spent:?}");
    }
    assert!(failures > 500, "{failures}");
}
