//! Drawing into render targets, full-screen draws, and post effects.

use cgmath::{SquareMatrix, Zero};
use scopeguard::ScopeGuard;

use super::state::{Phase, Renderer, Screen};
use crate::base::{Affine, Color, Error, ErrorKind, Handle, Mat4, Result, Vec3};
use crate::graphics::{
    Culling, DepthTest, Fog, Geometry, Material, Shader, Texture, TextureOrigin, Vertex, View, Wrap,
};
use crate::render::batch::{Batch, BatchData, InstanceArrays, InstanceMask, PassContext, PassTarget};
use crate::render::submit::{NewTexture, TextureContents};

impl Renderer {
    /// Sends everything that the user's `draw` draws into a framebuffer, and copies that to `target` if `draw`
    /// succeeds.
    pub(crate) fn draw_into(
        &self,
        target: &Texture,
        background: Color,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.ensure_open()?;
        self.ensure_owns(target)?;
        if !target.is_render_target() {
            return Err(Error::new(ErrorKind::InvalidCall, "this texture is no render target").in_file(target.name()));
        }
        self.with_frame_suspended(target.size(), || {
            self.with_submitter(|submitter| submitter.targets.push_framebuffer(target.size().into(), background))?;
            let pop = |destination| self.with_submitter(|submitter| submitter.targets.pop_framebuffer(destination));
            let pop_on_panic = scopeguard::guard((), |()| _ = pop(None));
            let drawn = draw().and_then(|()| self.flush_lines());
            ScopeGuard::into_inner(pop_on_panic);
            let popped = pop(if drawn.is_ok() { Some(target) } else { None });
            target.note_change();
            drawn.and(popped)
        })
    }

    /// Runs `work` with a screen of `size` and no queued lines, and then restores the frame, even after a panic. What
    /// `work` draws is never discarded, since a render target may be shown long after.
    fn with_frame_suspended(&self, size: (u32, u32), work: impl FnOnce() -> Result<()>) -> Result<()> {
        let phase = self.phase.replace(Phase::InRenderTarget);
        let screen = self.screen.replace(Screen { size, viewport: None, discards_frames: false });
        let lines = self.lines.take();
        scopeguard::defer! {
            if self.phase.get() != Phase::Closed {
                self.phase.set(phase);
            }
            self.screen.set(screen);
            self.lines.replace(lines);
        }
        let outcome = work();
        self.ensure_open().and(outcome)
    }

    /// Copies the viewport into a texture, and draws that over the viewport with `shader`.
    pub(crate) fn apply_post_effect(&self, shader: &Handle<Shader>) -> Result<()> {
        self.ensure_in_frame()?;
        self.flush_lines()?;
        let viewport = self.viewport();
        let size = (viewport.width.max(1), viewport.height.max(1));
        let source = match self.post_effect_source.take() {
            Some(kept) if kept.size() == size => kept,
            _ => self.create_texture(NewTexture {
                name: "post effect source",
                contents: TextureContents::RenderTarget { size },
                origin: TextureOrigin::Pixels,
            })?,
        };
        self.submit(|submitter| submitter.targets.copy_to_texture(viewport, &source))?;
        let material = Material::unlit().with_texture(&source).with_wrap(Wrap::Clamp).with_shader(shader);
        self.post_effect_source.replace(Some(source));
        self.draw_full_screen(&material)
    }

    /// Covers the viewport with `material`, unlit and with no depth test.
    pub(crate) fn draw_full_screen(&self, material: &Material) -> Result<()> {
        self.ensure_in_frame()?;
        self.flush_lines()?;
        let quad = self.full_screen_quad.borrow_mut().get_or_insert_with(clip_space_quad).grab();
        let material = Material {
            lighting: false,
            fog: false,
            culling: Culling::None,
            depth_test: DepthTest::Off,
            ..material.clone()
        };
        let context = PassContext {
            view: &View::new(Vec3::zero(), Vec3::unit_z(), Vec3::unit_y(), Mat4::identity(), self.viewport()),
            ambient: Color::BLACK,
            environment: None,
            fog: Fog::default(),
            lights: &[],
            clusters: None,
            target: PassTarget::Color { shadows: &[] },
        };
        let batch = Batch {
            geometry: &quad,
            material: &material,
            arrays: InstanceArrays { transforms: &[Affine::IDENTITY], tints: &[] },
            masks: &[InstanceMask::new(0, 1)],
            blended: material.is_blended(),
            joint_matrices: &[],
            data: BatchData::None,
        };
        self.draw_batch(&context, batch)
    }
}

/// A quad that covers clip space, with the texture's top left corner at the top left.
fn clip_space_quad() -> Handle<Geometry> {
    let vertex = |[u, v]: [f32; 2]| Vertex::new([2.0 * u - 1.0, 1.0 - 2.0 * v]).with_uv([u, v]);
    let vertices = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(vertex);
    Geometry::from_valid(vertices.into(), vec![0, 1, 2, 0, 2, 3])
}
