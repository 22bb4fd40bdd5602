//! 2D and 3D together: a HUD over the scene, and a signboard within it. Drag to circle.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("HUD").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let frames = scene.sprite_frames();
    let font = scene.font("media/title.fnt")?;
    let animations = frames.load_animations("media/game_animations.plist")?.animations;

    scene.add_mesh(&scene.mesh("media/lighthouse.obj")?);
    scene.set_ambient_light(Color::rgb(0.45, 0.5, 0.65));
    scene.add_directional_light([0.7, -0.5, 0.6], Color::rgb(1.0, 0.88, 0.7));
    let camera = scene.add_camera([8.0, 22.0, -54.0], [3.0, 8.0, 0.0]);
    camera.set_perspective(37.0);
    camera.add_animator(OrbitCamera::new());

    // A layer on a plane is a node of the 3D scene, hidden by what is in front of it. Twenty points make a unit here.
    let sign = scene.add_sprite_plane([340.0, 170.0]);
    sign.set_transform(Transform::new([10.5, 14.0, 5.0], [0.0, 18.0, 0.0], [0.05; 3]));
    sign.add_animator(
        Action::move_by(1500, [0.0, 1.0, 0.0])
            .then(Action::move_by(1500, [0.0, -1.0, 0.0]))
            .eased(Ease::InOut(Curve::Sine))
            .forever(),
    );
    let board = sign.add_sprite(&frames.frame("panel.png")?);
    board.set_mode(SpriteMode::Sliced { borders: [28.0; 4] });
    board.set_content_size(sign.content_size());
    board.add_label("Ahoy!", &font).set_position([60.0, 0.0]);
    let fox = board.add_sprite(&frames.frame("hero")?);
    fox.set_position([-75.0, 2.0]);
    fox.add_animator(Action::animate(&animations["walk"]).forever());

    // An overlay is drawn last. Its children are pinned to its corners, so they stay there in a window of any shape.
    let hud = scene.add_sprite_layer();
    hud.set_design_resolution([800.0, 640.0], FitPolicy::FixedHeight);
    let pin = |corner: [f32; 2]| {
        let node = hud.add_empty();
        node.set_normalized_position(corner);
        node
    };
    let top_left = pin([0.0, 1.0]);
    let top_right = pin([1.0, 1.0]);
    for x in [46.0, 104.0, 162.0] {
        top_left.add_sprite(&frames.frame("heart.png")?).set_position([x, -46.0]);
    }
    let coin = top_right.add_sprite(&frames.frame("coin_0.png")?);
    coin.set_position([-44.0, -46.0]);
    coin.add_animator(Action::animate(&animations["coin"]).forever());
    let score = top_right.add_label("0", &font);
    score.set_anchor([1.0, 0.5]);
    score.set_position([-78.0, -46.0]);

    while device.next_frame().await {
        score.set_text(&(device.timer().time_ms() / 250 * 5).to_string());
        driver.begin_scene(Color::rgb8(116, 158, 208))?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: add a touch listener to the fox. `hit_test` works on a plane too.
}
