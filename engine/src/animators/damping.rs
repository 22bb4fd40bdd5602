//! Smoothing towards a moving goal, in closed form.
//!
//! The goal is taken to move at a constant velocity during a frame, and the equation of motion is solved exactly for
//! that. So one long frame gives the same result as many short ones, and no hitch can make a solution unstable.

use std::f64::consts::{LN_2, TAU};

use cgmath::Zero;

use crate::collision::DVec3;

/// Exponential smoothing: the distance to a goal at rest halves in each half-life.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Damping {
    pub(crate) half_life_ms: u64,
}

impl Damping {
    /// No smoothing: the value is always at its goal.
    pub(super) const NONE: Self = Self { half_life_ms: 0 };

    /// What `value` becomes in `seconds`, while its goal moves from `goal_from` to `goal_to`.
    pub(super) fn advance(self, value: f64, goal_from: f64, goal_to: f64, seconds: f64) -> f64 {
        if self.half_life_ms == 0 {
            return goal_to;
        }
        if seconds == 0.0 {
            return value;
        }
        let exponent = LN_2 * seconds * 1000.0 / self.half_life_ms as f64;
        let lag = (goal_to - goal_from) * -(-exponent).exp_m1() / exponent;
        goal_to + (value - goal_from) * (-exponent).exp() - lag
    }

    /// As [`advance`](Self::advance), for a point.
    pub(super) fn advance_point(self, point: DVec3, goal: GoalPath, seconds: f64) -> DVec3 {
        [0, 1, 2].map(|axis| self.advance(point[axis], goal.from[axis], goal.to[axis], seconds)).into()
    }
}

/// Where a goal was at the start of a frame, and where it is at the end.
#[derive(Clone, Copy, Debug)]
pub(super) struct GoalPath {
    pub(super) from: DVec3,
    pub(super) to: DVec3,
}

/// A damped harmonic oscillator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Oscillator {
    /// The undamped frequency, which must be above 0.
    pub(crate) hertz: f64,
    pub(crate) damping_ratio: f64,
}

/// The state of the mass on an [`Oscillator`].
#[derive(Clone, Copy, Debug)]
pub(super) struct PointMass {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
}

impl PointMass {
    pub(super) fn at_rest(position: DVec3) -> Self {
        Self { position, velocity: DVec3::zero() }
    }
}

/// The two solutions of an oscillator's equation from which every other is mixed, at one time.
struct FundamentalSolutions {
    /// The decaying cosine, which starts at 1.
    even: f64,
    /// The decaying sine, which starts at 0 with a slope of 1.
    odd: f64,
}

impl Oscillator {
    /// What `mass` becomes in `seconds`, while the spring's anchor moves along `goal`.
    pub(super) fn advance(self, mass: PointMass, goal: GoalPath, seconds: f64) -> PointMass {
        if seconds == 0.0 {
            return mass;
        }
        let angular_frequency = TAU * self.hertz;
        let decay_rate = self.damping_ratio * angular_frequency;
        // Behind a steadily moving anchor the mass settles at a constant lag, and it oscillates about that point.
        let goal_velocity = (goal.to - goal.from) / seconds;
        let lag = goal_velocity * (2.0 * self.damping_ratio / angular_frequency);
        let offset = mass.position - (goal.from - lag);
        let velocity = mass.velocity - goal_velocity;
        let FundamentalSolutions { even, odd } = self.solutions_at(seconds);
        PointMass {
            position: goal.to - lag + offset * even + (velocity + offset * decay_rate) * odd,
            velocity: goal_velocity + velocity * even
                - (offset * angular_frequency.powi(2) + velocity * decay_rate) * odd,
        }
    }

    fn solutions_at(self, seconds: f64) -> FundamentalSolutions {
        let angular_frequency = TAU * self.hertz;
        let ratio = self.damping_ratio;
        let decay = (-ratio * angular_frequency * seconds).exp();
        let root = (ratio * ratio - 1.0).abs().sqrt();
        if ratio < 1.0 {
            let damped_frequency = angular_frequency * root;
            let (sin, cos) = (damped_frequency * seconds).sin_cos();
            FundamentalSolutions { even: decay * cos, odd: decay * sin / damped_frequency }
        } else if ratio == 1.0 {
            FundamentalSolutions { even: decay, odd: decay * seconds }
        } else {
            // Two exponentials in place of cosh and sinh, which overflow in a long frame.
            let slow = (-angular_frequency / (ratio + root) * seconds).exp();
            let fast = (-angular_frequency * (ratio + root) * seconds).exp();
            FundamentalSolutions { even: (slow + fast) / 2.0, odd: (slow - fast) / (2.0 * angular_frequency * root) }
        }
    }
}

/// The angle that equals `degrees` but for whole turns, and is within half a turn of `reference`.
pub(super) fn nearest_equivalent_angle(degrees: f64, reference: f64) -> f64 {
    degrees - 360.0 * ((degrees - reference) / 360.0).round()
}
