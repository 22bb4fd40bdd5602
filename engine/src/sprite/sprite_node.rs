//! The sprite node kind, and the actions that only apply to sprites.

use super::content_scale::content_scale_of;
use super::sprite_modes::{FillOrigin, SpritePainter};
use super::{FillDirection, FrameShape, SpriteFrame, SpriteMode};
use crate::animators::Action;
use crate::base::{Color, Handle, IntoVec2, Rect, check_finite, vec2};
use crate::scene::{ISceneNode, Node, Property, SceneNode};
use crate::video::{Brush, Canvas, Filter};

/// A handle to a [`Sprite`].
pub type SpriteNode = Node<Sprite>;

/// The node kind that shows a [`SpriteFrame`] in its content box. The sprite is an owner of the frame.
#[derive(Clone, Debug)]
pub struct Sprite {
    frame: Handle<SpriteFrame>,
    mode: SpriteMode,
    fill_origin: FillOrigin,
    is_trimmed: bool,
    /// Whether filtering may read the texels around the frame. That softens the frame's edges if those are transparent.
    pub(crate) samples_outside_frame: bool,
    flip_x: bool,
    flip_y: bool,
    filter: Option<Filter>,
    pixels_per_point: f32,
}

impl Sprite {
    /// A sprite's [fill](SpriteNode::set_fill), to animate. The property's name is `sprite.fill`.
    pub fn fill_property() -> Property<f32> {
        Property::custom(
            "sprite.fill",
            |node| node.downcast::<Self>().map(|sprite| sprite.fill()),
            |node, amount| as_sprite(node, |sprite| sprite.set_fill(amount)),
        )
    }

    /// The part of a frame's untrimmed image that fills the content box.
    #[inline]
    fn source_rect(&self, shape: &FrameShape) -> Rect {
        if self.is_trimmed { shape.trimmed_box() } else { Rect::at([0.0; 2], shape.source_size) }
    }
}

impl ISceneNode for Sprite {
    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        let shape = self.frame.shape();
        let content = canvas.content_box();
        let Some(texture) = self.frame.texture_to_draw(canvas.driver()) else {
            if !self.frame.is_pending() {
                canvas.fill_rect(content, Color::WHITE);
            }
            return;
        };
        let clamps_to_region = shape.mesh.is_none() && !self.samples_outside_frame;
        let region = if clamps_to_region { Some(shape.region()) } else { None };
        let brush = Brush { filter: self.filter, ..Brush::textured(texture, region) };
        SpritePainter {
            shape,
            source: self.source_rect(shape),
            brush,
            content,
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            pixels_per_point: self.pixels_per_point,
        }
        .paint(self.mode, &self.fill_origin, canvas);
    }

    fn animatable_properties(&self) -> Vec<Property> {
        vec![Self::fill_property().untyped()]
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a sprite as a child. Its content size is the frame's untrimmed size. Its anchor is the frame's, or else the
    /// centre.
    #[doc(alias = "createWithSpriteFrame")]
    pub fn add_sprite(&self, frame: &Handle<SpriteFrame>) -> SpriteNode {
        let shape = frame.shape();
        let pixels_per_point = content_scale_of(self);
        let sprite = self.add_node(Sprite {
            frame: frame.grab(),
            mode: SpriteMode::Simple,
            fill_origin: FillOrigin { start: 0.0, center: vec2(0.5, 0.5) },
            is_trimmed: false,
            samples_outside_frame: false,
            flip_x: false,
            flip_y: false,
            filter: None,
            pixels_per_point,
        });
        sprite.set_content_size(shape.source_size / pixels_per_point);
        sprite.set_anchor(shape.anchor.unwrap_or([0.5; 2].into()));
        sprite
    }
}

impl SpriteNode {
    /// The frame that the sprite shows.
    pub fn frame(&self) -> Handle<SpriteFrame> {
        self.get_or(None, |sprite| Some(sprite.frame.grab()))
            .unwrap_or_else(|| SpriteFrame::from_file("", Rect::default()))
    }

    /// Shows another frame. The sprite takes the frame's anchor, if the frame has one. It also takes the frame's size,
    /// unless its content size was changed from the old frame's.
    #[doc(alias = "setSpriteFrame")]
    pub fn set_frame(&self, frame: &Handle<SpriteFrame>) {
        let old = self.frame();
        if old == *frame {
            return;
        }
        let sizes = self.get_or(None, |sprite| {
            Some([&old, frame].map(|frame| sprite.source_rect(frame.shape()).size() / sprite.pixels_per_point))
        });
        if let Some([old_size, new_size]) = sizes
            && self.content_size() == old_size
        {
            self.set_content_size(new_size);
        }
        if let Some(anchor) = frame.shape().anchor {
            self.set_anchor(anchor);
        }
        self.set(|sprite| sprite.frame = frame.grab());
    }

