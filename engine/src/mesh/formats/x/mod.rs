//! The DirectX `.x` parser, for text and binary files, compressed or not. The format's space is the engine's.
//!
//! A `Frame` in this format is a node of the hierarchy, not a moment in time. Every frame becomes a joint, and every
//! animation set a clip.

mod animations;
mod decl_data;
mod materials;
mod meshes;
mod mszip;
mod reader;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use cgmath::{One, SquareMatrix};

use super::Omissions;
use super::baking::{Anchor, bake_transform, bind_rigidly};
use super::budget::MemoryBudget;
use super::triangulation::Triangulator;
use crate::base::{Mat4, Result};
use crate::io::{Encoding, File, FileSystem};
use crate::mesh::{Binding, JointData, MaterialData, MeshClip, MeshData, MeshPart, RigData};
use animations::{AnimationSet, read_set};
use materials::read_material;
use meshes::{MaterialSlot, Mesh, ResolvedMaterial};
use reader::{Child, ObjectReader};

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let decompressed = mszip::decompress(file.bytes(), &files.limits())?;
    let bytes = decompressed.as_deref().unwrap_or(file.bytes());
    // Text is decoded before it is tokenized, because in Shift JIS and GBK a character's second byte can look like a
    // brace.
    let is_binary = bytes.get(8..11).is_some_and(|format| format.eq_ignore_ascii_case(b"bin"));
    let text = (!is_binary).then(|| file.encoding().decode(bytes));
    let mut objects = match &text {
        Some(text) => ObjectReader::new(text.as_bytes(), Encoding::default())?,
        None => ObjectReader::new(bytes, file.encoding())?,
    };
    let mut content = Content::read(&mut objects, omissions)?;
    if content.meshes.is_empty() && content.sets.is_empty() {
        return Err(objects.error("the file ends without a mesh or an animation"));
    }
    let mut triangulator = Triangulator::new(omissions);
    for MeshInFrame { mesh, .. } in &mut content.meshes {
        mesh.triangulate(&mut triangulator);
    }
    content.assemble(file.path(), &MemoryBudget::new(file.bytes().len(), files.limits()))
}

struct MeshInFrame {
    mesh: Mesh,
    /// The frame that the mesh is defined in. `None` at the top level.
    frame: Option<usize>,
}

/// A file's data objects, before their references by name are resolved.
#[derive(Default)]
struct Content {
    frames: Vec<JointData>,
    meshes: Vec<MeshInFrame>,
    /// For each name, the frames that refer to it. If the name is a mesh's, each of them has an instance of that mesh.
    referrers: HashMap<String, Vec<usize>>,
    materials: Vec<MaterialData>,
    sets: Vec<AnimationSet>,
    ticks_per_second: Option<f32>,
}

impl Content {
    fn read(objects: &mut ObjectReader<'_>, omissions: &Omissions) -> Result<Self> {
        let mut content = Self::default();
        // The innermost open frame. Frames may nest to any depth, so this loop follows them without recursion.
        let mut frame: Option<usize> = None;
        loop {
            match (objects.next_child()?, frame) {
                (None, None) => return Ok(content),
                (None, Some(ended)) => frame = content.frames[ended].parent,
                (Some(Child::Reference(name)), _) => content.referrers.entry(name).or_default().extend(frame),
                (Some(Child::Object { template, name }), _) if template == "frame" => {
                    let parent = frame.replace(content.frames.len());
                    content.frames.push(JointData::new(name, parent, Mat4::one()));
                }
                (Some(Child::Object { template, name }), _) => {
                    content.read_object(objects, &template, name, frame, omissions)?
                }
            }
        }
    }

    /// Reads a data object other than a `Frame`, up to and including its closing brace. `frame` is the frame that holds
    /// it.
    fn read_object(
        &mut self,
        objects: &mut ObjectReader<'_>,
        template: &str,
        name: String,
        frame: Option<usize>,
        omissions: &Omissions,
    ) -> Result<()> {
        match (template, frame) {
            ("mesh", _) => {
                let mesh = Mesh::read(objects, name, &mut self.materials, omissions)?;
                self.meshes.push(MeshInFrame { mesh, frame });
            }
            ("material", _) => self.materials.push(read_material(objects, name, omissions)?),
            ("animationset", _) => {
                let animations = read_set(objects)?;
                if !animations.is_empty() {
                    self.sets.push(AnimationSet { name, animations });
                }
            }
            ("frametransformmatrix", Some(frame)) => {
                self.frames[frame].rest = objects.matrix()?;
                objects.skip_rest()?;
            }
            ("animtickspersecond", _) => {
                let rate = objects.float()?;
                if self.ticks_per_second.is_none() && rate > 0.0 {
                    self.ticks_per_second = Some(rate);
                }
                objects.skip_rest()?;
            }
            ("patchmesh" | "patchmesh9", _) => {
                omissions.add("patches");
                objects.skip_rest()?;
            }
            ("compressedanimationset", _) => {
                omissions.add("compressed animation sets");
                objects.skip_rest()?;
            }
            _ => objects.skip_rest()?,
        }
        Ok(())
    }

