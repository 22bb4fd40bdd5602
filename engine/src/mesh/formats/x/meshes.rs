//! `Mesh` and `Material` blocks.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::blocks::{Blocks, Child};
use crate::base::{Color, Mat4, Place, Result, Vec2, Vec3, vec2};
use crate::mesh::formats::baking::Budget;
use crate::mesh::normals::SmoothNormals;
use crate::mesh::{Influence, MaterialData, MeshPart};
use crate::video::Vertex;

/// An item of a mesh's list of materials.
pub(super) enum Slot {
    /// An index into the file's materials.
    Own(usize),
    Named(String),
}

/// One frame's pull on a mesh.
pub(super) struct Skin {
    pub(super) frame: String,
    pub(super) inverse_bind: Mat4,
}

pub(super) struct Mesh {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) slots: Vec<Slot>,
    pub(super) skins: Vec<Skin>,
    positions: Vec<Vec3>,
    faces: Vec<Vec<u32>>,
    normals: Vec<Vec3>,
    /// Of the same shape as `faces`, if there are normals.
    normal_faces: Vec<Vec<u32>>,
    uvs: Vec<Vec2>,
    /// By position.
    colors: FxHashMap<u32, Color>,
    /// By position: the numbers of its skins, and their weights.
    pulls: FxHashMap<u32, Vec<(usize, f32)>>,
    /// One for each face, but the last repeats.
    face_slots: Vec<u32>,
}

