//! Views a 2D file. Dragging pans, and the wheel zooms.

use std::path::Path;

use clap::{Args, ValueEnum};
use marshlight::prelude::*;
use marshlight::sprite::Atlas;
use marshlight::{Error, ErrorKind, Result};

use crate::input::{FileKind, SpriteOptions, parse_numbers};

const SAMPLE_TEXT: &str = "The quick brown fox\njumps over the lazy dog.\n0123456789";
/// The fraction of the window that a skeleton's first pose is scaled to fill. The rest is room for it to move.
const FITTED_FRACTION: f32 = 0.7;
const MAX_FITTED_ZOOM: f32 = 4.0;
const ZOOM_PER_NOTCH: f32 = 1.25;
const CAPTION_HEIGHT: f32 = 16.0;

#[derive(Args)]
#[command(next_help_heading = "2D files")]
pub struct Options {
    #[command(flatten)]
    pub file: SpriteOptions,
    /// The point of its content that goes to the middle of the picture
    #[arg(long, value_name = "X,Y", value_parser = parse_numbers::<f32, 2>, allow_hyphen_values = true)]
    center: Option<[f32; 2]>,
    /// Pixels to a point [default: 1, or for a skeleton what fits]
    #[arg(long, value_name = "N")]
    zoom: Option<f32>,
    /// Turn it anticlockwise
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, allow_hyphen_values = true)]
    rotate: f32,
    /// Fade it
    #[arg(long, value_name = "0..255", default_value_t = 255)]
    opacity: u8,
    /// Mirror a sprite
    #[arg(long, value_enum)]
    flip: Option<Flip>,
    /// Scroll a map's layers by their parallax factors, as Tiled's editor does and its exported pictures do not
    #[arg(long)]
    parallax: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Flip {
    X,
    Y,
    Xy,
}

pub fn set_up(scene: &SceneManager, file: &Path, kind: FileKind, options: &Options, start_ms: u64) -> Result<()> {
    let layer = scene.add_sprite_layer();
    layer.set_filter(if matches!(kind, FileKind::Particles | FileKind::Skeleton) {
        Filter::Bilinear
    } else {
        Filter::Nearest
    });
    let pivot = layer.add_empty();
    pivot.set_normalized_position([0.5, 0.5]);

    pivot.set_angle(options.rotate);

    let (node, bounds) = if kind == FileKind::Skeleton {
        let node = super::skeleton::add(scene, &pivot, file, &options.file, start_ms)?;
        let bounds = node.with(Skeleton::bounds)?;
        (node.into(), bounds)
    } else {
        (add_content(scene, &pivot, file, kind, options)?, None)
    };
    let fitted_zoom = bounds.map(|bounds| {
        let zooms = layer.content_size().div_element_wise(bounds.size()) * FITTED_FRACTION;
        zooms.x.min(zooms.y).min(MAX_FITTED_ZOOM)
    });
    pivot.set_scale([options.zoom.or(fitted_zoom).unwrap_or(1.0); 2]);
    // The node is centred by its position. Its anchor may change with an animation's frames, which would make it jump.
    let content_center = bounds.map_or(node.content_size().map(|side| (side / 2.0).floor()), Rect::center);
    let center = options.center.map_or(content_center, Vec2::from);
    node.set_position(-node.content_box().min() - center);
    node.set_opacity(f32::from(options.opacity) / 255.0);
    if let Some((sprite, flip)) = node.downcast::<Sprite>().zip(options.flip) {
        sprite.set_flip_x(flip != Flip::Y);
        sprite.set_flip_y(flip != Flip::X);
    }
    add_controls(scene, &pivot, node);
    Ok(())
}

/// The background colour of the map that is shown, if one is and it has one.
pub fn map_background(scene: &SceneManager) -> Option<Color> {
    let map: TileMapNode = scene.root().descendants().iter().find_map(SceneNode::downcast)?;
    map.background_color()
}