    /// Resolves the references by name, and builds the rig and the parts.
    fn assemble(self, path: &Path, budget: &MemoryBudget) -> Result<MeshData> {
        let mut builder = RigBuilder::new(self.frames);
        let first_bindings: Vec<usize> = self.meshes.iter().map(|entry| builder.add_skins(&entry.mesh)).collect();
        for set in self.sets {
            builder.add_set(set);
        }
        let anchors = builder.anchors();

        // Reversed, so that the first of several materials with one name wins.
        let materials = self.materials.iter().enumerate().rev();
        let by_name: HashMap<&str, usize> =
            materials.filter_map(|(index, material)| Some((material.name.as_deref()?, index))).collect();
        let resolve = |slot: &MaterialSlot| {
            let index = match slot {
                MaterialSlot::Inline(index) => *index,
                MaterialSlot::Named(name) => {
                    let Some(&index) = by_name.get(name.as_str()) else {
                        let path = path.display();
                        log::warn!("{path}: the default material is used for {name:?}, which is not defined");
                        return None;
                    };
                    index
                }
            };
            Some(ResolvedMaterial { index, diffuse: self.materials[index].diffuse })
        };

        let mut parts = Vec::new();
        for (MeshInFrame { mesh, frame }, first_binding) in self.meshes.iter().zip(first_bindings) {
            let materials: Vec<_> = mesh.slots.iter().map(resolve).collect();
            let make_parts = || mesh.parts(&materials, first_binding, budget).map_err(|error| error.at(mesh.place));
            let referrers = self.referrers.get(&mesh.name).map_or(&[][..], Vec::as_slice);
            // A skinned mesh is positioned by its bones, and a mesh outside every frame stays as it is stored.
            if !mesh.skins.is_empty() || (frame.is_none() && referrers.is_empty()) {
                parts.extend(make_parts()?);
                continue;
            }
            for &frame in frame.iter().chain(referrers) {
                budget.spend::<Binding>(1).map_err(|error| error.at(mesh.place))?;
                let mut instance = make_parts()?;
                builder.instantiate(&mut instance, anchors[frame]).map_err(|error| error.at(mesh.place))?;
                parts.extend(instance);
            }
        }
        let mut rig = builder.rig;
        rig.frames_per_second = self.ticks_per_second.unwrap_or(rig.frames_per_second);
        Ok(MeshData { parts, materials: self.materials, rig, ..MeshData::default() })
    }
}

/// Builds the rig from the file's frames, skins and animation sets.
struct RigBuilder {
    rig: RigData,
    by_name: HashMap<String, usize>,
    /// The joints that a skin follows or an animation moves.
    animated: HashSet<usize>,
}

impl RigBuilder {
    fn new(joints: Vec<JointData>) -> Self {
        let by_name = joints.iter().enumerate().rev().map(|(index, joint)| (joint.name.clone(), index)).collect();
        Self { rig: RigData { joints, ..RigData::default() }, by_name, animated: HashSet::new() }
    }

    /// Marks the first joint called `name` as animated, and returns its index. If the file has no such frame, a root
    /// joint with the transform `rest` is added.
    fn mark_animated(&mut self, name: &str, rest: Mat4) -> usize {
        let joint = *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            self.rig.joints.push(JointData::new(name.to_owned(), None, rest));
            self.rig.joints.len() - 1
        });
        self.animated.insert(joint);
        joint
    }

    /// Adds a binding for each of `mesh`'s skins, and returns the index of the first.
    fn add_skins(&mut self, mesh: &Mesh) -> usize {
        for skin in &mesh.skins {
            let joint = self.mark_animated(&skin.frame, skin.inverse_bind.invert().unwrap_or(Mat4::one()));
            self.rig.bindings.push(Binding::new(joint, skin.inverse_bind));
        }
        self.rig.bindings.len() - mesh.skins.len()
    }

    fn add_set(&mut self, AnimationSet { name, animations }: AnimationSet) {
        let mut tracks = Vec::new();
        for animation in animations {
            let joint = self.mark_animated(&animation.frame, Mat4::one());
            tracks.extend(animation.into_tracks(joint));
        }
        let last_frame = tracks.iter().filter_map(|track| track.frames.last().copied()).fold(0.0, f32::max);
        self.rig.clips.push(MeshClip::new(name, self.rig.animations.len(), 0.0, last_frame));
        self.rig.animations.push(tracks);
    }

    /// The anchor of each joint.
    fn anchors(&self) -> Vec<Anchor> {
        let mut anchors: Vec<Anchor> = Vec::with_capacity(self.rig.joints.len());
        for (index, joint) in self.rig.joints.iter().enumerate() {
            let parent = joint.parent.map_or(Anchor::mesh_space(), |parent| anchors[parent]);
            anchors.push(if self.animated.contains(&index) {
                Anchor::at_joint(index)
            } else {
                parent.child(joint.rest)
            });
        }
        anchors
    }

    /// Bakes `anchor`'s static offset into `parts`, and binds them rigidly to its joint.
    ///
    /// As in Direct3D, a mirroring frame does not reverse the winding order: exporters allow for that themselves.
    fn instantiate(&mut self, parts: &mut [MeshPart], anchor: Anchor) -> Result<()> {
        for part in &mut *parts {
            bake_transform(part, anchor.offset)?;
        }
        if let Some(joint) = anchor.joint {
            for part in parts {
                bind_rigidly(part, self.rig.bindings.len());
            }
            self.rig.bindings.push(Binding::new(joint, Mat4::one()));
        }
        Ok(())
    }
}
