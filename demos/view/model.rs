//! Viewing a model. Left and Right step through its clips.

use std::path::Path;

use marshlight::Result;
use marshlight::prelude::*;

use crate::input::format_of;

const FADE_MS: u64 = 200;

pub fn add(scene: &SceneManager, file: &Path, clip: Option<&str>) -> Result<SceneNode> {
    let mesh = scene.mesh(file)?;
    let node: SceneNode = if mesh.clips().is_empty() && clip.is_none() {
        if format_of(file) == "bsp" { scene.add_octree(&mesh).into() } else { scene.add_mesh(&mesh).into() }
    } else {
        let node = scene.add_animated_mesh(&mesh);
        clip.map(|clip| node.play(clip)).transpose()?;
        add_keys(scene, node.grab(), mesh.clips().iter().position(|own| Some(&*own.name) == clip).unwrap_or(0));
        node.into()
    };
    // Many files give a black ambient colour, which would leave all that faces away from the lights unseen.
    node.edit_materials(|materials| {
        materials.iter_mut().for_each(|material| material.color_material = ColorMaterial::DiffuseAndAmbient);
    });
    Ok(node)
}

fn add_keys(scene: &SceneManager, node: AnimatedMeshNode, mut playing: usize) {
    let caption = scene.add_sprite_layer().add_label("", &Font::default().with_size(16.0));
    caption.set_anchor([0.0, 1.0]);
    caption.set_normalized_position([0.02, 0.98]);
    let keys = Listener::keyboard(move |event, _| {
        let (Event::KeyDown(key @ (Key::Left | Key::Right)), mesh) = (event, node.mesh()) else { return };
        let clips = mesh.clips();
        playing = (playing + if *key == Key::Right { 1 } else { clips.len() - 1 }) % clips.len();
        node.play(Motion::clip_at(playing).with_fade_ms(FADE_MS)).unwrap_or_else(|error| log::warn!("{error}"));
        caption.set_text(&format!("{} of {}  {}", playing + 1, clips.len(), clips[playing].name));
    });
    scene.event_dispatcher().add_with_priority(1, keys);
}
