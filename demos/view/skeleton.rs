//! Viewing a Spine skeleton. The arrow keys step through its animations and skins, and D shows its bones.

use std::path::Path;

use marshlight::Result;
use marshlight::prelude::*;

use crate::input::SpriteOptions;
use crate::script::Script;

/// Returns the node, and the box of its first pose. Frames before `start_ms` are run only as the script says.
pub fn add(
    scene: &SceneManager,
    parent: &SceneNode,
    file: &Path,
    options: &SpriteOptions,
    start_ms: u64,
) -> Result<(SceneNode, Option<Rect>)> {
    let data = options
        .skeleton_atlas()
        .map_or_else(|| scene.skeleton_data(file), |atlas| scene.skeleton_data_with_atlas(file, atlas))?;
    let mut skeleton = Skeleton::new(&data);
    let mut script = Script::new(&options.skeleton, options.animation.as_deref(), &mut skeleton)?;
    if skeleton.bounds().is_none() && script.plays_nothing() {
        log::warn!("{}: it shows nothing in this skin; try --skin", file.display());
    }
    script.run_until(start_ms as f64, &mut skeleton, |_| {})?;
    let (bounds, node) = (skeleton.bounds(), parent.add_node(skeleton));
    // The script moves it on, since its orders fall between the frames.
    node.set_paused(true);
    let scripted = node.grab();
    scene.scheduler().schedule_update(parent, 0, move |tick| {
        let now_ms = tick.scene().timer().time_ms() as f64;
        scripted
            .with_mut(|skeleton| script.run_until(now_ms, skeleton, |_| {}))
            .and_then(|ran| ran)
            .unwrap_or_else(|error| log::warn!("{error}"));
    });
    add_keys(scene, node.grab(), data);
    Ok((node.into(), bounds))
}

fn add_keys(scene: &SceneManager, node: SkeletonNode, data: Handle<SkeletonData>) {
    let caption = scene.add_sprite_layer().add_label("", &Font::default().with_size(16.0));
    caption.set_anchor([0.0, 1.0]);
    caption.set_normalized_position([0.02, 0.98]);
    let (mut animation, mut skin, mut shows_bones) = (None, None, false);
    let keys = Listener::keyboard(move |event, _| {
        let step = |place: Option<usize>, forwards: bool, count: usize| {
            place.map_or(0, |place| place + if forwards { 1 } else { count - 1 }).checked_rem(count)
        };
        let Event::KeyDown(key) = *event else { return };
        match key {
            Key::Left | Key::Right => animation = step(animation, key == Key::Right, data.animations().len()),
            Key::Up | Key::Down => skin = step(skin, key == Key::Down, data.skins().count()),
            Key::D => shows_bones = !shows_bones,
            _ => return,
        }
        let (animation, skin) =
            (animation.map(|at| data.animations()[at].name()), skin.and_then(|at| data.skins().nth(at)));
        let changed = node.with_mut(|skeleton| {
            if let (Key::Left | Key::Right, Some(name)) = (key, animation) {
                skeleton.reset_pose();
                skeleton.play(Play::new(name).looping())?;
            }
            skin.map_or(Ok(()), |skin| skeleton.set_skin(skin))
        });
        changed.and_then(|changed| changed).unwrap_or_else(|error| log::warn!("{error}"));
        node.set_shows_debug_lines(shows_bones);
        caption.set_text(&[animation, skin].into_iter().flatten().collect::<Vec<_>>().join("\n"));
    });
    scene.event_dispatcher().add_with_priority(1, keys);
}
