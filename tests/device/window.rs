//! Real windows, on an X server that each test starts for itself. Run them with `cargo test -- --ignored`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

/// Names the server's screen file for a test that was started again under that server.
const SCREEN_VARIABLE: &str = "MARSHLIGHT_TEST_SCREEN";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Not `kill`, after which Xvfb would leave its socket behind.
        _ = Command::new("kill").arg(self.0.id().to_string()).status();
        _ = self.0.wait();
    }
}

struct Server {
    _process: Running,
    display: String,
    folder: Folder,
}

impl Server {
    fn start() -> Self {
        let folder = Folder::new();
        let mut command = Command::new("Xvfb");
        let mut number = String::new();
        command
            .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "800x640x24", "-fbdir"])
            .arg(folder.path(""));
        let mut process =
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Running).expect("Xvfb is installed");
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { _process: process, display: format!(":{}", number.trim()), folder }
    }

    fn screen_file(&self) -> String {
        self.folder.path("Xvfb_screen0").display().to_string()
    }

    /// A process has one event loop, so a test that opens windows starts itself again under its server.
    fn run_again(&self, test: &str, scale_factor: &str) {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--ignored", test]).env_remove("WAYLAND_DISPLAY");
        again
            .env("DISPLAY", &self.display)
            .env(SCREEN_VARIABLE, self.screen_file())
            .env("WINIT_X11_SCALE_FACTOR", scale_factor);
        let output = again.output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && report.contains("1 passed"),
            "at {scale_factor}: {report}{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

fn xdotool(display: &str, arguments: &str) {
    assert!(Command::new("xdotool").env("DISPLAY", display).args(arguments.split(' ')).status().unwrap().success());
}

/// What the server shows, from its file in the XWD format.
fn screen(file: &str) -> Image {
    let bytes = std::fs::read(file).unwrap();
    let pixels = bytes[bytes.len() - 800 * 640 * 4..].chunks(4).flat_map(|bgr| [bgr[2], bgr[1], bgr[0], 255]);
    Image::from_rgba(800, 640, pixels.collect()).unwrap()
}

#[track_caller]
fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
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
    let server = Server::start();
    let _program = Running(server.folder.program().env("DISPLAY", &server.display).spawn().unwrap());
    let see_globe =
        |what, is_there: Test| wait_until(what, || globe(&screen(&server.screen_file())).is_some_and(is_there));
    see_globe("the globe is in the middle", |at| at.magnitude() < 40.0);
    xdotool(&server.display, "search --sync --name marshlight windowfocus --sync");
    let moves: [(&str, Test); 4] =
        [("w", |at| at.y < -100.0), ("d", |at| at.x > 100.0), ("s", |at| at.y > 100.0), ("a", |at| at.x < -100.0)];
    for (key, is_there) in moves {
        xdotool(&server.display, &format!("keydown {key}"));
        see_globe(key, is_there);
        xdotool(&server.display, &format!("keyup {key}"));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn windows_show_their_picture_and_report_input_at_any_scale_factor() {
    if let Ok(screen_file) = std::env::var(SCREEN_VARIABLE) {
        return use_windows(&screen_file, &std::env::var("DISPLAY").unwrap());
    }
    for factor in ["1", "1.5", "2"] {
        Server::start().run_again("windows_show_their_picture", factor);
    }
}

fn use_windows(screen_file: &str, display: &str) {
    Device::builder().title("closed at once\0").build().unwrap().drop();
    let device = Device::builder().title("first").size(200, 100).multisampling(4).build().unwrap();
    let scene = device.scene_manager();
    let input = device.input();
    let (headless, _) = gl_device();
    let camera = scene.add_camera([0.0, 0.0, -30.0], [0.0; 3]);
    add_square(
        &scene,
        5000.0,
        5.0,
        Material::unlit().with_texture(&texture_of(&scene, "gray", Color::rgb8(128, 128, 128))),
    );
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
        let screen = screen(screen_file);
        let corners = [(0, 0), (width - 1, height - 1), (width, height)].map(|(x, y)| screen.pixel(x, y).unwrap()[0]);
        device.video_driver().screen_size() == (width, height) && corners == [128, 128, 0]
    };
    let factor: f64 = std::env::var("WINIT_X11_SCALE_FACTOR").unwrap().parse().unwrap();
    draw_until("the window is filled", &|| is_filled_to((200.0 * factor) as u32, (100.0 * factor) as u32));

    let at = camera.view().to_screen([15.0, 10.0, 0.0]).unwrap().map(f32::floor);
    assert_eq!(screen(screen_file).pixel(at.x as u32, at.y as u32), Some([255, 0, 0, 255]));
    xdotool(
        display,
        &format!("search --name first windowfocus --sync mousemove {} {} mousedown 1 keydown shift", at.x, at.y),
    );
    draw_until("the presses arrive", &|| input.is_button_down(MouseButton::Left) && input.is_key_down(Key::ShiftLeft));
    assert_eq!(input.mouse_position(), at);

    let second = Device::builder().title("second").size(20, 20).build().unwrap();
    xdotool(display, "search --sync --onlyvisible --name second windowfocus --sync");
    draw_until("the focus has gone", &|| !input.has_focus());
    assert!(!input.is_key_down(Key::ShiftLeft) && !input.is_button_down(MouseButton::Left));
    second.drop();

    xdotool(display, "mouseup 1 keyup shift search --name first windowunmap --sync windowsize 1 600");
    draw_until("the hidden window is a sliver", &|| device.video_driver().screen_size() == (1, 600));
    xdotool(display, "search --name first windowsize 333 222 windowmap --sync windowfocus --sync");
    draw_until("the picture is back", &|| is_filled_to(333, 222) && input.has_focus());

    let motion = Log::new();
    let log = motion.clone();
    device.set_event_receiver(move |event: &Event| {
        log.push(matches!(event, Event::MouseMotion(by) if by.x > 0.0));
        false
    });
    device.cursor().set_grabbed(true);
    draw_until("a grabbed mouse reports motion", &|| {
        xdotool(display, "mousemove_relative 500 0");
        motion.take().contains(&true)
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and openbox"]
fn a_minimised_window_rests_and_comes_back_with_its_picture() {
    let Ok(screen_file) = std::env::var(SCREEN_VARIABLE) else {
        // Only a window manager can minimise.
        let server = Server::start();
        let mut manager = Command::new("openbox");
        let ready = server.folder.path("ready");
        manager.env("DISPLAY", &server.display).env("HOME", server.folder.path("")).stdout(Stdio::null());
        manager.current_dir(server.folder.path("")).args(["--sm-disable", "--startup", "touch ready"]);
        let _manager = manager.spawn().map(Running).expect("openbox is installed");
        wait_until("the window manager has started", || ready.exists());
        return server.run_again("a_minimised_window_rests", "1");
    };
    let display = std::env::var("DISPLAY").unwrap();
    let device = Device::builder().title("small").size(200, 100).vsync(false).build().unwrap();
    let driver = device.video_driver();
    let draw_until = |what: &str, is_shown: bool| {
        wait_until(what, || {
            assert!(device.run());
            driver.begin_scene(Color::RED).and_then(|()| driver.end_scene()).unwrap();
            (screen(&screen_file).pixel(400, 320) == Some([255, 0, 0, 255])) == is_shown
                && device.input().has_focus() == is_shown
        });
    };
    draw_until("the window shows", true);
    xdotool(&display, "search --name small windowminimize --sync");
    draw_until("the window has gone", false);
    // A lower bound, which a slow machine cannot break.
    let start = Instant::now();
    assert!((0..20).all(|_| device.run()));
    assert!(start.elapsed() >= Duration::from_millis(100), "the loop spins");
    xdotool(&display, "search --name small windowactivate --sync");
    draw_until("the picture is back", true);
}
