//! The scene's environment and environment skies as attributes.

use crate::base::{ErrorKind, Handle, Result};
use crate::irr::assets::stored::save_environment;
use crate::irr::{Attributes, LoadContext, SaveContext};
use crate::nodes::EnvironmentSkyNode;
use crate::scene::SceneManager;
use crate::video::{Environment, EnvironmentSettings};

pub(crate) const ENVIRONMENT: &str = "ml:Environment";
const INTENSITY: &str = "ml:EnvironmentIntensity";
const ROTATION: &str = "ml:EnvironmentRotation";
const BLUR: &str = "ml:Blur";

/// Reads the environment of a scene's record. A file that has none leaves the scene's as it is.
pub(crate) fn read_scene_environment(
    context: &LoadContext<'_>,
    attributes: &Attributes,
) -> Result<EnvironmentSettings> {
    let scene = context.scene();
    let fallback = match read_environment(context, attributes)? {
        Some(environment) => EnvironmentSettings { environment: Some(environment), ..EnvironmentSettings::default() },
        None => EnvironmentSettings {
            environment: scene.environment(),
            intensity: scene.environment_intensity(),
            rotation: scene.environment_rotation(),
        },
    };
    Ok(EnvironmentSettings {
        intensity: attributes.get_or(INTENSITY, fallback.intensity)?,
        rotation: attributes.get_or(ROTATION, fallback.rotation)?,
        ..fallback
    })
}

pub(crate) fn apply_scene_environment(scene: &SceneManager, settings: &EnvironmentSettings) -> Result<()> {
    scene.set_environment_intensity(settings.intensity);
    scene.set_environment_rotation(settings.rotation);
    scene.set_environment(settings.environment.as_ref())
}

pub(crate) fn write_scene_environment(context: &SaveContext<'_>, attributes: &mut Attributes) -> Result<()> {
    let scene = context.scene();
    let default = EnvironmentSettings::default();
    write_environment(context, scene.environment(), attributes)?;
    attributes.set_unless_default(INTENSITY, scene.environment_intensity(), default.intensity);
    attributes.set_unless_default(ROTATION, scene.environment_rotation(), default.rotation);
    Ok(())
}

pub(super) fn create_sky(context: &LoadContext<'_>, attributes: &Attributes) -> Result<EnvironmentSkyNode> {
    let sky = context.scene().add_environment_sky();
    sky.set_environment(read_environment(context, attributes)?.as_ref());
    sky.set_blur(attributes.get_or(BLUR, 0.0)?);
    Ok(sky)
}

pub(super) fn save_sky(context: &SaveContext<'_>, sky: &EnvironmentSkyNode, attributes: &mut Attributes) -> Result<()> {
    attributes.set_unless_default(BLUR, sky.blur(), 0.0);
    write_environment(context, sky.environment(), attributes)
}

/// An environment whose file is missing gives a warning, and its attribute is kept for the next save.
fn read_environment(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Option<Handle<Environment>>> {
    let Some(path) = attributes.text(ENVIRONMENT).filter(|path| !path.is_empty()) else { return Ok(None) };
    match context.environment(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
            context.warn(format!("an environment is left out: {error}"));
            attributes.leave_unused(ENVIRONMENT);
            Ok(None)
        }
        loaded => loaded.map(Some),
    }
}

fn write_environment(
    context: &SaveContext<'_>,
    environment: Option<Handle<Environment>>,
    attributes: &mut Attributes,
) -> Result<()> {
    if let Some(environment) = environment {
        attributes.set(ENVIRONMENT, save_environment(context, &environment)?);
    }
    Ok(())
}
