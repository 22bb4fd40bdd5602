//! One instance of skeleton data, and the calls that advance and pose it.

use std::sync::Arc;

use super::apply::PoseWriter;
use super::data::SkeletonContent;
use super::node::NodeState;
use super::pose::Pose;
use super::skins::SkinState;
use super::solver::Solver;
use super::tracks::{EventRecord, Tracks};
use super::{BoneDrive, BoneTransform, SkeletonData, TrackEvent};
use crate::base::{Color, Handle, Result, check_finite};
use crate::sprite::SpriteFrame;

/// One character: its skins, its animation tracks and its pose. It is an owner of its [`SkeletonData`].
///
/// In a scene, a [`SkeletonNode`](super::SkeletonNode) updates it. By itself a skeleton needs no device: call
/// [`advance`](Self::advance) and then [`pose`](Self::pose) for each frame.
///
/// ```
/// # use marshlight::prelude::*;
/// let files = FileSystem::new();
/// files.add_embedded("ball.atlas", b"");
/// files.add_embedded("ball.json", br#"{
///     "skeleton": { "spine": "4.2.0" },
///     "bones": [{ "name": "root" }],
///     "animations": { "roll": { "bones": { "root": { "translate": [{}, { "time": 1, "x": 100 }] } } } }
/// }"#);
/// let mut ball = Skeleton::new(&Handle::new(SkeletonData::load(&files, "ball.json", None)?));
/// ball.play("roll")?;
/// ball.advance(250.0);
/// ball.pose();
/// assert_eq!(ball.bone("root").map(|bone| bone.position()), Some(vec2(25.0, 0.0)));
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "AnimationState")]
#[derive(Clone)]
pub struct Skeleton {
    pub(super) data: Handle<SkeletonData>,
    /// Shared with a paint job until that has run, and with a clone until either changes. Change it by `state_mut`.
    pub(super) state: Arc<SkeletonState>,
    /// The frame of each of `SkinState::replacements`.
    pub(super) pictures: Vec<Handle<SpriteFrame>>,
    pub(super) node_state: NodeState,
}

/// All of a skeleton that posing and painting need. It has no handle, so it can go to a worker thread.
#[derive(Clone, Default)]
pub(super) struct SkeletonState {
    pub(super) data: Arc<SkeletonContent>,
    pub(super) skin_state: SkinState,
    pub(super) pose: Pose,
    pub(super) solver: Solver,
    pub(super) tracks: Tracks,
    /// The events that led up to the last pose.
    pub(super) last_events: Vec<EventRecord>,
    /// The time that has passed since the last pose, which physics has yet to simulate.
    pub(super) pending_physics_ms: f64,
    speed: f64,
}

impl Skeleton {
    /// A skeleton in the setup pose, with the default skin.
    pub fn new(data: &Handle<SkeletonData>) -> Self {
        let content = &data.content;
        let skin_state = SkinState::default();
        let mut state = SkeletonState {
            data: Arc::clone(content),
            pose: Pose::setup(content, &skin_state),
            skin_state,
            solver: Solver::new(content),
            tracks: Tracks::default(),
            last_events: Vec::new(),
            pending_physics_ms: 0.0,
            speed: 1.0,
        };
        state.refresh_skins();
        Self { data: data.grab(), state: Arc::new(state), pictures: Vec::new(), node_state: NodeState::default() }
    }

    /// The data that this skeleton is an instance of.
    pub fn data(&self) -> &Handle<SkeletonData> {
        &self.data
    }

    /// Moves the tracks' clocks forwards, or backwards for a negative time. Nothing shows until the next
    /// [`pose`](Self::pose).
    #[doc(alias = "update")]
    pub fn advance(&mut self, elapsed_ms: f64) {
        if check_finite("Skeleton::advance", &(elapsed_ms as f32)) {
            self.state_mut().advance(elapsed_ms);
        }
    }

    /// Applies the animations, and solves the bones, constraints and physics. If no time has passed and nothing has
    /// changed, the pose stays as it is.
    #[doc(alias = "apply", alias = "updateWorldTransform")]
    pub fn pose(&mut self) {
        let state = self.state_mut();
        state.pose();
        state.publish_events();
    }

