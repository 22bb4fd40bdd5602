//! The skeleton node: a skeleton in a scene, with its clock, its callbacks and its bone followers.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use cgmath::{InnerSpace, SquareMatrix};
use smallvec::SmallVec;

use super::bone::{angle, sign, wrap_degrees};
use super::pose_system::{PoseJob, PoseSystem};
use super::skeleton::SkeletonState;
use super::tracks::EventRecord;
use super::{BoneDrive, BoneTransform, Play, Skeleton, SkeletonData, TrackEvent};
use crate::base::{Color, DeferredPanic, Handle, Result, Vec3};
use crate::scene::{ISceneNode, Node, SceneNode, WeakNode};
use crate::sprite::SpriteFrame;
use crate::video::Canvas;

/// A handle to a [`Skeleton`] in a scene. It repeats the skeleton's mutating methods, and [`with`](Node::with) reaches
/// the others.
#[doc(alias = "SkeletonAnimation")]
pub type SkeletonNode = Node<Skeleton>;

/// Reference counted, so that a callback can run while the skeleton is not borrowed, and can add other callbacks.
type Callback = Rc<RefCell<dyn FnMut(&SkeletonNode, &TrackEvent<'_>)>>;

/// The state that a skeleton needs only as a node.
#[derive(Default)]
pub(super) struct NodeState {
    /// `None` until the node is in a scene.
    last_update: Option<UpdateTime>,
    /// The node's own time at the last pose. It is behind `last_update` after a setter has advanced the tracks.
    posed_ms: Option<u64>,
    /// The node's absolute position at the last update, for physics.
    last_position: Option<Vec3>,
    callbacks: Vec<Callback>,
    /// A cache of the children that are bone followers. `None` if they have to be searched for.
    followers: Option<Vec<Follower>>,
    shows_debug_lines: bool,
    /// Whether the skeleton has been posed together with others, and has not changed since.
    pub(super) is_posed_ahead: bool,
}

/// The moment up to which a skeleton has been advanced.
#[derive(Clone, Copy)]
struct UpdateTime {
    /// On the node's clock, which stops while the node is paused.
    own_ms: u64,
    timer_ms: u64,
}

struct Follower {
    bone: usize,
    node: WeakNode,
}

impl Clone for NodeState {
    fn clone(&self) -> Self {
        let Self {
            last_update,
            posed_ms: _,
            last_position: _,
            callbacks: _,
            followers: _,
            shows_debug_lines,
            is_posed_ahead: _,
        } = *self;
        // A copy has never been paused, so its own clock is the timer's.
        let last_update = last_update.map(|time| UpdateTime { own_ms: time.timer_ms, ..time });
        Self {
            last_update,
            posed_ms: None,
            last_position: None,
            callbacks: Vec::new(),
            followers: None,
            shows_debug_lines,
            is_posed_ahead: false,
        }
    }
}

/// The node kind that [`SkeletonNode::add_bone_follower`] makes.
#[derive(Clone, Debug)]
pub struct BoneFollower {
    bone: usize,
}

impl ISceneNode for BoneFollower {
    fn transform_updater(&self) -> Option<fn(&SceneNode)> {
        Some(|follower| {
            if let Some(skeleton) = follower.parent().and_then(|parent| parent.downcast::<Skeleton>()) {
                skeleton.pose_on_demand();
            }
        })
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl ISceneNode for Skeleton {
    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        self.queue_paint_job(canvas);
        if self.node_state.shows_debug_lines {
            self.paint_debug_lines(canvas);
        }
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        Some(|node| {
            if let Some(skeleton) = node.downcast::<Self>() {
                skeleton.update();
            }
        })
    }

    /// The callbacks are dropped, because one of them may hold the node and form a cycle.
    fn outlives_device(&mut self) -> bool {
        self.node_state.callbacks.clear();
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a skeleton as a child, in its setup pose. The skeleton's origin is the node's, and one of its units is one
    /// point of the layer.
    pub fn add_skeleton(&self, data: &Handle<SkeletonData>) -> SkeletonNode {
        self.add_node(Skeleton::new(data))
    }
}

/// Repeats methods of `Skeleton` on its node. Those after `=>` return nothing.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> Result;)*
     $(=> $plain:ident($($plain_argument:ident: $plain_type:ty),*);)*) => {
        $(#[doc = concat!("As [`Skeleton::", stringify!($name), "`].")]
        ///
        /// # Errors
        /// As for that method.
        pub fn $name(&self, $($argument: $type),*) -> Result<()> {
            self.edit(|skeleton| skeleton.$name($($argument),*))?
        })*
        $(#[doc = concat!("As [`Skeleton::", stringify!($plain), "`].")]
        pub fn $plain(&self, $($plain_argument: $plain_type),*) {
            if let Err(error) = self.edit(|skeleton| skeleton.$plain($($plain_argument),*)) {
                log::warn!("{error}");
            }
        })*
    };
}

impl SkeletonNode {
    forward! {
        set_skin(skin: &str) -> Result;
        set_skins(skins: &[&str]) -> Result;
        set_slot_skin(slot: &str, skin: &str) -> Result;
        clear_slot_skin(slot: &str) -> Result;
        set_attachment(slot: &str, key: Option<&str>) -> Result;
        set_picture(slot: &str, key: &str, frame: Option<&Handle<SpriteFrame>>) -> Result;
        set_slot_color(slot: &str, color: Color) -> Result;
        set_mix_ms(from: &str, to: &str, mix_ms: u64) -> Result;
        drive_bone(bone: &str, drive: impl Into<Option<BoneDrive>>) -> Result;
        => clear_slot_skins();
        => set_default_mix_ms(mix_ms: u64);
        => set_speed(speed: f32);
        => set_track_alpha(track: usize, alpha: f32);
        => set_track_speed(track: usize, speed: f32);
        => reset_pose();
        => reset_physics();
    }

    /// As [`Skeleton::play`]. The animation starts at the timer's present time.
    ///
    /// # Errors
    /// No animation has that name.
    pub fn play<'a>(&self, play: impl Into<Play<'a>>) -> Result<()> {
        self.edit(|skeleton| skeleton.play(play))?
    }

    /// As [`Skeleton::queue`].
    ///
    /// # Errors
    /// No animation has that name.
    pub fn queue<'a>(&self, play: impl Into<Play<'a>>) -> Result<()> {
        self.edit(|skeleton| skeleton.queue(play))?
    }

    /// As [`Skeleton::bone`], at the node's present time even before this frame's pose step.
    pub fn bone(&self, name: &str) -> Option<BoneTransform> {
        self.pose_on_demand();
        self.get_or(None, |skeleton| skeleton.bone(name))
    }

    /// Calls `callback` for each track event, after the frame's pose. The callback may do anything, even remove the
    /// node. A duplicate of the node does not get it.
    #[doc(alias = "setEventListener", alias = "setCompleteListener")]
    pub fn on_event(&self, callback: impl FnMut(&SkeletonNode, &TrackEvent<'_>) + 'static) {
        self.set(|skeleton| skeleton.node_state.callbacks.push(Rc::new(RefCell::new(callback))));
    }

    /// Adds a child that follows a bone's position, angle and scale. Attach sprites, emitters or other skeletons to it.
    /// The follower stops following once it is given another parent.
    ///
    /// # Errors
    /// No bone has that name.
    #[doc(alias = "BoneNode")]
    pub fn add_bone_follower(&self, bone: &str) -> Result<Node<BoneFollower>> {
        let bone = self.with(|skeleton| skeleton.data.content.find_bone(bone))??;
        let follower = self.add_node(BoneFollower { bone });
        self.edit(|skeleton| skeleton.node_state.followers = None)?;
        Ok(follower)
    }

    /// Sets whether the bones, triangles and shapes are drawn as lines over the skeleton.
    #[doc(alias = "setDebugBonesEnabled")]
    pub fn set_shows_debug_lines(&self, shows: bool) {
        self.set(|skeleton| skeleton.node_state.shows_debug_lines = shows);
    }

    /// Advances the skeleton to the node's time, calls `change`, and moves the followers to their bones.
    fn edit<R>(&self, change: impl FnOnce(&mut Skeleton) -> R) -> Result<R> {
        let now = self.now(self.scene_manager().map_or(0, |scene| scene.timer().time_ms()));
        self.with_mut(|skeleton| {
            self.advance_to(now, skeleton);
            let result = change(skeleton);
            self.move_followers(skeleton);
            result
        })
    }

    fn now(&self, timer_ms: u64) -> UpdateTime {
        UpdateTime { own_ms: self.own_time_ms(), timer_ms }
    }

    fn advance_to(&self, now: UpdateTime, skeleton: &mut Skeleton) {
        if let Some(elapsed_ms) = self.take_elapsed_ms(now, &mut skeleton.node_state) {
            skeleton.advance(elapsed_ms);
        }
    }

    /// The time since the skeleton was last advanced, by which the caller must advance it. `None` if there is none.
    fn take_elapsed_ms(&self, now: UpdateTime, node_state: &mut NodeState) -> Option<f64> {
        if node_state.last_update.is_none() && !self.is_in_scene() {
            return None;
        }
        let before = node_state.last_update.replace(now)?;
        (before.own_ms != now.own_ms).then(|| now.own_ms.wrapping_sub(before.own_ms).cast_signed() as f64)
    }

    pub(super) fn move_followers(&self, skeleton: &mut Skeleton) {
        for follower in skeleton.node_state.followers.get_or_insert_with(|| self.find_followers()) {
            if let Some(node) = follower.node.upgrade()
                && let Some(bone) = skeleton.state.solver.world.get(follower.bone)
                && node.parent().is_some_and(|parent| parent == *self)
            {
                copy_bone_transform(&node, bone);
            }
        }
    }

    fn find_followers(&self) -> Vec<Follower> {
        let as_follower = |child: &SceneNode| {
            let bone = child.downcast::<BoneFollower>()?.with(|follower| follower.bone).ok()?;
            Some(Follower { bone, node: child.downgrade() })
        };
        self.children().iter().filter_map(as_follower).collect()
    }

    /// Takes the skeleton's state away for a pose job, and leaves `placeholder` until the job's state is put back.
    /// `None` if the skeleton is in use, or has been posed ahead already.
    pub(super) fn lend_state(&self, timer_ms: u64, placeholder: &Arc<SkeletonState>) -> Option<PoseJob> {
        let now = self.now(timer_ms);
        let lent = self.with_mut_untracked(|skeleton| {
            let elapsed_ms = self.take_elapsed_ms(now, &mut skeleton.node_state);
            if skeleton.node_state.is_posed_ahead && elapsed_ms.is_none() {
                return None;
            }
            skeleton.node_state.is_posed_ahead = true;
            skeleton.node_state.posed_ms = Some(now.own_ms);
            Some(PoseJob { state: std::mem::replace(&mut skeleton.state, Arc::clone(placeholder)), elapsed_ms })
        });
        lent.ok()?
    }

    /// Poses the skeleton for this frame, unless that was done together with others. Then calls the event callbacks.
    fn update(&self) {
        let Some(scene) = self.scene_manager() else { return };
        scene.system(PoseSystem::default).begin_update(self, &scene);
        let now = self.now(scene.timer().time_ms());
        let dispatch = self.with_mut_untracked(|skeleton| {
            self.advance_to(now, skeleton);
            self.pass_motion_to_physics(skeleton);
            if !std::mem::take(&mut skeleton.node_state.is_posed_ahead) {
                self.pose_skeleton(skeleton);
            }
            self.move_followers(skeleton);
            if skeleton.state.tracks.events.is_empty() && skeleton.state.last_events.is_empty() {
                return None;
            }
            skeleton.state_mut().publish_events();
            if skeleton.state.last_events.is_empty() || skeleton.node_state.callbacks.is_empty() {
                return None;
            }
            Some(EventDispatch {
                callbacks: skeleton.node_state.callbacks.iter().cloned().collect(),
                data: skeleton.data.grab(),
                records: std::mem::take(&mut skeleton.state_mut().last_events),
            })
        });
        let Ok(Some(EventDispatch { callbacks, data, records })) = dispatch else { return };
        let mut panic = DeferredPanic::default();
        for event in records.iter().filter_map(|record| record.event(&data.content)) {
            for callback in &callbacks {
                if !self.is_in_scene() {
                    break;
                }
                panic.catch(|| (callback.borrow_mut())(self, &event));
            }
        }
        self.set(|skeleton| skeleton.state_mut().last_events = records);
        panic.resume();
    }

    /// Poses the skeleton ahead of this frame's `update`, if its time has moved. The events wait for that update, so
    /// a skeleton that gets none, because it is hidden or outside the scene, is left as it is.
    fn pose_on_demand(&self) {
        // Placing a follower reads the follower's transform, which leads here while the skeleton is being posed.
        if self.is_kind_in_use() {
            return;
        }
        let is_stale = self.with(|skeleton| skeleton.node_state.posed_ms != Some(self.own_time_ms()));
        if is_stale.unwrap_or(false) && self.is_in_scene() && self.is_truly_visible() {
            let was_edited = self.edits().kind;
            _ = self.edit(|skeleton| {
                self.pass_motion_to_physics(skeleton);
                self.pose_skeleton(skeleton);
            });
            self.edit_flags(|edits| edits.kind = was_edited);
        }
    }

    fn pose_skeleton(&self, skeleton: &mut Skeleton) {
        skeleton.state_mut().pose_in_scene();
        skeleton.node_state.posed_ms = Some(self.own_time_ms());
    }

    /// Tells physics how far the node has moved, so that hair and cloth trail behind it.
    pub(super) fn pass_motion_to_physics(&self, skeleton: &mut Skeleton) {
        if !skeleton.data.content.has_physics {
            return;
        }
        let to_world = self.absolute_transform();
        let position = to_world.w.truncate();
        if let Some(last_position) = skeleton.node_state.last_position.replace(position)
            && last_position != position
            && let Some(to_local) = to_world.invert()
        {
            let offset = (to_local * (last_position - position).extend(0.0)).truncate().truncate();
            for state in &mut skeleton.state_mut().solver.physics {
                state.translate_history(offset);
            }
        }
    }
}

/// What calling the event callbacks needs, taken out of the skeleton so that they run while it is not borrowed.
struct EventDispatch {
    callbacks: SmallVec<[Callback; 4]>,
    data: Handle<SkeletonData>,
    records: Vec<EventRecord>,
}

/// Gives `node` the position, rotation, scale and shear of `bone`.
fn copy_bone_transform(node: &SceneNode, bone: &BoneTransform) {
    let [x, y] = bone.axes();
    let reflection = sign(bone.determinant());
    node.set_position(bone.origin);
    node.set_angle(bone.angle());
    node.set_scale([x.magnitude(), y.magnitude() * reflection]);
    node.set_axis_angles([0.0, wrap_degrees(angle(y * reflection) - bone.angle() - 90.0)]);
}
