//! The types of GLSL's built-in variables, and what its built-in functions take and give.

use super::types::{Scalar, Type};

/// How a built-in function's arguments are converted.
#[derive(Clone, Copy)]
pub(super) enum Arguments {
    Floats,
    /// Floats, but for a texture lookup's offset at this index.
    FloatsExcept(usize),
    /// To the latest kind of number among them.
    Alike,
    AsGiven,
}

pub(super) struct BuiltInFunction {
    pub(super) arguments: Arguments,
    /// The type of the result, from those of the converted arguments, of which there is at least one.
    pub(super) result: fn(&[Type]) -> Type,
}

pub(super) fn variable(name: &str) -> Type {
    match name {
        "true" | "false" | "gl_FrontFacing" => Type::BOOL,
        "gl_VertexID" | "gl_InstanceID" => Type::INT,
        "gl_PointSize" | "gl_FragDepth" => Type::FLOAT,
        "gl_PointCoord" => Type::Vector(Scalar::Float, 2),
        "gl_Position" | "gl_FragCoord" | "ml_frag_color" => Type::Vector(Scalar::Float, 4),
        "ml_frag_data" => Type::Array(Box::new(Type::Vector(Scalar::Float, 4))),
        _ => Type::Unknown,
    }
}

/// Today's name for a texture lookup of GLSL 1.20.
pub(super) fn modern_function_name(name: &str) -> &str {
    match name {
        "texture2D" | "texture3D" | "textureCube" => "texture",
        "texture2DLod" | "texture3DLod" | "textureCubeLod" => "textureLod",
        "texture2DProj" => "textureProj",
        _ => name,
    }
}

pub(super) fn function(name: &str) -> Option<BuiltInFunction> {
    use Arguments::{Alike, AsGiven, Floats, FloatsExcept};
    let (arguments, result): (Arguments, fn(&[Type]) -> Type) = match name {
        "radians" | "degrees" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh"
        | "asinh" | "acosh" | "atanh" | "pow" | "exp" | "log" | "exp2" | "log2" | "sqrt" | "inversesqrt" | "floor"
        | "trunc" | "round" | "roundEven" | "ceil" | "fract" | "mod" | "modf" | "mix" | "step" | "smoothstep"
        | "normalize" | "faceforward" | "reflect" | "refract" | "cross" | "dFdx" | "dFdy" | "fwidth"
        | "matrixCompMult" | "inverse" => (Floats, widest),
        "length" | "distance" | "dot" | "determinant" => (Floats, |_| Type::FLOAT),
        "abs" | "sign" | "min" | "max" | "clamp" | "not" => (Alike, widest),
        "lessThan" | "lessThanEqual" | "greaterThan" | "greaterThanEqual" | "equal" | "notEqual" => {
            (Alike, |types| Type::Vector(Scalar::Bool, types[0].size()))
        }
        "isnan" | "isinf" => (Floats, |types| Type::Vector(Scalar::Bool, types[0].size())),
        "any" | "all" => (AsGiven, |_| Type::BOOL),
        "floatBitsToInt" => (Floats, |types| Type::Vector(Scalar::Int, types[0].size())),
        "floatBitsToUint" => (Floats, |types| Type::Vector(Scalar::Uint, types[0].size())),
        "intBitsToFloat" | "uintBitsToFloat" => (AsGiven, |types| Type::Vector(Scalar::Float, types[0].size())),
        "packSnorm2x16" | "packUnorm2x16" | "packHalf2x16" => (Floats, |_| Type::Vector(Scalar::Uint, 1)),
        "unpackSnorm2x16" | "unpackUnorm2x16" | "unpackHalf2x16" => (AsGiven, |_| Type::Vector(Scalar::Float, 2)),
        "outerProduct" => {
            (Floats, |types| Type::Matrix { columns: types[types.len() - 1].size(), rows: types[0].size() })
        }
        "transpose" => (AsGiven, |types| match types[0] {
            Type::Matrix { columns, rows } => Type::Matrix { columns: rows, rows: columns },
            _ => Type::Unknown,
        }),
        "texture" | "textureProj" | "textureLod" | "textureProjLod" | "textureGrad" | "textureProjGrad" => {
            (Floats, texel)
        }
        "textureOffset" | "textureProjOffset" => (FloatsExcept(2), texel),
        "textureLodOffset" | "textureProjLodOffset" => (FloatsExcept(3), texel),
        "textureGradOffset" | "textureProjGradOffset" => (FloatsExcept(4), texel),
        "texelFetch" | "texelFetchOffset" => (AsGiven, texel),
        "textureSize" => (AsGiven, |types| match types[0] {
            Type::Sampler { dimensions, .. } => Type::Vector(Scalar::Int, dimensions),
            _ => Type::Unknown,
        }),
        _ => return None,
    };
    Some(BuiltInFunction { arguments, result })
}

/// The first of the largest.
fn widest(types: &[Type]) -> Type {
    types.iter().rev().max_by_key(|ty| ty.size()).cloned().unwrap_or(Type::Unknown)
}

fn texel(types: &[Type]) -> Type {
    if let Type::Sampler { texel, .. } = &types[0] { (**texel).clone() } else { Type::Unknown }
}
