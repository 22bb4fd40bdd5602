//! Text in the 3D scene.

use std::cell::OnceCell;

use cgmath::{ElementWise, InnerSpace};

use super::Font;
use super::font::PagedFont;
use super::label_glyphs::{Glyphs, box_sides, place_part};
use crate::base::{Aabb, Handle, Mat4, Rect, Vec2, Vec3, accept, vec2, vec3};
use crate::scene::{DrawContext, ISceneNode, Node, SceneManager, SceneNode, on_the_scene_too};
use crate::text::{Align, ShapedText, TextLayout, TextOptions, Typesetter};
use crate::video::{Geometry, Material, MaterialType, Sampler, Texture, Vertex, VideoDriver};

/// The sizes that an outline font is rasterised at. Glyph pages have no mipmaps, so these stand in for them.
const PIXELS_AN_EM: [f32; 9] = [8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0, 96.0, 128.0];

/// A handle to a [`BillboardText`].
#[doc(alias = "IBillboardTextSceneNode", alias = "ITextSceneNode")]
pub type BillboardTextNode = Node<BillboardText>;

/// The node kind that shows text in its tint, centred on its absolute position and parallel to the screen. It is
/// unlit, shrinks with distance, and is hidden by what is in front. As for a billboard, no rotation or scale changes it.
#[derive(Clone, Debug, Default)]
pub struct BillboardText {
    text: String,
    font: Font,
    size: f32,
    glyphs: OnceCell<Glyphs>,
    /// For each of [`PIXELS_AN_EM`].
    sheets: [OnceCell<Vec<Sheet>>; PIXELS_AN_EM.len()],
}

/// The glyphs that are on one texture, in points from the text's middle.
type Sheet = (Option<Handle<Texture>>, Handle<Geometry>);

struct Quad {
    page: Option<Handle<Texture>>,
    /// Each a place in points, and a texel.
    corners: [(Vec2, Vec2); 4],
}

impl BillboardText {
    fn glyphs(&self, node: &SceneNode) -> &Glyphs {
        let options = TextOptions { align: Align::Center, ..TextOptions::default() };
        self.glyphs.get_or_init(|| Glyphs::new(&self.text, &self.font, options, node))
    }

    fn sheets(&self, pixels_an_em: f32, node: &SceneNode, scene: &SceneManager) -> &[Sheet] {
        let glyphs = self.glyphs(node);
        let middle = glyphs.size() / 2.0;
        match glyphs {
            Glyphs::Bitmap { layout, font, scale } => self.sheets[0]
                .get_or_init(|| gather(&bitmap_quads(layout, font, *scale, &scene.services.driver), middle)),
            Glyphs::Outline { text, .. } => {
                let step = PIXELS_AN_EM.partition_point(|&pixels| pixels < pixels_an_em).min(PIXELS_AN_EM.len() - 1);
                let quads = || outline_quads(text, PIXELS_AN_EM[step] / self.font.size(), scene);
                self.sheets[step].get_or_init(|| gather(&quads(), vec2(middle.x, -middle.y)))
            }
        }
    }
}

