//! Temporary folders, and running the program in one.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::*;

/// The result of one run of the program. The default is a success that prints nothing.
#[derive(Debug, Default, PartialEq)]
pub struct RunOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A temporary folder. `MARSHLIGHT_KEEP_FILES` keeps it, which is how the fuzzer gets its seeds.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().disable_cleanup(Self::is_kept()).tempdir().unwrap())
    }

    /// Writes a file that a test loads from memory, if `MARSHLIGHT_KEEP_FILES` is set.
    pub fn keep_as_fuzz_seed(name: &str, content: &[u8]) {
        if Self::is_kept() {
            Self::new().write(name, content);
        }
    }

    fn is_kept() -> bool {
        std::env::var_os("MARSHLIGHT_KEEP_FILES").is_some()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Writes an image of 4 by 4 pixels in one colour.
    pub fn write_image(&self, name: &str, color: Color) -> PathBuf {
        let path = self.write(name, "");
        Image::from_fn(4, 4, |_, _| color).save(&path).unwrap();
        path
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.0.path().read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, to be run in this folder with no display.
    pub fn program(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_marshlight"));
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs the program in this folder. `arguments` are split at white space.
    pub fn run(&self, arguments: &str) -> RunOutput {
        let Output { status, stdout, stderr } = self.program().args(arguments.split_whitespace()).output().unwrap();
        RunOutput {
            status: status.code().unwrap(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }
}

pub fn load_image(path: impl AsRef<Path>) -> Image {
    Image::load(&FileSystem::new(), path).unwrap()
}

pub const TRIANGLE_OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// The path of a file in the repository's `media/`. It holds in any working directory.
pub fn media(name: &str) -> String {
    // In a build for Windows that was made on Linux, the checkout's path lacks a drive.
    let checkout = std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap();
    format!("{}/media/{name}", checkout.display())
}
