//! The driver's calls for render targets, post effects and full-screen draws.

use super::driver::VideoDriver;
use crate::base::{Color, Handle, Result};
use crate::graphics::{Material, Shader, Texture, TextureOrigin};
use crate::render::TextureContents;

impl VideoDriver {
    /// Creates a transparent texture that can be [drawn into](Self::draw_into). It has no mipmaps, and no cache holds
    /// it.
    ///
    /// # Errors
    /// The size is empty or too large, or the device is closed.
    #[doc(alias = "addRenderTargetTexture")]
    pub fn add_render_target(&self, name: &str, width: u32, height: u32) -> Result<Handle<Texture>> {
        let contents = TextureContents::RenderTarget { size: (width, height) };
        self.create_texture_from(name, contents, TextureOrigin::Pixels).map_err(|error| error.in_file(name))
    }

    /// Clears `target` to `background`, which may be transparent, and sends everything that `draw` draws into it.
    ///
    /// While `draw` runs, viewports and cameras take the target to be the screen. The texture changes only when `draw`
    /// has returned, so a scene may show the texture that it is drawn into. This works inside a frame or between two.
    ///
    /// # Errors
    /// The texture is not a render target of this device, or `draw` fails.
    #[doc(alias = "setRenderTarget")]
    pub fn draw_into(
        &self,
        target: &Handle<Texture>,
        background: Color,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.renderer().draw_into(target, background, draw)
    }

    /// Draws the viewport again through a fragment shader, whose `u_texture` holds what has been drawn there so far.
    ///
    /// # Errors
    /// As for [`draw_full_screen`](Self::draw_full_screen).
    pub fn apply_post_effect(&self, shader: &Handle<Shader>) -> Result<()> {
        self.renderer().apply_post_effect(shader)
    }

    /// Covers the viewport with a material. The top left corner of its texture is at the viewport's top left corner.
    ///
    /// # Errors
    /// No frame was begun, the material holds something of another device's, or a shader's callback fails.
    pub fn draw_full_screen(&self, material: &Material) -> Result<()> {
        self.renderer().draw_full_screen(material)
    }
}
