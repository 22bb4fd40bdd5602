//! The pages of the gallery. maud escapes all the text that goes into them.

use maud::{DOCTYPE, Markup, html};

use crate::demos::Demo;
use crate::highlight::highlighted;

pub fn index(demos: &[Demo]) -> String {
    let body = html! {
        ul.cards {
            @for demo in demos {
                li { a href={ (demo.name) ".html" } {
                    img src={ (demo.name) ".png" } width="200" height="160" alt="";
                    strong { (demo.name) }
                    (demo.summary)
                } }
            }
        }
    };
    page("tutorials", "A 3D scene-graph engine for Rust. Each of these runs in your browser, beside its source.", &body)
}

pub fn player(demo: &Demo, wasm_bytes: u64) -> String {
    let body = html! {
        main.beside {
            (stage(&format!("demo {}", demo.name), wasm_bytes))
            section.source {
                @for (index, file) in demo.files.iter().enumerate() {
                    details open[index == 0] {
                        summary { (file.path) }
                        pre { code { (highlighted(&file.text)) } }
                    }
                }
            }
        }
    };
    page(&demo.name, demo.summary, &body)
}

pub fn viewer(first_model: &str, wasm_bytes: u64) -> String {
    let summary = "Drop a model on the picture, together with the files that it names. Nothing leaves your computer.";
    page(
        "viewer",
        summary,
        &html! {
            main.alone {
                input type="file" multiple aria-label="Files to show";
                (stage(&format!("view {first_model}"), wasm_bytes))
            }
        },
    )
}

/// The canvas, and what `gallery.js` shows around it.
fn stage(command: &str, wasm_bytes: u64) -> Markup {
    html! {
        section.stage {
            canvas #marshlight data-command=(command) {}
            progress max=(wasm_bytes) value="0" aria-label="Loading" {}
            p #status role="status" {}
            pre #output {}
            script type="module" src="gallery.js" {}
        }
    }
}

fn page(title: &str, summary: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "marshlight: " (title) }
                link rel="icon" href="hello.png";
                link rel="stylesheet" href="gallery.css";
            }
            body {
                header {
                    h1 { "marshlight: " (title) }
                    p { (summary) }
                    nav { a href="index.html" { "Tutorials" } a href="game.html" { "Game" } a href="viewer.html" { "Viewer" } }
                }
                (body)
            }
        }
    };
    page.into_string()
}
