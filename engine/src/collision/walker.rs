//! An ellipsoid under gravity that stands, walks, climbs steps and jumps.

use std::f64::consts::FRAC_1_SQRT_2;

use cgmath::{ElementWise, InnerSpace, Zero};

use super::slide::{Contact, GAP, MOST_TURNS};
use super::triangle::direction;
use super::{Hit, Solids, Wide};
use crate::scene::{SceneNode, WeakNode};

/// The cosine of the steepest slope that is ground: 45 degrees, with room for rounding.
const GENTLE: f64 = FRAC_1_SQRT_2 - 0.005;
/// The body rides over a step on its round underside, so a step must be lower than this share of its radius.
const HIGHEST_STEP: f64 = 0.95;
/// How far behind an edge a tread is looked for, in radii.
const TREAD: f64 = 0.02;
/// Going uphill keeps the level speed, but the way is at most this many times as long as the level one.
const MOST_STRETCH: f64 = 2.0;

/// A walker's settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gait {
    pub(crate) radius: Wide,
    /// In units a second squared.
    pub(crate) gravity: Wide,
    pub(crate) step_height: f64,
}

impl Gait {
    /// Zero without gravity.
    fn up(&self) -> Wide {
        direction(-self.gravity).unwrap_or(Wide::zero())
    }

    /// From the centre down to the feet.
    fn leg(&self) -> f64 {
        self.up().mul_element_wise(self.radius).magnitude()
    }

    fn step(&self) -> f64 {
        self.step_height.min(self.leg() * HIGHEST_STEP)
    }
}

#[derive(Debug)]
struct Footing {
    point: Wide,
    node: Option<WeakNode>,
}

#[derive(Debug)]
pub(crate) struct Walker {
    pub(crate) center: Wide,
    /// Upwards, in units a second.
    speed: f64,
    footing: Option<Footing>,
    /// What it ran into or came to stand on, each triangle once, until someone takes them.
    pub(crate) hits: Vec<Hit>,
}

impl Walker {
    pub(crate) fn at(center: Wide) -> Self {
        Self { center, speed: 0.0, footing: None, hits: Vec::new() }
    }

    pub(crate) fn is_standing(&self) -> bool {
        self.footing.is_some()
    }

    /// Does nothing in the air.
    pub(crate) fn jump(&mut self, speed: f64) {
        if self.footing.take().is_some() {
            self.speed = speed;
        }
    }

    /// Gives way to what has moved into it, such as a lift or a door.
    pub(crate) fn get_clear(&mut self, solids: &Solids<'_>, gait: &Gait) {
        for _ in 0..MOST_TURNS {
            let Some(way) = solids.way_out(self.center, gait.radius) else { break };
            self.center = solids.slide(self.center, gait.radius, way).0;
        }
    }

    /// Walks `way`, and lets gravity act for `seconds`, which may be 0.
    pub(crate) fn step(&mut self, solids: &Solids<'_>, gait: &Gait, way: Wide, seconds: f64) {
        if gait.gravity.is_zero() {
            let (center, contact) = solids.slide(self.center, gait.radius, way);
            (self.center, self.speed, self.footing) = (center, 0.0, None);
            return contact.iter().for_each(|contact| self.note(contact));
        }
        self.walk(solids, gait, way);
        if self.is_standing() {
            self.keep_to_the_ground(solids, gait, way);
        }
        if !self.is_standing() && seconds > 0.0 {
            self.fall(solids, gait, seconds);
        }
    }

    fn walk(&mut self, solids: &Solids<'_>, gait: &Gait, wish: Wide) {
        let (up, mut way) = (gait.up(), wish);
        for _ in 0..MOST_TURNS {
            let Some(contact) = self.advance(solids, gait, &mut way) else { return };
            if self.is_ground(solids, gait, &contact) {
                let uphill = way - up * (way.dot(contact.normal) / up.dot(contact.normal));
                way = uphill * (MOST_STRETCH * way.magnitude() / uphill.magnitude()).min(1.0);
            } else {
                self.note(&contact);
                // As if it were upright, or pushing against a steep slope would lift the body.
                let wall = direction(flattened(contact.normal, up)).unwrap_or(contact.normal);
                way = deflected(deflected(way, wall), contact.normal);
            }
            // Turning back would make it tremble in a corner.
            if way.dot(wish) <= 0.0 {
                return;
            }
        }
    }

