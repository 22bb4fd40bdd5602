//! The variants of a custom shader that includes chunks: it is compiled for the light and the fog that it is drawn in.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::custom::compile_stages;
use crate::base::Result;
use crate::gpu::{Gpu, SetUniform, UniformValue};
use crate::graphics::{IncludedChunks, Material, Program, ShaderState};
use crate::render::batch::PassContext;
use crate::render::chunks::color::ColorVariant;
use crate::render::chunks::environment::{self, EnvironmentVariant};
use crate::render::chunks::fog::{self, FogVariant};
use crate::render::chunks::lights::{self, LightsVariant};

/// What `ShaderState::variants` holds.
type Programs = RefCell<FxHashMap<CustomVariant, Rc<Program>>>;

/// The variant of a chunk that the shader does not include stays at its default, but for `color`: an HDR camera converts
/// the output of every shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct CustomVariant {
    lights: LightsVariant,
    fog: FogVariant,
    environment: EnvironmentVariant,
    color: ColorVariant,
}

impl CustomVariant {
    pub(crate) fn new(
        chunks: IncludedChunks,
        context: &PassContext<'_>,
        material: &Material,
        color: ColorVariant,
    ) -> Self {
        Self {
            lights: if chunks.lights { LightsVariant::new(context) } else { LightsVariant::default() },
            fog: if chunks.fog { FogVariant::new(context, material) } else { FogVariant::default() },
            environment: if chunks.environment {
                EnvironmentVariant::new(context)
            } else {
                EnvironmentVariant::default()
            },
            color,
        }
    }

    /// The variant that a new shader is checked in, and that `ShaderState::program` is compiled for.
    pub(super) fn general(chunks: IncludedChunks) -> Self {
        Self {
            lights: if chunks.lights { LightsVariant::general() } else { LightsVariant::default() },
            fog: if chunks.fog { FogVariant::general() } else { FogVariant::default() },
            environment: EnvironmentVariant { has_map: chunks.environment },
            color: ColorVariant::default(),
        }
    }

    pub(super) fn converts_output(self) -> bool {
        self.color != ColorVariant::default()
    }

    pub(super) fn defines(self) -> String {
        self.lights.defines() + &self.fog.defines() + &self.environment.defines() + &self.color.defines()
    }

    /// The program of `shader` for this variant, which is compiled on first use.
    pub(crate) fn program(self, gpu: &Gpu, shader: &ShaderState) -> Result<Rc<Program>> {
        if self == Self::general(shader.chunks) {
            return Ok(shader.program.clone());
        }
        let programs: &dyn Any = &**shader.variants.get_or_init(|| Box::new(Programs::default()));
        let mut programs = programs.downcast_ref::<Programs>().expect("only this function fills it").borrow_mut();
        if let Some(program) = programs.get(&self) {
            return Ok(program.clone());
        }
        let program = Rc::new(compile_stages(gpu, shader.vertex.as_ref(), &shader.fragment, self)?);
        programs.insert(self, program.clone());
        Ok(program)
    }
}

/// Sets the uniforms of the chunks that a custom shader includes. It is free to use the other chunks' names.
pub(crate) fn set_chunk_uniforms(set: &mut SetUniform<'_>, chunks: IncludedChunks, context: &PassContext<'_>) {
    if chunks.lights {
        lights::set_uniforms(set, context);
        set("ml_phong_ambient", UniformValue::Vec3(context.ambient.to_rgb()));
        set("ml_phong_eye", UniformValue::Vec3(context.view.eye().into()));
    }
    if chunks.fog {
        fog::set_uniforms(set, context);
    }
    if chunks.environment {
        environment::set_uniforms(set, context);
    }
}
