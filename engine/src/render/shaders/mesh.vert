// The vertex shader for Irrlicht's materials. It follows model_transform.glsl, and mesh_variant.rs defines the names in
// capitals.

in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;
in vec4 a_color;
in vec4 a_tint;
#if SECOND_TEXTURED && SECOND_UV
in vec2 a_second_uv;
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
    mat4x3 model = vertex_transform();
    vec3 position = model * vec4(a_position, 1.0);
    gl_Position = u_view_projection * vec4(position, 1.0);

#if NEEDS_POSITION
    v_position = position;
#endif
#if NEEDS_NORMAL
    v_normal = transform_normal(model, a_normal);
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
#if VERTEX_COLORS && INSTANCE_QUADS
    v_color = i_color;
#elif VERTEX_COLORS
    v_color = a_color;
#endif
#if TINTED
    v_tint = a_tint * instance_tint();
#endif
}
