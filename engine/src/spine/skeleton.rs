//! One character.

use super::keying::Stage;
use super::node::Staging;
use super::outfit::Outfit;
use super::pose::Pose;
use super::rig::Rig;
use super::tracks::{Notice, Tracks};
use super::{BoneDrive, BoneTransform, SkeletonData, TrackEvent};
use crate::base::{Color, Handle, Result, accept};

/// One character: what it wears, what it plays, and how it stands. It is an owner of its data.
///
/// In a scene, a [`SkeletonNode`](super::SkeletonNode) moves it on. By itself it needs no device: call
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
    pub(super) outfit: Outfit,
    pub(super) pose: Pose,
    pub(super) rig: Rig,
    pub(super) tracks: Tracks,
    pub(super) staging: Staging,
    /// What led up to the last pose.
    pub(super) told: Vec<Notice>,
    /// The time that physics has yet to be given.
    pub(super) unposed_ms: f64,
    speed: f64,
}

impl Skeleton {
    /// In the setup pose and the default skin.
    pub fn new(data: &Handle<SkeletonData>) -> Self {
        let (outfit, tracks, staging, told) = Default::default();
        let (pose, rig) = (Pose::setup(data, &outfit), Rig::new(data));
        let mut skeleton =
            Self { data: data.grab(), outfit, pose, rig, tracks, staging, told, unposed_ms: 0.0, speed: 1.0 };
        skeleton.dress();
        skeleton
    }

    /// What it was made from.
    pub fn data(&self) -> &Handle<SkeletonData> {
        &self.data
    }

    /// Moves its clocks on, or back. Nothing shows until it is posed.
    #[doc(alias = "update")]
    pub fn advance(&mut self, elapsed_ms: f64) {
        if accept("Skeleton::advance", &(elapsed_ms as f32)) {
            self.tracks.advance(&self.data, elapsed_ms * self.speed);
            self.unposed_ms += elapsed_ms.max(0.0) * self.speed;
        }
    }

    /// Applies its animations, and solves its bones, constraints and physics. With no time passed and nothing
    /// changed, the pose stays as it is.
    #[doc(alias = "apply", alias = "updateWorldTransform")]
    pub fn pose(&mut self) {
        // Physics has its time first, since a key may reset it.
        let seconds = std::mem::take(&mut self.unposed_ms) / 1000.0;
        self.rig.springs.iter_mut().for_each(|springs| springs.wait(seconds));
        self.tracks
            .apply(&mut Stage { data: &self.data, outfit: &self.outfit, pose: &mut self.pose }, &mut self.rig.springs);
        self.rig.solve(&self.data, &self.outfit, &self.pose, true);
        self.told.clear();
        self.told.append(&mut self.tracks.notices);
    }

    /// What happened between the last pose and the one before it, in order.
    pub fn events(&self) -> impl Iterator<Item = TrackEvent<'_>> {
        self.told.iter().filter_map(|notice| notice.event(&self.data))
    }

    /// Slows or hurries all its animations, fades and physics.
    #[doc(alias = "timeScale")]
    pub fn set_speed(&mut self, speed: f32) {
        if accept("Skeleton::set_speed", &speed) {
            self.speed = speed.max(0.0).into();
        }
    }

    /// Puts its bones, slots and constraints back as they were set up. What it plays and wears stays.
    #[doc(alias = "setToSetupPose")]
    pub fn reset_pose(&mut self) {
        self.pose = Pose::setup(&self.data, &self.outfit);
        self.solve();
    }

    /// Brings its springs to rest, as after a leap to another place.
    pub fn reset_physics(&mut self) {
        self.rig.springs.fill(Default::default());
    }

    /// Where a bone is. `None` if there is none of that name, or it belongs to a skin that is not worn.
    #[doc(alias = "findBone")]
    pub fn bone(&self, name: &str) -> Option<BoneTransform> {
        self.bones().nth(self.data.bones.iter().position(|bone| bone.name == name)?)?
    }

    /// Likewise for all of them, in the order of the data's.
    pub fn bones(&self) -> impl Iterator<Item = Option<BoneTransform>> {
        self.rig.world.iter().zip(&self.outfit.active_bones).map(|(&bone, is_active)| is_active.then_some(bone))
    }

    /// Moves a bone from code, until it is given another drive or `None`. Constraints still act on it.
    ///
    /// # Errors
    /// No bone has that name.
    pub fn drive_bone(&mut self, bone: &str, drive: impl Into<Option<BoneDrive>>) -> Result<()> {
        let (bone, drive) = (self.data.find_bone(bone)?, drive.into());
        if drive.is_none_or(|drive| accept("Skeleton::drive_bone", &drive)) {
            self.rig.drives.retain(|entry| entry.0 != bone);
            self.rig.drives.extend(drive.map(|drive| (bone, drive)));
            // A drive is laid over the pose, so the animations need not be applied again.
            self.rig.solve(&self.data, &self.outfit, &self.pose, false);
        }
        Ok(())
    }

    /// Colours a slot, until an animation keys its colour.
    ///
    /// # Errors
    /// No slot has that name.
    pub fn set_slot_color(&mut self, slot: &str, color: Color) -> Result<()> {
        let slot = self.data.find_slot(slot)?;
        if accept("Skeleton::set_slot_color", &color) {
            self.pose.slots[slot].colors[..4].copy_from_slice(&color.to_array());
            self.solve();
        }
        Ok(())
    }

    /// So that a change shows at once, and meets the animations at the next pose.
    pub(super) fn solve(&mut self) {
        self.tracks.are_applied = false;
        self.rig.solve(&self.data, &self.outfit, &self.pose, false);
    }

    /// The pose with what sliders have done to it.
    pub(super) fn shown(&self) -> &Pose {
        self.rig.slid.as_ref().unwrap_or(&self.pose)
    }
}

impl std::fmt::Debug for Skeleton {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Skeleton").field("data", &*self.data).field("playing", &self.playing(0)).finish_non_exhaustive()
    }
}
