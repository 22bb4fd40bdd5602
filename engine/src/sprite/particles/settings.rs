//! What a particle plist says.

use std::path::{Path, PathBuf};

use crate::base::{Color, Result, Vec2, births_in_a_frame, vec2};
use crate::io::{File, FileSystem, Limits, Plist, PlistValue, from_base64, inflate};
use crate::video::{BlendFactor, BlendFunc, Decoding, TextureFile};

/// A value, and how far each particle's may be from it either way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names explain themselves")]
#[expect(clippy::exhaustive_structs, reason = "it can have no other parts")]
pub struct Spread<T = f32> {
    pub value: T,
    pub variance: T,
}

/// How particles move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EmitterMode {
    /// Thrown, and then pulled.
    Gravity {
        /// In points a second, each second.
        acceleration: Vec2,
        /// At birth.
        speed: Spread,
        /// The acceleration away from the emitter.
        radial: Spread,
        /// The acceleration round it, anticlockwise.
        tangential: Spread,
        /// Whether a particle starts turned the way that it goes.
        rotation_is_direction: bool,
    },
    /// Circling the emitter.
    Radius {
        /// The radius at birth.
        start: Spread,
        /// The radius at death; -1 for as at birth.
        end: Spread,
        /// How fast it circles.
        degrees_per_second: Spread,
    },
}

/// Where the particles' picture is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ParticleTexture {
    /// In a file beside the plist.
    File(PathBuf),
    /// In the plist itself.
    Embedded(TextureFile),
}

/// An emitter's settings, in the file's terms: seconds, points, and spins in degrees clockwise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParticleSettings {
    /// How they move.
    pub mode: EmitterMode,
    /// How many live at once, at most.
    pub max_particles: u32,
    /// How many are born each second; `None` for as many as keep `max_particles` alive.
    pub rate: Option<f32>,
    /// For how long it emits; below 0 for ever.
    pub duration: f32,
    /// How long each lives.
    pub life: Spread,
    /// The way that each sets off, in degrees anticlockwise from +X.
    pub angle: Spread,
    /// The value places the emitter's node, and the variance each particle around that.
    pub position: Spread<Vec2>,
    /// The side of its square at birth.
    pub start_size: Spread,
    /// The side at death; -1 for as at birth.
    pub end_size: Spread,
    /// Its spin at birth.
    pub start_spin: Spread,
    /// Its spin at death.
    pub end_spin: Spread,
    /// Its colour at birth.
    pub start_color: Spread<Color>,
    /// Its colour at death.
    pub end_color: Spread<Color>,
    /// How they are blended.
    pub blend: BlendFunc,
    /// 1, or -1 to turn all motion upside down.
    pub y_flip: f32,
    /// Their picture, if the file has one.
    pub texture: Option<ParticleTexture>,
}

impl<T> Spread<T> {
    /// From `value - variance` to `value + variance`.
    pub const fn new(value: T, variance: T) -> Self {
        Self { value, variance }
    }
}

/// A fountain of white squares, to change as you like.
impl Default for ParticleSettings {
    fn default() -> Self {
        let (none, origin) = (Spread::new(0.0, 0.0), vec2(0.0, 0.0));
        let (acceleration, speed) = (vec2(0.0, -200.0), Spread::new(200.0, 30.0));
        Self {
            mode: EmitterMode::Gravity {
                acceleration,
                speed,
                radial: none,
                tangential: none,
                rotation_is_direction: false,
            },
            max_particles: 100,
            rate: None,
            duration: -1.0,
            life: Spread::new(2.0, 0.0),
            angle: Spread::new(90.0, 15.0),
            position: Spread::new(origin, origin),
            start_size: Spread::new(6.0, 2.0),
            end_size: Spread::new(-1.0, 0.0),
            start_spin: none,
            end_spin: none,
            start_color: Spread::new(Color::WHITE, Color::TRANSPARENT),
            end_color: Spread::new(Color::WHITE.with_alpha(0.0), Color::TRANSPARENT),
            blend: BlendFunc::NORMAL,
            y_flip: 1.0,
            texture: None,
        }
    }
}

