//! Each tutorial against its stored picture.

use marshlight::testing::{PictureTolerance, assert_picture};

use crate::support::*;

/// One test for each line of the tutorials' list.
macro_rules! tutorials {
    ($($(#[$condition:meta])? $module:ident { screenshot_ms: $time_ms:literal, summary: $summary:literal })*) => {
        $(
            $(#[$condition])?
            #[test]
            fn $module() {
                assert_stands_alone(stringify!($module));
                assert_draws_its_stored_picture(&stringify!($module).replace('_', "-"), $time_ms);
            }
        )*
    };
}

include!("../../demos/tutorials/list.rs");

#[test]
fn game() {
    assert_draws_its_stored_picture("game", 1500);
}

/// The README tells users to copy a tutorial, so it may use nothing of the program that it is compiled into here.
fn assert_stands_alone(module: &str) {
    let source =
        std::fs::read_to_string(format!("{}/demos/tutorials/{module}.rs", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(source.contains("\nfn main() "), "{module} has no main");
    assert!(!source.contains("crate::") && !source.contains("super::"), "{module} uses the program's code");
}

fn assert_draws_its_stored_picture(name: &str, time_ms: u64) {
    let stored = format!("tests/pictures/{name}.png");
    assert!(include_str!("../../README.md").contains(&stored), "the README's gallery lacks {name}");
    // Halving the frame evens out where different GPUs put their samples.
    let frame = frame_of(name, time_ms).resized(200, 160);
    assert_picture(&frame, format!("{}/{stored}", env!("CARGO_MANIFEST_DIR")), PictureTolerance::default());
}

fn frame_of(name: &str, time_ms: u64) -> Image {
    let folder = Folder::new();
    // The GUI's windows keep their size in pixels, and need the room.
    let size = if name == "gui" { "800x640" } else { "400x320" };
    let mut command = format!("demo {name} --size {size} --time {time_ms} --screenshot out.png");
    if let Some(preset) = capabilities_preset() {
        command += &format!(" --capabilities {preset}");
    }
    let RunOutput { status, stderr: errors, .. } = folder.run(&command);
    assert_eq!((status, &*errors), (0, ""));
    load_image(folder.path("out.png"))
}

#[test]
fn roll_repeats_every_four_seconds() {
    assert_eq!(frame_of("roll", 1250), frame_of("roll", 401_250));
    assert_ne!(frame_of("roll", 1250), frame_of("roll", 3250));
}

#[test]
fn the_refcount_story_has_the_counts_that_it_explains() {
    let story = Folder::new().run("demo refcount --size 40x32 --screenshot out.png").stdout;
    let counts: String = story.lines().filter_map(|line| line.chars().next().filter(char::is_ascii_digit)).collect();
    assert_eq!(counts, "22312141202");
    assert!(story.contains("we drop it. Destroyed: true") && story.ends_with("Objects left alive: 0\n"), "{story}");
}
