//! Resource limits, which keep a damaged or hostile file from exhausting memory or the stack.

use crate::base::{Error, ErrorKind, Result};

/// Limits on the size of input. A file that passes one is rejected before memory is allocated for it. Change them with
/// [`FileSystem::set_limits`](super::FileSystem::set_limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one file in bytes. The default is 1 GiB.
    pub file_bytes: u64,
    /// The bytes that a file expands to, by decompression or by referring to the same data many times. The default is
    /// 256 MiB.
    pub unpacked_bytes: u64,
    /// The nesting depth of XML, a property list, or Creator's properties, prefabs and settings. Each level takes stack
    /// space. The default is 128. An `.irr` file may have any depth, and JSON is always limited to 127.
    pub nesting: u16,
    /// The width or height of an image in pixels. The default is 16,384.
    pub image_side: u32,
    /// The size of a decoded image, at four bytes a pixel or as many as its format has. The default is 512 MiB.
    pub image_bytes: u64,
    /// The triangles in all the procedural shapes of a file, such as a sphere given by its rows and columns. Each
    /// particle that is alive, or is spawned in one frame, counts as two. The default is 4,194,304.
    pub generated_triangles: u64,
    /// The nodes in one model with its instances, in all the models of an `.irr` file, or in one Creator scene or
    /// prefab with its nested prefabs. The default is 1,048,576.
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
