// The skinned arm. One of SKIN, CLOTH, GHOST, DEPTH and SHADOW is defined, and perhaps IN_FRONT.

uniform vec4 limb;  // opacity, metres taken off the forearm, and where the limb starts and ends fading

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 weights;
layout(location = 4) in uvec4 bones;

uniform mat4 to_world;
uniform vec4 dual_quaternions[2 * BONES];
uniform vec4 flesh[FLESH_BALLS];  // centre and radius
uniform float difference[BONES];

out vec3 in_light;
out vec3 facing;
out vec3 toward_eye;
out vec4 surface;  // texture coordinates, opacity, and openness to the sky or difference from the own hand

void main() {
    // Dual quaternions keep a bent knuckle round, where blended matrices would flatten it.
    vec4 lead = dual_quaternions[2u * bones.x];
    vec4 real = weights.x * lead, dual = weights.x * dual_quaternions[2u * bones.x + 1u];
    for (int i = 1; i < 4; i++) {
        vec4 turn = dual_quaternions[2u * bones[i]];
        float weight = dot(turn, lead) < 0.0 ? -weights[i] : weights[i];
        real += weight * turn;
        dual += weight * dual_quaternions[2u * bones[i] + 1u];
    }
    float scale = inversesqrt(dot(real, real));
    real *= scale;
    dual *= scale;
    vec3 point = position - vec3(0.0, 0.0, limb.y * clamp(position.z / FOREARM_M, 0.0, 1.0));
    point = turned(real, point) + 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    vec3 outward = turned(real, normal);

    vec3 world = (to_world * vec4(point, 1.0)).xyz;
    facing = normalize(mat3(to_world) * outward);
    toward_eye = normalize(eye.xyz - world);
    surface = vec4(uv, limb.x * (1.0 - smoothstep(limb.z, limb.w, position.z)), 1.0);

    place_vertex(world, facing, in_light);

#ifdef SKIN
    for (int i = 0; i < FLESH_BALLS; i++) {
        vec3 toward = flesh[i].xyz - point;
        float nearness = inversesqrt(dot(toward, toward));
        float covered = min(flesh[i].w * nearness, 1.0);
        surface.w *= 1.0 - 0.8 * max(dot(outward, toward) * nearness, 0.0) * covered * covered;
    }
#endif
#ifdef IN_FRONT
    surface.w = weights.x * difference[bones.x] + weights.y * difference[bones.y]
        + weights.z * difference[bones.z] + weights.w * difference[bones.w];
    // Parts that match the own hand are not shown, so they must not hide the parts that are.
    gl_Position.z -= gl_Position.w * min(10.0 * surface.w, 1.0);
#endif
}
#else
in vec3 in_light;
in vec3 facing;
in vec3 toward_eye;
in vec4 surface;
out vec4 colour;

#if defined(SKIN)
uniform sampler2D markings;  // brightness, flush, palm, nail
uniform vec3 tones[3];       // back, palm, nail

void main() {
    vec4 mark = texture(markings, surface.xy);
    vec3 albedo = mix(mix(tones[0], tones[1], mark.b), tones[2], mark.a);
    albedo *= mark.r * mark.r * 1.5625 * (1.0 - mark.g * vec3(0.02, 0.30, 0.27));

    vec3 normal = normalize(facing);
    float cosine = dot(normal, toward_light.xyz);
    float sun = daylight(in_light);
    // Red light travels farthest under skin, so it wraps farthest into the shade and into creases.
    const vec3 WRAP = vec3(0.42, 0.22, 0.16);
    vec3 direct = max(cosine + WRAP, 0.0) / (1.0 + WRAP) * mix(vec3(0.40, 0.29, 0.25), vec3(1.0), sun);
    vec3 open = mix(vec3(0.30, 0.10, 0.06), vec3(1.0), surface.w);
    float head_on = abs(dot(normal, toward_eye));
    vec3 light = albedo * (KEY_LIGHT * direct * (0.4 + 0.6 * open) + ambient(normal) * open * (0.62 + 0.3 * head_on));

    float shine = dot(normal, normalize(toward_light.xyz + toward_eye));
    float grain = max(mark.r * 7.0 - 4.6, 0.0);
    float rim = (1.0 - head_on) * (1.0 - head_on);
    light += KEY_LIGHT * sun * surface.w * mix(0.05 * grain * gleam(shine, 16.0), 0.2 * gleam(shine, 60.0), mark.a);
    light += SKY_LIGHT * 0.16 * rim * rim * surface.w * (0.6 + 0.4 * normal.y);
    colour = vec4(displayed(light), 1.0) * surface.z;
}
#elif defined(CLOTH)
const vec3 WOOL = vec3(0.075, 0.125, 0.235);
const float CUFF_M = 0.03;

void main() {
    vec3 normal = normalize(facing);
    float in_cuff = step(surface.y, CUFF_M);
    float ribs = surface.x * mix(120.0, 56.0, in_cuff);
    float rib = (abs(fract(ribs) - 0.5) - 0.25) * max(1.0 - 2.5 * fwidth(ribs), 0.0);
    float rim = 1.0 - max(dot(normal, toward_eye), 0.0);
    float direct = max(dot(normal, toward_light.xyz) + 0.15, 0.0) * mix(0.3, 1.0, daylight(in_light));
    vec3 albedo = (WOOL + 0.1 * rim * rim) * (1.0 + rib * mix(0.45, 1.1, in_cuff) - 0.15 * in_cuff);
    colour = vec4(displayed(albedo * (KEY_LIGHT * direct + ambient(normal))), 1.0) * surface.z;
}
#elif defined(GHOST)
void main() {
    // Pale inside and dark at the edge, so that it shows against any skin and any background.
    vec3 normal = normalize(facing);
    float head_on = dot(normal, toward_eye);
    float slope = length(vec2(dFdx(head_on), dFdy(head_on)));
    float from_outline_px = abs(head_on) / max(slope, 1e-4);
    float edge = (1.0 - smoothstep(2.0, 6.5, from_outline_px)) * (1.0 - smoothstep(0.45, 0.7, head_on));
    float lit = 0.5 + 0.5 * dot(normal, toward_light.xyz);
    vec3 tint = mix(mix(vec3(0.50, 0.76, 0.95), vec3(0.97, 1.0, 1.0), lit * lit), vec3(0.05, 0.30, 0.56), edge);
    colour = vec4(tint, 1.0) * mix(0.55, 0.92, edge) * surface.z * surface.w;
}
#else
void main() {
    colour = shadow_texel(in_light);
}
#endif
#endif
