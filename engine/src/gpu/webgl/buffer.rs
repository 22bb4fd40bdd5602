//! Buffers, and the edges of an index buffer's triangles.

use web_sys::{WebGl2RenderingContext as Gl, WebGlBuffer};

use super::context::Object;
use crate::base::Result;
use crate::gpu::buffer::{BufferDesc, BufferKind, Filling, IndexFormat};
use crate::gpu::rules::require;

pub(super) struct Buffer {
    pub(super) object: Object<WebGlBuffer>,
    pub(super) kind: BufferKind,
    filling: Filling,
    /// In elements.
    len: usize,
    /// The indices of lines along the triangles' edges. Made by the first wireframe draw after a write.
    edges: Option<Box<Buffer>>,
}

impl Buffer {
    pub(super) fn new(gl: &Gl, desc: &BufferDesc<'_>) -> Result<Self> {
        let Some(data) = desc.contents else { return Self::empty(gl, desc.kind, Filling::Stream, 0) };
        let buffer = Self::empty(gl, desc.kind, Filling::AtCreation, desc.kind.count_elements(data)?)?;
        gl.buffer_data_with_u8_array(buffer.bind(gl), data, Gl::STATIC_DRAW);
        Ok(buffer)
    }

    pub(super) fn blank(gl: &Gl, kind: BufferKind, len: usize) -> Result<Self> {
        let buffer = Self::empty(gl, kind, Filling::InRanges, len)?;
        gl.buffer_data_with_f64(buffer.bind(gl), len as f64 * kind.stride() as f64, Gl::STATIC_DRAW);
        Ok(buffer)
    }

    fn empty(gl: &Gl, kind: BufferKind, filling: Filling, len: usize) -> Result<Self> {
        kind.check()?;
        Ok(Self { object: Object::new(gl, gl.create_buffer(), Gl::delete_buffer)?, kind, filling, len, edges: None })
    }

    /// Binds the buffer, and returns the target.
    pub(super) fn bind(&self, gl: &Gl) -> u32 {
        let target = match self.kind {
            BufferKind::Vertex(_) => Gl::ARRAY_BUFFER,
            BufferKind::Index(_) => Gl::ELEMENT_ARRAY_BUFFER,
            BufferKind::Uniform => Gl::UNIFORM_BUFFER,
        };
        gl.bind_buffer(target, Some(&self.object));
        target
    }

    pub(super) fn write(&mut self, gl: &Gl, data: &[u8]) -> Result<()> {
        require(self.filling == Filling::Stream, "only a stream buffer can be written")?;
        self.len = self.kind.count_elements(data)?;
        self.edges = None;
        gl.buffer_data_with_u8_array(self.bind(gl), data, Gl::STREAM_DRAW);
        Ok(())
    }

    pub(super) fn write_range(&mut self, gl: &Gl, start: usize, data: &[u8]) -> Result<()> {
        self.kind.check_range(self.filling, self.len, start, data)?;
        self.edges = None;
        gl.buffer_sub_data_with_f64_and_u8_array(self.bind(gl), (start * self.kind.stride()) as f64, data);
        Ok(())
    }

    pub(super) fn ensure_holds(&self, elements: usize) -> Result<()> {
        require(elements <= self.len, "a buffer must hold every element that a draw reads")
    }

    /// This index buffer as lines, with six indices for each triangle's three.
    pub(super) fn edges(&mut self, gl: &Gl) -> Result<&Self> {
        let edges = match self.edges.take() {
            Some(edges) => edges,
            None => {
                let mut indices = vec![0; self.len * self.kind.stride()];
                gl.get_buffer_sub_data_with_i32_and_u8_array(self.bind(gl), 0, &mut indices);
                Box::new(Self::edges_of(gl, self.kind, &indices)?)
            }
        };
        Ok(self.edges.insert(edges))
    }

    /// The edges of a draw that has no indices.
    pub(super) fn edges_of_list(gl: &Gl, vertex_count: usize) -> Result<Self> {
        let indices: Vec<u32> = (0..vertex_count as u32).collect();
        Self::edges_of(gl, BufferKind::Index(IndexFormat::U32), bytemuck::cast_slice(&indices))
    }

    fn edges_of(gl: &Gl, kind: BufferKind, indices: &[u8]) -> Result<Self> {
        let size = kind.stride();
        let mut lines = Vec::with_capacity(2 * indices.len());
        for triangle in indices.chunks_exact(3 * size) {
            for corner in [0, 1, 1, 2, 2, 0] {
                lines.extend_from_slice(&triangle[corner * size..][..size]);
            }
        }
        Self::new(gl, &BufferDesc { kind, contents: Some(&lines) })
    }
}
