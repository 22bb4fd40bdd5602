//! Instances of geometry, and the skin and morph controllers that may wrap it.

use std::collections::HashMap;
use std::rc::Rc;

use cgmath::{One, SquareMatrix, Zero};

use super::document::{Document, Identity, NO_INDEX, at_path, descendants, indices, input, name_of, numbers};
use super::geometry::{Faces, Primitive};
use super::materials::{Materials, is_double_sided};
use super::nodes::Tree;
use super::sources::Source;
use super::transforms::{FileMatrix, matrix_of_rows};
use crate::base::{Finite, Mat4, Place, Result, Vec3};
use crate::io::Element;
use crate::mesh::formats::morph_normals::add_morph_normals;
use crate::mesh::formats::triangulation::Triangulator;
use crate::mesh::formats::welding::WeldedPart;
use crate::mesh::model_data::{ModelData, ModelMeshData};
use crate::mesh::{Binding, Influence, MorphTarget};

/// A geometry, and the controllers that deform it.
#[derive(Clone, Copy)]
struct Deformed<'a> {
    geometry: &'a Element,
    skin: Option<&'a Element>,
    /// The `<controller>`, and the `<morph>` in it.
    morph: Option<(&'a Element, &'a Element)>,
}

/// The meshes that the nodes show. Each is converted at its first use.
pub(super) struct Meshes<'a> {
    document: &'a Document<'a>,
    materials: Materials<'a>,
    triangulator: Triangulator<'a>,
    converted: Vec<ModelMeshData>,
    /// Keyed by the geometry or controller, and by the attributes that bind its materials. `None` if it has no faces.
    by_instance: HashMap<(Identity, Vec<&'a str>), Option<usize>>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self {
            document,
            materials: Materials::new(document),
            triangulator: Triangulator::new(document.omissions),
            converted: Vec::new(),
            by_instance: HashMap::new(),
        }
    }

    pub(super) fn finish(self, model: &mut ModelData) {
        model.meshes = self.converted;
        self.materials.finish(model);
    }

    /// Gives `node` the mesh, skin and morph weights of an `<instance_geometry>` or an `<instance_controller>`.
    pub(super) fn instantiate(
        &mut self,
        instance: &'a Element,
        node: usize,
        tree: &mut Tree<'a>,
        model: &mut ModelData,
    ) -> Result<()> {
        let document = self.document;
        let tag = if instance.is("instance_geometry") { "geometry" } else { "controller" };
        let Some(target) = document.instantiated(instance, tag) else { return Ok(()) };
        let deformed = unwrap_controllers(document, target)?;
        let binding = instance.all("bind_material").flat_map(descendants).flat_map(|element| &element.attributes);
        let key = (std::ptr::from_ref(target), binding.map(|(_, value)| value.as_str()).collect());
        let mesh = match self.by_instance.get(&key) {
            Some(&mesh) => mesh,
            None => self.convert(deformed, instance)?,
        };
        self.by_instance.insert(key, mesh);
        model.nodes[node].mesh = mesh;
        if mesh.is_none() {
            return Ok(());
        }
        if let Some(skin) = deformed.skin {
            model.nodes[node].skin = Some(model.skins.len());
            model.skins.push(bindings(document, skin, instance, node, tree)?);
        }
        if let Some((controller, morph)) = deformed.morph {
            let targets = child(morph, "targets")?;
            let count = document.required_source(targets, "MORPH_TARGET")?.names.len();
            let weights = document.required_source(targets, "MORPH_WEIGHT")?;
            document
                .spend::<f64>(count + weights.all().len() + morph.children.len() + targets.children.len(), morph)?;
            weights.require_finite()?;
            let range = model.weights.len()..model.weights.len() + count;
            model.weights.extend((0..count).map(|target| weights.all().get(target).map_or(0.0, |&it| it as f32)));
            for id in [controller, weights.element].into_iter().filter_map(|element| element.attribute("id")) {
                tree.morph_weights.entry(id).or_default().push(range.clone());
            }
            model.nodes[node].morph_weights = range;
        }
        Ok(())
    }

    /// Returns the index of the new mesh.
    fn convert(&mut self, deformed: Deformed<'a>, instance: &'a Element) -> Result<Option<usize>> {
        let document = self.document;
        let Some(mesh) = deformed.geometry.child("mesh") else {
            document.omissions.add("splines and other geometry that is not a mesh");
            return Ok(None);
        };
        document.spend::<Element>(descendants(deformed.geometry).count(), mesh)?;
        let name = name_of(deformed.geometry);
        let double_sided = deformed.geometry.all("extra").chain(mesh.all("extra")).any(is_double_sided);
        let bound = descendants(instance).filter(|element| element.is("instance_material"));
        let by_symbol: HashMap<_, _> = bound.map(|element| (element.attribute("symbol"), element)).collect();
        let skin_weights = deformed.skin.map(|skin| SkinWeights::read(document, skin)).transpose()?;
        let morph = deformed.morph.map(|(_, morph)| Morph::read(document, morph, deformed.geometry)).transpose()?;

        let mut parts = Vec::new();
        for element in &mesh.children {
            let Some(kind) = Primitive::of(element) else { continue };
            document.spend::<u8>(name.len(), element)?;
            let symbol = element.attribute("material");
            // Some exporters bind one material to faces that name none.
            let only = by_symbol.values().next().filter(|_| symbol.is_none() && by_symbol.len() == 1);
            let material = self.materials.find(symbol, by_symbol.get(&symbol).or(only).copied(), double_sided)?;
            let faces = Faces { mesh, element, kind, name, uv_set: material.uv_set };
            let WeldedPart { mut part, control_points } = faces.read(document, &mut self.triangulator)?;
            part.material = material.index;
            if let Some(weights) = &skin_weights {
                part.influences = weights.influences(document, &control_points, element)?;
            }
            if let Some(morph) = &morph {
                part.morph_targets = morph.targets(document, &control_points)?;
                add_morph_normals(&mut part, &control_points, &document.budget)
                    .map_err(|error| error.at(Place::Line(element.line)))?;
            }
            if !part.indices.is_empty() {
                parts.push(part);
            }
        }
        if parts.is_empty() {
            return Ok(None);
        }
        self.converted.push(ModelMeshData { name: name.to_owned(), parts, ..ModelMeshData::default() });
        Ok(Some(self.converted.len() - 1))
    }
}

