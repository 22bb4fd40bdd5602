//! A `CollisionResponse` on ground that moves, and what it tells about its ground and its velocity.

use crate::support::*;

#[track_caller]
fn assert_about(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < 0.02, "{actual:?} is not {expected:?}");
}

/// A body with its node at its feet, at (2, 0, 0) on the deck of a ship whose origin is at the origin.
struct Ride {
    _device: Handle<Device>,
    scene: Handle<SceneManager>,
    ship: SceneNode,
    deck: MeshNode,
    node: SceneNode,
    body: Animator,
    frame_ms: u64,
}

impl Ride {
    /// A ride for both orders in the tree, at several frame rates.
    fn each() -> impl Iterator<Item = Self> {
        [true, false].into_iter().flat_map(|is_first| [2, 16, 125].map(|frame_ms| Self::new(is_first, frame_ms)))
    }

    fn new(is_body_first: bool, frame_ms: u64) -> Self {
        let (device, scene) = null_device();
        let [first, second] = [(); 2].map(|()| scene.add_empty());
        let (node, ship) = if is_body_first { (first, second) } else { (second, first) };
        let deck = ship.add_mesh(&Mesh::plane([8.0, 8.0], [1, 1], [1.0, 1.0]));
        node.set_position([2.0, 0.01, 0.0]);
        let body = CollisionResponse::new(scene.root(), [0.5, 1.0, 0.5]).with_offset([0.0, -1.0, 0.0]);
        let body = Animator::new(body.with_gravity([0.0, -10.0, 0.0]).with_jump_speed(4.0));
        node.add_animator(&body);
        animate_at(&scene, 100);
        Self { _device: device, scene, ship, deck, node, body, frame_ms }
    }

    fn sail(&self, velocity: [f32; 3]) {
        self.ship.add_animator(FlyStraight::new([0.0; 3], Vec3::from(velocity) * 10.0, 10_000));
    }

    fn run(&self, duration_ms: u64) {
        let end_ms = self.scene.timer().time_ms() + duration_ms;
        while self.scene.timer().time_ms() < end_ms {
            animate_at(&self.scene, (self.scene.timer().time_ms() + self.frame_ms).min(end_ms));
        }
    }

    fn with<R>(&self, access: impl FnOnce(&mut CollisionResponse) -> R) -> R {
        self.body.with_mut(access).unwrap()
    }
}

#[test]
fn a_platform_carries_a_body_in_any_direction_with_no_lag() {
    for velocity in [[12.0, 0.0, -5.0], [0.0, 20.0, 0.0], [3.0, -20.0, 0.0]] {
        for ride in Ride::each() {
            // A railing that moves with the deck must not sweep the body off.
            ride.ship.add_cube(1.0).set_position([0.9, 1.0, 0.0]);
            ride.sail(velocity);
            ride.run(1000);
            assert_about(ride.node.position() - vec3(2.0, 0.0, 0.0), velocity);
            assert_about(ride.with(|body| body.velocity(&ride.node)), velocity);
            assert_about(ride.with(|body| body.ground_velocity(&ride.node)), velocity);
            let ground = ride.with(|body| body.ground(&ride.node)).unwrap();
            assert_eq!((ground.node.as_ref(), ground.normal), (Some(&*ride.deck), Vec3::unit_y()));
            assert_about(ground.point, ride.node.position().into());

            ride.ship.remove_animators();
            ride.run(200);
            assert_about(ride.with(|body| body.velocity(&ride.node)), [0.0; 3]);
        }
    }
}

