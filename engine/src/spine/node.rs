//! A skeleton in a scene.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use cgmath::{InnerSpace, SquareMatrix};

use super::bone::{angle, wrap};
use super::{BoneDrive, BoneTransform, Play, Skeleton, SkeletonData, TrackEvent};
use crate::base::{Color, Handle, Result, Vec3};
use crate::scene::{ISceneNode, Node, SceneNode, WeakNode};
use crate::sprite::SpriteFrame;
use crate::video::Canvas;

/// After a longer hitch, physics drops the rest of the time.
const MOST_CATCH_UP_MS: f64 = 250.0;

/// A handle to a [`Skeleton`] in a scene. The skeleton's own changing calls are repeated here, and
/// [`with`](Node::with) reaches the rest.
#[doc(alias = "SkeletonAnimation")]
pub type SkeletonNode = Node<Skeleton>;

type Callback = Box<dyn FnMut(&SkeletonNode, &TrackEvent<'_>)>;
type Callbacks = RefCell<Vec<Callback>>;

/// What a skeleton has only as a node.
#[derive(Default)]
pub(super) struct Staging {
    /// The node's own time, up to which it has been advanced, and the timer's then. `None` until it is in a scene.
    times_ms: Option<(u64, u64)>,
    last_position: Option<Vec3>,
    callbacks: Option<Rc<Callbacks>>,
    /// With their bones. `None` if they have to be looked for among the children.
    followers: Option<Vec<(usize, WeakNode)>>,
    shows_debug_lines: bool,
}

impl Clone for Staging {
    fn clone(&self) -> Self {
        // A copy has never been paused, so its own time is the timer's.
        let times_ms = self.times_ms.map(|(_, timer_ms)| (timer_ms, timer_ms));
        Self { times_ms, shows_debug_lines: self.shows_debug_lines, ..Self::default() }
    }
}

/// Drops all of a device's callbacks as that closes, which breaks any cycle through them.
#[derive(Default)]
struct AllCallbacks(RefCell<Vec<Weak<Callbacks>>>);

impl Drop for AllCallbacks {
    fn drop(&mut self) {
        self.0.take().iter().filter_map(Weak::upgrade).for_each(|callbacks| drop(callbacks.take()));
    }
}

/// The node kind that [`SkeletonNode::add_bone_follower`] makes.
#[derive(Clone, Debug)]
pub struct BoneFollower(usize);

impl ISceneNode for BoneFollower {
    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl ISceneNode for Skeleton {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        self.paint_pieces(node, canvas);
        if self.staging.shows_debug_lines {
            self.paint_debug_lines(canvas);
        }
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        Some(|node| node.downcast::<Self>().iter().for_each(SkeletonNode::update))
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a skeleton as a child, in its setup pose. Its origin is the node's, and a unit of it is a point.
    pub fn add_skeleton(&self, data: &Handle<SkeletonData>) -> SkeletonNode {
        self.add_node(Skeleton::new(data))
    }
}

/// Repeats calls of `Skeleton` on its node.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> Result;)* $(=> $plain:ident($($plain_argument:ident: $plain_type:ty),*);)*) => {
        $(#[doc = concat!("As [`Skeleton::", stringify!($name), "`].")]
        ///
        /// # Errors
        /// As there.
        pub fn $name(&self, $($argument: $type),*) -> Result<()> {
            self.edit(|skeleton| skeleton.$name($($argument),*))?
        })*
        $(#[doc = concat!("As [`Skeleton::", stringify!($plain), "`].")]
        pub fn $plain(&self, $($plain_argument: $plain_type),*) {
            self.edit(|skeleton| skeleton.$plain($($plain_argument),*)).unwrap_or_else(|error| log::warn!("{error}"));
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

    /// As [`Skeleton::play`]. It starts at the timer's present time.
    ///
    /// # Errors
    /// As there.
    pub fn play<'a>(&self, play: impl Into<Play<'a>>) -> Result<()> {
        self.edit(|skeleton| skeleton.play(play))?
    }

    /// As [`Skeleton::queue`].
    ///
    /// # Errors
    /// As there.
    pub fn queue<'a>(&self, play: impl Into<Play<'a>>) -> Result<()> {
        self.edit(|skeleton| skeleton.queue(play))?
    }

    /// As [`Skeleton::bone`].
    pub fn bone(&self, name: &str) -> Option<BoneTransform> {
        self.get_or(None, |skeleton| skeleton.bone(name))
    }

    /// Has `callback` told what happens to its animations, after each pose. It may do anything, even remove the node.
    /// A duplicate does not get it.
    #[doc(alias = "setEventListener", alias = "setCompleteListener")]
    pub fn on_event(&self, callback: impl FnMut(&SkeletonNode, &TrackEvent<'_>) + 'static) {
        let register = || {
            let callbacks = Rc::default();
            if let Some(scene) = self.scene_manager() {
                let all = scene.services.extension::<AllCallbacks>();
                let mut all = all.0.borrow_mut();
                if all.len() == all.capacity() {
                    all.retain(|callbacks| callbacks.strong_count() > 0);
                }
                all.push(Rc::downgrade(&callbacks));
            }
            callbacks
        };
        self.set(|skeleton| {
            skeleton.staging.callbacks.get_or_insert_with(register).borrow_mut().push(Box::new(callback))
        });
    }

    /// Adds a child that is kept on a bone, with its angle and scale. Hang sprites, emitters or other skeletons on it.
    /// It is left alone once it is given another parent.
    ///
    /// # Errors
    /// No bone has that name.
    #[doc(alias = "BoneNode")]
    pub fn add_bone_follower(&self, bone: &str) -> Result<Node<BoneFollower>> {
        let follower = self.add_node(BoneFollower(self.with(|skeleton| skeleton.data.find_bone(bone))??));
        self.edit(|skeleton| skeleton.staging.followers = None).map(|()| follower)
    }

    /// Draws its bones, triangles and shapes over it.
    #[doc(alias = "setDebugBonesEnabled")]
    pub fn set_shows_debug_lines(&self, shows: bool) {
        self.set(|skeleton| skeleton.staging.shows_debug_lines = shows);
    }

    /// Brings the skeleton's clocks up to the node's time, changes it, and puts its followers on their bones.
    fn edit<R>(&self, change: impl FnOnce(&mut Skeleton) -> R) -> Result<R> {
        let (now_ms, timer_ms) =
            (self.own_time_ms(), self.scene_manager().map_or(0, |scene| scene.services.timer.time_ms()));
        self.with_mut(|skeleton| {
            let before_ms =
                skeleton.staging.times_ms.map(|times| times.0).or_else(|| self.is_in_scene().then_some(now_ms));
            skeleton.staging.times_ms = before_ms.map(|_| (now_ms, timer_ms));
            if let Some(before_ms) = before_ms.filter(|&before_ms| before_ms != now_ms) {
                skeleton.advance(now_ms.wrapping_sub(before_ms).cast_signed() as f64);
            }
            let result = change(skeleton);
            let followers = skeleton.staging.followers.get_or_insert_with(|| self.find_followers());
            let bones = followers.iter().filter_map(|(bone, node)| node.upgrade().zip(skeleton.rig.world.get(*bone)));
            bones
                .filter(|(node, _)| node.parent().is_some_and(|parent| parent == *self))
                .for_each(|(node, bone)| put_on(&node, bone));
            result
        })
    }

    fn find_followers(&self) -> Vec<(usize, WeakNode)> {
        let bone_of = |child: &SceneNode| child.downcast::<BoneFollower>()?.with(|follower| follower.0).ok();
        self.children().iter().filter_map(|child| Some((bone_of(child)?, child.downgrade()))).collect()
    }

    fn update(&self) {
        let heard = self.edit(|skeleton| {
            if !skeleton.rig.springs.is_empty() {
                self.pass_on_motion(skeleton);
            }
            skeleton.unposed_ms = skeleton.unposed_ms.min(MOST_CATCH_UP_MS);
            skeleton.pose();
            let callbacks = skeleton.staging.callbacks.clone().filter(|_| !skeleton.told.is_empty());
            callbacks.map(|callbacks| (callbacks, skeleton.data.grab(), std::mem::take(&mut skeleton.told)))
        });
        let Ok(Some((callbacks, data, notices))) = heard else { return };
        // Taken out, so that they may add others.
        let mut running = callbacks.take();
        for event in notices.iter().filter_map(|notice| notice.event(&data)) {
            running.iter_mut().take_while(|_| self.is_in_scene()).for_each(|callback| callback(self, &event));
        }
        running.append(&mut callbacks.borrow_mut());
        if self.scene_manager().is_some_and(|scene| scene.services.driver.ensure_open().is_ok()) {
            callbacks.replace(running);
        }
        self.set(|skeleton| skeleton.told = notices);
    }

    /// So that hair and cloth trail behind a node that is moved.
    fn pass_on_motion(&self, skeleton: &mut Skeleton) {
        let to_world = self.absolute_transform();
        if let Some((before, to_own)) =
            skeleton.staging.last_position.replace(to_world.w.truncate()).zip(to_world.invert())
        {
            let shift = (to_own * (before - to_world.w.truncate()).extend(0.0)).truncate().truncate();
            skeleton.rig.springs.iter_mut().for_each(|springs| springs.shift(shift));
        }
    }
}

fn put_on(node: &SceneNode, bone: &BoneTransform) {
    let ([x, y], side) = (bone.axes(), if bone.determinant() < 0.0 { -1.0 } else { 1.0 });
    node.set_position(bone.origin);
    node.set_angle(bone.angle());
    node.set_scale([x.magnitude(), y.magnitude() * side]);
    node.set_axis_angles([0.0, wrap(angle(y * side) - bone.angle() - 90.0)]);
}
