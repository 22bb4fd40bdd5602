//! A stored mesh. Its buffers name their geometries and materials, which are assets of their own, so that meshes
//! which share some still do when they are loaded.

use super::binary::{BinaryWriter, decode_data, read_floats, read_list, read_text};
use super::{AssetType, Sharing, address_of, in_asset, model_mesh, rig};
use crate::base::{Color, Finite, Handle, Result, vec2, vec3};
use crate::io::Reader;
use crate::irr::assets::load_context::LoadContext;
use crate::irr::assets::material::reading::read_material;
use crate::irr::assets::material::writing::write_material;
use crate::irr::assets::save_context::SaveContext;
use crate::irr::format::attributes::Attributes;
use crate::mesh::{Marker, Mesh, MeshBuffer, MeshData, MeshPart, TexturesByName};
use crate::video::{Geometry, Material, Topology, Vertex};

const TOPOLOGIES: [(&str, Topology); 3] =
    [("Triangles", Topology::Triangles), ("Lines", Topology::Lines), ("Points", Topology::Points)];

struct BufferNames {
    name: String,
    material_name: Option<String>,
}

pub(crate) fn save_mesh(context: &SaveContext<'_>, mesh: &Handle<Mesh>) -> Result<String> {
    context.stored.name_of(mesh, || {
        if let Some(name) = model_mesh::save_reference(context, mesh) {
            return Ok(name);
        }
        // A rigged mesh is stored in its bind pose, from which loading derives the rest pose again.
        let parts = mesh.rig().map(|rig| rig.parts.iter().map(|part| part.to_part(&rig.data)).collect::<Vec<_>>());
        let mut attributes = Attributes::new();
        for (index, buffer) in mesh.buffers().iter().enumerate() {
            let geometry = match parts.as_ref().and_then(|parts| parts.get(index)) {
                Some(part) => {
                    context
                        .charge(|budget| budget.add_unpacked_bytes(geometry_bytes(&part.vertices, &part.indices)))?;
                    save_geometry(context, part.topology, &part.vertices, &part.indices)?
                }
                None => {
                    let geometry = buffer.geometry();
                    context.stored.name_of(geometry, || {
                        save_geometry(context, geometry.topology(), geometry.vertices(), geometry.primitive_indices())
                    })?
                }
            };
            let material = save_material(context, buffer.material())?;
            attributes.append(&format!("Geometry{}", index + 1), geometry);
            attributes.append(&format!("Material{}", index + 1), material);
        }
        let mut writer = BinaryWriter::default();
        writer.list(mesh.buffers(), |writer, buffer| {
            writer.text(buffer.name());
            writer.list(buffer.material_name(), BinaryWriter::text);
        });
        writer.list(mesh.material_names(), |writer, name| writer.text(name));
        writer.list(mesh.markers(), write_marker);
        writer.list(mesh.rig().zip(parts), |writer, (mesh_rig, parts)| {
            rig::write(writer, &mesh_rig.data.to_rig_data(), &parts)
        });
        writer.store(context, AssetType::Mesh, attributes)
    })
}

pub(crate) fn load_mesh(context: &LoadContext<'_>, asset: &Attributes) -> Result<Handle<Mesh>> {
    if let Some(mesh) = model_mesh::load_reference(context, asset)? {
        return Ok(mesh);
    }
    let geometries = asset.numbered::<String>("Geometry")?;
    let mut geometries = geometries.iter().map(|name| load_geometry(context, name)).collect::<Result<Vec<_>>>()?;
    let materials = asset.numbered::<String>("Material")?;
    let materials = materials.iter().map(|name| load_material(context, name)).collect::<Result<Vec<_>>>()?;
    in_asset(asset, || {
        let bytes = decode_data(context, asset)?;
        let reader = &mut Reader::new(&bytes);
        let names = read_list(reader, |reader| {
            Ok(BufferNames { name: read_text(reader)?, material_name: read_list(reader, read_text)?.pop() })
        })?;
        if names.len() != geometries.len() || names.len() != materials.len() {
            return Err(reader.error(format!("it needs a geometry and a material for each of {} buffers", names.len())));
        }
        let material_names = read_list(reader, read_text)?;
        let markers = read_list(reader, read_marker)?;
        let rigged = if reader.u32()? == 0 { None } else { Some(load_rigged(context, reader, &geometries)?) };
        if let Some(rigged) = &rigged {
            geometries = rigged.buffers().iter().map(|buffer| buffer.geometry().grab()).collect();
        }
        let buffers = geometries.iter().zip(materials).zip(names).map(|((geometry, material), names)| {
            MeshBuffer::new(geometry, material).with_names(names.name, names.material_name)
        });
        Ok(Mesh::from_stored(buffers.collect(), material_names, markers, rigged.as_deref()))
    })
}

/// Reads a rig from `reader`, and builds a mesh without materials from it and the `bind_pose` geometries.
fn load_rigged(
    context: &LoadContext<'_>,
    reader: &mut Reader<'_>,
    bind_pose: &[Handle<Geometry>],
) -> Result<Handle<Mesh>> {
    let mut data = MeshData::default();
    for geometry in bind_pose {
        context.budget.add_unpacked_bytes(geometry_bytes(geometry.vertices(), geometry.primitive_indices()))?;
        let part = MeshPart::new(geometry.vertices().to_vec(), geometry.primitive_indices().to_vec());
        data.parts.push(MeshPart { topology: geometry.topology(), ..part });
    }
    data.rig = rig::read(reader, &mut data.parts)?;
    data.prepare()?.asset.into_mesh(context.file(), &TexturesByName::new())
}