    /// Sets whether the trimmed image fills the content box, without the transparent border that the packer cut off.
    /// Borders, tiles and the size that [`set_frame`](Self::set_frame) takes are then measured on the trimmed image.
    /// The content box does not change.
    pub fn set_trimmed(&self, is_trimmed: bool) {
        self.set(|sprite| sprite.is_trimmed = is_trimmed);
    }

    /// How the frame fills the content box.
    pub fn mode(&self) -> SpriteMode {
        self.get_or(SpriteMode::Simple, |sprite| sprite.mode)
    }

    /// Sets how the frame fills the content box.
    pub fn set_mode(&self, mode: SpriteMode) {
        if check_finite("SpriteNode::set_mode", &mode) {
            self.set(|sprite| sprite.mode = mode);
        }
    }

    /// The fraction of the sprite that is shown, from 0 to 1.
    pub fn fill(&self) -> f32 {
        if let SpriteMode::Filled { amount, .. } = self.mode() { amount } else { 1.0 }
    }

    /// Shows only the fraction `amount` of the sprite. A sprite that is not filled yet becomes filled from the left.
    #[doc(alias = "setPercentage")]
    pub fn set_fill(&self, amount: f32) {
        let direction =
            if let SpriteMode::Filled { direction, .. } = self.mode() { direction } else { FillDirection::Right };
        self.set_mode(SpriteMode::Filled { direction, amount });
    }

    /// Sets where the fill begins. The default is 0.
    ///
    /// For a radial fill, `start` is in turns from the top, and wraps around. For a linear fill it is a fraction of the
    /// box, clamped to between 0 and 1, and the fill stops at the far edge.
    pub fn set_fill_start(&self, start: f32) {
        if check_finite("SpriteNode::set_fill_start", &start) {
            self.set(|sprite| sprite.fill_origin.start = start);
        }
    }

    /// Sets the centre of a radial fill, in fractions of the content box. The default is (0.5, 0.5).
    #[doc(alias = "setMidpoint")]
    pub fn set_fill_center(&self, fractions: impl IntoVec2) {
        let fractions = fractions.into_vec2();
        if check_finite("SpriteNode::set_fill_center", &fractions) {
            self.set(|sprite| sprite.fill_origin.center = fractions);
        }
    }

    /// Whether the sprite is flipped horizontally, and whether it is flipped vertically.
    pub fn flips(&self) -> (bool, bool) {
        self.get_or((false, false), |sprite| (sprite.flip_x, sprite.flip_y))
    }

    /// Flips the image horizontally within the content box. The anchor and the children do not move.
    #[doc(alias = "setFlippedX")]
    pub fn set_flip_x(&self, flipped: bool) {
        self.set(|sprite| sprite.flip_x = flipped);
    }

    /// Flips the image vertically within the content box. The anchor and the children do not move.
    #[doc(alias = "setFlippedY")]
    pub fn set_flip_y(&self, flipped: bool) {
        self.set(|sprite| sprite.flip_y = flipped);
    }

    /// Sets the texture filter. `None` uses the layer's filter.
    pub fn set_filter(&self, filter: impl Into<Option<Filter>>) {
        let filter = filter.into();
        self.set(|sprite| sprite.filter = filter);
    }
}

/// These actions do nothing to a node that is not a sprite.
impl Action {
    /// Sets whether a sprite is flipped horizontally.
    pub fn flip_x(flipped: bool) -> Self {
        Self::switch(
            |node| as_sprite(node, |sprite| sprite.flips().0),
            |node, on| as_sprite(node, |sprite| sprite.set_flip_x(on)),
            Some(flipped),
        )
    }

    /// Sets whether a sprite is flipped vertically.
    pub fn flip_y(flipped: bool) -> Self {
        Self::switch(
            |node| as_sprite(node, |sprite| sprite.flips().1),
            |node, on| as_sprite(node, |sprite| sprite.set_flip_y(on)),
            Some(flipped),
        )
    }

    /// Animates a sprite's [fill](SpriteNode::set_fill) to `amount`.
    #[doc(alias = "ProgressTo")]
    pub fn fill_to(duration_ms: u64, amount: f32) -> Self {
        Self::tween_to(duration_ms, Sprite::fill_property(), amount)
    }
}

/// Calls `work` if `node` is a sprite. For any other node it returns the default value.
fn as_sprite<R: Default>(node: &SceneNode, work: impl FnOnce(&SpriteNode) -> R) -> R {
    node.downcast().as_ref().map(work).unwrap_or_default()
}
