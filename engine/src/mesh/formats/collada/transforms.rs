//! A node's transform elements, and the conversion from the file's space to the engine's.

use cgmath::{Deg, InnerSpace, Matrix, Matrix3, Matrix4, One, Quaternion, SquareMatrix, Vector3, Zero};

use super::document::{at_path, number_attribute, numbers};
use crate::base::{Mat4, Quat, Result, Vec3, vec3};
use crate::io::Element;
use crate::mesh::model_data::NodeTransform;

/// A transform in the file's own space.
pub(super) type FileMatrix = Matrix4<f64>;

/// The file's unit and up axis. Every length is converted to metres and mirrored in X, but only the root nodes are
/// turned upright, so that lights and cameras keep their axes.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub(super) metres: f64,
    /// Turns the file's up axis to +Y.
    pub(super) upright: FileMatrix,
}

impl Space {
    pub(super) fn read(root: &Element) -> Result<Self> {
        let mut metres = 1.0;
        if let Some(unit) = at_path(root, &["asset", "unit"]) {
            metres = number_attribute(unit, "meter")?.unwrap_or(1.0);
            if metres <= 0.0 {
                return Err(unit.error(format!("the unit is {metres} metres, but must be more than 0")));
            }
        }
        let [x, y, z] = [Vector3::unit_x(), Vector3::unit_y(), Vector3::unit_z()];
        let up_axis = at_path(root, &["asset", "up_axis"]).map(|axis| axis.text.trim().to_ascii_uppercase());
        let upright = match up_axis.as_deref() {
            Some("X_UP") => Matrix3::from_cols(y, -x, z),
            Some("Z_UP") => Matrix3::from_cols(x, -z, y),
            _ => Matrix3::one(),
        };
        Ok(Self { metres, upright: upright.into() })
    }

    /// A position or an offset. Missing coordinates are 0.
    pub(super) fn point(self, numbers: &[f64]) -> Vec3 {
        let [x, y, z] = [0, 1, 2].map(|axis| (numbers.get(axis).unwrap_or(&0.0) * self.metres) as f32);
        vec3(-x, y, z)
    }

    /// Converts `matrix`, which came from `element`.
    pub(super) fn matrix(self, matrix: FileMatrix, element: &Element) -> Result<Mat4> {
        let FileMatrix { x, y, z, w } = matrix;
        let w = w * self.metres;
        let columns = [[x.x, -x.y, -x.z, 0.0], [-y.x, y.y, y.z, 0.0], [-z.x, z.y, z.z, 0.0], [-w.x, w.y, w.z, 1.0]];
        let columns = columns.map(|column| column.map(|number| number as f32));
        // The squares must be finite too, for the length of an axis.
        if !columns.as_flattened().iter().all(|number| (4.0 * number * number).is_finite()) {
            return Err(
                element.error(format!("the transform of this <{}> is out of the range of numbers", element.name))
            );
        }
        Ok(columns.into())
    }
}

/// The matrix whose 16 `numbers` are given row by row.
pub(super) fn matrix_of_rows(numbers: &[f64; 16]) -> FileMatrix {
    <&FileMatrix>::from(numbers).transpose()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StepKind {
    Matrix,
    Translate,
    Rotate,
    Scale,
    LookAt,
    Skew,
}

/// One of the transform elements whose product is a node's transform.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) kind: StepKind,
    /// The name by which an animation refers to the element.
    pub(super) sid: Option<&'a str>,
    /// As many as the kind has, and then zeros.
    pub(super) numbers: [f64; 16],
}

impl<'a> Step<'a> {
    /// `None` if `element` is not a transform.
    pub(super) fn read(element: &'a Element) -> Result<Option<Self>> {
        let (kind, count) = match &*element.name.to_ascii_lowercase() {
            "matrix" => (StepKind::Matrix, 16),
            "translate" => (StepKind::Translate, 3),
            "rotate" => (StepKind::Rotate, 4),
            "scale" => (StepKind::Scale, 3),
            "lookat" => (StepKind::LookAt, 9),
            "skew" => (StepKind::Skew, 7),
            _ => return Ok(None),
        };
        let given = numbers(element)?;
        if given.len() != count {
            return Err(element.error(format!("<{}> has {} numbers, but needs {count}", element.name, given.len())));
        }
        let mut numbers = [0.0; 16];
        numbers[..count].copy_from_slice(&given);
        Ok(Some(Self { kind, sid: element.attribute("sid"), numbers }))
    }

