// Put before every shader. Colours are squared on the way in and rooted on the way out: near enough to sRGB,
// and much cheaper than pow() on software GL.

layout(std140) uniform Viewing {
    mat4 to_clip;
    mat4 to_light;  // x and y across the shadow map, z away from the light; each 0 to 1
    vec4 eye;       // w: the metres that the shadow map's depth spans
    vec4 toward_light;
};

const vec3 KEY_LIGHT = vec3(0.80, 0.75, 0.68);
const vec3 SKY_LIGHT = vec3(0.56, 0.58, 0.62);
const vec3 GROUND_LIGHT = vec3(0.30, 0.30, 0.30);

vec3 turned(vec4 quaternion, vec3 point) {
    return point + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, point) + quaternion.w * point);
}

vec3 ambient(vec3 normal) {
    return mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y);
}

// Rolls highlights off, so that pale skin keeps its shape instead of clipping to white.
vec3 displayed(vec3 light) {
    vec3 over = max(light - 0.6, 0.0);
    return sqrt(light - over + over / (1.0 + 2.2 * over));
}

// A highlight like pow(cosine, sharpness).
float gleam(float cosine, float sharpness) {
    float fall = max(1.0 - (1.0 - cosine) * sharpness * 0.25, 0.0);
    fall *= fall;
    return fall * fall;
}

#ifdef VERTEX
invariant gl_Position;  // A see-through limb is drawn twice, and must fall on the same depths.

// Seen by the light when casting, else by the eye and lifted a little, so that it does not shade itself.
void place_vertex(vec3 world, vec3 facing, out vec3 in_light) {
#ifdef SHADOW
    in_light = (to_light * vec4(world, 1.0)).xyz;
    gl_Position = vec4(2.0 * in_light - 1.0, 1.0);
#else
    in_light = (to_light * vec4(world + 0.007 * eye.w * facing, 1.0)).xyz;
    gl_Position = to_clip * vec4(world, 1.0);
#endif
}
#else
// r: depth times cover; g: cover; b: cover, more widely blurred.
uniform sampler2D shadow_map;

float daylight(vec3 in_light) {
    vec2 caster = texture(shadow_map, in_light.xy).rg;
    return 1.0 - caster.g * smoothstep(0.012, 0.06, in_light.z - caster.r / max(caster.g, 0.004));
}

vec4 shadow_texel(vec3 in_light) {
    return vec4(in_light.z, 1.0, 1.0, 1.0);
}
#endif
