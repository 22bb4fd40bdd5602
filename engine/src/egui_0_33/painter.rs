//! Uploads egui's textures, and draws its meshes on the 2D canvas.

use egui::epaint::{ClippedPrimitive, ImageDelta, Primitive};
use egui::{Color32, ImageData, TextureFilter, TextureId, TexturesDelta};
use rustc_hash::FxHashMap;

use super::translate::ScreenMapping;
use crate::base::{Color, Handle, Result, WeakHandle, vec2};
use crate::video::{Brush, Canvas, Filter, Image, Texture, Vertex2, VideoDriver};

#[derive(Default)]
pub(super) struct Painter {
    /// The textures of `TextureId::Managed`: egui's font atlas, and the images that were loaded through egui.
    managed: FxHashMap<TextureId, FilteredTexture>,
    /// The textures of `TextureId::User`, which the program owns.
    user: FxHashMap<TextureId, WeakHandle<Texture>>,
    /// Scratch space for one mesh's vertices. It is kept so that painting does not allocate.
    vertices: Vec<Vertex2>,
}

#[derive(Clone)]
struct FilteredTexture {
    texture: Handle<Texture>,
    filter: Filter,
}

impl Painter {
    pub(super) fn register_user_texture(&mut self, texture: &Handle<Texture>) -> TextureId {
        let id = TextureId::User(texture.registry_entry().index().into());
        self.user.insert(id, texture.downgrade());
        id
    }

    pub(super) fn paint(
        &mut self,
        driver: &VideoDriver,
        textures: &TexturesDelta,
        primitives: &[ClippedPrimitive],
        mapping: ScreenMapping,
    ) -> Result<()> {
        // egui sends each texture change only once, so a failed update must not skip the others.
        let updates: Vec<_> = textures.set.iter().map(|(id, delta)| self.update_texture(driver, *id, delta)).collect();
        let drawn = driver.draw_2d(|canvas| {
            for ClippedPrimitive { clip_rect, primitive } in primitives {
                if let Primitive::Mesh(mesh) = primitive {
                    self.paint_mesh(canvas, mesh, *clip_rect, mapping);
                }
            }
        });
        self.managed.retain(|id, _| !textures.free.contains(id));
        self.user.retain(|_, texture| texture.upgrade().is_some());
        updates.into_iter().chain([drawn]).collect()
    }

    /// Creates the managed texture `id`, or replaces a part of it.
    fn update_texture(&mut self, driver: &VideoDriver, id: TextureId, delta: &ImageDelta) -> Result<()> {
        let ImageData::Color(pixels) = &delta.image;
        let rgba = pixels.pixels.iter().flat_map(Color32::to_array).collect();
        let image = Image::from_rgba(pixels.width() as u32, pixels.height() as u32, rgba)?;
        let Some([x, y]) = delta.pos else {
            let is_sharp = delta.options.magnification == TextureFilter::Nearest;
            let filter = if is_sharp { Filter::Nearest } else { Filter::Bilinear };
            self.managed
                .insert(id, FilteredTexture { texture: driver.create_dynamic_texture("the GUI", &image)?, filter });
            return Ok(());
        };
        if let Some(FilteredTexture { texture, .. }) = self.managed.get(&id) {
            driver.update_texture(texture, x as u32, y as u32, &image)?;
        }
        Ok(())
    }

    /// The texture for `id`. `None` if the id is unknown, or if the program has dropped the texture.
    fn texture(&self, id: TextureId) -> Option<FilteredTexture> {
        if let Some(managed) = self.managed.get(&id) {
            return Some(managed.clone());
        }
        Some(FilteredTexture { texture: self.user.get(&id)?.upgrade()?, filter: Filter::Trilinear })
    }

    fn paint_mesh(&mut self, canvas: &mut Canvas<'_>, mesh: &egui::Mesh, clip: egui::Rect, mapping: ScreenMapping) {
        let Some(FilteredTexture { texture, filter }) = self.texture(mesh.texture_id) else { return };
        let (width, height) = texture.size();
        self.vertices.clear();
        self.vertices.extend(mesh.vertices.iter().map(|vertex| Vertex2 {
            position: mapping.to_canvas(vertex.pos),
            texel: vec2(vertex.uv.x * width as f32, vertex.uv.y * height as f32),
            color: to_straight_alpha(vertex.color),
        }));
        let brush = Brush { filter: Some(filter), ..Brush::textured(&texture, None) };
        let clip = clip.intersect(mapping.screen_rect());
        if clip.is_positive() {
            let corners = [clip.left_top(), clip.right_top(), clip.right_bottom(), clip.left_bottom()]
                .map(|corner| mapping.to_canvas(corner).map(f32::round));
            canvas.clipped(&corners, |canvas| canvas.draw_triangles(&brush, &self.vertices, &mesh.indices));
        }
    }
}

/// Converts egui's premultiplied colour to the straight colour that the canvas premultiplies back to it.
///
/// An additive colour has an alpha of 0, which straight alpha cannot express. It gets a tiny alpha that rounds to 0
/// again.
fn to_straight_alpha(color: Color32) -> Color {
    const MIN_ALPHA: f32 = 1.0 / 1024.0;
    let [r, g, b, a] = color.to_array();
    let premultiplied = Color::rgba8(r, g, b, a);
    let alpha = premultiplied.a.max(MIN_ALPHA);
    (premultiplied * alpha.recip()).with_alpha(alpha)
}
