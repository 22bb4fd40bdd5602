//! Builds the gallery: the program `marshlight` as WebAssembly, and a page for each tutorial, the game and the viewer.

mod demos;
mod highlight;
mod pages;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

/// What the viewer's page shows until a file is dropped on it.
const FIRST_MODEL: &str = "windmill.glb";

/// Builds the gallery of tutorials as a static web site.
#[derive(Parser)]
struct Arguments {
    /// The folder to write [default: target/site]
    #[arg(long)]
    out: Option<PathBuf>,
    /// Build without optimising: much sooner, but large and slow
    #[arg(long)]
    dev: bool,
    /// Also build this example of the package, into the same folder
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("this tool is not in a checkout")?;
    let site = arguments.out.clone().unwrap_or_else(|| root.join("target/site"));
    let compiled = compile(root, &arguments)?;
    let wasm_bytes = bind(&compiled.join("marshlight.wasm"), &site)?;
    if let Some(example) = &arguments.example {
        bind(&compiled.join(format!("examples/{example}.wasm")), &site)?;
    }

    let demos = demos::read_all(root)?;
    write(&site.join("index.html"), pages::index(&demos))?;
    write(&site.join("viewer.html"), pages::viewer(FIRST_MODEL, wasm_bytes))?;
    write(&site.join(FIRST_MODEL), read(&root.join("media").join(FIRST_MODEL))?)?;
    write(&site.join("gallery.css"), include_str!("../static/gallery.css"))?;
    write(&site.join("gallery.js"), include_str!("../static/gallery.js"))?;
    for demo in &demos {
        write(&site.join(format!("{}.html", demo.name)), pages::player(demo, wasm_bytes))?;
        let picture = format!("{}.png", demo.name);
        write(&site.join(&picture), read(&root.join("tests/pictures").join(&picture))?)?;
    }
    println!("The site is in {}. Its program is {:.1} MB.", site.display(), wasm_bytes as f64 / 1e6);
    println!("To see it: python3 -m http.server --bind 127.0.0.1 --directory {}", site.display());
    Ok(())
}

/// Returns the folder that holds the WebAssembly files.
fn compile(root: &Path, arguments: &Arguments) -> Result<PathBuf> {
    let (profile, folder) = if arguments.dev { ("dev", "debug") } else { ("release", "release") };
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root).args(["build", "--locked", "--package", "marshlight-demos", "--bin", "marshlight"]);
    cargo.args(["--target", TARGET, "--target-dir", "target", "--profile", profile, "--features", "audio"]);
    if let Some(example) = &arguments.example {
        cargo.args(["--example", example]);
    }
    let status = cargo.status().context("cargo cannot be run")?;
    ensure!(status.success(), "the build failed. If the target is missing, run `rustup target add {TARGET}`");
    Ok(root.join("target").join(TARGET).join(folder))
}

/// Writes `NAME.js` and `NAME_bg.wasm`, and returns the size of the second.
fn bind(wasm: &Path, site: &Path) -> Result<u64> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).web(true)?.omit_default_module_path(false).remove_name_section(true).generate(site)?;
    Ok(fs::metadata(site.join(format!("{}_bg.wasm", bindgen.stem()?)))?.len())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("{} cannot be read", path.display()))
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("{} cannot be written", path.display()))
}
