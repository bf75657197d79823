#version 450 core
// Draws the scene by casting a ray for each pixel. The texture unit chooses and filters the mip levels, from the
// same differences between neighbouring pixels that a rasteriser would give it. Lengths are in metres, and y is up.

#ifdef MIRROR  // The chain is a cube map, which is shown as the sky and on a mirror ball.
#define Sampler samplerCube
#define Place vec3
#else
#define Sampler sampler2D
#define Place vec2
#endif

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform Sampler chain;
layout(binding = 1) uniform Sampler level_numbers;  // Level n holds 16n / 255, and is sampled as the chain is.
layout(binding = 0, rgba8) uniform writeonly image2D picture;

uniform vec3 eye;
uniform mat3 to_ray;    // From (x, y, 1) in the frame's pixels.
uniform vec4 grid;      // The frame's pixel is the picture's × zw + xy.
uniform int scenery;    // The viewer's Scenery.
uniform int samples;    // More than 1 supersamples level 0.
uniform int shown;      // The viewer's SceneOutput.
uniform float threshold;
uniform float brightness;
uniform bool is_premultiplied;
uniform bool lacks_z;
uniform int max_taps;  // More than 1 makes the shader do the anisotropic sampling.
uniform vec3 level_colours[8];
uniform mat3 to_srgb;  // From the primaries of the image.

const int foliage = 2, lit_floor = 3;
const int tinted = 1, level_only = 2, with_cover = 3;

// Everything repeats after 64 cells, which is world_period in camera.cpp.
const float cell_side = 5;
const int max_rows = 64;
const float max_card_height = 3.6;
const float tile_width = 4;
const vec3 haze = vec3(0.72, 0.79, 0.86);
const vec3 sun = normalize(vec3(0.15, 0.42, -1));

struct Hit {
  vec3 light;
  float metres;
  float level;  // Negative if the ray met nothing that has the texture.
};

vec4 random4(ivec2 cell) {
  uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y + 1) * 0x85ebca77u;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  bits = (bits ^ bits >> 13) * 0x297a2d39u;
  return unpackUnorm4x8(bits ^ bits >> 16);
}

// How far the hit on a plane moves, from this pixel to the next in x and in y. `axis` is the plane's normal.
mat2x3 pixel_steps(vec3 ray, float t, int axis) {
  return t * mat2x3(to_ray[0] - ray * (to_ray[0][axis] / ray[axis]), to_ray[1] - ray * (to_ray[1][axis] / ray[axis]));
}

// Shortens the footprint's long side to that of one tap, and returns the number of taps along it.
int split_footprint(inout Place dx, inout Place dy, out Place along) {
#ifdef MIRROR
  float size = 0.5 * textureSize(chain, 0).x;
#else
  vec2 size = textureSize(chain, 0);
#endif
  vec2 sides = vec2(length(dx * size), length(dy * size));
  float taps = clamp(ceil(max(sides.x, sides.y) / max(min(sides.x, sides.y), 1.0)), 1.0, float(max_taps));
  along = sides.x > sides.y ? dx : dy;
  dx *= min(max(sides.x / taps, sides.y) / sides.x, 1);
  dy *= min(max(sides.y / taps, sides.x) / sides.y, 1);
  return int(taps);
}

vec4 texel_at(Place uv, Place dx, Place dy) {
  if (samples > 1) return textureLod(chain, uv, 0.0);
  Place along = Place(0);
  int taps = max_taps > 1 ? split_footprint(dx, dy, along) : 1;
  vec4 sum = vec4(0);
  for (int tap = 0; tap < taps; ++tap) sum += textureGrad(chain, uv + along * ((tap + 0.5) / taps - 0.5), dx, dy);
  return sum / taps;
}

float level_at(Place uv, Place dx, Place dy) {
  if (shown != tinted && shown != level_only) return 0;
  Place along;
  if (max_taps > 1) split_footprint(dx, dy, along);
  return 255.0 / 16 * textureGrad(level_numbers, uv, dx, dy).r;
}

vec3 over_grey(vec4 texel) { return to_srgb * texel.rgb * (is_premultiplied ? 1 : texel.a) + 0.1 * (1 - texel.a); }

#ifdef MIRROR
const float ball_radius = 2.4;

// Positive if a ray of unit length hits the ball, and then the square of half its path inside.
float depth_in_ball(vec3 ray) { return dot(eye, ray) * dot(eye, ray) - dot(eye, eye) + ball_radius * ball_radius; }

// The neighbour of a ray that hits the ball may miss it, and is then taken to graze it.
vec3 sky_direction(vec3 ray, bool is_reflected) {
  ray = normalize(ray);
  if (is_reflected) ray = reflect(ray, normalize(eye - ray * (dot(eye, ray) + sqrt(max(depth_in_ball(ray), 0)))));
  return ray * vec3(1, 1, -1);  // Cube maps are left-handed.
}

Hit trace(vec2 pixel) {
  vec3 ray = to_ray * vec3(pixel, 1);
  bool is_reflected = depth_in_ball(normalize(ray)) > 0 && dot(eye, ray) < 0;
  vec3 at = sky_direction(ray, is_reflected);
  vec3 dx = sky_direction(ray + to_ray[0], is_reflected) - at, dy = sky_direction(ray + to_ray[1], is_reflected) - at;
  return Hit(clamp(over_grey(texel_at(at, dx, dy)) * brightness, 0.0, 1.0), 0.0, level_at(at, dx, dy));
}
#else
vec3 shade_metal(vec3 stored, vec3 ray) {
  vec3 n = 2 * stored - 1;
  if (lacks_z) n.z = sqrt(max(1 - dot(n.xy, n.xy), 0));
  n = normalize(vec3(n.x, n.z + 1e-6, -n.y));
  float highlight = pow(max(dot(n, normalize(sun - normalize(ray))), 0.0), 90.0);
  return vec3(0.012, 0.018, 0.03) + vec3(0.13, 0.17, 0.22) * max(dot(n, sun), 0) + vec3(1, 0.8, 0.52) * highlight;
}

