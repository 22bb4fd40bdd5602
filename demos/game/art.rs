//! What is loaded once, and the few ways in which the game shows it.

use marshlight::Result;
use marshlight::prelude::*;

use super::slime_mesh::slime_mesh;

pub const INK: Color = Color::rgb8(36, 22, 52);
pub const GOLD: Color = Color::rgb8(255, 208, 90);
pub const MOONLIGHT: Color = Color::rgb8(110, 220, 255);

/// A cutout is measured in points, and this many make a unit of the world.
const POINTS_A_UNIT: f32 = 130.0;
/// Cutouts lean back by this many degrees, since the camera looks down on them.
const LEAN: f32 = 22.0;

pub struct Art {
    pub scene: Handle<SceneManager>,
    /// Whether it is played with no GPU, where smooth play is worth more than fine pixels.
    pub is_frugal: bool,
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
        let (scene, driver) = (device.scene_manager(), device.video_driver());
        let ruins = scene.mesh("media/ruins.glb")?;
        ruins.prepare_for_collision();
        let (zenith, horizon) = (Color::rgb8(20, 18, 64), Color::rgb8(214, 110, 120));
        let dusk =
            Image::from_fn(1, 256, |_, y| horizon.lerp(zenith, ((y as f32 - 116.0).abs() / 24.0).min(1.0).powf(0.8)));
        Ok(Self {
            is_frugal: device.has_window() && driver.is_software(),
            random: device.randomizer(),
            knight: scene.skeleton_data("media/knight.json")?,
            ruins,
            slime: slime_mesh(false)?,
            crowned_slime: slime_mesh(true)?,
            // This also adds their atlas, `game.plist`, to the frame cache.
            coin_spin: scene.sprite_frames().load_animations("media/game_animations.plist")?.animations["coin"].clone(),
            glow: Material::unlit().with_texture(&driver.texture("media/glow.png")?).with_type(MaterialType::Additive),
            sky: driver.add_texture("dusk", &dusk)?,
            heading_font: scene.font("media/title.fnt")?,
            scene,
        })
    }

    /// A 2D layer that stands in the world like a paper figure, with its origin at its parent's.
    pub fn add_cutout(parent: &SceneNode) -> SpriteLayerNode {
        let cutout = parent.add_sprite_plane([1.0, 1.0]);
        cutout.set_transform(Transform::new([0.0, 0.06, 0.0], [LEAN, 0.0, 0.0], [1.0 / POINTS_A_UNIT; 3]));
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

    /// A frame that is stretched to any size, but for its borders.
    pub fn add_plate(&self, parent: &SceneNode, frame: &str, size: [f32; 2], border: f32) -> Result<SpriteNode> {
        let plate = self.add_sprite(parent, frame, [0.0, 0.0])?;
        plate.set_mode(SpriteMode::Sliced { borders: [border; 4] });
        plate.set_content_size(size);
        Ok(plate)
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

/// An empty node that stays at these fractions of the window, whatever its shape.
pub fn pin(screen: &SceneNode, fractions: [f32; 2]) -> SceneNode {
    let node = screen.add_empty();
    node.set_normalized_position(fractions);
    node
}

/// Springs to full size.
pub fn pop_in(node: &SceneNode, delay_ms: u64) {
    node.set_scale([0.0; 3]);
    node.add_animator(Action::delay(delay_ms).then(Action::scale_to(280, [1.0; 3]).eased(Ease::Out(Curve::Back))));
}

/// Rises by `height` and sinks again, for ever.
pub fn bob(height: f32, half_ms: u64) -> Action {
    let drift = |height| Action::move_by(half_ms, [0.0, height]).eased(Ease::InOut(Curve::Sine));
    drift(height).then(drift(-height)).forever()
}