    pub(super) fn matrix(&self) -> FileMatrix {
        let numbers = &self.numbers;
        let vector = |first: usize| Vector3::new(numbers[first], numbers[first + 1], numbers[first + 2]);
        let matrix = match self.kind {
            StepKind::Matrix => Some(matrix_of_rows(numbers)),
            StepKind::Translate => Some(FileMatrix::from_translation(vector(0))),
            StepKind::Scale => Some(FileMatrix::from_nonuniform_scale(numbers[0], numbers[1], numbers[2])),
            StepKind::Rotate => direction(vector(0)).map(|axis| FileMatrix::from_axis_angle(axis, Deg(numbers[3]))),
            StepKind::LookAt => {
                let turn = look_at(vector(0) - vector(3), vector(6)).unwrap_or(Matrix3::one());
                Some(FileMatrix::from_translation(vector(0)) * FileMatrix::from(turn))
            }
            StepKind::Skew => skew(numbers[0], vector(1), vector(4)).map(FileMatrix::from),
        };
        // Exporters write a rotation of no angle with no axis.
        matrix.unwrap_or(FileMatrix::one())
    }
}

fn direction(vector: Vector3<f64>) -> Option<Vector3<f64>> {
    vector.magnitude().is_normal().then(|| vector.normalize())
}

fn look_at(backwards: Vector3<f64>, up: Vector3<f64>) -> Option<Matrix3<f64>> {
    let z = direction(backwards)?;
    let x = direction(up.cross(z))?;
    Some(Matrix3::from_cols(x, z.cross(x), z))
}

/// RenderMan's skew: points slide `along` one axis, so far that the axis `turned` turns by `degrees`.
fn skew(degrees: f64, turned: Vector3<f64>, along: Vector3<f64>) -> Option<Matrix3<f64>> {
    let along = direction(along)?;
    let across = direction(turned - along * turned.dot(along))?;
    let angle = turned.dot(along).atan2(turned.dot(across));
    let slide = along * ((angle + degrees.to_radians()).tan() - angle.tan());
    Some(Matrix3::one() + Matrix3::from_cols(slide * across.x, slide * across.y, slide * across.z))
}

/// A matrix as a position, a rotation and a scale. Any shear is lost.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub(super) position: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
}

impl Parts {
    /// A mirror is put on the axis along which the matrix points most backwards, or on `mirror_axis` if that is given.
    pub(super) fn of(matrix: Mat4, mirror_axis: Option<usize>) -> Self {
        let axes = [0, 1, 2].map(|axis| matrix[axis].truncate().map(f64::from));
        let mut scale = Vector3::from(axes.map(InnerSpace::magnitude));
        let mut units = axes.map(|axis| direction(axis).unwrap_or(Vector3::zero()));
        if Matrix3::from_cols(units[0], units[1], units[2]).determinant() < 0.0 {
            let most_backwards = (0..3).min_by(|&a, &b| units[a][a].total_cmp(&units[b][b]));
            let axis = mirror_axis.or(most_backwards).unwrap_or(0);
            scale[axis] = -scale[axis];
            units[axis] = -units[axis];
        }
        for axis in 0..3 {
            if units[axis].is_zero() {
                units[axis] = units[(axis + 1) % 3].cross(units[(axis + 2) % 3]);
            }
        }
        let turn = look_at(units[2], units[1]).unwrap_or(Matrix3::one());
        let Quaternion { s, v } = Quaternion::from(turn);
        let rotation = Quat::from_sv(s as f32, v.map(|number| number as f32));
        Self { position: matrix.w.truncate(), rotation, scale: scale.map(|number| number as f32) }
    }

    pub(super) fn mirror_axis(self) -> Option<usize> {
        (0..3).find(|&axis| self.scale[axis] < 0.0)
    }
}

/// `matrix` in parts, unless it has shear.
pub(super) fn node_transform(matrix: Mat4) -> NodeTransform {
    let Parts { position, rotation, scale } = Parts::of(matrix, None);
    let parts = NodeTransform::Parts { position, rotation, scale };
    let rebuilt = parts.matrix();
    let is_same = (0..3).all(|axis| (rebuilt[axis] - matrix[axis]).magnitude() <= 1e-4 * scale[axis].abs());
    if is_same { parts } else { NodeTransform::Matrix(matrix) }
}
