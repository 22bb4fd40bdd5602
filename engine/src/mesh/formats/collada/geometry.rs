//! The primitives of a `<mesh>`: triangles, polygons, strips, fans and lines.

use std::rc::Rc;

use cgmath::{InnerSpace, MetricSpace};

use super::document::{Document, NO_INDEX, has_semantic, indices};
use super::sources::Source;
use super::transforms::Space;
use crate::base::{Color, Finite, Place, Result, Vec2, Vec3, try_normalize, vec2};
use crate::io::Element;
use crate::mesh::formats::binary::NO_NORMAL;
use crate::mesh::formats::triangulation::Triangulator;
use crate::mesh::formats::welding::{Corner, WeldedPart, Welder};
use crate::video::{Topology, Vertex};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Primitive {
    Triangles,
    Polylist,
    Polygons,
    TriangleStrips,
    TriangleFans,
    Lines,
    LineStrips,
}

impl Primitive {
    pub(super) fn of(element: &Element) -> Option<Self> {
        Some(match &*element.name.to_ascii_lowercase() {
            "triangles" => Self::Triangles,
            "polylist" => Self::Polylist,
            "polygons" => Self::Polygons,
            "tristrips" => Self::TriangleStrips,
            "trifans" => Self::TriangleFans,
            "lines" => Self::Lines,
            "linestrips" => Self::LineStrips,
            _ => return None,
        })
    }
}

/// A source, and which of a corner's indices reads it.
struct Input<'a> {
    source: Rc<Source<'a>>,
    offset: usize,
    set: Option<&'a str>,
}

/// The inputs of one primitive element.
#[derive(Default)]
struct Layout<'a> {
    /// The number of indices that a corner has.
    stride: usize,
    position: Option<Input<'a>>,
    normal: Option<Input<'a>>,
    color: Option<Input<'a>>,
    uv_sets: Vec<Input<'a>>,
}

impl<'a> Layout<'a> {
    fn read(document: &Document<'a>, mesh: &'a Element, primitive: &'a Element) -> Result<Self> {
        let mut layout = Self { stride: 1, ..Self::default() };
        for input in primitive.all("input") {
            let offset = usize::from(input.number_or::<u16>("offset", 0)?);
            layout.stride = layout.stride.max(offset + 1);
            if !has_semantic(input, "VERTEX") {
                layout.add(document, input, offset)?;
                continue;
            }
            let vertices =
                document.follow(input, "source", "vertices").or_else(|it| mesh.child("vertices").ok_or(it))?;
            document.spend_on_reading(vertices)?;
            for shared in vertices.all("input") {
                layout.add(document, shared, offset)?;
            }
        }
        Ok(layout)
    }

    fn add(&mut self, document: &Document<'a>, element: &'a Element, offset: usize) -> Result<()> {
        let read = || document.source(element).map(|source| Input { source, offset, set: element.attribute("set") });
        let slot = match &*element.string("semantic").to_ascii_uppercase() {
            "POSITION" => &mut self.position,
            "NORMAL" => &mut self.normal,
            "COLOR" => &mut self.color,
            "TEXCOORD" | "UV" => return read().map(|input| self.uv_sets.push(input)),
            _ => return Ok(()),
        };
        if slot.is_none() {
            *slot = Some(read()?);
        }
        Ok(())
    }

    /// The corner that has these `indices`, which are in `list`.
    fn corner(&self, indices: &[u32], space: Space, list: &Element) -> Result<Corner> {
        let input = self.position.as_ref().ok_or_else(|| list.error("these faces have no POSITION input"))?;
        let control_point = indices[input.offset];
        let mut vertex = Vertex::new(space.point(input.source.item(control_point as usize, list)?));
        if !vertex.position.is_all_finite() {
            return Err(input.source.element.error(format!("position {control_point} is not a finite number")));
        }
        let normal = optional_item(self.normal.as_ref(), indices, list)?;
        vertex.normal = normal.and_then(|normal| try_normalize(space.point(normal))).unwrap_or(NO_NORMAL);
        vertex.uv = optional_item(self.uv_sets.first(), indices, list)?.map_or(vertex.uv, uv_of);
        vertex.second_uv = optional_item(self.uv_sets.get(1), indices, list)?.map_or(vertex.second_uv, uv_of);
        if let Some(color) = optional_item(self.color.as_ref(), indices, list)? {
            let [r, g, b, a] = [0, 1, 2, 3].map(|channel| finite_or(color.get(channel), 1.0).clamp(0.0, 1.0));
            vertex.color = Color::rgba(r, g, b, a);
        }
        Ok(Corner { control_point, vertex })
    }
}

/// `None` if there is no such input, or if the exporter has marked the corner or left the source empty.
fn optional_item<'a>(input: Option<&'a Input<'_>>, indices: &[u32], list: &Element) -> Result<Option<&'a [f64]>> {
    let input = input.filter(|input| indices[input.offset] != NO_INDEX && !input.source.all().is_empty());
    input.map(|input| input.source.item(indices[input.offset] as usize, list)).transpose()
}

fn finite_or(number: Option<&f64>, default: f32) -> f32 {
    number.map(|&number| number as f32).filter(|number| number.is_finite()).unwrap_or(default)
}

