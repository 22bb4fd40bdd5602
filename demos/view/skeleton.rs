//! Views a Spine skeleton. The arrow keys step through its animations and skins, and D shows its bones.

use std::path::Path;

use marshlight::Result;
use marshlight::prelude::*;
use marshlight::spine::LoadOptions;

use crate::input::SpriteOptions;
use crate::script::Script;

/// Adds the skeleton in `file` below `parent`, with the command line's script already run up to `start_ms`.
pub fn add(
    scene: &SceneManager,
    parent: &SceneNode,
    file: &Path,
    options: &SpriteOptions,
    start_ms: u64,
) -> Result<SkeletonNode> {
    let mut load_options = LoadOptions::default();
    load_options.atlas = options.skeleton_atlas().map(Path::to_owned);
    load_options.premultiplied = options.skeleton.premultiplied;
    let data = scene.skeleton_data_with(file, &load_options)?;
    let mut skeleton = Skeleton::new(&data);
    let mut script = Script::new(&options.skeleton, options.animation.as_deref(), &mut skeleton)?;
    if skeleton.bounds().is_none() && script.plays_nothing() {
        log::warn!("{}: it shows nothing in this skin; try --skin", file.display());
    }
    script.run_until(start_ms as f64, &mut skeleton, |_| {})?;
    let node = parent.add_node(skeleton);
    // The node is paused and the script advances the skeleton, because the script's commands fall between frames.
    node.set_paused(true);
    let scripted = node.grab();
    scene.scheduler().schedule_update(parent, 0, move |tick| {
        let now_ms = tick.scene().timer().time_ms() as f64;
        if let Err(error) | Ok(Err(error)) = scripted.with_mut(|skeleton| script.run_until(now_ms, skeleton, |_| {})) {
            log::warn!("{error}");
        }
    });
    add_keys(scene, node.grab(), data);
    Ok(node)
}

fn add_keys(scene: &SceneManager, node: SkeletonNode, data: Handle<SkeletonData>) {
    let caption = scene.add_sprite_layer().add_label("", &Font::default().with_size(16.0));
    caption.set_anchor([0.0, 1.0]);
    caption.set_normalized_position([0.02, 0.98]);
    let mut animation = None;
    let mut skin = None;
    let mut shows_bones = false;
    let keys = Listener::keyboard(move |event, _| {
        let step = |index: Option<usize>, forwards: bool, count: usize| {
            index.map_or(0, |index| index + if forwards { 1 } else { count - 1 }).checked_rem(count)
        };
        let Event::KeyDown(key) = *event else { return };
        match key {
            Key::Left | Key::Right => animation = step(animation, key == Key::Right, data.animations().len()),
            Key::Up | Key::Down => skin = step(skin, key == Key::Down, data.skins().count()),
            Key::D => shows_bones = !shows_bones,
            _ => return,
        }
        let animation = animation.map(|index| data.animations()[index].name());
        let skin = skin.and_then(|index| data.skins().nth(index));
        let changed = node.with_mut(|skeleton| {
            if let (Key::Left | Key::Right, Some(name)) = (key, animation) {
                skeleton.reset_pose();
                skeleton.play(Play::new(name).looping())?;
            }
            if let Some(skin) = skin {
                skeleton.set_skin(skin)?;
            }
            Ok::<(), marshlight::Error>(())
        });
        if let Err(error) | Ok(Err(error)) = changed {
            log::warn!("{error}");
        }
        node.set_shows_debug_lines(shows_bones);
        caption.set_text(&[animation, skin].into_iter().flatten().collect::<Vec<_>>().join("\n"));
    });
    scene.event_dispatcher().add_with_priority(1, keys);
}
