//! Debug lines that show a skeleton's bones, triangles and shapes.

use cgmath::InnerSpace;

use super::{AttachmentKind, Skeleton};
use crate::base::{Color, Rect, Vec2, vec2};
use crate::video::{Brush, Canvas, Vertex2};

const BONE_COLOR: Color = Color::rgb(1.0, 0.2, 0.2);
const JOINT_COLOR: Color = Color::rgb(0.2, 1.0, 0.2);
const MESH_COLOR: Color = Color::rgba(0.3, 0.6, 1.0, 0.6);
const SHAPE_COLOR: Color = Color::rgb(1.0, 0.8, 0.0);

impl Skeleton {
    pub(super) fn paint_debug_lines(&self, canvas: &mut Canvas<'_>) {
        // The size of one pixel in the skeleton's units.
        let pixel = (canvas.pixels_per_point() * canvas.transform().x.truncate().magnitude()).recip();
        let dot = |center: Vec2| Rect::at(center - vec2(2.0, 2.0) * pixel, [4.0 * pixel; 2]);
        for slot in self.slots() {
            let vertices = slot.vertices();
            match slot.attachment().map(|(_, kind)| kind) {
                Some(AttachmentKind::Mesh) => {
                    for indices in slot.triangles().as_chunks::<3>().0 {
                        draw_outline(canvas, &indices.map(|index| vertices[index as usize]), pixel, MESH_COLOR);
                    }
                }
                Some(AttachmentKind::Region) => draw_outline(canvas, &vertices, pixel, MESH_COLOR),
                Some(AttachmentKind::Point | AttachmentKind::Path) => {
                    for &vertex in &vertices {
                        canvas.fill_rect(dot(vertex), SHAPE_COLOR);
                    }
                }
                _ => draw_outline(canvas, &vertices, pixel, SHAPE_COLOR),
            }
        }
        for (bone, data) in self.bones().zip(self.data.bones()) {
            let Some(bone) = bone else { continue };
            draw_line(canvas, [bone.origin, bone.apply(vec2(data.length, 0.0))], 2.0 * pixel, BONE_COLOR);
            canvas.fill_rect(dot(bone.origin), JOINT_COLOR);
        }
    }
}

fn draw_outline(canvas: &mut Canvas<'_>, corners: &[Vec2], width: f32, color: Color) {
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        draw_line(canvas, [from, to], width, color);
    }
}

fn draw_line(canvas: &mut Canvas<'_>, [from, to]: [Vec2; 2], width: f32, color: Color) {
    if from != to {
        let half_width = vec2(from.y - to.y, to.x - from.x).normalize_to(width / 2.0);
        canvas.draw_quad(
            &Brush::default(),
            [from - half_width, to - half_width, to + half_width, from + half_width]
                .map(|corner| Vertex2::colored(corner, color)),
        );
    }
}
