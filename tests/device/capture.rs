//! Screenshots and recordings that the builder asks for.

use image::AnimationDecoder;

use crate::support::*;

/// Draws frames whose red level is the time.
fn play(builder: DeviceBuilder, frames: usize) -> Result<()> {
    let device = builder.headless(true).size(8, 6).build()?;
    let driver = device.video_driver();
    for _ in (0..frames).take_while(|_| device.run()) {
        driver.begin_scene(Color::rgb8(device.timer().time_ms() as u8, 0, 0))?;
        driver.end_scene()?;
    }
    Ok(())
}

/// Each frame's red level and its delay in milliseconds.
fn frames_of(path: &std::path::Path) -> Vec<(u8, u32)> {
    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).unwrap();
    decoder
        .into_frames()
        .map(Result::unwrap)
        .map(|frame| (frame.buffer()[(0, 0)][0], frame.delay().numer_denom_ms().0))
        .collect()
}

#[test]
fn a_recording_has_each_frame_from_the_start_time_and_the_screenshot_the_last() -> Result<()> {
    let folder = Folder::new();
    let progress = Log::new();
    let gif = folder.path("out.gif");
    let png = folder.path("out.png");
    let log = progress.clone();
    play(
        Device::builder()
            .start_at_ms(100)
            .frame_limit(3)
            .record(&gif)
            .screenshot(&png)
            .on_recorded_frame(move |n| log.push(n)),
        999,
    )?;
    assert_eq!(frames_of(&gif), [(100, 40), (140, 40), (180, 40)]);
    assert_eq!(load_image(png).pixel(0, 0), Some([180, 0, 0, 255]));
    assert_eq!((progress.take(), folder.names().len()), (vec![1, 2, 3], 2));
    Ok(())
}

#[test]
fn a_recording_stores_a_still_background_once() -> Result<()> {
    let folder = Folder::new();
    let record = |name: &str, frames: u64| {
        let device =
            Device::builder().headless(true).size(64, 64).frame_limit(frames).record(folder.path(name)).build()?;
        let driver = device.video_driver();
        let scene = device.scene_manager();
        let random = device.randomizer();
        let noise = Image::from_fn(64, 64, |_, _| Color::gray(random.index(200) as f32 / 255.0));
        let layer = scene.add_sprite_layer();
        layer.add_sprite(&SpriteFrame::whole(&driver.add_texture("noise", &noise)?)).set_position([32.0, 32.0]);
        let square = layer.add_color_rect([8.0, 8.0], Color::RED);
        let mut drawn = Vec::new();
        while device.run() {
            square.translate([5.0, 5.0]);
            drawn.push(screenshot(&device).rgba().to_vec());
        }
        device.close();
        Ok::<_, marshlight::Error>((drawn, std::fs::read(folder.path(name))?))
    };
    let (_, one) = record("one.gif", 1)?;
    let (drawn, eight) = record("eight.gif", 8)?;
    assert!(eight.len() < 4 * one.len(), "{} bytes against {}", eight.len(), one.len());
    let decoded = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(eight)).unwrap().into_frames();
    assert!(decoded.map(|frame| frame.unwrap().into_buffer().into_raw()).eq(drawn));
    Ok(())
}

#[test]
fn closing_early_finishes_the_recording_at_the_right_speed() -> Result<()> {
    let folder = Folder::new();
    play(Device::builder().fixed_time_step(std::time::Duration::from_millis(25)).record(folder.path("out.gif")), 4)?;
    assert_eq!(frames_of(&folder.path("out.gif")), [(0, 30), (25, 20), (50, 30), (75, 20)]);
    Ok(())
}

#[test]
fn a_program_that_draws_no_frame_leaves_the_old_files_alone() -> Result<()> {
    let folder = Folder::new();
    play(Device::builder().record(folder.write("out.gif", "old")).screenshot(folder.path("out.png")), 0)?;
    assert_eq!((folder.names(), std::fs::read(folder.path("out.gif"))?), (vec!["out.gif".to_owned()], b"old".to_vec()));
    Ok(())
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_first_frame() {
    let folder = Folder::new();
    for name in ["no folder/out.png", "out.xyz"] {
        for builder in [Device::builder().screenshot(folder.path(name)), Device::builder().record(folder.path(name))] {
            assert_eq!(play(builder, 0).unwrap_err().file(), Some(&*folder.path(name)));
        }
    }
    assert!(folder.names().is_empty());
}
