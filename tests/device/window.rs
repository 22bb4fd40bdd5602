//! Real windows, each test's on a desktop of its own. Run them with `cargo test -- --ignored window::`.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::desktop::*;
use crate::support::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// A red window that has the focus, and a log of its events.
struct RedWindow {
    device: Handle<Device>,
    events: Log<Event>,
}

impl RedWindow {
    fn open(desktop: &Desktop, builder: DeviceBuilder) -> Self {
        let window = Self { device: builder.title("red").size(200, 100).build().unwrap(), events: Log::new() };
        let log = window.events.clone();
        window.device.set_event_receiver(move |event: &Event| {
            log.push(event.clone());
            false
        });
        window.draw_until("the window shows", || desktop.area_of(RED).is_some());
        desktop.focus_new_window("red");
        window.events_until(&Event::FocusGained);
        let size = vec2(200.0, 100.0) * desktop.scale as f32;
        window.draw_until("all of it shows", || desktop.area_of(RED).is_some_and(|area| area.size() == size));
        window
    }

    fn draw(&self) {
        assert!(self.device.run());
        fill(&self.device, Color::RED);
    }

    #[track_caller]
    fn draw_until(&self, what: &str, mut is_done: impl FnMut() -> bool) {
        wait_until(what, || {
            self.draw();
            is_done()
        });
    }

    /// The events since the last call, once `last` is among them.
    #[track_caller]
    fn events_until(&self, last: &Event) -> Vec<Event> {
        let mut events = Vec::new();
        self.draw_until(&format!("{last:?} arrives"), || {
            events.extend(self.events.take());
            events.contains(last)
        });
        events
    }

    /// Clicks a button of the title bar that winit draws on Wayland, counted from the right.
    fn click_title_button(&self, desktop: &Desktop, index: u32) {
        let area = desktop.area_of(RED).unwrap();
        let at = vec2(area.max().x, area.y) - vec2(17.0 + 37.0 * index as f32, 17.0) * desktop.scale as f32;
        // Frames come between, in which the window answers the ping that weston sends as the mouse enters.
        for action in [&format!("mousemove {} {}", at.x, at.y), "mousemove_relative 2 0", "click 1"] {
            for _ in 0..5 {
                self.draw();
            }
            desktop.xdotool(action);
        }
    }
}

fn fill(device: &Device, color: Color) {
    let driver = device.video_driver();
    driver.begin_scene(color).and_then(|()| driver.end_scene()).unwrap();
}

