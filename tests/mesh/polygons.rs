//! Faces of more than three corners, in each format that has them.

use std::f32::consts::TAU;

use crate::support::meshes::*;
use crate::support::*;

const FORMATS: [&str; 4] = ["obj", "ply", "stl", "x"];

/// A file of one polygon. `outline` has its corners in the engine's space, clockwise as seen from the front.
fn file_of(format: &str, outline: &[[f32; 3]]) -> String {
    let count = outline.len();
    let lines = |line: fn([f32; 3]) -> String| outline.iter().copied().map(line).collect::<String>();
    // Mirrored formats list the corners the other way round, from the same first one.
    let reversed = || (0..count).map(|corner| (count - corner) % count);
    let numbers = |first: usize| reversed().map(|corner| format!(" {}", first + corner)).collect::<String>();
    match format {
        "obj" => format!("{}f{}\n", lines(|[x, y, z]| format!("v {:e} {y:e} {z:e}\n", -x)), numbers(1)),
        "ply" => format!(
            "ply\nformat ascii 1.0\nelement vertex {count}\nproperty float x\nproperty float y\nproperty float z\n\
             element face 1\nproperty list int int vertex_indices\nend_header\n{}{count}{}\n",
            lines(|[x, y, z]| format!("{x:e} {z:e} {y:e}\n")),
            numbers(0)
        ),
        "stl" => {
            let corners = reversed().map(|at| outline[at]).map(|[x, y, z]| format!("vertex {:e} {y:e} {z:e}\n", -x));
            format!("solid\nfacet normal 0 0 0\nouter loop\n{}endloop\nendfacet\nendsolid", corners.collect::<String>())
        }
        _ => format!(
            "xof 0303txt 0032\nMesh {{ {count}; {} 1; {count}; {} }}",
            lines(|[x, y, z]| format!("{x:e};{y:e};{z:e};,\n")),
            (0..count).map(|corner| format!("{corner},")).collect::<String>()
        ),
    }
}

fn areas_of(format: &str, outline: &[[f32; 3]]) -> Vec<Vec3> {
    areas(&load(&format!("a.{format}"), file_of(format, outline)))
}

#[test]
fn a_concave_face_covers_only_itself_from_any_corner_and_in_any_plane() {
    let dart: &[[i8; 2]] = &[[0, 0], [4, 2], [0, 4], [1, 2]];
    // The polygon has collinear corners, and one corner that is repeated.
    let cup: &[[i8; 2]] = &[[0, 0], [1, 0], [3, 0], [3, 3], [2, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3], [0, 2]];
    // A bridge leads from the polygon's outline to its hole.
    let frame: &[[i8; 2]] = &[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    let planes =
        [[Vec3::unit_x(), Vec3::unit_y()], [Vec3::unit_z(), Vec3::unit_y()], [vec3(0.6, 0.0, 0.8), -Vec3::unit_y()]];
    for (shape, area) in [(dart, 6.0), (cup, 7.0), (frame, 8.0)] {
        for first in 0..shape.len() {
            let [across, up] = planes[first % planes.len()];
            let places = shape.iter().map(|&[u, v]| (across * f32::from(u) + up * f32::from(v)).into());
            let mut outline: Vec<[f32; 3]> = places.collect();
            outline.rotate_left(first);
            for format in FORMATS {
                let facings: Vec<f32> = areas_of(format, &outline).iter().map(|it| it.dot(across.cross(up))).collect();
                assert_eq!(facings.len(), shape.len() - 2, "{format}");
                assert!(facings.iter().all(|&facing| facing > -1e-5), "{format}, {outline:?}: {facings:?}");
                assert!((facings.iter().sum::<f32>() - area).abs() < 1e-4, "{format}, {outline:?}: {facings:?}");
            }
        }
    }
}

#[test]
fn a_convex_face_is_a_fan_even_when_it_is_bent() {
    let outline = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.5], [3.0, 1.0, 0.0], [2.0, 2.0, 0.5], [0.0, 2.0, 0.0]];
    for format in FORMATS {
        let corners = corners(&load(&format!("a.{format}"), file_of(format, &outline)));
        assert_eq!(corners.iter().filter(|corner| corner.position == Vec3::zero()).count(), 3, "{format}");
    }
}

#[test]
fn a_face_of_any_corners_gives_two_triangles_fewer() {
    let coordinates = [0.0, 1.0, -1.0, 2.0, 1e-40, 3e38, -3e38];
    let mut seed = 1_u32;
    let mut next = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) as usize
    };
    for round in 0..200 {
        let count = 4 + round % 60;
        let choices = 1 + round % coordinates.len();
        let outline: Vec<[f32; 3]> = (0..count).map(|_| [(); 3].map(|()| coordinates[next() % choices])).collect();
        assert_eq!(areas_of("obj", &outline).len(), count - 2, "{outline:?}");
    }
}

#[test]
fn a_large_concave_face_is_cut_and_an_absurd_one_is_a_fan_with_a_warning() {
    let star = |count: usize| -> Vec<[f32; 3]> {
        let corner = |index: usize| {
            let radius = [100.0, 50.0][index % 2];
            let angle = index as f32 / count as f32 * TAU;
            [radius * angle.cos(), radius * angle.sin(), 0.0]
        };
        (0..count).map(corner).collect()
    };
    let area: f32 = areas_of("obj", &star(1000)).iter().map(|area| area.magnitude()).sum();
    assert!((area - 1000.0 * 100.0 * 50.0 * (TAU / 1000.0).sin() / 2.0).abs() < 1.0, "{area}");

    let (mesh, warnings) = load_in(&Folder::new(), "a.obj", file_of("obj", &star(13_000)));
    assert_eq!(mesh.triangle_count(), 12_998);
    assert!(left_out(&warnings, "a.obj").contains("too many corners"));
}

#[test]
fn a_large_face_that_crosses_itself_is_a_fan_but_one_with_a_hole_is_cut() {
    let circle = |radius: f32, turn: f32, middle: f32| {
        let angles = (0..=2000).map(move |index| (index % 2000) as f32 / 2000.0 * turn);
        angles.map(move |angle| [middle + radius * angle.cos(), radius.abs() * angle.sin(), 0.0])
    };
    let ring: Vec<[f32; 3]> = circle(2.0, TAU, 0.0).chain(circle(1.0, -TAU, 0.0)).collect();
    let (mesh, warnings) = load_in(&Folder::new(), "a.obj", file_of("obj", &ring));
    let area: f32 = areas(&mesh).iter().map(|area| area.magnitude()).sum();
    assert!((area - 1.5 * TAU).abs() < 0.01 && warnings.is_empty(), "{area}, {warnings:?}");

    let figure_of_eight: Vec<[f32; 3]> = circle(2.0, TAU, -2.0).chain(circle(-1.0, TAU, 1.0)).collect();
    let (mesh, warnings) = load_in(&Folder::new(), "a.obj", file_of("obj", &figure_of_eight));
    assert_eq!(mesh.triangle_count(), 4000);
    assert!(left_out(&warnings, "a.obj").contains("cross themselves"));
}
