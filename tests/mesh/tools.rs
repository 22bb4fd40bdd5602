//! The methods that make a new mesh from an old one.

use crate::support::*;

fn mesh_of(vertices: Vec<Vertex>, indices: &[u32]) -> Handle<Mesh> {
    Mesh::new([MeshBuffer::new(&Geometry::new(vertices, indices.into()).unwrap(), unlit(Color::gray(0.5)))])
}

/// Two triangles of one size that share an edge along Z: one faces +Y, and one +X.
fn corner() -> Handle<Mesh> {
    let places = [[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [-2.0, 0.0, 0.0], [0.0, -2.0, 0.0]];
    mesh_of(places.map(Vertex::new).into(), &[0, 2, 1, 0, 1, 3])
}

fn vertices(mesh: &Mesh) -> &[Vertex] {
    mesh.buffers()[0].geometry().vertices()
}

fn corners(mesh: &Mesh) -> Vec<Vertex> {
    mesh.buffers()[0].geometry().triangles().flatten().copied().collect()
}

#[track_caller]
fn assert_normals_follow_the_winding(mesh: &Mesh) {
    for [a, b, c] in mesh.buffers()[0].geometry().triangles() {
        let facing = (b.position - a.position).cross(c.position - a.position).normalize();
        for vertex in [a, b, c] {
            assert_near(vertex.normal, facing);
        }
    }
}

#[test]
fn normals_become_flat_or_smooth() {
    let flat = corner().with_flat_normals();
    assert_normals_follow_the_winding(&flat);
    assert_eq!(flat.buffers()[0].material(), &unlit(Color::gray(0.5)));
    let smooth = corners(&flat.with_smooth_normals());
    for on_edge in [0, 2, 3, 4] {
        assert_near(smooth[on_edge].normal, vec3(1.0, 1.0, 0.0).normalize());
    }
    assert_near(smooth[5].normal, Vec3::unit_x());
}

#[test]
fn tangents_follow_u_and_split_where_the_texture_is_mirrored() {
    let vertex = |x: f32, z: f32| Vertex::new([x, 0.0, z]).with_uv([x.abs(), z]);
    let plane =
        mesh_of(vec![vertex(0.0, 0.0), vertex(0.0, 1.0), vertex(1.0, 0.0), vertex(-1.0, 0.0)], &[0, 1, 2, 0, 3, 1]);
    let mesh = plane.with_tangents();
    let tangents: Vec<[f32; 4]> = corners(&mesh).iter().map(|corner| corner.tangent.into()).collect();
    assert_eq!(tangents, [[[1.0, 0.0, 0.0, -1.0]; 3], [[-1.0, 0.0, 0.0, 1.0]; 3]].concat());
    for changed in [mesh.flipped(), mesh.transformed(Mat4::from_nonuniform_scale(-2.0, 1.0, 3.0)), mesh] {
        for Vertex { normal, tangent, .. } in vertices(&changed) {
            assert_near(normal.cross(tangent.truncate()) * tangent.w, Vec3::unit_z());
        }
    }
    for Vertex { normal, tangent, .. } in vertices(&corner().with_smooth_normals().with_tangents()) {
        assert!(normal.dot(tangent.truncate()).abs() < 1e-6 && (tangent.truncate().magnitude() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn tangents_of_a_wide_fan_all_follow_u() {
    let rim = (0..=2000).map(|step| (step as f32 / 2000.0 * std::f32::consts::TAU).sin_cos());
    let fan = [(0.0, 0.0)].into_iter().chain(rim).map(|(x, z)| Vertex::new([x, 0.0, z]).with_uv([z, x]));
    let indices: Vec<u32> = (1..=2000).flat_map(|step| [0, step, step + 1]).collect();
    for corner in corners(&mesh_of(fan.collect(), &indices).with_tangents()) {
        assert!((corner.tangent - Vec3::unit_z().extend(1.0)).magnitude() < 1e-2, "{corner:?}");
    }
}

#[test]
fn tangents_have_unit_length_whatever_the_numbers() {
    let numbers = [0.0, -0.0, 1.0, -1.0, 1e-40, 1e-20, 1e20, f32::MAX, f32::MIN, 1.0 + f32::EPSILON];
    let mut state = 1_u32;
    let mut below = move |limit: u32| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) % limit
    };
    for kinds in (2..=10).cycle().take(200) {
        let mut number = || numbers[below(kinds) as usize];
        let soup = (0..12).map(|_| {
            let vertex = Vertex::new([number(), number(), number()]);
            vertex.with_normal([number(), number(), number()]).with_uv([number(), number()])
        });
        let soup = soup.collect();
        let indices: Vec<u32> = (0..90).map(|_| below(12)).collect();
        for Vertex { tangent, .. } in corners(&mesh_of(soup, &indices).with_tangents()) {
            assert!((tangent.truncate().magnitude() - 1.0).abs() < 1e-4 && tangent.w.abs() == 1.0, "{tangent:?}");
        }
    }
}

#[test]
fn normals_and_winding_agree_after_shearing_mirroring_and_flipping() {
    let flat = corner().with_flat_normals();
    for x in [3.0, -3.0] {
        let matrix = Mat4::from_translation(vec3(1.0, 2.0, 3.0))
            * Mat4::from_nonuniform_scale(x, 1.0, 0.5)
            * Mat4::from_angle_z(Deg(30.0));
        let mesh = flat.transformed(matrix);
        assert_normals_follow_the_winding(&mesh);
        assert_near(vertices(&mesh)[2].position, [1.0, 2.0, 4.0]);
        assert!(vertices(&mesh)[0].normal.y > 0.0);
    }
    assert_normals_follow_the_winding(&flat.flipped());
    assert_near(vertices(&flat.flipped())[0].normal, -Vec3::unit_y());
}

#[test]
fn welding_joins_what_is_near_and_alike() {
    assert_eq!(vertices(&corner().with_flat_normals().welded(0.1)).len(), 6);
    assert_eq!(vertices(&corner().with_flat_normals().with_smooth_normals().welded(0.0)).len(), 4);
    for step in -20..20 {
        let x = step as f32 * 0.013;
        let places = [[x, 0.0, 0.0], [0.0, 5.0, 0.0], [5.0, 0.0, 0.0], [x + 0.06, -0.06, 0.0], [0.0, -5.0, 0.0]];
        let mesh = mesh_of(places.map(Vertex::new).into(), &[0, 1, 2, 3, 2, 4, 0, 3, 1]);
        let counts =
            [0.08, 0.09].map(|tolerance| mesh.welded(tolerance)).map(|it| (vertices(&it).len(), it.triangle_count()));
        assert_eq!(counts, [(5, 3), (4, 2)]);
    }
}

#[test]
fn planar_mapping_projects_each_triangle_along_its_own_axis() {
    let uvs: Vec<[f32; 2]> = corners(&corner().with_planar_mapping(0.5)).iter().map(|it| it.uv.into()).collect();
    assert_eq!(uvs, [[0.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]);
    let raised = corners(&corner().transformed(Mat4::from_translation(vec3(2.0, 4.0, 0.0))).with_planar_mapping(0.5));
    assert_eq!((raised[0].uv, raised[3].uv), (vec2(1.0, 0.0), vec2(2.0, 0.0)));
}

#[test]
fn numbers_that_are_not_finite_warn_and_change_nothing() {
    let mesh = corner();
    let (made, warnings) = with_warnings(|| {
        [mesh.transformed(Mat4::from_scale(f32::MAX)), mesh.welded(f32::NAN), mesh.with_planar_mapping(f32::INFINITY)]
    });
    assert!(warnings.len() == 3 && made.iter().all(|made| corners(made) == corners(&mesh)), "{warnings:?}");
}

#[test]
fn absurd_arguments_leave_every_number_finite() {
    let is_finite = |vertex: &Vertex| {
        let Vertex { position, normal, uv, second_uv, tangent, color, .. } = *vertex;
        let vectors = [position.extend(0.0), normal.extend(0.0), uv.extend(second_uv.x).extend(second_uv.y), tangent];
        vectors.map(Into::<[f32; 4]>::into).as_flattened().iter().chain(&[color.r, color.a]).all(|it| it.is_finite())
    };
    for number in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-42, 0.0] {
        let odd = Vertex::new([0.0; 3]).with_normal([number; 3]).with_uv([number; 2]).with_color(Color::gray(number));
        let wide = mesh_of(vec![odd, Vertex::new([3e38, 0.0, 0.0]), Vertex::new([-3e38, 3e38, 0.0])], &[0, 1, 2]);
        assert!(wide.buffers()[0].geometry().with_vertices(vec![odd; 3]).unwrap().vertices().iter().all(is_finite));
        for mesh in [corner(), wide] {
            let made = [
                mesh.transformed(Mat4::from_scale(number)),
                mesh.welded(number),
                mesh.with_planar_mapping(number).with_tangents(),
                mesh.with_smooth_normals(),
                mesh.with_flat_normals().flipped(),
                mesh,
            ];
            assert!(made.iter().all(|mesh| vertices(mesh).iter().all(is_finite)), "{number}");
        }
    }
}
