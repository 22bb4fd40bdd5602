//! The binary 2D formats, whole and damaged.

use std::io::Write;
use std::path::Path;

use flate2::write::{GzEncoder, ZlibEncoder};
use marshlight::io::Limits;
use marshlight::sprite::Atlas;
use marshlight::text::BitmapFont;
use marshlight::video::TextureFile;

use crate::support::damage::*;
use crate::support::spine_samples::full_skel;
use crate::support::*;

pub(super) fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The names and contents of texture files of 8 by 8 pixels.
fn textures() -> Vec<(&'static str, Vec<u8>)> {
    let pvr3 = |format: [u32; 2], bytes| {
        [words(&[0x0352_5650, 0, format[0], format[1], 0, 0, 8, 8, 1, 1, 1, 1, 0]), vec![0x55; bytes]].concat()
    };
    let pvr2 =
        [words(&[52, 8, 8, 0, 0x10, 128, 16, 0, 0, 0, 0, u32::from_le_bytes(*b"PVR!"), 1]), vec![9; 128]].concat();
    let mut gzip = GzEncoder::new(vec![], Default::default());
    let mut zlib = ZlibEncoder::new(vec![], Default::default());
    gzip.write_all(&pvr2).and_then(|()| zlib.write_all(&pvr2)).unwrap();
    vec![
        ("gray.pvr", pvr3([b'l'.into(), 8], 64)),
        ("pvrtc2.pvr", pvr3([0, 0], 32)),
        ("pvrtc4.pvr", pvr3([2, 0], 32)),
        ("etc.pkm", [&b"PKM 10\0\0\0\x08\0\x08\0\x08\0\x08"[..], &[0x55; 32]].concat()),
        ("a.pvr.gz", gzip.finish().unwrap()),
        ("a.pvr.ccz", [&b"CCZ!\0\0\0\x02\0\0\0\0\0\0\0\xB4"[..], &zlib.finish().unwrap()].concat()),
        ("old.pvr", pvr2),
    ]
}

/// A binary BMFont with the glyphs A and V, and a kerning of -1 between them.
fn binary_font() -> Vec<u8> {
    let block = |kind: u8, content: &[u8]| [&[kind][..], &words(&[content.len() as u32]), content].concat();
    let glyph = |id| words(&[id, 0, 0x4_0002, 0, 3]);
    let blocks = [
        block(1, &[&[4; 14][..], b"face\0"].concat()),
        block(2, &words(&[0x4_0005])),
        block(3, b"page.png\0"),
        block(4, &[glyph(65), glyph(86)].concat()),
        block(5, &[words(&[65, 86]), vec![255; 2]].concat()),
    ];
    [b"BMF\x03".to_vec(), blocks.concat()].concat()
}

/// An atlas of format 0, whose frame "a" is 2 wide and 3 high.
fn binary_plist() -> Vec<u8> {
    let objects: [&[u8]; 9] = [
        b"\xD1\x01\x02",
        b"\x56frames",
        b"\xD1\x03\x04",
        b"\x61\0a",
        b"\xD2\x05\x06\x07\x08",
        b"\x55width",
        b"\x56height",
        b"\x10\x02",
        b"\x22\x40\x40\0\0",
    ];
    let mut file = b"bplist00".to_vec();
    let mut offsets = Vec::new();
    for object in objects {
        offsets.push(file.len() as u8);
        file.extend(object);
    }
    let trailer = [0x0101, 9, 0, file.len() as u64].map(u64::to_be_bytes);
    [&file, &offsets, trailer.as_flattened()].concat()
}

/// Loads the file and damaged versions of it. Returns the result for the undamaged file.
pub(super) fn load_whole_and_damaged<T>(name: &str, whole: &[u8], load: impl Fn(&FileSystem, &Path) -> Result<T>) -> T {
    let files = FileSystem::new();
    let mut limits = Limits::default();
    limits.image_side = 64;
    files.set_limits(limits);
    let loaded = load(&files, &Folder::new().write(name, whole)).unwrap();
    // Of a longer file, a bit or two in each byte.
    let flipped = bit_flips(whole).step_by(if whole.len() > 500 { 7 } else { 1 });
    let mut errors = 0;
    for (version, bytes) in truncations(whole).chain(flipped).enumerate() {
        files.add_embedded(name, bytes.leak());
        let Err(error) = load(&files, name.as_ref()) else { continue };
        // The other kinds are about the whole file: it is of another format, or too large.
        let is_placed = error.place().is_some() || error.kind() != ErrorKind::Malformed;
        assert!(error.file() == Some(name.as_ref()) && is_placed, "{name}, version {version}: {error}");
        errors += 1;
    }
    assert!(errors >= whole.len() / 4, "{name}: only {errors} were refused");
    loaded
}

