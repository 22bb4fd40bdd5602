//! DirectX `.x` files, as text or binary. Their space is the engine's.
//!
//! Every frame is a joint, and every animation set a clip.

mod animations;
mod blocks;
mod meshes;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use cgmath::{One, SquareMatrix};

use super::baking::{Budget, attach, bake};
use crate::base::{Color, Mat4, Result};
use crate::io::{File, FileSystem};
use crate::mesh::{Binding, JointData, MaterialData, MeshClip, MeshData, MeshPart, RigData};
use animations::{Animation, read_set};
use blocks::{Blocks, Child};
use meshes::{Mesh, Slot, read_material};

pub(super) fn load(file: &File, files: &FileSystem) -> Result<MeshData> {
    let has_byte_order_mark = matches!(file.bytes(), [0xEF | 0xFE | 0xFF, ..]);
    let text = has_byte_order_mark.then(|| file.text());
    let mut blocks = Blocks::new(text.as_ref().map_or(file.bytes(), |text| text.as_bytes()))?;
    let content = Content::read(&mut blocks)?;
    if content.meshes.is_empty() && content.sets.is_empty() {
        return Err(blocks.error("the file ends without a mesh or an animation"));
    }
    content.assemble(file.path(), &Budget::new(file.bytes().len(), files.limits()))
}

/// What a file holds, while blocks still refer to each other by name.
#[derive(Default)]
struct Content {
    frames: Vec<JointData>,
    /// Each with the frame that it is in.
    meshes: Vec<(Mesh, Option<usize>)>,
    /// The frames that refer to a name, which may be a mesh's.
    users: HashMap<String, Vec<usize>>,
    materials: Vec<MaterialData>,
    sets: Vec<(String, Vec<Animation>)>,
    ticks_per_second: Option<f32>,
}

impl Content {
    fn read(blocks: &mut Blocks<'_>) -> Result<Self> {
        let (mut content, mut frame) = (Self::default(), None::<usize>);
        loop {
            match (blocks.child()?, frame) {
                (None, None) => return Ok(content),
                (None, Some(ended)) => frame = content.frames[ended].parent,
                (Some(Child::Reference(name)), _) => content.users.entry(name).or_default().extend(frame),
                (Some(Child::Block { kind, name }), _) if kind == "frame" => {
                    let parent = frame.replace(content.frames.len());
                    content.frames.push(JointData::new(name, parent, Mat4::one()));
                }
                (Some(Child::Block { kind, name }), _) => content.read_block(blocks, &kind, name, frame)?,
            }
        }
    }

    fn read_block(&mut self, blocks: &mut Blocks<'_>, kind: &str, name: String, frame: Option<usize>) -> Result<()> {
        match (kind, frame) {
            ("mesh", _) => self.meshes.push((Mesh::read(blocks, name, &mut self.materials)?, frame)),
            ("material", _) => self.materials.push(read_material(blocks, name)?),
            ("animationset", _) => self.sets.extend(Some((name, read_set(blocks)?)).filter(|set| !set.1.is_empty())),
            ("frametransformmatrix", Some(frame)) => {
                self.frames[frame].rest = blocks.matrix()?;
                blocks.leave()?;
            }
            ("animtickspersecond", _) => {
                self.ticks_per_second = self.ticks_per_second.or(Some(blocks.float()?).filter(|&rate| rate > 0.0));
                blocks.leave()?;
            }
            _ => blocks.leave()?,
        }
        Ok(())
    }