/// The memory of one copy of a geometry. A rig keeps its own, which counts against the budget.
fn geometry_bytes(vertices: &[Vertex], indices: &[u32]) -> usize {
    size_of_val(vertices) + size_of_val(indices)
}

fn save_geometry(
    context: &SaveContext<'_>,
    topology: Topology,
    vertices: &[Vertex],
    indices: &[u32],
) -> Result<String> {
    if vertices.iter().any(|vertex| !vertex.position.is_all_finite()) {
        return Err(context.cannot_save("its mesh has a position that is not finite"));
    }
    let mut writer = BinaryWriter::default();
    writer.list(vertices, |writer, &Vertex { position, normal, uv, second_uv, tangent, color }| {
        writer.floats(&[position.x, position.y, position.z, normal.x, normal.y, normal.z]);
        writer.floats(&[uv.x, uv.y, second_uv.x, second_uv.y, tangent.x, tangent.y, tangent.z, tangent.w]);
        writer.floats(&color.to_array());
    });
    writer.list(indices, |writer, &index| writer.u32(index));
    let mut attributes = Attributes::new();
    if topology != Topology::Triangles {
        attributes.set_choice("Topology", &TOPOLOGIES, topology);
    }
    writer.store(context, AssetType::Geometry, attributes)
}

fn load_geometry(context: &LoadContext<'_>, name: &str) -> Result<Handle<Geometry>> {
    context.stored.geometries.get_or_load(name, || {
        let asset = context.stored.require(name, AssetType::Geometry)?;
        in_asset(asset, || {
            let bytes = decode_data(context, asset)?;
            let reader = &mut Reader::new(&bytes);
            let topology = asset.choice("Topology", &TOPOLOGIES).unwrap_or_default();
            Geometry::with_topology(topology, read_list(reader, read_vertex)?, read_list(reader, Reader::u32)?)
        })
    })
}

fn read_vertex(reader: &mut Reader<'_>) -> Result<Vertex> {
    let [x, y, z, normal_x, normal_y, normal_z, u, v, second_u, second_v] = read_floats(reader)?;
    let tangent = read_floats::<4>(reader)?.into();
    let [r, g, b, a] = read_floats(reader)?;
    Ok(Vertex {
        position: vec3(x, y, z),
        normal: vec3(normal_x, normal_y, normal_z),
        uv: vec2(u, v),
        second_uv: vec2(second_u, second_v),
        tangent,
        color: Color::rgba(r, g, b, a),
    })
}

fn save_material(context: &SaveContext<'_>, material: &Material) -> Result<String> {
    let material = write_material(context, material, None)?;
    material.ensure_readable().map_err(|cause| context.cannot_save(cause))?;
    Ok(context.stored.add(AssetType::Material, Sharing::Merge, material).name)
}

/// Stores the materials of a mesh that has just been saved, and returns their names. There are none if the mesh loads
/// with its materials anyway, which a shape or a repainted file does not.
pub(crate) fn save_mesh_materials(context: &SaveContext<'_>, mesh: &Handle<Mesh>) -> Result<Vec<String>> {
    if mesh.has_file_materials() || context.stored.has(mesh) {
        return Ok(Vec::new());
    }
    mesh.buffers().iter().map(|buffer| save_material(context, buffer.material())).collect()
}

/// `mesh` with the materials of [`save_mesh_materials`], or `mesh` itself unless `names` has one for each buffer. Equal
/// calls share a mesh, and so its BVH.
pub(crate) fn load_mesh_materials(
    context: &LoadContext<'_>,
    mesh: Handle<Mesh>,
    names: &[&str],
) -> Result<Handle<Mesh>> {
    if names.is_empty() || names.len() != mesh.buffers().len() {
        return Ok(mesh);
    }
    let key = format!("{} {names:?}", address_of(&mesh));
    let [_, repainted] = context.stored.repainted_meshes.get_or_load(&key, || {
        let materials = names.iter().map(|name| load_material(context, name)).collect::<Result<Vec<_>>>()?;
        Ok([mesh.grab(), mesh.with_buffer_materials(materials)])
    })?;
    Ok(repainted)
}

fn load_material(context: &LoadContext<'_>, name: &str) -> Result<Material> {
    context.stored.materials.get_or_load(name, || {
        let asset = context.stored.require(name, AssetType::Material)?;
        read_material(context, asset, None)
    })
}

fn write_marker(writer: &mut BinaryWriter, Marker { class_name, position, heading, properties }: &Marker) {
    writer.text(class_name);
    writer.floats(&[position.x, position.y, position.z, *heading]);
    writer.list(properties, |writer, (key, value)| {
        writer.text(key);
        writer.text(value);
    });
}

fn read_marker(reader: &mut Reader<'_>) -> Result<Marker> {
    let class_name = read_text(reader)?;
    let [x, y, z, heading] = read_floats(reader)?;
    let properties = read_list(reader, |reader| Ok((read_text(reader)?, read_text(reader)?)))?;
    Ok(Marker { class_name, position: vec3(x, y, z), heading, properties: properties.into_iter().collect() })
}
