#version 330 core
uniform mat4 skinning[20];
uniform mat3 lens;
uniform float plump_m;
uniform vec2 cloth_span_m;

in vec3 positions;
in vec3 normals;
in vec2 uvs;
in vec4 weights;
in vec4 bones;

out vec4 surface;  // The normal, and the depth in metres.
out vec3 spot;  // The place on the skin's texture, and the metres above the wrist.
flat out float part;  // 1 more than the bone's number.

void main() {
    mat4 move = mat4(0.0);
    for (int i = 0; i < 4; i++) move += weights[i] * skinning[int(bones[i])];
    float above_wrist_m = positions.z;
    float cloth = step(cloth_span_m.x, above_wrist_m) * step(above_wrist_m, cloth_span_m.y);
    float folds = 0.005 + 0.002 * sin(positions.z * 190.0 + positions.x * 120.0 + cloth_span_m.x * 900.0);
    vec3 point = (move * vec4(positions + normals * (plump_m + cloth * folds), 1.0)).xyz;
    surface = vec4(mat3(move) * normals, point.z);
    spot = vec3(uvs, above_wrist_m);
    part = bones[0] + 1.0;
    // Rows are read back bottom first, so y is left pointing down.
    gl_Position = vec4((lens * point).xy, point.z - 0.1, point.z);
}
