//! Actions that move a node. They all stack: each adds its own movement to whatever else has moved the node.

use cgmath::{SquareMatrix, Zero};

use super::{Action, IAction, Moment, cloned_action};
use crate::animators::spline::cardinal_spline;
use crate::base::{IntoVec3, Rect, Vec3, vec2};
use crate::scene::{CloneMap, SceneNode, WeakNode};

impl Action {
    /// Moves the node by `offset`, in its parent's space.
    pub fn move_by(duration_ms: u64, offset: impl IntoVec3) -> Self {
        PathAction::action(duration_ms, Shape::LINE, [offset], Coordinates::Relative)
    }

    /// Moves the node to `position`.
    pub fn move_to(duration_ms: u64, position: impl IntoVec3) -> Self {
        PathAction::action(duration_ms, Shape::LINE, [position], Coordinates::Absolute)
    }

    /// Moves the node by `offset` in `count` jumps, each `height` high.
    pub fn jump_by(duration_ms: u64, offset: impl IntoVec3, height: f32, count: u32) -> Self {
        PathAction::action(duration_ms, Shape::Jumps { height, count }, [offset], Coordinates::Relative)
    }

    /// Moves the node to `position` in `count` jumps, each `height` high.
    pub fn jump_to(duration_ms: u64, position: impl IntoVec3, height: f32, count: u32) -> Self {
        PathAction::action(duration_ms, Shape::Jumps { height, count }, [position], Coordinates::Absolute)
    }

    /// Moves the node along a cubic Bézier curve. `points` are the two control points and the end, as offsets from the
    /// node's start position.
    pub fn bezier_by(duration_ms: u64, points: [impl IntoVec3; 3]) -> Self {
        PathAction::action(duration_ms, Shape::Bezier, points, Coordinates::Relative)
    }

    /// As [`bezier_by`](Self::bezier_by), with the points in the parent's space.
    pub fn bezier_to(duration_ms: u64, points: [impl IntoVec3; 3]) -> Self {
        PathAction::action(duration_ms, Shape::Bezier, points, Coordinates::Absolute)
    }

    /// Moves the node along a cardinal spline through `points`, which are offsets from its start position.
    ///
    /// A `tension` of 0 gives a Catmull-Rom curve, and 1 gives straight lines. The node jumps to the first point, so
    /// that point is usually the origin.
    #[doc(alias = "CardinalSplineBy", alias = "CatmullRomBy")]
    pub fn spline_by(duration_ms: u64, points: impl IntoIterator<Item = impl IntoVec3>, tension: f32) -> Self {
        PathAction::action(duration_ms, Shape::Spline { tension }, points, Coordinates::Relative)
    }

    /// As [`spline_by`](Self::spline_by), with the points in the parent's space.
    #[doc(alias = "CardinalSplineTo", alias = "CatmullRomTo")]
    pub fn spline_to(duration_ms: u64, points: impl IntoIterator<Item = impl IntoVec3>, tension: f32) -> Self {
        PathAction::action(duration_ms, Shape::Spline { tension }, points, Coordinates::Absolute)
    }

    /// Scrolls the node, without end, to keep its descendant `hero` in the middle of its parent's content box. With
    /// `bounds`, given in the node's local space, nothing outside those bounds scrolls into that box.
    ///
    /// The action runs before the hero's own animators. If those move the hero, run the action on a later node, with
    /// [`on`](Self::on).
    pub fn follow(hero: &SceneNode, bounds: impl Into<Option<Rect>>) -> Self {
        Self::new(Follow { hero: hero.downgrade(), bounds: bounds.into() })
    }
}

#[derive(Clone, Copy)]
enum Shape {
    /// A line to the one point, with parabolic arcs along +Y on top.
    Jumps {
        height: f32,
        count: u32,
    },
    Bezier,
    Spline {
        tension: f32,
    },
}

impl Shape {
    const LINE: Self = Self::Jumps { height: 0.0, count: 0 };
}

/// What the points of a path are measured from.
#[derive(Clone, Copy, PartialEq)]
enum Coordinates {
    /// The node's position when the action starts.
    Relative,
    /// The origin of the parent's space.
    Absolute,
}

#[derive(Clone)]
struct PathAction {
    duration_ms: u64,
    shape: Shape,
    points: Vec<Vec3>,
    coordinates: Coordinates,
    /// The start of the path, in the same coordinates as `points`.
    start: Vec3,
    /// Added to each point of the path. It collects the movement that others give the node meanwhile.
    offset: Vec3,
    /// The position that this action last gave the node. Any difference from it is movement by others.
    last_position: Vec3,
}

