//! Actions that move a node. They all stack: each adds its own way to whatever else has moved the node.

use cgmath::{SquareMatrix, Zero};

use super::{Action, IAction, Moment, cloned_action};
use crate::animators::follow_spline::hermite;
use crate::base::{IntoVec3, Rect, Vec3};
use crate::scene::{SceneNode, WeakNode};

impl Action {
    /// Moves by `offset`, in the parent's space.
    pub fn move_by(duration_ms: u64, offset: impl IntoVec3) -> Self {
        Travel::action(duration_ms, Way::Jumps { height: 0.0, count: 0 }, [offset], false)
    }

    /// Moves to `position`.
    pub fn move_to(duration_ms: u64, position: impl IntoVec3) -> Self {
        Travel::action(duration_ms, Way::Jumps { height: 0.0, count: 0 }, [position], true)
    }

    /// Moves by `offset` in so many hops, each `height` high.
    pub fn jump_by(duration_ms: u64, offset: impl IntoVec3, height: f32, count: u32) -> Self {
        Travel::action(duration_ms, Way::Jumps { height, count }, [offset], false)
    }

    /// Hops to `position`.
    pub fn jump_to(duration_ms: u64, position: impl IntoVec3, height: f32, count: u32) -> Self {
        Travel::action(duration_ms, Way::Jumps { height, count }, [position], true)
    }

    /// Moves along a cubic Bézier curve: `points` are the two controls and the end, each from where it starts.
    pub fn bezier_by(duration_ms: u64, points: [impl IntoVec3; 3]) -> Self {
        Travel::action(duration_ms, Way::Bezier, points, false)
    }

    /// As [`bezier_by`](Self::bezier_by), with the points in the parent's space.
    pub fn bezier_to(duration_ms: u64, points: [impl IntoVec3; 3]) -> Self {
        Travel::action(duration_ms, Way::Bezier, points, true)
    }

    /// Moves smoothly through `points`, each from where it starts. A `tension` of 0 gives a Catmull-Rom curve, and 1
    /// straight lines. It leaps to the first point, so that is usually the origin.
    #[doc(alias = "CardinalSplineBy", alias = "CatmullRomBy")]
    pub fn spline_by(duration_ms: u64, points: impl IntoIterator<Item = impl IntoVec3>, tension: f32) -> Self {
        Travel::action(duration_ms, Way::Spline { tension }, points, false)
    }

    /// As [`spline_by`](Self::spline_by), with the points in the parent's space.
    #[doc(alias = "CardinalSplineTo", alias = "CatmullRomTo")]
    pub fn spline_to(duration_ms: u64, points: impl IntoIterator<Item = impl IntoVec3>, tension: f32) -> Self {
        Travel::action(duration_ms, Way::Spline { tension }, points, true)
    }

    /// Scrolls the node, without end, so that its descendant `hero` is in the middle of its parent's content box. With
    /// `bounds`, in the node's own space, nothing beyond those comes into that box.
    ///
    /// It runs before the hero's own animators. If those move the hero, run it on a later node with [`on`](Self::on).
    pub fn follow(hero: &SceneNode, bounds: impl Into<Option<Rect>>) -> Self {
        Self::new(Follow { hero: hero.downgrade(), bounds: bounds.into() })
    }
}

#[derive(Clone, Copy)]
enum Way {
    Jumps { height: f32, count: u32 },
    Bezier,
    Spline { tension: f32 },
}

#[derive(Clone)]
struct Travel {
    duration_ms: u64,
    way: Way,
    points: Vec<Vec3>,
    is_absolute: bool,
    /// The start, in the points' space.
    origin: Vec3,
    /// What others have added to the position; and the position as it was left, by which that is told.
    drift: Vec3,
    last: Vec3,
}

impl Travel {
    fn action(
        duration_ms: u64,
        way: Way,
        points: impl IntoIterator<Item = impl IntoVec3>,
        is_absolute: bool,
    ) -> Action {
        let (points, [origin, drift, last]) =
            (points.into_iter().map(IntoVec3::into_vec3).collect(), [Vec3::zero(); 3]);
        Action::new(Self { duration_ms, way, points, is_absolute, origin, drift, last })
    }

    fn point_at(&self, t: f32) -> Vec3 {
        let u = 1.0 - t;
        match (self.way, &*self.points) {
            (Way::Jumps { height, count }, &[end]) => {
                let hop = (count as f32 * t).rem_euclid(1.0);
                self.origin * u + end * t + Vec3::unit_y() * (4.0 * height * hop * (1.0 - hop))
            }
            (Way::Bezier, &[first, second, end]) => {
                self.origin * (u * u * u) + (first * u + second * t) * (3.0 * t * u) + end * (t * t * t)
            }
            (Way::Spline { tension }, points @ [_, ..]) => {
                let place = t.clamp(0.0, 1.0) * (points.len() - 1) as f32;
                let around = [0, 1, 2, 3]
                    .map(|offset| points[(place as usize + offset).saturating_sub(1).min(points.len() - 1)]);
                hermite(around, (1.0 - tension) / 2.0, place.fract())
            }
            _ => self.origin,
        }
    }
}

impl IAction for Travel {
    fn duration_ms(&self) -> f64 {
        self.duration_ms as f64
    }

    fn start(&mut self, node: &SceneNode) {
        self.last = node.position();
        (self.origin, self.drift) =
            if self.is_absolute { (self.last, Vec3::zero()) } else { (Vec3::zero(), self.last) };
    }

    fn update(&mut self, moment: &Moment<'_>) {
        self.drift += moment.node.position() - self.last;
        moment
            .node
            .set_position(self.drift + if moment.is_undone { self.origin } else { self.point_at(moment.progress()) });
        self.last = moment.node.position();
    }

    fn reversed(&self) -> Option<Action> {
        let (end, earlier) =
            self.points.split_last().filter(|_| !self.is_absolute || matches!(self.way, Way::Spline { .. }))?;
        let points: Vec<Vec3> = match self.way {
            Way::Spline { .. } => {
                self.points.iter().rev().map(|point| if self.is_absolute { *point } else { point - end }).collect()
            }
            _ => earlier.iter().rev().map(|point| point - end).chain([-*end]).collect(),
        };
        Some(Self::action(self.duration_ms, self.way, points, self.is_absolute))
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
        let (Some(hero), Some(parent), world) = (self.hero.upgrade(), moment.node.parent(), moment.node) else {
            return;
        };
        let (Some(to_parent), view) = (parent.absolute_transform().invert(), parent.content_box()) else { return };
        let mut shift = view.center() - (to_parent * hero.absolute_position().extend(1.0)).truncate().truncate();
        let corners = self.bounds.iter().flat_map(|bounds| bounds.corners());
        if let Some(bounds) = Rect::around(corners.filter_map(|corner| world.convert_to(&parent, corner))) {
            let (least, most) = (view.max() - bounds.max(), view.min() - bounds.min());
            // A world that is smaller than the view stays in its middle.
            let within = |axis: usize| {
                if least[axis] <= most[axis] {
                    shift[axis].clamp(least[axis], most[axis])
                } else {
                    (least[axis] + most[axis]) / 2.0
                }
            };
            shift = [within(0), within(1)].into();
        }
        world.translate(shift);
    }

    cloned_action!();
}