#[test]
fn a_damaged_texture_loads_or_fails_with_its_place() {
    for (name, whole) in textures() {
        assert_eq!(
            load_whole_and_damaged(name, &whole, |files, path| TextureFile::load(files, path)).image.size(),
            (8, 8)
        );
    }
}

#[test]
fn a_damaged_picture_loads_or_fails_with_its_place() {
    for name in ["a.png", "a.jpg", "a.bmp", "a.tga", "a.gif", "a.tiff", "a.webp"] {
        let folder = Folder::new();
        image::RgbImage::from_fn(2, 2, |x, _| [x as u8 * 255; 3].into()).save(folder.path(name)).unwrap();
        let whole = std::fs::read(folder.path(name)).unwrap();
        assert_eq!(load_whole_and_damaged(name, &whole, |files, path| Image::load(files, path)).size(), (2, 2));
    }
}

#[test]
fn a_damaged_binary_font_loads_or_fails_with_its_place() {
    let font = load_whole_and_damaged("a.fnt", &binary_font(), |files, path| BitmapFont::load(files, path));
    assert_eq!((font.glyphs[&86].rect, font.kerning[&(65, 86)]), (Rect::new(0.0, 0.0, 2.0, 4.0), -1.0));
}

#[test]
fn a_damaged_binary_plist_loads_or_fails_with_its_place() {
    let atlas = load_whole_and_damaged("a.plist", &binary_plist(), |files, path| Atlas::load(files, path));
    assert_eq!((&*atlas.frames[0].0, atlas.frames[0].1.rect), ("a", Rect::new(0.0, 0.0, 2.0, 3.0)));
}

#[test]
fn a_damaged_skeleton_of_any_version_plays_or_fails_with_its_place() {
    const ATLAS: &[u8] = include_bytes!("../data/samples/rig.atlas");
    for version in [38, 40, 41, 42] {
        let angle = load_whole_and_damaged("a.skel", &full_skel(version), |files, path| {
            files.add_embedded("a.atlas", ATLAS);
            let mut skeleton = Skeleton::new(&Handle::new(SkeletonData::load(files, path, Some("a.atlas".as_ref()))?));
            _ = skeleton.play("all");
            skeleton.advance(500.0);
            skeleton.pose();
            skeleton.bounds();
            Ok(skeleton.bone("aim").map(|aim| aim.angle().round()))
        });
        assert_eq!(angle, Some(45.0), "{version}");
    }
}

#[test]
fn a_damaged_outline_font_draws_or_fails_with_its_place() {
    let whole = std::fs::read(media("hanzi.ttf")).unwrap();
    let mut refused = 0;
    let (device, scene) = null_device();
    scene.disable_system_fonts();
    // Its tables are listed first, and the small ones that size every glyph follow.
    let versions = truncations(&whole).step_by(499).chain(bit_flips(&whole).take(3200).step_by(19));
    for (version, bytes) in versions.enumerate() {
        let name = format!("{version}.ttf");
        device.file_system().add_embedded(&name, bytes.leak());
        match scene.font(&name) {
            Ok(font) => _ = scene.add_sprite_layer().add_label("山", &font),
            Err(error) => {
                assert!(error.file() == Some(name.as_ref()) && error.place().is_some(), "{error}");
                refused += 1;
            }
        }
        draw_frame_at(&device, 0).unwrap();
        scene.clear();
    }
    assert!(refused > 0);
}

#[test]
fn a_font_collection_is_not_believed_about_its_count() {
    let (_device, scene) = null_device();
    let error = scene.font(Folder::new().write("a.ttf", b"ttcf\0\x01\0\0\xFF\xFF\xFF\xFF")).unwrap_err();
    assert_eq!(error.place(), Some(Place::Offset(8)));
}
