//! The commands of one canvas, and the groups and stencils that they stand in.
//!
//! A queue keeps its memory from frame to frame, but no handle.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::clipping::Edge;
use super::{BlendFunc, Stencil};
use crate::base::Handle;
use crate::video::{Filter, Texture, VideoDriver};

#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::video) struct CanvasVertex {
    /// In the world.
    pub(in crate::video) a_position: [f32; 3],
    pub(in crate::video) a_uv: [f32; 2],
    /// Premultiplied.
    pub(in crate::video) a_color: [u8; 4],
}

/// The rest of a vertex. It is kept apart because large meshes seldom need any, and filling memory is most of their cost.
#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::video) struct VertexExtras {
    /// The least and the greatest texture coordinates that may be read.
    pub(in crate::video) a_region: [f32; 4],
    /// The brush's dark colour, premultiplied, and which of the batch's textures it reads, set as that is made.
    pub(in crate::video) a_dark_and_slot: [u8; 4],
}

impl VertexExtras {
    pub(in crate::video) const NONE: Self = Self { a_region: [0.0, 0.0, 1.0, 1.0], a_dark_and_slot: [0; 4] };

    pub(in crate::video) fn in_slot(mut self, slot: u8) -> Self {
        self.a_dark_and_slot[3] = slot;
        self
    }
}

/// A bit of the stencil buffer for each stencil that is open. A pixel is drawn if its `tested` bits are `expected`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::video) struct StencilState {
    pub(in crate::video) tested: u8,
    pub(in crate::video) expected: u8,
    /// If not 0, no colour is drawn: this bit takes its value from `expected`.
    pub(in crate::video) written: u8,
    pub(in crate::video) alpha_threshold: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct State {
    pub(super) blend: BlendFunc,
    pub(super) stencil: StencilState,
}

#[derive(Clone)]
pub(super) struct Command {
    pub(super) global_z: f32,
    pub(super) work: Work,
}

#[derive(Clone)]
pub(super) enum Work {
    Triangles(Triangles),
    /// An index into `custom`.
    Custom(usize),
}

#[derive(Clone)]
pub(super) struct Triangles {
    pub(super) state: State,
    /// An index into `textures`.
    pub(super) texture: u32,
    pub(super) vertices: Range<u32>,
    pub(super) indices: Range<u32>,
}

/// What some triangle of a queue needs of the shader. A software renderer is faster without.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::video) struct Shading {
    pub(in crate::video) has_gradients: bool,
    pub(in crate::video) has_dark_colors: bool,
}

/// `None` is plain white.
pub(in crate::video) type Sampled = (Option<Handle<Texture>>, Filter);
pub(super) type CustomDrawing = Box<dyn FnOnce(&VideoDriver) -> crate::base::Result<()>>;

struct Group {
    global_z: f32,
    first_command: usize,
    /// The commands that drew its stencil, if it has one.
    mask: Range<usize>,
    outer_stencil: StencilState,
    outer_edges: usize,
}

#[derive(Default)]
pub(crate) struct Queue {
    pub(super) vertices: Vec<CanvasVertex>,
    /// For the first of `vertices`; the others have none.
    pub(super) extras: Vec<VertexExtras>,
    /// Into `vertices`.
    pub(super) indices: Vec<u32>,
    pub(super) commands: Vec<Command>,
    pub(super) textures: Vec<Sampled>,
    pub(super) custom: Vec<Option<CustomDrawing>>,
    /// Of all the clipping shapes that are open.
    pub(super) edges: Vec<Edge>,
    pub(super) shading: Shading,
    texture_indices: FxHashMap<(Option<u32>, Filter), u32>,
    groups: Vec<Group>,
    stencil: StencilState,
    /// Commands before this one are on the other side of a group's start or a stencil's end.
    first_mergeable: usize,
}

