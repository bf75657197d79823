// Adds up the pieces that fused_walk.glsl left. Each level has a grid of slots. The piece of texel i that lies in strip s
// is in slot i + s, on each axis:
//
//   texel   |    0    |    1    |    2    |
//   strip   |  0  |  1  |  2  |  3  |  4  |
//   slot    |  0  | 1 |2|  3  |4| 5 |  6  |
//
// Each level is a job of shaders/common/jobs.glsl. The GPU is nearly idle, so only the length of the code counts.
//
// Arguments: source_size and strip_size.

// Places in a header.
#define FIRST_SLOT JOB_WORDS
#define PITCH (JOB_WORDS + 1)

// The pieces that a lane loads at a time.
#define BATCH_WIDTH 2
#define BATCH_HEIGHT 2

ivec2 quotients(ivec2 a, ivec2 b) { return ivec2(quotient(a.x, b.x), quotient(a.y, b.y)); }

void run(IO) {
  Job job = find_job(io, group_index().x);
  int first_slot = table[job.header + FIRST_SLOT];
  int pitch = table[job.header + PITCH];
  ivec2 first = job.at + quotients(job.at * source_size, job.size * strip_size);
  ivec2 last = job.at + quotients((job.at + 1) * source_size - 1, job.size * strip_size);
  // A team beyond the last texel adds nothing, but must still take part in the barriers.
  if (job.at.y >= job.size.y) last.y = -1;

  vec4 sum = empty_sum();
  NO_UNROLL for (int y = first.y + job.member.y; y <= last.y; y += BATCH_HEIGHT * job.team.y) {
    NO_UNROLL for (int x = first.x + job.member.x; x <= last.x; x += BATCH_WIDTH * job.team.x) {
      UNROLL for (int i = 0; i < BATCH_WIDTH * BATCH_HEIGHT; ++i) {
        ivec2 slot = ivec2(x, y) + ivec2(i % BATCH_WIDTH, i / BATCH_WIDTH) * job.team;
        // Loads without a condition are all in flight at once.
        vec4 piece = sums_in[first_slot + min(slot.y, last.y) * pitch + min(slot.x, last.x)];
        sum = add_if_covered(sum, piece, slot.x <= last.x && slot.y <= last.y ? 1.0f : 0.0f);
      }
    }
  }
  sum = team_total(io, sum, job.team.x * job.team.y);
  if (job.member.x + job.member.y == 0) store(io, job.index, job.at, job.size, sum);
}
