//! The `Mesh` data object of an X file, and its conversion to one part for each material.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::decl_data::DeclData;
use super::materials::read_material;
use super::reader::{Child, ObjectReader};
use crate::base::{Color, Mat4, Place, Result, Vec2, Vec3, vec2};
use crate::mesh::formats::Omissions;
use crate::mesh::formats::budget::MemoryBudget;
use crate::mesh::formats::triangulation::{Triangle, Triangulator};
use crate::mesh::normals::SmoothNormals;
use crate::mesh::{Influence, MaterialData, MeshPart};
use crate::video::Vertex;

/// An entry of a mesh's `MeshMaterialList`.
pub(super) enum MaterialSlot {
    /// A material that is defined in the list, as an index into the file's materials.
    Inline(usize),
    /// A reference to a material by its name.
    Named(String),
}

/// The material that a [`MaterialSlot`] resolves to.
#[derive(Clone, Copy)]
pub(super) struct ResolvedMaterial {
    /// An index into the file's materials.
    pub(super) index: usize,
    pub(super) diffuse: Color,
}

/// The weight with which one of a mesh's skins moves a position.
struct SkinWeight {
    /// An index into [`Mesh::skins`].
    skin: usize,
    weight: f32,
}

/// A `SkinWeights` data object: the frame that acts as a bone, and its inverse bind matrix.
pub(super) struct Skin {
    pub(super) frame: String,
    pub(super) inverse_bind: Mat4,
}

pub(super) struct Mesh {
    pub(super) name: String,
    /// Where the mesh starts in the file, for errors.
    pub(super) place: Place,
    pub(super) slots: Vec<MaterialSlot>,
    pub(super) skins: Vec<Skin>,
    positions: Vec<Vec3>,
    /// Each polygon's indices into `positions`.
    faces: Vec<Vec<u32>>,
    /// Each face's triangles, once `triangulate` has run.
    triangles: Vec<SmallVec<[Triangle; 1]>>,
    normals: Vec<Vec3>,
    /// Each polygon's indices into `normals`. It is parallel to `faces`, or empty if the mesh has no normals.
    normal_faces: Vec<Vec<u32>>,
    uvs: Vec<Vec2>,
    /// The vertex colours, by position index.
    colors: FxHashMap<u32, Color>,
    /// The skin weights, by position index.
    weights: FxHashMap<u32, Vec<SkinWeight>>,
    /// Each face's index into `slots`. If the list is shorter than `faces`, its last entry repeats.
    face_slots: Vec<u32>,
}

impl Mesh {
    /// Reads the body of a `Mesh`. The materials that it defines inline are added to `materials`.
    pub(super) fn read(
        objects: &mut ObjectReader<'_>,
        name: String,
        materials: &mut Vec<MaterialData>,
        omissions: &Omissions,
    ) -> Result<Self> {
        let place = objects.place();
        let positions = objects.list(|objects| objects.members::<3>().map(Vec3::from))?;
        let count = positions.len();
        let faces = objects.list(|objects| objects.list(|objects| objects.index(count, "vertex")))?;
        let mut mesh = Self {
            name,
            place,
            slots: Vec::new(),
            skins: Vec::new(),
            positions,
            faces,
            triangles: Vec::new(),
            normals: Vec::new(),
            normal_faces: Vec::new(),
            uvs: Vec::new(),
            colors: FxHashMap::default(),
            weights: FxHashMap::default(),
            face_slots: Vec::new(),
        };
        while let Some(child) = objects.next_child()? {
            let Child::Object { template, .. } = child else { continue };
            match template.as_str() {
                "meshnormals" => mesh.read_normals(objects)?,
                "meshtexturecoords" if mesh.uvs.is_empty() => {
                    mesh.uvs = objects.list(|objects| objects.members::<2>().map(Vec2::from))?;
                }
                "meshvertexcolors" => {
                    mesh.colors.extend(objects.list(|objects| Ok((objects.index(count, "vertex")?, objects.rgba()?)))?);
                }
                "decldata" => mesh.add_decl_data(DeclData::read(objects, omissions)?),
                "fvfdata" => omissions.add("the vertex data in FVFData"),
                "skinweights" => mesh.read_skin(objects)?,
                "meshmateriallist" => {
                    mesh.read_material_list(objects, materials, omissions)?;
                    continue;
                }
                _ => {}
            }
            objects.skip_rest()?;
        }
        Ok(mesh)
    }

    pub(super) fn triangulate(&mut self, triangulator: &mut Triangulator<'_>) {
        let position = |&index: &u32| self.positions[index as usize];
        self.triangles =
            self.faces.iter().map(|face| triangulator.triangulate(face.iter().map(position)).into()).collect();
    }

