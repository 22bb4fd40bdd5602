//! Parses a particle plist into [`ParticleSettings`]. An embedded image is decoded, but no texture is made.

use std::path::Path;

use super::settings::{EmitterMode, ParticleSettings, ParticleTexture, Spread};
use super::simulation::EmitterSimulation;
use crate::base::{Color, Result, max_spawns_per_frame, vec2};
use crate::io::{
    File, FileSystem, Limits, NOT_UTF_8_ADVICE, Plist, PlistValue, from_base64, has_undecoded_bytes, inflate, server_of,
};
use crate::video::{BlendFactor, BlendFunc, Decoding, TextureFile};

impl ParticleSettings {
    /// Reads a particle plist.
    ///
    /// # Errors
    /// The file is missing or malformed, or has more particles than the limits allow.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        let file = files.read(path)?;
        Self::parse_with(&file, &files.limits(), |root| find_texture(root, &file, files))
    }

    /// Parses a particle plist and its embedded texture. A texture file that it names is left for the caller to find.
    pub(crate) fn parse(file: &File, decoding: Decoding) -> Result<Self> {
        Self::parse_with(file, &decoding.limits, |root| embedded_texture(root, file, decoding))
    }

    /// The most triangles that these settings generate in one frame, for [`Limits::generated_triangles`].
    pub(crate) fn max_triangles(&self) -> u64 {
        let capacity = self.max_particles as usize;
        let life_ms = f64::from(self.life.value) * 1000.0;
        let spawns = max_spawns_per_frame(self.emission_rate(), life_ms, capacity, EmitterSimulation::STEP_MS);
        2 * capacity.max(spawns) as u64
    }

    fn parse_with(
        file: &File,
        limits: &Limits,
        texture_of: impl FnOnce(&Plist) -> Result<Option<ParticleTexture>>,
    ) -> Result<Self> {
        Plist::parse(file, limits)
            .and_then(|root| {
                let settings = Self::read(&root, limits)?;
                settings.warn_of_unread_keys(&root, file.path());
                Ok(Self { texture: texture_of(&root)?, ..settings })
            })
            .map_err(|error| error.in_file(file.path()))
    }

    /// Warns of keys that editors write but that cocos2d-x ignores, and that are ignored here too.
    fn warn_of_unread_keys(&self, root: &Plist, path: &Path) {
        const POSITION_TYPE_GROUPED: f64 = 2.0;
        let warn = |what: &str| log::warn!("{}: {what}", path.display());
        let rate = root.get("emissionRate").float();
        if rate > 0.0 && (rate / self.emission_rate() - 1.0).abs() > 0.01 {
            warn("its emissionRate is not read: the rate is maxParticles over their lifespan, unless you set `rate`");
        }
        if root.get("positionType").number() == POSITION_TYPE_GROUPED {
            warn(
                "its positionType is not read: particles stay behind a moving emitter, unless you set its trail space",
            );
        }
        let is_unknown = |key| BlendFactor::from_gl(root.get(key).number() as i64).is_none();
        if is_unknown("blendFuncSource") || is_unknown("blendFuncDestination") {
            warn("a blend factor is not one that is read, so the usual one is taken");
        }
    }

    fn read(root: &Plist, limits: &Limits) -> Result<Self> {
        let count = root
            .get("maxParticles")
            .present()
            .ok_or_else(|| root.error("this is no emitter: it has no `maxParticles`"))?;
        let number = |key: &str| root.get(key).float();
        let spread_of = |value: &str, variance: &str| Spread { value: number(value), variance: number(variance) };
        let spread = |key: &str| spread_of(key, &format!("{key}Variance"));
        let point = |key: &str| vec2(number(&format!("{key}x")), number(&format!("{key}y")));
        let color = |key: &str| {
            let [r, g, b, a] = ["Red", "Green", "Blue", "Alpha"].map(|channel| number(&format!("{key}{channel}")));
            Color::rgba(r, g, b, a)
        };
        let colors = |key: &str| Spread { value: color(key), variance: color(&format!("{key}Variance")) };
        let factor = |key: &str, default| {
            root.get(key).present().and_then(|factor| BlendFactor::from_gl(factor.number() as i64)).unwrap_or(default)
        };
        // cocos2d-x reads the radius mode of Particle Designer 2, which writes a `configName`, as integers.
        let truncated = |spread: Spread| {
            if root.get("configName").text().is_empty() {
                spread
            } else {
                Spread { value: spread.value.trunc(), ..spread }
            }
        };
        let mode = match root.get("emitterType").number() as i64 {
            0 => EmitterMode::Gravity {
                acceleration: point("gravity"),
                speed: spread("speed"),
                radial: spread_of("radialAcceleration", "radialAccelVariance"),
                tangential: spread_of("tangentialAcceleration", "tangentialAccelVariance"),
                rotation_is_direction: root.get("rotationIsDir").is_true(),
            },
            1 => EmitterMode::Radius {
                start: truncated(spread("maxRadius")),
                end: truncated(spread("minRadius")),
                degrees_per_second: truncated(spread("rotatePerSecond")),
            },
            other => return Err(root.get("emitterType").error(format!("emitterType {other} is neither 0 nor 1"))),
        };
        let settings = Self {
            mode,
            max_particles: count.number() as u32,
            rate: None,
            duration: number("duration"),
            life: spread("particleLifespan"),
            angle: spread("angle"),
            position: Spread { value: point("sourcePosition"), variance: point("sourcePositionVariance") },
            start_size: spread("startParticleSize"),
            end_size: spread("finishParticleSize"),
            start_spin: spread("rotationStart"),
            end_spin: spread("rotationEnd"),
            start_color: colors("startColor"),
            end_color: colors("finishColor"),
            blend: BlendFunc::new(
                factor("blendFuncSource", BlendFactor::One),
                factor("blendFuncDestination", BlendFactor::OneMinusSourceAlpha),
            ),
            y_flip: if number("yCoordFlipped") < 0.0 { -1.0 } else { 1.0 },
            texture: None,
        };
        limits.check_generated_triangles(settings.max_triangles()).map_err(|error| count.locate(error))?;
        Ok(settings)
    }
}

