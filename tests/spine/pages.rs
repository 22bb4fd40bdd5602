//! Atlases and their pages: alpha, filters, sizes and names.

use std::path::PathBuf;

use marshlight::spine::LoadOptions;

use crate::support::spine_samples::full_skel;
use crate::support::*;

/// Over black, this texel shows as grey 100 if it is taken as premultiplied, and as 50 if it is taken as straight.
const HALF_TRANSPARENT: [u8; 4] = [100, 100, 100, 128];
const AS_PREMULTIPLIED: [u8; 3] = [100; 3];
const AS_STRAIGHT: [u8; 3] = [50; 3];

fn square_json(version: &str, region: &str) -> String {
    format!(
        r#"{{"skeleton": {{"spine": "{version}"}}, "bones": [{{"name": "root"}}],
        "slots": [{{"name": "s", "bone": "root", "attachment": "{region}"}}],
        "skins": {{"default": {{"s": {{"{region}": {{"width": 16, "height": 16}}}}}}}}}}"#
    )
}

/// A skeleton that shows all of a page of `side` by `side` pixels as a square of 16. `keys` are the page's.
fn write_square(folder: &Folder, version: &str, keys: &str, side: u32) -> PathBuf {
    folder.write("a.atlas", format!("page.png\n{keys}\ntile\nbounds: 0,0,{side},{side}\n").replace("\n\n", "\n"));
    folder.write("a.json", square_json(version, "tile"))
}

fn write_page(folder: &Folder, (width, height): (u32, u32), texel_at: impl Fn(u32, u32) -> [u8; 4]) -> PathBuf {
    let rgba = (0..width * height).flat_map(|at| texel_at(at % width, at / width)).collect();
    Image::from_rgba(width, height, rgba).unwrap().save(folder.path("page.png")).unwrap();
    folder.path("page.png")
}

/// Draws the skeleton by itself, and empties the caches.
fn color_of(device: &Device, layer: &SceneNode, data: &Handle<SkeletonData>, x: i32) -> [u8; 3] {
    let node = layer.add_skeleton(data);
    let color = color_at(device, x, 0);
    node.remove();
    device.scene_manager().skeleton_cache().clear();
    device.video_driver().texture_cache().clear();
    color
}

#[test]
fn before_4_0_a_pages_texels_say_whether_it_is_premultiplied_unless_they_are_overruled() {
    let (device, scene, layer) = gl_device_2d();
    let folder = Folder::new();
    let clear_white = [255, 255, 255, 0];
    for (version, keys, corner, overruled, expected) in [
        ("3.8.99", "", [0; 4], None, AS_PREMULTIPLIED),
        ("2.1.27", "", [0; 4], None, AS_PREMULTIPLIED),
        ("3.8.99", "", clear_white, None, AS_STRAIGHT),
        ("3.8.99", "pma: true", clear_white, None, AS_PREMULTIPLIED),
        ("3.8.99", "", [0; 4], Some(false), AS_STRAIGHT),
        ("3.8.99", "", clear_white, Some(true), AS_PREMULTIPLIED),
        ("4.0.64", "", [0; 4], None, AS_STRAIGHT),
        ("4.0.64", "pma: true", [0; 4], None, AS_PREMULTIPLIED),
        ("4.0.64", "pma: true", [0; 4], Some(false), AS_STRAIGHT),
    ] {
        write_page(&folder, (4, 4), |x, y| if (x, y) == (0, 0) { corner } else { HALF_TRANSPARENT });
        let mut options = LoadOptions::default();
        options.premultiplied = overruled;
        let data = scene.skeleton_data_with(write_square(&folder, version, keys, 4), &options).unwrap();
        assert_eq!(data.pages()[0].premultiplied, keys == "pma: true");
        assert_color(color_of(&device, &layer, &data, 2), expected);
    }
}

#[test]
fn a_page_and_other_users_of_its_picture_do_not_change_each_other() {
    let (device, scene, layer) = gl_device_2d();
    let driver = device.video_driver();
    let folder = Folder::new();
    let page = write_page(&folder, (4, 4), |_, _| HALF_TRANSPARENT);
    let path = write_square(&folder, "3.6.53", "", 4);

    driver.texture(&page).unwrap();
    assert_color(color_of(&device, &layer, &scene.skeleton_data(&path).unwrap(), 0), AS_PREMULTIPLIED);
    scene.skeleton_data_with(&path, &LoadOptions::default().with_premultiplied(false)).unwrap();
    let data = scene.skeleton_data(&path).unwrap();
    assert!(!driver.texture(&page).unwrap().is_premultiplied());
    assert_color(color_of(&device, &layer, &data, 0), AS_PREMULTIPLIED);
}

