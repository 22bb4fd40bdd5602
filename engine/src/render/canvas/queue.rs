//! The commands of one canvas, with the groups and stencils that are open while they are queued.
//!
//! A queue keeps its memory from frame to frame, but no handle.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::brush::Stencil;
use super::clipping::ClipPlanes;
use super::command::{Command, CommandKind, DrawState, SampledTexture, ShaderNeeds, Source, StencilState, Triangles};
use super::geometry::{CanvasGeometry, CommandStart};
use super::job_queue::JobQueue;
use crate::base::{Affine, Handle, Result, Vec2};
use crate::graphics::{BlendFunc, Filter, Texture};

/// A user's function that draws when its turn in the sorted queue comes.
type Callback = Box<dyn FnOnce() -> Result<()>>;

#[derive(Default)]
pub(crate) struct Queue {
    pub(super) geometry: CanvasGeometry,
    pub(super) jobs: JobQueue,
    pub(in crate::render) commands: Vec<Command>,
    pub(super) textures: Vec<SampledTexture>,
    pub(super) shader_needs: ShaderNeeds,
    /// The planes of all the clipping shapes that are open.
    pub(super) clip_planes: ClipPlanes,
    /// Each is taken when it is called.
    callbacks: Vec<Option<Callback>>,
    /// Where each texture is in `textures`.
    texture_indices: FxHashMap<TextureKey, u32>,
    /// The groups that are open, outermost first.
    groups: Vec<Group>,
    pub(super) stencil: StencilState,
    /// New triangles may not join a command before this index, because a group starts or a stencil's shape ends there.
    pub(super) first_mergeable: usize,
}

/// Identifies a `SampledTexture` without owning it.
#[derive(PartialEq, Eq, Hash)]
struct TextureKey {
    registry_index: Option<u32>,
    filter: Filter,
}

struct Group {
    global_z: f32,
    first_command: usize,
    /// The commands that drew the shape of the group's stencil. It is empty if there is no stencil.
    mask_commands: Range<usize>,
    /// The queue's stencil state before the group began.
    outer_stencil: StencilState,
    /// How many clip planes the queue had before the group began.
    outer_clip_planes: usize,
}

impl Queue {
    /// Makes a command of the vertices and indices from `start` on, or adds them to the last command if they can join
    /// it. If there are no indices, the vertices are removed.
    #[inline(always)]
    pub(super) fn finish_command(
        &mut self,
        start: CommandStart,
        global_z: f32,
        blend: BlendFunc,
        texture: Option<&Handle<Texture>>,
        filter: Filter,
    ) {
        let end = self.geometry.end();
        if end.index == start.index {
            self.geometry.vertices.truncate(start.vertex);
            return;
        }
        let triangles = Triangles {
            state: DrawState { blend: blend.for_premultiplied(), stencil: self.stencil },
            texture: self.texture_index(texture, filter),
            source: Source::Own,
            vertices: start.vertex as u32..end.vertex as u32,
            indices: start.index as u32..end.index as u32,
        };
        self.push_or_merge(global_z, triangles);
    }

    /// Adds `triangles` to the last command if they can join it, or else as a new one.
    #[inline(always)]
    pub(super) fn push_or_merge(&mut self, global_z: f32, triangles: Triangles) {
        if let Some(last_command) = self.commands[self.first_mergeable..].last_mut()
            && let CommandKind::Triangles(last) = &mut last_command.kind
            && last_command.global_z == global_z
            && last.state == triangles.state
            && last.texture == triangles.texture
            && last.source == triangles.source
            && last.vertices.end == triangles.vertices.start
        {
            last.vertices.end = triangles.vertices.end;
            last.indices.end = triangles.indices.end;
        } else {
            self.commands.push(Command { global_z, kind: CommandKind::Triangles(triangles) });
        }
    }

    pub(super) fn geometry_of(&self, source: Source) -> &CanvasGeometry {
        match source {
            Source::Own => &self.geometry,
            Source::JobOutput(index) => &self.jobs.outputs[index as usize].geometry,
        }
    }

    /// The index of a texture in `textures`, where it is added if it is new.
    #[inline]
    pub(super) fn texture_index(&mut self, texture: Option<&Handle<Texture>>, filter: Filter) -> u32 {
        if self.textures.last().is_some_and(|last| last.texture.as_ref() == texture && last.filter == filter) {
            return self.textures.len() as u32 - 1;
        }
        let key = TextureKey { registry_index: texture.map(|texture| texture.registry_entry().index()), filter };
        *self.texture_indices.entry(key).or_insert_with(|| {
            self.textures.push(SampledTexture { texture: texture.cloned(), filter });
            self.textures.len() as u32 - 1
        })
    }