    fn assemble(self, path: &Path, budget: &Budget) -> Result<MeshData> {
        let mut skeleton = Skeleton::new(self.frames);
        let first_bindings: Vec<usize> = self.meshes.iter().map(|(mesh, _)| skeleton.add_skins(mesh)).collect();
        self.sets.into_iter().for_each(|(name, set)| skeleton.add_set(name, set));
        let anchors = skeleton.anchors();

        let names = self.materials.iter().enumerate().rev().filter_map(|(at, it)| Some((it.name.as_deref()?, at)));
        let material_named: HashMap<&str, usize> = names.collect();
        let resolve = |slot: &Slot| -> Option<(usize, Color)> {
            let index = match slot {
                Slot::Own(index) => *index,
                Slot::Named(name) => material_named.get(name.as_str()).copied().or_else(|| {
                    log::warn!("{}: the default material is used for {name:?}, which is not defined", path.display());
                    None
                })?,
            };
            Some((index, self.materials[index].diffuse))
        };

        let mut parts = Vec::new();
        for ((mesh, frame), first_binding) in self.meshes.iter().zip(first_bindings) {
            let materials: Vec<_> = mesh.slots.iter().map(resolve).collect();
            let make_parts = || mesh.parts(&materials, first_binding, budget).map_err(|error| error.at(mesh.place));
            let users = self.users.get(&mesh.name).map_or(&[][..], Vec::as_slice);
            if !mesh.skins.is_empty() || (frame.is_none() && users.is_empty()) {
                parts.extend(make_parts()?);
                continue;
            }
            for &frame in frame.iter().chain(users) {
                budget.spend::<Binding>(1).map_err(|error| error.at(mesh.place))?;
                let mut placed = make_parts()?;
                skeleton.place(&mut placed, anchors[frame]).map_err(|error| error.at(mesh.place))?;
                parts.extend(placed);
            }
        }
        let mut rig = skeleton.rig;
        rig.frames_per_second = self.ticks_per_second.unwrap_or(rig.frames_per_second);
        Ok(MeshData { parts, materials: self.materials, rig, ..MeshData::default() })
    }
}

/// The nearest driven joint from a frame upwards, and the way from the frame's space to that joint's, or else to the
/// mesh's.
type Anchor = (Option<usize>, Mat4);

struct Skeleton {
    rig: RigData,
    by_name: HashMap<String, usize>,
    /// The joints that a skin follows or an animation moves.
    driven: HashSet<usize>,
}

impl Skeleton {
    fn new(joints: Vec<JointData>) -> Self {
        let by_name = joints.iter().enumerate().rev().map(|(index, joint)| (joint.name.clone(), index)).collect();
        Self { rig: RigData { joints, ..RigData::default() }, by_name, driven: HashSet::new() }
    }

    /// The first joint of this name. If the file lacks it, it is made, and rests at `rest`.
    fn drive(&mut self, name: &str, rest: Mat4) -> usize {
        let joint = *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            self.rig.joints.push(JointData::new(name.to_owned(), None, rest));
            self.rig.joints.len() - 1
        });
        self.driven.insert(joint);
        joint
    }

    /// Returns the first of the mesh's bindings.
    fn add_skins(&mut self, mesh: &Mesh) -> usize {
        for skin in &mesh.skins {
            let joint = self.drive(&skin.frame, skin.inverse_bind.invert().unwrap_or(Mat4::one()));
            self.rig.bindings.push(Binding::new(joint, skin.inverse_bind));
        }
        self.rig.bindings.len() - mesh.skins.len()
    }

    fn add_set(&mut self, name: String, set: Vec<Animation>) {
        let mut tracks = Vec::new();
        for animation in set {
            let joint = self.drive(&animation.frame, Mat4::one());
            tracks.extend(animation.into_tracks(joint));
        }
        let last_frame = tracks.iter().filter_map(|track| track.frames.last().copied()).fold(0.0, f32::max);
        self.rig.clips.push(MeshClip::new(name, self.rig.animations.len(), 0.0, last_frame));
        self.rig.animations.push(tracks);
    }

    fn anchors(&self) -> Vec<Anchor> {
        let mut anchors: Vec<Anchor> = Vec::with_capacity(self.rig.joints.len());
        for (index, joint) in self.rig.joints.iter().enumerate() {
            let (anchor, offset) = joint.parent.map_or((None, Mat4::one()), |parent| anchors[parent]);
            anchors.push(if self.driven.contains(&index) {
                (Some(index), Mat4::one())
            } else {
                (anchor, offset * joint.rest)
            });
        }
        anchors
    }

    /// As in Direct3D, a frame that mirrors does not change the order of the corners: exporters allow for it.
    fn place(&mut self, parts: &mut [MeshPart], (anchor, offset): Anchor) -> Result<()> {
        parts.iter_mut().try_for_each(|part| bake(part, offset))?;
        if let Some(joint) = anchor {
            parts.iter_mut().for_each(|part| attach(part, self.rig.bindings.len()));
            self.rig.bindings.push(Binding::new(joint, Mat4::one()));
        }
        Ok(())
    }
}
