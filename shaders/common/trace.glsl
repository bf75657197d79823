// Makes a pass record which texels the threads of its first work-group read, for the viewer's Reading order view.
// From counters[mipfold_trace_start] on there is a count for each thread, and then the first TRACE reads of each.

void note_read(IO, ivec2 at) {
  if (TRACE == 0) return;
#if FRAGMENT
  if (thread_texel().x >= 8 || thread_texel().y >= 8) return;
  int lane = thread_texel().y * 8 + thread_texel().x;
#else
  int lane = lane_index();
#endif
  int count = int(counters[mipfold_trace_start + lane]);
  counters[mipfold_trace_start + lane] = uint(count + 1);
  if (count < TRACE) counters[mipfold_trace_start + LANES + lane * TRACE + count] = uint(at.y << 16 | at.x);
}

vec4 traced_fetch(IO, ivec2 at) {
  note_read(io, at);
  return fetch(io, at);
}
#define fetch traced_fetch

vec4 traced_load_sum(IO, ivec2 at) {
  note_read(io, at);
  return load_sum(io, at);
}
#define load_sum traced_load_sum

#if !BUFFERS
vec4 traced_bilinear(IO, float x, float y) {
  note_read(io, ivec2(int(max(x - 0.5f, 0.0f)), int(max(y - 0.5f, 0.0f))));
  return fetch_bilinear(io, x, y);
}
#define fetch_bilinear traced_bilinear
#endif