Hit hit_ground(vec3 ray, float aspect) {
  if (ray.y > -1e-6) return Hit(mix(haze, vec3(0.16, 0.36, 0.75), 1 - exp(-5 * normalize(ray).y)), 0.0, -1.0);
  float t = -eye.y / ray.y;
  if (scenery == foliage) return Hit(vec3(0.62, 0.5, 0.27), t * length(ray), -1.0);
  // A whole number of tiles must fit the world's period.
  float period = max_rows * cell_side;
  vec2 scale = vec2(1 / tile_width, max(round(period * aspect / tile_width), 1) / period);
  mat2x3 steps = pixel_steps(ray, t, 1);
  vec2 uv = (eye + t * ray).xz * scale, dx = steps[0].xz * scale, dy = steps[1].xz * scale;
  vec4 texel = texel_at(uv, dx, dy);
  vec3 light = scenery == lit_floor ? shade_metal(texel.rgb, ray) : over_grey(texel);
  return Hit(light * brightness, t * length(ray), level_at(uv, dx, dy));
}

// Rows of cards stand across the z axis, with one card in each cell. It tries the rows from front to back.
bool hit_card(vec3 ray, float aspect, out Hit hit) {
  if (abs(ray.z) < 1e-6 || (eye.y > max_card_height && ray.y > -1e-6)) return false;
  float enters = eye.y > max_card_height ? (max_card_height - eye.y) / ray.y : 0;
  int direction = ray.z > 0 ? 1 : -1;
  int row = int(floor(clamp((eye.z + enters * ray.z) / cell_side, -1e6, 1e6))) + max(direction, 0);
  for (int tried = 0; tried < max_rows; ++tried, row += direction) {
    float t = (row * cell_side - eye.z) / ray.z;
    vec3 at = eye + t * ray;
    if (at.y < 0 || (at.y > max_card_height && ray.y > 0)) break;
    // Each row is shifted, so that the cards do not line up.
    float along = at.x / cell_side + random4(ivec2(-1, row & 63)).x;
    vec4 card = random4(ivec2(int(floor(along)), row) & 63);
    vec2 size = mix(0.65, 1.0, card.x) * max_card_height * min(vec2(aspect, 1 / aspect), 1);
    vec2 scale = vec2(1, -1) / size;
    vec2 uv = vec2(fract(along) * cell_side - card.y * (cell_side - size.x), at.y - size.y) * scale;
    if (card.z > 0.85 || uv != clamp(uv, 0.0, 1.0)) continue;
    mat2x3 steps = pixel_steps(ray, t, 2);
    vec2 dx = steps[0].xy * scale, dy = steps[1].xy * scale;
    vec4 texel = texel_at(uv, dx, dy);
    if (texel.a < threshold) continue;
    vec3 light = to_srgb * texel.rgb / (is_premultiplied ? texel.a : 1) * mix(0.6, 1.15, card.w);
    hit = Hit(light * brightness, t * length(ray), level_at(uv, dx, dy));
    return true;
  }
  return false;
}

Hit trace(vec2 pixel) {
  vec3 ray = to_ray * vec3(pixel, 1);
  vec2 size = textureSize(chain, 0);
  Hit hit;
  if (scenery != foliage || !hit_card(ray, size.x / size.y, hit)) hit = hit_ground(ray, size.x / size.y);
  hit.light = mix(haze, clamp(hit.light, 0.0, 1.0), exp(-hit.metres / 900));
  return hit;
}
#endif

vec3 to_screen(vec3 v) {
  return mix(1.055 * pow(v, vec3(1 / 2.4)) - 0.055, v * 12.92, lessThan(v, vec3(0.0031308)));
}

void main() {
  ivec2 own = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(own, imageSize(picture)))) return;
  // A sparse grid takes a random pixel of each cell, so that it cannot fall into step with the texture.
  vec2 pixel = floor(grid.xy + own * grid.zw + random4(own).xy * (grid.zw - 1));
  vec2 jitter = samples > 1 ? random4(ivec2(pixel)).zw : vec2(0.5);
  vec4 sum = vec4(0);
  float level = -1;
  for (int i = 0; i < samples; ++i) {
    // Steps of the golden ratio spread any number of samples evenly.
    Hit hit = trace(pixel + vec2((i + jitter.x) / samples, fract(jitter.y + i * 0.618034)));
    sum += vec4(hit.light, hit.level >= 0);
    level = hit.level;
  }
  vec3 colour = to_screen(sum.rgb / samples);
  if (shown == tinted && level >= 0) {
    vec3 tint = mix(level_colours[int(level) % 8], level_colours[(int(level) + 1) % 8], fract(level));
    colour = tint * (0.55 + 0.7 * dot(colour, vec3(0.3, 0.5, 0.2)));
  }
  if (shown == level_only) colour = vec3(level * 16 / 255);
  imageStore(picture, own, vec4(colour, shown == level_only || shown == with_cover ? sum.a / samples : 1.0));
}
