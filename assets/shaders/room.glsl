// The room's large surfaces, each a box. Positions are in the room's own axes, with the table's top at y = 0.

uniform vec3 box[2];  // least and greatest corner
uniform int material;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

out vec3 place;
out vec3 facing;

void main() {
    place = mix(box[0], box[1], position + 0.5);
    facing = normal;
    gl_Position = to_clip * vec4(place, 1.0);
}
#else
in vec3 place;
in vec3 facing;
out vec4 colour;

const int WALLS = 0, TABLE = 1, PAINT = 2, GARDEN = 3;

float speck(vec2 cell) {
    vec3 mixed = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
    mixed += dot(mixed, mixed.yzx + 33.33);
    return fract((mixed.x + mixed.y) * mixed.z);
}

float noise(vec2 point) {
    vec2 cell = floor(point), share = smoothstep(0.0, 1.0, fract(point));
    return mix(
        mix(speck(cell), speck(cell + vec2(1, 0)), share.x),
        mix(speck(cell + vec2(0, 1)), speck(cell + 1.0), share.x),
        share.y
    );
}

vec3 oak(vec2 point) {
    float plank = floor(point.y / 0.16);
    point.x += 7.0 * speck(vec2(plank, 3.0));
    float grain = 0.6 * noise(vec2(2.5 * point.x, 70.0 * point.y + 4.0 * noise(5.0 * point)))
        + 0.4 * noise(point * vec2(9.0, 240.0));
    return mix(vec3(0.78, 0.65, 0.50), vec3(0.88, 0.78, 0.64), 0.75 * grain + 0.25 * speck(vec2(plank, 9.0)));
}

vec3 table(vec2 point) {
    vec2 beyond = abs(point - vec2(0.0, -0.14)) - vec2(0.52, 0.33);
    float off_mat_m = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - 0.05;
    vec3 felt = vec3(0.50, 0.63, 0.63) * (0.985 + 0.03 * noise(point * 260.0));
    felt *= 1.0 + 0.12 * (1.0 - smoothstep(0.0, 0.0016, abs(off_mat_m + 0.012)));
    vec3 wood = oak(point) * (0.82 + 0.18 * smoothstep(0.0, 0.007, off_mat_m));
    vec2 off_centre = point - vec2(0.0, -0.2);
    float pool = 1.06 - 0.42 * min(dot(off_centre, off_centre), 0.45);
    return mix(felt, wood, smoothstep(-0.001, 0.001, off_mat_m)) * pool;
}

vec3 garden(vec2 point) {
    vec3 view = mix(vec3(0.97, 0.97, 0.93), vec3(0.68, 0.84, 0.96), smoothstep(0.15, 0.9, point.y));
    for (int row = 0; row < 3; row++) {
        float near = float(row);
        float top = 0.17 - 0.065 * near + 0.11 * noise(vec2(point.x * (2.2 + 1.7 * near), 5.0 * near))
            + 0.012 * near * noise(vec2(point.x * 30.0, near));
        vec3 leaves = mix(vec3(0.79, 0.88, 0.85), vec3(0.56, 0.73, 0.52), 0.5 * near);
        leaves += 0.035 * near * noise(point * 24.0 + near);
        view = mix(leaves, view, smoothstep(-0.004, 0.004, point.y - top));
    }
    return view;
}

void main() {
    float shade = 0.88 + 0.1 * facing.y + 0.05 * abs(facing.z);
    vec3 tint;
    if (material == TABLE) {
        tint = facing.y > 0.5 ? table(place.xz) : oak(place.xy) * 0.8;
    } else if (material == GARDEN) {
        tint = garden(place.xy);
    } else if (material == PAINT) {
        tint = vec3(0.99, 0.98, 0.95) * shade;
    } else if (facing.y < -0.5) {
        tint = oak(place.zx) * 0.72;
    } else {
        tint = vec3(0.95, 0.92, 0.86) * shade * (0.88 + 0.12 * smoothstep(-0.05, 0.25, place.y));
    }
    colour = vec4(tint, 1.0);
}
#endif
