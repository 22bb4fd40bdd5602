//! egui's textures and meshes, drawn with the 2D canvas.

use egui::epaint::{ClippedPrimitive, ImageDelta, Primitive};
use egui::{Color32, ImageData, TextureFilter, TextureId, TexturesDelta};
use rustc_hash::FxHashMap;

use super::translate::Placement;
use crate::base::{Color, Handle, Result, WeakHandle, vec2};
use crate::video::{Brush, Canvas, Filter, Image, Texture, Vertex2, VideoDriver};

#[derive(Default)]
pub(super) struct Painter {
    /// The font atlas, and the pictures that were loaded through egui.
    own: FxHashMap<TextureId, (Handle<Texture>, Filter)>,
    lent: FxHashMap<TextureId, WeakHandle<Texture>>,
    /// Kept for its memory.
    vertices: Vec<Vertex2>,
}

impl Painter {
    pub(super) fn id_of(&mut self, texture: &Handle<Texture>) -> TextureId {
        let id = TextureId::User(texture.ticket().number().into());
        self.lent.insert(id, texture.downgrade());
        id
    }

    pub(super) fn paint(
        &mut self,
        driver: &VideoDriver,
        textures: &TexturesDelta,
        primitives: &[ClippedPrimitive],
        placement: Placement,
    ) -> Result<()> {
        // egui sends each change once, so one that fails must not cost the others.
        let updates: Vec<_> = textures.set.iter().map(|(id, delta)| self.update(driver, *id, delta)).collect();
        let drawn = driver.draw_2d(|canvas| {
            for ClippedPrimitive { clip_rect, primitive } in primitives {
                if let Primitive::Mesh(mesh) = primitive {
                    self.paint_mesh(canvas, mesh, *clip_rect, placement);
                }
            }
        });
        self.own.retain(|id, _| !textures.free.contains(id));
        self.lent.retain(|_, texture| texture.upgrade().is_some());
        updates.into_iter().chain([drawn]).collect()
    }

    fn update(&mut self, driver: &VideoDriver, id: TextureId, delta: &ImageDelta) -> Result<()> {
        let ImageData::Color(pixels) = &delta.image;
        let rgba = pixels.pixels.iter().flat_map(Color32::to_array).collect();
        let image = Image::from_rgba(pixels.width() as u32, pixels.height() as u32, rgba)?;
        let Some([x, y]) = delta.pos else {
            let is_sharp = delta.options.magnification == TextureFilter::Nearest;
            let filter = if is_sharp { Filter::Nearest } else { Filter::Bilinear };
            self.own.insert(id, (driver.upload("the GUI", &image, true)?, filter));
            return Ok(());
        };
        self.own.get(&id).inspect(|(texture, _)| driver.update_texture(texture, (x as u32, y as u32), &image));
        Ok(())
    }

    fn paint_mesh(&mut self, canvas: &mut Canvas<'_>, mesh: &egui::Mesh, clip: egui::Rect, placement: Placement) {
        let lent = || Some((self.lent.get(&mesh.texture_id)?.upgrade()?, Filter::Trilinear));
        let Some((texture, filter)) = self.own.get(&mesh.texture_id).cloned().or_else(lent) else { return };
        let (width, height) = texture.size();
        self.vertices.clear();
        self.vertices.extend(mesh.vertices.iter().map(|vertex| Vertex2 {
            position: placement.to_canvas(vertex.pos),
            texel: vec2(vertex.uv.x * width as f32, vertex.uv.y * height as f32),
            color: straight(vertex.color),
        }));
        let brush = Brush { filter: Some(filter), ..Brush::textured(&texture, None) };
        let clip = clip.intersect(placement.screen_rect());
        if clip.is_positive() {
            let corners = [clip.left_top(), clip.right_top(), clip.right_bottom(), clip.left_bottom()]
                .map(|corner| placement.to_canvas(corner).map(f32::round));
            canvas.clipped(&corners, |canvas| canvas.draw_triangles(&brush, &self.vertices, &mesh.indices));
        }
    }
}

/// The colour that the canvas premultiplies to egui's. One that adds light has no alpha, so it gets a trace that is
/// rounded away again.
fn straight(color: Color32) -> Color {
    let [r, g, b, a] = color.to_array();
    let premultiplied = Color::rgba8(r, g, b, a);
    let alpha = premultiplied.a.max(1.0 / 1024.0);
    (premultiplied * alpha.recip()).with_alpha(alpha)
}
