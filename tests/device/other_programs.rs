//! Real windows with other programs: files dragged from a GTK window, and an input method. `.ci/platform/wayland`
//! installs those programs and runs these tests.

use std::fs::File;
use std::process::{Command, Stdio};

use super::desktop::*;
use crate::support::*;

/// Drags `files` out of another program's window, and drops them where the screen has the colour `target`.
fn drag_onto(server: &Server, files: &[&str], target: [u8; 3]) {
    const SOURCE_COLOR: [u8; 3] = [0, 0, 255];
    let desktop = &server.desktop;
    // The system's own Python, which is the one that has GTK.
    let mut command = Command::new("/usr/bin/python3");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/drag_source.py")).args(files);
    command.current_dir(server.folder.path("")).env("NO_AT_BRIDGE", "1").env("GSETTINGS_BACKEND", "memory");
    command.stdout(File::create(server.folder.path("drag.log")).unwrap()).stderr(Stdio::null());
    let mut source = Running::start(server.host(&mut command));
    let size = vec2(40.0, 40.0) * desktop.scale as f32;
    wait_until("the other program shows", || desktop.area_of(SOURCE_COLOR).is_some_and(|area| area.size() == size));

    let from = desktop.area_of(SOURCE_COLOR).unwrap().center().map(f32::floor);
    let pixels = desktop.pixels_of(target);
    let to = pixels.iter().max_by(|a, b| a.distance2(from).total_cmp(&b.distance2(from))).unwrap().lerp(from, 0.1);
    let wiggle = |at: Vec2| {
        desktop.xdotool(&format!(
            "mousemove {0:.0} {1:.0} sleep 0.1 mousemove {0:.0} {2:.0} sleep 0.1",
            at.x,
            at.y + 2.0,
            at.y
        ));
    };
    wiggle(from);
    desktop.xdotool("mousedown 1");
    wait_until("the drag has begun", || {
        wiggle(from + vec2(12.0, 0.0) * desktop.scale as f32);
        std::fs::read_to_string(server.folder.path("drag.log")).unwrap().contains("begun")
    });
    // A drop counts only once the window under it has agreed, and nothing tells when it has.
    for _ in 0..10 {
        wiggle(to);
    }
    desktop.xdotool("mouseup 1");
    wait_until("the drag has ended", || source.0.try_wait().unwrap().is_some());
    wait_until("the other program's window has gone", || desktop.area_of(SOURCE_COLOR).is_none());
}

#[test]
#[ignore = "needs Xvfb, xdotool and Python's GTK 3"]
fn the_viewer_opens_what_is_dropped_on_it_and_keeps_its_file_if_that_fails() {
    let server = Server::start(Setup::default());
    let folder = &server.folder;
    let write_picture = |name, color| Image::from_fn(600, 600, |_, _| color).save(folder.path(name)).unwrap();
    write_picture("first.png", Color::RED);
    write_picture("100% 绿.png", Color::GREEN);
    folder.write("damaged.obj", "f 1 2 3");
    folder.write("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    let mut command = folder.program();
    command.args(["view", "first.png", "--size", "340x200", "--background", "ff00ff"]);
    let _viewer = Running::start(server.host(&mut command).stderr(File::create(folder.path("log")).unwrap()));
    let see = |what, color| wait_until(what, || server.desktop.area_of(color).is_some());
    see("the first file shows", [255, 0, 0]);

    drag_onto(&server, &["damaged.obj"], [255, 0, 0]);
    let log = || std::fs::read_to_string(folder.path("log")).unwrap();
    wait_until("the error is told", || log().contains("the last file stays") && log().contains("damaged.obj"));
    drag_onto(&server, &["100% 绿.png"], [255, 0, 0]);
    see("the dropped picture shows", [0, 255, 0]);
    write_picture("100% 绿.png", Color::rgb8(255, 255, 0));
    drag_onto(&server, &["100% 绿.png"], [0, 255, 0]);
    see("the edited picture shows", [255, 255, 0]);
    drag_onto(&server, &["first.png", "triangle.obj"], [255, 255, 0]);
    see("the model shows on its background, and not the texture that came with it", [255, 0, 255]);
}

#[cfg(feature = "egui-0-33")]
#[test]
#[ignore = "needs Xvfb, xdotool and uim"]
fn chinese_is_typed_through_an_input_method_only_while_a_field_is_edited() {
    use marshlight::egui_0_33::{Gui, egui};

    // weston has only the first version of the protocol for input methods, and winit only the third.
    if is_wayland() {
        return;
    }
    on_desktops(&[Setup { has_input_method: true, ..Setup::default() }], |desktop| {
        let device = Device::builder().title("typing").size(200, 100).build().unwrap();
        let gui = Gui::new(&device.scene_manager());
        let events = Log::new();
        let log = events.clone();
        device.set_event_receiver(move |event: &Event| {
            log.push(event.clone());
            false
        });
        let mut text = String::new();
        let mut draw_until = |is_editing: bool, what: &str, is_done: &dyn Fn(&str) -> bool| {
            wait_until(what, || {
                assert!(device.run());
                device.video_driver().begin_scene(Color::RED).unwrap();
                if is_editing {
                    let mut field = |ui: &mut egui::Ui| {
                        let field = ui.text_edit_singleline(&mut text);
                        if !field.has_focus() {
                            field.request_focus();
                        }
                    };
                    gui.draw(|ctx| _ = egui::Area::new("area".into()).show(ctx, &mut field)).unwrap();
                }
                device.video_driver().end_scene().unwrap();
                is_done(&text)
            });
        };
        desktop.focus_new_window("typing");
        draw_until(false, "the focus comes", &|_| events.take().contains(&Event::FocusGained));
        for _ in 0..5 {
            draw_until(true, "text input is on", &|_| device.input().text_input_caret().is_some());
        }
        // Shift and space switch uim from Latin to Chinese.
        desktop.xdotool("key shift+space");
        for (key, shown) in [("z", "z"), ("h", "zh"), ("o", "zho"), ("n", "zhon"), ("g", "中")] {
            desktop.xdotool(&format!("key {key}"));
            draw_until(true, &format!("{shown} shows"), &|text| text == shown);
        }
        assert!(!events.take().iter().any(|event| matches!(event, Event::KeyDown(Key::Z) | Event::Commit(_))));
        desktop.xdotool("key 1");
        draw_until(true, "the first candidate is taken", &|_| events.take().contains(&Event::Commit("中".to_owned())));
        desktop.xdotool("key w");
        draw_until(true, "the next word follows it", &|text| text == "中w");
        desktop.xdotool("key Escape");
        draw_until(true, "that word is given up", &|text| text == "中");
        // Drawing goes on meanwhile, so the caret moves while keys are on their way.
        let keys = "z h o n g 1 ".repeat(10);
        let _typist = Running::start(desktop.on_x11("xdotool").arg("key").args(keys.split_whitespace()));
        draw_until(true, "fast typing has lost nothing", &|text| text == "中".repeat(11));

        for _ in 0..5 {
            draw_until(false, "text input is off", &|_| device.input().text_input_caret().is_none());
        }
        desktop.xdotool("key w");
        draw_until(false, "keys are the game's again", &|_| events.take().contains(&Event::KeyDown(Key::W)));
    });
}
