//! What many tests need.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::rc::Rc;

pub use marshlight::prelude::*;
pub use marshlight::testing::{assert_near, assert_nothing_left_alive, draw_frame_at};
pub use marshlight::{ErrorKind, Place, Result};

/// A device with a stopped clock, and its scene.
pub fn null_device() -> (Handle<Device>, Handle<SceneManager>) {
    with_scene(Device::builder().driver(DriverType::Null))
}

/// A 64x64 picture of the square from -32 to 32 in X and Y, so that a unit is a pixel.
pub fn gl_device() -> (Handle<Device>, Handle<SceneManager>) {
    let (device, scene) = with_scene(Device::builder().headless(true).size(64, 64));
    scene.add_camera([0.0, 0.0, -100.0], [0.0; 3]).set_orthographic(64.0);
    (device, scene)
}

/// A `gl_device` and an overlay whose origin is in the middle, so that `color_at` serves both.
pub fn flat_device() -> (Handle<Device>, Handle<SceneManager>, SpriteLayerNode) {
    let (device, scene) = gl_device();
    let layer = scene.add_sprite_layer();
    layer.set_position([32.0, 32.0]);
    (device, scene, layer)
}

/// P, its children A to D, and A's child a, with local z such that they are painted as B P a A C D.
pub fn add_family(layer: &SceneNode, add: impl Fn(&SceneNode) -> SceneNode) -> [SceneNode; 6] {
    let member = |parent: &SceneNode, name, z| {
        let node = add(parent);
        node.set_name(name);
        node.set_local_z(z);
        node
    };
    let p = member(layer, "P", 0);
    let [a, b, c, d] = [("A", 0), ("B", -1), ("C", 0), ("D", 1)].map(|(name, z)| member(&p, name, z));
    let grandchild = member(&a, "a", -5);
    [p, a, b, c, d, grandchild]
}

fn with_scene(builder: DeviceBuilder) -> (Handle<Device>, Handle<SceneManager>) {
    let device = builder.build().unwrap();
    device.timer().stop();
    let scene = device.scene_manager();
    (device, scene)
}

pub fn animate_at(scene: &SceneManager, time_ms: u64) {
    scene.timer().set_time_ms(time_ms);
    scene.animate().unwrap();
}

pub fn picture(device: &Device) -> Image {
    draw_frame_at(device, device.timer().time_ms()).unwrap();
    device.video_driver().screenshot().unwrap()
}

/// Draws a `gl_device`, and returns the pixel that is up and right of the point `x`, `y` of the world.
pub fn color_at(device: &Device, x: i32, y: i32) -> [u8; 3] {
    let [r, g, b, _] = picture(device).pixel((32 + x) as u32, (31 - y) as u32).unwrap();
    [r, g, b]
}

#[track_caller]
pub fn assert_color(actual: [u8; 3], expected: [u8; 3]) {
    assert!((0..3).all(|i| actual[i].abs_diff(expected[i]) <= 2), "{actual:?} is not {expected:?}");
}

pub fn plain(color: Color) -> Material {
    Material::unlit().with_color(color)
}

/// A square that faces a `gl_device`'s camera.
pub fn add_square(scene: &SceneManager, side: f32, z: f32, material: Material) -> MeshNode {
    let square = scene.add_mesh(&Mesh::plane([side, side], [1, 1], [1.0, 1.0]).with_material(material));
    square.set_transform(Transform::new([0.0, 0.0, z], [-90.0, 0.0, 0.0], [1.0; 3]));
    square
}

pub fn texture_of(scene: &SceneManager, name: &str, color: Color) -> Handle<Texture> {
    scene.video_driver().add_texture(name, &Image::from_fn(2, 2, |_, _| color)).unwrap()
}

/// A list that callbacks add to.
pub struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Rc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        self.0.take()
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl Log<&'static str> {
    /// An animator that logs `label` each time that it runs.
    pub fn animator(&self, label: &'static str) -> Animator {
        let log = self.clone();
        Animator::from_fn(move |_, _| log.push(label))
    }
}

thread_local! {
    static WARNINGS: Log<String> = Log::new();
}

/// What `work` returns, and what it logs.
pub fn with_warnings<R>(work: impl FnOnce() -> R) -> (R, Vec<String>) {
    struct Logger;
    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            WARNINGS.with(|warnings| warnings.push(record.args().to_string()));
        }
        fn flush(&self) {}
    }
    _ = log::set_logger(&Logger);
    log::set_max_level(log::LevelFilter::Warn);
    WARNINGS.with(Log::take);
    (work(), WARNINGS.with(Log::take))
}

/// A temporary folder. `MARSHLIGHT_KEEP_FILES` keeps it, which is how the fuzzer gets its seeds.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().disable_cleanup(Self::is_kept()).tempdir().unwrap())
    }

    /// For a file that a test loads from memory.
    pub fn keep_if_asked(name: &str, content: &[u8]) {
        if Self::is_kept() {
            Self::new().write(name, content);
        }
    }

    fn is_kept() -> bool {
        std::env::var_os("MARSHLIGHT_KEEP_FILES").is_some()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn write_picture(&self, name: &str, color: Color) -> PathBuf {
        let path = self.write(name, "");
        Image::from_fn(4, 4, |_, _| color).save(&path).unwrap();
        path
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.0.path().read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, to be run in this folder with no display.
    pub fn program(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_marshlight"));
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The exit status, the standard output and the standard error.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        let Output { status, stdout, stderr } = self.program().args(arguments.split_whitespace()).output().unwrap();
        (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
    }
}

pub fn load_picture(path: impl AsRef<Path>) -> Image {
    Image::load(&FileSystem::new(), path).unwrap()
}

/// Three for each triangle.
pub fn corners(mesh: &Mesh) -> Vec<Vertex> {
    mesh.buffers().iter().flat_map(|buffer| buffer.geometry().triangles()).flatten().copied().collect()
}

pub const TRIANGLE_OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

pub fn media(name: &str) -> String {
    format!("{}/media/{name}", env!("CARGO_MANIFEST_DIR"))
}
