//! Sprites.

use super::layer::content_scale_of;
use super::sprite_modes::{FillOrigin, Picture};
use super::{FillDirection, FrameShape, SpriteFrame, SpriteMode};
use crate::animators::{Action, Channel};
use crate::base::{Color, Handle, IntoVec2, Rect, accept, vec2, vec3};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::video::{Brush, Canvas, Filter};

/// A handle to a [`Sprite`].
pub type SpriteNode = Node<Sprite>;

/// The node kind that shows a [`SpriteFrame`] in its content box. It is an owner of the frame.
#[derive(Clone, Debug)]
pub struct Sprite {
    frame: Handle<SpriteFrame>,
    mode: SpriteMode,
    fill_origin: FillOrigin,
    is_trimmed: bool,
    /// Whether filtering may read the texels around the frame, which softens its edges if they are clear.
    pub(crate) reads_outside: bool,
    flips: [bool; 2],
    filter: Option<Filter>,
    pixels_per_point: f32,
}

impl Sprite {
    /// The part of a frame's untrimmed picture that fills the content box.
    #[inline]
    fn source_of(&self, shape: &FrameShape) -> Rect {
        if self.is_trimmed { shape.trimmed_box() } else { Rect::at([0.0; 2], shape.source_size) }
    }
}

impl ISceneNode for Sprite {
    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        let (shape, content) = (self.frame.shape(), canvas.content_box());
        let Some(texture) = self.frame.texture_to_draw(canvas.driver) else {
            if !self.frame.is_awaiting() {
                canvas.fill_rect(content, Color::WHITE);
            }
            return;
        };
        let brush = Brush {
            filter: self.filter,
            ..Brush::textured(texture, (shape.mesh.is_none() && !self.reads_outside).then(|| shape.region()))
        };
        Picture {
            shape,
            source: self.source_of(shape),
            brush,
            content,
            flips: self.flips,
            pixels_per_point: self.pixels_per_point,
        }
        .paint(self.mode, &self.fill_origin, canvas);
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a sprite as a child. Its content size is the frame's untrimmed size, and its anchor the frame's or else
    /// the middle.
    #[doc(alias = "createWithSpriteFrame")]
    pub fn add_sprite(&self, frame: &Handle<SpriteFrame>) -> SpriteNode {
        let (shape, pixels_per_point) = (frame.shape(), content_scale_of(self));
        let sprite = self.add_node(Sprite {
            frame: frame.grab(),
            mode: SpriteMode::Simple,
            fill_origin: FillOrigin { start: 0.0, center: vec2(0.5, 0.5) },
            is_trimmed: false,
            reads_outside: false,
            flips: [false; 2],
            filter: None,
            pixels_per_point,
        });
        sprite.set_content_size(shape.source_size / pixels_per_point);
        sprite.set_anchor(shape.anchor.unwrap_or([0.5; 2].into()));
        sprite
    }
}

impl SpriteNode {
    /// The frame that it shows.
    pub fn frame(&self) -> Handle<SpriteFrame> {
        self.get_or(None, |sprite| Some(sprite.frame.grab()))
            .unwrap_or_else(|| SpriteFrame::from_file("", Rect::default()))
    }

    /// Shows another frame, and takes its anchor if it has one. It takes its size too, unless it was given its own.
    #[doc(alias = "setSpriteFrame")]
    pub fn set_frame(&self, frame: &Handle<SpriteFrame>) {
        let old = self.frame();
        if old == *frame {
            return;
        }
        let sizes = self.get_or(None, |sprite| {
            Some([&old, frame].map(|frame| sprite.source_of(frame.shape()).size() / sprite.pixels_per_point))
        });
        if let Some([old_size, new_size]) = sizes
            && self.content_size() == old_size
        {
            self.set_content_size(new_size);
        }
        frame.shape().anchor.inspect(|&anchor| self.set_anchor(anchor));
        self.set(|sprite| sprite.frame = frame.grab());
    }

    /// Has the frame's trimmed picture fill the content box, without the clear margin that was cut from it. Borders,
    /// tiles and the size that [`set_frame`](Self::set_frame) takes are then measured on that. The box stays as it is.
    pub fn set_trimmed(&self, is_trimmed: bool) {
        self.set(|sprite| sprite.is_trimmed = is_trimmed);
    }

