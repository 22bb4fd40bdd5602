//! Snapshots of everything that an animator can change on a node and its descendants, field by field, so that a failed
//! check can name the field that differs.

use std::fmt;

use cgmath::Matrix3;

use crate::nodes::AnimatedMesh;
use crate::scene::{PropertyValue, SceneNode};

/// The animatable properties and the joints of a node and its descendants, at one time.
#[derive(Debug, PartialEq)]
pub(super) struct Pose(Vec<Field>);

#[derive(Debug, PartialEq)]
pub(super) struct Field {
    /// Such as `position`, `joint "hand"` or `tint of descendant 2 "lamp"`.
    name: String,
    /// What is compared with a tolerance.
    numbers: Vec<f32>,
    value: Value,
}

/// A field's value as a failure message shows it.
#[derive(Debug, PartialEq)]
enum Value {
    /// The field's `numbers`.
    Numbers,
    /// Euler angles. The field's `numbers` are their matrix, so that rotations of 0 and 360 degrees are equal.
    Degrees([f32; 3]),
    Bool(bool),
    /// A texture's name. Each run may load a texture of its own, so handles are not compared.
    Texture(Option<String>),
}

impl Pose {
    pub(super) fn of(root: &SceneNode) -> Self {
        let mut fields = fields_of(root);
        for (index, node) in root.descendants().iter().enumerate() {
            for field in fields_of(node) {
                fields.push(Field { name: format!("{} of descendant {index} {:?}", field.name, node.name()), ..field });
            }
        }
        Self(fields)
    }

    pub(super) fn fields(&self) -> &[Field] {
        &self.0
    }

    /// Describes the first field that differs from `other`'s by more than the tolerance for its index.
    pub(super) fn difference(&self, other: &Self, tolerance: impl Fn(usize) -> f32) -> Option<String> {
        for (index, (field, other)) in self.0.iter().zip(&other.0).enumerate() {
            if field.name != other.name {
                return Some(format!("one pose has {} where the other has {}", field.name, other.name));
            }
            if field.distance(other) > tolerance(index) {
                return Some(format!("{} is {field}, and not {other}", field.name));
            }
        }
        let extra = self.0.get(other.0.len()).or(other.0.get(self.0.len()))?;
        Some(format!("only one pose has {}", extra.name))
    }
}

impl Field {
    /// The largest difference between two numbers of the fields. Infinite if they differ in anything but numbers.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        let is_comparable = matches!(self.value, Value::Degrees(_)) || self.value == other.value;
        if !is_comparable || self.numbers.len() != other.numbers.len() {
            return f32::INFINITY;
        }
        let gap = |(a, b): (&f32, &f32)| match (a - b).abs() {
            _ if a == b => 0.0,
            gap if gap.is_nan() => f32::INFINITY,
            gap => gap,
        };
        self.numbers.iter().zip(&other.numbers).map(gap).fold(0.0, f32::max)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Numbers => write!(f, "{:?}", self.numbers),
            Value::Degrees(angles) => write!(f, "{angles:?}"),
            Value::Bool(value) => write!(f, "{value}"),
            Value::Texture(Some(name)) => write!(f, "{name:?}"),
            Value::Texture(None) => f.write_str("no texture"),
        }
    }
}

fn fields_of(node: &SceneNode) -> Vec<Field> {
    let mut fields = Vec::new();
    for property in node.animatable_properties() {
        let name = property.name().to_owned();
        let (numbers, value) = match property.get(node) {
            Some(PropertyValue::Vec3(angles)) if name == "rotation" => {
                let matrix: [[f32; 3]; 3] = Matrix3::from(node.orientation()).into();
                (matrix.concat(), Value::Degrees(angles.into()))
            }
            // A quaternion and its negation are the same rotation, and have the same matrix.
            Some(PropertyValue::Quat(rotation)) => {
                let matrix: [[f32; 3]; 3] = Matrix3::from(rotation).into();
                (matrix.concat(), Value::Numbers)
            }
            Some(PropertyValue::Bool(value)) => (Vec::new(), Value::Bool(value)),
            Some(PropertyValue::Texture(texture)) => {
                (Vec::new(), Value::Texture(texture.map(|texture| texture.name().to_owned())))
            }
            Some(value) => (value.numbers(), Value::Numbers),
            None => continue,
        };
        fields.push(Field { name, numbers, value });
    }
    if let Some(model) = node.downcast::<AnimatedMesh>() {
        let mesh = model.mesh();
        for joint in mesh.joint_names() {
            let Some(matrix) = model.joint(joint) else { continue };
            let matrix: [[f32; 4]; 4] = matrix.into();
            fields.push(Field { name: format!("joint {joint:?}"), numbers: matrix.concat(), value: Value::Numbers });
        }
    }
    fields
}
