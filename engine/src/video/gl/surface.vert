// Places a vertex. The names in capitals are defined by programs.rs.

in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;
in vec4 a_color;
in vec4 a_tint;
#if SECOND_TEXTURED && SECOND_UV
in vec2 a_second_uv;
#endif
#if SKINNED
in vec4 a_bindings;
in vec4 a_weights;
uniform samplerBuffer u_palette;

vec4 blended_row(int row) {
    ivec4 at = ivec4(a_bindings) * 3 + row;
    return mat4(texelFetch(u_palette, at.x), texelFetch(u_palette, at.y),
                texelFetch(u_palette, at.z), texelFetch(u_palette, at.w)) * a_weights;
}
#endif

#if INSTANCED
in vec4 i_row_x;
in vec4 i_row_y;
in vec4 i_row_z;
in vec4 i_tint;
#else
uniform mat4 u_model;
uniform vec4 u_tint;
#endif

uniform mat4 u_view_projection;
uniform mat3 u_texture_matrix;
uniform mat3 u_second_texture_matrix;

#if NEEDS_POSITION
out vec3 v_position;
#endif
#if NEEDS_NORMAL
out vec3 v_normal;
#endif
#if TEXTURED
out vec2 v_uv;
#endif
#if SECOND_TEXTURED
out vec2 v_second_uv;
#endif
#if VERTEX_COLORS
out vec4 v_color;
#endif
#if TINTED
flat out vec4 v_tint;
#endif

void main() {
#if INSTANCED
    mat4x3 model = transpose(mat3x4(i_row_x, i_row_y, i_row_z));
    vec4 tint = i_tint;
#else
    mat4x3 model = mat4x3(u_model);
    vec4 tint = u_tint;
#endif
#if SKINNED
    model = model * transpose(mat4(blended_row(0), blended_row(1), blended_row(2), vec4(0.0, 0.0, 0.0, 1.0)));
#endif
    vec3 position = model * vec4(a_position, 1.0);
    gl_Position = u_view_projection * vec4(position, 1.0);

#if NEEDS_POSITION
    v_position = position;
#endif
#if NEEDS_NORMAL
    // The cofactors are the inverse transpose but for a factor, and exist at zero scale too.
    mat3 cofactors = mat3(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1]));
    vec3 normal = cofactors * a_normal * (dot(cofactors[2], model[2]) < 0.0 ? -1.0 : 1.0);
    v_normal = normal * inversesqrt(max(dot(normal, normal), 1e-36));
#endif
#if TEXTURED
    v_uv = a_uv;
#endif
#if SECOND_TEXTURED && SECOND_UV
    v_second_uv = a_second_uv;
#elif SECOND_TEXTURED
    v_second_uv = a_uv;
#endif
#if TEXTURE_MATRICES && TEXTURED
    v_uv = vec2(u_texture_matrix * vec3(v_uv, 1.0));
#endif
#if TEXTURE_MATRICES && SECOND_TEXTURED
    v_second_uv = vec2(u_second_texture_matrix * vec3(v_second_uv, 1.0));
#endif
#if VERTEX_COLORS
    v_color = a_color;
#endif
#if TINTED
    v_tint = a_tint * tint;
#endif
}
