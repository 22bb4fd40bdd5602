//! Laying bones along a path.

use cgmath::InnerSpace;

use super::path_measure::{Route, Station, measure};
use super::transform::handedness;
use crate::base::{Vec2, vec2};
use crate::spine::bone::{angle, lerp, rotation, wrap};
use crate::spine::data::{Body, Dials, Heading, Path, Spacing};
use crate::spine::pose::SlotPose;
use crate::spine::rig::Bones;
use crate::spine::version::Rules;

/// A bone that is shorter than this has no length.
const SHORTEST: f32 = 1e-5;

/// Memory that is kept from frame to frame.
#[derive(Clone, Default)]
pub(in crate::spine) struct PathScratch {
    points: Vec<Vec2>,
    totals: Vec<f32>,
}

impl Path {
    pub(in crate::spine) fn run(
        &self,
        bones: &mut Bones<'_>,
        moved: &[usize],
        dials: &Dials,
        (slot, scratch): (&SlotPose, &mut PathScratch),
    ) {
        let ([turning, mix_x, mix_y, position, spacing, ..], data, rules) = (dials.values, bones.data, bones.rules);
        let body = slot.attachment.map(|index| &data.attachments[index as usize].body);
        let Some(&Body::Path { ref points, ref lengths, is_closed, has_constant_speed }) = body else { return };
        let (carrier, cubics) =
            (data.slots[self.slot].bone, (points.len() / 3).saturating_sub(usize::from(!is_closed)));
        if cubics == 0 || [turning, mix_x, mix_y] == [0.0; 3] {
            return;
        }
        points.place(bones.world, carrier, &slot.deform, &mut scratch.points);
        scratch.totals.clear();
        if has_constant_speed {
            measure(&scratch.points, cubics, &mut scratch.totals)
        } else {
            scratch.totals.extend(&lengths[..cubics])
        }
        let least_parameter = if rules.path_starts_nudged { 1e-4 } else { 0.0 };
        let route =
            Route { points: &scratch.points, totals: &scratch.totals, is_closed, has_constant_speed, least_parameter };

        let stretches = rules.fixed_path_positions_stretch && has_constant_speed && lengths[cubics - 1] > 0.0;
        let mut distance = match (self.position_is_fraction, stretches) {
            (true, _) => position * route.length(),
            (false, true) => position * route.length() / lengths[cubics - 1],
            (false, false) => position,
        };
        let lengths_of = |bones: &Bones<'_>, bone: usize| {
            let length = data.bones[bone].length;
            [length, if length < SHORTEST { 0.0 } else { length * bones.world[bone].axes.x.magnitude() }]
        };
        let spaced = &moved[..moved.len().saturating_sub(usize::from(self.heading == Heading::Tangent))];
        let total = if self.spacing == Spacing::Proportional {
            spaced.iter().map(|&bone| lengths_of(bones, bone)[1]).sum()
        } else {
            0.0
        };
        let offset = self.degrees * handedness(&bones.world[carrier]);

        let mut station = route.station_at(distance);
        for &bone in moved {
            let (mut world, [length, world_length]) = (bones.world[bone], lengths_of(bones, bone));
            let gap = self.gap(spacing, [length, world_length], [route.length(), total], rules);
            distance += gap;
            let mut next = route.station_at(distance);
            let way = next.point - station.point;
            world.origin =
                vec2(lerp(world.origin.x, station.point.x, mix_x), lerp(world.origin.y, station.point.y, mix_y));
            if self.heading == Heading::ChainScale && world_length != 0.0 {
                world.axes.x *= lerp(1.0, way.magnitude() / world_length, turning);
            }
            if turning > 0.0 {
                let turn = self.heading_between(station, next, gap) - world.angle();
                if self.heading == Heading::Chain && self.degrees == 0.0 {
                    // The next bone starts at this one's tip, so that the chain stays joined.
                    next.point += (rotation(turn) * world.axes.x * length - way) * turning;
                }
                world.turn(turning * wrap(turn + offset));
            }
            bones.set_world(bone, world);
            station = next;
        }
    }

    fn heading_between(&self, from: Station, to: Station, gap: f32) -> f32 {
        match self.heading {
            Heading::Tangent => from.degrees,
            _ if gap == 0.0 => to.degrees,
            _ => angle(to.point - from.point),
        }
    }

    /// From one bone's station to the next one's.
    fn gap(&self, spacing: f32, [length, world_length]: [f32; 2], [route, all_bones]: [f32; 2], rules: &Rules) -> f32 {
        let scaled = |gap: f32| match (length < SHORTEST, rules.lengthless_bones_keep_spacing) {
            (false, _) => gap * world_length / length,
            (true, true) => spacing,
            (true, false) => 0.0,
        };
        let scales_with_chain = rules.path_gaps_scale_with_chain && self.heading == Heading::ChainScale;
        match self.spacing {
            Spacing::Length if rules.path_gaps_ignore_scale => (world_length + spacing).max(0.0),
            Spacing::Length if rules.path_gaps_stay_positive => scaled((length + spacing).max(0.0)),
            Spacing::Length => scaled(length + spacing),
            Spacing::Fixed
                if rules.path_gaps_ignore_scale || (rules.path_gaps_scale_with_chain && !scales_with_chain) =>
            {
                spacing
            }
            Spacing::Fixed => scaled(spacing),
            Spacing::Percent if scales_with_chain => scaled(spacing) * route,
            Spacing::Percent => spacing * route,
            Spacing::Proportional if all_bones > 0.0 => spacing * route * world_length / all_bones,
            Spacing::Proportional => 0.0,
        }
    }
}