#[test]
fn a_page_that_was_first_loaded_as_premultiplied_stays_so() {
    let (device, scene, layer) = gl_device_2d();
    let driver = device.video_driver();
    let folder = Folder::new();
    let page = write_page(&folder, (4, 4), |x, _| if x == 0 { [255, 0, 0, 0] } else { HALF_TRANSPARENT });
    driver.premultiplied_texture(&page).unwrap();
    let data = scene.skeleton_data(write_square(&folder, "3.6.53", "", 4)).unwrap();
    assert_eq!(driver.texture_cache().len(), 1);
    assert_color(color_of(&device, &layer, &data, 2), AS_PREMULTIPLIED);
}

#[test]
fn the_viewer_overrules_a_pages_alpha() {
    let folder = Folder::new();
    write_page(&folder, (4, 4), |_, _| HALF_TRANSPARENT);
    write_square(&folder, "3.6.53", "", 4);
    for (option, expected) in [("", AS_PREMULTIPLIED), ("--premultiplied false", AS_STRAIGHT)] {
        let RunOutput { status, stderr: errors, .. } =
            folder.run(&format!("view a.json --size 16x16 --background 000000 --screenshot out.png {option}"));
        assert_eq!(status, 0, "{errors}");
        let [r, g, b, _] = load_image(folder.path("out.png")).pixel(8, 8).unwrap();
        assert_color([r, g, b], expected);
    }
}

#[test]
fn a_page_has_one_filter_for_shrinking_and_another_for_magnifying() {
    let (device, scene, layer) = gl_device_2d();
    let folder = Folder::new();
    let stripes = |period| move |x: u32, _| if x.is_multiple_of(period) { [255; 4] } else { [0, 0, 0, 255] };
    let red_with = |filter: &str, side| {
        let data = scene.skeleton_data(write_square(&folder, "4.1.24", &format!("filter: {filter}"), side)).unwrap();
        color_of(&device, &layer, &data, 0)[0]
    };
    // The pixel's middle is a sixteenth of a texel past the border from white to black.
    write_page(&folder, (2, 2), stripes(2));
    for (filter, expected) in [("Linear,Linear", 112), ("Linear,Nearest", 0), ("MipMap, Nearest", 0)] {
        assert!(red_with(filter, 2).abs_diff(expected) <= 2, "{filter}");
    }
    // A pixel covers eight columns, and the white one is not at its middle.
    write_page(&folder, (128, 128), stripes(8));
    for (filter, expected) in [("Linear,Linear", 0), ("MipMapLinearLinear,Linear", 32), ("MipMap, Nearest", 32)] {
        assert!(red_with(filter, 128).abs_diff(expected) <= 3, "{filter}");
    }
}

