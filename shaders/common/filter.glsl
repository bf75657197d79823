// The input and the output of the filter_*.glsl bodies. Their input is an image, or the sums of an earlier pass.
//
// Arguments, from add_launch() in engine/src/plan/filter_plans.cpp:
//   source_size, target_size               the size of this pass's input and output
//   image_size                             the size of the image that the first pass read
//   image_step, image_unit, image_offset   a target texel's footprint on that image, as in Axis

int input_column(IO, int x) { return texel_inside(x, source_size.x, EDGE_X); }
int input_row(IO, int y) { return texel_inside(y, source_size.y, EDGE_Y); }

// Reading and decoding are apart, so that a body can have several reads in flight.
vec4 read_input(IO, int x, int y) { return READS_SUMS == 1 ? load_sum(io, ivec2(x, y)) : fetch(io, ivec2(x, y)); }
vec4 input_sum(vec4 value) { return READS_SUMS == 1 ? value : to_sum(value); }

float quad_part(vec4 quad, int n) { return n == 0 ? quad.x : n == 1 ? quad.y : n == 2 ? quad.z : quad.w; }

// Does nothing outside the target.
void store_filtered(IO, ivec2 at, vec4 sum) {
  if (!is_inside(at, target_size)) return;
  store_sum(io, at, target_size, sum);
  if (BORROWS_COLOUR == 1 && TARGETS > 0) sum = with_borrowed_colour(io, sum, at, image_step, image_unit, image_offset);
  store(io, 0, at, target_size, sum);
}
