//! A background load gives what the blocking call gives.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

#[test]
fn a_mesh_arrives_in_animate_with_the_counts_and_caches_of_a_blocking_load() {
    let folder = Folder::new();
    let path = write_square(&folder, 64, 64);
    let (device, scene) = null_device();
    let slot = Slot::new();
    let loading = scene.load_mesh_in_background(&path, slot.callback());
    assert_eq!((loading.progress(), loading.is_done()), (0.0, false));

    let progress = finish(&scene, &loading);
    assert!(progress.is_sorted(), "{progress:?}");
    assert_eq!(progress.iter().position(|&progress| progress >= 1.0), Some(progress.len() - 1));
    let mesh = slot.take().unwrap();
    assert_eq!((mesh.reference_count(), mesh.triangle_count(), cached(&device)), (2, 4, [1, 0, 1]));
    assert_eq!(mesh, scene.mesh(&path).unwrap());
    assert_eq!(mesh.buffers()[0].material().texture, device.video_driver().texture(folder.path("paint.png")).ok());

    let again = scene.load_mesh_in_background(&path, slot.callback());
    assert!(!again.is_done());
    assert_eq!(finish(&scene, &again), [1.0]);
    assert_eq!(slot.take().unwrap(), mesh);
}

#[test]
fn the_loading_thread_finds_files_in_folders_archives_and_memory() {
    let folder = Folder::new();
    write_square(&folder, 8, 2);
    let (device, scene) = null_device();
    let files = device.file_system();
    std::fs::remove_file(folder.path("square.obj")).unwrap();
    std::fs::remove_file(folder.path("square.mtl")).unwrap();
    files.add_embedded("square.obj", SQUARE_OBJ.as_bytes());
    files.add_archive(folder.write("pack.zip", zip::zip(&[("square.mtl", SQUARE_MTL.as_bytes())]))).unwrap();
    files.add_folder(folder.path("")).unwrap();
    let mesh = load_mesh(&scene, "Square.obj").unwrap();
    assert_eq!(mesh.buffers()[0].material().texture.as_ref().unwrap().size(), (8, 2));
}

#[test]
fn errors_and_warnings_are_those_of_the_blocking_call() {
    let folder = Folder::new();
    let (device, scene) = null_device();
    for path in [folder.path("missing.obj"), folder.write("bad.obj", "v 0 0 0\nf 1 2 9\n"), folder.write("a.xyz", "")] {
        assert_eq!(load_mesh(&scene, &path).unwrap_err().to_string(), scene.mesh(&path).unwrap_err().to_string());
    }
    assert_eq!(cached(&device), [0, 0, 0]);

    let path = write_square(&folder, 4, 4);
    folder.write("paint.png", "not a picture");
    let (_, blocking) = with_warnings(|| scene.mesh(&path).unwrap());
    scene.mesh_cache().clear();
    let (_, background) = with_warnings(|| load_mesh(&scene, &path).unwrap());
    assert_eq!((background.len(), cached(&device)), (1, [1, 0, 0]));
    assert_eq!(background, blocking);
}

#[test]
fn a_blocking_call_at_any_stage_of_a_load_gives_the_same_objects() {
    let folder = Folder::new();
    let path = write_square(&folder, 16, 16);
    for stage in [0.0, 0.2, 0.4, 0.5, 0.6, 0.7] {
        let (device, scene) = null_device();
        scene.set_loading_budget(0);
        let slot = Slot::new();
        let loading = scene.load_model_in_background(&path, slot.callback());
        repeat_until(|| scene.animate().unwrap(), || loading.progress() >= stage);
        let texture = device.video_driver().texture(folder.path("paint.png")).unwrap();
        let model = scene.model(&path).unwrap();
        finish(&scene, &loading);
        assert_eq!(slot.take().unwrap(), model);
        assert_eq!((cached(&device), device.video_driver().gpu_resources().textures), ([0, 1, 1], 1));
        assert!(texture.reference_count() > 2, "the model has another texture of the file");
    }
}

