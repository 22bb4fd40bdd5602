//! Random calls on the 3D kinds of node, meshes, and collision.

use super::World;
use super::callbacks::Hook;
use super::values::one_of;
use crate::support::*;
use marshlight::nodes::{Octree, SkyDome, VolumeLight};

pub fn call(world: &World) {
    match world.below(4) {
        0 => add_node(world),
        1 => mesh_or_query(world),
        _ => change_node(world),
    }
}

fn add_node(world: &World) {
    let node = world.node();
    one_of!(world;
        world.keep(node.add_cube(world.number())),
        world.keep(node.add_sphere_with_detail(world.number(), world.few(), world.few())),
        world.keep(node.add_mesh(&world.mesh())),
        world.keep(node.add_octree(&world.mesh())),
        world.keep(node.add_billboard(world.vec2())),
        world.keep(node.add_camera(world.vec3(), world.vec3())),
        world.keep(node.add_camera([0.0, 0.0, -40.0], [0.0; 3])),
        world.keep(node.add_light(world.vec3(), world.color(), world.number())),
        world.keep(node.add_directional_light(world.vec3(), world.color())),
        world.keep(node.add_volume_light()),
        world.keep(node.add_water_surface(&world.mesh(), Waves::new(world.number(), world.number(), world.number()))),
        world.keep(node.add_billboard_text(world.text(), &world.font(), world.number())),
        world.texture().map(|texture| world.keep(node.add_sky_box([&texture; 6]))),
        world.texture().map(|texture| world.keep(node.add_sky_dome(&texture))),
        HeightMap::from_fn(world.count(), world.count(), |_, _| world.number())
            .map(|map| world.keep(node.add_terrain(&map))),
        HeightMap::from_fn(5, 4, |x, _| x as f32).map(|map| world.keep(node.add_terrain(&map))),
        {
            let mesh = world.scene().mesh(world.path("warden.glb")).ok().filter(|_| world.flag());
            world.keep(node.add_animated_mesh(&mesh.unwrap_or_else(|| world.mesh())));
        },
        {
            let system = node.add_particle_system(emitter(world));
            system.set_max_particles(world.below(20));
            world.keep(system);
        },
    );
}

fn emitter(world: &World) -> ShapeEmitter {
    let emitter = match world.below(5) {
        0 => ShapeEmitter::cuboid(world.vec3(), world.vec3()),
        1 => ShapeEmitter::sphere(world.vec3(), world.number()),
        2 => ShapeEmitter::ring(world.vec3(), world.number(), world.number()),
        3 => ShapeEmitter::tube(world.vec3(), world.vec3(), world.number(), world.number()),
        _ => ShapeEmitter::mesh(&world.mesh()),
    };
    let emitter = emitter.with_rate(world.number(), world.number()).with_speed(world.number(), world.number());
    emitter.with_life_ms(world.count(), world.count()).with_size(world.vec2(), world.vec2()).with_spread(world.number())
}

