//! What one view draws: batches that index the scene's instance arrays, and single items that are sorted.
//!
//! A list keeps its memory from frame to frame, but no handle past `clear`.

use std::ops::Range;
use std::rc::Rc;

use super::sort_key::SortKey;
use super::{Batch, BatchData, InstanceArrays, InstanceMask};
use crate::base::{Affine, Color, Handle, Vec3};
use crate::graphics::{DepthTest, Geometry, Material, Pbr, QuadList, Quads, SkyDraw, View};

/// One copy of a geometry, and where it is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Instance {
    pub(crate) transform: Affine,
    /// Alpha is the opacity.
    pub(crate) tint: Color,
    /// Breaks ties in sorting, so that items at one depth keep their order from frame to frame.
    pub(crate) sequence: u64,
}

/// A geometry with the material that it is drawn in.
struct Primitive {
    geometry: Handle<Geometry>,
    material: Material,
    /// The quads that the geometry is drawn for, if it is their shape.
    quads: Option<Rc<QuadList>>,
    sort_key: SortKey,
}

impl Primitive {
    fn new(geometry: &Handle<Geometry>, material: &Material) -> Self {
        Self {
            geometry: geometry.grab(),
            material: material.clone(),
            quads: None,
            sort_key: SortKey::new(geometry, material),
        }
    }

    /// Whether this is `geometry` by itself, in `material`.
    #[inline]
    fn shows(&self, geometry: &Handle<Geometry>, material: &Material) -> bool {
        self.geometry == *geometry && self.quads.is_none() && self.material == *material
    }
}

/// One primitive at many slots of the scene's instance arrays.
struct SceneBatch {
    /// An index into `primitives`.
    primitive: u32,
    /// The index of the primitive among the buffers of its mesh.
    buffer: usize,
    /// A range of `scene_masks`.
    masks: Range<usize>,
}

/// One instance of one primitive. The list holds its transform and tint.
#[derive(Clone)]
pub(super) struct DrawItem {
    /// An index into `primitives`.
    primitive: u32,
    /// An index into `transforms` and `tints`.
    instance: u32,
    pub(super) sort_depth: f32,
    sequence: u64,
    /// A range of `joint_matrices`, which is empty unless the item is skinned.
    joints: Range<u32>,
}

/// Where a primitive is drawn.
pub(super) enum Placement<'a> {
    /// At these slots of the scene's instance arrays.
    Slots(&'a [InstanceMask]),
    Item {
        transform: &'a Affine,
        joint_matrices: &'a [Affine],
    },
}

/// The draws of one view.
#[derive(Default)]
pub(crate) struct DrawList {
    primitives: Vec<Primitive>,

    /// After `sort`, mostly in the order of their sort keys.
    scene_batches: Vec<SceneBatch>,
    scene_masks: Vec<InstanceMask>,

    /// Drawn before `background`. After `sort`, in the order of their nodes.
    pub(crate) environment_skies: Vec<SkyDraw>,
    /// Skies. After `sort`, in the order of their nodes.
    pub(super) background: Vec<DrawItem>,
    /// After `sort`, in the order of their sort keys.
    pub(super) opaque: Vec<DrawItem>,
    /// After `sort`, from far to near.
    pub(super) transparent: Vec<DrawItem>,
    /// Glass and the like, blended or not. After `sort`, from far to near.
    pub(super) transmissive: Vec<DrawItem>,
    transforms: Vec<Affine>,
    tints: Vec<Color>,
    joint_matrices: Vec<Affine>,
}

/// Filling a list in, which the scene does.
impl DrawList {
    /// Whether `add_scene_batch` takes this material. Blended and transmissive instances must be sorted one by one, and
    /// a custom shader draws them one by one.
    pub(crate) fn can_batch(material: &Material) -> bool {
        !material.is_blended() && material.shader.is_none() && !material.is_transmissive()
    }

    /// Adds opaque instances by their slots in the scene's arrays. No transform is copied.
    pub(crate) fn add_scene_batch(
        &mut self,
        buffer: usize,
        geometry: &Handle<Geometry>,
        material: &Material,
        masks: &[InstanceMask],
    ) {
        // No two scene batches are alike, so there is no primitive to share.
        let primitive = self.primitives.len() as u32;
        self.primitives.push(Primitive::new(geometry, material));
        let start = self.scene_masks.len();
        self.scene_masks.extend_from_slice(masks);
        self.scene_batches.push(SceneBatch { primitive, buffer, masks: start..self.scene_masks.len() });
    }

