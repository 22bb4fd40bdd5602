//! Parents and children: move a planet, and its moon and rings come along. Drag to circle; the wheel zooms.

use std::f32::consts::TAU;

use marshlight::prelude::*;

struct Planet {
    map: &'static str,
    radius: f32,
    distance: f32,
    year_ms: u64,
    /// The part of a year that has passed at the start.
    season: f32,
}

const PLANETS: [Planet; 3] = [
    Planet { map: "media/desert_planet.jpg", radius: 2.2, distance: 17.0, year_ms: 14_000, season: 0.35 },
    Planet { map: "media/earth.jpg", radius: 3.6, distance: 30.0, year_ms: 32_000, season: 0.02 },
    Planet { map: "media/gas_giant.jpg", radius: 6.0, distance: 50.0, year_ms: 70_000, season: 0.35 },
];

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Solar system").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let lit = |path| driver.texture(path).map(|texture| Material::lit().with_texture(&texture));
    let unlit = |path| driver.texture(path).map(|texture| Material::unlit().with_texture(&texture));

    scene.add_sphere(1500.0).set_material(unlit("media/stars.jpg")?.with_culling(Culling::Front));
    scene.add_sphere(7.0).set_material(unlit("media/sun.jpg")?);
    let corona = scene.add_billboard([52.0, 52.0]);
    corona.set_material(unlit("media/glow.png")?.with_type(MaterialType::Additive));
    corona.set_tint(Color::rgb(1.0, 0.62, 0.25));
    scene.add_light([0.0; 3], Color::rgb(1.0, 0.96, 0.88), 55.0);
    scene.set_ambient_light(Color::gray(0.2));

    // Each planet is two nodes. An empty one goes round the sun, and its child, the globe, spins. Moons and rings hang
    // on the empty one, so they travel with the planet but do not spin with it.
    let mut carriers = Vec::new();
    for planet in &PLANETS {
        let carrier = scene.add_empty();
        let globe = scene.add_sphere(planet.radius);
        carrier.add_animator(
            FlyCircle::new([0.0; 3], planet.distance).with_lap_ms(planet.year_ms).with_start(planet.season),
        );
        carrier.add_child(&globe)?;
        globe.set_material(lit(planet.map)?);
        globe.add_animator(Rotation::new([0.0, 40.0, 0.0]));
        carriers.push(carrier);
    }

    // A position is relative to the parent, so this circle is around the Earth, wherever that is.
    let moon = scene.add_sphere(1.0);
    moon.set_material(lit("media/moon.jpg")?);
    moon.add_animator(FlyCircle::new([0.0; 3], 6.5).with_lap_ms(4000));
    carriers[1].add_child(&moon)?;

    // A rotation is relative too: tilting the carrier tilts the globe and its rings together.
    let rings = scene.add_mesh(&Mesh::plane([27.0, 27.0], [1, 1], [1.0, 1.0]));
    rings.set_material(unlit("media/rings.png")?.with_type(MaterialType::Alpha).with_culling(Culling::None));
    carriers[2].add_child(&rings)?;
    carriers[2].set_rotation([-6.0, 0.0, 20.0]);

    let camera = scene.add_camera([0.0, 34.0, -78.0], [0.0, -3.0, 0.0]);
    camera.set_perspective(50.0);
    camera.add_animator(OrbitCamera::new().with_distance_limits(12.0, 400.0));

    while device.next_frame().await {
        driver.begin_scene(Color::BLACK)?;
        for planet in &PLANETS {
            draw_orbit(&driver, planet.distance);
        }
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: give the moon a moon of its own.
}

fn draw_orbit(driver: &VideoDriver, radius: f32) {
    let point = |step: u8| {
        let (sin, cos) = (f32::from(step) / 128.0 * TAU).sin_cos();
        vec3(cos, 0.0, sin) * radius
    };
    for step in 0..128 {
        driver.draw_line(point(step), point(step + 1), Color::rgb8(58, 68, 100));
    }
}