    /// How its frame fills its content box.
    pub fn mode(&self) -> SpriteMode {
        self.get_or(SpriteMode::Simple, |sprite| sprite.mode)
    }

    /// Changes how its frame fills its content box.
    pub fn set_mode(&self, mode: SpriteMode) {
        if accept("SpriteNode::set_mode", &mode) {
            self.set(|sprite| sprite.mode = mode);
        }
    }

    /// The part of it that is shown, from 0 to 1.
    pub fn fill(&self) -> f32 {
        if let SpriteMode::Filled { amount, .. } = self.mode() { amount } else { 1.0 }
    }

    /// Shows this part of it: in the direction that its mode gives, or else from the left.
    #[doc(alias = "setPercentage")]
    pub fn set_fill(&self, amount: f32) {
        let direction =
            if let SpriteMode::Filled { direction, .. } = self.mode() { direction } else { FillDirection::Right };
        self.set_mode(SpriteMode::Filled { direction, amount });
    }

    /// Where filling begins, as a fraction of the way that it goes; 0 unless set. A round fill takes it as turns from
    /// the top and wraps it, and a straight one clamps it and stops at the far edge.
    pub fn set_fill_start(&self, start: f32) {
        if accept("SpriteNode::set_fill_start", &start) {
            self.set(|sprite| sprite.fill_origin.start = start);
        }
    }

    /// The point that a round fill turns about, in fractions of the content box; (0.5, 0.5) unless set.
    #[doc(alias = "setMidpoint")]
    pub fn set_fill_center(&self, fractions: impl IntoVec2) {
        let fractions = fractions.into_vec2();
        if accept("SpriteNode::set_fill_center", &fractions) {
            self.set(|sprite| sprite.fill_origin.center = fractions);
        }
    }

    /// Whether it is mirrored left to right, and top to bottom.
    pub fn flips(&self) -> (bool, bool) {
        self.get_or([false; 2], |sprite| sprite.flips).into()
    }

    /// Mirrors its picture left to right within its content box. Its anchor and its children stay as they are.
    #[doc(alias = "setFlippedX")]
    pub fn set_flip_x(&self, flipped: bool) {
        self.set(|sprite| sprite.flips[0] = flipped);
    }

    /// Likewise, top to bottom.
    #[doc(alias = "setFlippedY")]
    pub fn set_flip_y(&self, flipped: bool) {
        self.set(|sprite| sprite.flips[1] = flipped);
    }

    /// Reads its texture with this filter, or with `None` with its layer's.
    pub fn set_filter(&self, filter: impl Into<Option<Filter>>) {
        let filter = filter.into();
        self.set(|sprite| sprite.filter = filter);
    }
}

/// These do nothing to a node that is no sprite.
impl Action {
    /// Mirrors a sprite left to right, or stops doing so.
    pub fn flip_x(flipped: bool) -> Self {
        Self::switch(
            |node| as_sprite(node, |it| it.flips().0),
            |node, on| as_sprite(node, |it| it.set_flip_x(on)),
            Some(flipped),
        )
    }

    /// Mirrors a sprite top to bottom, or stops doing so.
    pub fn flip_y(flipped: bool) -> Self {
        Self::switch(
            |node| as_sprite(node, |it| it.flips().1),
            |node, on| as_sprite(node, |it| it.set_flip_y(on)),
            Some(flipped),
        )
    }

    /// Takes a sprite's [fill](SpriteNode::set_fill) to `amount`.
    #[doc(alias = "ProgressTo")]
    pub fn fill_to(duration_ms: u64, amount: f32) -> Self {
        let channel = Channel {
            get: |node| vec3(as_sprite(node, SpriteNode::fill), 0.0, 0.0),
            set: |node, value| as_sprite(node, |sprite| sprite.set_fill(value.x)),
        };
        Self::channel_to(duration_ms, channel, vec3(amount, 0.0, 0.0))
    }
}

fn as_sprite<R: Default>(node: &SceneNode, work: impl FnOnce(&SpriteNode) -> R) -> R {
    node.downcast().as_ref().map(work).unwrap_or_default()
}
