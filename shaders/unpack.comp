#version 450 core
// Copies a compressed texture to a plain one, so that the sampler decodes it.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D blocks;
layout(binding = 0) restrict writeonly uniform image2D texels;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(at, imageSize(texels)))) imageStore(texels, at, texelFetch(blocks, at, 0));
}
