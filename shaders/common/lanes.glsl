// How the lanes of a work-group pass sums to each other: by shuffles where the device has them, and otherwise
// through shared memory. Every lane of the group must make the same calls.

// For a constant power of two. Dividing a signed number takes four instructions where a shift takes one.
#define LOG2(n) ((n) > 256 ? 9 : (n) > 128 ? 8 : (n) > 64 ? 7 : (n) > 32 ? 6 : (n) > 16 ? 5 : \
                 (n) > 8 ? 4 : (n) > 4 ? 3 : (n) > 2 ? 2 : (n) > 1 ? 1 : 0)

// Adds up the sums of each team of `team` neighbouring lanes, a power of two. The team's first lane gets the total.
vec4 team_total(IO, vec4 sum, int team) {
  int lane = lane_index();
  int stride = 1;
#if SHUFFLES
  if (shuffles_work()) {
    UNROLL for (int mask = 1; mask < SUBGROUP; mask *= 2) {
      if (mask < team) sum = merge(sum, shuffle_xor(sum, mask));
    }
    stride = SUBGROUP;
  }
#endif
  // A round needs one barrier only, because no lane that writes in it was read in the round before.
  NO_UNROLL for (; stride < team; stride *= 8) {
    if ((lane & (stride - 1)) == 0) shared_sums[lane] = sum;
    sync_lanes();
    if ((lane & (min(8 * stride, team) - 1)) == 0) {
      UNROLL for (int i = 1; i < 8; ++i) {
        if (i * stride < team) sum = merge(sum, shared_sums[lane + i * stride]);
      }
    }
  }
  return sum;
}

// Whether the first `count` lanes can exchange values by shuffles. If so, the other lanes need not make the calls below.
bool can_shuffle(int count) {
#if SHUFFLES
  return SUBGROUP >= count && shuffles_work();
#else
  return false;
#endif
}

// The value that another of the first `count` lanes holds. Without shuffles it uses that many places in shared memory.
vec4 from_lane(IO, vec4 value, int other, int count) {
#if SHUFFLES
  if (can_shuffle(count)) return shuffle_from(value, other);
#endif
  sync_lanes();
  if (lane_index() < count) shared_sums[lane_index()] = value;
  sync_lanes();
  return shared_sums[other];
}

vec4 from_lane_xor(IO, vec4 value, int mask, int count) {
#if SHUFFLES
  if (can_shuffle(count)) return shuffle_xor(value, mask);
#endif
  return from_lane(io, value, (lane_index() ^ mask) & (count - 1), count);
}