impl Queue {
    /// Makes a command of the vertices and indices from these on.
    #[inline(always)]
    pub(super) fn close_command(
        &mut self,
        first: (usize, usize),
        global_z: f32,
        blend: BlendFunc,
        texture: (Option<&Handle<Texture>>, Filter),
    ) {
        if self.indices.len() == first.1 {
            return self.vertices.truncate(first.0);
        }
        let (state, texture) = (State { blend: blend.normalized(), stencil: self.stencil }, self.index_of(texture));
        let (vertices, indices) =
            (first.0 as u32..self.vertices.len() as u32, first.1 as u32..self.indices.len() as u32);
        match self.commands[self.first_mergeable..].last_mut() {
            Some(Command { global_z: last_z, work: Work::Triangles(last) })
                if (*last_z, last.state, last.texture, last.vertices.end)
                    == (global_z, state, texture, vertices.start) =>
            {
                (last.vertices.end, last.indices.end) = (vertices.end, indices.end);
            }
            _ => self
                .commands
                .push(Command { global_z, work: Work::Triangles(Triangles { state, texture, vertices, indices }) }),
        }
    }

    #[inline]
    fn index_of(&mut self, (texture, filter): (Option<&Handle<Texture>>, Filter)) -> u32 {
        if self.textures.last().is_some_and(|last| (last.0.as_ref(), last.1) == (texture, filter)) {
            return self.textures.len() as u32 - 1;
        }
        *self.texture_indices.entry((texture.map(|texture| texture.ticket().number()), filter)).or_insert_with(|| {
            self.textures.push((texture.cloned(), filter));
            self.textures.len() as u32 - 1
        })
    }

    /// What follows is sorted within the group, and stays together at `global_z`.
    pub(crate) fn begin_group(&mut self, global_z: f32) {
        let first_command = self.commands.len();
        let (mask, outer_stencil, outer_edges) = (first_command..first_command, self.stencil, self.edges.len());
        self.groups.push(Group { global_z, first_command, mask, outer_stencil, outer_edges });
        self.first_mergeable = first_command;
    }

    /// What follows is the shape of the new group's stencil. There must be a bit left for it.
    pub(crate) fn begin_mask(&mut self, stencil: Stencil) {
        let bit = self.stencil.tested.wrapping_add(1);
        let alpha_threshold = stencil.alpha_threshold;
        self.stencil =
            StencilState { expected: self.stencil.expected | bit, written: bit, alpha_threshold, ..self.stencil };
    }

    /// What follows, to the end of the group, is masked.
    pub(crate) fn end_mask(&mut self, stencil: Stencil) {
        let StencilState { tested, expected, written, .. } = self.stencil;
        let expected = if stencil.inverted { expected & !written } else { expected };
        self.stencil = StencilState { tested: tested | written, expected, ..StencilState::default() };
        self.first_mergeable = self.commands.len();
        self.groups.last_mut().into_iter().for_each(|group| group.mask.end = self.commands.len());
    }

    pub(crate) fn end_group(&mut self) {
        let Some(Group { global_z, first_command, mask, outer_stencil, outer_edges }) = self.groups.pop() else {
            return;
        };
        sort(&mut self.commands[mask.end..]);
        // Drawing the shape again clears its bit, at less cost than clearing the whole buffer.
        for index in mask {
            if let Work::Triangles(mut triangles) = self.commands[index].work.clone() {
                triangles.state.stencil.expected &= !triangles.state.stencil.written;
                self.commands.push(Command { global_z, work: Work::Triangles(triangles) });
            }
        }
        self.commands[first_command..].iter_mut().for_each(|command| command.global_z = global_z);
        self.stencil = outer_stencil;
        self.edges.truncate(outer_edges);
    }

    /// Drops the users' commands, so no scene may be borrowed.
    pub(super) fn clear(&mut self) {
        self.vertices.clear();
        self.extras.clear();
        self.indices.clear();
        self.commands.clear();
        self.textures.clear();
        self.custom.clear();
        self.texture_indices.clear();
        (self.first_mergeable, self.shading) = Default::default();
    }
}

/// Stable, so that ties keep the order of the visit.
pub(super) fn sort(commands: &mut [Command]) {
    if !commands.is_sorted_by_key(|command| command.global_z) {
        commands.sort_by(|a, b| a.global_z.total_cmp(&b.global_z));
    }
}
