//! The Collada and FBX samples, whole and damaged.

use super::modern_formats::pose;
use crate::support::damage::*;
use crate::support::interchange_samples::samples;
use crate::support::*;

#[test]
fn each_sample_moves_its_bone_and_its_triangle() {
    for (name, bytes) in samples() {
        for (time_ms, x) in [(0, 0.0), (250, 250.0), (5000, 1000.0)] {
            let (bone, bounds) = pose(name, &bytes, "go", time_ms);
            assert_near(bone.unwrap().w.truncate(), vec3(x, 0.0, 0.0));
            assert!((bounds.center().x - x).abs() < 1.0, "{name}: {bounds:?}");
        }
    }
}

fn count_errors(name: &str, versions: impl Iterator<Item = Vec<u8>>) -> usize {
    load_errors(&null_device().1, name, 400_000, versions).iter().flatten().count()
}

#[test]
fn a_file_that_is_cut_short_fails_with_its_place() {
    for (name, whole) in samples() {
        let loaded = whole.len() - count_errors(name, truncations(&whole));
        // A file is whole without its last line end, or the 13 zeros that end a binary one.
        assert!(loaded <= if name == "binary.fbx" { 13 } else { 1 }, "{name}: {loaded}");
    }
}

#[test]
fn a_flipped_bit_or_a_huge_count_loads_or_fails_with_its_place() {
    for (name, whole) in samples() {
        assert!(count_errors(name, bit_flips(&whole)) > bit_flips(&whole).count() / 16, "{name}");
        assert!(count_errors(name, huge_counts(&whole)) > 10, "{name}");
    }
}