#[test]
fn two_requests_parse_a_file_once_on_the_loading_thread() {
    let (device, scene) = null_device();
    device.file_system().add_embedded("a.own", b"");
    let parses = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&parses);
    let device_thread = std::thread::current().id();
    scene.add_thread_safe_mesh_loader(OwnFormat(move || {
        assert_ne!(std::thread::current().id(), device_thread);
        counter.fetch_add(1, Ordering::Relaxed);
    }));
    let first = Slot::new();
    scene.load_mesh_in_background("a.own", first.callback());
    assert_eq!(load_mesh(&scene, "A.own").unwrap(), first.take().unwrap());
    assert_eq!(parses.load(Ordering::Relaxed), 1);
}

#[test]
fn a_loader_that_is_not_thread_safe_runs_on_the_thread_of_the_device() {
    let (device, scene) = null_device();
    device.file_system().add_embedded("a.own", b"");
    let threads = Log::new();
    let log = threads.clone();
    scene.add_mesh_loader(OwnFormat(move || log.push(std::thread::current().id())));
    assert_eq!(load_mesh(&scene, "a.own").unwrap().triangle_count(), 1);
    assert_eq!(threads.take(), [std::thread::current().id()]);
}

#[test]
fn a_panic_on_the_loading_thread_is_an_error_and_later_loads_work() {
    let (device, scene) = null_device();
    device.file_system().add_embedded("a.own", b"");
    device.file_system().add_embedded("b.obj", TRIANGLE_OBJ.as_bytes());
    scene.add_thread_safe_mesh_loader(OwnFormat(|| panic!("a bug")));
    assert_eq!(load_mesh(&scene, "a.own").unwrap_err().to_string(), "a.own: its parser panicked: a bug");
    assert_eq!(load_mesh(&scene, "b.obj").unwrap().triangle_count(), 1);
}

#[test]
fn a_scene_uploads_its_files_first_and_then_adds_its_nodes() {
    let folder = Folder::new();
    let square = write_square(&folder, 32, 32);
    let (author, scene) = null_device();
    scene.add_mesh(&scene.mesh(&square).unwrap());
    scene.add_model(&scene.model(&square).unwrap());
    let mut material = Material::unlit();
    material.texture = author.video_driver().texture(folder.write_image("other.png", Color::WHITE)).ok();
    scene.add_mesh(&Mesh::cube(1.0).with_material(material));
    scene
        .set_environment(&author.video_driver().environment(folder.write_image("sky.png", Color::WHITE)).unwrap())
        .unwrap();
    let path = folder.path("level.irr");
    scene.save_scene(&path).unwrap();

    let (device, scene) = null_device();
    scene.set_loading_budget(0);
    let slot = Slot::new();
    let loading = scene.load_scene_in_background(&path, slot.callback());
    repeat_until(|| scene.animate().unwrap(), || loading.progress() > 0.989);
    assert_eq!((cached(&device), scene.root().children().len()), ([0, 0, 0], 0));
    assert_eq!(device.video_driver().gpu_resources().textures, 3);
    // What is read again from here on fails.
    for name in ["square.obj", "paint.png", "other.png", "sky.png"] {
        folder.write(name, "f 1 2 3");
    }
    let (_, warnings) = with_warnings(|| finish(&scene, &loading));
    slot.take().unwrap();
    assert_eq!((cached(&device), scene.root().children().len(), warnings), ([1, 1, 2], 3, vec![]));
    assert!(scene.environment().is_some());
}

#[test]
fn a_scene_with_a_damaged_mesh_fails_as_the_blocking_call_does() {
    let folder = Folder::new();
    let (_author, scene) = null_device();
    scene.add_mesh(&scene.mesh(write_square(&folder, 4, 4)).unwrap());
    scene.add_mesh(&scene.mesh(folder.write("bad.obj", TRIANGLE_OBJ)).unwrap());
    let path = folder.path("level.irr");
    scene.save_scene(&path).unwrap();
    folder.write("bad.obj", "f 1 2 3");

    let (device, scene) = null_device();
    let slot = Slot::new();
    finish(&scene, &scene.load_scene_in_background(&path, slot.callback()));
    assert_eq!((cached(&device), device.video_driver().gpu_resources().textures), ([0, 0, 0], 0));
    assert_eq!(slot.take().unwrap_err().to_string(), scene.load_scene(&path).unwrap_err().to_string());
}
