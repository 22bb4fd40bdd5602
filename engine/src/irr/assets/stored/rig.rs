//! The binary layout of a stored mesh's rig: joints, bindings, animations, influences and morph targets. Indices are
//! not checked here, but when the mesh is built.

use super::binary::{BinaryWriter, read_floats, read_index, read_list, read_text};
use crate::base::{Mat4, Quat, Result, Vec3};
use crate::io::Reader;
use crate::mesh::{
    Binding, Influence, Interpolation, JointData, Keys, MeshClip, MeshPart, MorphTarget, RigData, Track,
};

pub(super) fn write(writer: &mut BinaryWriter, rig: &RigData, parts: &[MeshPart]) {
    let RigData { joints, bindings, morph_weights, animations, clips, frames_per_second } = rig;
    writer.list(joints, |writer, JointData { name, parent, rest }| {
        writer.text(name);
        writer.list(*parent, BinaryWriter::index);
        write_matrix(writer, rest);
    });
    writer.list(bindings, |writer, Binding { joint, inverse_bind }| {
        writer.index(*joint);
        write_matrix(writer, inverse_bind);
    });
    write_floats(writer, morph_weights);
    writer.list(animations, |writer, tracks| writer.list(tracks, write_track));
    writer.list(clips, |writer, MeshClip { name, animation, first_frame, last_frame }| {
        writer.text(name);
        writer.index(*animation);
        writer.floats(&[*first_frame, *last_frame]);
    });
    writer.floats(&[*frames_per_second]);
    for part in parts {
        writer.list(&part.influences, |writer, &Influence { vertex, binding, weight }| {
            writer.u32(vertex);
            writer.u32(binding);
            writer.floats(&[weight]);
        });
        writer.list(&part.morph_targets, |writer, MorphTarget { weight, positions, normals, tangents }| {
            writer.index(*weight);
            write_vectors(writer, positions);
            write_vectors(writer, normals);
            write_vectors(writer, tangents);
        });
    }
}

/// Reads a rig, and fills in the influences and morph targets of `parts`.
pub(super) fn read(reader: &mut Reader<'_>, parts: &mut [MeshPart]) -> Result<RigData> {
    let rig = RigData {
        joints: read_list(reader, |reader| {
            Ok(JointData::new(read_text(reader)?, read_list(reader, read_index)?.pop(), read_matrix(reader)?))
        })?,
        bindings: read_list(reader, |reader| Ok(Binding::new(read_index(reader)?, read_matrix(reader)?)))?,
        morph_weights: read_list(reader, Reader::f32)?,
        animations: read_list(reader, |reader| read_list(reader, read_track))?,
        clips: read_list(reader, |reader| {
            Ok(MeshClip::new(read_text(reader)?, read_index(reader)?, reader.f32()?, reader.f32()?))
        })?,
        frames_per_second: reader.f32()?,
    };
    for part in parts {
        part.influences = read_list(reader, |reader| Ok(Influence::new(reader.u32()?, reader.u32()?, reader.f32()?)))?;
        part.morph_targets = read_list(reader, |reader| {
            Ok(MorphTarget {
                weight: read_index(reader)?,
                positions: read_list(reader, Reader::vec3)?,
                normals: read_list(reader, Reader::vec3)?,
                tangents: read_list(reader, Reader::vec3)?,
            })
        })?;
    }
    Ok(rig)
}

fn write_track(writer: &mut BinaryWriter, Track { frames, keys, interpolation }: &Track) {
    write_floats(writer, frames);
    let (channel, target) = match *keys {
        Keys::Position(joint, _) => (0, joint),
        Keys::Rotation(joint, _) => (1, joint),
        Keys::Scale(joint, _) => (2, joint),
        Keys::Weight(weight, _) => (3, weight),
        Keys::Shapes(first_weight) => (4, first_weight),
    };
    writer.u32(channel);
    writer.index(target);
    match keys {
        Keys::Position(_, values) | Keys::Scale(_, values) => write_vectors(writer, values),
        Keys::Rotation(_, values) => writer.list(values, |writer, &Quat { v, s }| writer.floats(&[s, v.x, v.y, v.z])),
        Keys::Weight(_, values) => write_floats(writer, values),
        Keys::Shapes(_) => {}
    }
    writer.u32(match interpolation {
        Interpolation::Linear => 0,
        Interpolation::Step => 1,
        Interpolation::CubicSpline => 2,
    });
}

fn read_track(reader: &mut Reader<'_>) -> Result<Track> {
    let frames = read_list(reader, Reader::f32)?;
    let read_rotation = |reader: &mut Reader<'_>| Ok(Quat::from_sv(reader.f32()?, reader.vec3()?));
    let keys = match (reader.u32()?, read_index(reader)?) {
        (0, joint) => Keys::Position(joint, read_list(reader, Reader::vec3)?),
        (1, joint) => Keys::Rotation(joint, read_list(reader, read_rotation)?),
        (2, joint) => Keys::Scale(joint, read_list(reader, Reader::vec3)?),
        (3, weight) => Keys::Weight(weight, read_list(reader, Reader::f32)?),
        (4, first_weight) => Keys::Shapes(first_weight),
        (other, _) => return Err(reader.error(format!("{other} is no sort of track"))),
    };
    let interpolation = match reader.u32()? {
        0 => Interpolation::Linear,
        1 => Interpolation::Step,
        2 => Interpolation::CubicSpline,
        other => return Err(reader.error(format!("{other} is no sort of interpolation"))),
    };
    Ok(Track::new(frames, keys, interpolation))
}

fn write_floats(writer: &mut BinaryWriter, numbers: &[f32]) {
    writer.index(numbers.len());
    writer.floats(numbers);
}

fn write_vectors(writer: &mut BinaryWriter, vectors: &[Vec3]) {
    writer.list(vectors, |writer, vector| writer.floats(&[vector.x, vector.y, vector.z]));
}

fn write_matrix(writer: &mut BinaryWriter, matrix: &Mat4) {
    writer.floats(AsRef::<[f32; 16]>::as_ref(matrix));
}

fn read_matrix(reader: &mut Reader<'_>) -> Result<Mat4> {
    let mut column = || read_floats::<4>(reader).map(Into::into);
    Ok(Mat4::from_cols(column()?, column()?, column()?, column()?))
}
