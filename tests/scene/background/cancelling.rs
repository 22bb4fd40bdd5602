//! Ending a load early leaves nothing behind.

use std::sync::{Mutex, mpsc};

use super::*;

#[test]
fn a_cancelled_load_frees_its_uploads_and_caches_nothing() {
    let folder = Folder::new();
    let path = write_square(&folder, 64, 64);
    let (device, scene) = null_device();
    let driver = device.video_driver();
    scene.set_loading_budget(0);
    let slot = Slot::new();
    let loading = scene.load_mesh_in_background(&path, slot.callback());
    repeat_until(|| scene.animate().unwrap(), || driver.gpu_resources().textures == 1);
    let progress = loading.progress();
    loading.cancel();
    scene.animate().unwrap();
    assert!(loading.is_done() && slot.was_dropped_uncalled());
    assert_eq!((cached(&device), driver.gpu_resources().textures, loading.progress()), ([0, 0, 0], 0, progress));
    assert_eq!(load_mesh(&scene, &path).unwrap().triangle_count(), 4);
}

#[test]
fn cancelling_the_first_of_two_requests_leaves_the_second_running() {
    let folder = Folder::new();
    let path = write_square(&folder, 4, 4);
    let (_device, scene) = null_device();
    let slot = Slot::new();
    let first = scene.load_mesh_in_background(&path, |_| panic!("it was cancelled"));
    let second = scene.load_mesh_in_background(&path, slot.callback());
    scene.animate().unwrap();
    first.cancel();
    finish(&scene, &second);
    assert_eq!(slot.take().unwrap().triangle_count(), 4);
}

#[test]
fn dropping_the_device_does_not_wait_for_a_parser() {
    let (has_started, started) = mpsc::channel();
    let (release, gate) = mpsc::channel::<()>();
    let gate = Mutex::new(gate);
    assert_nothing_left_alive(|| {
        let (device, scene) = null_device();
        device.file_system().add_embedded("a.own", b"");
        scene.add_thread_safe_mesh_loader(OwnFormat(move || {
            has_started.send(()).unwrap();
            _ = gate.lock().unwrap().recv();
        }));
        let owner = scene.grab();
        let loading = scene.load_mesh_in_background("a.own", move |_| drop(owner));
        scene.animate().unwrap();
        started.recv().unwrap();
        drop((scene, device));
        assert!(loading.is_done());
    });
    drop(release);
    assert!(started.recv().is_err(), "the thread lets go of the loader");
}

#[test]
fn dropping_a_scene_cancels_its_loads() {
    let folder = Folder::new();
    let (device, first_scene) = null_device();
    let driver = device.video_driver();
    let scene = first_scene.create_scene_manager();
    scene.set_loading_budget(0);
    let slot = Slot::new();
    let loading = scene.load_model_in_background(write_square(&folder, 64, 64), slot.callback());
    repeat_until(|| scene.animate().unwrap(), || driver.gpu_resources().textures == 1);
    drop(scene);
    assert!(loading.is_done() && slot.was_dropped_uncalled());
    assert_eq!((cached(&device), driver.gpu_resources().textures), ([0, 0, 0], 0));
}

#[test]
fn a_callback_may_panic_cancel_or_request() {
    let (_device, scene) = null_device();
    let (cancelled, requested) = (Slot::new(), Slot::new());
    let victim: Rc<RefCell<Option<Loading>>> = Rc::default();
    scene.load_mesh_in_background("missing.obj", |_| panic!("a bug"));
    let (owner, target, callback) = (scene.grab(), Rc::clone(&victim), requested.callback());
    scene.load_mesh_in_background("missing.obj", move |_| {
        target.take().unwrap().cancel();
        owner.load_mesh_in_background("missing.obj", callback);
    });
    victim.replace(Some(scene.load_mesh_in_background("missing.obj", cancelled.callback())));
    assert!(panics(|| _ = scene.animate()));
    assert!(cancelled.was_dropped_uncalled() && requested.0.borrow().is_none());
    scene.animate().unwrap();
    assert_eq!(requested.take().unwrap_err().kind(), ErrorKind::NotFound);
}
