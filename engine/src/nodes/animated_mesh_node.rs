//! Playing a mesh's clips, and reaching its joints.

use std::mem::discriminant;

use super::playhead::Playhead;
use super::{AnimatedMesh, AnimatedMeshNode, JointFollower};
use crate::base::{Error, ErrorKind, Handle, Mat4, Result, accept};
use crate::mesh::{JointDrive, Mesh};
use crate::scene::{Animator, Node, SceneNode, on_the_scene_too};

/// What to [play](AnimatedMeshNode::play), and how. A clip's name is one that loops.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Motion<'a> {
    frames: Frames<'a>,
    is_looping: bool,
    fade_ms: u64,
}

#[derive(Clone, Copy, Debug)]
enum Frames<'a> {
    Named(&'a str),
    Numbered(usize),
    Range(f32, f32),
    Rest,
}

impl<'a> Motion<'a> {
    /// The clip of this name.
    #[doc(alias = "setMD2Animation")]
    pub fn clip(name: &'a str) -> Self {
        Self::of(Frames::Named(name))
    }

    /// The clip at this place in [`Mesh::clips`].
    pub fn clip_at(index: usize) -> Self {
        Self::of(Frames::Numbered(index))
    }

    /// A range of the mesh's first animation, with its ends in either order. A loop ends where it would show the later.
    #[doc(alias = "setFrameLoop")]
    pub fn frames(first: f32, last: f32) -> Self {
        Self::of(Frames::Range(first, last))
    }

    /// The rest pose.
    pub fn rest() -> Self {
        Self::of(Frames::Rest)
    }

    /// Played once, and then held at its end.
    #[doc(alias = "setLoopMode")]
    pub fn once(self) -> Self {
        Self { is_looping: false, ..self }
    }

    /// Taking over from what is playing in this time, while that goes on.
    #[doc(alias = "setTransitionTime")]
    pub fn with_fade_ms(self, fade_ms: u64) -> Self {
        Self { fade_ms, ..self }
    }

    fn of(frames: Frames<'a>) -> Self {
        Self { frames, is_looping: true, fade_ms: 0 }
    }

    fn playhead(&self, mesh: &Mesh) -> Result<Playhead> {
        let clips = mesh.clips();
        let (clip, wanted) = match self.frames {
            Frames::Rest => return Ok(Playhead::AT_REST),
            Frames::Range(a, b) if (b - a).is_finite() => {
                let (first_frame, last_frame) = (a.min(b), a.max(b));
                return Ok(Playhead { animation: Some(0), first_frame, last_frame, ..Playhead::AT_REST });
            }
            Frames::Range(..) => return Err(Error::new(ErrorKind::InvalidCall, "a range of frames must be finite")),
            Frames::Named(name) => (clips.iter().find(|clip| clip.name == name), format!("{name:?}")),
            Frames::Numbered(index) => (clips.get(index), index.to_string()),
        };
        let names = || clips.iter().map(|clip| &clip.name).collect::<Vec<_>>();
        let clip = clip.ok_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("there is no clip {wanted}; there are {:?}", names()))
        })?;
        Ok(Playhead {
            animation: Some(clip.animation),
            first_frame: clip.first_frame,
            last_frame: clip.last_frame,
            ..Playhead::AT_REST
        })
    }
}

impl<'a> From<&'a str> for Motion<'a> {
    fn from(clip: &'a str) -> Self {
        Self::clip(clip)
    }
}

impl SceneNode {
    /// Adds a node that grabs `mesh` and loops its first clip.
    #[doc(alias = "addAnimatedMeshSceneNode")]
    pub fn add_animated_mesh(&self, mesh: &Handle<Mesh>) -> AnimatedMeshNode {
        let node = self.add_node(AnimatedMesh::new(mesh));
        _ = node.play(if mesh.clips().is_empty() { Motion::rest() } else { Motion::clip_at(0) });
        node
    }
}

on_the_scene_too!(add_animated_mesh(mesh: &Handle<Mesh>) -> AnimatedMeshNode);

/// Each change shows at once: in its bounds, its joints, their followers and what a ray meets.
impl AnimatedMeshNode {
    /// The mesh that it plays.
    pub fn mesh(&self) -> Handle<Mesh> {
        self.get_or(None, |own| Some(own.mesh.grab())).unwrap_or_else(|| Mesh::new([]))
    }

