//! Each tutorial against its stored picture.

use marshlight::testing::{PictureTolerance, assert_picture};

use crate::support::*;

const TIMES_MS: &[(&str, u64)] = &[
    ("hello", 500),
    ("movement", 1500),
    ("roll", 1250),
    ("refcount", 8000),
    ("custom-node", 1000),
    ("solar-system", 1500),
    ("lights", 500),
    ("terrain", 500),
    ("effects", 500),
    ("save-load", 500),
    #[cfg(feature = "egui-0-33")]
    ("gui", 500),
    ("swarm", 32),
    ("characters", 1000),
    ("collision", 1000),
    ("shaders", 1000),
    ("render-target", 1000),
    ("split-screen", 1000),
    ("sprites", 1500),
    ("actions", 1500),
    ("scenes", 1500),
    ("events", 1500),
    ("labels", 1500),
    ("tile-map", 1500),
    ("hud", 1500),
    ("dress-up", 1360),
    ("prefabs", 1500),
    ("game", 1500),
];

fn frame_of(name: &str, time_ms: u64) -> Image {
    let folder = Folder::new();
    // The GUI's windows keep their size in pixels, and need the room.
    let size = if name == "gui" { "800x640" } else { "400x320" };
    let (status, _, errors) = folder.run(&format!("demo {name} --size {size} --time {time_ms} --screenshot out.png"));
    assert_eq!((status, &*errors), (0, ""));
    load_picture(folder.path("out.png"))
}

#[test]
fn every_tutorial_draws_its_stored_picture() {
    let listed = Folder::new().run("demo --list").1;
    assert_eq!(
        listed.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(),
        TIMES_MS.iter().map(|entry| entry.0).collect::<Vec<_>>()
    );
    for &(name, time_ms) in TIMES_MS {
        // Halving it evens out where different GPUs put their samples.
        let stored = format!("{}/tests/pictures/{name}.png", env!("CARGO_MANIFEST_DIR"));
        assert_picture(&frame_of(name, time_ms).resized(200, 160), stored, PictureTolerance::default());
    }
}

#[test]
fn roll_repeats_every_four_seconds() {
    assert_eq!(frame_of("roll", 1250), frame_of("roll", 401_250));
    assert_ne!(frame_of("roll", 1250), frame_of("roll", 3250));
}

#[test]
fn the_refcount_story_has_the_counts_that_it_explains() {
    let story = Folder::new().run("demo refcount --size 40x32 --screenshot out.png").1;
    let counts: String = story.lines().filter_map(|line| line.chars().next().filter(char::is_ascii_digit)).collect();
    assert_eq!(counts, "22312141202");
    assert!(story.contains("we drop it. Destroyed: true") && story.ends_with("Objects left alive: 0\n"), "{story}");
}
