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
