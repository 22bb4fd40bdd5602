//! Drawing into textures, and over the whole picture.

use std::cell::RefCell;

use cgmath::SquareMatrix;

use super::pass::{Environment, Purpose};
use super::{
    Batch, Culling, DepthTest, Fog, Geometry, Material, Members, Placements, Shader, Texture, Vertex, VideoDriver,
    View, Wrap,
};
use crate::base::{Affine, Color, Error, ErrorKind, Handle, Mat4, Result, Vec3};

/// Kept from frame to frame.
#[derive(Default)]
pub(super) struct FullScreen {
    quad: RefCell<Option<Handle<Geometry>>>,
    copy: RefCell<Option<Handle<Texture>>>,
}

impl FullScreen {
    pub(super) fn clear(&self) {
        self.quad.take();
        self.copy.take();
    }
}

impl VideoDriver {
    /// Makes a clear texture that can be [drawn into](Self::draw_into). It has no mipmaps, and no cache holds it.
    ///
    /// # Errors
    /// It is empty or too large, or the device is closed.
    #[doc(alias = "addRenderTargetTexture")]
    pub fn add_render_target(&self, name: &str, width: u32, height: u32) -> Result<Handle<Texture>> {
        self.make_texture(name, (width, height), None).map_err(|error| error.in_file(name))
    }

    /// Clears `target` to `background`, which may be clear, and has all that `draw` draws go into it. Meanwhile that is
    /// the screen, for viewports and cameras. The texture changes only at the end, so it may show itself.
    /// This works inside a frame or between two.
    ///
    /// # Errors
    /// The texture is no render target of this device's, or `draw` fails.
    #[doc(alias = "setRenderTarget")]
    pub fn draw_into(
        &self,
        target: &Handle<Texture>,
        background: Color,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.ensure_open().and(self.ensure_own(target))?;
        if !target.is_render_target {
            return Err(Error::new(ErrorKind::InvalidCall, "this texture is no render target").in_file(target.name()));
        }
        self.as_other_frame(target.size(), || {
            self.render(|renderer| renderer.begin_aside(target.size(), background))?;
            let drawn = draw().and_then(|()| self.flush_lines());
            let ended =
                self.render(|renderer| renderer.end_aside(target.gpu.get().as_deref().filter(|_| drawn.is_ok())));
            drawn.and(ended)
        })
    }

    /// Draws the viewport again through a fragment shader, whose `u_texture` is the picture so far.
    ///
    /// # Errors
    /// As for [`draw_full_screen`](Self::draw_full_screen).
    pub fn apply_post_effect(&self, shader: &Handle<Shader>) -> Result<()> {
        self.ensure_in_frame()?;
        self.flush_lines()?;
        let viewport = self.viewport();
        let size = (viewport.width.max(1), viewport.height.max(1));
        let kept = self.full_screen.copy.take().filter(|copy| copy.size() == size);
        let copy = kept.map_or_else(|| self.add_render_target("the picture", size.0, size.1), Ok)?;
        self.render(|renderer| copy.gpu.get().map_or(Ok(()), |texture| renderer.copy_picture(viewport, &texture)))?;
        let material = Material::unlit().with_texture(&copy).with_wrap(Wrap::Clamp).with_shader(shader);
        self.full_screen.copy.replace(Some(copy));
        self.draw_full_screen(&material)
    }

    /// Covers the viewport with a material, whose texture's top left corner is the viewport's.
    ///
    /// # Errors
    /// No frame was begun, the material holds something of another device's, or a shader's callback fails.
    pub fn draw_full_screen(&self, material: &Material) -> Result<()> {
        self.ensure_in_frame()?;
        self.flush_lines()?;
        let corner = |[u, v]: [f32; 2]| Vertex::new([2.0 * u - 1.0, 1.0 - 2.0 * v]).with_uv([u, v]);
        let make = || {
            Geometry::from_valid(
                [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner).into(),
                vec![0, 1, 2, 0, 2, 3],
            )
        };
        let quad = self.full_screen.quad.borrow_mut().get_or_insert_with(make).grab();
        let view = View::new([0.0; 3].into(), Vec3::unit_z(), Vec3::unit_y(), Mat4::identity(), self.viewport());
        let material = Material {
            lighting: false,
            fog: false,
            culling: Culling::None,
            depth_test: DepthTest::Off,
            ..material.clone()
        };
        let (placements, blended) = (Placements { transforms: &[Affine::IDENTITY], tints: &[] }, material.is_blended());
        let environment = Environment {
            view: &view,
            ambient: Color::BLACK,
            fog: Fog::default(),
            lights: &[],
            purpose: Purpose::Picture(&[]),
        };
        self.draw_batch(
            &environment,
            Batch {
                geometry: &quad,
                material: &material,
                placements,
                members: &[Members::new(0, 1)],
                blended,
                palette: &[],
            },
        )
    }
}
