//! `cc.Widget`: lining a node up with its parent or another ancestor.

use super::canvas::area_of;
use super::stage::Phase;
use super::{Behaviour, Component};
use crate::base::{Rect, Result, Vec2, vec2};
use crate::creator::Properties;
use crate::scene::{SceneNode, WeakNode};
use crate::sprite::Label;

#[derive(Default)]
pub(super) struct Widget {
    /// For x and y: from the low edge, the middle and the high edge.
    distances: [[Option<Distance>; 3]; 2],
    target: Option<WeakNode>,
    mode: Mode,
    /// What was visible when it was last aligned.
    aligned_in: Option<Rect>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    Once,
    #[default]
    OnResize,
    Always,
}

#[derive(Clone, Copy)]
enum Distance {
    Points(f32),
    Fraction(f32),
}

impl Behaviour for Widget {
    fn apply(&mut self, own: &Component, _: &SceneNode) -> Result<()> {
        let saved = own.properties();
        let flags = saved.number_or("alignFlags", 0.0)? as u8;
        let distance = |bit: u8, name, is_absolute| {
            (flags & bit != 0).then(|| Distance::read(&saved, name, is_absolute)).transpose()
        };
        self.distances = [
            [
                distance(8, "left", "isAbsLeft")?,
                distance(16, "horizontalCenter", "isAbsHorizontalCenter")?,
                distance(32, "right", "isAbsRight")?,
            ],
            [
                distance(4, "bottom", "isAbsBottom")?,
                distance(2, "verticalCenter", "isAbsVerticalCenter")?,
                distance(1, "top", "isAbsTop")?,
            ],
        ];
        let usual = if saved.flag_or("isAlignOnce", true)? { 1 } else { 2 };
        self.mode = saved.choice("alignMode", usual, &[Mode::Once, Mode::OnResize, Mode::Always])?;
        (self.target, self.aligned_in) = (saved.node("target").ok(), None);
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Widget)
    }

    fn switch(&mut self, _: &Component, _: &SceneNode, _: bool) {
        self.aligned_in = None;
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        let visible = node.sprite_layer().map(|layer| layer.visible_rect()).unwrap_or_default();
        let is_due = match (self.mode, self.aligned_in.replace(visible)) {
            (Mode::Always, _) | (_, None) => true,
            (Mode::OnResize, Some(before)) => before != visible,
            (Mode::Once, _) => false,
        };
        if let Some(parent) = node.parent().filter(|_| is_due) {
            self.align(node, &parent);
        }
    }
}

impl Distance {
    fn read(saved: &Properties, name: &str, is_absolute: &str) -> Result<Self> {
        let number = saved.number_or(name, 0.0)?;
        Ok(if saved.flag_or(is_absolute, true)? { Self::Points(number) } else { Self::Fraction(number) })
    }

    fn of(self, length: f32) -> f32 {
        match self {
            Self::Points(points) => points,
            Self::Fraction(fraction) => fraction * length,
        }
    }
}

impl Widget {
    fn align(&self, node: &SceneNode, parent: &SceneNode) {
        let target = self.target.as_ref().and_then(WeakNode::upgrade);
        let found = target.and_then(|target| Some((area_of(&target), way_up(parent, &target)?)));
        let (area, (shift, stretch)) = found.unwrap_or_else(|| (area_of(parent), (vec2(0.0, 0.0), vec2(1.0, 1.0))));
        let (mut position, mut size) = (node.position(), node.content_size());
        for (axis, distances) in self.distances.iter().enumerate() {
            let [low, middle, high] = distances.map(|distance| distance.map(|it| it.of(area.size()[axis])));
            let edges = [
                low.map(|it| area.min()[axis] + it),
                middle.map(|it| area.center()[axis] + it),
                high.map(|it| area.max()[axis] - it),
            ];
            let [low, middle, high] =
                edges.map(|edge| edge.map(|edge| (edge - shift[axis]) / stretch[axis]).filter(|edge| edge.is_finite()));
            let scale = node.scale()[axis];
            let (anchor, extent) =
                (if scale < 0.0 { 1.0 - node.anchor()[axis] } else { node.anchor()[axis] }, size[axis] * scale.abs());
            position[axis] = match (low, middle, high) {
                (Some(low), _, Some(high)) => {
                    size[axis] = if scale == 0.0 { size[axis] } else { (high - low) / scale.abs() };
                    low + anchor * (high - low)
                }
                (_, Some(middle), _) => middle + (anchor - 0.5) * extent,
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

/// The shift and the stretch from `from`'s space to `ancestor`'s. Rotation is ignored.
fn way_up(from: &SceneNode, ancestor: &SceneNode) -> Option<(Vec2, Vec2)> {
    let (mut node, mut shift, mut stretch) = (from.grab(), vec2(0.0, 0.0), vec2(1.0, 1.0));
    while node != *ancestor {
        let scaled = |vector: Vec2| vector.zip(node.scale().truncate(), |a, b| a * b);
        (shift, stretch) = (scaled(shift) + node.position().truncate(), scaled(stretch));
        node = node.parent()?;
    }
    Some((shift, stretch))
}

pub(super) fn resize(node: &SceneNode, size: Vec2) {
    if size != node.content_size() {
        node.set_content_size(size);
        node.downcast::<Label>().inspect(|label| label.refit());
    }
}