#[test]
fn a_turntable_carries_a_body_round_and_turns_it() {
    for ride in Ride::each() {
        ride.ship.add_animator(Rotation::new([0.0, 90.0, 0.0]));
        ride.run(1000);
        assert_about(ride.node.position(), [0.0, 0.0, -2.0]);
        assert_about(ride.node.orientation() * Vec3::unit_z(), [1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_turntable_turns_the_view_of_a_first_person_camera() {
    let ride = Ride::new(true, 20);
    let camera = ride.scene.add_camera([-2.0, 1.01, 0.0], [-2.0, 1.01, 5.0]);
    camera.add_animator(FpsCamera::new(1.0));
    camera.add_animator(CollisionResponse::new(&ride.ship, [0.5, 1.0, 0.5]));
    ride.run(100);
    ride.ship.add_animator(Rotation::new([0.0, 90.0, 0.0]));
    ride.run(1000);
    assert_about(camera.view().forward(), [1.0, 0.0, 0.0]);
}

#[test]
fn a_body_walks_on_a_platform_and_a_jump_lands_where_it_began() {
    for ride in Ride::each() {
        ride.sail([0.0, 0.0, 8.0]);
        ride.node.add_animator(Action::move_by(500, [-1.0, 0.0, 0.0]));
        ride.run(250);
        ride.run(500);
        assert_about(ride.node.position(), [1.0, 0.0, 6.0]);
        ride.with(CollisionResponse::jump);
        ride.run(250);
        assert_eq!(ride.with(|body| body.ground(&ride.node)), None);
        let velocity = ride.with(|body| body.velocity(&ride.node));
        assert!(velocity.distance(vec3(0.0, 1.5, 8.0)) < 0.06, "{velocity:?}");
        ride.run(1000);
        assert_about(ride.node.position(), [1.0, 0.0, 16.0]);
    }
}

#[test]
fn a_jump_leaves_a_turntable_along_the_tangent_at_any_frame_rate() {
    for is_over_turntable in [false, true] {
        for ride in Ride::each() {
            ride.ship.add_animator(Rotation::new([0.0, 90.0, 0.0]));
            ride.run(1000);
            ride.with(CollisionResponse::jump);
            ride.run(250);
            if !is_over_turntable {
                ride.scene.root().add_child(&ride.deck).unwrap();
            }
            ride.run(750);
            // The jump starts at (0, 0, -2) with pi units a second along -X, and takes 0.8 seconds.
            let landing = vec3(-0.8 * std::f32::consts::PI, 0.0, -2.0);
            let (sin, cos) = if is_over_turntable { 18f32.to_radians().sin_cos() } else { (0.0, 1.0) };
            let expected = vec3(landing.x * cos + landing.z * sin, 0.0, landing.z * cos - landing.x * sin);
            let position = ride.node.position();
            assert!(position.distance(expected) < 0.04, "{} ms: {position:?} is not {expected:?}", ride.frame_ms);
        }
    }
}

#[test]
fn a_body_that_walks_off_a_platform_keeps_pace_with_it() {
    for ride in Ride::each() {
        ride.sail([0.0, 0.0, 8.0]);
        for _ in 0..1000 / ride.frame_ms {
            ride.node.translate([0.004 * ride.frame_ms as f32, 0.0, 0.0]);
            ride.run(ride.frame_ms);
        }
        assert!(ride.with(|body| body.is_falling()));
        let lag = ride.ship.position().z - ride.node.position().z;
        assert!(lag.abs() < 0.02, "{} ms: {lag}", ride.frame_ms);
    }
}

#[test]
fn a_child_of_the_platform_is_not_carried_twice() {
    let ride = Ride::new(false, 16);
    ride.ship.add_child(&ride.node).unwrap();
    ride.sail([6.0, 2.0, 0.0]);
    ride.ship.add_animator(Rotation::new([0.0, 90.0, 0.0]));
    ride.run(1000);
    assert_about(ride.node.position(), [2.0, 0.0, 0.0]);
    assert_about(ride.node.rotation(), [0.0; 3]);
    ride.with(CollisionResponse::jump);
    ride.run(300);
    assert!(ride.node.position().y > 0.1 && (ride.node.position().x - 2.0).abs() < 0.02);
}

#[test]
fn a_wall_stops_a_carried_body_and_a_removed_platform_drops_it() {
    for ride in Ride::each() {
        ride.scene.add_cube(2.0).set_position([4.5, 1.0, 0.0]);
        ride.sail([2.0, 0.0, 0.0]);
        ride.run(1000);
        assert_about(ride.node.position(), [3.0, 0.0, 0.0]);
        ride.ship.remove_animators();
        ride.run(250);
        ride.deck.remove();
        ride.run(250);
        assert!(ride.with(|body| body.is_falling()) && (ride.node.position().x - 3.0).abs() < 0.02);
    }
}

#[test]
fn the_velocity_is_what_a_wall_leaves_of_the_desired_one() {
    let ride = Ride::new(true, 16);
    ride.scene.add_cube(4.0).set_position([4.6, 2.0, 0.0]);
    for _ in 0..20 {
        ride.node.translate([0.032, 0.0, 0.048]);
        ride.run(16);
    }
    assert_about(ride.with(|body| body.velocity(&ride.node)), [0.0, 0.0, 3.0]);
}

#[test]
fn a_sphere_cast_stops_a_radius_short_of_a_wall() {
    let (_device, scene) = null_device();
    scene.add_cube(2.0);
    let cast = |y| scene.cast_sphere(Ray::new([0.0, y, -10.0], [0.0, y, 10.0]), 0.5, &NodeFilter::all());
    assert_eq!(cast(0.0).map(|hit| (hit.distance, hit.point)), Some((8.5, vec3(0.0, 0.0, -1.0))));
    // Passing 0.3 above the edge, the sphere touches it from 0.4 away.
    assert!((cast(1.3).unwrap().distance - 8.6).abs() < 1e-4);
    assert_eq!(cast(1.6), None);
}
