#version 330 core
// Only notes what lies at each sample. Shading these tiny triangles one by one is slow without a graphics card.
in vec4 surface;
in vec3 spot;
flat in float part;

layout(location = 0) out vec4 surfaces;
layout(location = 1) out vec4 spots;

void main() {
    surfaces = surface;
    spots = vec4(spot, part);
}
