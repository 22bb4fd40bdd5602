//! The 2D layer: an atlas, sprites and their order, the ways to fill a box, clipping and particles.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Sprites").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());

    // A layer is a node, and all under it is drawn flat. It is 800 by 640 points in any window, with y up.
    let layer = scene.add_sprite_layer();
    layer.set_design_resolution([800.0, 640.0], FitPolicy::ShowAll);
    layer.add_sprite(&SpriteFrame::whole(&driver.texture("media/backdrop.jpg")?)).set_position([400.0, 320.0]);

    // An atlas is many images in one texture. The frame cache finds them by name.
    let frames = scene.sprite_frames();
    frames.add_file("media/game.plist")?;
    let put = |parent: &SceneNode, name: &str, position: [f32; 2]| -> marshlight::Result<SpriteNode> {
        let sprite = parent.add_sprite(&frames.frame(name)?);
        sprite.set_position(position);
        Ok(sprite)
    };

    // A position places the anchor, which starts in the middle. This sprite repeats its frame to fill its size.
    let ground = put(&layer, "ground.png", [0.0, 0.0])?;
    ground.set_anchor([0.0, 0.0]);
    ground.set_mode(SpriteMode::Tiled);
    ground.set_content_size([800.0, 64.0]);

    // Later siblings are in front, unless their local z says otherwise.
    let hero = put(&layer, "hero", [330.0, 124.0])?;
    hero.set_local_z(1);
    put(&layer, "tree.png", [250.0, 188.0])?;
    put(&layer, "cloud.png", [660.0, 330.0])?.set_opacity(0.8);
    put(&layer, "slime.png", [640.0, 96.0])?.set_flip_x(true);
    put(&hero, "heart.png", [20.0, 92.0])?.set_scale([0.6, 0.6]); // A child is placed from its parent's anchor.
    layer
        .add_emitter(&ParticleSettings::load(&device.file_system(), "media/sparks.plist")?)?
        .set_position([490.0, 70.0]);

    // Nine-slicing keeps the borders as they are, at any size.
    let panel = put(&layer, "panel.png", [400.0, 520.0])?;
    panel.set_mode(SpriteMode::Sliced { borders: [28.0; 4] });
    panel.set_content_size([680.0, 170.0]);

    let bar = put(&panel, "bar.png", [-180.0, 0.0])?;
    let ring = put(&panel, "ring.png", [40.0, 0.0])?;
    bar.set_tint(Color::rgb8(96, 200, 90));
    ring.set_tint(Color::rgb8(240, 130, 50));
    ring.set_mode(SpriteMode::Filled { direction: FillDirection::Clockwise, amount: 0.0 });

    // A stencil is not drawn; its siblings are, but only where it would be.
    let porthole = panel.add_empty();
    porthole.set_position([220.0, 0.0]);
    let hole = porthole.add_shapes();
    hole.fill_circle([0.0, 0.0], 52.0, Color::WHITE);
    hole.set_stencil(Stencil::default());
    porthole.add_color_rect([120.0, 120.0], Color::rgb8(120, 190, 235)).set_anchor([0.5, 0.5]);
    put(&porthole, "hero", [-6.0, -28.0])?.set_scale([1.2, 1.2]);
    panel.add_shapes().stroke_circle([220.0, 0.0], 53.0, 5.0, Color::rgb8(96, 60, 36));

    while device.next_frame().await {
        let progress = (device.timer().time_ms() % 3000) as f32 / 3000.0;
        bar.set_fill(progress);
        ring.set_fill(progress);
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: resize the window, and then change the policy to `FitPolicy::NoBorder`.
}
