//! Atlases, the counts of their frames and textures, and their errors.

use std::io::Write;

use flate2::write::{GzEncoder, ZlibEncoder};

use crate::support::*;

/// Frames of 2x2 pixels; each has its name in capitals as an alias.
fn plist(format: u8, texture: &str, names: &[&str]) -> String {
    let frame = |name: &&str| {
        format!(
            "<key>{name}</key><dict><key>textureRect</key><string>{{{{0,0}},{{2,2}}}}</string>\
             <key>spriteSize</key><string>{{2,2}}</string><key>spriteSourceSize</key><string>{{2,2}}</string>\
             <key>aliases</key><array><string>{}</string></array></dict>\n",
            name.to_uppercase()
        )
    };
    format!(
        "<plist><dict><key>frames</key><dict>\n{}</dict><key>metadata</key><dict>\n<key>format</key><integer>{format}</integer>\
         <key>textureFileName</key><string>{texture}</string></dict></dict></plist>",
        names.iter().map(frame).collect::<String>()
    )
}

/// A PVR 3 file of RGBA8888.
fn pvr(side: u32, pixel_bytes: usize) -> Vec<u8> {
    let header = [0x0352_5650, 0, u32::from_le_bytes(*b"rgba"), 0x0808_0808, 0, 0, side, side, 1, 1, 1, 1, 0];
    header.iter().flat_map(|word| word.to_le_bytes()).chain(vec![255; pixel_bytes]).collect()
}

/// A frame cache that has loaded `one.plist`, with the frames a and b, and `two.plist`, with c.
fn loaded_cache() -> (Handle<Device>, Handle<SpriteFrameCache>, Folder) {
    let (device, scene) = null_device();
    let folder = Folder::new();
    device.file_system().add_folder(folder.path("")).unwrap();
    for (file, names) in [("one", &["a", "b"][..]), ("two", &["c"])] {
        folder.write_image(&format!("{file}.png"), Color::RED);
        folder.write(&format!("{file}.plist"), plist(3, &format!("{file}.png"), names));
        scene.sprite_frames().add_file(format!("{file}.plist")).unwrap();
    }
    (device, scene.sprite_frames(), folder)
}

#[test]
fn every_removal_lets_go_of_its_frames_and_through_them_of_the_texture() {
    type Removal = fn(&SpriteFrameCache, &Handle<Texture>);
    // What is then found by name, and how many frames of `one` are alive while a sprite shows a.
    let removals: [(Removal, &str, usize); 6] = [
        (|cache, _| assert!(cache.remove_frame("a")), "bc", 2),
        (|cache, _| assert!(cache.remove_frame("B")), "ac", 1),
        (|cache, _| assert_eq!(cache.remove_file("ONE.plist"), 2), "c", 1),
        (|cache, texture| assert_eq!(cache.remove_texture(texture), 2), "c", 1),
        (|cache, _| assert_eq!(cache.remove_unused(), 2), "a", 1),
        (|cache, _| cache.clear(), "", 1),
    ];
    for (remove, left, alive) in removals {
        let (device, cache, _folder) = loaded_cache();
        let texture = device.video_driver().texture("one.png").unwrap();
        let a = cache.frame("a").unwrap();
        let sprite = device.scene_manager().add_sprite_layer().add_sprite(&a);
        draw_frame_at(&device, 0).unwrap();
        assert_eq!((a.reference_count(), texture.reference_count()), (3, 4));

        remove(&cache, &texture);
        assert_eq!(["a", "b", "c"].into_iter().filter(|name| cache.frame(name).is_ok()).collect::<String>(), left);
        assert_eq!((a.reference_count(), texture.reference_count()), (2 + usize::from(left.contains('a')), 2 + alive));
        assert_eq!((cache.has_file("one.plist"), cache.has_file("two.plist")), (false, left.contains('c')));

        sprite.remove();
        drop((sprite, a));
        cache.add_file("one.plist").unwrap();
        assert_eq!((cache.frame("A").unwrap().name(), texture.reference_count()), ("a", 4));
    }
}

#[test]
fn unused_art_leaves_the_driver_and_nothing_outlives_the_device() {
    assert_nothing_left_alive(|| {
        let (device, cache, _folder) = loaded_cache();
        let (driver, scene) = (device.video_driver(), device.scene_manager());
        scene.director().layer().add_sprite(&cache.frame("c").unwrap()).add_label("c", &Font::default());
        assert_eq!(
            (cache.remove_unused(), driver.texture_cache().remove_unused(), driver.gpu_resources().textures),
            (2, 1, 1)
        );
        draw_frame_at(&device, 0).unwrap();
    });
}

