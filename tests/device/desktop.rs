//! A desktop of a test's own: an X server, or weston on top of one if `MARSHLIGHT_TEST_WAYLAND_SCALE` is set.
//!
//! Either way, `xdotool` works its keyboard and mouse, and its screen is read from the X server's file.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

pub const SCREEN: (u32, u32) = (800, 640);
/// These tell a test that was started again about the desktop that it is on.
const DESKTOP_VARIABLE: &str = "MARSHLIGHT_TEST_DESKTOP";
const SERVER_VARIABLE: &str = "MARSHLIGHT_TEST_SERVER_ID";

/// A black desktop on which nothing moves or repeats by itself.
const WESTON_SETTINGS: &str = "[shell]\nbackground-color=0xff000000\npanel-position=none\nlocking=false\n\
    animation=none\nstartup-animation=none\nclose-animation=none\n[keyboard]\nrepeat-delay=60000\n";

/// A process that ends when this is dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{:?} cannot be run: {error}", command.get_program())))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            // Not `Child::kill`, after which Xvfb would leave its socket behind.
            terminate(&self.0.id().to_string());
            _ = self.0.wait();
        }
    }
}

fn terminate(process_id: &str) {
    _ = Command::new("kill").arg(process_id).status();
}

/// weston's scale, or `None` if the tests are on X11.
pub fn wayland_scale() -> Option<u32> {
    std::env::var("MARSHLIGHT_TEST_WAYLAND_SCALE").ok().map(|scale| scale.parse().unwrap())
}

pub fn is_wayland() -> bool {
    wayland_scale().is_some()
}

#[derive(Clone, Copy, Default)]
pub struct Setup {
    /// The arguments of `setxkbmap`.
    pub layout: Option<&'static str>,
    /// X11's scale factor, if it is not 1.
    pub x11_scale: Option<f64>,
    /// Whether X11 has a window manager.
    pub has_manager: bool,
    /// Whether X11 has an input method, which turns pinyin into Chinese.
    pub has_input_method: bool,
    /// Whether weston gives each window the whole screen.
    pub is_kiosk: bool,
}

/// The processes of a desktop.
pub struct Server {
    /// weston or the window manager. Declared first, so that it ends before the X server.
    shell: Option<Running>,
    input_method: Option<Running>,
    _xvfb: Running,
    pub desktop: Desktop,
    pub folder: Folder,
}

