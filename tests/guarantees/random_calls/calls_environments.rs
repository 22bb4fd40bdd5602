//! Random calls of environments, their skies, and geometries of lines and points.

use marshlight::video::Topology;

use super::World;
use super::values::one_of;
use crate::support::*;

pub fn call(world: &World) {
    let scene = world.scene();
    let driver = world.device.video_driver();
    let panorama = || HdrImage::from_fn(world.few(), world.few(), |_, _| world.vec3().into());
    let environment = || driver.create_environment(world.text(), panorama()).ok();
    let sky = || world.node_of::<EnvironmentSky>();
    let primitives = || {
        let topology = world.among(&[Topology::Triangles, Topology::Lines, Topology::Points]);
        let vertices = world.points().into_iter().map(Vertex::new).collect();
        let geometry = Geometry::with_topology(topology, vertices, (0..world.few()).collect()).ok()?;
        Some(Mesh::new([MeshBuffer::new(&geometry, world.material())]))
    };
    one_of!(world;
        scene.set_environment(environment().as_ref()),
        scene.set_environment(driver.environment(world.text()).ok().as_ref()),
        scene.set_environment_intensity(world.number()),
        scene.set_environment_rotation(world.vec3()),
        driver.environment_cache().clear(),
        HdrImage::from_rgb(world.count(), world.count(), &[world.number(); 3]),
        HdrImage::from_directions(world.few(), |_| world.vec3().into()).pixel(world.count(), world.few()),
        world.keep(world.node().add_environment_sky()),
        sky().map(|sky| sky.set_blur(world.number())),
        sky().map(|sky| sky.set_environment(scene.environment().as_ref())),
        primitives().map(|mesh| world.keep(world.node().add_mesh(&mesh.transformed(world.matrix())))),
        primitives().map(|mesh| world.keep(world.node().add_octree(&mesh.welded(world.number())))),
    );
}
