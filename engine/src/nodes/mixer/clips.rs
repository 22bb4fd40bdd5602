//! The clips that a node can play: those of its mesh, followed by those that were added from other meshes.
//!
//! A clip's index in that list never changes, because playheads and clip events refer to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::stored::StoredAddedClip;
use crate::animation::BakedAnimation;
use crate::base::{Error, ErrorKind, Handle, Result, WeakHandle};
use crate::io::AssetFile;
use crate::mesh::Mesh;
use crate::nodes::AnimatedMeshNode;

/// A range of frames of one animation, ready to be sampled.
#[derive(Clone, Debug)]
pub(super) struct Clip {
    pub(super) id: ClipId,
    /// The animation, on the joints of the node's own mesh. `None` for the rest pose.
    pub(super) baked: Option<Arc<BakedAnimation>>,
    pub(super) first_frame: f32,
    pub(super) last_frame: f32,
    /// The frame rate of the file that the clip came from.
    pub(super) frames_per_second: f32,
}

/// What a [`Clip`] plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ClipId {
    Rest,
    /// An index into the node's list of clips.
    Listed(usize),
    /// Frames of the mesh's first animation.
    Range {
        first_frame: f32,
        last_frame: f32,
    },
}

impl Clip {
    pub(super) const REST: Self =
        Self { id: ClipId::Rest, baked: None, first_frame: 0.0, last_frame: 0.0, frames_per_second: 1.0 };

    /// The length in frames.
    pub(super) fn length(&self) -> f64 {
        f64::from(self.last_frame - self.first_frame).max(0.0)
    }

    /// The length at a speed of 1.
    pub(super) fn seconds(&self) -> f64 {
        self.length() / f64::from(self.frames_per_second)
    }
}

/// The clips that a node has taken from other meshes.
#[derive(Clone, Debug, Default)]
pub(super) struct AddedClips {
    list: Vec<AddedClip>,
    /// The position in `list` of the last clip that has each name.
    by_name: BTreeMap<String, usize>,
}

#[derive(Clone, Debug)]
struct AddedClip {
    name: String,
    clip: Clip,
    source: ClipSource,
    /// The clip's index in its source.
    index: usize,
    name_in_source: String,
}

/// Where an added clip came from, so that a scene file can name it.
#[derive(Clone, Debug)]
pub(crate) struct ClipSource {
    pub(crate) file: Option<AssetFile>,
    mesh: WeakHandle<Mesh>,
    /// Keeps a mesh alive that has no file, because nothing else could give its clips again.
    _unfiled_mesh: Option<Handle<Mesh>>,
}

impl ClipSource {
    pub(crate) fn new(mesh: &Handle<Mesh>) -> Self {
        let file = mesh.asset_file().cloned();
        Self { _unfiled_mesh: file.is_none().then(|| mesh.grab()), file, mesh: mesh.downgrade() }
    }

    /// The mesh, if it is still alive.
    pub(crate) fn mesh(&self) -> Option<Handle<Mesh>> {
        self.mesh.upgrade()
    }
}

impl AddedClips {
    pub(super) fn stored(&self) -> Vec<StoredAddedClip> {
        let store = |AddedClip { name, clip: _, source, index, name_in_source }| StoredAddedClip {
            name,
            source,
            index,
            name_in_source,
        };
        self.list.iter().cloned().map(store).collect()
    }

    pub(super) fn restored(stored: &[StoredAddedClip], mesh: &Mesh) -> Result<Self> {
        let mut added = Self::default();
        for StoredAddedClip { name, source, index, name_in_source } in stored {
            let add_from = |source: Handle<Mesh>| {
                // A later export may have its clips in another order.
                let clips = source.clips();
                let has_kept_index = clips.get(*index).is_some_and(|clip| clip.name == *name_in_source);
                let index = if has_kept_index { Some(*index) } else { source.clip_index(name_in_source) };
                index.is_some_and(|index| added.add(mesh, name, &source, index))
            };
            if !source.mesh().is_some_and(add_from) {
                let cause = format!("the mesh that the clip {name:?} came from has no such clip for these joints");
                return Err(Error::new(ErrorKind::NotFound, cause));
            }
        }
        Ok(added)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The whole list of clips of a node that plays `mesh`.
    pub(super) fn with<'a>(&'a self, mesh: &'a Handle<Mesh>) -> ClipList<'a> {
        ClipList { mesh, added: self }
    }

    /// Adds the clip `index` of `source`, retargeted to `mesh`. Returns `false` if there is no such clip, or it moves no
    /// joint that `mesh` has.
    fn add(&mut self, mesh: &Mesh, name: &str, source: &Handle<Mesh>, index: usize) -> bool {
        let Some(clip) = source.clips().get(index) else { return false };
        let Some(baked) = mesh.retargeted_animation(source, clip.animation) else { return false };
        let name_in_source = clip.name.clone();
        let clip = Clip {
            id: ClipId::Listed(mesh.clips().len() + self.list.len()),
            baked: Some(baked),
            first_frame: clip.first_frame,
            last_frame: clip.last_frame,
            frames_per_second: source.frames_per_second(),
        };
        self.by_name.insert(name.to_owned(), self.list.len());
        self.list.push(AddedClip {
            name: name.to_owned(),
            clip,
            source: ClipSource::new(source),
            index,
            name_in_source,
        });
        true
    }
}

/// A view of all the clips of a node.
#[derive(Clone, Copy)]
pub(super) struct ClipList<'a> {
    mesh: &'a Handle<Mesh>,
    added: &'a AddedClips,
}

