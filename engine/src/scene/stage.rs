//! The stages of a frame in which animators run.

/// When in a frame an animator runs. Inside a stage, animators run in tree order.
///
/// An animator chooses its stage with [`ISceneNodeAnimator::stage`](super::ISceneNodeAnimator::stage) or
/// [`Animator::in_stage`](super::Animator::in_stage). [`SceneManager::animate`](super::SceneManager::animate) lists
/// what runs between the stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum UpdateStage {
    /// Before all other animators: for what steers, such as input and AI.
    Early,
    /// The default, for what moves nodes.
    #[default]
    Main,
    /// After skeletons, particles and followers are posed: for inverse kinematics, and what hangs on a joint.
    AfterPose,
    /// After everything has moved: for cameras.
    #[doc(alias = "LateUpdate")]
    Late,
}

impl UpdateStage {
    /// The stages in the order in which they run. A stage's index here is `stage as usize`.
    pub(super) const ALL: [Self; 4] = [Self::Early, Self::Main, Self::AfterPose, Self::Late];
}
