//! Loading in the background. These tests count frames and resources, and time nothing.

mod cancelling;
mod results;
mod uploads;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use marshlight::scene::Loading;

use crate::support::*;

const SQUARE_OBJ: &str = "mtllib square.mtl\nv -32 -32 0\nv 32 -32 0\nv 32 32 0\nv -32 32 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\nf 4/4 3/3 2/2 1/1\n";
const SQUARE_MTL: &str = "newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n";

/// Writes a square whose texture, paint.png, has this size and a pattern that differs in every row and column.
fn write_square(folder: &Folder, width: u32, height: u32) -> PathBuf {
    let color_at = |x: u32, y: u32| Color::rgb8((x * 7) as u8, (y * 13) as u8, (x * y) as u8);
    Image::from_fn(width, height, color_at).save(folder.path("paint.png")).unwrap();
    folder.write("square.mtl", SQUARE_MTL);
    folder.write("square.obj", SQUARE_OBJ)
}

/// Receives the result of a load.
struct Slot<T>(Rc<RefCell<Option<Result<T>>>>);

impl<T: 'static> Slot<T> {
    fn new() -> Self {
        Self(Rc::default())
    }

    fn callback(&self) -> impl FnOnce(Result<T>) + use<T> {
        let slot = Rc::clone(&self.0);
        move |result| *slot.borrow_mut() = Some(result)
    }

    fn take(&self) -> Result<T> {
        self.0.take().expect("the callback has not run")
    }

    fn was_dropped_uncalled(&self) -> bool {
        Rc::strong_count(&self.0) == 1 && self.0.borrow().is_none()
    }
}

/// Runs `frame` until `is_over`. The limit only keeps a broken load from hanging the tests.
fn repeat_until(mut frame: impl FnMut(), is_over: impl Fn() -> bool) {
    for _ in 0..200_000 {
        if is_over() {
            return;
        }
        frame();
        std::thread::sleep(Duration::from_micros(300));
    }
    panic!("the load does not end");
}

/// Animates until the load is done, and returns its progress after each frame.
fn finish(scene: &SceneManager, loading: &Loading) -> Vec<f32> {
    let mut progress = Vec::new();
    let frame = || {
        scene.animate().unwrap();
        progress.push(loading.progress());
    };
    repeat_until(frame, || loading.is_done());
    progress
}

fn load_mesh(scene: &SceneManager, path: impl AsRef<std::path::Path>) -> Result<Handle<Mesh>> {
    let slot = Slot::new();
    finish(scene, &scene.load_mesh_in_background(path, slot.callback()));
    slot.take()
}

/// The numbers of cached meshes, models and textures.
fn cached(device: &Device) -> [usize; 3] {
    let scene = device.scene_manager();
    [scene.mesh_cache().len(), scene.model_cache().len(), device.video_driver().texture_cache().len()]
}

/// A format whose extension is "own". It calls its closure, and gives one triangle.
struct OwnFormat<F>(F);

impl<F: Fn() + 'static> marshlight::mesh::IMeshLoader for OwnFormat<F> {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "own"
    }

    fn load(&self, _: &marshlight::io::File, _: &FileSystem) -> Result<marshlight::mesh::MeshData> {
        self.0();
        let corners = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]].map(Vertex::new);
        let mut data = marshlight::mesh::MeshData::default();
        data.parts.push(marshlight::mesh::MeshPart::new(corners.to_vec(), vec![0, 1, 2]));
        Ok(data)
    }
}
