//! Text in the 3D scene that always faces the camera.

use std::cell::OnceCell;
use std::rc::Rc;

use cgmath::{ElementWise, InnerSpace};

use super::Font;
use super::font::LoadedBitmapFont;
use super::text_block::{Glyphs, TextBlock, bitmap_glyph_vertices, missing_glyph_box};
use crate::base::{Aabb, Color, Handle, Mat4, Rect, Vec2, Vec3, check_finite, vec2, vec3};
use crate::scene::{DrawContext, ISceneNode, Node, SceneManager, SceneNode, forward_to_root};
use crate::text::{Align, GlyphSlot, ShapedText, TextLayout, TextOptions, Typesetter};
use crate::video::{Geometry, Material, MaterialType, Sampler, Texture, Vertex, Vertex2, VideoDriver};

/// The sizes, in pixels per em, at which an outline font is rasterised. Glyph pages have no mipmaps, so the first size
/// that is at least the text's size on screen is used in place of a mipmap level.
const RASTER_SIZES: [f32; 9] = [8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0, 96.0, 128.0];

/// A handle to a [`BillboardText`].
#[doc(alias = "IBillboardTextSceneNode", alias = "ITextSceneNode")]
pub type BillboardTextNode = Node<BillboardText>;

/// The node kind that shows text in the node's tint, centred on the node's absolute position and parallel to the
/// screen.
///
/// The text is unlit, shrinks with distance, and is depth tested. As with a billboard, the node's rotation and scale do
/// not affect it.
#[derive(Clone, Debug, Default)]
pub struct BillboardText {
    text: String,
    font: Font,
    /// The font size in world units.
    size: f32,
    block: OnceCell<TextBlock>,
    /// The meshes for each of [`RASTER_SIZES`], built on first use. A bitmap font only uses the first entry.
    meshes: [OnceCell<Vec<PageMesh>>; RASTER_SIZES.len()],
}

/// The glyphs that share one texture, in points from the text's centre.
#[derive(Clone, Debug)]
struct PageMesh {
    page: Option<Handle<Texture>>,
    geometry: Handle<Geometry>,
    /// Keeps an outline font's glyphs from being evicted from the glyph atlas.
    _slots: Vec<Rc<GlyphSlot>>,
}

/// One glyph, or one side of a missing glyph's box, before quads are merged into meshes.
struct Quad {
    /// `None` for an untextured quad.
    page: Option<Handle<Texture>>,
    slot: Option<Rc<GlyphSlot>>,
    corners: [Vertex2; 4],
}

impl BillboardText {
    fn block(&self, node: &SceneNode) -> &TextBlock {
        let options = TextOptions { align: Align::Center, ..TextOptions::default() };
        self.block.get_or_init(|| TextBlock::new(&self.text, &self.font, options, node))
    }

    fn meshes(&self, pixels_per_em: f32, node: &SceneNode, scene: &SceneManager) -> &[PageMesh] {
        let block = self.block(node);
        let half_size = block.size() / 2.0;
        match &block.glyphs {
            Glyphs::Bitmap { layout, font, scale } => self.meshes[0]
                .get_or_init(|| build_meshes(&bitmap_quads(layout, font, *scale, &scene.services.driver), half_size)),
            Glyphs::Outline { text, .. } => {
                let level = RASTER_SIZES.partition_point(|&pixels| pixels < pixels_per_em).min(RASTER_SIZES.len() - 1);
                let quads = || outline_quads(text, RASTER_SIZES[level] / self.font.size(), scene);
                self.meshes[level].get_or_init(|| build_meshes(&quads(), vec2(half_size.x, -half_size.y)))
            }
        }
    }
}

/// The quads of text in an outline font, in points from the text's top left corner.
fn outline_quads(text: &ShapedText, pixels_per_point: f32, scene: &SceneManager) -> Vec<Quad> {
    let services = &scene.services;
    let glyphs = services.extension::<Typesetter>().rasterize(text, pixels_per_point, 0.0, &services.driver);
    let glyphs = glyphs.inspect_err(|error| log::warn!("a text is not drawn: {error}")).unwrap_or_default();
    let quads = glyphs.into_iter().map(|glyph| {
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[x, y]: [f32; 2]| {
            Vertex2::textured(glyph.rect.point_at([x, y]), glyph.slot.region.point_at([x, 1.0 - y]))
        });
        Quad { page: Some(glyph.slot.page.grab()), slot: Some(glyph.slot), corners }
    });
    quads.collect()
}

