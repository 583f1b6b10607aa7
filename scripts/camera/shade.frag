#version 330 core
uniform sampler2D marks;
uniform vec3 digit_ends[30];
uniform vec3 skin, pale, nail, cloth, ambient;
uniform vec3 light_directions[2];
uniform vec3 light_colours[2];
uniform vec2 cloth_span_m;
uniform float markings, gloss, softness;

in vec3 point;
in vec3 facing;
in vec2 uv;
in float above_wrist_m;
flat in int bone;

out vec4 colour;

const float RADIUS_M = 0.009;
const int FIRST_DIGIT_BONE = 5;

// Each bone of a digit shades the rest of the hand as a capsule would. x is for ambient light, y for the lamp.
vec2 openness(vec3 normal, vec3 lamp) {
    vec2 lit = vec2(1.0);
    for (int i = 1; i < 15; i++) {
        if (i + FIRST_DIGIT_BONE == bone) continue;
        vec3 start = digit_ends[2 * i] - point, along = digit_ends[2 * i + 1] - digit_ends[2 * i];
        vec3 nearest = start + along * clamp(-dot(start, along) / dot(along, along), 0.0, 1.0);
        float gap = max(length(nearest), RADIUS_M);
        lit.x *= 1.0 - 0.9 * max(dot(normal, nearest) / gap, 0.0) * pow(RADIUS_M / gap, 1.3);

        vec3 across = along - lamp * dot(along, lamp);
        nearest = start + along * clamp(-dot(start, across) / (dot(across, across) + 1e-9), 0.0, 1.0);
        float ahead = dot(nearest, lamp), miss = length(nearest - lamp * ahead);
        float blur = softness * 0.4 * max(ahead, 0.002);
        float shade = 1.0 - smoothstep(RADIUS_M - blur, RADIUS_M + blur, miss);
        lit.y *= 1.0 - shade * smoothstep(0.004, 0.014, ahead);
    }
    return lit;
}

void main() {
    vec4 mark = texture(marks, uv);
    vec3 albedo = mix(mix(skin, pale, mark.b), nail, mark.a) * pow(mark.r / 0.8, markings);
    albedo *= 1.0 - min(markings, 1.5) * (mark.g - 0.2) * vec3(0.0, 0.25, 0.2);
    if (above_wrist_m > cloth_span_m.x && above_wrist_m < cloth_span_m.y) albedo = cloth;

    vec3 normal = normalize(facing), eye = -normalize(point);
    vec2 lit = openness(normal, normalize(light_directions[0]));
    // Light that has passed through flesh is red, so shade is redder than lit skin.
    vec3 shade = pow(vec3(lit.x), vec3(0.8, 1.2, 1.3));
    vec3 total = albedo * ambient * shade * (0.6 + 0.4 * max(dot(normal, eye), 0.0) - 0.2 * normal.y);
    for (int i = 0; i < 2; i++) {
        vec3 lamp = normalize(light_directions[i]), wrap = softness * vec3(0.6, 0.35, 0.3);
        vec3 diffuse = max(dot(normal, lamp) + wrap, 0.0) / (1.0 + wrap);
        float shine = gloss * (1.0 + 2.0 * mark.a) * pow(max(dot(normal, normalize(lamp + eye)), 0.0), 24.0);
        total += light_colours[i] * (albedo + shine) * diffuse * (i == 0 ? lit.y * sqrt(shade) : shade);
    }
    // Alpha both marks the arm and says which bone this is.
    colour = vec4(pow(total, vec3(1.0 / 2.2)), float(bone + 1) / 255.0);
}
