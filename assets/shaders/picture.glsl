// Draws a texture over the whole viewport. One of COPY, DEFOCUS and SHADOW_BLUR is defined.

#ifdef VERTEX
uniform vec4 region = vec4(0.0, 0.0, 1.0, 1.0);  // texture coordinates at the bottom left and top right
out vec2 uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    uv = mix(region.xy, region.zw, corner);
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D picture;
uniform vec2 stride;
in vec2 uv;
out vec4 colour;

#if defined(COPY)
void main() {
    colour = vec4(texture(picture, uv).rgb, 1.0);
}
#elif defined(DEFOCUS)
void main() {
    // The room recedes up the picture, so the blur grows that way, as it would with the eye on the hand.
    vec2 reach = stride * mix(0.2, 1.0, smoothstep(0.4, 0.85, uv.y));
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 12; tap++) {
        float turn = 2.4 * float(tap);
        sum += texture(picture, uv + reach * sqrt((float(tap) + 0.5) / 12.0) * vec2(cos(turn), sin(turn))).rgb;
    }
    colour = vec4(sum / 12.0, 1.0);
}
#else
void main() {
    vec4 near = texture(picture, uv - 0.6 * stride) + texture(picture, uv + 0.6 * stride);
    float far = texture(picture, uv - 2.4 * stride).b + texture(picture, uv + 2.4 * stride).b;
    colour = vec4(0.5 * near.rg, 0.28 * near.b + 0.22 * far, 1.0);
}
#endif
#endif