/// The quads of text in a bitmap font, in points from the text's bottom left corner.
fn bitmap_quads(layout: &TextLayout, font: &LoadedBitmapFont, scale: f32, driver: &VideoDriver) -> Vec<Quad> {
    let mut quads = Vec::new();
    for placed in &layout.glyphs {
        let rect = Rect::at(placed.rect.min() * scale, placed.rect.size() * scale);
        let Some(glyph) = placed.glyph else {
            for side in missing_glyph_box(rect) {
                let corners = side.corners().map(|corner| Vertex2::colored(corner, Color::WHITE));
                quads.push(Quad { page: None, slot: None, corners });
            }
            continue;
        };
        if let Some(page) = font.pages.get(glyph.page)
            && let Some(corners) = bitmap_glyph_vertices(page, glyph.rect, rect)
            && let Some(texture) = page.texture_to_draw(driver)
        {
            quads.push(Quad { page: Some(texture.grab()), slot: None, corners });
        }
    }
    quads
}

/// Merges each run of quads that share a texture into one mesh, whose origin is at `center`.
fn build_meshes(quads: &[Quad], center: Vec2) -> Vec<PageMesh> {
    let build_mesh = |run: &[Quad]| {
        let (width, height) = run[0].page.as_ref().map_or((1, 1), |page| page.size());
        let vertices = run.iter().flat_map(|quad| quad.corners).map(|corner| {
            let uv = corner.texel.div_element_wise(vec2(width as f32, height as f32));
            Vertex::new((corner.position - center).extend(0.0)).with_normal(-Vec3::unit_z()).with_uv(uv)
        });
        let indices = (0..run.len() as u32).flat_map(|quad| [0, 2, 1, 0, 3, 2].map(|corner| 4 * quad + corner));
        Some(PageMesh {
            page: run[0].page.clone(),
            geometry: Geometry::new(vertices.collect(), indices.collect()).ok()?,
            _slots: run.iter().filter_map(|quad| quad.slot.clone()).collect(),
        })
    };
    quads.chunk_by(|a, b| a.page == b.page).filter_map(build_mesh).collect()
}

impl ISceneNode for BillboardText {
    /// The text culls itself, because bounds in the node's space would shrink with the node's scale and the text does
    /// not.
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let view = context.view();
        let center = node.absolute_position();
        let scale = self.size / self.font.size();
        let half_extents = vec3(1.0, 1.0, 1.0) * (self.block(node).size().magnitude() / 2.0 * scale + self.size);
        if context.is_for_shadows() || !view.sees(Aabb::new(center - half_extents, center + half_extents)) {
            return;
        }
        let Some(scene) = node.scene_manager() else { return };
        let Some(center_pixel) = view.to_screen(center) else { return };
        let Some(one_em_above) = view.to_screen(center + view.up() * self.size) else { return };
        let pixels_per_em = center_pixel.y - one_em_above.y;
        let [x, y, z] = [view.right(), view.up(), view.forward()].map(|axis| (axis * scale).extend(0.0));
        let node_material = node.material();
        let has_mipmaps = matches!(self.block(node).glyphs, Glyphs::Bitmap { .. });
        let mut material = Material {
            material_type: MaterialType::Alpha,
            lighting: false,
            sampler: Sampler { mipmaps: has_mipmaps, ..node_material.sampler },
            ..node_material
        };
        for PageMesh { page, geometry, .. } in self.meshes(pixels_per_em, node, &scene) {
            material.texture.clone_from(page);
            context.draw_at(geometry, &material, Mat4::from_cols(x, y, z, center.extend(1.0)));
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds white text that faces the camera. `size` is the font size in world units, whatever the size of `font` is.
    #[doc(alias = "addBillboardTextSceneNode", alias = "addTextSceneNode")]
    pub fn add_billboard_text(&self, text: &str, font: &Font, size: f32) -> BillboardTextNode {
        let node = self.add_node(BillboardText { text: text.to_owned(), font: font.clone(), ..Default::default() });
        node.set_size(size);
        node
    }
}

forward_to_root!(add_billboard_text(text: &str, font: &Font, size: f32) -> BillboardTextNode);

impl BillboardTextNode {
    /// The text that is shown.
    pub fn text(&self) -> String {
        self.get_or(String::new(), |kind| kind.text.clone())
    }

    /// Sets the text. Setting the same text again does not repeat the layout.
    pub fn set_text(&self, text: &str) {
        if self.get_or(true, |kind| kind.text != text) {
            self.reset_layout(text.to_owned(), self.font());
        }
    }

    /// The text's font.
    pub fn font(&self) -> Font {
        self.get_or(Font::default(), |kind| kind.font.clone())
    }

    /// Sets the text's font.
    pub fn set_font(&self, font: &Font) {
        self.reset_layout(self.text(), font.clone());
    }

    /// The font size in world units, which is a little less than the line height.
    pub fn size(&self) -> f32 {
        self.get_or(0.0, |kind| kind.size)
    }

    /// Sets the font size in world units. This does not repeat the layout.
    pub fn set_size(&self, size: f32) {
        if check_finite("BillboardTextNode::set_size", &size) {
            self.set(|kind| kind.size = size.max(0.0));
        }
    }

    fn reset_layout(&self, text: String, font: Font) {
        self.set(|kind| *kind = BillboardText { text, font, size: kind.size, ..Default::default() });
    }
}
