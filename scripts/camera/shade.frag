#version 330 core
// Lights a pixel's samples and averages them into BGR. Alpha is how many quarters of it the arm covers, plus 5
// times one sample's part.
uniform sampler2D marks, surfaces, spots;
uniform mat3 rays;
uniform int fineness;
uniform vec3 digit_ends[30];
uniform vec3 skin, pale, nail, cloth, ambient;
uniform vec3 light_directions[2];
uniform vec3 light_colours[2];
uniform vec2 cloth_span_m;
uniform float markings, gloss, softness, mark_level;

out vec4 colour;

const float RADIUS_M = 0.009;
const int FIRST_DIGIT_BONE = 5;

// Each bone of a digit shades the rest of the hand as a capsule would. x is for ambient light, y for the lamp.
vec2 openness(vec3 point, vec3 normal, int bone, vec3 lamp) {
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

vec3 radiance(vec3 spot, vec3 normal, vec3 eye, vec2 lit) {
    vec4 mark = textureLod(marks, spot.xy, mark_level);
    vec3 albedo = mix(mix(skin, pale, mark.b), nail, mark.a) * pow(mark.r / 0.8, markings);
    albedo *= 1.0 - min(markings, 1.5) * (mark.g - 0.2) * vec3(0.0, 0.25, 0.2);
    if (spot.z > cloth_span_m.x && spot.z < cloth_span_m.y) albedo = cloth;

    // Light that has passed through flesh is red, so shade is redder than lit skin.
    vec3 shade = pow(vec3(lit.x), vec3(0.8, 1.2, 1.3));
    vec3 total = albedo * ambient * shade * (0.6 + 0.4 * max(dot(normal, eye), 0.0) - 0.2 * normal.y);
    for (int i = 0; i < 2; i++) {
        vec3 lamp = normalize(light_directions[i]), wrap = softness * vec3(0.6, 0.35, 0.3);
        vec3 diffuse = max(dot(normal, lamp) + wrap, 0.0) / (1.0 + wrap);
        float shine = gloss * (1.0 + 2.0 * mark.a) * pow(max(dot(normal, normalize(lamp + eye)), 0.0), 24.0);
        total += light_colours[i] * (albedo + shine) * diffuse * (i == 0 ? lit.y * sqrt(shade) : shade);
    }
    return pow(total, vec3(1.0 / 2.2));
}

void main() {
    ivec2 corner = fineness * ivec2(gl_FragCoord.xy), chosen = corner;
    int samples = fineness * fineness;
    float covered = 0.0, part = 0.0;
    for (int i = 0; i < samples; i++) {
        ivec2 at = corner + ivec2(i % 2, i / 2);
        float here = texelFetch(spots, at, 0).w;
        covered += sign(here);
        if (here > 0.0) {
            chosen = at;
            part = here;
        }
    }
    if (covered == 0.0) discard;

    // Shadows are soft and costly, so one sample's serve them all.
    vec4 surface = texelFetch(surfaces, chosen, 0);
    vec3 ray = rays * vec3((vec2(chosen) + 0.5) / vec2(textureSize(spots, 0)) * 2.0 - 1.0, 1.0);
    vec2 lit = openness(ray * surface.w, normalize(surface.xyz), int(part) - 1, normalize(light_directions[0]));
    vec3 total = vec3(0.0), eye = -normalize(ray);
    for (int i = 0; i < samples; i++) {
        ivec2 at = corner + ivec2(i % 2, i / 2);
        vec4 spot = texelFetch(spots, at, 0);
        if (spot.w > 0.0) total += min(radiance(spot.xyz, normalize(texelFetch(surfaces, at, 0).xyz), eye, lit), 1.0);
    }
    colour = vec4(total.bgr / samples, (4.0 * covered / samples + 5.0 * part) / 255.0);
}