    /// The track events between the last pose and the one before it, in order.
    pub fn events(&self) -> impl Iterator<Item = TrackEvent<'_>> {
        self.state.last_events.iter().filter_map(|record| record.event(&self.state.data))
    }

    /// Sets the time scale of all animations, mixes and physics. 1 is normal speed, and a negative value counts as 0.
    #[doc(alias = "timeScale")]
    pub fn set_speed(&mut self, speed: f32) {
        let state = self.state_mut();
        if check_finite("Skeleton::set_speed", &speed) {
            state.speed = speed.max(0.0).into();
        }
    }

    /// Returns the bones, slots and constraints to the setup pose. The tracks and the skins stay as they are.
    #[doc(alias = "setToSetupPose")]
    pub fn reset_pose(&mut self) {
        let state = self.state_mut();
        state.pose = Pose::setup(&state.data, &state.skin_state);
        state.solve();
    }

    /// Brings physics to rest. Call this after teleporting the skeleton.
    pub fn reset_physics(&mut self) {
        let state = self.state_mut();
        state.solver.physics.fill(Default::default());
    }

    /// A bone's world transform. `None` if no bone has that name, or if the bone belongs to a skin that is not in use.
    #[doc(alias = "findBone")]
    pub fn bone(&self, name: &str) -> Option<BoneTransform> {
        let bone = self.state.data.bone_index(name)?;
        self.state.skin_state.active_bones[bone].then(|| self.state.solver.world[bone])
    }

    /// Every bone's world transform, in the order of [`SkeletonData::bones`]. A bone whose skin is not in use gives
    /// `None`.
    pub fn bones(&self) -> impl Iterator<Item = Option<BoneTransform>> {
        self.state
            .solver
            .world
            .iter()
            .zip(&self.state.skin_state.active_bones)
            .map(|(&bone, is_active)| is_active.then_some(bone))
    }

    /// Overrides a bone from code, until the bone is given another drive or `None`. Constraints still act on the bone.
    ///
    /// # Errors
    /// No bone has that name.
    pub fn drive_bone(&mut self, bone: &str, drive: impl Into<Option<BoneDrive>>) -> Result<()> {
        let state = self.state_mut();
        let bone = state.data.find_bone(bone)?;
        let drive = drive.into();
        if drive.is_none_or(|drive| check_finite("Skeleton::drive_bone", &drive)) {
            state.solver.set_drive(bone, drive);
            // A drive is laid over the pose, so the animations need not be applied again.
            state.solver.solve(&state.data, &state.skin_state, &state.pose, false);
        }
        Ok(())
    }

    /// Sets a slot's tint, until an animation keys that slot's colour.
    ///
    /// # Errors
    /// No slot has that name.
    pub fn set_slot_color(&mut self, slot: &str, color: Color) -> Result<()> {
        let state = self.state_mut();
        let slot = state.data.find_slot(slot)?;
        if check_finite("Skeleton::set_slot_color", &color) {
            state.pose.slots[slot].colors[..4].copy_from_slice(&color.to_array());
            state.solve();
        }
        Ok(())
    }

    pub(super) fn state_mut(&mut self) -> &mut SkeletonState {
        self.node_state.is_posed_ahead = false;
        Arc::make_mut(&mut self.state)
    }
}

impl SkeletonState {
    pub(super) fn advance(&mut self, elapsed_ms: f64) {
        self.tracks.advance(&self.data, elapsed_ms * self.speed);
        self.pending_physics_ms += elapsed_ms.max(0.0) * self.speed;
    }

    /// As [`Skeleton::pose`], but the events wait for `publish_events`.
    pub(super) fn pose(&mut self) {
        // Physics gets its time before the animations are applied, because a reset key must discard that time.
        let seconds = std::mem::take(&mut self.pending_physics_ms) / 1000.0;
        for state in &mut self.solver.physics {
            state.add_time(seconds);
        }
        let mut writer = PoseWriter { data: &self.data, skin_state: &self.skin_state, pose: &mut self.pose };
        self.tracks.apply(&mut writer, &mut self.solver.physics);
        self.solver.solve(&self.data, &self.skin_state, &self.pose, true);
    }

    pub(super) fn publish_events(&mut self) {
        self.last_events.clear();
        self.last_events.append(&mut self.tracks.events);
    }

    /// Solves again after an edit, so that the edit shows at once. The next `pose` applies the animations over it.
    pub(super) fn solve(&mut self) {
        self.tracks.are_applied = false;
        self.solver.solve(&self.data, &self.skin_state, &self.pose, false);
    }

    /// The pose that is drawn: the animated pose, with sliders applied.
    pub(super) fn final_pose(&self) -> &Pose {
        self.solver.slider_pose.as_ref().unwrap_or(&self.pose)
    }
}

impl std::fmt::Debug for Skeleton {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Skeleton").field("data", &*self.data).field("playing", &self.playing(0)).finish_non_exhaustive()
    }
}
