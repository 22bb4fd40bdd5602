//! From a pose to world transforms.

use super::bone::{BoneTransform, Channel, Local, Square, angle, frame_of, inverse};
use super::constraints::{self, PathScratch, Springs};
use super::data::{Action, SkeletonData};
use super::outfit::Outfit;
use super::pose::Pose;
use super::steps::{Step, plan};
use super::version::{Recovery, Rules};
use crate::base::{Finite, Vec2};

/// How code moves a bone, over whatever animations do to it. Points are in the skeleton's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BoneDrive {
    /// Puts it at a point. On the target of an IK constraint, this makes a limb reach there.
    Position(Vec2),
    /// Points it at a point.
    Aim(Vec2),
    /// Gives it a rotation from its parent, in degrees.
    Rotation(f32),
    /// Gives it a scale.
    Scale(Vec2),
}

impl Finite for BoneDrive {
    fn is_all_finite(&self) -> bool {
        match self {
            Self::Position(vector) | Self::Aim(vector) | Self::Scale(vector) => vector.is_all_finite(),
            Self::Rotation(degrees) => degrees.is_finite(),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Rig {
    pub(super) world: Vec<BoneTransform>,
    pub(super) drives: Vec<(usize, BoneDrive)>,
    /// One for each constraint, if there is any physics.
    pub(super) springs: Vec<Springs>,
    /// The pose with what sliders did to it in this frame, if there are any.
    pub(super) slid: Option<Pose>,
    steps: Vec<Step>,
    applied: Vec<Local>,
    is_edited: Vec<bool>,
    squares: Vec<Square>,
    path_scratch: PathScratch,
}

/// The bones while they are being solved.
pub(super) struct Bones<'a> {
    pub(super) data: &'a SkeletonData,
    pub(super) rules: &'a Rules,
    pub(super) animated: &'a [Local],
    /// What each world transform was last computed from. Constraints change these, never the animated values.
    pub(super) applied: &'a mut Vec<Local>,
    pub(super) world: &'a mut [BoneTransform],
    pub(super) squares: &'a mut [Square],
    is_edited: &'a mut [bool],
    drives: &'a [(usize, BoneDrive)],
}

impl Rig {
    pub(super) fn new(data: &SkeletonData) -> Self {
        let (bones, has) =
            (data.bones.len(), |is_kind: fn(&Action) -> bool| data.constraints.iter().any(|it| is_kind(&it.action)));
        Self {
            world: vec![BoneTransform::IDENTITY; bones],
            springs: vec![
                Springs::default();
                if has(|it| matches!(it, Action::Physics(_))) { data.constraints.len() } else { 0 }
            ],
            slid: has(|it| matches!(it, Action::Slider(_))).then(Pose::default),
            is_edited: vec![false; bones],
            squares: vec![Square::REST; if data.rules.bones_stay_square { bones } else { 0 }],
            ..Self::default()
        }
    }

    pub(super) fn plan(&mut self, data: &SkeletonData, outfit: &Outfit) {
        self.steps = plan(data, outfit);
    }

    /// Only a new frame leaves its mark on the springs.
    pub(super) fn solve(&mut self, data: &SkeletonData, outfit: &Outfit, pose: &Pose, is_new_frame: bool) {
        let Self { world, drives, springs, slid, steps, applied, is_edited, squares, path_scratch } = self;
        applied.clone_from(&pose.bones);
        is_edited.fill(false);
        slid.iter_mut().for_each(|slid| slid.copy_from(pose));
        let mut bones =
            Bones { data, rules: &data.rules, animated: &pose.bones, applied, world, squares, is_edited, drives };
        for &step in &*steps {
            match step {
                Step::Bone(bone, takes_drive) => bones.step(bone as usize, takes_drive),
                Step::Recover(bone) => bones.recover(bone as usize),
                Step::Constraint(index) => {
                    let (constraint, shown) = (&data.constraints[index as usize], slid.as_ref().unwrap_or(pose));
                    let (moved, dials) = (&*constraint.bones, shown.dials[index as usize]);
                    match &constraint.action {
                        &Action::Ik { target, girth } => constraints::reach(&mut bones, moved, target, girth, &dials),
                        Action::Transform(transform) => transform.run(&mut bones, moved, &dials),
                        Action::Path(path) => {
                            path.run(&mut bones, moved, &dials, (&shown.slots[path.slot], path_scratch))
                        }
                        Action::Physics(physics) => {
                            let mut own = springs[index as usize].clone();
                            physics.run(&mut bones, moved[0], &dials, &mut own);
                            if is_new_frame {
                                springs[index as usize] = own;
                            }
                        }
                        Action::Slider(slider) => {
                            slid.iter_mut().for_each(|slid| slider.run(&mut bones, &dials, slid, outfit))
                        }
                    }
                }
            }
        }
    }
}

impl Bones<'_> {
    #[inline]
    pub(super) fn parent_of(&self, bone: usize) -> BoneTransform {
        self.data.bones[bone].parent.map_or(BoneTransform::IDENTITY, |parent| self.world[parent])
    }

    pub(super) fn square_above(&self, bone: usize) -> Square {
        self.data.bones[bone].parent.map_or(Square::REST, |parent| self.squares[parent])
    }

    /// Its applied values, which are first recovered if that has been put off.
    pub(super) fn local(&mut self, bone: usize) -> Local {
        if self.is_edited[bone] {
            self.recover(bone);
        }
        self.applied[bone]
    }

    pub(super) fn set_local(&mut self, bone: usize, local: Local) {
        (self.applied[bone], self.is_edited[bone]) = (local, false);
        self.compute(bone);
    }

    pub(super) fn set_world(&mut self, bone: usize, world: BoneTransform) {
        self.world[bone] = world;
        match self.rules.recovery {
            Recovery::Late => self.is_edited[bone] = true,
            Recovery::AtOnce | Recovery::ByInheritance => self.recover(bone),
            // The plan has a step for it.
            Recovery::Exact => {}
        }
    }

    #[inline]
    fn step(&mut self, bone: usize, takes_drive: bool) {
        if self.rules.steps_start_afresh {
            (self.applied[bone], self.is_edited[bone]) = (self.animated[bone], false);
        }
        if !self.drives.is_empty() && takes_drive {
            self.applied[bone] = self.driven(bone, self.applied[bone]);
        }
        self.compute(bone);
    }

    #[inline(always)]
    fn compute(&mut self, bone: usize) {
        self.world[bone] = self.applied[bone].world(&self.parent_of(bone), self.rules);
        if self.rules.bones_stay_square {
            self.squares[bone] = self.square_above(bone).child(&self.applied[bone]);
            self.world[bone].axes = self.squares[bone].axes();
        }
    }

    fn recover(&mut self, bone: usize) {
        let (parent, rotation) = (self.parent_of(bone), self.animated[bone][Channel::Rotation]);
        self.applied[bone].recover([&parent, &self.world[bone]], rotation, self.rules.recovery);
        self.is_edited[bone] = false;
    }

    /// What animations and its drive make of it.
    pub(super) fn unconstrained(&self, bone: usize) -> Local {
        self.driven(bone, self.animated[bone])
    }

    /// `local` with the bone's drive, if it has one.
    pub(super) fn driven(&self, bone: usize, mut local: Local) -> Local {
        let Some(&(_, drive)) = self.drives.iter().find(|entry| entry.0 == bone) else { return local };
        let parent = self.parent_of(bone);
        match drive {
            BoneDrive::Position(point) => local.set_position(parent.to_local(point)),
            BoneDrive::Rotation(degrees) => local[Channel::Rotation] = degrees,
            BoneDrive::Scale(scale) => (local[Channel::ScaleX], local[Channel::ScaleY]) = scale.into(),
            BoneDrive::Aim(point) => {
                let (axes, degrees) = if local.inherit.has_rotation() {
                    (parent.axes, 0.0)
                } else {
                    frame_of(local.inherit, &parent, 0.0)
                };
                let way = inverse(axes) * (point - parent.apply(local.position()));
                local[Channel::Rotation] =
                    degrees + angle(way * local[Channel::ScaleX].signum()) - local[Channel::ShearX];
            }
        }
        local
    }
}
