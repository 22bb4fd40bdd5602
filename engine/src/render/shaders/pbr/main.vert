// The vertex shader for physically based materials. variant.rs defines the names in capitals.

#include <color>

in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;
in vec4 a_color;
in vec4 a_tint;

uniform mat4 u_view_projection;

#if NEEDS_POSITION
out vec3 v_position;
#endif
#if VERTEX_NORMALS
out vec3 v_normal;
#endif
#if VERTEX_TANGENTS
in vec4 a_tangent;
out vec4 v_tangent;
#endif
#if FIRST_UV
out vec2 v_uv;
#endif
#if SECOND_UV
in vec2 a_second_uv;
out vec2 v_second_uv;
#endif
#if VERTEX_COLORS
out vec4 v_color;
#endif
#if TINTED
flat out vec4 v_tint;
#endif
#if VOLUME
flat out float v_scale;
#endif

vec3 unit_or_zero(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

void main() {
    mat4x3 model = vertex_transform();
    vec3 position = model * vec4(a_position, 1.0);
    gl_Position = u_view_projection * vec4(position, 1.0);

#if NEEDS_POSITION
    v_position = position;
#endif
#if VERTEX_NORMALS
    v_normal = transform_normal(model, a_normal);
#endif
#if VERTEX_TANGENTS
    mat3 linear = mat3(model);
    v_tangent = vec4(unit_or_zero(linear * a_tangent.xyz), determinant(linear) < 0.0 ? -a_tangent.w : a_tangent.w);
#endif
#if FIRST_UV
    v_uv = a_uv;
#endif
#if SECOND_UV
    v_second_uv = a_second_uv;
#endif
#if VERTEX_COLORS
    v_color = vec4(srgb_to_linear(max(a_color.rgb, 0.0)), a_color.a);
#endif
#if TINTED
    v_tint = a_tint * instance_tint();
#endif
#if VOLUME
    mat4x3 instance = instance_transform();
    v_scale = (length(instance[0]) + length(instance[1]) + length(instance[2])) / 3.0;
#endif
}