impl PathAction {
    fn action(
        duration_ms: u64,
        shape: Shape,
        points: impl IntoIterator<Item = impl IntoVec3>,
        coordinates: Coordinates,
    ) -> Action {
        let points = points.into_iter().map(IntoVec3::into_vec3).collect();
        let zero = Vec3::zero();
        Action::new(Self { duration_ms, shape, points, coordinates, start: zero, offset: zero, last_position: zero })
    }

    /// The point of the path at the progress `t`.
    fn point_at(&self, t: f32) -> Vec3 {
        let u = 1.0 - t;
        match (self.shape, &*self.points) {
            (Shape::Jumps { height, count }, &[end]) => {
                let into_jump = (count as f32 * t).rem_euclid(1.0);
                self.start * u + end * t + Vec3::unit_y() * (4.0 * height * into_jump * (1.0 - into_jump))
            }
            (Shape::Bezier, &[first, second, end]) => {
                self.start * (u * u * u) + (first * u + second * t) * (3.0 * t * u) + end * (t * t * t)
            }
            (Shape::Spline { tension }, points @ [_, ..]) => {
                let last = points.len() - 1;
                let segments = t.clamp(0.0, 1.0) * last as f32;
                // The first and last points stand in for the neighbours that they lack.
                let controls =
                    [0, 1, 2, 3].map(|index| points[(segments as usize + index).saturating_sub(1).min(last)]);
                cardinal_spline(controls, (1.0 - tension) / 2.0, segments.fract())
            }
            _ => self.start,
        }
    }
}

impl IAction for PathAction {
    fn duration_ms(&self) -> f64 {
        self.duration_ms as f64
    }

    fn start(&mut self, node: &SceneNode) {
        self.last_position = node.position();
        (self.start, self.offset) = match self.coordinates {
            Coordinates::Absolute => (self.last_position, Vec3::zero()),
            Coordinates::Relative => (Vec3::zero(), self.last_position),
        };
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let node = moment.node();
        // A move to a position that takes no time has no "meanwhile" in which to stack.
        if self.duration_ms > 0 || self.coordinates == Coordinates::Relative {
            self.offset += node.position() - self.last_position;
        }
        let point = if moment.is_before_start() { self.start } else { self.point_at(moment.progress()) };
        node.set_position(self.offset + point);
        self.last_position = node.position();
    }

    fn reversed(&self) -> Option<Action> {
        let (&end, earlier) = self.points.split_last()?;
        let points: Vec<Vec3> = match (self.shape, self.coordinates) {
            (Shape::Spline { .. }, Coordinates::Absolute) => self.points.iter().rev().copied().collect(),
            (Shape::Spline { .. }, Coordinates::Relative) => {
                self.points.iter().rev().map(|point| point - end).collect()
            }
            (_, Coordinates::Relative) => earlier.iter().rev().map(|point| point - end).chain([-end]).collect(),
            // Such a path starts wherever the node is, which is not known yet.
            (_, Coordinates::Absolute) => return None,
        };
        Some(Self::action(self.duration_ms, self.shape, points, self.coordinates))
    }

    cloned_action!();
}

#[derive(Clone)]
struct Follow {
    hero: WeakNode,
    bounds: Option<Rect>,
}

impl IAction for Follow {
    fn duration_ms(&self) -> f64 {
        f64::INFINITY
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let world = moment.node();
        let Some(hero) = self.hero.upgrade() else { return };
        let Some(parent) = world.parent() else { return };
        let Some(to_parent) = parent.absolute_transform().invert() else { return };
        let view = parent.content_box();
        let hero_position = to_parent * hero.absolute_position().extend(1.0);
        let mut shift = view.center() - vec2(hero_position.x, hero_position.y);

        let corners = self.bounds.iter().flat_map(|bounds| bounds.corners());
        if let Some(bounds) = Rect::around(corners.filter_map(|corner| world.convert_to(&parent, corner))) {
            let min_shift = view.max() - bounds.max();
            let max_shift = view.min() - bounds.min();
            for axis in 0..2 {
                shift[axis] = if min_shift[axis] <= max_shift[axis] {
                    shift[axis].clamp(min_shift[axis], max_shift[axis])
                } else {
                    // A world that is smaller than the view stays in the middle of it.
                    (min_shift[axis] + max_shift[axis]) / 2.0
                };
            }
        }
        world.translate(shift);
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.hero);
    }

    cloned_action!();
}
