//! Which file a save replaces, and what it leaves in the folder.

use std::fs;

use crate::support::*;

const EMPTY: &str = "<irr_scene/>";

#[test]
fn the_name_that_was_saved_loads_what_was_saved() -> Result<()> {
    for (name, file) in [
        ("shadowed.irr", "assets/shadowed.irr"),
        (r"LEVELS\One.IRR", "assets/levels/one.irr"),
        (r"Levels\new.irr", "assets/levels/new.irr"),
    ] {
        let folder = Folder::new();
        let (device, scene) = null_device();
        folder.write("assets/shadowed.irr", EMPTY);
        folder.write("assets/levels/one.irr", EMPTY);
        device.file_system().add_folder(folder.path("assets"))?;
        scene.add_cube(1.0);
        scene.save_scene(name)?;
        assert_eq!(scene.load_scene(name)?.nodes().len(), 1);
        assert!(fs::read_to_string(folder.path(file))?.contains("cube"), "{name}");
        assert!(device.file_system().read(name)?.path().ends_with(file), "{name} was renamed");
    }
    Ok(())
}

#[test]
fn a_name_that_would_load_an_embedded_file_is_not_saved() {
    let (device, scene) = null_device();
    device.file_system().add_embedded("inside.irr", EMPTY.as_bytes());
    assert!(scene.save_scene("Inside.irr").unwrap_err().to_string().contains("embedded or archived"));
}

#[test]
fn a_read_only_file_is_not_replaced() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let level = folder.write("a.irr", "old");
    let picture = folder.write("a.png", "old");
    for path in [&level, &picture] {
        let mut permissions = path.metadata()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions)?;
    }
    assert!(scene.save_scene(&level).unwrap_err().to_string().ends_with("a.irr: cannot be written: it is read-only"));
    assert!(Image::from_fn(1, 1, |_, _| Color::RED).save(&picture).is_err());
    assert_eq!([fs::read_to_string(level)?, fs::read_to_string(picture)?], ["old"; 2]);
    assert_eq!(folder.names(), ["a.irr", "a.png"]);
    Ok(())
}

#[test]
#[cfg(unix)]
fn saving_keeps_a_link_and_the_permissions_of_its_file() -> Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let (_device, scene) = null_device();
    let real = folder.write("real.irr", "old");
    fs::set_permissions(&real, PermissionsExt::from_mode(0o600))?;
    for (link, target) in [("link.irr", "real.irr"), ("dangling.irr", "absent.irr")] {
        symlink(target, folder.path(link))?;
        scene.save_scene(folder.path(link))?;
        assert!(folder.path(link).is_symlink() && fs::read_to_string(folder.path(target))?.contains("irr_scene"));
    }
    assert_eq!(real.metadata()?.permissions().mode() & 0o777, 0o600);
    symlink("loop.irr", folder.path("loop.irr"))?;
    assert!(scene.save_scene(folder.path("loop.irr")).is_err());
    Ok(())
}

#[test]
#[cfg(unix)]
fn what_a_killed_save_left_goes_with_the_next_save_in_its_folder() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let old = format!("<irr_scene>{}</irr_scene>", r#"<node type="cube"/>"#.repeat(100));
    folder.write("a.irr", &old);
    // The limit on the size of files has the program killed in the middle of its write.
    let script = r#"ulimit -c 0; ulimit -f 1; exec "$0" convert a.irr --out a.irr"#;
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_marshlight")]).current_dir(folder.path("")).output()?;
    assert!(!output.status.success());
    assert_eq!(fs::read_to_string(folder.path("a.irr"))?, old);

    scene.save_scene(folder.path("b.irr"))?;
    assert_eq!(folder.names(), ["a.irr", "b.irr"]);
    Ok(())
}

#[test]
fn a_staging_file_that_nobody_writes_goes_with_the_next_save_and_one_in_use_stays() -> Result<()> {
    let folder = Folder::new();
    let recorder = headless().size(8, 8).frame_limit(1).record(folder.path("film.gif")).build()?;
    folder.write(".marshlight-1.part", "left by a killed process");
    null_device().1.save_scene(folder.path("a.irr"))?;
    assert_eq!(folder.names(), [".marshlight-0.part", "a.irr"]);
    assert!(recorder.run());
    draw_frame_at(&recorder, 0)?;
    assert_eq!(folder.names(), ["a.irr", "film.gif"]);
    Ok(())
}

#[test]
fn a_file_that_is_open_elsewhere_is_saved_over() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    scene.save_scene(folder.path("expected.irr"))?;
    let mut ways_to_open = vec![fs::File::options(); 2];
    // As C's `fopen` does, this lets others read and write the file, but not rename over it.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut ways_to_open[1], 3);
    for options in &mut ways_to_open {
        let level = folder.write("a.irr", "old and long ".repeat(1000));
        let _reader = options.read(true).open(&level)?;
        scene.save_scene(&level)?;
        assert_eq!(fs::read(&level)?, fs::read(folder.path("expected.irr"))?);
    }
    assert_eq!(folder.names(), ["a.irr", "expected.irr"]);
    Ok(())
}

#[test]
#[cfg(windows)]
fn a_file_that_another_program_keeps_to_itself_is_an_error_and_stays_whole() -> Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    let folder = Folder::new();
    let level = folder.write("a.irr", "old");
    let holder = fs::File::options().read(true).share_mode(0).open(&level)?;
    let error = null_device().1.save_scene(&level).unwrap_err();
    assert!(error.to_string().contains("a.irr: cannot be written"), "{error}");
    drop(holder);
    assert_eq!(fs::read_to_string(level)?, "old");
    assert_eq!(folder.names(), ["a.irr"]);
    Ok(())
}

#[test]
fn a_path_of_more_than_260_characters_is_saved_over_and_loaded() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let level = folder.write(&("a folder with a long name/".repeat(12) + "a.irr"), EMPTY);
    scene.add_cube(1.0);
    scene.save_scene(&level)?;
    assert_eq!(scene.load_scene(&level)?.nodes().len(), 1);
    Ok(())
}

/// On Windows the checkout and the temporary folder are often on two drives, as they are under Wine.
#[test]
fn a_scene_refers_to_a_far_file_by_a_plain_path() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = null_device();
    let picture = fs::canonicalize(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures/hello.png"))?;
    let texture = device.video_driver().texture(picture)?;
    scene.add_cube(1.0).set_texture(&texture);
    scene.save_scene(folder.path("a.irr"))?;
    let text = fs::read_to_string(folder.path("a.irr"))?;
    let line = text.lines().find(|line| line.contains("/tests/pictures/hello.png")).unwrap();
    assert!(!line.contains(['?', '\\']), "{line}");
    assert_eq!(scene.load_scene(folder.path("a.irr"))?.nodes()[0].node().material().texture, Some(texture));
    Ok(())
}

#[test]
fn saves_into_one_folder_at_the_same_time_do_not_disturb_each_other() {
    let folder = Folder::new();
    std::thread::scope(|threads| {
        for name in ["a.png", "a.png", "b.png", "c.png"] {
            let path = folder.path(name);
            threads.spawn(move || {
                for _ in 0..25 {
                    Image::from_fn(1, 1, |_, _| Color::RED).save(&path).unwrap();
                }
            });
        }
    });
    assert_eq!(folder.names(), ["a.png", "b.png", "c.png"]);
}
