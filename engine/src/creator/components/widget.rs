//! `cc.Widget`: aligning a node with the edges or the centre of its parent, or of another ancestor.

use cgmath::ElementWise;

use super::Component;
use super::behaviour::{Behaviour, Phase, clone_behaviour};
use super::canvas::{alignment_area, visible_area};
use super::property_reader::PropertyReader;
use crate::base::{Rect, Result, Vec2, vec2};
use crate::scene::{CloneMap, SceneNode, WeakNode};
use crate::sprite::Label;

// The bits of `alignFlags`.
const ALIGN_TOP: u8 = 1;
const ALIGN_VERTICAL_CENTER: u8 = 2;
const ALIGN_BOTTOM: u8 = 4;
const ALIGN_LEFT: u8 = 8;
const ALIGN_HORIZONTAL_CENTER: u8 = 16;
const ALIGN_RIGHT: u8 = 32;

#[derive(Clone, Default)]
pub(super) struct Widget {
    /// For x and y.
    margins: [AxisMargins; 2],
    /// The ancestor to align with. `None` for the parent.
    target: Option<WeakNode>,
    mode: AlignMode,
    /// The layer's visible rectangle at the last update. `None` if the node has to be aligned in any mode.
    last_visible_rect: Option<Rect>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum AlignMode {
    Once,
    #[default]
    OnWindowResize,
    Always,
}

/// The node's distances from the target along one axis. Each is `None` if the node is not aligned there.
#[derive(Clone, Copy, Default)]
struct AxisMargins {
    /// From the left or the bottom edge.
    low: Option<Margin>,
    center: Option<Margin>,
    /// From the right or the top edge.
    high: Option<Margin>,
}

#[derive(Clone, Copy)]
enum Margin {
    Points(f32),
    /// A fraction of the target's length.
    Fraction(f32),
}

impl Margin {
    fn in_points(self, target_length: f32) -> f32 {
        match self {
            Self::Points(points) => points,
            Self::Fraction(fraction) => fraction * target_length,
        }
    }
}

impl Behaviour for Widget {
    fn apply(&mut self, _: &Component, _: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let flags = properties.number_or("alignFlags", 0.0) as u8;
        let margin = |bit: u8, name, is_absolute_name| {
            if flags & bit == 0 {
                return None;
            }
            let number = properties.number_or(name, 0.0);
            let is_absolute = properties.flag_or(is_absolute_name, true);
            Some(if is_absolute { Margin::Points(number) } else { Margin::Fraction(number) })
        };
        self.margins = [
            AxisMargins {
                low: margin(ALIGN_LEFT, "left", "isAbsLeft"),
                center: margin(ALIGN_HORIZONTAL_CENTER, "horizontalCenter", "isAbsHorizontalCenter"),
                high: margin(ALIGN_RIGHT, "right", "isAbsRight"),
            },
            AxisMargins {
                low: margin(ALIGN_BOTTOM, "bottom", "isAbsBottom"),
                center: margin(ALIGN_VERTICAL_CENTER, "verticalCenter", "isAbsVerticalCenter"),
                high: margin(ALIGN_TOP, "top", "isAbsTop"),
            },
        ];
        // Early versions save `isAlignOnce` in place of `alignMode`.
        let default_mode =
            if properties.flag_or("isAlignOnce", true) { AlignMode::OnWindowResize } else { AlignMode::Always };
        let modes = [AlignMode::Once, AlignMode::OnWindowResize, AlignMode::Always];
        self.mode = properties.choice("alignMode", default_mode as usize, &modes);
        self.target = properties.node("target");
        self.last_visible_rect = None;
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Widget)
    }

    fn on_active_changed(&mut self, _: &Component, _: &SceneNode, _: bool) {
        self.last_visible_rect = None;
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        let visible_rect = node.enclosing_layer().map(|layer| visible_area(&layer)).unwrap_or_default();
        let is_due = match (self.mode, self.last_visible_rect.replace(visible_rect)) {
            (AlignMode::Always, _) | (_, None) => true,
            (AlignMode::OnWindowResize, Some(before)) => before != visible_rect,
            (AlignMode::Once, _) => false,
        };
        if is_due && let Some(parent) = node.parent() {
            self.align(node, &parent);
        }
    }

    clone_behaviour!();

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.target);
    }
}

impl Widget {
    fn align(&self, node: &SceneNode, parent: &SceneNode) {
        // A target that is not an ancestor is ignored.
        let (area, to_target) = if let Some(target) = self.target.as_ref().and_then(WeakNode::upgrade)
            && let Some(to_target) = ScaleOffset::to_ancestor(parent, &target)
        {
            (alignment_area(&target), to_target)
        } else {
            (alignment_area(parent), ScaleOffset::IDENTITY)
        };
        let mut position = node.position();
        let mut size = node.content_size();
        for (axis, margins) in self.margins.iter().enumerate() {
            let length = area.size()[axis];
            let to_parent_space = |coordinate: f32| {
                Some((coordinate - to_target.offset[axis]) / to_target.scale[axis]).filter(|result| result.is_finite())
            };
            let low = margins.low.and_then(|margin| to_parent_space(area.min()[axis] + margin.in_points(length)));
            let center =
                margins.center.and_then(|margin| to_parent_space(area.center()[axis] + margin.in_points(length)));
            let high = margins.high.and_then(|margin| to_parent_space(area.max()[axis] - margin.in_points(length)));
            let scale = node.scale()[axis];
            let anchor = if scale < 0.0 { 1.0 - node.anchor()[axis] } else { node.anchor()[axis] };
            let extent = size[axis] * scale.abs();
            position[axis] = match (low, center, high) {
                (Some(low), _, Some(high)) => {
                    if scale != 0.0 {
                        size[axis] = (high - low) / scale.abs();
                    }
                    low + anchor * (high - low)
                }
                (_, Some(center), _) => center + (anchor - 0.5) * extent,
                (Some(low), ..) => low + anchor * extent,
                (.., Some(high)) => high + (anchor - 1.0) * extent,
                _ => continue,
            };
        }
        if position != node.position() {
            node.set_position(position);
        }
        resize(node, size);
    }
}

/// A transform with no rotation, which takes a point to `point * scale + offset`.
struct ScaleOffset {
    scale: Vec2,
    offset: Vec2,
}

impl ScaleOffset {
    const IDENTITY: Self = Self { scale: vec2(1.0, 1.0), offset: vec2(0.0, 0.0) };

    /// From the space of `node` to that of `ancestor`, with rotations ignored. `None` if `ancestor` is neither `node`
    /// nor above it.
    fn to_ancestor(node: &SceneNode, ancestor: &SceneNode) -> Option<Self> {
        let mut node = node.grab();
        let mut transform = Self::IDENTITY;
        while node != *ancestor {
            let scale = node.scale().truncate();
            transform.offset = transform.offset.mul_element_wise(scale) + node.position().truncate();
            transform.scale = transform.scale.mul_element_wise(scale);
            node = node.parent()?;
        }
        Some(transform)
    }
}

/// Sets the node's content size. A label's text is laid out again in the new size.
pub(super) fn resize(node: &SceneNode, size: Vec2) {
    if size != node.content_size() {
        node.set_content_size(size);
        if let Some(label) = node.downcast::<Label>() {
            label.update_layout();
        }
    }
}
