//! Lines and points: drawing them, loading them, and what the rest of the engine makes of them.

use marshlight::io::File;
use marshlight::mesh::{Binding, IMeshLoader, Influence, JointData, MeshData, MeshPart};
use marshlight::video::{Capabilities, Topology};

use crate::support::meshes::{left_out, load, load_in};
use crate::support::*;

const PRESETS: [Capabilities; 2] = [Capabilities::GPU, Capabilities::SOFTWARE];

/// The ends of a line over 8 pixels of a `gl_device`.
fn ends() -> Vec<Vertex> {
    vec![Vertex::new([0.25, 0.5]), Vertex::new([8.25, 0.5])]
}

/// That line, and a point at each of its ends 4 pixels higher.
fn line_and_points() -> Result<Handle<Mesh>> {
    let raised = ends().into_iter().map(|end| Vertex::new(end.position + vec3(0.0, 4.0, 0.0))).collect();
    let geometries = [Geometry::lines(ends(), vec![0, 1])?, Geometry::points(raised)?];
    Ok(Mesh::new(geometries.map(|geometry| MeshBuffer::new(&geometry, Material::unlit()))))
}

fn lit_pixels(device: &Device) -> usize {
    screenshot(device).rgba().chunks(4).filter(|pixel| pixel[0] > 0).count()
}

#[test]
fn lines_and_points_are_one_pixel_wide_alone_or_instanced_and_are_culled() -> Result<()> {
    for capabilities in PRESETS {
        let (device, scene) = gl_device();
        device.video_driver().set_capabilities(capabilities);
        let mesh = line_and_points()?;
        scene.add_mesh(&mesh);
        assert_eq!([(3, 0), (8, 4), (3, 4)].map(|(x, y)| color_at(&device, x, y)[0]), [255, 255, 0]);
        assert_eq!(lit_pixels(&device), 10);
        let in_view_before = scene.stats().nodes_in_view;
        for y in [10.0, 20.0, 500.0] {
            scene.add_mesh(&mesh).set_position([0.0, y, 0.0]);
        }
        assert_eq!(lit_pixels(&device), 30);
        assert_eq!(scene.stats().nodes_in_view, in_view_before + 2);
        assert_eq!(device.video_driver().frame_stats().triangles, 0);
    }
    Ok(())
}

/// Loads the line, bound to a joint that rests 10 units up.
struct SkinnedLine;

impl IMeshLoader for SkinnedLine {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "line"
    }

    fn load(&self, _: &File, _: &FileSystem) -> Result<MeshData> {
        let mut part = MeshPart::new(ends(), vec![0, 1]);
        part.topology = Topology::Lines;
        part.influences = (0..2).map(|vertex| Influence::new(vertex, 0, 1.0)).collect();
        let mut data = MeshData::default();
        data.parts.push(part);
        data.rig.joints.push(JointData::new("joint".to_owned(), None, Mat4::from_translation(vec3(0.0, 10.0, 0.0))));
        data.rig.bindings.push(Binding::new(0, Mat4::identity()));
        Ok(data)
    }
}

#[test]
fn skinned_lines_and_plain_points_are_drawn_and_stored_in_scenes() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    scene.add_mesh_loader(SkinnedLine);
    let skinned = scene.mesh(folder.write("a.line", ""))?;
    scene.add_animated_mesh(&skinned).set_material(Material::unlit());
    scene.add_mesh(&line_and_points()?);
    for capabilities in PRESETS {
        device.video_driver().set_capabilities(capabilities);
        assert_eq!((color_at(&device, 3, 10), lit_pixels(&device)), ([255; 3], 18));
    }
    std::fs::remove_file(folder.path("a.line"))?;
    scene.save_scene(folder.path("a.irr"))?;
    let (other_device, other_scene) = gl_device();
    other_scene.load_scene(folder.path("a.irr"))?;
    assert!(screenshot(&other_device) == screenshot(&device));
    Ok(())
}

#[test]
fn rays_miss_lines_and_points_and_mesh_tools_and_octrees_keep_them() -> Result<()> {
    let mesh = line_and_points()?;
    assert_eq!((mesh.triangle_count(), mesh.bounds()), (0, Aabb::new([0.25, 0.5, 0.0], [8.25, 4.5, 0.0])));
    let edited = mesh.with_flat_normals().with_smooth_normals().with_tangents().welded(100.0).flipped();
    let mirrored = edited.with_planar_mapping(1.0).transformed(Mat4::from_nonuniform_scale(-1.0, 1.0, 1.0));
    assert_eq!(mirrored.bounds(), Aabb::new([-8.25, 0.5, 0.0], [-0.25, 4.5, 0.0]));

    let (device, scene) = gl_device();
    let floor = Mesh::plane([1.0, 1.0], [40, 40], [1.0, 1.0]).with_material(unlit(Color::BLACK));
    let level = Mesh::new(edited.buffers().iter().chain(floor.buffers()).cloned());
    scene.add_octree(&level);
    assert_eq!(lit_pixels(&device), 10);
    assert!(scene.cast_ray(Ray::new([4.0, 0.5, -10.0], [4.0, 0.5, 10.0]), &NodeFilter::all()).is_none());

    let error = Geometry::lines(ends(), vec![0, 1, 0]).unwrap_err();
    assert_eq!(error.cause(), "3 indices are not a whole number of lines");
    Ok(())
}

fn primitives_of(buffer: &MeshBuffer) -> (Topology, Vec<f32>, bool) {
    let geometry = buffer.geometry();
    let heights = geometry.primitive_indices().iter().map(|&index| geometry.vertices()[index as usize].position.y);
    (geometry.topology(), heights.collect(), buffer.material().lighting)
}

#[test]
fn an_objs_lines_and_points_are_unlit_buffers_after_its_faces() {
    let text = "v 0 1 0\nv 1 2 0\nv 0 3 1\nl 1/1 2 -1\nf 1 2 3\np 3 1\nf 1 2 3\nl 1 9\n";
    let (mesh, warnings) = load_in(&Folder::new(), "a.obj", text);
    let expected = [
        (Topology::Triangles, vec![3.0, 2.0, 1.0, 3.0, 2.0, 1.0], true),
        (Topology::Lines, vec![1.0, 2.0, 2.0, 3.0], false),
        (Topology::Points, vec![3.0, 1.0], false),
    ];
    assert_eq!(mesh.buffers().iter().map(primitives_of).collect::<Vec<_>>(), expected);
    assert_eq!(left_out(&warnings, "a.obj"), "lines or points whose vertices are not there");
}

#[test]
fn a_ply_with_no_faces_is_a_point_cloud() {
    let header = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n";
    let mesh = load("a.ply", format!("{header}end_header\n0 0 1\n0 0 2\n"));
    assert_eq!(primitives_of(&mesh.buffers()[0]), (Topology::Points, vec![1.0, 2.0], false));
}
