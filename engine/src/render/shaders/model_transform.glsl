// The first part of each vertex shader for meshes: instancing and skinning. A variant defines the names in capitals.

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

#if INSTANCE_ATTRIBUTES
in vec4 i_row_x;
in vec4 i_row_y;
in vec4 i_row_z;
in vec4 i_tint;

mat4x3 instance_transform() {
    return transpose(mat3x4(i_row_x, i_row_y, i_row_z));
}

vec4 instance_tint() {
    return i_tint;
}
#elif INSTANCE_TEXTURE
in float i_slot;

// Three rows of a transform and then a tint, with 256 slots side by side. submit/instance_cache.rs fills it.
uniform sampler2D u_instances;

vec4 instance_texel(int index) {
    int slot = int(i_slot);
    return texelFetch(u_instances, ivec2((slot & 255) * 4 + index, slot >> 8), 0);
}

mat4x3 instance_transform() {
    return transpose(mat3x4(instance_texel(0), instance_texel(1), instance_texel(2)));
}

vec4 instance_tint() {
    return instance_texel(3);
}
#else
uniform vec4 u_tint;

vec4 instance_tint() {
    return u_tint;
}

#if INSTANCE_QUADS
in vec4 i_center_and_angle;
in vec2 i_size;
in vec4 i_color;

uniform mat4 u_view;

mat4x3 instance_transform() {
    mat3 view_axes = transpose(mat3(u_view));
    vec2 turn = vec2(cos(i_center_and_angle.w), sin(i_center_and_angle.w));
    vec3 across = view_axes * vec3(turn, 0.0) * i_size.x;
    vec3 up = view_axes * vec3(-turn.y, turn.x, 0.0) * i_size.y;
    return mat4x3(across, up, view_axes[2], i_center_and_angle.xyz);
}
#else
uniform mat4 u_model;

mat4x3 instance_transform() {
    return mat4x3(u_model);
}
#endif
#endif

// The transform from the mesh's space to world space, with this vertex's skinning.
mat4x3 vertex_transform() {
#if JOINTS_PER_VERTEX > 0
    mat4 skin_rows = mat4(skin_matrix_row(0), skin_matrix_row(1), skin_matrix_row(2), vec4(0.0, 0.0, 0.0, 1.0));
    return instance_transform() * transpose(skin_rows);
#else
    return instance_transform();
#endif
}

// The unit normal in world space, or zero.
vec3 transform_normal(mat4x3 model, vec3 local_normal) {
    // The cofactor matrix is the inverse transpose times the determinant, and exists at zero scale too.
    mat3 cofactors = mat3(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1]));
    vec3 normal = cofactors * local_normal * (dot(cofactors[2], model[2]) < 0.0 ? -1.0 : 1.0);
    return normal * inversesqrt(max(dot(normal, normal), 1e-36));
}
