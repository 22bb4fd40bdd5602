//! Loads each input as the format that `FORMAT` names, and exercises the result.

#![no_main]

mod bundle;
mod crashes;
mod mutation;
mod targets;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use marshlight::io::Limits;
use marshlight::prelude::*;

type Target = fn(&Device, &str) -> marshlight::Result<()>;

/// The file name that a format's input gets, and the target that loads it.
fn format_named(name: &str) -> (String, Target) {
    let (extension, target): (_, Target) = match name {
        "mtl" => ("obj", targets::mesh),
        "shader" => ("txt", |device, _| targets::mesh(device, "maps/a.bsp")),
        "binary-fbx" => ("fbx", targets::mesh),
        "dae" | "fbx" => (name, targets::mesh),
        "binary-x" => ("x", targets::mesh),
        "3ds" | "b3d" | "bsp" | "glb" | "gltf" | "irrmesh" | "md2" | "md3" | "ms3d" | "obj" | "ply" | "stl" | "x" => {
            (name, targets::mesh)
        }
        "irr" => (name, targets::scene),
        "plist-atlas" | "binary-plist" => ("plist", targets::atlas),
        "json-atlas" => ("json", targets::atlas),
        "animations" => ("plist", targets::animations),
        "particles" => ("plist", targets::particles),
        "fnt" | "ttf" => (name, targets::font),
        "tmx" | "tmj" => (name, targets::tile_map),
        "pvr" => (name, targets::texture),
        "hdr" | "exr" => (name, targets::environment),
        "spine-json" | "spine-atlas" => ("json", targets::skeleton),
        "skel" => (name, targets::skeleton),
        "creator-scene" | "creator-clip" | "creator-meta" | "creator-build" => ("txt", targets::creator),
        "zip" => (name, targets::archive),
        _ => panic!("no format is named {name:?}"),
    };
    (format!("input.{extension}"), target)
}

static NAME: LazyLock<String> = LazyLock::new(|| std::env::var("FORMAT").expect("FORMAT should name a format"));
static SHOWS_OUTCOMES: LazyLock<bool> = LazyLock::new(|| std::env::var_os("SHOW").is_some());
static FORMAT: LazyLock<(String, Target)> = LazyLock::new(|| format_named(&NAME));

/// The limits are low, so an input that is still slow or large has escaped one of them.
fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.unpacked_bytes = 1 << 22;
    limits.image_side = 512;
    limits.generated_triangles = 20_000;
    limits.nodes = 2_000;
    limits
}

fuzz_target!(init: crashes::record_panics(), |input: &[u8]| {
    let (name, target) = &*FORMAT;
    crashes::keep_if_new(input, || {
        let device = Device::builder().driver(DriverType::Null).build().unwrap();
        device.timer().stop();
        device.file_system().set_limits(limits());
        // SAFETY: only the device holds these bytes, and it is dropped before they are.
        let input: &'static [u8] = unsafe { &*std::ptr::from_ref(input) };
        bundle::embed(&device.file_system(), name, input);
        let outcome = target(&device, name);
        if *SHOWS_OUTCOMES {
            println!("{:?}", outcome.as_ref().map_err(ToString::to_string));
        }
        outcome.unwrap_or_else(|error| crashes::check_error_location(&error));
    });
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutation::mutate(data, size, max_size, seed)
});
