//! Skinning a weighted mesh that has no deform, four vertices at a time.
//!
//! This assumes that many vertices of a mesh have the same bones. To check its worth, make `Mesh::new` build no plan
//! and run `marshlight bench spine --file FILE`.

use wide::f32x4;

use super::Influence;
use crate::base::{Vec2, vec2};
use crate::spine::bone::BoneTransform;

/// The influences of a mesh, regrouped into blocks of four vertices that have much the same bones.
#[derive(Debug)]
pub(super) struct SkinningPlan {
    blocks: Vec<Block>,
    /// The terms of all the blocks, one block after another.
    terms: Vec<Term>,
}

#[derive(Debug)]
struct Block {
    /// The last block repeats a vertex if it has fewer than four.
    vertices: [u32; 4],
    term_count: u32,
}

/// What one bone adds to the four vertices of a block. The lane of a vertex that the bone does not move is 0.
#[derive(Debug)]
struct Term {
    /// The positions in the bone's space, times the weights.
    x: [f32; 4],
    y: [f32; 4],
    weight: [f32; 4],
    bone: u32,
}

impl SkinningPlan {
    /// `counts` says how many of the consecutive `influences` belong to each vertex.
    pub(super) fn new(counts: &[u32], mut influences: &[Influence]) -> Self {
        let mut vertices = Vec::with_capacity(counts.len());
        for (vertex, &count) in (0_u32..).zip(counts) {
            let mut own = influences.split_off(..count as usize).unwrap_or_default().to_vec();
            own.sort_by_key(|influence| influence.bone);
            vertices.push((vertex, own));
        }
        let bone_of = |influence: &Influence| influence.bone;
        vertices.sort_by(|(_, a), (_, b)| a.iter().map(bone_of).cmp(b.iter().map(bone_of)));

        let mut plan = Self { blocks: Vec::new(), terms: Vec::new() };
        let mut by_bone = Vec::new();
        for members in vertices.chunks(4) {
            let members: [_; 4] = std::array::from_fn(|lane| &members[lane.min(members.len() - 1)]);
            by_bone.clear();
            for (lane, (_, own)) in members.into_iter().enumerate() {
                by_bone.extend(own.iter().map(|influence| (lane, influence)));
            }
            by_bone.sort_by_key(|(_, influence)| influence.bone);
            let first_term = plan.terms.len();
            plan.terms.extend(by_bone.chunk_by(|(_, a), (_, b)| a.bone == b.bone).map(Term::of));
            let term_count = (plan.terms.len() - first_term) as u32;
            plan.blocks.push(Block { vertices: members.map(|&(vertex, _)| vertex), term_count });
        }
        plan.blocks.shrink_to_fit();
        plan.terms.shrink_to_fit();
        plan
    }

    /// Overwrites `world_vertices`, which must have an element for each vertex.
    pub(super) fn skin(&self, bones: &[BoneTransform], world_vertices: &mut [Vec2]) {
        let mut terms = self.terms.as_slice();
        for block in &self.blocks {
            let mut sum_x = f32x4::ZERO;
            let mut sum_y = f32x4::ZERO;
            for term in terms.split_off(..block.term_count as usize).unwrap_or_default() {
                let BoneTransform { axes, origin } = &bones[term.bone as usize];
                let [x, y, weight] = [f32x4::new(term.x), f32x4::new(term.y), f32x4::new(term.weight)];
                sum_x += x * axes.x.x + y * axes.y.x + weight * origin.x;
                sum_y += x * axes.x.y + y * axes.y.y + weight * origin.y;
            }
            let [xs, ys] = [sum_x.to_array(), sum_y.to_array()];
            for (lane, &vertex) in block.vertices.iter().enumerate() {
                world_vertices[vertex as usize] = vec2(xs[lane], ys[lane]);
            }
        }
    }
}

impl Term {
    /// Sums the influences of one bone, each of which comes with its vertex's lane.
    fn of(influences: &[(usize, &Influence)]) -> Self {
        let mut term = Self { x: [0.0; 4], y: [0.0; 4], weight: [0.0; 4], bone: 0 };
        for &(lane, &Influence { weighted: [x, _, y, _], weight, bone }) in influences {
            term.x[lane] += x;
            term.y[lane] += y;
            term.weight[lane] += weight;
            term.bone = bone;
        }
        term
    }
}