/// The middle of the globe's seas and ice, from the middle of the screen. Nothing else in Roll is so bright a blue.
fn globe(screen: &Image) -> Option<Vec2> {
    let is_blue = |&(x, y): &(u32, u32)| {
        (0..4).all(|step| screen.pixel(x + step, y + step).is_some_and(|[r, _, b, _]| b > 150 && b > r))
    };
    let pixels: Vec<Vec2> =
        (0..800 * 640).map(|at| (at % 800, at / 800)).filter(is_blue).map(|(x, y)| vec2(x as f32, y as f32)).collect();
    (pixels.len() > 1500).then(|| pixels.iter().sum::<Vec2>() / pixels.len() as f32 - vec2(400.0, 320.0))
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn in_roll_the_keys_move_the_sphere() {
    type Test = fn(Vec2) -> bool;
    let server = Server::start(Setup { is_kiosk: true, ..Setup::default() });
    let desktop = &server.desktop;
    let _program = Running::start(server.host(&mut server.folder.program()));
    let see_globe = |what, is_there: Test| wait_until(what, || globe(&desktop.screen()).is_some_and(is_there));
    see_globe("the globe is in the middle", |at| at.magnitude() < 40.0);
    desktop.focus_new_window("marshlight");
    let moves: [(&str, Test); 4] =
        [("w", |at| at.y < -100.0), ("d", |at| at.x > 100.0), ("s", |at| at.y > 100.0), ("a", |at| at.x < -100.0)];
    for (key, is_there) in moves {
        desktop.xdotool(&format!("keydown {key}"));
        see_globe(key, is_there);
        desktop.xdotool(&format!("keyup {key}"));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn windows_show_their_picture_and_report_input_at_any_scale_factor() {
    let setups = [1.0, 1.5, 2.0].map(|scale| Setup { x11_scale: Some(scale), ..Setup::default() });
    on_desktops(if is_wayland() { &setups[..1] } else { &setups }, use_windows);
}

fn use_windows(desktop: &Desktop) {
    const TEAL: [u8; 3] = [0, 128, 128];
    Device::builder().title("closed at once\0").build().unwrap().drop();
    let device = Device::builder().title("first").size(200, 100).multisampling(4).build().unwrap();
    let scene = device.scene_manager();
    let input = device.input();
    let (headless, _) = gl_device();
    let camera = scene.add_camera([0.0, 0.0, -30.0], [0.0; 3]);
    let teal = texture_of(&scene, "teal", Color::rgb8(0, 128, 128));
    add_square(&scene, 5000.0, 5.0, Material::unlit().with_texture(&teal));
    add_square(&scene, 4.0, 0.0, unlit(Color::RED)).translate([15.0, 10.0, 0.0]);
    let draw_until = |what: &str, is_done: &dyn Fn() -> bool| {
        wait_until(what, || {
            assert!(device.run());
            draw_frame_at(&device, 0).unwrap();
            assert_eq!(color_at(&headless, 0, 0), [0; 3]);
            is_done()
        });
    };
    let is_filled_to = |width: u32, height: u32| {
        let is_on_screen = desktop.area_of(TEAL).is_some_and(|area| area.size() == vec2(width as f32, height as f32));
        device.video_driver().screen_size() == (width, height) && is_on_screen
    };
    let in_pixels = |points: f64| (points * desktop.scale) as u32;
    draw_until("the window is filled", &|| is_filled_to(in_pixels(200.0), in_pixels(100.0)));

    // Even numbers, because at a scale of 2 weston gives only those.
    let at = camera.view().to_screen([15.0, 10.0, 0.0]).unwrap().map(|pixels| (pixels / 2.0).round() * 2.0);
    let on_screen = desktop.area_of(TEAL).unwrap().min() + at;
    assert_eq!(desktop.screen().pixel(on_screen.x as u32, on_screen.y as u32), Some([255, 0, 0, 255]));
    desktop.focus_new_window("first");
    // weston pings a window as the mouse enters it, and keeps the clicks of one that is slow to answer.
    desktop.xdotool(&format!("mousemove {} {}", on_screen.x, on_screen.y));
    for _ in 0..5 {
        draw_until("the mouse arrives", &|| input.mouse_position() == at);
    }
    desktop.xdotool("mousedown 1 keydown shift");
    draw_until("the presses arrive", &|| input.is_button_down(MouseButton::Left) && input.is_key_down(Key::ShiftLeft));
    assert_eq!(input.mouse_position(), at);

    let second = Device::builder().title("second").size(20, 20).build().unwrap();
    fill(&second, Color::GREEN);
    desktop.focus_new_window("second");
    draw_until("the focus has gone", &|| !input.has_focus());
    assert!(!input.is_key_down(Key::ShiftLeft) && !input.is_button_down(MouseButton::Left));
    second.drop();
    desktop.xdotool("mouseup 1 keyup shift");

    if is_wayland() {
        device.set_size(151, 71).unwrap();
        draw_until("it is resized", &|| is_filled_to(in_pixels(151.0), in_pixels(71.0)) && input.has_focus());
    } else {
        desktop.xdotool("search --name first windowunmap --sync windowsize 1 600");
        draw_until("the hidden window is a sliver", &|| device.video_driver().screen_size() == (1, 600));
        desktop.xdotool("search --name first windowsize 333 222 windowmap --sync windowfocus --sync");
        draw_until("the picture is back", &|| is_filled_to(333, 222) && input.has_focus());
    }

    let motion = Log::new();
    let log = motion.clone();
    device.set_event_receiver(move |event: &Event| {
        log.push(matches!(event, Event::MouseMotion(by) if by.x > 0.0));
        false
    });
    let middle = desktop.area_of(TEAL).unwrap().center().map(f32::floor);
    desktop.xdotool(&format!("mousemove {} {}", middle.x, middle.y));
    draw_until("the mouse is in the middle", &|| input.mouse_position() != at);
    motion.take();
    device.cursor().set_grabbed(true);
    draw_until("a grabbed mouse reports motion", &|| {
        desktop.xdotool("mousemove_relative 4 0");
        motion.take().contains(&true)
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_window_has_its_scale_and_size_as_soon_as_it_is_built() {
    on_desktops(&[Setup { x11_scale: Some(2.0), ..Setup::default() }], |desktop| {
        // Odd sides, since a compositor ends a program whose buffer's size is no multiple of its scale.
        let in_points = Device::builder().size(201, 101);
        let in_pixels = Device::builder().size(120, 80).scale_factor(1.0);
        for (builder, scale, points) in [(in_points, desktop.scale, [201.0, 101.0]), (in_pixels, 1.0, [120.0, 80.0])] {
            let device = builder.build().unwrap();
            let [width, height] = points.map(|side| (side * scale) as u32);
            wait_until("the window has that size on the screen", || {
                assert_eq!((device.scale_factor(), device.video_driver().screen_size()), (scale, (width, height)));
                assert!(device.run());
                fill(&device, Color::RED);
                desktop.area_of(RED).is_some_and(|area| area.size() == vec2(width as f32, height as f32))
            });
        }
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and openbox"]
fn a_minimised_window_rests_and_comes_back_with_its_picture() {
    // Only a window manager can minimise.
    on_desktops(&[Setup { has_manager: true, ..Setup::default() }], |desktop| {
        for vsync in [true, false] {
            let window = RedWindow::open(desktop, Device::builder().vsync(vsync));
            let is_shown =
                |is_shown| desktop.area_of(RED).is_some() == is_shown && window.device.input().has_focus() == is_shown;
            if is_wayland() {
                window.click_title_button(desktop, 2);
            } else {
                desktop.xdotool("search --name red windowminimize --sync");
            }
            window.draw_until("the window has gone", || is_shown(false));
            // A lower bound, which a slow machine cannot break. A swap that blocked would never let this end.
            window.draw_until("the loop rests", || {
                let start = Instant::now();
                assert!((0..20).all(|_| window.device.run()));
                start.elapsed() >= Duration::from_millis(400)
            });
            for _ in 0..10 {
                window.draw();
            }
            desktop.xdotool(if is_wayland() { "key super+Tab" } else { "search --name red windowactivate --sync" });
            window.draw_until("the picture is back", || is_shown(true));
            drop(window);
            wait_until("the window has closed", || desktop.area_of(RED).is_none());
        }
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn vsync_holds_on_a_display_whose_swaps_do_not_wait() {
    on_desktop(|desktop| {
        let window = RedWindow::open(desktop, Device::builder());
        let start = Instant::now();
        for _ in 0..100 {
            window.draw();
        }
        // A lower bound, which a slow machine cannot break. weston has 60 frames a second, and Xvfb tells no rate.
        assert!(start.elapsed() >= Duration::from_millis(if is_wayland() { 1000 } else { 380 }), "the loop spins");
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and openbox"]
fn the_close_button_ends_the_loop_unless_its_event_is_consumed() {
    on_desktops(&[Setup { has_manager: true, ..Setup::default() }], |desktop| {
        let window = RedWindow::open(desktop, Device::builder());
        let close = || if is_wayland() { window.click_title_button(desktop, 0) } else { desktop.xdotool("key alt+F4") };
        let log = window.events.clone();
        window.device.set_event_receiver(move |event: &Event| {
            log.push(event.clone());
            true
        });
        close();
        window.events_until(&Event::CloseRequested);
        window.device.remove_event_receiver();
        window.draw();
        close();
        wait_until("the loop ends", || !window.device.run());
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_loop_ends_when_the_window_is_taken_away_even_if_the_program_objects() {
    on_desktop(|desktop| {
        let window = RedWindow::open(desktop, Device::builder());
        window.device.set_event_receiver(|_: &Event| true);
        if is_wayland() {
            desktop.end_compositor();
        } else {
            desktop.xdotool("search --name red windowclose");
        }
        wait_until("the loop ends", || {
            let is_running = window.device.run();
            // The frame in which the window goes may fail.
            let driver = window.device.video_driver();
            _ = driver.begin_scene(Color::RED).and_then(|()| driver.end_scene());
            !is_running
        });
        window.device.set_title("too late");
        window.device.set_size(10, 10).unwrap();
        assert!(!window.device.run());
        drop(window);
        if is_wayland() {
            assert_eq!(Device::builder().build().unwrap_err().kind(), ErrorKind::NoDisplay);
        }
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_stale_wayland_display_gives_way_to_x11_or_is_named_in_the_error() {
    let server = Server::start(Setup::default());
    server.folder.write_image("green.png", Color::GREEN);
    let viewer = || {
        let mut command = server.folder.program();
        command.args(["view", "green.png", "--zoom", "8", "--size", "100x100"]);
        command.env("WAYLAND_DISPLAY", "gone").env("XDG_RUNTIME_DIR", server.folder.path(""));
        command
    };
    let warning = String::from_utf8(viewer().output().unwrap().stderr).unwrap();
    assert!(warning.contains("WAYLAND_DISPLAY is \"gone\"") && !warning.contains("X11"), "{warning}");

    let _program = Running::start(viewer().env("DISPLAY", &server.desktop.display));
    wait_until("the window shows on X11", || server.desktop.area_of(GREEN).is_some());
}

/// Has another program put `text` on the clipboard. It serves the text until it is dropped.
fn copy_elsewhere(text: &str) -> Running {
    let (program, arguments) =
        if is_wayland() { ("wl-copy", "--foreground") } else { ("xclip", "-quiet -selection clipboard") };
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut owner = Running::start(&mut command);
    owner.0.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    owner
}

/// What another program finds on the clipboard, while `window` goes on drawing.
fn paste_elsewhere(window: &RedWindow) -> String {
    let (program, arguments) =
        if is_wayland() { ("wl-paste", "--no-newline") } else { ("xclip", "-out -selection clipboard") };
    let reader = std::thread::spawn(move || Command::new(program).args(arguments.split(' ')).output().unwrap());
    window.draw_until("the other program has pasted", || reader.is_finished());
    String::from_utf8(reader.join().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_clipboard_is_shared_with_other_programs() {
    on_desktop(|desktop| {
        let window = RedWindow::open(desktop, Device::builder());
        let clipboard = window.device.clipboard();
        assert_eq!(clipboard.text(), "");
        // The second text is longer than a pipe holds.
        for text in ["中文 é\ntwo lines".to_owned(), "0123456789".repeat(20_000)] {
            clipboard.set_text("replaced before anyone pastes");
            window.draw();
            clipboard.set_text(&text);
            window.draw();
            assert!(clipboard.text() == text && paste_elsewhere(&window) == text);

            let theirs = format!("theirs: {text}");
            let _owner = copy_elsewhere(&theirs);
            window.draw_until("their text arrives", || window.device.input().has_focus() && clipboard.text() == theirs);
        }
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_clipboard_whose_owner_has_hung_reads_as_empty() {
    on_desktop(|desktop| {
        let window = RedWindow::open(desktop, Device::builder());
        let clipboard = window.device.clipboard();
        let owner = copy_elsewhere("theirs");
        window.draw_until("their text arrives", || window.device.input().has_focus() && clipboard.text() == "theirs");
        let signal = |name: &str| {
            assert!(Command::new("kill").args([name, &owner.0.id().to_string()]).status().unwrap().success())
        };
        signal("-STOP");
        let text = clipboard.text();
        signal("-CONT");
        assert_eq!(text, "");
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn shortcuts_follow_the_layout_while_keys_stay_physical() {
    // X11's codes of the keys that a US keyboard has as the left Ctrl, Caps Lock, W, Y and Z.
    const CONTROL: u32 = 37;
    const CAPS_LOCK: u32 = 66;
    let (w, y, z) = ((25, Key::W), (29, Key::Y), (52, Key::Z));
    let cases = [
        ("fr", CONTROL, w, 'z'),
        ("de", CONTROL, y, 'z'),
        ("ru", CONTROL, z, 'я'),
        ("us -option ctrl:nocaps", CAPS_LOCK, z, 'z'),
    ];
    on_desktops(&cases.map(|(layout, ..)| Setup { layout: Some(layout), ..Setup::default() }), |desktop| {
        let (_, control, (code, key), letter) = cases[desktop.setup_index];
        let window = RedWindow::open(desktop, Device::builder());
        desktop.xdotool(&format!("key {code}"));
        assert_eq!(
            window.events_until(&Event::KeyUp(key)),
            [Event::KeyDown(key), Event::Text(letter), Event::KeyUp(key)]
        );

        let control_key = if control == CONTROL { Key::ControlLeft } else { Key::CapsLock };
        desktop.xdotool(&format!("keydown {control} key {code} keyup {control}"));
        let expected = [
            Event::KeyDown(control_key),
            Event::KeyDown(key),
            Event::Shortcut(Shortcut::UNDO),
            Event::KeyUp(key),
            Event::KeyUp(control_key),
        ];
        assert_eq!(window.events_until(&Event::KeyUp(control_key)), expected);
    });
}

#[cfg(feature = "egui-0-33")]
#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_text_field_takes_real_keys_and_the_systems_clipboard() {
    use marshlight::egui_0_33::{Gui, egui};

    on_desktops(&[Setup { layout: Some("fr"), ..Setup::default() }], |desktop| {
        let window = RedWindow::open(desktop, Device::builder());
        let device = &window.device;
        let _owner = copy_elsewhere("中文");
        window.draw_until("their text arrives", || device.input().has_focus() && device.clipboard().text() == "中文");

        let gui = Gui::new(&device.scene_manager());
        let mut text = String::new();
        let mut edit_until = |expected: &str| {
            wait_until(&format!("the field reads {expected:?}"), || {
                assert!(device.run());
                device.video_driver().begin_scene(Color::RED).unwrap();
                let mut field = |ui: &mut egui::Ui| ui.text_edit_singleline(&mut text).request_focus();
                gui.draw(|ctx| _ = egui::Area::new("area".into()).show(ctx, &mut field)).unwrap();
                device.video_driver().end_scene().unwrap();
                text == expected && gui.wants_keyboard()
            });
        };
        edit_until("");
        edit_until("");
        // The codes are of the keys that a US keyboard has as Q, [, E, Ctrl, V and X. The second is a dead key here.
        desktop.xdotool("key 24 key 34 key 26 keydown 37 key 55 keyup 37");
        edit_until("aê中文");
        desktop.xdotool("keydown 37 key 24 key 53 keyup 37");
        edit_until("");
        window.draw();
        assert_eq!(paste_elsewhere(&window), "aê中文");
    });
}
