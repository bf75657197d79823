// A dispatch that makes several small levels. Each level is one of JOBS jobs. The last has the most work for a texel, so
// it starts first. A team of lanes shares each texel, and each job has its own size of team:
//
//   work-group   0                 1            2            3
//   job          2                 1            0            0
//   lanes        [0 … 255]         [0 … 63] …   [0 … 3] …    [0 … 3] …     [ ] is the team of one texel
//
// The table starts with a header of HEADER_SIZE words for each job. The body has the words from JOB_WORDS on.
#define FIRST_GROUP 0
#define TARGET_SIZE 1
#define LOG2_TEAM_SIZE 3
#define JOB_WORDS 5

ivec2 table_pair(IO, int index) { return ivec2(table[index], table[index + 1]); }

// a / b, for a quotient from 0 to a million, in a third of the instructions.
int quotient(int a, int b) {
  int nearest = int(float(a) * fast_reciprocal(float(b)) + 0.5f);
  return nearest * b > a ? nearest - 1 : nearest;
}

// What one lane works on.
STRUCT(Job) {
  int index;
  int header;  // Where it starts in the table.
  ivec2 size;  // Of the target.
  ivec2 at;    // The team's texel. In the last work-group it may be below the target.
  ivec2 team;
  ivec2 member;
};

Job find_job(IO, int group) {
  Job job;
  job.index = JOBS - 1;
  UNROLL for (int n = JOBS - 2; n >= 0; --n) {
    if (group >= table[n * HEADER_SIZE + FIRST_GROUP]) job.index = n;
  }
  job.header = job.index * HEADER_SIZE;
  job.size = table_pair(io, job.header + TARGET_SIZE);
  ivec2 shifts = table_pair(io, job.header + LOG2_TEAM_SIZE);
  job.team = ivec2(1 << shifts.x, 1 << shifts.y);
  job.member = ivec2(lane_index(), lane_index() >> shifts.x) & (job.team - 1);
  int texel = ((group - table[job.header + FIRST_GROUP]) * LANES + lane_index()) >> (shifts.x + shifts.y);
  int row = quotient(texel, job.size.x);
  job.at = ivec2(texel - row * job.size.x, row);
  return job;
}
