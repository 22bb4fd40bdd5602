//! Loads each input as the format that `FORMAT` names, and uses what comes of it.

#![no_main]

mod bundle;
mod faults;
mod mutation;
mod uses;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use marshlight::io::Limits;
use marshlight::prelude::*;

type Use = fn(&Device, &str) -> marshlight::Result<()>;

/// The name that the input is loaded by, and how.
fn format_named(name: &str) -> (String, Use) {
    let (extension, exercise): (_, Use) = match name {
        "mtl" => ("obj", uses::mesh),
        "shader" => ("txt", |device, _| uses::mesh(device, "maps/a.bsp")),
        "binary-x" => ("x", uses::mesh),
        "3ds" | "b3d" | "bsp" | "glb" | "gltf" | "irrmesh" | "md2" | "md3" | "ms3d" | "obj" | "ply" | "stl" | "x" => {
            (name, uses::mesh)
        }
        "irr" => (name, uses::scene),
        "plist-atlas" | "binary-plist" => ("plist", uses::atlas),
        "json-atlas" => ("json", uses::atlas),
        "animations" => ("plist", uses::animations),
        "particles" => ("plist", uses::particles),
        "fnt" | "ttf" => (name, uses::font),
        "tmx" => (name, uses::tile_map),
        "pvr" => (name, uses::texture),
        "spine-json" | "spine-atlas" => ("json", uses::skeleton),
        "skel" => (name, uses::skeleton),
        "creator-scene" | "creator-clip" | "creator-meta" | "creator-build" => ("txt", uses::creator),
        "zip" => (name, uses::archive),
        _ => panic!("no format is named {name:?}"),
    };
    (format!("input.{extension}"), exercise)
}

static NAME: LazyLock<String> = LazyLock::new(|| std::env::var("FORMAT").expect("FORMAT should name a format"));
static SHOWS_OUTCOMES: LazyLock<bool> = LazyLock::new(|| std::env::var_os("SHOW").is_some());
static FORMAT: LazyLock<(String, Use)> = LazyLock::new(|| format_named(&NAME));

/// Low, so that whatever is slow or large has got past them.
fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.unpacked_bytes, limits.image_side) = (1 << 22, 512);
    (limits.generated_triangles, limits.nodes) = (20_000, 2_000);
    limits
}

fuzz_target!(init: faults::record_panics(), |input: &[u8]| {
    let (name, exercise) = &*FORMAT;
    faults::keep_if_new(input, || {
        let device = Device::builder().driver(DriverType::Null).build().unwrap();
        device.timer().stop();
        device.file_system().set_limits(limits());
        // SAFETY: only the device holds these bytes, and it is dropped before they are.
        let input: &'static [u8] = unsafe { &*std::ptr::from_ref(input) };
        bundle::embed(&device.file_system(), name, input);
        let outcome = exercise(&device, name);
        if *SHOWS_OUTCOMES {
            println!("{:?}", outcome.as_ref().map_err(ToString::to_string));
        }
        outcome.unwrap_or_else(|error| faults::check_wording(&error));
    });
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutation::mutate(data, size, max_size, seed)
});