    /// Adds one opaque or transparent item, which is sorted by the centre of its geometry. A transmissive one is
    /// sorted by its nearest point, so that what it encloses counts as behind it.
    pub(crate) fn add(&mut self, view: &View, geometry: &Handle<Geometry>, material: &Material, instance: Instance) {
        let sort_depth = if material.is_transmissive() {
            view.nearest_sort_depth(geometry.bounds().transformed(instance.transform.into()))
        } else {
            view.sort_depth(instance.transform.apply(geometry.bounds().center()))
        };
        let item = DrawItem { sort_depth, ..self.new_item(geometry, material, instance) };
        self.push(item, material, instance.tint);
    }

    /// Adds one item for all of `quads`, which is sorted by the centre of their bounds.
    pub(crate) fn add_quads(&mut self, view: &View, quads: &Quads, material: &Material, instance: Instance) {
        // A shape is in no other draw, so this gets a primitive of its own.
        let item = self.new_item(&quads.shape, material, instance);
        self.primitives[item.primitive as usize].quads = Some(Rc::clone(&quads.list));
        self.push(
            DrawItem { sort_depth: view.sort_depth(quads.list.centers.center()), ..item },
            material,
            instance.tint,
        );
    }

    /// Adds an item that is drawn before all others.
    pub(crate) fn add_background(&mut self, geometry: &Handle<Geometry>, material: &Material, instance: Instance) {
        let item = self.new_item(geometry, material, instance);
        self.background.push(item);
    }

    /// Adds the buffers of one skinned mesh. They share `joint_matrices`, and are all sorted by `center`, which is in the
    /// mesh's space.
    pub(crate) fn add_skinned(
        &mut self,
        view: &View,
        buffers: impl Iterator<Item = (Handle<Geometry>, Material)>,
        joint_matrices: &[Affine],
        center: Vec3,
        instance: Instance,
    ) {
        let sort_depth = view.sort_depth(instance.transform.apply(center));
        let start = self.joint_matrices.len() as u32;
        self.joint_matrices.extend_from_slice(joint_matrices);
        let joints = start..self.joint_matrices.len() as u32;
        for (geometry, material) in buffers {
            let item = DrawItem { sort_depth, joints: joints.clone(), ..self.new_item(&geometry, &material, instance) };
            self.push(item, &material, instance.tint);
        }
    }

    #[inline]
    fn push(&mut self, item: DrawItem, material: &Material, tint: Color) {
        if material.is_transmissive() {
            self.transmissive.push(item);
        } else if is_blended(material, tint) {
            self.transparent.push(item);
        } else {
            self.opaque.push(item);
        }
    }

    #[inline]
    fn new_item(&mut self, geometry: &Handle<Geometry>, material: &Material, instance: Instance) -> DrawItem {
        let Instance { transform, tint, sequence } = instance;
        let primitive = self.intern_primitive(geometry, material);
        let instance = self.transforms.len() as u32;
        self.transforms.push(transform);
        self.tints.push(tint);
        DrawItem { primitive, instance, sort_depth: 0.0, sequence, joints: 0..0 }
    }

    /// The index of this primitive. Only the last one is checked for a match, since equal ones come in runs.
    #[inline]
    fn intern_primitive(&mut self, geometry: &Handle<Geometry>, material: &Material) -> u32 {
        if self.primitives.last().is_none_or(|last| !last.shows(geometry, material)) {
            self.primitives.push(Primitive::new(geometry, material));
        }
        self.primitives.len() as u32 - 1
    }
}

/// Reading a list, which the passes do.
impl DrawList {
    pub(super) fn sort(&mut self) {
        self.environment_skies.sort_by_key(|sky| sky.sequence);
        self.background.sort_unstable_by_key(|item| (item.sequence, item.instance));
        let sort_key = |primitive: u32| &self.primitives[primitive as usize].sort_key;
        // A batch that depends on what is drawn before it keeps its place. So do a mesh's buffers among themselves, since a
        // later one may be a decal on an earlier one.
        let depends_on_order = |batch: &SceneBatch| {
            let material = &self.primitives[batch.primitive as usize].material;
            !material.depth_write || material.depth_test != DepthTest::default()
        };
        for run in self.scene_batches.split_mut(depends_on_order) {
            run.sort_unstable_by_key(|batch| (batch.buffer, sort_key(batch.primitive), batch.primitive));
        }
        self.opaque.sort_unstable_by_key(|item| (sort_key(item.primitive), item.instance));
        for items in [&mut self.transparent, &mut self.transmissive] {
            items.sort_unstable_by(|a, b| {
                b.sort_depth.total_cmp(&a.sort_depth).then((a.sequence, a.instance).cmp(&(b.sequence, b.instance)))
            });
        }
    }

