//! Actions: small timed changes that compose. Each is an animator, and works on 3D nodes too.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Actions").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let layer = scene.add_sprite_layer();
    let frames = scene.sprite_frames();
    layer.set_design_resolution([800.0, 640.0], FitPolicy::ShowAll);
    layer.add_sprite(&SpriteFrame::whole(&driver.texture("media/backdrop.jpg")?)).set_position([400.0, 320.0]);
    let animations = frames.load_animations("media/game_animations.plist")?.animations;
    let put = |name: &str, position: [f32; 2]| -> marshlight::Result<SpriteNode> {
        let sprite = layer.add_sprite(&frames.frame(name)?);
        sprite.set_position(position);
        Ok(sprite)
    };
    let there_and_back =
        |action: Action| Action::sequence([action.clone()].into_iter().chain(action.reversed())).forever();

    // One move, under four eases. A node can run several actions at once: each coin also spins.
    let eases =
        [Ease::InOut(Curve::Sine), Ease::In(Curve::Back), Ease::Out(Curve::Bounce), Ease::Out(Curve::Elastic(0.4))];
    for (ease, y) in eases.into_iter().zip([590.0, 535.0, 480.0, 425.0]) {
        layer.add_shapes().stroke_line([[290.0, y], [630.0, y]], 3.0, Color::WHITE.with_alpha(0.5));
        let caption = layer.add_label(&format!("{ease:?}"), &Font::default().with_size(20.0));
        caption.set_anchor([0.0, 0.5]);
        caption.set_position([40.0, y]);
        caption.set_shadow(Color::BLACK.with_alpha(0.5), [1.0, -1.0]);
        let coin = put("coin_0.png", [290.0, y])?;
        coin.add_animator(there_and_back(Action::move_by(2000, [340.0, 0.0]).eased(ease).then(Action::delay(300))));
        coin.add_animator(Action::animate(&animations["coin"]).forever());
    }

    // `then` runs actions in turn, and `alongside` side by side.
    let pulse =
        Action::scale_by(700, [1.6, 1.6]).alongside(Action::rotate_by(700, 72.0)).eased(Ease::InOut(Curve::Quadratic));
    put("star.png", [130.0, 310.0])?.add_animator(there_and_back(pulse));
    put("heart.png", [270.0, 310.0])?
        .add_animator(Action::fade_to(900, 0.2).then(Action::fade_in(300)).then(Action::blink(600, 3)).forever());
    let arc = Action::bezier_by(1800, [[90.0, 130.0], [210.0, -130.0], [300.0, 0.0]]);
    put("gem.png", [400.0, 310.0])?.add_animator(there_and_back(arc));

    let ground = put("ground.png", [400.0, 32.0])?;
    ground.set_mode(SpriteMode::Tiled);
    ground.set_content_size([800.0, 64.0]);
    let slime = put("slime.png", [720.0, 62.0])?;
    slime.set_anchor([0.5, 0.0]);
    slime.add_animator(there_and_back(Action::skew_by(500, [14.0, 0.0]).alongside(Action::scale_by(500, [1.1, 0.85]))));

    // Relative actions stack, so the hero's jumps need know nothing of its walk.
    let hero = put("hero", [90.0, 124.0])?;
    let pace = |offset: f32| Action::flip_x(offset < 0.0).then(Action::move_by(4000, [offset, 0.0]));
    hero.add_animator(Action::animate(&animations["walk"]).forever());
    hero.add_animator(pace(500.0).then(pace(-500.0)).forever());
    hero.add_animator(Action::delay(1200).then(Action::jump_by(700, [0.0, 0.0], 80.0, 1)).forever());

    while device.next_frame().await {
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: end a sequence with `Action::call(|node| ...)`, or with `Action::remove_self()`.
}
