//! `cc.Layout`: arranging a node's children in a row, a column or a grid.
//!
//! An `axis` is an index into a vector: 0 for x and 1 for y.

use super::Component;
use super::behaviour::{Behaviour, Phase, clone_behaviour};
use super::property_reader::PropertyReader;
use super::widget::resize;
use crate::base::{Rect, Result, Vec2, vec2};
use crate::scene::SceneNode;

const X: usize = 0;
const Y: usize = 1;

/// A child that is this many points too long still fits, which allows for rounding.
const FIT_TOLERANCE: f32 = 1e-3;

/// Lengths are divided by a child's scale, so it counts as at least this.
const MIN_SCALE: f32 = 1e-6;

#[derive(Clone, Default)]
pub(super) struct Layout {
    layout_type: LayoutType,
    resize_mode: ResizeMode,
    axes: [AxisSettings; 2],
    cell_size: [f32; 2],
    is_affected_by_scale: bool,
}

#[derive(Clone, Copy, Default)]
enum LayoutType {
    /// The children stay where they are.
    #[default]
    None,
    /// A row or a column.
    Line { axis: usize },
    /// Children follow each other along `main_axis`, and wrap to a new line when the container is full.
    Grid { main_axis: usize },
}

#[derive(Clone, Copy, Default, PartialEq)]
enum ResizeMode {
    #[default]
    None,
    Container,
    Children,
}

#[derive(Clone, Copy, Default)]
struct AxisSettings {
    /// At the left or the bottom edge.
    low_padding: f32,
    /// At the right or the top edge.
    high_padding: f32,
    spacing: f32,
    starts_at_high_edge: bool,
}

impl AxisSettings {
    fn total_padding(&self) -> f32 {
        self.low_padding + self.high_padding
    }
}

impl Behaviour for Layout {
    fn apply(&mut self, _: &Component, _: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        // Early versions have one padding for all sides.
        let uniform_padding = properties.number_or("padding", 0.0);
        let padding = |name| if uniform_padding != 0.0 { uniform_padding } else { properties.number_or(name, 0.0) };
        let grid = LayoutType::Grid { main_axis: properties.choice("startAxis", 0, &[X, Y]) };
        let types = [LayoutType::None, LayoutType::Line { axis: X }, LayoutType::Line { axis: Y }, grid];
        *self = Self {
            layout_type: properties.choice("layoutType", 0, &types),
            resize_mode: properties.choice(
                "resize",
                0,
                &[ResizeMode::None, ResizeMode::Container, ResizeMode::Children],
            ),
            axes: [
                AxisSettings {
                    low_padding: padding("paddingLeft"),
                    high_padding: padding("paddingRight"),
                    spacing: properties.number_or("spacingX", 0.0),
                    starts_at_high_edge: properties.flag_or("horizontalDirection", false),
                },
                AxisSettings {
                    low_padding: padding("paddingBottom"),
                    high_padding: padding("paddingTop"),
                    spacing: properties.number_or("spacingY", 0.0),
                    starts_at_high_edge: properties.flag_or("verticalDirection", true),
                },
            ],
            cell_size: properties.vector_or("cellSize", [40.0; 2]).into(),
            is_affected_by_scale: properties.flag_or("affectedByScale", false),
        };
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Layout)
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        let mut children = node.children();
        // As in Creator, a container that has no children at all keeps its size.
        if children.is_empty() {
            return;
        }
        children.retain(|child| child.is_visible() && child.stencil().is_none());
        children.sort_by_key(SceneNode::local_z);
        match self.layout_type {
            LayoutType::Line { axis } => self.arrange_line(node, &children, axis),
            LayoutType::Grid { main_axis } => self.arrange_grid(node, &children, main_axis),
            LayoutType::None if self.resize_mode == ResizeMode::Container => self.fit_container(node, &children),
            LayoutType::None => {}
        }
    }

    clone_behaviour!();
}

impl Layout {
    fn arrange_line(&self, container: &SceneNode, children: &[SceneNode], axis: usize) {
        let spacing = self.axes[axis].spacing;
        let padding = self.axes[axis].total_padding();
        let total_spacing = (children.len() as f32 - 1.0) * spacing;
        if self.resize_mode == ResizeMode::Container {
            let total_extent: f32 = children.iter().map(|child| self.extent(child)[axis]).sum();
            set_length(container, axis, total_extent + total_spacing + padding);
        }
        let available = container.content_size()[axis] - padding;
        let mut offset = 0.0;
        for child in children {
            if self.resize_mode == ResizeMode::Children {
                set_length(child, axis, (available - total_spacing) / children.len() as f32 / self.scale(child)[axis]);
            }
            if self.extent(child)[axis] <= available + FIT_TOLERANCE {
                self.position_child(container, child, axis, offset);
            }
            offset += self.extent(child)[axis] + spacing;
        }
    }