fn change_node(world: &World) {
    one_of!(world;
        world.node_of::<Cube>().map(|cube| cube.set_size(world.number())),
        world.node_of::<Sphere>().map(|sphere| sphere.set_radius(world.number())),
        world.node_of::<Octree>().map(|octree| octree.mesh()),
        world.node_of::<Billboard>()
            .map(|typed| (typed.set_top_width(world.number()), typed.set_gradient(world.color(), world.color()))),
        world.node_of::<BillboardText>().map(|text| (text.set_text(world.text()), text.set_size(world.number()))),
        world.node_of::<SkyDome>().map(|dome| dome.edit_shape(|_| world.call_from_user_code())),
        world.node_of::<VolumeLight>().map(|light| light.edit_shaft(|_| world.call_from_user_code())),
        world.node_of::<WaterSurface>().map(|water| water.lift_at(world.number(), world.number())),
        world.node_of::<MeshInstance>().map(|typed| one_of!(world;
            typed.set_mesh(&world.mesh()),
            typed.edit_vertices(world.index(), |vertices| {
                world.call_from_user_code();
                for vertex in vertices.iter_mut().take(2) { vertex.position = world.vec3(); }
            }),
        )),
        world.node_of::<Camera>().map(|camera| one_of!(world;
            (camera.set_target(world.vec3()), camera.set_up_vector(world.vec3())),
            camera.set_perspective(world.number()),
            camera.set_orthographic(world.number()),
            (camera.set_near_and_far(world.number(), world.number()), camera.set_aspect_ratio(world.number())),
            (camera.view().ray_through(world.vec2()), camera.view().to_screen(world.vec3())),
            world.scene().set_active_camera(&camera),
            world.scene().draw_through(&camera),
        )),
        world.node_of::<Light>().map(|light| light.edit_light_data(|data| {
            let resolution = if world.flag() { 16 } else { world.few() };
            let shadows = Shadows::default().with_resolution(resolution).with_cascades(world.few());
            data.shadows = Some(if world.flag() { shadows.with_distance(world.number()) } else { shadows });
            world.call_from_user_code();
        })),
        world.node_of::<Terrain>().map(|terrain| one_of!(world;
            (terrain.set_detail(world.number()), terrain.set_texture_repeats(world.number(), world.number())),
            (terrain.height_at(world.number(), world.number()), terrain.normal_at(world.number(), world.number())),
            terrain.mesh_seen_from(world.vec3()),
        )),
        world.node_of::<AnimatedMesh>().map(|typed| one_of!(world;
            typed.play(Motion::clip(world.text()).once().with_fade_ms(world.ms())),
            typed.play(Motion::frames(world.number(), world.number())),
            (typed.set_frame(world.number()), typed.set_speed(world.number()),
                typed.set_morph_weight(world.index(), world.number())),
            typed.add_joint_follower(world.text()).map(|follower| world.keep(follower)),
            typed.drive_joint(world.text(), JointDrive::Turn(Quat::from_sv(world.number(), world.vec3()))),
            {
                let hook = Hook::new(world);
                typed.on_end(move |_| hook.fire());
            },
        )),
        world.node_of::<ParticleSystem>().map(|system| one_of!(world;
            system.set_emitter(Hook::new(world)),
            system.add_affector(Hook::new(world)),
            system.add_affector(GravityAffector::settling(world.vec3(), world.count())),
            system.add_affector(FadeAffector::new(world.color(), world.count())),
            system.add_affector(RotationAffector::new(world.vec3(), world.vec3())),
            system.add_affector(AttractionAffector::new(world.vec3(), world.number())),
            system.remove_affectors(),
            (system.burst(world.index()), system.warm_up(100), system.particle_bounds()),
            (system.set_particle_space(ParticleSpace::Local), system.set_removes_itself(true),
                system.set_emitting(world.flag())),
        )),
    );
}

fn mesh_or_query(world: &World) {
    let keep = |mesh| world.meshes.add(world, mesh);
    let filter = NodeFilter::all().with_test(|_| {
        world.call_from_user_code();
        true
    });
    one_of!(world;
        keep(Mesh::cube(world.number()).with_material(world.material())),
        keep(Mesh::plane(world.vec2(), [world.few(), world.few()], world.vec2())),
        keep(Mesh::cylinder(world.number(), world.number(), world.few())),
        keep(Mesh::cone(world.number(), world.number(), world.few())),
        keep(world.mesh().transformed(world.matrix())),
        keep(world.mesh().welded(world.number()).with_smooth_normals().with_tangents()),
        keep(world.mesh().flipped().with_flat_normals().with_planar_mapping(world.number())),
        Geometry::new(world.points().into_iter().map(Vertex::new).collect(), vec![0, 1, world.count()])
            .map(|geometry| keep(Mesh::new([MeshBuffer::new(&geometry, world.material())]))),
        world.meshes.drop_one(world),
        world.scene().add_mesh_loader(Hook::new(world)),
        world.scene().mesh(world.path("knight.atlas")),
        world.scene().mesh_cache().remove_unused(),
        world.mesh().cast_ray(Ray::new(world.vec3(), world.vec3())),
        world.mesh().slide(Ellipsoid::new(world.vec3(), world.vec3()), world.vec3(), world.vec3()),
        world.scene().cast_ray(Ray::new(world.vec3(), world.vec3()), &filter),
        world.scene().pick_by_box(Ray::new(world.vec3(), world.vec3()), &filter),
        world.scene().slide(Ellipsoid::new(world.vec3(), world.vec3()), world.vec3(), world.vec3(), &filter),
    );
}