impl ParticleSettings {
    /// Reads a particle plist.
    ///
    /// # Errors
    /// The file is missing or malformed, or has more particles than the limits allow.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        let file = files.read(path)?;
        Self::parse_with(&file, &files.limits(), |root| read_texture(root, &file, files))
    }

    /// With only an embedded texture: one that the file names is the caller's to find.
    pub(crate) fn parse(file: &File, decoding: Decoding) -> Result<Self> {
        Self::parse_with(file, &decoding.limits, |root| embedded_texture(root, file, decoding))
    }

    /// Particles a second, while there is room. With no `rate`, it is infinite if their life is 0, and comes from its
    /// variance alone.
    pub fn emission_rate(&self) -> f32 {
        self.rate.map_or(self.max_particles as f32 / self.life.value.max(0.0), |rate| rate.max(0.0))
    }

    /// What it counts as against [`Limits::generated_triangles`].
    pub(crate) fn triangles(&self) -> u64 {
        let (room, life_ms) = (self.max_particles as usize, f64::from(self.life.value) * 1000.0);
        2 * room.max(births_in_a_frame(self.emission_rate(), life_ms, room, super::EmitterSimulation::STEP_MS)) as u64
    }

    fn parse_with(
        file: &File,
        limits: &Limits,
        texture_of: impl FnOnce(&Plist) -> Result<Option<ParticleTexture>>,
    ) -> Result<Self> {
        Plist::parse(file, limits)
            .and_then(|root| {
                Self::read(&root, limits).and_then(|rest| Ok(Self { texture: texture_of(&root)?, ..rest }))
            })
            .map_err(|error| error.in_file(file.path()))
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
        let factor = |key: &str, usual| {
            root.get(key).present().and_then(|factor| BlendFactor::from_gl(factor.number() as i64)).unwrap_or(usual)
        };
        // Particle Designer 2, which names its configurations, is read in whole numbers here.
        let whole = |spread: Spread| {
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
                start: whole(spread("maxRadius")),
                end: whole(spread("minRadius")),
                degrees_per_second: whole(spread("rotatePerSecond")),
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
        limits.check_generated_triangles(settings.triangles()).map_err(|error| count.locate(error))?;
        Ok(settings)
    }
}

fn read_texture(root: &Plist, file: &File, files: &FileSystem) -> Result<Option<ParticleTexture>> {
    let path = root.get("textureFileName").text();
    let name = path.rsplit(['/', '\\']).next().filter(|name| !name.is_empty());
    let beside = |path| files.locate(&file.path().with_file_name(path)).ok();
    // The bare name comes first, as it is all that cocos2d-x tries.
    if let Some(found) = name.and_then(|name| beside(name).or_else(|| beside(path))) {
        return Ok(Some(ParticleTexture::File(found.path)));
    }
    let embedded = embedded_texture(root, file, Decoding::of(files))?;
    // Games often set the picture from code, and leave the editor's name in the file.
    if let (Some(name), None) = (name, &embedded) {
        log::warn!("{}: its texture {name:?} cannot be found, so it has none", file.path().display());
    }
    Ok(embedded)
}

fn embedded_texture(root: &Plist, file: &File, decoding: Decoding) -> Result<Option<ParticleTexture>> {
    let data = root.get("textureImageData");
    let packed = if let PlistValue::Data(bytes) = &data.value { Ok(bytes.clone()) } else { from_base64(data.text()) };
    let unpack = |packed: Vec<u8>| (!packed.is_empty()).then(|| inflate(&packed, &decoding.limits)).transpose();
    let bytes = packed.and_then(unpack).map_err(|error| data.locate(error))?;
    bytes.map(|bytes| TextureFile::decode(&bytes, file.path(), decoding).map(ParticleTexture::Embedded)).transpose()
}
