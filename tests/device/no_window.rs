//! Headless drawing on Linux without EGL. The test needs Xvfb, so it is ignored unless asked for.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::*;

#[test]
#[ignore = "needs Xvfb"]
fn without_egl_headless_devices_draw_through_glx() -> std::io::Result<()> {
    let mut server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "64x64x24"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut number = String::new();
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut number)?;
    let without_egl = |command: &mut Command| {
        command
            .env("DISPLAY", format!(":{}", number.trim()))
            .env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none.json")
            .output()
    };
    let drawn = without_egl(Command::new(std::env::current_exe()?).arg("devices_live_side_by_side"));
    // The server answers a request for a version that it lacks with an X error, on which Xlib would end the process.
    let folder = Folder::new();
    let old_mesa = [("LIBGL_ALWAYS_SOFTWARE", "1"), ("MESA_GL_VERSION_OVERRIDE", "2.1")];
    let refused = without_egl(folder.program().args(["demo", "hello", "--screenshot", "out.png"]).envs(old_mesa));
    Command::new("kill").arg(server.id().to_string()).status()?;
    server.wait()?;

    let report = String::from_utf8_lossy(&drawn?.stdout).into_owned();
    assert!(report.contains("ok. 1 passed"), "{report}");
    let message = String::from_utf8_lossy(&refused?.stderr).into_owned();
    assert!(message.contains("OpenGL 3.3 is not available") && !message.contains("no X display"), "{message}");
    Ok(())
}
