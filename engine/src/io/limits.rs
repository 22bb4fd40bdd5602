//! The most that the engine accepts from a file.

use crate::base::{Error, ErrorKind, Result};

/// Sizes past which input is refused before memory is set aside for it.
/// Change them with [`FileSystem::set_limits`](super::FileSystem::set_limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one file: 1 GiB.
    pub file_bytes: u64,
    /// Bytes that a file comes to by compression, or by referring to the same data many times: 256 MiB.
    pub unpacked_bytes: u64,
    /// Levels of nesting in XML, a property list, or Creator's properties, prefabs and settings: 128. Each takes stack.
    /// An `.irr` file may have any number, and JSON always 127.
    pub nesting: u16,
    /// Pixels along a side of a picture: 16,384.
    pub image_side: u32,
    /// Bytes in a decoded picture, at four a pixel or as many as its file has: 512 MiB.
    pub image_bytes: u64,
    /// Triangles in all the shapes that a file describes by numbers, such as a sphere's rows and columns, and two
    /// for each particle that lives or is born in one frame: 4,194,304.
    pub generated_triangles: u64,
    /// Nodes that one Creator scene or prefab comes to, with the prefabs inside it: 1,048,576.
    pub nodes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 1 << 30,
            unpacked_bytes: 1 << 28,
            nesting: 128,
            image_side: 16_384,
            image_bytes: 1 << 29,
            generated_triangles: 1 << 22,
            nodes: 1 << 20,
        }
    }
}

impl Limits {
    pub(crate) fn check_file_bytes(&self, bytes: u64) -> Result<()> {
        check(bytes, "bytes", self.file_bytes, "file_bytes")
    }

    pub(crate) fn check_unpacked_bytes(&self, bytes: u64) -> Result<()> {
        check(bytes, "unpacked bytes", self.unpacked_bytes, "unpacked_bytes")
    }

    pub(crate) fn check_nesting(&self, depth: usize) -> Result<()> {
        check(depth as u64, "levels of nesting", self.nesting.into(), "nesting")
    }

    pub(crate) fn check_image_size(&self, (width, height): (u32, u32)) -> Result<()> {
        check(width.max(height).into(), "pixels along a side", self.image_side.into(), "image_side")?;
        self.check_image_bytes((u64::from(width) * u64::from(height)).saturating_mul(4))
    }

    pub(crate) fn check_image_bytes(&self, bytes: u64) -> Result<()> {
        check(bytes, "bytes of pixels", self.image_bytes, "image_bytes")
    }

    pub(crate) fn check_nodes(&self, nodes: usize) -> Result<()> {
        check(nodes as u64, "nodes", self.nodes, "nodes")
    }

    pub(crate) fn check_generated_triangles(&self, triangles: u64) -> Result<()> {
        check(triangles, "triangles", self.generated_triangles, "generated_triangles")
    }
}

fn check(amount: u64, unit: &str, limit: u64, field: &str) -> Result<()> {
    if amount <= limit {
        return Ok(());
    }
    Err(Error::new(ErrorKind::LimitExceeded, format!("{amount} {unit} are more than the {limit} of Limits::{field}")))
}
