#version 330 core
// Averages each 2×2 pixels into BGR. Alpha is how many of them the arm covers, plus 5 times one's part.
uniform sampler2D fine;
out vec4 colour;

void main() {
    vec3 total = vec3(0.0);
    float covered = 0.0, part = 0.0;
    for (int i = 0; i < 4; i++) {
        vec4 texel = texelFetch(fine, 2 * ivec2(gl_FragCoord.xy) + ivec2(i % 2, i / 2), 0);
        total += texel.bgr;
        covered += sign(texel.a);
        part = texel.a;
    }
    colour = vec4(total / 4.0, covered / 255.0 + 5.0 * part);
}
