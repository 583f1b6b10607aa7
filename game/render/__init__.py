"""Everything seen and heard: meshes, shaders, the HUD, and the screen, AR and VR views."""
