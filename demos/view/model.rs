//! Views a model. The Left and Right keys step through its clips.

use std::path::Path;

use marshlight::Result;
use marshlight::prelude::*;

use crate::input::format_of;

pub const FADE_MS: u64 = 200;

pub fn add(scene: &SceneManager, file: &Path, clip: Option<&str>) -> Result<SceneNode> {
    let mesh = scene.mesh(file)?;
    let node: SceneNode = if mesh.clips().is_empty() && clip.is_none() {
        if format_of(file) == "bsp" { scene.add_octree(&mesh).into() } else { scene.add_mesh(&mesh).into() }
    } else {
        let node = scene.add_animated_mesh(&mesh);
        if let Some(clip) = clip {
            node.play(clip)?;
        }
        add_keys(
            scene,
            node.grab(),
            mesh.clips().iter().position(|candidate| Some(&*candidate.name) == clip).unwrap_or(0),
        );
        node.into()
    };
    // Many files give a black ambient colour, which would leave every face that is turned from the lights invisible.
    node.edit_materials(|materials| {
        for material in materials {
            material.color_material = ColorMaterial::DiffuseAndAmbient;
        }
    });
    Ok(node)
}

fn add_keys(scene: &SceneManager, node: AnimatedMeshNode, mut playing: usize) {
    let caption = scene.add_sprite_layer().add_label("", &Font::default().with_size(16.0));
    caption.set_anchor([0.0, 1.0]);
    caption.set_normalized_position([0.02, 0.98]);
    let keys = Listener::keyboard(move |event, _| {
        let Event::KeyDown(key @ (Key::Left | Key::Right)) = event else { return };
        let mesh = node.mesh();
        let clips = mesh.clips();
        playing = (playing + if *key == Key::Right { 1 } else { clips.len() - 1 }) % clips.len();
        if let Err(error) = node.play(Motion::clip_at(playing).with_fade_ms(FADE_MS)) {
            log::warn!("{error}");
        }
        caption.set_text(&format!("{} of {}  {}", playing + 1, clips.len(), clips[playing].name));
    });
    scene.event_dispatcher().add_with_priority(1, keys);
}
