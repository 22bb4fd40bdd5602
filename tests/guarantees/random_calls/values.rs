//! Random arguments. Most are sensible, and some are as extreme as their type allows.

use marshlight::sprite::FrameShape;

use super::World;
use super::callbacks::Hook;
use crate::support::*;

impl World {
    pub fn below(&self, count: usize) -> usize {
        self.random.index(count)
    }

    pub fn one_in(&self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn flag(&self) -> bool {
        self.one_in(2)
    }

    pub fn among<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn number(&self) -> f32 {
        if self.one_in(8) {
            self.among(&[0.0, -0.0, 1e-40, 1e-10, 1e10, -1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN])
        } else {
            self.random.range(-5.0..20.0)
        }
    }

    pub fn vec2(&self) -> Vec2 {
        vec2(self.number(), self.number())
    }

    pub fn vec3(&self) -> Vec3 {
        vec3(self.number(), self.number(), self.number())
    }

    pub fn points(&self) -> Vec<Vec3> {
        (0..self.below(7)).map(|_| self.vec3()).collect()
    }

    pub fn rect(&self) -> Rect {
        Rect::at(self.vec2(), self.vec2())
    }

    pub fn color(&self) -> Color {
        Color::rgba(self.number() / 10.0, 0.5, 1.0, self.number() / 10.0)
    }

    pub fn ms(&self) -> u64 {
        if self.one_in(6) { self.among(&[0, 1 << 32, 1 << 63, u64::MAX]) } else { 10 + self.below(100) as u64 }
    }

    /// A count that may be huge. Use it where a huge one costs nothing more, or is refused.
    pub fn count(&self) -> u32 {
        if self.one_in(6) { self.among(&[0, 1 << 31, u32::MAX]) } else { self.few() }
    }

    /// A small count, for sizes whose maximum takes seconds. `absurd_sizes.rs` tries each maximum once.
    pub fn few(&self) -> u32 {
        self.below(6) as u32
    }

    pub fn index(&self) -> usize {
        if self.one_in(6) { usize::MAX } else { self.below(3) }
    }

    pub fn text(&self) -> &'static str {
        self.among(&["", "a", "head", "walk", "two words\nand a line", "山\u{301}\u{202e}x", "\0<&\"", "\u{10ffff}"])
    }

    pub fn path(&self, usual: &'static str) -> &'static str {
        if self.one_in(5) { self.among(&["", ".", "missing.png", "a\0b", "crate.png", "knight.atlas"]) } else { usual }
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_translation(self.vec3()) * Mat4::from_scale(self.number())
    }

    pub fn viewport(&self) -> Viewport {
        Viewport::new(self.count(), self.count(), self.count(), self.count())
    }

    pub fn playback(&self) -> Playback {
        self.among(&[Playback::Once, Playback::Loop, Playback::PingPong])
    }

    pub fn texture(&self) -> Option<Handle<Texture>> {
        self.textures.pick(self).or_else(|| self.device.video_driver().add_texture("t", &self.image()).ok())
    }

    pub fn image(&self) -> Image {
        Image::from_fn(self.count() % (1 << 30) + 1, self.few(), |_, _| Color::RED.with_alpha(0.5))
    }

    pub fn frame(&self) -> Option<Handle<SpriteFrame>> {
        let texture = self.texture()?;
        Some(if self.flag() {
            SpriteFrame::whole(&texture)
        } else {
            SpriteFrame::new(&texture, FrameShape::new(self.rect()))
        })
    }

    pub fn font(&self) -> Font {
        let font = self.scene().font(self.path("hanzi.ttf")).ok().filter(|_| self.flag());
        font.unwrap_or_default().with_size(self.number())
    }

    pub fn mesh(&self) -> Handle<Mesh> {
        self.meshes.pick(self).unwrap_or_else(|| Mesh::cube(2.0))
    }

    /// A shader whose callback owns a node. Often a material is the shader's only owner.
    pub fn shader(&self) -> Option<Handle<Shader>> {
        if let Some(shader) = self.shaders.pick(self).filter(|_| self.flag()) {
            return Some(shader);
        }
        let text = "uniform float level; out vec4 pixel; void main() { pixel = vec4(level); }";
        let shader = self.device.video_driver().add_shader(None, ShaderSource::new("f", text)).ok()?;
        let hook = Hook::new(self);
        shader.on_draw(move |shader, _| {
            hook.fire();
            shader.set("level", 1.0)
        });
        Some(shader)
    }

    pub fn material(&self) -> Material {
        let mut material = if self.flag() { Material::lit() } else { Material::unlit() };
        material.texture = self.texture().filter(|_| self.flag());
        material.shader = self.one_in(3).then(|| self.shader()).flatten();
        material.wireframe = self.one_in(5);
        let kind = self.among(&[MaterialType::Solid, MaterialType::Alpha, MaterialType::Additive]);
        let matrix = TextureMatrix::new(self.vec2(), self.number(), [1.0, 1.0]);
        material.with_type(kind).with_specular(self.color(), self.number()).with_texture_matrix(matrix).with_fog(true)
    }

    pub fn event(&self) -> Event {
        let key = self.among(&[Key::W, Key::Space, Key::Left]);
        let phase = self.among(&[TouchPhase::Began, TouchPhase::Moved, TouchPhase::Ended, TouchPhase::Cancelled]);
        match self.below(11) {
            0 => Event::KeyDown(key),
            1 => Event::KeyUp(key),
            2 => Event::MouseDown(MouseButton::Left, self.vec2()),
            3 => Event::MouseUp(MouseButton::Left, self.vec2()),
            4 => Event::MouseMoved(self.vec2()),
            5 => Event::Touch { id: self.below(3) as u64, phase, position: self.vec2() },
            6 => self.among(&[Event::FocusLost, Event::FocusGained]),
            7 => Event::Resized(self.count(), self.count()),
            8 => Event::MouseMotion(self.vec2()),
            9 => Event::Acceleration(self.vec3()),
            _ => Event::custom(Hook::new(self)),
        }
    }
}

/// Makes one of these calls, each as likely as the others.
macro_rules! one_of {
    ($world:expr; $($call:expr),+ $(,)?) => {{
        let calls: &[(&str, &dyn Fn())] = &[$((stringify!($call), &|| _ = $call)),+];
        let (text, call) = calls[$world.below(calls.len())];
        $world.trace.push(format!("{} {text:.100}", $world.nested_calls_left.get()));
        call()
    }};
}
pub(super) use one_of;
