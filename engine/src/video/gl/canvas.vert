// Places a corner of a 2D triangle.

in vec3 a_position;
in vec2 a_uv;
in vec4 a_region;
in vec4 a_color;
in vec4 a_dark_and_slot;

uniform mat4 u_to_clip;

SMOOTH out vec2 v_uv;
SHADED out vec4 v_color;
flat out vec3 v_dark;
flat out vec4 v_region;
flat out int v_slot;

void main() {
    gl_Position = u_to_clip * vec4(a_position, 1.0);
    v_uv = a_uv;
    v_color = a_color;
    v_region = a_region;
    v_dark = a_dark_and_slot.rgb;
    v_slot = int(a_dark_and_slot.a * 255.0 + 0.5);
}
