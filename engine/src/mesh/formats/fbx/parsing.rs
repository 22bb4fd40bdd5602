//! Runs ufbx on a file's bytes, within the limits. It is given no way to open another file.

use ufbx::{AllocatorOpts, CoordinateAxes, ErrorType, LoadOpts, ProgressCb, SceneRoot, SpaceConversion};

use super::lengths;
use crate::base::{Error, ErrorKind, Place, Result};
use crate::io::{File, Limits, LineCounter};

const BINARY_SIGNATURE: &[u8] = b"Kaydara FBX Binary";

/// Some of ufbx's work on a node takes time in proportion to the node's depth.
const MAX_NODE_DEPTH: u32 = 1024;

/// The memory that ufbx may use for each byte of the file, besides `Limits::unpacked_bytes`.
pub(super) const FREE_BYTES_PER_FILE_BYTE: usize = 64;

pub(super) fn parse(file: &File, limits: Limits) -> Result<SceneRoot> {
    let is_binary = file.bytes().starts_with(BINARY_SIGNATURE);
    let text = (!is_binary).then(|| file.text());
    let bytes = text.as_deref().map_or(file.bytes(), str::as_bytes);
    match &text {
        Some(text) => lengths::check_text(text)?,
        None => lengths::check_binary(bytes, limits)?,
    }
    ufbx::load_memory(bytes, options(bytes, limits)).map_err(|error| {
        let error = error_of(&error, limits);
        let offset = offset_of_failure(bytes, limits);
        error.at(text
            .as_deref()
            .map_or(Place::Offset(offset), |text| Place::Line(LineCounter::new(text).line_at(offset))))
    })
}

/// An allocator for work on a file of `file_bytes`.
pub(super) fn allocator(file_bytes: usize, limits: Limits) -> AllocatorOpts {
    let unpacked = usize::try_from(limits.unpacked_bytes).unwrap_or(usize::MAX);
    // To ufbx, 0 means no limit.
    let memory_limit = unpacked.saturating_add(file_bytes.saturating_mul(FREE_BYTES_PER_FILE_BYTE)).max(1);
    AllocatorOpts { memory_limit, ..AllocatorOpts::default() }
}

fn options<'a>(bytes: &[u8], limits: Limits) -> LoadOpts<'a> {
    // Blender writes metres and scales its root nodes by 100, where other tools write centimetres. Each is converted
    // in the way that leaves its nodes with a scale of 1.
    let header = &bytes[..bytes.len().min(4096)];
    let is_from_blender = memchr::memmem::find(header, b"Blender (stable FBX IO)").is_some();
    LoadOpts {
        temp_allocator: allocator(bytes.len(), limits),
        result_allocator: allocator(bytes.len(), limits),
        file_format: ufbx::FileFormat::Fbx,
        load_external_files: false,
        node_depth_limit: MAX_NODE_DEPTH,
        clean_skin_weights: true,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        space_conversion: if is_from_blender {
            SpaceConversion::AdjustTransforms
        } else {
            SpaceConversion::ModifyGeometry
        },
        // This applies only to a file whose own axes are left-handed.
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_light_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..LoadOpts::default()
    }
}

pub(super) fn error_of(error: &ufbx::Error, limits: Limits) -> Error {
    let (kind, cause) = match error.type_ {
        ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => {
            let limit = limits.unpacked_bytes;
            (ErrorKind::LimitExceeded, format!("it unpacks to more than the {limit} bytes of Limits::unpacked_bytes"))
        }
        ErrorType::NodeDepthLimit => {
            (ErrorKind::LimitExceeded, format!("its nodes are nested more than {MAX_NODE_DEPTH} deep"))
        }
        ErrorType::UnsupportedVersion => (ErrorKind::Unsupported, "this version of FBX is not read".to_owned()),
        ErrorType::EmptyFile | ErrorType::TruncatedFile => (ErrorKind::Malformed, "the file ends early".to_owned()),
        ErrorType::UnrecognizedFileFormat => (ErrorKind::Malformed, "this is not an FBX file".to_owned()),
        ErrorType::Unknown => (ErrorKind::Malformed, "the FBX data is damaged, here or before".to_owned()),
        _ => (ErrorKind::Malformed, format!("the FBX data is damaged: {}", error.description)),
    };
    Error::new(kind, cause)
}

/// ufbx's errors have no place. This parses a bad file again, and notes how far its progress reports get.
fn offset_of_failure(bytes: &[u8], limits: Limits) -> u64 {
    const MAX_REPORTS: u64 = 1 << 20;
    let mut offset = 0;
    let mut note = |progress: &ufbx::Progress| {
        offset = progress.bytes_read;
        ufbx::ProgressResult::Continue
    };
    let progress_interval_hint = bytes.len() as u64 / MAX_REPORTS + 1;
    let options =
        LoadOpts { progress_cb: ProgressCb::Mut(&mut note), progress_interval_hint, ..options(bytes, limits) };
    _ = ufbx::load_memory(bytes, options);
    offset.min(bytes.len() as u64)
}