    /// Takes from a `DeclData` the attributes that the mesh has not been given by their dedicated data objects.
    fn add_decl_data(&mut self, decl_data: DeclData) {
        if self.normal_faces.is_empty() && decl_data.normals.len() == self.positions.len() {
            self.normals = decl_data.normals;
            self.normal_faces = self.faces.clone();
        }
        if self.uvs.is_empty() {
            self.uvs = decl_data.uvs;
        }
        if self.colors.is_empty() {
            self.colors.extend((0..).zip(decl_data.colors));
        }
    }

    fn read_normals(&mut self, objects: &mut ObjectReader<'_>) -> Result<()> {
        self.normals = objects.list(ObjectReader::normal)?;
        self.normal_faces =
            objects.list(|objects| objects.list(|objects| objects.index(self.normals.len(), "normal")))?;
        if !self.normal_faces.is_empty() && !self.normal_faces.iter().map(Vec::len).eq(self.faces.iter().map(Vec::len))
        {
            return Err(objects.error("the faces of the normals do not match those of the mesh"));
        }
        Ok(())
    }

    fn read_skin(&mut self, objects: &mut ObjectReader<'_>) -> Result<()> {
        let frame = objects.string()?;
        for position in objects.list(|objects| objects.index(self.positions.len(), "vertex"))? {
            let weight = objects.float()?;
            if weight > 0.0 {
                self.weights.entry(position).or_default().push(SkinWeight { skin: self.skins.len(), weight });
            }
        }
        self.skins.push(Skin { frame, inverse_bind: objects.matrix()? });
        Ok(())
    }

    /// Reads the body of a `MeshMaterialList`, up to and including its closing brace.
    fn read_material_list(
        &mut self,
        objects: &mut ObjectReader<'_>,
        materials: &mut Vec<MaterialData>,
        omissions: &Omissions,
    ) -> Result<()> {
        // A list with no materials still gives its faces the index 0.
        let count = objects.integer()?.max(1) as usize;
        self.face_slots = objects.list(|objects| objects.index(count, "material"))?;
        self.slots.clear();
        while let Some(child) = objects.next_child()? {
            match child {
                Child::Reference(name) => self.slots.push(MaterialSlot::Named(name)),
                Child::Object { template, name } if template == "material" => {
                    self.slots.push(MaterialSlot::Inline(materials.len()));
                    materials.push(read_material(objects, name, omissions)?);
                }
                Child::Object { .. } => objects.skip_rest()?,
            }
        }
        Ok(())
    }

    /// One part for each material slot that has triangles. `materials` has an entry for each slot. The bindings of the
    /// mesh's skins start at `first_binding`.
    pub(super) fn parts(
        &self,
        materials: &[Option<ResolvedMaterial>],
        first_binding: usize,
        budget: &MemoryBudget,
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
            for part in &parts {
                normals.add(&part.vertices, &part.indices);
            }
            for part in &mut parts {
                normals.apply(&mut part.vertices);
            }
        }
        Ok(parts)
    }

    /// The part for `faces`, which share `material`. It has one vertex for each distinct pair of position and normal.
    fn part(
        &self,
        faces: &[usize],
        material: Option<ResolvedMaterial>,
        first_binding: usize,
        budget: &MemoryBudget,
    ) -> Result<MeshPart> {
        budget.spend::<u8>(size_of::<MeshPart>() + self.name.len())?;
        let mut part = MeshPart {
            name: self.name.clone(),
            material: material.map(|material| material.index),
            ..MeshPart::default()
        };
        let diffuse = material.map_or(Color::WHITE, |material| material.diffuse);
        let mut vertex_of = FxHashMap::default();
        for &face in faces {
            budget.spend::<[u32; 3]>(self.faces[face].len())?;
            for &corner in self.triangles[face].as_flattened() {
                let position = self.faces[face][corner];
                let normal = self
                    .normal_faces
                    .get(face)
                    .map_or(Vec3::unit_y(), |indices| self.normals[indices[corner] as usize]);
                let next = part.vertices.len() as u32;
                let vertex =
                    *vertex_of.entry((position, [normal.x, normal.y, normal.z].map(f32::to_bits))).or_insert(next);
                part.indices.push(vertex);
                if vertex == next {
                    let weights = self.weights.get(&position).map_or(&[][..], Vec::as_slice);
                    budget.spend::<u8>(size_of::<Vertex>() + weights.len() * size_of::<Influence>())?;
                    for &SkinWeight { skin, weight } in weights {
                        part.influences.push(Influence::new(vertex, (first_binding + skin) as u32, weight));
                    }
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
