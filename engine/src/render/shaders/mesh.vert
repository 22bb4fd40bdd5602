// The vertex shader for meshes. mesh_variant.rs defines the names in capitals.

in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;
in vec4 a_color;
in vec4 a_tint;
#if SECOND_TEXTURED && SECOND_UV
in vec2 a_second_uv;
#endif
#if JOINTS_PER_VERTEX > 0
in vec4 a_joints;
in vec4 a_weights;

// The rows of each joint's matrix as three texels, with 256 joints side by side. submit/skinning.rs fills it.
uniform sampler2D u_joint_matrices;

vec4 joint_matrix_row(int joint, int row) {
    ivec2 texel = ivec2((joint & 255) * 3 + row, joint >> 8);
    return texelFetch(u_joint_matrices, texel, 0);
}

// One row of the weighted sum of this vertex's joint matrices. A joint that no vertex of the mesh uses is not read,
// because the reads are most of the cost of skinning: see `marshlight bench characters-shader`.
vec4 skin_matrix_row(int row) {
    ivec4 joints = ivec4(a_joints);
    vec4 sum = joint_matrix_row(joints.x, row) * a_weights.x;
#if JOINTS_PER_VERTEX > 1
    sum += joint_matrix_row(joints.y, row) * a_weights.y;
#endif
#if JOINTS_PER_VERTEX > 2
    sum += joint_matrix_row(joints.z, row) * a_weights.z;
#endif
#if JOINTS_PER_VERTEX > 3
    sum += joint_matrix_row(joints.w, row) * a_weights.w;
#endif
    return sum;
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
#if JOINTS_PER_VERTEX > 0
    mat4 skin_rows = mat4(skin_matrix_row(0), skin_matrix_row(1), skin_matrix_row(2), vec4(0.0, 0.0, 0.0, 1.0));
    model = model * transpose(skin_rows);
#endif
    vec3 position = model * vec4(a_position, 1.0);
    gl_Position = u_view_projection * vec4(position, 1.0);

#if NEEDS_POSITION
    v_position = position;
#endif
#if NEEDS_NORMAL
    // The cofactor matrix is the inverse transpose times the determinant, and exists at zero scale too.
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
