// The vertex shader for 2D triangles. canvas_variant.rs defines the names in capitals.

in vec3 a_position;
in vec2 a_uv;
in vec4 a_region;
in vec4 a_color;
in vec4 a_dark_and_slot;

uniform mat4 u_to_clip;

UV_INTERPOLATION out vec2 v_uv;
COLOR_INTERPOLATION out vec4 v_color;
flat out vec3 v_dark;
flat out vec4 v_region;
flat out int v_slot;
#if HAS_REPEATS
flat out vec2 v_repeats;
#endif

void main() {
    gl_Position = u_to_clip * vec4(a_position, 1.0);
    v_uv = a_uv;
    v_color = a_color;
    v_region = a_region;
    v_dark = a_dark_and_slot.rgb;
    // The low six bits are the texture slot, and the top two are CanvasExtras::REPEAT_BITS.
    int slot_and_repeats = int(a_dark_and_slot.a * 255.0 + 0.5);
    v_slot = slot_and_repeats & 63;
#if HAS_REPEATS
    v_repeats = vec2((slot_and_repeats & 64) != 0, (slot_and_repeats & 128) != 0);
#endif
}
