//! `cc.Layout`: putting a node's children in a row, a column or a grid.

use super::stage::Phase;
use super::widget::resize;
use super::{Behaviour, Component};
use crate::base::{Rect, Result, Vec2, vec2};
use crate::scene::SceneNode;

#[derive(Default)]
pub(super) struct Layout {
    arrangement: Arrangement,
    resizes: Resize,
    /// For x and y.
    axes: [Axis; 2],
    cell_size: [f32; 2],
    minds_scale: bool,
}

/// With the axis that children follow each other along.
#[derive(Clone, Copy, Default)]
enum Arrangement {
    #[default]
    Loose,
    Line(usize),
    Grid(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Resize {
    #[default]
    Nothing,
    Container,
    Children,
}

#[derive(Clone, Copy, Default)]
struct Axis {
    /// At the low edge and at the high one.
    paddings: [f32; 2],
    spacing: f32,
    /// Whether children start at the high edge.
    descends: bool,
}

impl Behaviour for Layout {
    fn apply(&mut self, own: &Component, _: &SceneNode) -> Result<()> {
        let saved = own.properties();
        // Early versions have one padding for all sides.
        let all = Some(saved.number_or("padding", 0.0)?).filter(|&padding| padding != 0.0);
        let padding = |name| all.map_or_else(|| saved.number_or(name, 0.0), Ok);
        let grid = Arrangement::Grid(saved.choice("startAxis", 0, &[0, 1])?);
        *self = Self {
            arrangement: saved.choice(
                "layoutType",
                0,
                &[Arrangement::Loose, Arrangement::Line(0), Arrangement::Line(1), grid],
            )?,
            resizes: saved.choice("resize", 0, &[Resize::Nothing, Resize::Container, Resize::Children])?,
            axes: [
                Axis {
                    paddings: [padding("paddingLeft")?, padding("paddingRight")?],
                    spacing: saved.number_or("spacingX", 0.0)?,
                    descends: saved.flag_or("horizontalDirection", false)?,
                },
                Axis {
                    paddings: [padding("paddingBottom")?, padding("paddingTop")?],
                    spacing: saved.number_or("spacingY", 0.0)?,
                    descends: saved.flag_or("verticalDirection", true)?,
                },
            ],
            cell_size: saved.vector_or("cellSize", [40.0; 2])?.into(),
            minds_scale: saved.flag_or("affectedByScale", false)?,
        };
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Layout)
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        let mut children = node.children();
        // As in Creator, one that has no children at all keeps its size.
        if children.is_empty() {
            return;
        }
        children.retain(|child| child.is_visible() && child.stencil().is_none());
        children.sort_by_key(SceneNode::local_z);
        match self.arrangement {
            Arrangement::Line(axis) => self.line_up(node, &children, axis),
            Arrangement::Grid(axis) => self.fill_grid(node, &children, axis),
            Arrangement::Loose if self.resizes == Resize::Container => self.wrap_round(node, &children),
            Arrangement::Loose => {}
        }
    }
}

impl Layout {
    fn line_up(&self, node: &SceneNode, children: &[SceneNode], axis: usize) {
        let Axis { paddings, spacing, .. } = self.axes[axis];
        let (padding, gaps) = (paddings[0] + paddings[1], (children.len() as f32 - 1.0) * spacing);
        if self.resizes == Resize::Container {
            set_length(node, axis, children.iter().map(|child| self.extent(child)[axis]).sum::<f32>() + gaps + padding);
        }
        let (room, mut before) = (node.content_size()[axis] - padding, 0.0);
        for child in children {
            if self.resizes == Resize::Children {
                set_length(child, axis, (room - gaps) / children.len() as f32 / self.scale(child)[axis]);
            }
            if self.extent(child)[axis] <= room + 1e-3 {
                self.put(node, child, axis, before);
            }
            before += self.extent(child)[axis] + spacing;
        }
    }

    fn fill_grid(&self, node: &SceneNode, children: &[SceneNode], along: usize) {
        let (across, padding) = (1 - along, |axis: usize| self.axes[axis].paddings.iter().sum::<f32>());
        let room = node.content_size()[along] - padding(along);
        let (mut pen, mut thickness, mut places) = (vec2(0.0, 0.0), 0.0, Vec::with_capacity(children.len()));
        for child in children {
            if self.resizes == Resize::Children {
                resize(child, Vec2::from(self.cell_size).zip(self.scale(child), |side, scale| side / scale));
            }
            let extent = self.extent(child);
            if pen[along] > 0.0 && pen[along] + extent[along] > room + 1e-3 {
                (pen[along], pen[across], thickness) = (0.0, pen[across] + thickness + self.axes[across].spacing, 0.0);
            }
            places.push(pen);
            (pen[along], thickness) =
                (pen[along] + extent[along] + self.axes[along].spacing, extent[across].max(thickness));
        }
        if self.resizes == Resize::Container {
            set_length(node, across, pen[across] + thickness + padding(across));
        }
        for (child, place) in children.iter().zip(places) {
            (0..2)
                .filter(|&axis| axis == across || self.extent(child)[axis] <= room + 1e-3)
                .for_each(|axis| self.put(node, child, axis, place[axis]));
        }
    }

    fn wrap_round(&self, node: &SceneNode, children: &[SceneNode]) {
        let boxes = children
            .iter()
            .flat_map(|child| child.descendants().into_iter().filter(SceneNode::is_visible).chain([child.grab()]));
        let corners = boxes
            .flat_map(|inner| inner.content_box().corners().map(|corner| inner.convert_to(node, corner)))
            .flatten();
        let Some(tight) = Rect::around(corners) else { return };
        let [low, high] = [0, 1].map(|end| vec2(self.axes[0].paddings[end], self.axes[1].paddings[end]));
        let (min, rounded) = (tight.min() - low, |number: f32| (number * 100.0).round() / 100.0);
        let size = (tight.max() + high - min).map(rounded);
        node.set_anchor(min.zip(size, |start, length| if length == 0.0 { 0.5 } else { rounded(-start / length) }));
        resize(node, size);
    }

    /// So far from where the children start.
    fn put(&self, node: &SceneNode, child: &SceneNode, axis: usize, before: f32) {
        let (Axis { paddings, descends, .. }, area, extent) =
            (self.axes[axis], node.content_box(), self.extent(child)[axis]);
        let low = if descends {
            area.max()[axis] - paddings[1] - before - extent
        } else {
            area.min()[axis] + paddings[0] + before
        };
        let mut position = child.position();
        position[axis] = low + child.anchor()[axis] * extent;
        if position != child.position() {
            child.set_position(position);
        }
    }

    fn scale(&self, child: &SceneNode) -> Vec2 {
        if self.minds_scale { child.scale().truncate().map(|scale| scale.abs().max(1e-6)) } else { vec2(1.0, 1.0) }
    }

    fn extent(&self, child: &SceneNode) -> Vec2 {
        child.content_size().zip(self.scale(child), |side, scale| side * scale)
    }
}

fn set_length(node: &SceneNode, axis: usize, length: f32) {
    let mut size = node.content_size();
    size[axis] = length;
    resize(node, size);
}