    fn arrange_grid(&self, container: &SceneNode, children: &[SceneNode], main_axis: usize) {
        let cross_axis = 1 - main_axis;
        let available = container.content_size()[main_axis] - self.axes[main_axis].total_padding();
        let mut cursor = vec2(0.0, 0.0);
        let mut line_thickness = 0.0;
        let mut offsets = Vec::with_capacity(children.len());
        for child in children {
            if self.resize_mode == ResizeMode::Children {
                resize(child, Vec2::from(self.cell_size).zip(self.scale(child), |side, scale| side / scale));
            }
            let extent = self.extent(child);
            if cursor[main_axis] > 0.0 && cursor[main_axis] + extent[main_axis] > available + FIT_TOLERANCE {
                cursor[main_axis] = 0.0;
                cursor[cross_axis] = cursor[cross_axis] + line_thickness + self.axes[cross_axis].spacing;
                line_thickness = 0.0;
            }
            offsets.push(cursor);
            cursor[main_axis] = cursor[main_axis] + extent[main_axis] + self.axes[main_axis].spacing;
            line_thickness = extent[cross_axis].max(line_thickness);
        }
        if self.resize_mode == ResizeMode::Container {
            set_length(
                container,
                cross_axis,
                cursor[cross_axis] + line_thickness + self.axes[cross_axis].total_padding(),
            );
        }
        for (child, offset) in children.iter().zip(offsets) {
            for axis in [X, Y] {
                if axis == cross_axis || self.extent(child)[axis] <= available + FIT_TOLERANCE {
                    self.position_child(container, child, axis, offset[axis]);
                }
            }
        }
    }

    /// Sets the container's size and anchor so that it encloses the children and their descendants, with padding.
    fn fit_container(&self, container: &SceneNode, children: &[SceneNode]) {
        let contents = children
            .iter()
            .flat_map(|child| child.descendants().into_iter().filter(SceneNode::is_visible).chain([child.grab()]));
        let corners = contents
            .flat_map(|node| node.content_box().corners().map(|corner| node.convert_to(container, corner)))
            .flatten();
        let Some(bounds) = Rect::around(corners) else { return };
        let round_to_hundredths = |number: f32| (number * 100.0).round() / 100.0;
        let min = bounds.min() - vec2(self.axes[X].low_padding, self.axes[Y].low_padding);
        let max = bounds.max() + vec2(self.axes[X].high_padding, self.axes[Y].high_padding);
        let size = (max - min).map(round_to_hundredths);
        let anchor =
            min.zip(size, |start, length| if length == 0.0 { 0.5 } else { round_to_hundredths(-start / length) });
        container.set_anchor(anchor);
        resize(container, size);
    }

    /// Moves `child` along `axis`, so that it begins `offset` from the padded edge at which the children start.
    fn position_child(&self, container: &SceneNode, child: &SceneNode, axis: usize, offset: f32) {
        let settings = self.axes[axis];
        let area = container.content_box();
        let extent = self.extent(child)[axis];
        let low_edge = if settings.starts_at_high_edge {
            area.max()[axis] - settings.high_padding - offset - extent
        } else {
            area.min()[axis] + settings.low_padding + offset
        };
        let mut position = child.position();
        position[axis] = low_edge + child.anchor()[axis] * extent;
        if position != child.position() {
            child.set_position(position);
        }
    }

    fn scale(&self, child: &SceneNode) -> Vec2 {
        if self.is_affected_by_scale {
            child.scale().truncate().map(|scale| scale.abs().max(MIN_SCALE))
        } else {
            vec2(1.0, 1.0)
        }
    }

    /// The size that `child` takes up in the container.
    fn extent(&self, child: &SceneNode) -> Vec2 {
        child.content_size().zip(self.scale(child), |side, scale| side * scale)
    }
}

fn set_length(node: &SceneNode, axis: usize, length: f32) {
    let mut size = node.content_size();
    size[axis] = length;
    resize(node, size);
}
