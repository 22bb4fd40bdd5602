//! Deterministic pseudo-random numbers.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::ops::Range;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{RngCore, SeedableRng};

use super::{Vec3, vec3};

/// A seeded random number generator (PCG32): the same seed gives the same numbers. Not for cryptography.
#[doc(alias = "IRandomizer")]
#[derive(Clone, Debug)]
pub struct Randomizer(RefCell<Pcg32>);

impl Randomizer {
    /// A generator seeded with `seed`.
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(Pcg32::seed_from_u64(seed)))
    }

    /// Reseeds the generator with `seed`.
    pub fn reset(&self, seed: u64) {
        self.0.replace(Pcg32::seed_from_u64(seed));
    }

    /// A number from 0 up to but not including 1.
    #[doc(alias = "frand")]
    pub fn fraction(&self) -> f32 {
        // The top 24 bits are as many as an f32 holds exactly.
        (self.0.borrow_mut().next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number between the ends of `range`.
    pub fn range(&self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.fraction()
    }

    /// A whole number from 0 up to but not including `count`; 0 if `count` is 0.
    pub fn index(&self, count: usize) -> usize {
        ((u128::from(self.0.borrow_mut().next_u64()) * count as u128) >> 64) as usize
    }

    /// A unit vector, uniformly distributed over the sphere.
    pub fn direction(&self) -> Vec3 {
        let y = self.range(-1.0..1.0);
        let (sin, cos) = self.range(0.0..TAU).sin_cos();
        let radius = (1.0 - y * y).sqrt();
        vec3(radius * cos, y, radius * sin)
    }
}