    /// Follows the ground down slopes and stairs, or else loses its footing.
    fn keep_to_the_ground(&mut self, solids: &Solids<'_>, gait: &Gait, walked: Wide) {
        let (up, least) = (gait.up(), 4.0 * GAP * gait.leg());
        let is_lifted = walked.dot(up) > GENTLE * walked.magnitude();
        let depth = if is_lifted { least } else { least + gait.step().max(walked.magnitude().min(gait.leg())) };
        match solids.contact(self.center, gait.radius, -up * depth) {
            Some(contact) if self.is_ground(solids, gait, &contact) => {
                self.center = contact.stop;
                self.stand(&contact);
            }
            // At the foot of a steep slope, or between two, the first touch is not what carries it.
            Some(_) => {
                let (center, support) = (self.center, self.sink(solids, gait, -up * least));
                self.center = center;
                match support {
                    Some(contact) => self.stand(&contact),
                    None => self.footing = None,
                }
            }
            None => self.footing = None,
        }
    }

    fn fall(&mut self, solids: &Solids<'_>, gait: &Gait, seconds: f64) {
        let (up, loss) = (gait.up(), gait.gravity.magnitude() * seconds);
        let way = up * ((self.speed - loss / 2.0) * seconds);
        self.speed -= loss;
        if way.dot(up) > 0.0 {
            let (center, contact) = solids.slide(self.center, gait.radius, way);
            self.center = center;
            contact.inspect(|contact| self.note(contact));
            if contact.is_some_and(|contact| contact.normal.dot(up) < -GENTLE) {
                self.speed = self.speed.min(0.0);
            }
        } else if let Some(contact) = self.sink(solids, gait, way) {
            self.stand(&contact);
        }
    }

    /// Slides down what is steep, and returns what stopped it: ground, or slopes that it is wedged between.
    fn sink<'a>(&mut self, solids: &'a Solids<'_>, gait: &Gait, fall: Wide) -> Option<Contact<'a>> {
        let (mut way, mut last) = (fall, None::<Contact<'a>>);
        for _ in 0..MOST_TURNS {
            let contact = self.advance(solids, gait, &mut way)?;
            if self.is_ground(solids, gait, &contact) {
                return Some(contact);
            }
            way = deflected(way, contact.normal);
            let other = last.replace(contact).map(|last| last.normal).filter(|&other| way.dot(other) < 0.0);
            if let Some(crease) = other.and_then(|other| direction(other.cross(contact.normal))) {
                if crease.dot(gait.up()).abs() < GENTLE {
                    break;
                }
                way = crease * crease.dot(way);
            }
        }
        last
    }

    /// Goes as far along `way` as it can, and leaves the rest in it.
    fn advance<'a>(&mut self, solids: &'a Solids<'_>, gait: &Gait, way: &mut Wide) -> Option<Contact<'a>> {
        let contact = solids.contact(self.center, gait.radius, *way);
        let stop = contact.map_or(self.center + *way, |contact| contact.stop);
        *way -= stop - std::mem::replace(&mut self.center, stop);
        contact
    }

    /// Whether it touches a gentle slope, or the edge of a low step.
    fn is_ground(&self, solids: &Solids<'_>, gait: &Gait, contact: &Contact<'_>) -> bool {
        let (up, leg) = (gait.up(), gait.leg());
        if contact.normal.dot(up) >= GENTLE {
            return true;
        }
        // On narrow stairs the feet hang lower than the edge that carries them, so the rise is counted from that.
        let over_feet = (contact.point - contact.stop).dot(up) + leg;
        let rise = self.footing.as_ref().map_or(over_feet, |footing| (contact.point - footing.point).dot(up));
        let highest = (1.5 * gait.step()).min(leg * HIGHEST_STEP);
        if rise.min(over_feet) > gait.step() + GAP * leg || over_feet > highest {
            return false;
        }
        direction(flattened(-contact.normal, up)).is_some_and(|inwards| {
            let tread = solids.cross(contact.point + (inwards + up * 2.0) * TREAD * leg, -up * 4.0 * TREAD * leg);
            tread.is_some_and(|tread| tread.normal().dot(up) >= GENTLE)
        })
    }

    fn stand(&mut self, contact: &Contact<'_>) {
        let former = self.footing.take().and_then(|footing| footing.node?.upgrade());
        if former.as_ref() != contact.found.node {
            self.note(contact);
        }
        let footing = Footing { point: contact.point, node: contact.found.node.map(SceneNode::downgrade) };
        (self.speed, self.footing) = (0.0, Some(footing));
    }

    fn note(&mut self, contact: &Contact<'_>) {
        let hit = contact.hit();
        let is_same = |old: &Hit| (&old.node, old.buffer, old.triangle) == (&hit.node, hit.buffer, hit.triangle);
        if !self.hits.iter().any(is_same) {
            self.hits.push(hit);
        }
    }
}

fn flattened(vector: Wide, normal: Wide) -> Wide {
    vector - normal * normal.dot(vector)
}

/// `way` without the part that goes against `normal`.
fn deflected(way: Wide, normal: Wide) -> Wide {
    way - normal * normal.dot(way).min(0.0)
}
