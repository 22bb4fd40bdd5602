//! A mesh's animations in their baked form, and other meshes' animations baked for this mesh's joints.
//!
//! An animation is baked when it is first played, and then shared by every node that plays it.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Mesh, Rig};
use crate::animation::{BakedAnimation, PoseTrack};

/// The animations that have been baked for one rig.
#[derive(Debug)]
pub(super) struct BakedAnimations {
    /// One for each of the rig's own animations.
    own: Vec<OnceCell<Arc<BakedAnimation>>>,
    /// By the address of the source, and an index into its animations.
    retargeted: RefCell<FxHashMap<(*const Rig, usize), Retargeted>>,
}

#[derive(Debug)]
struct Retargeted {
    /// Also keeps any other rig from getting the source's address.
    source: Weak<Rig>,
    baked: Arc<BakedAnimation>,
}

impl BakedAnimations {
    pub(super) fn new(animation_count: usize) -> Self {
        Self { own: vec![OnceCell::new(); animation_count], retargeted: RefCell::default() }
    }
}

impl Rig {
    /// `None` if the rig has no animation with this index.
    pub(super) fn own_animation(&self, animation: usize) -> Option<&Arc<BakedAnimation>> {
        Some(self.baked.own.get(animation)?.get_or_init(|| {
            let tracks = &self.data.animations[animation];
            Arc::new(BakedAnimation::bake_tracks(&self.skin.hierarchy, tracks, self.data.frame_rate()))
        }))
    }

    /// A track of `source`, pointed at this rig's joint of the same name. `None` for a morph track.
    fn retarget_track(&self, source: &Self, track: &PoseTrack) -> Option<PoseTrack> {
        if !track.keys.animates_joint() {
            return None;
        }
        let name = &source.data.joints[track.target].name;
        if name.is_empty() {
            None
        } else {
            Some(PoseTrack { target: self.joint_named(name)?, keys: track.keys.clone() })
        }
    }
}

impl Mesh {
    /// `None` if the mesh has no animation with this index.
    pub(crate) fn baked_animation(&self, animation: usize) -> Option<Arc<BakedAnimation>> {
        self.rig()?.own_animation(animation).cloned()
    }

    /// An animation of `source`, baked for this mesh's joints of the same names. Its frames stay those of `source`.
    /// `None` if `source` has no such animation, or the animation moves no joint that this mesh has.
    pub(crate) fn retargeted_animation(&self, source: &Self, animation: usize) -> Option<Arc<BakedAnimation>> {
        let rig = self.rig()?;
        let source = source.shared_rig()?;
        if std::ptr::eq(rig, &*source) {
            return self.baked_animation(animation);
        }
        let key = (Rc::as_ptr(&source), animation);
        let mut cache = rig.baked.retargeted.borrow_mut();
        if let Some(entry) = cache.get(&key) {
            return Some(Arc::clone(&entry.baked));
        }

        let tracks = source.data.animations.get(animation)?;
        let tracks: Vec<_> = tracks.iter().filter_map(|track| rig.retarget_track(&source, track)).collect();
        if tracks.is_empty() {
            return None;
        }
        let baked = Arc::new(BakedAnimation::bake_tracks(&rig.skin.hierarchy, &tracks, source.data.frame_rate()));
        // Dead entries are swept only when the map is full, and it then gets room to double, so the cost is amortised.
        if cache.len() == cache.capacity() {
            cache.retain(|_, entry| entry.source.strong_count() > 0);
            let alive = cache.len();
            cache.reserve(alive);
        }
        cache.insert(key, Retargeted { source: Rc::downgrade(&source), baked: Arc::clone(&baked) });
        Some(baked)
    }
}