    /// Queues a call of a user's function.
    pub(crate) fn push_callback(&mut self, global_z: f32, callback: Callback) {
        self.commands.push(Command { global_z, kind: CommandKind::Callback { index: self.callbacks.len() } });
        self.callbacks.push(Some(callback));
    }

    /// Runs user code: the callback of a `CommandKind::Callback`, unless it has run already.
    pub(in crate::render) fn run_callback(&mut self, index: usize) -> Result<()> {
        match self.callbacks[index].take() {
            Some(callback) => callback(),
            None => Ok(()),
        }
    }

    /// Opens a group. Its commands are sorted among themselves, and stay together at `global_z`.
    pub(crate) fn begin_group(&mut self, global_z: f32) {
        let first_command = self.commands.len();
        self.groups.push(Group {
            global_z,
            first_command,
            mask_commands: first_command..first_command,
            outer_stencil: self.stencil,
            outer_clip_planes: self.clip_planes.len(),
        });
        self.first_mergeable = first_command;
    }

    /// Clips the rest of the open group to a convex polygon, which `transform` takes to world space.
    pub(crate) fn clip_group(&mut self, polygon: &[Vec2], transform: &Affine) {
        self.clip_planes.add_polygon(polygon, transform);
    }

    /// Starts the shape of the stencil of the group that was just opened. The stencil buffer must have a bit left.
    pub(crate) fn begin_mask(&mut self, stencil: Stencil) {
        // The open stencils hold the low bits, so adding 1 to their mask gives the next bit.
        let bit = self.stencil.read_mask.wrapping_add(1);
        self.stencil.reference |= bit;
        self.stencil.write_mask = bit;
        self.stencil.alpha_threshold = stencil.alpha_threshold;
    }

    /// Ends the shape of a stencil. The rest of the group is masked by that shape.
    pub(crate) fn end_mask(&mut self, stencil: Stencil) {
        let StencilState { read_mask, reference, write_mask: bit, .. } = self.stencil;
        let reference = if stencil.inverted { reference & !bit } else { reference };
        self.stencil = StencilState { read_mask: read_mask | bit, reference, ..StencilState::default() };
        self.first_mergeable = self.commands.len();
        if let Some(group) = self.groups.last_mut() {
            group.mask_commands.end = self.commands.len();
        }
    }

    pub(crate) fn end_group(&mut self) {
        let Some(Group { global_z, first_command, mask_commands, outer_stencil, outer_clip_planes }) =
            self.groups.pop()
        else {
            return;
        };
        sort_by_global_z(&mut self.commands[mask_commands.end..]);
        // Drawing the shape again clears its bit, at less cost than clearing the whole buffer.
        for index in mask_commands {
            let mut kind = self.commands[index].kind.clone();
            let stencil = match &mut kind {
                CommandKind::Triangles(triangles) => &mut triangles.state.stencil,
                CommandKind::Job { stencil, .. } => stencil,
                CommandKind::Callback { .. } => continue,
            };
            stencil.reference &= !stencil.write_mask;
            self.commands.push(Command { global_z, kind });
        }
        for command in &mut self.commands[first_command..] {
            command.global_z = global_z;
        }
        self.stencil = outer_stencil;
        self.clip_planes.truncate(outer_clip_planes);
    }

    /// Puts the commands into the order in which they are drawn.
    pub(in crate::render) fn sort(&mut self) {
        sort_by_global_z(&mut self.commands);
    }

    /// Empties the queue. This drops users' callbacks, so no scene may be borrowed.
    pub(crate) fn clear(&mut self) {
        let Self {
            geometry,
            jobs,
            commands,
            textures,
            shader_needs,
            clip_planes,
            callbacks,
            texture_indices,
            groups,
            stencil,
            first_mergeable,
        } = self;
        geometry.clear();
        commands.clear();
        textures.clear();
        *shader_needs = ShaderNeeds::default();
        clip_planes.truncate(0);
        texture_indices.clear();
        groups.clear();
        *stencil = StencilState::default();
        *first_mergeable = 0;
        jobs.clear();
        callbacks.clear();
    }
}

/// The sort is stable, so commands with equal global z keep the order in which they were queued.
fn sort_by_global_z(commands: &mut [Command]) {
    if !commands.is_sorted_by_key(|command| command.global_z) {
        commands.sort_by(|a, b| a.global_z.total_cmp(&b.global_z));
    }
}