impl<'a> ClipList<'a> {
    pub(super) fn names(self) -> impl Iterator<Item = &'a str> {
        let own = self.mesh.clips().iter().map(|clip| &*clip.name);
        own.chain(self.added.list.iter().map(|added| &*added.name))
    }

    /// The clip's name. The rest pose and a range of frames have none.
    pub(super) fn name_of(self, id: ClipId) -> Option<&'a str> {
        match id {
            ClipId::Listed(index) => match index.checked_sub(self.mesh.clips().len()) {
                Some(position) => Some(&self.added.list.get(position)?.name),
                None => Some(&self.mesh.clips()[index].name),
            },
            ClipId::Rest | ClipId::Range { .. } => None,
        }
    }

    /// The clip with this name. The one that was added last hides the others.
    pub(super) fn named(self, name: &str) -> Result<Clip> {
        if let Some(&position) = self.added.by_name.get(name) {
            return Ok(self.added.list[position].clip.clone());
        }
        match self.mesh.clip_index(name) {
            Some(index) => self.numbered(index),
            None => Err(self.not_found(&format!("{name:?}"))),
        }
    }

    pub(super) fn numbered(self, index: usize) -> Result<Clip> {
        let own = self.mesh.clips();
        if let Some(clip) = own.get(index) {
            return Ok(self.own_clip(ClipId::Listed(index), clip.animation, clip.first_frame, clip.last_frame));
        }
        let added = self.added.list.get(index - own.len()).ok_or_else(|| self.not_found(&index.to_string()))?;
        Ok(added.clip.clone())
    }

    /// A range of the mesh's first animation. The ends may be given in either order.
    pub(super) fn range(self, from: f32, to: f32) -> Result<Clip> {
        if !(to - from).is_finite() {
            let error = Error::new(ErrorKind::InvalidCall, "a range of frames must be finite");
            return Err(error.in_file(self.mesh.debug_name()));
        }
        let first_frame = from.min(to);
        let last_frame = from.max(to);
        Ok(self.own_clip(ClipId::Range { first_frame, last_frame }, 0, first_frame, last_frame))
    }

    fn own_clip(self, id: ClipId, animation: usize, first_frame: f32, last_frame: f32) -> Clip {
        let baked = self.mesh.baked_animation(animation);
        Clip { id, baked, first_frame, last_frame, frames_per_second: self.mesh.frames_per_second() }
    }

    fn not_found(self, requested: &str) -> Error {
        let names: Vec<_> = self.names().collect();
        let cause = format!("there is no clip {requested}; there are {names:?}");
        Error::new(ErrorKind::NotFound, cause).in_file(self.mesh.debug_name())
    }
}

/// Clips from other files. Their tracks move the joints of the same names, and the node keeps their mesh alive only
/// if it has no file.
impl AnimatedMeshNode {
    /// Makes the clips of another mesh playable on this node, under their own names. An added clip hides an earlier one
    /// of the same name. A clip that moves none of this node's joints is left out, with a warning.
    ///
    /// # Errors
    /// No clip of `source` moves a joint that this node has.
    #[doc(alias = "useAnimationFrom", alias = "retarget")]
    pub fn add_clips_from(&self, source: &Handle<Mesh>) -> Result<()> {
        let mut left_out = Vec::new();
        self.try_edit_mixer(|mixer, mesh| {
            for (index, clip) in source.clips().iter().enumerate() {
                if !mixer.added_clips.add(mesh, &clip.name, source, index) {
                    left_out.push(&clip.name);
                }
            }
            Ok(())
        })?;
        if left_out.len() == source.clips().len() {
            return Err(no_shared_joints(source));
        }
        if !left_out.is_empty() {
            log::warn!("{}: the clips {left_out:?} move no joint of the node, and are left out", source.debug_name());
        }
        Ok(())
    }

    /// Makes the clip with this index in `source` playable on this node, as `name`. Use it for files that hold one clip
    /// each, whose names are alike or empty.
    ///
    /// # Errors
    /// `source` has no such clip, or the clip moves no joint that this node has.
    pub fn add_clip_from(&self, name: &str, source: &Handle<Mesh>, index: usize) -> Result<()> {
        if index >= source.clips().len() {
            let cause = format!("there is no clip {index}; there are {} clips", source.clips().len());
            return Err(Error::new(ErrorKind::NotFound, cause).in_file(source.debug_name()));
        }
        self.try_edit_mixer(|mixer, mesh| {
            if mixer.added_clips.add(mesh, name, source, index) { Ok(()) } else { Err(no_shared_joints(source)) }
        })
    }

    /// The names of the clips that the node can play: those of its mesh, and then the added ones.
    /// [`Motion::clip_at`](super::Motion::clip_at) counts in this list.
    pub fn clip_names(&self) -> Vec<String> {
        self.read_mixer(Vec::new(), |mixer, mesh| mixer.added_clips.with(mesh).names().map(str::to_owned).collect())
    }
}

fn no_shared_joints(source: &Handle<Mesh>) -> Error {
    Error::new(ErrorKind::NotFound, "no clip moves a joint whose name the node's mesh has").in_file(source.debug_name())
}
