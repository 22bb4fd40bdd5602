//! Your own GLSL: a material with its own vertex and fragment shaders, and a post effect over the whole picture.

use marshlight::Result;
use marshlight::prelude::*;

/// The engine fills `a_*`, `u_model`, `u_view_projection` and `u_eye`. The others are ours.
const WOBBLE: &str = "
in vec3 a_position, a_normal;
uniform mat4 u_model, u_view_projection;
uniform float phase;
out vec3 position, normal;

void main() {
    vec3 waves = sin(a_normal.yzx * 4.0 + phase * vec3(1, 2, 1));
    position = vec3(u_model * vec4(a_position * (1.0 + 0.06 * (waves.x + waves.y * waves.z)), 1.0));
    normal = a_normal + 0.12 * waves.zxy;
    gl_Position = u_view_projection * vec4(position, 1.0);
}";

const WISP: &str = "
in vec3 position, normal;
uniform vec3 u_eye;
uniform vec4 glow;
uniform float phase;
out vec4 pixel;

void main() {
    vec3 facing = normalize(normal);
    float rim = 1.0 - max(dot(facing, normalize(u_eye - position)), 0.0);
    float bands = 0.5 + 0.5 * sin(facing.y * 9.0 + 2.0 * sin(facing.x * 5.0 + phase) - 2.0 * phase);
    pixel = vec4(glow.rgb * (0.2 + 0.5 * bands * bands + rim) + pow(rim, 3.0), 1.0);
}";

/// The post effect. The standard vertex shader gives it `v_uv`, and `u_texture` is the frame so far.
const BLOOM: &str = "
in vec2 v_uv;
uniform sampler2D u_texture;
out vec4 pixel;

void main() {
    vec3 halo = vec3(0.0);
    for (float tap = 0.5; tap < 24.0; tap++) {
        vec2 offset = vec2(cos(tap * 2.4), sin(tap * 2.4)) * sqrt(tap) * 0.006;
        halo += max(texture(u_texture, v_uv + offset).rgb - 0.6, 0.0) / 12.0;
    }
    float vignette = smoothstep(0.9, 0.3, distance(v_uv, vec2(0.5)));
    pixel = vec4((texture(u_texture, v_uv).rgb + halo) * vignette, 1.0);
}";

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Shaders").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let timer = device.timer();
    scene.add_octree(&scene.mesh("media/ruins.glb")?).set_tint(Color::rgb(0.4, 0.45, 0.7));
    let camera = scene.add_camera([-1.0, 2.2, -10.5], [0.0, 1.9, -4.0]);
    camera.set_perspective(55.0);
    camera.add_animator(OrbitCamera::new());

    // A mistake comes back as "wisp.frag, line 9: ...". `driver.shader` reads the same from files.
    let wisp =
        driver.add_shader(Some(ShaderSource::new("wobble.vert", WOBBLE)), ShaderSource::new("wisp.frag", WISP))?;
    let bloom = driver.add_shader(None, ShaderSource::new("bloom.frag", BLOOM))?;

    // This callback runs before each draw. Every wisp gets its node's tint, and a phase that depends on where it is.
    wisp.on_draw(move |shader, draw| {
        shader.set("glow", draw.tint)?;
        shader.set("phase", (timer.time_ms() % 4000) as f32 / 4000.0 * std::f32::consts::TAU + draw.to_world.w.x)
    });
    let wisps =
        [(0.0, 2.1, 1.1, [0.2, 1.0, 0.6]), (-2.3, 1.4, 0.65, [0.3, 0.6, 1.0]), (2.3, 2.8, 0.7, [1.0, 0.5, 0.2])];
    for (x, y, radius, [r, g, b]) in wisps {
        let node = scene.add_sphere(radius);
        node.set_material(Material::unlit().with_shader(&wisp));
        node.set_tint(Color::rgb(r, g, b));
        node.add_animator(FlyCircle::new([x, y, -4.0], 0.3));
    }

    while device.next_frame().await {
        driver.begin_scene(Color::rgb8(24, 24, 56))?;
        scene.draw_all()?;
        driver.apply_post_effect(&bloom)?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `shader.set("glow", 1.0)`, to see a uniform's type checked.
}