#[test]
fn a_page_that_was_packed_or_saved_at_another_scale_looks_the_same() {
    let (device, scene, layer) = gl_device_2d();
    let folder = Folder::new();
    write_page(&folder, (8, 8), |x, _| if x < 4 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    for (keys, side) in [("size: 8,8\nscale: 0.5", 8), ("size: 32,32", 32), ("size: 0,0", 8)] {
        let (data, warnings) = with_warnings(|| scene.skeleton_data(write_square(&folder, "4.2.43", keys, side)));
        let data = data.unwrap();
        assert_eq!([-7, 6].map(|x| color_of(&device, &layer, &data, x)), [[255, 0, 0], [0, 0, 255]], "{keys}");
        assert_eq!(warnings, [""; 0]);
    }
}

#[test]
fn a_page_repeats_along_the_axes_that_its_atlas_names() {
    let (device, scene, layer) = gl_device_2d();
    let folder = Folder::new();
    let [red, blue] = [[255, 0, 0], [0, 0, 255]];
    write_page(&folder, (8, 8), |x, _| if x < 4 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    // The region is twice as wide as the page.
    for (keys, side, expected) in [
        ("repeat: xy", 16, [blue, red, red, blue]),
        ("repeat: x\nsize: 2,2", 4, [blue, red, red, blue]),
        ("repeat: y", 16, [blue; 4]),
        ("repeat: none", 16, [blue; 4]),
    ] {
        let data = scene.skeleton_data(write_square(&folder, "3.8.99", keys, side)).unwrap();
        assert_eq!([-1, 0, 3, 4].map(|x| color_of(&device, &layer, &data, x)), expected, "{keys}");
    }
}

#[test]
fn a_page_that_cannot_be_drawn_as_its_atlas_says_gives_a_warning() {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    write_page(&folder, (8, 8), |_, _| HALF_TRANSPARENT);
    for (keys, side, expected) in
        [("size: 8,4", 4, "should be 8x4, but is 8x8"), ("", 16, "does not lie within"), ("format: Alpha", 8, "format")]
    {
        scene.skeleton_cache().clear();
        let (_, warnings) = with_warnings(|| scene.skeleton_data(write_square(&folder, "3.8.99", keys, side)).unwrap());
        assert!(matches!(&warnings[..], [only] if only.contains("a.atlas") && only.contains(expected)), "{warnings:?}");
    }
}

#[test]
fn a_region_that_is_not_turned_by_quarters_is_refused() {
    let folder = Folder::new();
    folder.write("a.atlas", "page.png\ntile\nbounds: 0,0,4,4\nrotate: 45\n");
    let error = SkeletonData::load(&FileSystem::new(), folder.write("a.json", square_json("4.1.1", "tile")), None);
    assert!(error.unwrap_err().to_string().contains("a.atlas, line 4: rotate cannot be \"45\""));
}

#[test]
fn a_skeleton_finds_its_atlas_under_the_names_that_engines_give_them() {
    for (skeleton, atlas, is_binary) in [
        ("hero.skel.bytes", "hero.atlas.txt", true),
        ("hero.v2.bytes", "hero.v2.atlas.bytes", true),
        ("hero.skel.txt", "hero.atlas", true),
        ("hero-pro.skel", "hero.atlas", true),
        ("hero-ess.skel.bytes", "hero-pma.atlas.txt", true),
        ("hero.json", "hero.atlas", true),
        ("hero.json.txt", "hero.atlas.txt", false),
        ("hero.json.bytes", "hero.txt", false),
        ("hero.txt", "hero.atlas.txt", false),
        ("hero.skel", "hero.atlas", false),
    ] {
        let folder = Folder::new();
        folder.write(atlas, crate::support::spine_samples::ATLAS);
        let path = folder.write(skeleton, if is_binary { full_skel(36) } else { square_json("3.6.9", "tile").into() });
        assert_eq!(SkeletonData::load(&FileSystem::new(), path, None).unwrap().version(), Some("3.6.9"), "{skeleton}");
    }
}

#[test]
fn an_atlas_in_a_code_page_needs_its_name_and_the_skeleton_stays_utf_8() {
    let (device, scene) = null_device();
    let folder = Folder::new();
    folder.write_image("größe.png", Color::RED);
    folder.write("a.atlas", b"gr\xF6\xDFe.png\ntile\nbounds: 0,0,4,4\nt\xFCr\nbounds: 0,0,4,4\n");
    let paths = ["tile", "tür"].map(|region| folder.write(&format!("{region}.json"), square_json("3.8.1", region)));
    let load = |path| scene.skeleton_data_with_atlas(path, folder.path("a.atlas"));
    for path in &paths {
        let error = load(path).unwrap_err().to_string();
        assert!(error.contains("a.atlas") && error.contains("UTF-8"), "{error}");
    }
    device.file_system().set_encoding("windows-1252").unwrap();
    for path in &paths {
        assert_eq!(load(path).unwrap().pages()[0].name, "größe.png");
    }
}

#[test]
fn a_region_is_found_whether_its_accents_are_composed_or_not() {
    let folder = Folder::new();
    for (in_atlas, in_skeleton) in [("tu\u{308}r", "tür"), ("tür", "tu\u{308}r")] {
        folder.write("a.atlas", format!("page.png\n{in_atlas}\nbounds: 0,0,4,4\n"));
        let data =
            SkeletonData::load(&FileSystem::new(), folder.write("a.json", square_json("3.8.1", in_skeleton)), None);
        assert_eq!(Skeleton::new(&Handle::new(data.unwrap())).slot("s").unwrap().region().unwrap().0, in_atlas);
    }
}

#[test]
fn names_in_a_skel_that_are_not_utf_8_stay_apart() {
    let mut bytes = full_skel(36);
    for (name, stray_byte) in [(b"\x04arm", 0xE4), (b"\x04aim", 0xF6)] {
        let at = bytes.windows(4).position(|window| window == name).unwrap();
        bytes[at + 2] = stray_byte;
    }
    let folder = Folder::new();
    folder.write("a.atlas", crate::support::spine_samples::ATLAS);
    let data = SkeletonData::load(&FileSystem::new(), folder.write("a.skel", bytes), None).unwrap();
    assert_eq!([1, 3].map(|bone| data.bones()[bone].name()), ["a\u{FFFD}E4m", "a\u{FFFD}F6m"]);
}