impl Server {
    pub fn start(setup: Setup) -> Self {
        let folder = Folder::new();
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-r", "-screen", "0", "800x640x24", "-fbdir"]);
        let mut xvfb = Running::start(command.arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut number = String::new();
        BufReader::new(xvfb.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let desktop = Desktop {
            display: format!(":{}", number.trim()),
            screen_file: folder.path("Xvfb_screen0"),
            scale: wayland_scale().map(f64::from).or(setup.x11_scale).unwrap_or(1.0),
            setup_index: 0,
        };
        if let Some(layout) = setup.layout {
            assert!(desktop.on_x11("setxkbmap").args(layout.split(' ')).status().unwrap().success());
        }
        let shell = match wayland_scale() {
            Some(scale) => Some(start_weston(&desktop, &folder, scale, setup.is_kiosk)),
            None => setup.has_manager.then(|| start_window_manager(&desktop, &folder)),
        };
        let input_method = setup.has_input_method.then(|| start_input_method(&desktop, &folder));
        Self { shell, input_method, _xvfb: xvfb, desktop, folder }
    }

    /// Has `command` open its windows here.
    pub fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("XDG_RUNTIME_DIR", self.folder.path(""))
            .env("WINIT_X11_SCALE_FACTOR", self.desktop.scale.to_string());
        if self.input_method.is_some() {
            use_input_method(command, &self.folder);
        } else {
            command.env("XMODIFIERS", "@im=none").env("LC_ALL", "C.UTF-8");
        }
        if is_wayland() {
            command.env("WAYLAND_DISPLAY", "weston").env_remove("DISPLAY")
        } else {
            command.env("DISPLAY", &self.desktop.display).env_remove("WAYLAND_DISPLAY")
        }
    }

    /// A process has one event loop, so a test that opens windows starts itself again on its desktop.
    fn run_this_test_again(&self, setup_index: usize) {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--ignored", "--exact", std::thread::current().name().unwrap()]);
        let Desktop { display, screen_file, scale, .. } = &self.desktop;
        self.host(&mut again)
            .env(DESKTOP_VARIABLE, format!("{setup_index} {scale} {display} {}", screen_file.display()));
        again.envs(self.shell.as_ref().map(|shell| (SERVER_VARIABLE, shell.0.id().to_string())));
        let output = again.output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && report.contains("1 passed"),
            "on desktop {setup_index}, at scale {scale}: {report}{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

fn start_window_manager(desktop: &Desktop, folder: &Folder) -> Running {
    let mut command = desktop.on_x11("openbox");
    command.env("HOME", folder.path("")).current_dir(folder.path("")).stdout(Stdio::null());
    let manager = Running::start(command.args(["--sm-disable", "--startup", "touch ready"]));
    wait_until("the window manager has started", || folder.path("ready").exists());
    manager
}

fn use_input_method<'a>(command: &'a mut Command, folder: &Folder) -> &'a mut Command {
    command.env("XMODIFIERS", "@im=uim").env("LC_ALL", "zh_CN.UTF-8").env("LOCPATH", folder.path(""))
}

fn start_input_method(desktop: &Desktop, folder: &Folder) -> Running {
    // uim offers pinyin only in a Chinese locale, but any UTF-8 one of that name will do.
    std::os::unix::fs::symlink("/usr/lib/locale/C.utf8", folder.path("zh_CN.UTF-8")).unwrap();
    let mut command = desktop.on_x11("uim-xim");
    command.arg("--engine=py").env("HOME", folder.path("")).env("XDG_RUNTIME_DIR", folder.path(""));
    let input_method =
        Running::start(use_input_method(&mut command, folder).stdout(Stdio::null()).stderr(Stdio::null()));
    wait_until("the input method has started", || {
        let servers = desktop.on_x11("xprop").args(["-root", "XIM_SERVERS"]).output().expect("xprop is installed");
        String::from_utf8_lossy(&servers.stdout).contains("uim")
    });
    input_method
}

fn start_weston(desktop: &Desktop, folder: &Folder, scale: u32, is_kiosk: bool) -> Running {
    let mut command = desktop.on_x11("weston");
    command.env("XDG_RUNTIME_DIR", folder.path("")).stdout(Stdio::null()).stderr(Stdio::null());
    // Not `--use-pixman`: that renderer crashes in weston 10 when a title bar grows.
    command.args(["--backend=x11-backend.so", "--socket=weston", "--idle-time=0"]);
    command.arg(if is_kiosk { "--shell=kiosk-shell.so" } else { "--shell=desktop-shell.so" });
    command.arg(format!("--config={}", folder.write("weston.ini", WESTON_SETTINGS).display()));
    command.args(
        [("width", SCREEN.0 / scale), ("height", SCREEN.1 / scale), ("scale", scale)]
            .map(|(name, value)| format!("--{name}={value}")),
    );
    let weston = Running::start(&mut command);
    wait_until("weston has started", || folder.path("weston").exists());
    desktop.xdotool("search --sync --onlyvisible --class weston windowfocus --sync mousemove 799 639");
    weston
}

/// Runs `test` once on a desktop of each of `setups`, in a process of its own.
pub fn on_desktops(setups: &[Setup], test: impl FnOnce(&Desktop)) {
    let Ok(description) = std::env::var(DESKTOP_VARIABLE) else {
        for (index, &setup) in setups.iter().enumerate() {
            Server::start(setup).run_this_test_again(index);
        }
        return;
    };
    let [setup_index, scale, display, screen_file] = description.splitn(4, ' ').collect::<Vec<_>>().try_into().unwrap();
    test(&Desktop {
        display: display.to_owned(),
        screen_file: screen_file.into(),
        scale: scale.parse().unwrap(),
        setup_index: setup_index.parse().unwrap(),
    });
}

pub fn on_desktop(test: impl FnOnce(&Desktop)) {
    on_desktops(&[Setup::default()], test);
}

/// The screen, the keyboard and the mouse of a desktop.
pub struct Desktop {
    pub display: String,
    screen_file: PathBuf,
    pub scale: f64,
    /// Which of the setups that were given to `on_desktops` this has.
    pub setup_index: usize,
}

impl Desktop {
    pub fn on_x11(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn xdotool(&self, arguments: &str) {
        // With `--sync`, xdotool would wait for ever for what does not happen.
        let status = self.on_x11("timeout").args(["60", "xdotool"]).args(arguments.split(' ')).status().unwrap();
        assert!(status.success(), "xdotool {arguments}");
    }

    /// Gives the keyboard to the window of this title. weston does that for a new window by itself.
    pub fn focus_new_window(&self, title: &str) {
        if !is_wayland() {
            self.xdotool(&format!("search --sync --onlyvisible --name {title} windowfocus --sync"));
        }
    }

    /// Ends weston, from inside a test that was started again.
    pub fn end_compositor(&self) {
        terminate(&std::env::var(SERVER_VARIABLE).unwrap());
    }

    /// The screen's pixels as blue, green, red and an unused byte, from a file in the XWD format.
    fn screen_bytes(&self) -> Vec<u8> {
        let mut bytes = std::fs::read(&self.screen_file).unwrap();
        bytes.split_off(bytes.len() - (SCREEN.0 * SCREEN.1 * 4) as usize)
    }

    pub fn screen(&self) -> Image {
        let pixels = self.screen_bytes().chunks(4).flat_map(|bgr| [bgr[2], bgr[1], bgr[0], 255]).collect();
        Image::from_rgba(SCREEN.0, SCREEN.1, pixels).unwrap()
    }

    /// The pixels that have exactly this colour, row by row. Short runs are left out, since the edges of letters and of
    /// the cursor have all sorts of colours.
    pub fn pixels_of(&self, [red, green, blue]: [u8; 3]) -> Vec<Vec2> {
        const MIN_RUN: usize = 6;
        let bytes = self.screen_bytes();
        let mut pixels = Vec::new();
        for (y, row) in bytes.chunks(SCREEN.0 as usize * 4).enumerate() {
            let mut start = 0;
            for x in 0..=SCREEN.0 as usize {
                if x == SCREEN.0 as usize || row[x * 4] != blue || row[x * 4 + 1] != green || row[x * 4 + 2] != red {
                    if x - start >= MIN_RUN {
                        pixels.extend((start..x).map(|x| vec2(x as f32, y as f32)));
                    }
                    start = x + 1;
                }
            }
        }
        pixels
    }

    /// The rectangle that this colour covers, if it is on the screen.
    pub fn area_of(&self, color: [u8; 3]) -> Option<Rect> {
        Rect::around(self.pixels_of(color)).map(|area| Rect::at(area.min(), area.size() + vec2(1.0, 1.0)))
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
