// The vertex shader of a custom shader that brings only a fragment shader. Its outputs are public.

in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;
in vec4 a_color;

uniform mat4 u_model;
uniform mat4 u_view_projection;

out vec3 v_position;
out vec3 v_normal;
out vec2 v_uv;
out vec4 v_color;

void main() {
    v_position = vec3(u_model * vec4(a_position, 1.0));
    v_normal = transpose(inverse(mat3(u_model))) * a_normal;
    v_uv = a_uv;
    v_color = a_color;
    gl_Position = u_view_projection * vec4(v_position, 1.0);
}