    /// Whether any transmissive item blurs what is behind it.
    pub(super) fn blurs_transmission(&self) -> bool {
        let pbr_of = |item: &DrawItem| self.primitives[item.primitive as usize].material.pbr.as_deref();
        self.transmissive.iter().filter_map(pbr_of).any(Pbr::blurs_transmission)
    }

    /// The scene batches, over the scene's instance `arrays`.
    pub(super) fn scene_batches<'a>(&'a self, arrays: InstanceArrays<'a>) -> impl Iterator<Item = Batch<'a>> {
        self.scene_batches.iter().map(move |batch| {
            let Primitive { geometry, material, .. } = &self.primitives[batch.primitive as usize];
            let masks = &self.scene_masks[batch.masks.clone()];
            Batch { geometry, material, arrays, masks, blended: false, joint_matrices: &[], data: BatchData::None }
        })
    }

    /// Whether two items can be instances of one batch.
    pub(super) fn can_share_batch(&self, a: &DrawItem, b: &DrawItem) -> bool {
        let primitive = |item: &DrawItem| &self.primitives[item.primitive as usize];
        let material = &primitive(a).material;
        let blends = |item: &DrawItem| is_blended(material, self.tints[item.instance as usize]);
        a.joints.is_empty() && b.joints.is_empty()
            && primitive(a).quads.is_none()
            && (a.primitive == b.primitive || primitive(b).shows(&primitive(a).geometry, material))
            // Only the transmissive list has both blended items and others.
            && (!material.is_transmissive() || blends(a) == blends(b))
    }

    /// The batch for a run of items that can share one. `run` is not empty, and `masks` is scratch space.
    pub(super) fn batch_of<'a>(&'a self, run: &[DrawItem], masks: &'a mut Vec<InstanceMask>) -> Batch<'a> {
        masks.clear();
        masks.extend(run.iter().map(|item| InstanceMask::new(item.instance, 1)));
        Batch { masks, ..self.batch_without_instances(&run[0]) }
    }

    /// As [`batch_of`](Self::batch_of), for reading all but the instances.
    pub(super) fn batch_without_instances(&self, item: &DrawItem) -> Batch<'_> {
        let Primitive { geometry, material, quads, .. } = &self.primitives[item.primitive as usize];
        Batch {
            geometry,
            material,
            arrays: InstanceArrays { transforms: &self.transforms, tints: &self.tints },
            masks: &[],
            blended: is_blended(material, self.tints[item.instance as usize]),
            joint_matrices: &self.joint_matrices[item.joints.start as usize..item.joints.end as usize],
            data: quads.as_deref().map_or(BatchData::None, BatchData::Quads),
        }
    }

    /// Calls `visit` with all that a shadow map of this list draws.
    pub(super) fn for_each_caster(&self, mut visit: impl FnMut(&Handle<Geometry>, &Material, Placement<'_>)) {
        let no_arrays = InstanceArrays { transforms: &[], tints: &[] };
        for (scene_batch, batch) in self.scene_batches.iter().zip(self.scene_batches(no_arrays)) {
            if batch.casts_shadows() {
                let geometry = &self.primitives[scene_batch.primitive as usize].geometry;
                visit(geometry, batch.material, Placement::Slots(batch.masks));
            }
        }
        for item in self.opaque.iter().chain(&self.transmissive) {
            let batch = self.batch_without_instances(item);
            if batch.casts_shadows() {
                let transform = &self.transforms[item.instance as usize];
                let placement = Placement::Item { transform, joint_matrices: batch.joint_matrices };
                visit(&self.primitives[item.primitive as usize].geometry, batch.material, placement);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        let Self {
            primitives,
            scene_batches,
            scene_masks,
            environment_skies,
            background,
            opaque,
            transparent,
            transmissive,
            transforms,
            tints,
            joint_matrices,
        } = self;
        primitives.clear();
        scene_batches.clear();
        scene_masks.clear();
        environment_skies.clear();
        background.clear();
        opaque.clear();
        transparent.clear();
        transmissive.clear();
        transforms.clear();
        tints.clear();
        joint_matrices.clear();
    }
}

fn is_blended(material: &Material, tint: Color) -> bool {
    material.is_blended() || tint.a < 1.0
}
