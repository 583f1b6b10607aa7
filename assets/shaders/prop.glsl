// Objects. One of SOLID, WATER and SHADOW is defined.

// 0: centre, rounding radius. 1: size, glow. 2: orientation. 3: colour, opacity.
uniform mat4 prop;
uniform float water_height_m;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 rounding;
layout(location = 3) in float whiteness;

out vec3 world;
out vec3 in_light;
out vec3 facing;
out vec3 albedo;

void main() {
    vec3 size = prop[1].xyz;
    world = prop[0].xyz + turned(prop[2], position * size + rounding * prop[0].w);
    facing = normalize(turned(prop[2], prop[0].w > 0.0 ? normal : normal / size));
    albedo = mix(prop[3].rgb * prop[3].rgb, vec3(0.9, 0.88, 0.82), whiteness);
    place_vertex(world, facing, in_light);
}
#else
in vec3 world;
in vec3 in_light;
in vec3 facing;
in vec3 albedo;
out vec4 colour;

#if defined(SOLID)
void main() {
    vec3 normal = normalize(facing);
    vec3 toward_eye = normalize(eye.xyz - world);
    float sun = daylight(in_light);
    float rim = 1.0 - abs(dot(normal, toward_eye));
    float direct = max(dot(normal, toward_light.xyz) + 0.2, 0.0) * mix(0.2, 0.8, sun);
    float shine = 0.16 * sun * gleam(dot(normal, normalize(toward_light.xyz + toward_eye)), 90.0);
    vec3 light = albedo * (KEY_LIGHT * direct + 0.85 * ambient(normal)) + shine + 0.1 * rim * rim * rim;
    light += prop[1].w * (0.55 * albedo + 0.08 + 0.4 * rim * rim);
    // As with glass, more shows at a glancing angle.
    float opacity = prop[3].a * (1.0 + (1.0 - prop[3].a) * 1.4 * rim * rim);
    colour = vec4(displayed(light), 1.0) * opacity;
}
#elif defined(WATER)
void main() {
    // Cutting the solid at a level shows its inner faces; shaded flat, they look like the water's surface.
    if (world.y > water_height_m) discard;
    vec3 side = vec3(0.20, 0.52, 0.78) * (0.85 + 0.3 * dot(facing, toward_light.xyz));
    colour = vec4(gl_FrontFacing ? side : vec3(0.47, 0.76, 0.93), 1.0);
}
#else
void main() {
    colour = shadow_texel(in_light);
}
#endif
#endif
