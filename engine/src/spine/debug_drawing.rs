//! Lines that show how a skeleton is built.

use cgmath::InnerSpace;

use super::{AttachmentKind, Skeleton};
use crate::base::{Color, Rect, Vec2, vec2};
use crate::video::{Brush, Canvas, Vertex2};

const BONE: Color = Color::rgb(1.0, 0.2, 0.2);
const JOINT: Color = Color::rgb(0.2, 1.0, 0.2);
const PICTURE: Color = Color::rgba(0.3, 0.6, 1.0, 0.6);
const SHAPE: Color = Color::rgb(1.0, 0.8, 0.0);

impl Skeleton {
    pub(super) fn paint_debug_lines(&self, canvas: &mut Canvas<'_>) {
        let pixel = (canvas.pixels_per_point() * canvas.pen.transform.column(0).magnitude()).recip();
        let dot = |at: Vec2| Rect::at(at - vec2(2.0, 2.0) * pixel, [4.0 * pixel; 2]);
        for slot in self.slots() {
            let vertices = slot.vertices();
            match slot.attachment().map(|attachment| attachment.1) {
                Some(AttachmentKind::Mesh) => slot.triangles().chunks_exact(3).for_each(|corners| {
                    outline(canvas, &[0, 1, 2].map(|at| vertices[corners[at] as usize]), pixel, PICTURE);
                }),
                Some(AttachmentKind::Region) => outline(canvas, &vertices, pixel, PICTURE),
                Some(AttachmentKind::Point | AttachmentKind::Path) => {
                    vertices.iter().for_each(|&at| canvas.fill_rect(dot(at), SHAPE))
                }
                _ => outline(canvas, &vertices, pixel, SHAPE),
            }
        }
        for (bone, data) in self.bones().zip(&self.data.bones).filter_map(|(bone, data)| Some((bone?, data))) {
            line(canvas, [bone.origin, bone.apply(vec2(data.length, 0.0))], 2.0 * pixel, BONE);
            canvas.fill_rect(dot(bone.origin), JOINT);
        }
    }
}

fn outline(canvas: &mut Canvas<'_>, corners: &[Vec2], width: f32, color: Color) {
    corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(&from, &to)| line(canvas, [from, to], width, color));
}

fn line(canvas: &mut Canvas<'_>, [from, to]: [Vec2; 2], width: f32, color: Color) {
    if from != to {
        let side = vec2(from.y - to.y, to.x - from.x).normalize_to(width / 2.0);
        canvas.draw_quad(
            &Brush::default(),
            [from - side, to - side, to + side, from + side].map(|corner| Vertex2::colored(corner, color)),
        );
    }
}
