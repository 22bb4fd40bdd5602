//! Combinators: one small animator, used plain, weighted, additive, time-warped and as an action. Space fades a weight.

use std::f32::consts::PI;

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Compose").size(800, 640).multisampling(4)))
}

/// Hops on the spot once a second. The hop sets the whole position, and knows nothing of what it is combined with.
fn hop() -> Animator {
    Animator::pure(|time_ms, transform| {
        let progress = (time_ms % 1000) as f32 / 1000.0;
        transform.position = vec3(0.0, 12.0 * (progress * PI).sin(), 0.0);
    })
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let textured = |path: &str| driver.texture(path).map(|texture| Material::lit().with_texture(&texture));
    let (wood, marble) = (textured("media/crate.png")?, textured("media/marble.jpg")?);

    scene.set_ambient_light(Color::rgb(0.45, 0.46, 0.55));
    scene.add_directional_light([0.5, -0.8, 0.6], Color::rgb(0.9, 0.85, 0.7));
    scene.add_camera([0.0, 24.0, -56.0], [0.0, 8.0, 0.0]).set_perspective(55.0);
    let ground = scene.add_mesh(&Mesh::plane([400.0, 400.0], [1, 1], [14.0, 14.0]));
    ground.set_material(textured("media/flagstones.jpg")?.with_filter(Filter::Trilinear));

    // Five crates, each the child of a marble base, so that its origin is on top of that base.
    let [plain, weighted, additive, warped, acting] = [-26.0, -13.0, 0.0, 13.0, 26.0].map(|x| {
        let base = scene.add_mesh(&Mesh::cylinder(5.5, 1.0, 32));
        base.set_material(marble.clone());
        base.set_position([x, 0.0, 0.0]);
        let origin = base.add_empty();
        origin.set_position([0.0, 3.5, 0.0]);
        let cube = origin.add_cube(5.0);
        cube.set_material(wood.clone());
        cube
    });

    plain.add_animator(hop());

    // Half way between not hopping and hopping. The handle is kept, to fade the weight later.
    let half_hop = hop().weighted(0.5);
    weighted.add_animator(&half_hop);

    // A plain hop would replace the circle's position. An additive one goes on top.
    additive.add_animator(FlyCircle::new([0.0; 3], 3.0).with_lap_ms(2400));
    additive.add_animator(hop().additive());
    additive.add_animator(Animator::new(Rotation::new([0.0, 0.0, 90.0])).additive());

    warped.add_animator(hop().time_warped(|time_ms| time_ms / 8));

    // As an action, any animator can be eased, repeated, and played after or alongside another.
    let flip = Action::from_animator(Rotation::new([360.0, 0.0, 0.0]), 1000).eased(Ease::InOut(Curve::Sine));
    let somersault = Action::from_animator(hop(), 1000).alongside(flip);
    acting.add_animator(Action::delay(1100).then(somersault.repeat(2)).forever());

    let mut is_hopping = true;
    while device.next_frame().await {
        if device.input().was_key_pressed(Key::Space) {
            is_hopping = !is_hopping;
            half_hop.fade_weight(if is_hopping { 0.5 } else { 0.0 }, 1500)?;
        }
        driver.begin_scene(Color::rgb8(38, 44, 74))?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `hop().weighted(0.2).additive()` on the camera makes it bob.
}
