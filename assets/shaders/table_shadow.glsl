// Darkens the table under whatever is in the shadow map. The shadow is crisper where its caster is near.

uniform vec4 patch_m;  // least x and z, greatest x and z
uniform float height_m;

#ifdef VERTEX
out vec3 in_light;

void main() {
    vec2 corner = mix(patch_m.xy, patch_m.zw, vec2(gl_VertexID >> 1, gl_VertexID & 1));
    vec4 world = vec4(corner.x, height_m, corner.y, 1.0);
    in_light = (to_light * world).xyz;
    gl_Position = to_clip * world;
}
#else
in vec3 in_light;
out vec4 colour;

void main() {
    vec3 caster = texture(shadow_map, in_light.xy).rgb;
    float above_m = (in_light.z - caster.r / max(caster.g, 0.004)) * eye.w;
    float contact = caster.g * (1.0 - smoothstep(0.02, 0.12, above_m));
    vec2 inside = min(in_light.xy, 1.0 - in_light.xy);
    float shade = (0.27 * caster.b + 0.16 * contact) * clamp(12.0 * min(inside.x, inside.y), 0.0, 1.0);
    colour = vec4(0.03, 0.07, 0.13, 1.0) * shade;
}
#endif
