//! A third-person character: a gait that is blended by speed, aiming while running, and feet that stand on a slope.
//!
//! W runs, S stops, A and D turn, and the space bar jumps. The left shift key lowers the arm.

use marshlight::Result;
use marshlight::animators::{FootPlacement, JointLookAt, TwoBoneIk};
use marshlight::prelude::*;

/// The speeds at which the feet of the two clips move, in units a second.
const WALK_SPEED: f32 = 1.3;
const RUN_SPEED: f32 = 3.6;
const JOG_SPEED: f32 = 2.8;
const ACCELERATION: f32 = 6.0;
const TURN_DEGREES_PER_SECOND: f32 = 150.0;
const SKY: Color = Color::rgb(0.62, 0.72, 0.86);

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Mixer").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene, input) = (device.video_driver(), device.scene_manager(), device.input());
    let hills = add_hills(&scene)?;
    let hero = scene.add_animated_mesh(&scene.mesh("media/warden.glb")?);
    hero.set_position([0.0, hills.height_at(0.0, 0.0).unwrap_or(0.0) + 0.1, 0.0]);
    let body = Animator::new(CollisionResponse::new(&hills, [0.2, 0.7, 0.2]).with_offset([0.0, -0.7, 0.0]));
    hero.add_animator(&body);

    // Layer 0 moves the whole body. One number chooses the gait, and a trigger interrupts it with a jump.
    let gait = BlendSpace::new_1d("speed").with_clip("walk", WALK_SPEED).with_clip("run", RUN_SPEED);
    let gait = gait.with_clip("idle", 0.0).with_unsynced("idle");
    let machine = StateMachine::new()
        .with_state("move", &gait)
        .with_state("jump", Motion::clip("jump").once().with_speed(1.5))
        .with_transition(StateTransition::new("move", "jump").on_trigger("jump").with_fade_ms(100))
        .with_transition(StateTransition::new("jump", "move").at_end().with_fade_ms(200));
    hero.layer(0).set_state_machine(&machine)?;

    // Layer 1 steadies the body from the chest up, while the legs run on.
    let upper_body = hero.layer(1);
    upper_body.play("idle")?;
    upper_body.set_mask("chest")?;

    // After the clips, inverse kinematics put the feet on the ground, and point the head and a hand at a wisp.
    let wisp = hero.add_billboard([0.8, 0.8]);
    let glow = driver.texture("media/glow.png")?;
    wisp.set_material(Material::unlit().with_texture(&glow).with_type(MaterialType::Additive));
    wisp.add_animator(FlyCircle::new([-0.7, 1.4, 0.9], 0.2).with_lap_ms(4000));
    let aim = Animator::new(TwoBoneIk::new(&hero, "hand.R", &wisp)?);
    hero.add_animator(FootPlacement::new(&hero, &hills, "hips", &["foot.L", "foot.R"])?);
    hero.add_animator(JointLookAt::new(&hero, "head", &wisp)?);
    hero.add_animator(&aim);

    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    camera.set_near_and_far(0.1, 200.0);
    camera.add_animator(FollowCamera::new(&hero, 3.2).with_offset([0.0, 1.0, 0.0]).with_pitch(12.0).with_yaw(115.0));

    let axis = |minus, plus| f32::from(input.is_key_down(plus)) - f32::from(input.is_key_down(minus));
    while device.next_frame().await {
        let seconds = device.timer().delta_ms() as f32 / 1000.0;
        let wanted = (JOG_SPEED + axis(Key::S, Key::W) * JOG_SPEED).min(RUN_SPEED);
        let speed = hero.parameter("speed");
        let speed = speed + (wanted - speed).clamp(-ACCELERATION * seconds, ACCELERATION * seconds);
        hero.set_parameter("speed", speed);
        hero.rotate([0.0, axis(Key::A, Key::D) * TURN_DEGREES_PER_SECOND * seconds, 0.0]);
        hero.translate(hero.orientation() * Vec3::unit_z() * speed * seconds);
        if input.was_key_pressed(Key::Space) {
            hero.trigger("jump")?;
            body.with_mut(CollisionResponse::jump)?;
        }
        upper_body.fade_weight(f32::from(!input.is_key_down(Key::ShiftLeft)), 200);
        aim.with_mut(|aim: &mut TwoBoneIk| aim.set_weight(upper_body.weight()))?;

        driver.begin_scene(SKY)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `hero.add_clip_event("run", 100, "step")`, and a sound in `hero.on_clip_event`.
}

/// Rolling ground, 256 units across, with its light.
fn add_hills(scene: &SceneManager) -> Result<TerrainNode> {
    scene.add_directional_light([0.7, -0.7, -0.3], Color::rgb(0.9, 0.8, 0.6));
    scene.set_ambient_light(Color::rgb(0.45, 0.47, 0.58));
    scene.set_fog(Fog::exp2(SKY, 0.025));
    let heights = HeightMap::from_fn(257, 257, |x, z| 1.2 * (x as f32 * 0.2).sin() + 1.4 * (z as f32 * 0.27).sin())?;
    let hills = scene.add_terrain(&heights);
    hills.set_position([-128.0, 0.0, -135.0]);
    hills.set_texture_repeats(64.0, 1.0);
    let mut grass = Material::lit().with_texture(&scene.video_driver().texture("media/valley_detail.png")?);
    grass.diffuse = Color::rgb(0.7, 1.0, 0.5);
    grass.ambient = grass.diffuse;
    grass.color_material = ColorMaterial::None;
    hills.set_material(grass.with_fog(true));
    Ok(hills)
}