fn child<'a>(parent: &'a Element, tag: &str) -> Result<&'a Element> {
    parent.child(tag).ok_or_else(|| parent.error(format!("<{}> has no <{tag}>", parent.name)))
}

/// Follows a chain of controllers from `target` to the geometry at its end.
fn unwrap_controllers<'a>(document: &Document<'a>, target: &'a Element) -> Result<Deformed<'a>> {
    let mut deformed = Deformed { geometry: target, skin: None, morph: None };
    while deformed.geometry.is("controller") {
        let controller = deformed.geometry;
        document.spend::<usize>(controller.children.len(), controller)?;
        let deformer = match (controller.child("skin"), controller.child("morph")) {
            (Some(skin), _) if deformed.skin.is_none() => *deformed.skin.insert(skin),
            (None, Some(morph)) if deformed.morph.is_none() => deformed.morph.insert((controller, morph)).1,
            (None, None) => return Err(controller.error("<controller> has no <skin> or <morph>")),
            _ => return Err(controller.error("a mesh may have one <skin> and one <morph>, and this is a second")),
        };
        let inner = || document.find("controller", deformer.attribute("source")?);
        deformed.geometry = document.follow(deformer, "source", "geometry").or_else(|error| inner().ok_or(error))?;
    }
    Ok(deformed)
}

/// A binding for each joint of `skin`, and a last one that keeps the vertices without weights in the bind shape.
fn bindings(
    document: &Document<'_>,
    skin: &Element,
    instance: &Element,
    node: usize,
    tree: &Tree<'_>,
) -> Result<Vec<Binding>> {
    let mut bind_shape = FileMatrix::one();
    if let Some(element) = skin.child("bind_shape_matrix") {
        document.spend_on_reading(element)?;
        let rows = numbers(element)?.try_into().map_err(|_| element.error("<bind_shape_matrix> needs 16 numbers"))?;
        bind_shape = matrix_of_rows(&rows);
    }
    let joints = child(skin, "joints")?;
    let names = document.required_source(joints, "JOINT")?;
    let inverse_binds = document.required_source(joints, "INV_BIND_MATRIX")?;
    let root_of =
        |skeleton: &Element| tree.nodes_with("id", skeleton.text.trim().trim_start_matches('#')).first().copied();
    let roots: Vec<usize> = instance.all("skeleton").filter_map(root_of).collect();
    let count = names.names.len();
    document.spend::<Binding>(count + skin.children.len() + joints.children.len(), skin)?;
    document.spend::<u8>(count.saturating_mul(roots.len()), skin)?;

    let to_node =
        tree.nodes[node].global.invert().filter(|inverse| (0..4).all(|it| inverse[it].truncate().is_all_finite()));
    let shape_to_model = document.space.matrix(document.space.upright * bind_shape, skin)?;
    let unweighted = Binding::new(node, to_node.unwrap_or(Mat4::one()) * shape_to_model);
    let matrices = inverse_binds.all().as_chunks::<16>().0;
    if matrices.len() < count {
        return Err(joints.error(format!("the skin has {count} joints, but {} inverse bind matrices", matrices.len())));
    }
    let mut bindings = Vec::new();
    for (name, rows) in names.names.iter().zip(matrices) {
        document.spend::<u8>(name.len(), skin)?;
        bindings.push(match tree.joint(name, &roots) {
            Some(joint) => Binding::new(joint, document.space.matrix(matrix_of_rows(rows) * bind_shape, skin)?),
            None => {
                document.omissions.add(&format!("the joint \"{name:.60}\", which is not in the scene"));
                unweighted
            }
        });
    }
    bindings.push(unweighted);
    Ok(bindings)
}

