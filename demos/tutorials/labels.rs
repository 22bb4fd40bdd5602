//! Text: a bitmap font, the built-in TrueType font, wrapping, alignment, and fallback from one font to another.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Labels").size(800, 640).multisampling(4)))
}

const STORY: &str = "At dusk the fox lights its lantern, and sets off across the marsh.";
const INK: Color = Color::rgb8(70, 44, 28);

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let layer = scene.add_sprite_layer();
    let frames = scene.sprite_frames();
    layer.set_design_resolution([800.0, 640.0], FitPolicy::ShowAll);
    layer.add_sprite(&SpriteFrame::whole(&driver.texture("media/backdrop.jpg")?)).set_position([400.0, 320.0]);
    frames.add_file("media/game.plist")?;
    let add_panel = |position: [f32; 2], size: [f32; 2]| -> marshlight::Result<SpriteNode> {
        let panel = layer.add_sprite(&frames.frame("panel.png")?);
        panel.set_mode(SpriteMode::Sliced { borders: [28.0; 4] });
        panel.set_content_size(size);
        panel.set_position(position);
        Ok(panel)
    };

    // A bitmap font is painted letters, and brings its own colours.
    let title_font = scene.font("media/title.fnt")?;
    layer.add_label("A Voyage of Words", &title_font).set_position([400.0, 575.0]);

    // The default font needs no file. It is rasterised for the window, so it stays sharp as that grows.
    for (align, x) in [(Align::Left, 140.0), (Align::Center, 400.0), (Align::Right, 660.0)] {
        let label = add_panel([x, 420.0], [244.0, 190.0])?.add_label(STORY, &Font::default().with_size(20.0));
        label.set_max_width(180.0);
        label.set_align(align);
        label.set_tint(INK);
    }

    // This font has only Chinese characters, so the rest comes from another. Chinese wraps at any character.
    let chinese = scene.font("media/hanzi.ttf")?.with_size(30.0);
    let mixed = add_panel([400.0, 220.0], [560.0, 170.0])?
        .add_label("山上有日月，山下有水火。中文字不用空白也可以分行。Ελληνικά, Русский, English", &chinese);
    mixed.set_max_width(490.0);
    mixed.set_tint(INK);

    let clock = layer.add_label("", &title_font.with_size(36.0));
    clock.set_position([400.0, 70.0]);
    while device.next_frame().await {
        clock.set_text(&format!("Seconds: {}", device.timer().time_ms() / 1000));
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: put a Chinese character into the title. A glyph that a bitmap font lacks shows as a box.
}