/// From the text's top left corner.
fn outline_quads(text: &ShapedText, pixels_per_point: f32, scene: &SceneManager) -> Vec<Quad> {
    let services = &scene.services;
    let glyphs = services.extension::<Typesetter>().rasterize(text, pixels_per_point, 0.0, &services.driver);
    let glyphs = glyphs.inspect_err(|error| log::warn!("a text is not drawn: {error}")).unwrap_or_default();
    let quads = glyphs.into_iter().map(|glyph| Quad {
        corners: [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
            .map(|[x, y]: [f32; 2]| (glyph.rect.point_at([x, y]), glyph.region.point_at([x, 1.0 - y]))),
        page: Some(glyph.page),
    });
    quads.collect()
}

/// From the text's bottom left corner.
fn bitmap_quads(layout: &TextLayout, font: &PagedFont, scale: f32, driver: &VideoDriver) -> Vec<Quad> {
    let mut quads = Vec::new();
    for placed in &layout.glyphs {
        let rect = Rect::at(placed.rect.min() * scale, placed.rect.size() * scale);
        match placed.glyph {
            Some(glyph) => quads.extend(font.pages.get(glyph.page).and_then(|page| {
                let corners = place_part(page, glyph.rect, rect)?;
                Some(Quad { page: Some(page.texture_to_draw(driver)?.grab()), corners })
            })),
            None => quads
                .extend(box_sides(rect).map(|side| Quad { page: None, corners: side.corners().map(|at| (at, at)) })),
        }
    }
    quads
}

fn gather(quads: &[Quad], middle: Vec2) -> Vec<Sheet> {
    let sheet = |run: &[Quad]| {
        let (width, height) = run[0].page.as_ref().map_or((1, 1), |page| page.size());
        let vertices = run.iter().flat_map(|quad| quad.corners).map(|(place, texel)| {
            let uv = texel.div_element_wise(vec2(width as f32, height as f32));
            Vertex::new((place - middle).extend(0.0)).with_normal(-Vec3::unit_z()).with_uv(uv)
        });
        let indices = (0..run.len() as u32).flat_map(|quad| [0, 2, 1, 0, 3, 2].map(|corner| 4 * quad + corner));
        Some((run[0].page.clone(), Geometry::new(vertices.collect(), indices.collect()).ok()?))
    };
    quads.chunk_by(|a, b| a.page == b.page).filter_map(sheet).collect()
}

impl ISceneNode for BillboardText {
    /// It culls itself, because a box in the node's space would shrink with the node's scale.
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let (view, center, scale) = (context.view(), node.absolute_position(), self.size / self.font.size());
        let reach = vec3(1.0, 1.0, 1.0) * (self.glyphs(node).size().magnitude() / 2.0 * scale + self.size);
        if context.is_for_shadows() || !view.sees(Aabb::new(center - reach, center + reach)) {
            return;
        }
        let (Some(scene), Some(middle), Some(above)) =
            (node.scene_manager(), view.to_screen(center), view.to_screen(center + view.up() * self.size))
        else {
            return;
        };
        let [x, y, z] = [view.right(), view.up(), view.forward()].map(|axis| (axis * scale).extend(0.0));
        let own = node.material();
        let mut material = Material {
            material_type: MaterialType::Alpha,
            lighting: false,
            sampler: Sampler { mipmaps: matches!(self.glyphs(node), Glyphs::Bitmap { .. }), ..own.sampler },
            ..own
        };
        for (page, geometry) in self.sheets(middle.y - above.y, node, &scene) {
            material.texture.clone_from(page);
            context.draw_at(geometry, &material, Mat4::from_cols(x, y, z, center.extend(1.0)));
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds white text that faces the camera. `size` is the font's size in the world's units, whatever its points are.
    #[doc(alias = "addBillboardTextSceneNode", alias = "addTextSceneNode")]
    pub fn add_billboard_text(&self, text: &str, font: &Font, size: f32) -> BillboardTextNode {
        let node = self.add_node(BillboardText { text: text.to_owned(), font: font.clone(), ..Default::default() });
        node.set_size(size);
        node
    }
}

on_the_scene_too!(add_billboard_text(text: &str, font: &Font, size: f32) -> BillboardTextNode);

impl BillboardTextNode {
    /// Its text.
    pub fn text(&self) -> String {
        self.get_or(String::new(), |own| own.text.clone())
    }

    /// Changes its text. The same text again costs no layout.
    pub fn set_text(&self, text: &str) {
        if self.get_or(true, |own| own.text != text) {
            self.lay_out(text.to_owned(), self.font());
        }
    }

    /// Its font.
    pub fn font(&self) -> Font {
        self.get_or(Font::default(), |own| own.font.clone())
    }

    /// Changes its font.
    pub fn set_font(&self, font: &Font) {
        self.lay_out(self.text(), font.clone());
    }

    /// The font's size in the world's units: a little less than from one line to the next.
    pub fn size(&self) -> f32 {
        self.get_or(0.0, |own| own.size)
    }

    /// Makes it larger or smaller, which costs no layout.
    pub fn set_size(&self, size: f32) {
        if accept("BillboardTextNode::set_size", &size) {
            self.set(|own| own.size = size.max(0.0));
        }
    }

    fn lay_out(&self, text: String, font: Font) {
        self.set(|own| *own = BillboardText { text, font, size: own.size, ..Default::default() });
    }
}
