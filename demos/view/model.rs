//! Views a model. The Left and Right keys step through its clips.

use std::path::Path;

use marshlight::Result;
use marshlight::prelude::*;

use crate::input::format_of;

pub const FADE_MS: u64 = 200;

/// Whether a file's format has a tree of nodes, with lights, cameras and materials for an environment.
pub fn is_tree(file: &Path) -> bool {
    ["gltf", "glb", "fbx", "dae"].contains(&&*format_of(file))
}

/// Adds a model as one mesh.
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
    super::lighting::show_unlit_sides(&node);
    Ok(node)
}

/// Adds a model with a node for each of its file's, playing `clip` or else its first.
pub fn add_tree(scene: &SceneManager, file: &Path, clip: Option<&str>, variant: Option<&str>) -> Result<ModelNode> {
    let model = scene.model(file)?;
    let node = scene.add_model(&model);
    node.set_variant(variant)?;
    if let Some(clip) = clip {
        node.play(clip)?;
    } else if !model.clips().is_empty() {
        node.play(Motion::clip_at(0))?;
    }
    if !model.clips().is_empty() {
        let playing = model.clips().iter().position(|candidate| Some(&*candidate.name) == clip);
        add_keys(scene, AnimatedMeshNode::clone(&node), playing.unwrap_or(0));
    }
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