    /// Starts a motion now, from its first frame, or at a negative speed from its last.
    ///
    /// # Errors
    /// The mesh has no such clip.
    pub fn play<'a>(&self, motion: impl Into<Motion<'a>>) -> Result<()> {
        let (motion, mesh) = (motion.into(), self.mesh());
        let playhead = motion.playhead(&mesh).map_err(|error| error.in_file(mesh.debug_name()))?;
        self.edit(|own| {
            let (now_ms, start) = (own.times_ms.0, if own.speed < 0.0 { playhead.length() } else { 0.0 });
            own.make_room_for_a_playhead();
            own.playheads.push(Playhead {
                is_looping: motion.is_looping,
                mark: (now_ms, start),
                fade: (now_ms, motion.fade_ms),
                ..playhead
            });
            own.has_ended = false;
        });
        Ok(())
    }

    /// The frame that the last motion shows.
    #[doc(alias = "getFrameNr")]
    pub fn frame(&self) -> f32 {
        self.get_or(0.0, |own| own.playhead().frame(own.times_ms.0, own.frames_per_second()))
    }

    /// Goes on from this frame of the last motion.
    #[doc(alias = "setCurrentFrame")]
    pub fn set_frame(&self, frame: f32) {
        if accept("AnimatedMeshNode::set_frame", &frame) {
            self.edit(|own| {
                let mark = (own.times_ms.0, f64::from(frame - own.playhead().first_frame));
                own.playheads.last_mut().into_iter().for_each(|playhead| playhead.mark = mark);
                own.has_ended = false;
            });
        }
    }

    /// Plays at this multiple of [`Mesh::frames_per_second`] from now on: 0 holds it, and less plays backwards.
    #[doc(alias = "setAnimationSpeed")]
    pub fn set_speed(&self, speed: f32) {
        if accept("AnimatedMeshNode::set_speed", &speed) {
            self.edit(|own| {
                let (now_ms, rate) = (own.times_ms.0, own.frames_per_second());
                own.playheads.iter_mut().for_each(|playhead| playhead.mark = (now_ms, playhead.progress(now_ms, rate)));
                own.speed = speed;
                own.has_ended &= speed == 0.0 || own.playhead().has_ended(now_ms, own.frames_per_second());
            });
        }
    }

    /// Has `callback` called whenever a motion that plays once comes to its end. It may do anything.
    /// It is one of the node's animators, so it is copied and removed as those are.
    #[doc(alias = "setAnimationEndCallback")]
    pub fn on_end(&self, mut callback: impl FnMut(&AnimatedMeshNode) + Clone + 'static) {
        let mut told = self.get_or(0, |own| own.endings);
        self.add_animator(Animator::from_fn(move |node, _| {
            let Some(node) = node.downcast::<AnimatedMesh>().inspect(Self::catch_up) else { return };
            let endings = node.get_or(told, |own| own.endings);
            if std::mem::replace(&mut told, endings) != endings {
                callback(&node);
            }
        }));
    }

    /// From the joint's space to the node's, if there is a joint or a tag of this name.
    pub fn joint(&self, name: &str) -> Option<Mat4> {
        let index = self.joint_index(name).ok()?;
        self.get_or(None, |own| own.pose.joints.get(index).copied())
    }

    /// Adds a child that is kept on a joint. Hang a sword, a light or another mesh on it.
    ///
    /// # Errors
    /// No joint has that name.
    #[doc(alias = "getJointNode")]
    pub fn add_joint_follower(&self, joint: &str) -> Result<Node<JointFollower>> {
        let follower = self.add_node(JointFollower(self.joint_index(joint)?));
        self.edit(|_| {});
        Ok(follower)
    }

    /// Drives a joint from now on, in place of an earlier drive of the same sort. `None` gives it back to its animation.
    ///
    /// # Errors
    /// No joint has that name.
    #[doc(alias = "setJointMode")]
    pub fn drive_joint(&self, joint: &str, drive: impl Into<Option<JointDrive>>) -> Result<()> {
        let (joint, drive) = (self.joint_index(joint)?, drive.into());
        if drive.is_none_or(|drive| accept("AnimatedMeshNode::drive_joint", &drive)) {
            self.edit(|own| {
                own.drives.retain(|old| {
                    old.0 != joint || drive.is_some_and(|new| discriminant(&new) != discriminant(&old.1))
                });
                own.drives.extend(drive.map(|drive| (joint, drive)));
            });
        }
        Ok(())
    }

    /// Sets the weight of a morph target, by its number in the file. `None` gives it back to its animation.
    pub fn set_morph_weight(&self, index: usize, weight: impl Into<Option<f32>>) {
        let weight = weight.into();
        if weight.is_none_or(|weight| accept("AnimatedMeshNode::set_morph_weight", &weight)) {
            self.edit(|own| {
                own.weights.retain(|old| old.0 != index);
                own.weights.extend(weight.map(|weight| (index, weight)));
            });
        }
    }

    pub(super) fn catch_up(&self) {
        if self.get_or(false, |own| own.times_ms.0 != self.own_time_ms()) {
            self.edit(|_| {});
        }
    }

    fn edit(&self, change: impl FnOnce(&mut AnimatedMesh)) {
        let times_ms = (self.own_time_ms(), self.scene_manager().map_or(0, |scene| scene.services.timer.time_ms()));
        self.set(|own| {
            own.times_ms = times_ms;
            change(own);
            own.repose(self);
        });
    }

    fn joint_index(&self, name: &str) -> Result<usize> {
        let mesh = self.mesh();
        let missing =
            || Error::new(ErrorKind::NotFound, format!("there is no joint {name:?}")).in_file(mesh.debug_name());
        mesh.rig().and_then(|rig| rig.data.joints.iter().position(|joint| joint.name == name)).ok_or_else(missing)
    }
}
