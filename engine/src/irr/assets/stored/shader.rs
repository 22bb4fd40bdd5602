//! A stored shader: the text of its stages, and the values of its uniforms.

use super::{AssetType, Sharing, in_asset};
use crate::base::{Error, ErrorKind, Handle, Mat4, Result, vec2, vec3};
use crate::irr::assets::load_context::LoadContext;
use crate::irr::assets::save_context::SaveContext;
use crate::irr::format::attributes::Attributes;
use crate::irr::format::values::{Enum, FromAttribute, format_numbers};
use crate::video::{NamedUniform, Shader, ShaderRecipe, ShaderSource, Uniform};

pub(crate) fn save_shader(context: &SaveContext<'_>, shader: &Handle<Shader>) -> Result<String> {
    context.stored.name_of(shader, || {
        let recipe = shader.recipe().map_err(|error| context.cannot_save(format!("its shader is gone: {error}")))?;
        let ShaderRecipe { vertex, fragment, uniforms, has_callback } = recipe;
        if has_callback {
            context.warn("a shader's callback is left out");
        }
        let mut attributes = Attributes::new();
        for (stage, source) in [("Vertex", vertex), ("Fragment", Some(fragment))] {
            if let Some(ShaderSource { file, text }) = source {
                attributes.append(&format!("{stage}Name"), &*file.to_string_lossy());
                attributes.append(&format!("{stage}Source"), text);
            }
        }
        for (NamedUniform { name, value }, number) in uniforms.iter().zip(1..) {
            attributes.append(&format!("Uniform{number}"), name.as_str());
            attributes.append(&format!("UniformType{number}"), Enum(value.glsl_type()));
            let key = format!("UniformValue{number}");
            let numbers = match value {
                Uniform::Texture(texture) => {
                    attributes.append(&key, context.texture(Some(texture)));
                    continue;
                }
                Uniform::Int(number) => {
                    attributes.append(&key, *number);
                    continue;
                }
                Uniform::Bool(flag) => vec![f32::from(*flag)],
                Uniform::Float(number) => vec![*number],
                Uniform::Vec2(vector) => vec![vector.x, vector.y],
                Uniform::Vec3(vector) => vec![vector.x, vector.y, vector.z],
                Uniform::Vec4(numbers) => numbers.to_vec(),
                Uniform::Mat4(matrix) => AsRef::<[f32; 16]>::as_ref(matrix).to_vec(),
            };
            if numbers.iter().any(|number| number.is_nan()) {
                return Err(context.cannot_save(format!("the uniform {name} of its shader is not a number")));
            }
            attributes.append(&key, format_numbers(&numbers));
        }
        Ok(context.stored.add(AssetType::Shader, Sharing::KeepApart, attributes).name)
    })
}

pub(crate) fn load_shader(context: &LoadContext<'_>, name: &str) -> Result<Handle<Shader>> {
    context.stored.shaders.get_or_load(name, || {
        let asset = context.stored.require(name, AssetType::Shader)?;
        in_asset(asset, || {
            let source = |stage: &str| {
                let file = asset.text(&format!("{stage}Name")).unwrap_or(name);
                asset.text(&format!("{stage}Source")).map(|text| ShaderSource::new(file, text))
            };
            let fragment = source("Fragment").ok_or_else(|| malformed("it has no FragmentSource".to_owned()))?;
            let shader = context.scene().services.driver.add_shader(source("Vertex"), fragment)?;
            let types = asset.numbered::<String>("UniformType")?;
            let values = asset.numbered::<String>("UniformValue")?;
            for (uniform, (glsl_type, text)) in
                asset.numbered::<String>("Uniform")?.iter().zip(types.iter().zip(&values))
            {
                shader.set(uniform, read_uniform(context, glsl_type, text)?)?;
            }
            Ok(shader)
        })
    })
}

fn read_uniform(context: &LoadContext<'_>, glsl_type: &str, text: &str) -> Result<Uniform> {
    let numbers = text.split(',').take(17).map(f32::parse).collect::<Option<Vec<_>>>().unwrap_or_default();
    let value = match (glsl_type, &*numbers) {
        ("sampler2D", _) => Some(context.texture(text)?.into()),
        ("int", _) => i32::parse(text).map(Uniform::Int),
        ("bool", &[number]) => Some(Uniform::Bool(number != 0.0)),
        ("float", &[number]) => Some(number.into()),
        ("vec2", &[x, y]) => Some(vec2(x, y).into()),
        ("vec3", &[x, y, z]) => Some(vec3(x, y, z).into()),
        ("vec4", &[x, y, z, w]) => Some([x, y, z, w].into()),
        ("mat4", numbers) => <&[f32; 16]>::try_from(numbers).ok().map(|numbers| Uniform::Mat4(*<&Mat4>::from(numbers))),
        _ => None,
    };
    value.ok_or_else(|| malformed(format!("\"{text:.60}\" is no value of a uniform of type {glsl_type:.20}")))
}

fn malformed(cause: String) -> Error {
    Error::new(ErrorKind::Malformed, cause)
}
