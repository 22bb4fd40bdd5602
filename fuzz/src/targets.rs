//! The fuzz targets. Each loads one kind of file, shows it, and lets time pass.

use marshlight::Result;
use marshlight::creator::{BuildOptions, BuildPlan};
use marshlight::sprite::Atlas;
use marshlight::testing::draw_frame_at;

use super::*;

/// How many of a file's clips, frames or skins are tried.
const MAX_ITEMS: usize = 6;

fn play(device: &Device) -> Result<()> {
    for step_ms in [0, 16, 400, 3000] {
        draw_frame_at(device, device.timer().time_ms() + step_ms)?;
    }
    Ok(())
}

pub fn mesh(device: &Device, name: &str) -> Result<()> {
    let scene = device.scene_manager();
    let mesh = scene.mesh(name)?;
    scene.add_camera([0.0, 0.0, -100.0], [0.0; 3]);
    scene.add_octree(&mesh);
    let node = scene.add_animated_mesh(&mesh);
    play(device)?;
    for clip in 0..mesh.clips().len().min(MAX_ITEMS) {
        node.play(Motion::clip_at(clip).with_fade_ms(100))?;
        play(device)?;
    }
    scene.cast_ray(Ray::new([0.2, 0.2, -100.0], [0.2, 0.2, 100.0]), &NodeFilter::all());
    mesh.slide(Ellipsoid::new([0.2, 0.2, -2.0], [1.0; 3]), [0.0, 0.0, 4.0], [0.0, -1.0, 0.0]);
    Ok(())
}

pub fn scene(device: &Device, name: &str) -> Result<()> {
    let scene = device.scene_manager();
    scene.add_camera([0.0, 0.0, -100.0], [0.0; 3]);
    scene.load_scene(name)?;
    play(device)?;
    scene.cast_ray(Ray::new([0.2, 0.2, -100.0], [0.2, 0.2, 100.0]), &NodeFilter::all());
    Ok(())
}

pub fn atlas(device: &Device, name: &str) -> Result<()> {
    let scene = device.scene_manager();
    let layer = scene.add_sprite_layer();
    let frames = scene.sprite_frames();
    frames.add_file(name)?;
    let atlas = Atlas::load(&device.file_system(), name)?;
    for (frame, _) in atlas.frames.iter().take(MAX_ITEMS) {
        let sprite = layer.add_sprite(&frames.frame_in(name, frame)?);
        for sequence in atlas.sequences.keys().take(MAX_ITEMS).filter_map(|key| frames.sequence_in(name, key).ok()) {
            sprite.add_animator(Action::animate(&sequence).forever());
        }
    }
    play(device)
}

pub fn animations(device: &Device, name: &str) -> Result<()> {
    let scene = device.scene_manager();
    let layer = scene.add_sprite_layer();
    for animation in scene.sprite_frames().load_animations(name)?.animations.values().take(MAX_ITEMS) {
        layer.add_sprite(&animation.frames[0].frame).add_animator(Action::animate(animation).forever());
    }
    play(device)
}

pub fn particles(device: &Device, name: &str) -> Result<()> {
    let settings = ParticleSettings::load(&device.file_system(), name)?;
    _ = device.scene_manager().add_sprite_layer().add_emitter(&settings);
    play(device)
}

pub fn font(device: &Device, name: &str) -> Result<()> {
    let scene = device.scene_manager();
    scene.disable_system_fonts();
    let label = scene.add_sprite_layer().add_label("AV fox 0123\n山水", &scene.font(name)?);
    label.set_skips_missing(true);
    draw_frame_at(device, 0)?;
    label.set_max_width(20.0);
    label.set_overflow(Overflow::Shrink);
    draw_frame_at(device, 0)
}

pub fn tile_map(device: &Device, name: &str) -> Result<()> {
    let map = device.scene_manager().add_sprite_layer().add_tile_map(name)?;
    _ = (map.cell_at([20.0, 20.0]), map.cell_box(1, 1), map.tile_properties(1), map.object_groups());
    for layer in map.layers().iter() {
        layer.set_tile(0, 0, layer.tile_at(1, 1));
    }
    play(device)
}

pub fn texture(device: &Device, name: &str) -> Result<()> {
    device.file_system().set_texture_key(1);
    let texture = device.video_driver().premultiplied_texture(name)?;
    device.scene_manager().add_sprite_layer().add_sprite(&SpriteFrame::whole(&texture));
    draw_frame_at(device, 0)
}

pub fn environment(device: &Device, name: &str) -> Result<()> {
    let scene = device.scene_manager();
    scene.set_environment(&device.video_driver().environment(name)?)?;
    scene.add_camera([0.0, 0.0, -100.0], [0.0; 3]);
    scene.add_environment_sky();
    texture(device, name)
}

pub fn skeleton(device: &Device, name: &str) -> Result<()> {
    let scene = device.scene_manager();
    let data = scene.skeleton_data(name)?;
    let node = scene.add_sprite_layer().add_skeleton(&data);
    let mut skins = data.skins().skip(1);
    draw_frame_at(device, 0)?;
    for animation in data.animations().iter().take(MAX_ITEMS) {
        if let Some(skin) = skins.next() {
            node.set_skin(skin)?;
        }
        node.play(Play::new(animation.name()).looping().with_mix_ms(500))?;
        play(device)?;
    }
    Ok(())
}

pub fn creator(device: &Device, _: &str) -> Result<()> {
    let scene = device.scene_manager();
    let assets = scene.open_assets("game")?;
    let layer = scene.add_sprite_layer();
    let mut loaded = Vec::new();
    for info in assets.database().assets() {
        _ = (assets.database().design_resolution(info.uuid()), assets.add_scene(info.name()));
        loaded.extend(assets.load(info.uuid()));
    }
    let mut nodes = vec![layer.add_empty()];
    nodes.extend(loaded.iter().filter_map(|asset| layer.add_prefab(asset).ok()));
    for player in loaded.iter().filter_map(|asset| ClipPlayer::new(asset).ok()) {
        nodes.last().unwrap().add_animator(player);
    }
    if *NAME == "creator-meta" {
        _ = BuildPlan::new(&device.file_system(), "game", BuildOptions::default());
    }
    play(device)
}

pub fn archive(device: &Device, name: &str) -> Result<()> {
    let files = device.file_system();
    files.add_archive(name)?;
    _ = (["a", "a.obj", "twin", "maps/keep.txt"].map(|entry| files.read(entry)), files.add_archive("inner.zip"));
    device.scene_manager().mesh("maps/a.bsp").map(drop)
}
