//! The game's assets, which are loaded once, and helpers that make nodes from them.

use marshlight::Result;
use marshlight::prelude::*;

use super::slime_mesh::slime_mesh;

pub const INK: Color = Color::rgb8(36, 22, 52);
pub const GOLD: Color = Color::rgb8(255, 208, 90);
pub const MOONLIGHT: Color = Color::rgb8(110, 220, 255);

/// A cutout's content is measured in 2D points. This many points make one world unit.
const POINTS_PER_UNIT: f32 = 130.0;
/// Cutouts lean back by this many degrees, since the camera looks down on them.
const LEAN_DEGREES: f32 = 22.0;

pub struct Art {
    pub scene: Handle<SceneManager>,
    /// Whether to lower the graphics quality. It is set for a window on a software renderer, where frame rate matters
    /// more.
    pub is_low_quality: bool,
    pub random: Handle<Randomizer>,
    pub knight: Handle<SkeletonData>,
    pub ruins: Handle<Mesh>,
    pub slime: Handle<Mesh>,
    pub crowned_slime: Handle<Mesh>,
    pub coin_spin: Animation,
    pub glow: Material,
    pub sky: Handle<Texture>,
    heading_font: Font,
}

impl Art {
    pub fn load(device: &Device) -> Result<Self> {
        let scene = device.scene_manager();
        let driver = device.video_driver();
        let ruins = scene.mesh("media/ruins.glb")?;
        ruins.prepare_for_collision();
        let zenith = Color::rgb8(20, 18, 64);
        let horizon = Color::rgb8(214, 110, 120);
        let dusk =
            Image::from_fn(1, 256, |_, y| horizon.lerp(zenith, ((y as f32 - 116.0).abs() / 24.0).min(1.0).powf(0.8)));
        Ok(Self {
            is_low_quality: device.has_window() && driver.is_software(),
            random: device.randomizer(),
            knight: scene.skeleton_data("media/knight.json")?,
            ruins,
            slime: slime_mesh(false)?,
            crowned_slime: slime_mesh(true)?,
            // Loading the animations also adds their atlas, `game.plist`, to the frame cache.
            coin_spin: scene.sprite_frames().load_animations("media/game_animations.plist")?.animations["coin"].clone(),
            glow: Material::unlit().with_texture(&driver.texture("media/glow.png")?).with_type(MaterialType::Additive),
            sky: driver.add_texture("dusk", &dusk)?,
            heading_font: scene.font("media/title.fnt")?,
            scene,
        })
    }

    /// Adds a cutout: a 2D sprite layer that stands in the 3D world like a paper figure, at its parent's origin.
    pub fn add_cutout(parent: &SceneNode) -> SpriteLayerNode {
        let cutout = parent.add_sprite_plane([1.0, 1.0]);
        cutout.set_transform(Transform::new([0.0, 0.06, 0.0], [LEAN_DEGREES, 0.0, 0.0], [1.0 / POINTS_PER_UNIT; 3]));
        cutout.set_filter(Filter::Trilinear);
        cutout
    }

    pub fn add_halo(&self, parent: &SceneNode, size: f32, color: Color) -> BillboardNode {
        let halo = parent.add_billboard([size, size]);
        halo.set_material(self.glow.clone());
        halo.set_tint(color);
        halo
    }

    pub fn add_sprite(&self, parent: &SceneNode, frame: &str, position: [f32; 2]) -> Result<SpriteNode> {
        let sprite = parent.add_sprite(&self.scene.sprite_frames().frame(frame)?);
        sprite.set_position(position);
        Ok(sprite)
    }

    /// Adds a nine-slice sprite: the frame's middle stretches to `size`, and its borders keep their width.
    pub fn add_nine_slice(&self, parent: &SceneNode, frame: &str, size: [f32; 2], border: f32) -> Result<SpriteNode> {
        let sprite = self.add_sprite(parent, frame, [0.0, 0.0])?;
        sprite.set_mode(SpriteMode::Sliced { borders: [border; 4] });
        sprite.set_content_size(size);
        Ok(sprite)
    }

    pub fn add_heading(&self, parent: &SceneNode, text: &str, size: f32, position: [f32; 2]) -> LabelNode {
        let label = parent.add_label(text, &self.heading_font.with_size(size));
        label.set_position(position);
        label
    }

    pub fn add_text(&self, parent: &SceneNode, text: &str, size: f32, position: [f32; 2]) -> LabelNode {
        let label = parent.add_label(text, &Font::default().with_size(size));
        label.set_outline(INK, size / 8.0);
        label.set_align(Align::Center);
        label.set_position(position);
        label
    }
}

/// Adds an empty node that is anchored at these fractions of the window's width and height, whatever its shape.
pub fn add_anchor(screen: &SceneNode, fractions: [f32; 2]) -> SceneNode {
    let node = screen.add_empty();
    node.set_normalized_position(fractions);
    node
}

/// Scales `node` up from nothing to its full size, with an overshoot, after `delay_ms`.
pub fn pop_in(node: &SceneNode, delay_ms: u64) {
    node.set_scale([0.0; 3]);
    node.add_animator(Action::delay(delay_ms).then(Action::scale_to(280, [1.0; 3]).eased(Ease::Out(Curve::Back))));
}

/// An action that moves a node up by `height` and down again, for ever. Each direction takes `half_ms`.
pub fn bob(height: f32, half_ms: u64) -> Action {
    let drift = |height| Action::move_by(half_ms, [0.0, height]).eased(Ease::InOut(Curve::Sine));
    drift(height).then(drift(-height)).forever()
}
