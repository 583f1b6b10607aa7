// Flat shapes and lettering, one instance each, in pixels from the top left. One of SHAPE, TEXT and INSET is
// defined.

#ifdef VERTEX
layout(location = 0) in vec4 rectangle;  // left, top, width, height
layout(location = 1) in vec4 paint;
layout(location = 2) in vec4 detail;  // SHAPE: radius, stroke, share of the ring, tilt. Else: texture region.

uniform mat4 pixels_to_clip;
out vec2 place;
flat out vec4 tint;
flat out vec4 form;
flat out vec2 half_size;

void main() {
    vec2 corner = vec2(gl_VertexID >> 1, gl_VertexID & 1);
    tint = vec4(paint.rgb, 1.0) * paint.a;
    form = detail;
    half_size = 0.5 * rectangle.zw;
#ifdef SHAPE
    place = (2.0 * corner - 1.0) * (half_size + 1.0);
    vec2 across = vec2(cos(detail.w), sin(detail.w));
    vec2 pixel = rectangle.xy + half_size + mat2(across, -across.y, across.x) * place;
#else
    place = mix(detail.xy, detail.zw, corner);
    vec2 pixel = rectangle.xy + corner * rectangle.zw;
#endif
    gl_Position = pixels_to_clip * vec4(pixel, 0.0, 1.0);
}
#else
uniform sampler2D picture;
in vec2 place;
flat in vec4 tint;
flat in vec4 form;
flat in vec2 half_size;
out vec4 colour;

void main() {
#if defined(SHAPE)
    vec2 beyond = abs(place) - half_size + form.x;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - form.x;
    // A negative stroke asks for an edge that fades over that many pixels: a card's shadow.
    float cover = clamp((0.5 - outside) / max(-form.y, 1.0), 0.0, 1.0);
    cover *= form.y > 0.0 ? clamp(outside + form.y + 0.5, 0.0, 1.0) : form.y < 0.0 ? cover : 1.0;
    if (form.z < 1.0) {
        float turns = 0.5 + atan(-place.x, place.y) / 6.2831853;
        cover *= clamp((form.z - turns) * 6.2831853 * form.x, 0.0, 1.0);
    }
    colour = tint * cover;
#elif defined(TEXT)
    colour = tint * texture(picture, place).r;
#else
    colour = vec4(texture(picture, place).rgb, 1.0);
#endif
}
#endif