/// The texture file that the plist names if that exists, and otherwise the embedded texture.
fn find_texture(root: &Plist, file: &File, files: &FileSystem) -> Result<Option<ParticleTexture>> {
    let path = root.get("textureFileName").text();
    let name = path.rsplit(['/', '\\']).next().filter(|name| !name.is_empty());
    let beside = |path: &str| match server_of(path.as_ref()) {
        Some(_) => files.locate_beside(file.path(), path.as_ref()).ok(),
        None => files.locate(&file.path().with_file_name(path)).ok(),
    };
    // The file name without its folder is tried first, because that is all that cocos2d-x tries.
    if let Some(found) = name.and_then(|name| beside(name).or_else(|| beside(path))) {
        return Ok(Some(ParticleTexture::File(found.path)));
    }
    let embedded = embedded_texture(root, file, Decoding::of(files))?;
    // This is only a warning: games often set the texture from code, and leave the editor's name in the file.
    if let (Some(name), None) = (name, &embedded) {
        let advice = if has_undecoded_bytes(name) { format!(": {NOT_UTF_8_ADVICE}") } else { String::new() };
        log::warn!("{}: its texture {name:?} cannot be found, so it has none{advice}", file.path().display());
    }
    Ok(embedded)
}

/// Decodes `textureImageData`: an image file, usually compressed with gzip, in base64.
fn embedded_texture(root: &Plist, file: &File, decoding: Decoding) -> Result<Option<ParticleTexture>> {
    let data = root.get("textureImageData");
    let compressed =
        if let PlistValue::Data(bytes) = &data.value { Ok(bytes.clone()) } else { from_base64(data.text()) };
    let decompress = |compressed: Vec<u8>| match *compressed {
        [] => Ok(None),
        // Some editors embed a PNG without compressing it.
        [0x89, b'P', b'N', b'G', ..] => Ok(Some(compressed)),
        _ => inflate(&compressed, &decoding.limits).map(Some),
    };
    let bytes = compressed.and_then(decompress).map_err(|error| data.locate(error))?;
    bytes.map(|bytes| TextureFile::decode(&bytes, file.path(), decoding).map(ParticleTexture::Embedded)).transpose()
}