fn add_content(
    scene: &SceneManager,
    parent: &SceneNode,
    file: &Path,
    kind: FileKind,
    options: &Options,
) -> Result<SceneNode> {
    let frames = scene.sprite_frames();
    Ok(match (kind, &options.file.frame) {
        (FileKind::Atlas, Some(name)) => {
            parent.add_sprite(&frames.add_file(file).and_then(|()| frames.frame_in(file, name))?).into()
        }
        (FileKind::Atlas, None) => {
            frames.add_file(file)?;
            let names = Atlas::load(&scene.file_system(), file)?.frames.into_iter().map(|(name, _)| name);
            let sprites =
                names.map(|name| Ok(Thumbnail { sprite: parent.add_sprite(&frames.frame_in(file, &name)?), name }));
            add_contact_sheet(scene, parent, sprites.collect::<Result<_>>()?)?
        }
        (FileKind::Animations, _) => add_animations(scene, parent, file, options.file.animation.as_deref())?,
        (FileKind::Font | FileKind::OutlineFont, _) => {
            let label = parent.add_label(options.file.text.as_deref().unwrap_or(SAMPLE_TEXT), &scene.font(file)?);
            label.set_skips_missing(true);
            label.set_align(options.file.align());
            label.set_max_width(options.file.max_width);
            label.into()
        }
        (FileKind::Particles, _) => parent.add_emitter(&ParticleSettings::load(&scene.file_system(), file)?)?.into(),
        (FileKind::Map, _) => {
            let map = parent.add_tile_map(file)?;
            map.set_parallax(options.parallax);
            map.into()
        }
        _ => parent.add_sprite(&SpriteFrame::whole(&scene.video_driver().texture(file)?)).into(),
    })
}

fn add_animations(scene: &SceneManager, parent: &SceneNode, file: &Path, chosen: Option<&str>) -> Result<SceneNode> {
    let mut animations = scene.sprite_frames().load_animations(file)?.animations;
    let add = |animation: &Animation, action: Action| {
        let sprite = parent.add_sprite(&animation.frames[0].frame);
        sprite.add_animator(action);
        sprite
    };
    let Some(name) = chosen else {
        let sprites = animations.into_iter().map(|(name, animation)| Thumbnail {
            sprite: add(&animation, Action::animate(&animation).forever()),
            name,
        });
        return add_contact_sheet(scene, parent, sprites.collect());
    };
    let unknown = || Error::new(ErrorKind::NotFound, format!("no animation is named {name:?}")).in_file(file);
    let mut animation = animations.remove(name).ok_or_else(unknown)?;
    animation.restores = false;
    Ok(add(&animation, Action::animate(&animation)).into())
}

struct Thumbnail {
    sprite: SpriteNode,
    name: String,
}

/// Adds a grid that fills the window, with each sprite above its name.
fn add_contact_sheet(scene: &SceneManager, parent: &SceneNode, sprites: Vec<Thumbnail>) -> Result<SceneNode> {
    let sheet = parent.add_empty();
    let (width, height) = scene.video_driver().screen_size();
    let size = vec2(width as f32, height as f32);
    let count = sprites.len().max(1) as f32;
    let columns = (count * size.x / size.y).sqrt().ceil().min(count);
    let cell = vec2(size.x / columns, size.y / (count / columns).ceil()).map(f32::floor);
    sheet.set_content_size(size);
    for (index, Thumbnail { sprite, name }) in sprites.into_iter().enumerate() {
        let corner = vec2(index as f32 % columns * cell.x, size.y - ((index as f32 / columns).floor() + 1.0) * cell.y);
        let card = sheet.add_color_rect(cell - vec2(2.0, 2.0), Color::WHITE.with_alpha(0.08));
        card.set_position(corner + vec2(1.0, 1.0));
        card.add_child(&sprite)?;
        let room = cell - vec2(8.0, 8.0 + CAPTION_HEIGHT);
        let sprite_size = sprite.content_size();
        sprite.set_anchor([0.5, 0.5]);
        sprite.set_position([cell.x / 2.0, (cell.y + CAPTION_HEIGHT) / 2.0]);
        sprite.set_scale([(room.x / sprite_size.x).min(room.y / sprite_size.y).clamp(0.0, 1.0); 2]);
        sprite.set_filter(Filter::Bilinear);
        let caption = card.add_label(&name, &Font::default().with_size(11.0));
        caption.set_font(&Font::default().with_size(11.0 * (room.x / caption.content_size().x).min(1.0)));
        caption.set_position([(cell.x / 2.0).floor(), CAPTION_HEIGHT / 2.0]);
    }
    Ok(sheet)
}

fn add_controls(scene: &SceneManager, pivot: &SceneNode, content: SceneNode) {
    let dragged = pivot.grab();
    let zoomed = pivot.grab();
    let drag = Listener::touch(move |touch, _| {
        let Some(to) = dragged.window_to_node(touch.position) else { return false };
        let Some(from) = dragged.window_to_node(touch.previous_position) else { return false };
        content.translate(to - from);
        true
    });
    let zoom = Listener::mouse(move |event, _| {
        if let Event::MouseWheel(notches) = event {
            zoomed.set_scale(zoomed.scale().truncate() * ZOOM_PER_NOTCH.powf(notches.y));
        }
    });
    for listener in [drag, zoom] {
        scene.event_dispatcher().add_with_priority(1, listener);
    }
}