pub(super) fn read_material(blocks: &mut Blocks<'_>, name: String) -> Result<MaterialData> {
    let (diffuse, shininess, specular, emissive) = (blocks.rgba()?, blocks.float()?, blocks.rgb()?, blocks.rgb()?);
    let mut texture = None;
    while let Some(child) = blocks.child()? {
        let Child::Block { kind, .. } = child else { continue };
        if kind == "texturefilename" && texture.is_none() {
            // Exporters disagree on whether a backslash is doubled.
            texture = Some(blocks.string()?.replace(r"\\", r"\")).filter(|path| !path.is_empty());
        }
        blocks.leave()?;
    }
    let (name, shininess) = (Some(name).filter(|name| !name.is_empty()), shininess.clamp(0.0, 128.0));
    Ok(MaterialData { name, texture, diffuse, shininess, specular, emissive, ..MaterialData::default() })
}

impl Mesh {
    /// Materials that the mesh defines are added to `materials`.
    pub(super) fn read(blocks: &mut Blocks<'_>, name: String, materials: &mut Vec<MaterialData>) -> Result<Self> {
        let (place, positions) = (blocks.place(), blocks.list(Blocks::vec3)?);
        let count = positions.len();
        let faces = blocks.list(|blocks| blocks.list(|blocks| blocks.index(count, "vertex")))?;
        let (slots, skins, normals, normal_faces, uvs, colors, pulls, face_slots) = Default::default();
        let mut mesh =
            Self { name, place, slots, skins, positions, faces, normals, normal_faces, uvs, colors, pulls, face_slots };
        while let Some(child) = blocks.child()? {
            let Child::Block { kind, .. } = child else { continue };
            match kind.as_str() {
                "meshnormals" => mesh.read_normals(blocks)?,
                "meshtexturecoords" if mesh.uvs.is_empty() => {
                    mesh.uvs = blocks.list(|blocks| blocks.floats::<2>().map(Vec2::from))?;
                }
                "meshvertexcolors" => {
                    mesh.colors.extend(blocks.list(|blocks| Ok((blocks.index(count, "vertex")?, blocks.rgba()?)))?);
                }
                "skinweights" => mesh.read_skin(blocks)?,
                "meshmateriallist" => {
                    mesh.read_slots(blocks, materials)?;
                    continue;
                }
                _ => {}
            }
            blocks.leave()?;
        }
        Ok(mesh)
    }

    fn read_normals(&mut self, blocks: &mut Blocks<'_>) -> Result<()> {
        self.normals = blocks.list(Blocks::normal)?;
        self.normal_faces = blocks.list(|blocks| blocks.list(|blocks| blocks.index(self.normals.len(), "normal")))?;
        if !self.normal_faces.is_empty() && !self.normal_faces.iter().map(Vec::len).eq(self.faces.iter().map(Vec::len))
        {
            return Err(blocks.error("the faces of the normals do not match those of the mesh"));
        }
        Ok(())
    }

    fn read_skin(&mut self, blocks: &mut Blocks<'_>) -> Result<()> {
        let frame = blocks.string()?;
        for position in blocks.list(|blocks| blocks.index(self.positions.len(), "vertex"))? {
            let weight = blocks.float()?;
            if weight > 0.0 {
                self.pulls.entry(position).or_default().push((self.skins.len(), weight));
            }
        }
        self.skins.push(Skin { frame, inverse_bind: blocks.matrix()? });
        Ok(())
    }

    fn read_slots(&mut self, blocks: &mut Blocks<'_>, materials: &mut Vec<MaterialData>) -> Result<()> {
        // A list of no materials still gives its faces the number 0.
        let count = blocks.integer()?.max(1) as usize;
        self.face_slots = blocks.list(|blocks| blocks.index(count, "material"))?;
        self.slots.clear();
        while let Some(child) = blocks.child()? {
            match child {
                Child::Reference(name) => self.slots.push(Slot::Named(name)),
                Child::Block { kind, name } if kind == "material" => {
                    self.slots.push(Slot::Own(materials.len()));
                    materials.push(read_material(blocks, name)?);
                }
                Child::Block { .. } => blocks.leave()?,
            }
        }
        Ok(())
    }

    /// A part for each slot that has triangles. `materials` gives each slot's index and diffuse colour, and the
    /// skins' bindings start at `first_binding`.
    pub(super) fn parts(
        &self,
        materials: &[Option<(usize, Color)>],
        first_binding: usize,
        budget: &Budget,
    ) -> Result<Vec<MeshPart>> {
        budget.spend::<Vec<u32>>(self.faces.len())?;
        let mut faces_of: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for face in (0..self.faces.len()).filter(|&face| self.faces[face].len() >= 3) {
            let slot = self.face_slots.get(face).or(self.face_slots.last());
            faces_of.entry(slot.copied().unwrap_or(0)).or_default().push(face);
        }
        let parts = faces_of.into_iter().map(|(slot, faces)| {
            self.part(&faces, materials.get(slot as usize).copied().flatten(), first_binding, budget)
        });
        let mut parts = parts.collect::<Result<Vec<_>>>()?;
        if self.normal_faces.is_empty() {
            let mut normals = SmoothNormals::default();
            parts.iter().for_each(|part| normals.add(&part.vertices, &part.indices));
            parts.iter_mut().for_each(|part| normals.apply(&mut part.vertices));
        }
        Ok(parts)
    }

    fn part(
        &self,
        faces: &[usize],
        material: Option<(usize, Color)>,
        first_binding: usize,
        budget: &Budget,
    ) -> Result<MeshPart> {
        budget.spend::<u8>(size_of::<MeshPart>() + self.name.len())?;
        let mut part = MeshPart { name: self.name.clone(), material: material.map(|it| it.0), ..MeshPart::default() };
        let diffuse = material.map_or(Color::WHITE, |material| material.1);
        let mut vertex_of = FxHashMap::default();
        for &face in faces {
            budget.spend::<[u32; 3]>(self.faces[face].len())?;
            for corner in (2..self.faces[face].len()).flat_map(|last| [0, last - 1, last]) {
                let position = self.faces[face][corner];
                let normal = self.normal_faces.get(face).map_or(Vec3::unit_y(), |it| self.normals[it[corner] as usize]);
                let next = part.vertices.len() as u32;
                let vertex =
                    *vertex_of.entry((position, [normal.x, normal.y, normal.z].map(f32::to_bits))).or_insert(next);
                part.indices.push(vertex);
                if vertex == next {
                    let pulls = self.pulls.get(&position).map_or(&[][..], Vec::as_slice);
                    budget.spend::<u8>(size_of::<Vertex>() + pulls.len() * size_of::<Influence>())?;
                    let influence =
                        |pull: &(usize, f32)| Influence::new(vertex, (first_binding + pull.0) as u32, pull.1);
                    part.influences.extend(pulls.iter().map(influence));
                    part.vertices.push(Vertex {
                        normal,
                        uv: self.uvs.get(position as usize).copied().unwrap_or(vec2(0.0, 0.0)),
                        color: self.colors.get(&position).copied().unwrap_or(diffuse),
                        ..Vertex::new(self.positions[position as usize])
                    });
                }
            }
        }
        Ok(part)
    }
}