fn uv_of(numbers: &[f64]) -> Vec2 {
    vec2(finite_or(numbers.first(), 0.0), 1.0 - finite_or(numbers.get(1), 0.0))
}

/// One primitive element of a mesh, to be made into a part.
pub(super) struct Faces<'a, 'b> {
    pub(super) mesh: &'a Element,
    pub(super) element: &'a Element,
    pub(super) kind: Primitive,
    pub(super) name: &'b str,
    /// The `set` of the texture coordinates that the material's texture reads. They become the vertices' first.
    pub(super) uv_set: Option<&'b str>,
}

impl<'a> Faces<'a, '_> {
    pub(super) fn read(&self, document: &Document<'a>, triangulator: &mut Triangulator<'_>) -> Result<WeldedPart> {
        let Self { mesh, element, kind, name, uv_set } = *self;
        document.spend_on_reading(element)?;
        let mut layout = Layout::read(document, mesh, element)?;
        if let Some(index) = layout.uv_sets.iter().position(|input| input.set.is_some() && input.set == uv_set) {
            layout.uv_sets[..=index].rotate_right(1);
        }
        let has_lines = matches!(kind, Primitive::Lines | Primitive::LineStrips);
        let mut welder = Welder::new(name, if has_lines { Topology::Lines } else { Topology::Triangles });
        let mut add = |face: &[Corner]| {
            welder.add_face(face, triangulator, &document.budget).map_err(|error| error.at(Place::Line(element.line)))
        };
        let corners_in = |list: &Element| -> Result<Vec<Corner>> {
            let indices = indices(list)?;
            if indices.len() % layout.stride != 0 {
                let (count, stride) = (indices.len(), layout.stride);
                return Err(list.error(format!("<{}> has {count} indices, but a corner takes {stride}", list.name)));
            }
            indices.chunks(layout.stride).map(|corner| layout.corner(corner, document.space, list)).collect()
        };
        for list in element.all("p") {
            let corners = corners_in(list)?;
            match kind {
                Primitive::Triangles | Primitive::Lines => {
                    let size = if has_lines { 2 } else { 3 };
                    if corners.len() % size != 0 {
                        return Err(
                            list.error(format!("<p> has {} corners, but each face takes {size}", corners.len()))
                        );
                    }
                    corners.chunks(size).try_for_each(&mut add)?;
                }
                Primitive::Polygons => add(&corners)?,
                Primitive::LineStrips => corners.windows(2).try_for_each(&mut add)?,
                Primitive::TriangleFans => {
                    corners.windows(2).skip(1).try_for_each(|edge| add(&[corners[0], edge[0], edge[1]]))?;
                }
                Primitive::TriangleStrips => {
                    for (index, three) in corners.windows(3).enumerate() {
                        let odd = index % 2;
                        add(&[three[odd], three[1 - odd], three[2]])?;
                    }
                }
                Primitive::Polylist if corners.is_empty() => {}
                Primitive::Polylist => {
                    let counts = element.child("vcount").ok_or_else(|| element.error("<polylist> has no <vcount>"))?;
                    document.spend_on_reading(counts)?;
                    let mut rest = &corners[..];
                    for count in indices(counts)? {
                        let too_few = || list.error("<p> has fewer corners than <vcount> adds up to");
                        add(rest.split_off(..count as usize).ok_or_else(too_few)?)?;
                    }
                }
            }
        }
        for polygon in element.all("ph") {
            let Some(outline) = polygon.child("p") else { continue };
            let holes = polygon.all("h").map(corners_in).collect::<Result<Vec<_>>>()?;
            add(&bridge_holes(document, corners_in(outline)?, holes, polygon)?)?;
        }
        Ok(welder.finish())
    }
}

/// Joins each hole to the outline by a cut between their nearest corners, which makes one polygon of them all.
fn bridge_holes(
    document: &Document<'_>,
    mut outline: Vec<Corner>,
    holes: Vec<Vec<Corner>>,
    polygon: &Element,
) -> Result<Vec<Corner>> {
    let vector_area = |corners: &[Corner]| -> Vec3 {
        let from_first = |corner: &Corner| corner.vertex.position - corners[0].vertex.position;
        corners.windows(2).map(|edge| from_first(&edge[0]).cross(from_first(&edge[1]))).sum()
    };
    let normal = vector_area(&outline);
    for mut hole in holes {
        document.spend::<u8>(outline.len().saturating_mul(hole.len() + size_of::<Corner>()), polygon)?;
        if vector_area(&hole).dot(normal) > 0.0 {
            hole.reverse();
        }
        let length = |&(from, to): &(usize, usize)| outline[from].vertex.position.distance2(hole[to].vertex.position);
        let cuts = (0..outline.len()).flat_map(|from| (0..hole.len()).map(move |to| (from, to)));
        let Some((from, to)) = cuts.min_by(|a, b| length(a).total_cmp(&length(b))) else { continue };
        hole.rotate_left(to);
        hole.push(hole[0]);
        hole.insert(0, outline[from]);
        outline.splice(from..from, hole);
    }
    Ok(outline)
}
