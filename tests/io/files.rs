//! Finding files, reading pictures, limits, and users' mesh loaders.

use marshlight::io::File;
use marshlight::mesh::{IMeshLoader, MeshData, MeshPart};

use crate::support::*;

#[test]
fn files_are_found_in_folders_and_embedded_whatever_their_case_and_slashes() -> Result<()> {
    let folder = Folder::new();
    let files = FileSystem::new();
    folder.write("Art/Größe.txt", "on disk");
    files.add_folder(folder.path(""))?;
    files.add_embedded("data/inside.txt", b"\xEF\xBB\xBFembedded");
    assert_eq!(files.read("art\\GRÖßE.TXT")?.text(), "on disk");
    assert_eq!(files.read("./Data\\more/../inside.txt")?.text(), "embedded");
    assert_eq!(files.read_beside("art/model.obj", "C:\\Users\\me\\größe.txt")?.text(), "on disk");
    assert_eq!(files.read("art").unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(files.add_folder(folder.path("nowhere")).unwrap_err().kind(), ErrorKind::NotFound);
    Ok(())
}

/// On Windows `canonicalize` gives a path that starts with `\\?\`.
#[test]
fn a_canonical_path_is_found_and_a_file_tells_its_name_as_the_disk_has_it() -> Result<()> {
    let folder = Folder::new();
    let files = FileSystem::new();
    folder.write("Art/Wall.txt", "bricks");
    let canonical = folder.path("").canonicalize()?;
    assert_eq!(files.read(canonical.join("Art").join("Wall.txt"))?.text(), "bricks");
    assert_eq!(files.read_beside(canonical.join("Art").join("a.obj"), "../art/wall.txt")?.text(), "bricks");
    files.add_folder(&canonical)?;
    let file = files.read("art/WALL.txt")?;
    assert!(file.path().ends_with("Art/Wall.txt"), "{file:?}");
    Ok(())
}

#[test]
fn a_file_is_found_as_soon_as_it_is_made_however_often_it_was_missed() {
    let folder = Folder::new();
    let files = FileSystem::new();
    for (name, wait_ms) in [("a", 0), ("b", 0), ("c", 50), ("d", 0)] {
        let is_found = || files.exists(folder.path(&name.to_uppercase()));
        assert!(!is_found());
        std::thread::sleep(std::time::Duration::from_millis(wait_ms));
        assert!(!is_found());
        folder.write(name, "");
        assert!(is_found(), "{name}");
    }
}

#[test]
fn each_picture_format_is_read_and_a_cut_one_names_file_and_offset() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    let random = Randomizer::new(1);
    let square = add_square(&scene, 64.0, 0.0, Material::unlit());
    for extension in ["png", "jpg", "bmp", "tga"] {
        let whole = folder.path(&format!("whole.{extension}"));
        Image::from_fn(64, 64, |_, y| if y < 32 { Color::rgb8(200, 100, 50) } else { Color::gray(random.fraction()) })
            .save(&whole)?;
        square.set_texture(&device.video_driver().texture(&whole)?);
        assert_color(color_at(&device, 0, 20), [200, 100, 50]);

        let bytes = std::fs::read(whole)?;
        let cut = folder.write(&format!("cut.{extension}"), &bytes[..bytes.len() * 2 / 3]);
        let error = device.video_driver().texture(&cut).unwrap_err();
        assert_eq!((error.kind(), error.file()), (ErrorKind::Malformed, Some(&*cut)), "{error}");
        assert!(matches!(error.place(), Some(Place::Offset(_))));
    }
    assert_eq!(device.video_driver().texture_cache().len(), 4);
    Ok(())
}

#[test]
fn input_past_a_limit_is_refused_and_the_limit_is_named() {
    let folder = Folder::new();
    let (device, scene) = null_device();
    let mut header = [0; 18];
    (header[2], header[16]) = (2, 24);
    header[12..16].fill(0xFF);
    let error = device.video_driver().texture(folder.write("huge.tga", header)).unwrap_err();
    assert!(error.kind() == ErrorKind::LimitExceeded && error.cause().contains("image_side"), "{error}");

    let mut limits = device.file_system().limits();
    limits.file_bytes = 10;
    device.file_system().set_limits(limits);
    assert!(scene.mesh(folder.write("a.obj", TRIANGLE_OBJ)).unwrap_err().cause().contains("file_bytes"));
}

/// Each byte is the index of a corner of one triangle.
struct Corners;

impl IMeshLoader for Corners {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "corners"
    }

    fn load(&self, file: &File, _: &FileSystem) -> Result<MeshData> {
        if let Some(offset) = file.bytes().iter().position(|&byte| byte > 9) {
            return Err(marshlight::Error::malformed(Place::Offset(offset as u64), "too large"));
        }
        let vertices = [[0.0; 3], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]].map(Vertex::new);
        let mut data = MeshData::default();
        data.parts.push(MeshPart::new(vertices.into(), file.bytes().iter().map(|&byte| byte.into()).collect()));
        Ok(data)
    }
}

#[test]
fn a_users_loader_adds_a_format_and_its_errors_get_the_files_name() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let good = folder.write("good.CORNERS", [0, 1, 2, 2, 1, 0]);
    assert_eq!(scene.mesh(&good).unwrap_err().kind(), ErrorKind::Unsupported);
    scene.add_mesh_loader(Corners);
    assert_eq!(scene.mesh(good)?.triangle_count(), 2);
    assert!(
        scene
            .mesh(folder.write("bad.corners", [0, 77]))
            .unwrap_err()
            .to_string()
            .ends_with("bad.corners, byte 1: too large")
    );
    assert_eq!(scene.mesh(folder.write("range.corners", [0, 1, 5])).unwrap_err().kind(), ErrorKind::Malformed);
    assert_eq!(scene.mesh_cache().len(), 1);
    Ok(())
}

#[test]
#[cfg(windows)]
fn a_file_cannot_make_windows_call_another_server() -> Result<()> {
    let folder = Folder::new();
    let model = folder.write("ship.obj", "");
    let files = FileSystem::new();
    for path in [r"\\host.invalid\art\hull.png", r"\\?\UNC\host.invalid\art\hull.png", r"\??\UNC\host.invalid\hull.png"]
    {
        let error = files.read_beside(&model, path).unwrap_err();
        assert!(error.cause().contains("is not asked for it"), "{error}");
    }
    folder.write("hull.png", "beside");
    assert_eq!(files.read_beside(&model, r"\\host.invalid\art\hull.png")?.text(), "beside");
    Ok(())
}
