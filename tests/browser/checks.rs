//! The programs that `test_engine.py` runs in a browser. The page's address names one after its `#`. Each reports on the
//! console, and fails by returning an error or by panicking.

#![cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only a browser runs these"))]

#[path = "../support/desktop_glsl.rs"]
mod desktop_glsl;

use std::cell::Cell;
use std::rc::Rc;

use marshlight::prelude::*;
use marshlight::{ErrorKind, Place, Result};

fn main() -> Result<()> {
    #[cfg(target_family = "wasm")]
    marshlight::launch(async {
        log::set_max_level(log::LevelFilter::Info);
        run(&web_sys::window().unwrap().location().hash().unwrap()[1..]).await
    })?;
    Ok(())
}

async fn run(name: &str) -> Result<()> {
    let device = builder().build()?;
    match name {
        "events" => events(&device).await,
        "shaders" => shaders(&device),
        "wireframe" => wireframe(&device),
        "fetching" => fetching(&device).await,
        "saving" => saving(&device),
        "sound" => sound(&device).await,
        "context" => context(device).await,
        "blocking" => {
            while device.run() {}
            Ok(())
        }
        _ => panic!("there is no check {name}"),
    }
}

fn builder() -> DeviceBuilder {
    Device::builder().size(300, 200)
}

fn draw(device: &Device, background: Color) -> Result<()> {
    device.video_driver().begin_scene(background)?;
    device.scene_manager().draw_all()?;
    device.video_driver().end_scene()
}

/// Logs each event. Some keys ask things of the window.
async fn events(device: &Device) -> Result<()> {
    let input = device.input();
    device.set_event_receiver(|event: &Event| {
        log::info!("{event:?}");
        false
    });
    log::info!("open at {:?}, scale {}", device.video_driver().screen_size(), device.scale_factor());
    while device.next_frame().await {
        if input.was_key_pressed(Key::F2) {
            input.start_text_input(Rect::new(40.0, 40.0, 2.0, 20.0));
        } else if input.was_key_pressed(Key::F3) {
            device.cursor().set_grabbed(true);
        } else if input.was_key_pressed(Key::F4) {
            device.set_size(120, 80)?;
        } else if input.was_key_pressed(Key::F6) {
            device.set_fullscreen(true);
        } else if input.was_shortcut_pressed(Shortcut::COPY) {
            device.clipboard().set_text("from the program");
        } else if input.was_shortcut_pressed(Shortcut::PASTE) {
            log::info!("pasted {}", device.clipboard().text());
        }
        if input.gamepad(0).was_pressed(GamepadButton::South) {
            input.rumble(0, Rumble::new(1.0, 0.5, 200));
        }
        for path in input.dropped_files() {
            log::info!("read {}", device.file_system().read(path)?.text());
        }
        draw(device, Color::BLUE)?;
    }
    Ok(())
}

fn shaders(device: &Device) -> Result<()> {
    let driver = device.video_driver();
    for (name, text) in desktop_glsl::SHADERS {
        let color = desktop_glsl::color_of(&driver, name, text)?;
        assert!(color.iter().zip(desktop_glsl::EXPECTED).all(|(a, b)| a.abs_diff(b) <= 1), "{name} is {color:?}");
    }
    for (text, cause) in [
        ("#version 330\nout vec4 pixel;\nvoid main() { pixel = missing; }", "missing"),
        ("float a = 1;\n\n#include <nothing>\n", "no chunk nothing"),
        ("\n\nnoperspective in vec2 v_uv; void main() {}", "noperspective"),
    ] {
        let error = driver.add_shader(None, ShaderSource::new("bad.frag", text)).unwrap_err();
        assert!(error.place() == Some(Place::Line(3)) && error.cause().contains(cause), "{error}");
    }
    Ok(())
}

fn wireframe(device: &Device) -> Result<()> {
    let scene = device.scene_manager();
    let cube = scene.add_cube(10.0);
    scene.add_camera([0.0, 0.0, -20.0], [0.0, 0.0, 0.0]);
    let mut white_pixels = Vec::new();
    for is_wireframe in [false, true] {
        let mut material = Material::unlit();
        material.wireframe = is_wireframe;
        cube.set_material(material);
        draw(device, Color::BLACK)?;
        white_pixels.push(device.video_driver().screenshot()?.rgba().chunks(4).filter(|pixel| pixel[0] > 0).count());
    }
    assert!(white_pixels[1] > 300 && white_pixels[1] < white_pixels[0] / 4, "{white_pixels:?}");
    Ok(())
}

async fn fetching(device: &Device) -> Result<()> {
    let files = device.file_system();
    assert_eq!(files.fetch("no #such.png").await.unwrap_err().to_string(), "no #such.png: the server has no such file");

    let mut limits = files.limits();
    let usual = limits;
    limits.file_bytes = 1000;
    files.set_limits(limits);
    assert_eq!(files.fetch("windmill.glb").await.unwrap_err().kind(), ErrorKind::LimitExceeded);
    files.set_limits(usual);

    let mut progress = (0, None);
    files.fetch_with_progress("windmill.glb", |done, length| progress = (done, length)).await?;
    let length = files.read("Windmill.glb")?.bytes().len() as u64;
    assert_eq!(progress, (length, Some(length)));

    let is_loaded = Rc::new(Cell::new(false));
    let flag = Rc::clone(&is_loaded);
    device
        .scene_manager()
        .load_model_in_background("windmill.glb", move |model| flag.set(model.map(|_| true).unwrap()));
    while !is_loaded.get() && device.next_frame().await {
        draw(device, Color::BLACK)?;
    }
    Ok(())
}

/// Adds a cube to what the last visit saved.
fn saving(device: &Device) -> Result<()> {
    let scene = device.scene_manager();
    if device.file_system().exists("saves/level.irr") {
        scene.load_scene("saves/level.irr")?;
    }
    scene.add_cube(1.0);
    scene.save_scene("saves/level.irr")?;
    log::info!("saved {} cubes", scene.root().children().len());
    Ok(())
}

async fn sound(device: &Device) -> Result<()> {
    let scene = device.scene_manager();
    device.file_system().add_embedded("chime.wav", include_bytes!("../../media/market/assets/sounds/chime.wav"));
    let chime = scene.sound("chime.wav")?;
    let effect = scene.audio().play(&chime, PlayOptions::default());
    scene.audio().play(&chime, PlayOptions::default().looping());
    while effect.is_playing() && device.next_frame().await {}
    log::info!("the effect has ended");
    while device.next_frame().await {}
    Ok(())
}

async fn context(device: Handle<Device>) -> Result<()> {
    log::info!("drawing");
    let error = loop {
        device.next_frame().await;
        if let Err(error) = draw(&device, Color::RED) {
            break error;
        }
    };
    assert_eq!(error.kind(), ErrorKind::ContextLost);
    log::info!("lost");
    drop(device);
    let clock = Device::builder().driver(DriverType::Null).build()?;
    loop {
        clock.next_frame().await;
        match builder().build() {
            Ok(device) => return draw(&device, Color::GREEN),
            Err(error) => assert_eq!(error.kind(), ErrorKind::ContextLost),
        }
    }
}