/// The bindings and weights of each of a mesh's control points.
struct SkinWeights {
    of_points: Vec<Vec<(u32, f32)>>,
    /// The binding that follows the joints'.
    unweighted: u32,
}

impl SkinWeights {
    fn read(document: &Document<'_>, skin: &Element) -> Result<Self> {
        let unweighted = document.required_source(child(skin, "joints")?, "JOINT")?.names.len() as u32;
        let table = child(skin, "vertex_weights")?;
        document.spend_on_reading(table)?;
        let weights = document.required_source(table, "WEIGHT")?;
        let offset_of = |input: &Element| input.number_or::<u16>("offset", 0).map(usize::from);
        let joint_offset = input(table, "JOINT").map_or(Ok(0), offset_of)?;
        let weight_offset = input(table, "WEIGHT").map_or(Ok(1), offset_of)?;
        let list = table.child("v").map_or(Ok(Vec::new()), indices)?;
        let mut pairs = list.chunks_exact(joint_offset.max(weight_offset) + 1);
        let mut of_points = Vec::new();
        for count in table.child("vcount").map_or(Ok(Vec::new()), indices)? {
            let mut of_point = Vec::new();
            for _ in 0..count {
                let pair = pairs.next().ok_or_else(|| table.error("<v> has fewer weights than <vcount> adds up to"))?;
                let binding = match pair[joint_offset] {
                    NO_INDEX => unweighted,
                    joint if joint < unweighted => joint,
                    joint => {
                        return Err(
                            table.error(format!("a weight is for joint {joint}, but the skin has {unweighted}"))
                        );
                    }
                };
                let weight = weights.item(pair[weight_offset] as usize, table)?[0] as f32;
                if weight > 0.0 && weight.is_finite() {
                    of_point.push((binding, weight));
                }
            }
            of_points.push(of_point);
        }
        Ok(Self { of_points, unweighted })
    }

    fn influences(&self, document: &Document<'_>, control_points: &[u32], faces: &Element) -> Result<Vec<Influence>> {
        let unweighted = vec![(self.unweighted, 1.0)];
        let mut influences = Vec::new();
        for (vertex, &point) in (0..).zip(control_points) {
            let weights = self.of_points.get(point as usize).filter(|it| !it.is_empty()).unwrap_or(&unweighted);
            document.spend::<Influence>(weights.len(), faces)?;
            influences.extend(weights.iter().map(|&(binding, weight)| Influence::new(vertex, binding, weight)));
        }
        Ok(influences)
    }
}

/// The positions of a morph's targets.
struct Morph<'a> {
    element: &'a Element,
    /// The positions that the targets replace. `None` if the targets are offsets.
    base: Option<Rc<Source<'a>>>,
    targets: Vec<Rc<Source<'a>>>,
}

impl<'a> Morph<'a> {
    fn read(document: &Document<'a>, element: &'a Element, base: &'a Element) -> Result<Self> {
        let positions_of = |geometry: &Element| {
            let vertices = at_path(geometry, &["mesh", "vertices"]);
            document.spend::<usize>(descendants(geometry).count(), element)?;
            document.required_source(
                vertices.ok_or_else(|| geometry.error("a morph target has no <vertices>"))?,
                "POSITION",
            )
        };
        let target_of = |id: &&str| {
            let missing = || element.error(format!("<morph> names \"{id:.60}\", but no <geometry> has that id"));
            positions_of(document.find("geometry", id).ok_or_else(missing)?)
        };
        let ids = document.required_source(child(element, "targets")?, "MORPH_TARGET")?;
        let is_relative = element.attribute("method").is_some_and(|method| method.eq_ignore_ascii_case("RELATIVE"));
        let base = if is_relative { None } else { Some(positions_of(base)?) };
        Ok(Self { element, base, targets: ids.names.iter().map(target_of).collect::<Result<_>>()? })
    }

    fn targets(&self, document: &Document<'_>, control_points: &[u32]) -> Result<Vec<MorphTarget>> {
        let position = |source: &Source<'_>, point: u32| {
            source.item(point as usize, self.element).map(|numbers| document.space.point(numbers))
        };
        let mut targets = Vec::new();
        for (weight, target) in self.targets.iter().enumerate() {
            document.spend::<Vec3>(control_points.len() + 1, self.element)?;
            let mut positions = Vec::with_capacity(control_points.len());
            for &point in control_points {
                let base = self.base.as_ref().map_or(Ok(Vec3::zero()), |base| position(base, point))?;
                let offset = position(target, point)? - base;
                if !offset.is_all_finite() {
                    return Err(target.element.error(format!("position {point} is not a finite number")));
                }
                positions.push(offset);
            }
            targets.push(MorphTarget { weight, positions, ..MorphTarget::default() });
        }
        Ok(targets)
    }
}
