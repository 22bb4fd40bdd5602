//! GLSL's types, as far as implicit conversions depend on them.

use std::rc::Rc;

/// A number converts implicitly to each later kind of number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    /// A scalar is a vector of one component.
    Vector(Scalar, u8),
    Matrix {
        columns: u8,
        rows: u8,
    },
    Sampler {
        /// What a lookup gives.
        texel: Box<Type>,
        /// The number of components that `textureSize` gives.
        dimensions: u8,
    },
    Struct(Rc<[Field]>),
    Array(Box<Type>),
    /// `void`, and the type of anything that is in error. It is never converted.
    Unknown,
}

#[derive(PartialEq)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) ty: Type,
}

impl Scalar {
    pub(super) fn converts_to(self, other: Self) -> bool {
        self != Self::Bool && self < other
    }

    /// The name of the vector of `size` of these.
    pub(super) fn type_name(self, size: u8) -> String {
        let (scalar, prefix) = match self {
            Self::Bool => ("bool", "b"),
            Self::Int => ("int", "i"),
            Self::Uint => ("uint", "u"),
            Self::Float => ("float", ""),
        };
        if size == 1 { scalar.to_owned() } else { format!("{prefix}vec{size}") }
    }
}

impl Type {
    pub(super) const BOOL: Self = Self::Vector(Scalar::Bool, 1);
    pub(super) const INT: Self = Self::Vector(Scalar::Int, 1);
    pub(super) const FLOAT: Self = Self::Vector(Scalar::Float, 1);

    /// The built-in type of this name.
    pub(super) fn named(name: &str) -> Option<Self> {
        let size = |digit: &str| digit.parse().ok().filter(|size| (2..=4).contains(size));
        match name {
            "void" => return Some(Self::Unknown),
            "bool" => return Some(Self::BOOL),
            "int" => return Some(Self::INT),
            "uint" => return Some(Self::Vector(Scalar::Uint, 1)),
            "float" => return Some(Self::FLOAT),
            _ => {}
        }
        if let Some(shape) = name.strip_prefix("mat") {
            let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
            return Some(Self::Matrix { columns: size(columns)?, rows: size(rows)? });
        }
        let prefixes = [("b", Scalar::Bool), ("i", Scalar::Int), ("u", Scalar::Uint), ("", Scalar::Float)];
        let (scalar, rest) =
            prefixes.into_iter().find_map(|(prefix, scalar)| Some((scalar, name.strip_prefix(prefix)?)))?;
        if let Some(digit) = rest.strip_prefix("vec") {
            return Some(Self::Vector(scalar, size(digit)?));
        }
        let shape = rest.strip_prefix("sampler")?;
        let texel = if shape.ends_with("Shadow") { Self::FLOAT } else { Self::Vector(scalar, 4) };
        let dimensions = match shape.trim_end_matches("Shadow") {
            "2D" | "Cube" => 2,
            "3D" | "2DArray" => 3,
            _ => return None,
        };
        Some(Self::Sampler { texel: Box::new(texel), dimensions })
    }

    pub(super) fn scalar(&self) -> Option<Scalar> {
        match *self {
            Self::Vector(scalar, _) => Some(scalar),
            Self::Matrix { .. } => Some(Scalar::Float),
            _ => None,
        }
    }

    /// The number of a vector's components, or 0 for any other type.
    pub(super) fn size(&self) -> u8 {
        if let Self::Vector(_, size) = *self { size } else { 0 }
    }

    pub(super) fn converts_to(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Vector(from, size), Self::Vector(to, other_size)) => size == other_size && from.converts_to(*to),
            _ => false,
        }
    }

    /// The type of `value[index]`.
    pub(super) fn element(&self) -> Self {
        match self {
            Self::Array(element) => (**element).clone(),
            Self::Matrix { rows, .. } => Self::Vector(Scalar::Float, *rows),
            Self::Vector(scalar, _) => Self::Vector(*scalar, 1),
            _ => Self::Unknown,
        }
    }

    /// The type of `value.name`: a field or a swizzle.
    pub(super) fn member(&self, name: &str) -> Self {
        match self {
            Self::Vector(scalar, _) if name.len() <= 4 => Self::Vector(*scalar, name.len() as u8),
            Self::Struct(fields) => {
                fields.iter().find(|field| field.name == name).map_or(Self::Unknown, |field| field.ty.clone())
            }
            _ => Self::Unknown,
        }
    }

    /// The type of `left operator right`, for operands of one kind of number.
    pub(super) fn of_arithmetic(left: &Self, operator: &str, right: &Self) -> Self {
        match (left, operator, right) {
            (Self::Unknown, ..) | (.., Self::Unknown) => Self::Unknown,
            (Self::Vector(_, 1), _, other) | (other, _, Self::Vector(_, 1)) => other.clone(),
            (&Self::Matrix { rows, .. }, "*", &Self::Matrix { columns, .. }) => Self::Matrix { columns, rows },
            (&Self::Matrix { rows, .. }, "*", _) => Self::Vector(Scalar::Float, rows),
            (_, "*", &Self::Matrix { columns, .. }) => Self::Vector(Scalar::Float, columns),
            _ => left.clone(),
        }
    }
}
