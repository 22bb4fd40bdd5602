//! Collide-and-slide for ellipsoids, and the `CollisionResponse` character controller.

use crate::support::*;

const RADIUS: [f32; 3] = [0.5, 1.0, 0.5];

#[track_caller]
fn assert_about(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < 0.02, "{actual:?} is not {expected:?}");
}

fn add_block(scene: &SceneManager, low: [f32; 3], high: [f32; 3]) -> CubeNode {
    let block = scene.add_cube(1.0);
    let bounds = Aabb::new(low, high);
    block.set_position(bounds.center());
    block.set_scale(bounds.size());
    block
}

/// A body that stands at the origin on a wide floor, with its node at its feet.
struct Fixture {
    device: Handle<Device>,
    scene: Handle<SceneManager>,
    floor: CubeNode,
    node: CubeNode,
    body: Animator,
}

impl Fixture {
    fn new(set_up: impl FnOnce(CollisionResponse) -> CollisionResponse) -> Self {
        let (device, scene) = null_device();
        let floor = add_block(&scene, [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
        let node = scene.add_cube(1.0);
        let body = Animator::new(set_up(CollisionResponse::new(scene.root(), RADIUS).with_offset([0.0, -1.0, 0.0])));
        node.add_animator(&body);
        animate_at(&scene, 0);
        animate_at(&scene, 50);
        Self { device, scene, floor, node, body }
    }

    /// Returns the number of frames that ended in the air.
    fn walk(&self, velocity: [f32; 3], duration_ms: u64, frame_ms: u64) -> usize {
        let frame = |_: &u64| {
            self.node.translate(Vec3::from(velocity) * frame_ms as f32 / 1000.0);
            animate_at(&self.scene, self.device.timer().time_ms() + frame_ms);
            self.with(|body| body.is_falling())
        };
        (0..duration_ms / frame_ms).filter(frame).count()
    }

    fn with<R>(&self, access: impl FnOnce(&mut CollisionResponse) -> R) -> R {
        self.body.with_mut(access).unwrap()
    }
}

#[test]
fn a_body_slides_along_the_front_of_a_triangle_and_passes_its_back() {
    let floor = Mesh::plane([20.0, 20.0], [8, 8], [1.0, 1.0]);
    let slide =
        |y, movement: [f32; 3], fall| floor.slide(Ellipsoid::new([0.0, y, 0.0], RADIUS), movement, [0.0, fall, 0.0]);
    assert_about(slide(2.0, [3.0, -4.0, 1.0], 0.0).position, [3.0, 1.0, 1.0]);
    assert_about(slide(1.0, [7.0, 0.0, 3.0], 0.0).position, [7.0, 1.0, 3.0]);
    assert_about(slide(-2.0, [0.0, 5.0, 0.0], 0.0).position, [0.0, 3.0, 0.0]);
    let half_sunk = slide(0.4, [2.0, -5.0, 0.0], 0.0).position;
    assert!(half_sunk.x > 1.8 && half_sunk.y >= 0.4, "{half_sunk:?}");
    assert_eq!([0.0, -1.0, -3.0].map(|fall| slide(3.0, [0.0; 3], fall).is_falling), [false, true, false]);
    assert_eq!(slide(3.0, [0.0; 3], -3.0).hit.unwrap().normal, Vec3::unit_y());
    let (stopped, warnings) = with_warnings(|| slide(3.0, [f32::NAN; 3], -1.0));
    assert_eq!((stopped.position.y, warnings.len()), (3.0, 1));
}

#[test]
fn nothing_leaves_a_closed_room_at_any_speed_frame_rate_or_place() {
    let random = Randomizer::new(3);
    for round in 0..12 {
        let (_device, scene) = null_device();
        let shape = [Mesh::cube(20.0), Mesh::cone(14.0, 25.0, 3), Mesh::sphere(10.0, 8, 6)][round % 3].grab();
        let inwards = |[a, b, c]: [&Vertex; 3]| [a, c, b].map(|corner| corner.position - shape.bounds().center());
        let walls: Vec<_> = shape.buffers().iter().flat_map(|part| part.geometry().triangles()).map(inwards).collect();
        let room = scene.add_mesh(&Mesh::new([buffer_of(&walls)]));
        let middle = random.direction() * [0.0, 1e3, 1e5, 2e6][round % 4];
        room.set_transform(Transform::new(
            middle,
            random.direction() * 180.0,
            [1.0, 1.5, random.index(2) as f32 * 2.0 - 1.0],
        ));
        let radius = [(); 3].map(|()| random.range(0.4..1.5));
        let is_inside = |point| scene.cast_ray(Ray::new(middle, point), &NodeFilter::all()).is_none();

        let node = scene.add_empty();
        let mut center = middle;
        let mut heading = Vec3::zero();
        let mut touches = 0;
        node.set_position(middle);
        node.add_animator(CollisionResponse::new(&room, radius));
        animate_at(&scene, 0);
        for frame in 0..120 {
            // Pushing one way for long is what would creep through a wall.
            heading = if frame % 30 == 0 { random.direction() } else { heading };
            let movement = (heading + random.direction() * 0.3) * 10f32.powf(random.range(-2.0..3.0).powi(2) - 2.0);
            let slide = scene.slide(Ellipsoid::new(center, radius), movement, [0.0, -0.1, 0.0], &NodeFilter::all());
            (center, touches) = (slide.position, touches + usize::from(slide.hit.is_some()));
            node.translate(movement);
            animate_at(&scene, scene.timer().time_ms() + [0, 1, 4, 7, 16, 16, 33, 900][random.index(8)]);
            assert!(is_inside(center) && is_inside(node.position()), "round {round}, frame {frame}");
        }
        assert!(touches > 30, "{touches}");
    }
}

#[test]
fn it_stands_on_a_gentle_slope_and_can_neither_stand_on_nor_climb_a_steep_one() {
    let fixture = Fixture::new(|body| body);
    let ramp = fixture.scene.add_mesh(&Mesh::plane([20.0, 20.0], [10, 10], [1.0, 1.0]));
    ramp.set_transform(Transform::new([3.0, 0.0, 0.0], [0.0, 0.0, 35.0], [1.0; 3]));
    assert_eq!(fixture.walk([4.0, 0.0, 0.0], 2000, 20), 0);
    let resting = fixture.node.position();
    assert!((resting.x - 8.0).abs() < 0.05 && resting.y > 3.4, "{resting:?}");
    assert_eq!(fixture.walk([0.0; 3], 2000, 20), 0);
    assert_eq!(fixture.node.position(), resting);
    assert_eq!(fixture.walk([-4.0, 0.0, 0.0], 2000, 20), 0);

    ramp.set_rotation([0.0, 0.0, 55.0]);
    assert_eq!(fixture.walk([4.0, 0.0, 0.0], 2000, 20), 0);
    assert!(fixture.node.position().y < 0.01);
    fixture.with(|body| body.teleport(&fixture.node, [6.0, 6.0, 0.0]));
    assert!(fixture.walk([0.0; 3], 2000, 20) > 20);
    assert!(fixture.node.position().y < 0.01 && !fixture.with(|body| body.is_falling()));
}

#[test]
fn it_walks_up_and_down_stairs_at_any_frame_rate_but_not_up_a_ledge() {
    for (frame_ms, tread) in [(2, 0.7), (16, 0.3), (16, 0.7), (200, 0.4)] {
        let fixture = Fixture::new(|body| body.with_step_height(0.5));
        for step in (1..=5).map(|step| step as f32) {
            add_block(&fixture.scene, [1.0 + step * tread, 0.0, -5.0], [20.0, step * 0.45, 5.0]);
        }
        add_block(&fixture.scene, [7.0, 0.0, -5.0], [20.0, 2.25 + 0.6, 5.0]);
        assert_eq!(fixture.walk([4.0, 0.0, 0.0], 3200, frame_ms), 0);
        assert_about(fixture.node.position(), [6.54, 2.25, 0.0]);
        assert_eq!(fixture.walk([-4.0, 0.0, 0.0], 1600, frame_ms), 0);
        assert!(fixture.node.position().y < 0.01);
    }
}

#[test]
fn a_jump_is_the_same_at_any_frame_rate_and_needs_the_ground_and_room() {
    for frame_ms in [1, 8, 40, 200] {
        let fixture = Fixture::new(|body| body.with_gravity([0.0, -10.0, 0.0]).with_jump_speed(4.0));
        for height in [0.6, 0.8, 0.6] {
            fixture.with(CollisionResponse::jump);
            assert!(fixture.walk([0.0; 3], 200, frame_ms) > 0);
            assert_about(fixture.node.position(), [0.0, height, 0.0]);
        }
        fixture.walk([0.0; 3], 400, frame_ms);
        add_block(&fixture.scene, [-5.0, 2.1, -5.0], [5.0, 3.0, 5.0]);
        fixture.with(CollisionResponse::jump);
        fixture.walk([0.0; 3], 200, frame_ms);
        assert_about(fixture.node.position(), [0.0; 3]);
    }
}

#[test]
fn wedged_between_steep_slopes_it_stands() {
    let fixture = Fixture::new(|body| body);
    fixture.floor.remove();
    for degrees in [-60.0, 70.0] {
        let slope = fixture.scene.add_mesh(&Mesh::plane([20.0, 20.0], [1, 1], [1.0, 1.0]));
        slope.set_transform(Transform::new([0.3, -4.0, 0.0], [0.0, 0.0, degrees], [1.0; 3]));
    }
    fixture.walk([0.0; 3], 1500, 20);
    assert_eq!(fixture.walk([0.0; 3], 500, 20), 0);
}

#[test]
fn a_rising_floor_lifts_it() {
    let fixture = Fixture::new(|body| body);
    for _ in 0..20 {
        fixture.floor.translate([0.0, 0.1, 0.0]);
        fixture.walk([0.0; 3], 20, 20);
    }
    assert_about(fixture.node.position(), [0.0, 2.0, 0.0]);
}

#[test]
fn the_callback_hears_of_landings_and_walls_and_may_move_the_node() {
    let log = Log::new();
    let own_log = log.clone();
    let fixture = Fixture::new(|body| {
        body.with_hit_callback(move |node, hit| {
            own_log.push(hit.node.as_ref().unwrap().id());
            if hit.normal.x < 0.0 {
                node.set_position([10.0, 0.0, 0.0]);
            }
        })
    });
    add_block(&fixture.scene, [2.0, 0.0, -5.0], [3.0, 5.0, 5.0]).set_id(7);
    fixture.walk([1.0, 0.0, 0.0], 1000, 20);
    assert_eq!(log.take(), [-1]);
    fixture.walk([1.0, 0.0, 0.0], 1000, 20);
    assert_eq!(log.take(), [7, -1]);
    assert!(fixture.node.position().x > 10.0);
}

#[test]
fn it_owns_no_world_and_does_nothing_without_one() {
    assert_nothing_left_alive(|| {
        let fixture = Fixture::new(|body| body);
        fixture.with(|body| body.set_world(&fixture.floor));
        fixture.walk([1.0, 0.0, 0.0], 100, 20);
        let Fixture { device: _device, scene, floor, node, .. } = fixture;
        floor.remove();
        assert!(floor.drop());
        animate_at(&scene, 400);
        assert_about(node.position(), [0.1, 0.0, 0.0]);
    });
}

#[test]
fn a_first_person_camera_walks_level_keeps_its_heading_and_jumps() {
    let Fixture { device, scene, node, .. } = Fixture::new(|body| body);
    node.remove();
    add_block(&scene, [-9.0, 0.0, 5.0], [9.0, 9.0, 6.0]);
    let camera = scene.add_camera([0.0, 3.0, 0.0], [0.0, 13.0, 10.0]);
    camera.add_animator(FpsCamera::new(4.0));
    camera.add_animator(CollisionResponse::new(scene.root(), RADIUS).with_offset([0.0, 0.7, 0.0]));
    let run = |frames| {
        for _ in 0..frames {
            animate_at(&scene, scene.timer().time_ms() + 20);
        }
    };
    device.post_event(Event::KeyDown(Key::W));
    run(50);
    assert_about(camera.position(), [0.0, 1.7, 4.0]);
    run(50);
    device.post_event(Event::KeyDown(Key::Space));
    device.post_event(Event::KeyUp(Key::Space));
    run(10);
    assert_about(camera.position(), [0.0, 2.7, 4.5]);
    assert_about(camera.target() - camera.position(), [0.0, 10.0, 10.0]);
}

#[test]
fn a_character_controller_that_is_stepped_by_hand_climbs_a_step_and_jumps() {
    use marshlight::collision::{CharacterController, Colliders, ControllerSettings, DVec3};

    let (_device, scene) = null_device();
    add_block(&scene, [-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]);
    let stair = add_block(&scene, [2.0, 0.0, -10.0], [10.0, 0.5, 10.0]);
    let colliders = Colliders::under(scene.root(), &[]);
    let settings = ControllerSettings::new(RADIUS).with_gravity([0.0, -10.0, 0.0]);
    let mut body = CharacterController::at(DVec3::new(0.0, 1.1, 0.0));
    let walk = |body: &mut CharacterController, steps, x| {
        body.depenetrate(&colliders, &settings);
        for _ in 0..steps {
            body.step(&colliders, &settings, DVec3::new(x, 0.0, 0.0), 0.01);
        }
        body.center().map(|coordinate| coordinate as f32)
    };

    let on_stair = walk(&mut body, 200, 0.02);
    assert!(on_stair.x > 3.0 && (on_stair.y - 1.5).abs() < 0.02 && body.is_grounded(), "{on_stair:?}");
    assert_eq!(body.take_hits().last().unwrap().node.as_ref(), Some(&*stair));

    body.jump(f32::NAN);
    assert_eq!(walk(&mut body, 1, f64::INFINITY), on_stair);
    assert!(body.is_grounded());
    // After half a second, a jump at 5 units a second is at its top: 5² / (2 × 10) high.
    body.jump(5.0);
    assert_about(walk(&mut body, 50, 0.0), [on_stair.x, 2.75, 0.0]);

    let mut lost = CharacterController::at(DVec3::new(f64::NAN, f64::MAX, 0.0));
    walk(&mut lost, 2, 1.0);
    assert!(!lost.is_grounded());
}