#[test]
fn a_file_loads_once_and_a_clash_of_names_is_reported() {
    let (_device, cache, folder) = loaded_cache();
    let a = cache.frame("a").unwrap();
    folder.write("one.plist", "no longer read");
    cache.add_file("./One.plist").unwrap();
    folder.write("rival.plist", plist(3, "two.png", &["a"]));
    let (_, warnings) = with_warnings(|| cache.add_file("rival.plist").unwrap());
    assert!(
        warnings.len() == 1 && warnings[0].contains("rival.plist") && warnings[0].contains("\"a\""),
        "{warnings:?}"
    );
    assert!(cache.frame("a").unwrap() == a && cache.frame_in("rival.plist", "a").unwrap() != a);
}

#[test]
fn the_texture_may_be_unnamed_given_or_loaded_late() {
    let (device, cache, folder) = loaded_cache();
    let driver = device.video_driver();
    let given = texture_of(&device.scene_manager(), "given", Color::BLUE);
    folder.write_image("plain.png", Color::RED);
    cache.add_file(folder.write("plain.plist", plist(3, "", &["d"]))).unwrap();
    cache.add_file_with_texture(folder.write("other.plist", plist(3, "absent.png", &["e"])), &given).unwrap();
    assert_eq!(cache.frame("d").unwrap().texture(), Some(&driver.texture("plain.png").unwrap()));
    assert_eq!(cache.frame("e").unwrap().texture(), Some(&given));

    let late = SpriteFrame::from_file(folder.write_image("late.png", Color::RED), Rect::new(0.0, 0.0, 2.0, 2.0));
    device.scene_manager().add_sprite_layer().add_sprite(&late);
    assert!(late.texture().is_none());
    draw_frame_at(&device, 0).unwrap();
    assert_eq!(late.texture().unwrap().size(), (4, 4));
}

#[test]
fn a_bad_atlas_names_its_file_and_cause_and_changes_no_cache() {
    let (device, cache, folder) = loaded_cache();
    let mut limits = device.file_system().limits();
    limits.unpacked_bytes = 10_000;
    device.file_system().set_limits(limits);
    let mut gzip = GzEncoder::new(vec![], Default::default());
    let mut zlib = ZlibEncoder::new(vec![], Default::default());
    gzip.write_all(&pvr(64, 16_384)).and_then(|()| zlib.write_all(&pvr(64, 16_384))).unwrap();
    folder.write("bomb.pvr.gz", gzip.finish().unwrap());
    folder.write(
        "bomb.pvr.ccz",
        [&b"CCZ!\0\0\0\x02\0\0\0\0"[..], &16_436u32.to_be_bytes(), &zlib.finish().unwrap()].concat(),
    );
    folder.write("short.pvr", pvr(4, 63));
    let faults = [
        (4, "one.png", ErrorKind::Unsupported, ["bad.plist, line 4", "format 4"]),
        (3, "absent.png", ErrorKind::NotFound, ["bad.plist", "absent.png"]),
        (3, "short.pvr", ErrorKind::Malformed, ["short.pvr", "truncated"]),
        (3, "bomb.pvr.gz", ErrorKind::LimitExceeded, ["bomb.pvr.gz", "unpacked_bytes"]),
        (3, "bomb.pvr.ccz", ErrorKind::LimitExceeded, ["bomb.pvr.ccz", "unpacked_bytes"]),
    ];
    for (format, texture, kind, words) in faults {
        let error = cache.add_file(folder.write("bad.plist", plist(format, texture, &["z"]))).unwrap_err();
        assert!(error.kind() == kind && words.iter().all(|word| error.to_string().contains(word)), "{error:?}");
        assert_eq!(
            (cache.len(), device.video_driver().texture_cache().len(), cache.has_file("bad.plist")),
            (3, 2, false)
        );
    }
    folder.write("short.pvr", pvr(4, 64));
    cache.add_file(folder.write("bad.plist", plist(3, "short.pvr", &["z"]))).unwrap();
}

#[test]
fn background_loads_call_back_later_and_in_order() {
    let (device, _, folder) = loaded_cache();
    let log = Log::new();
    let scene = device.scene_manager();
    folder.write("big.pvr", pvr(256, 256 * 256 * 4));
    for name in ["big.pvr", "absent.png", "one.png"] {
        let log = log.clone();
        scene.load_texture_in_background(name, move |texture| {
            log.push(texture.map(|it| it.size().0).map_err(|it| it.kind()))
        });
    }
    let mut results = log.take();
    assert!(results.is_empty());
    while results.len() < 3 {
        std::thread::yield_now();
        scene.animate().unwrap();
        results.extend(log.take());
    }
    assert_eq!(results, [Ok(256), Err(ErrorKind::NotFound), Ok(4)]);
}
