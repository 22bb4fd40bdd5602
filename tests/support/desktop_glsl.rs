//! Shaders that desktop GLSL allows and GLSL ES does not. The desktop's tests and the browser's both draw them.

use marshlight::Result;
use marshlight::prelude::*;

/// Each must draw this colour, once any uniform `given` has been set to 0.5.
pub const EXPECTED: [u8; 3] = [255, 128, 0];

pub const SHADERS: [(&str, &str); 10] = [
    (
        "conversions",
        "#version 330 core
        #define STEPS 4
        out vec4 pixel;
        uniform float given;
        float half_of(float x) { return x / 2; }
        void main() {
            float sum = 0;
            for (int i = 0; i < STEPS; i++) sum += i;
            vec2 size = ivec2(2, 4);
            pixel = vec4(clamp(sum / STEPS, 0, 1), half_of(1) * pow(2 * given, 3), size.y > 3 ? 0 : given, 1);
        }",
    ),
    (
        "structs and arrays",
        "struct Lamp { float power; int count; };
        const float weights[] = float[](1, 0.5, 0);
        out vec3 pixel;
        void main() {
            Lamp lamps[2] = Lamp[2](Lamp(1, 2), Lamp(3, 1));
            mat2 twice = mat2(1) * lamps[0].count;
            switch (lamps[1].count) { case 1: pixel.r = weights.length() / lamps[1].power; break; default: discard; }
            pixel.gb = twice * vec2(weights[1], 0) / 2;
        }",
    ),
    (
        "default values",
        "uniform float given = 0.1, full = 1;
        uniform vec2 pairs[2] = vec2[](vec2(1, 0), vec2(0, 1));
        out vec4 pixel;
        void main() { pixel = vec4(full * pairs[0].x, given * pairs[1].y, pairs[0].y, 1); }",
    ),
    (
        "globals that are not constant",
        "uniform float given;
        float twice(float x) { return x * 2; }
        vec3 color = vec3(twice(given), given, 0);
        out vec4 pixel;
        void main() { pixel = vec4(color, 1); }",
    ),
    (
        "GLSL 1.20",
        "#version 120
        varying vec2 v_uv;
        uniform sampler2D u_texture;
        vec4 look_up(sampler2D texture) { return texture2D(texture, v_uv); }
        void main() { gl_FragColor = look_up(u_texture) * vec4(1, .5, 0, 1); }",
    ),
    (
        "a choice between structs",
        "struct Hit { float distance; int id; };
        int calls = 0;
        Hit hit(float distance) { calls++; return Hit(distance, calls); }
        out vec4 pixel;
        out vec4 unused;
        void main() {
            Hit near = calls == 0 ? (calls > 0 ? hit(9) : hit(0.5)) : hit(7);
            unused = vec4(0);
            pixel = vec4(near.id, near.distance, calls - 1, 1);
        }",
    ),
    (
        "the preprocessor",
        "#define VECTOR(n) vec##n
        #if 0
        It isn't code.
        #error \"not this\"
        #endif
        out VECTOR(4) pixel;
        void main() { VECTOR(2) red__green = VECTOR(2)(2, 1) / 2; pixel = vec4(red__green, 0, 1); }",
    ),
    (
        "reserved words",
        "uniform sampler2D u_texture;
        in vec2 v_uv;
        layout(location = 0) out vec4 resource;
        void main() {
            vec2 texel = 1.0 / textureSize(u_texture, 0);
            vec4 sample = textureLod(u_texture, v_uv + texel, 0);
            resource = sample * vec4(1, 5e-1, 0.f, 1);
        }",
    ),
    (
        "an overloaded built-in function",
        "out vec4 pixel;
        float round(float x, float step) { return floor(x / step + 0.5) * step; }
        void main() { pixel = vec4(round(0.9, 1), round(0.6, 0.5), 0, 1); }",
    ),
    (
        "precision",
        "#ifdef GL_ES
        precision mediump float;
        #endif
        uniform lowp mat4 u_model;
        out vec4 pixel;
        void main() { pixel = vec4(u_model[3].w, float(0x80u) / 256, 0, 1); }",
    ),
];

/// Covers the screen with the shader, and returns the colour in the middle.
pub fn color_of(driver: &VideoDriver, name: &str, text: &str) -> Result<[u8; 3]> {
    let shader = driver.add_shader(None, ShaderSource::new(name, text))?;
    if text.contains("given") {
        shader.set("given", 0.5)?;
    }
    driver.begin_scene(Color::BLACK)?;
    driver.draw_full_screen(&Material::unlit().with_shader(&shader))?;
    driver.end_scene()?;
    let (width, height) = driver.screen_size();
    let [red, green, blue, _] = driver.screenshot()?.pixel(width / 2, height / 2).unwrap();
    Ok([red, green, blue])
}
