#include "plan/fused_launches.hpp"

#include <bit>

#include "plan/table.hpp"

namespace mipfold {
namespace {

// Columns that one work-item of kernels/strategies/fused_rows.cl keeps sums for: half of a first-level cache.
constexpr int cpu_strip = 1024;
// The work-groups that every device allows on a side of a dispatch.
constexpr int max_groups = 65535;

int log2_of(int power) { return std::countr_zero(static_cast<unsigned>(power)); }
int floor_power_of_two(int value) { return static_cast<int>(std::bit_floor(static_cast<unsigned>(value))); }

int subgroup_of(const FusedLaunches& launches) {
  return launches.knobs.subgroups == Knobs::Subgroups::on ? launches.limits.subgroup_lanes : 0;
}

int tile_of(const FusedLaunches& launches) {
  return launches.limits.max_lanes >= 256 ? launches.knobs.tile : 32;
}

// Halves the team's longer side until it has at most `lanes` members.
Size shrink_team(Size team, int lanes) {
  while (team.width * team.height > lanes) (team.height >= team.width ? team.height : team.width) /= 2;
  return team;
}

}  // namespace

int FusedLaunches::tile_levels() const { return std::min(log2_of(tile_of(*this)), limits.max_targets); }

bool FusedLaunches::can_climb(Size source, int levels) const {
  // OpenCL 1.2 does not promise that one work-group sees what another wrote.
  if (kind == ShaderKind::opencl || !std::has_single_bit(area(source))) return false;
  return std::min(source.width, source.height) >= tile_of(*this) &&
         (levels <= limits.max_targets ||
          (limits.has_bindless_images && knobs.bindless == Knobs::Bindless::on));
}

int FusedLaunches::max_strip_width() const {
  return is_serial() ? cpu_strip : std::min(512, limits.max_lanes);
}

Launch FusedLaunches::block(Size source, Size block) const {
  const int lanes = std::min(knobs.group, floor_power_of_two(limits.max_lanes));
  // Small blocks get small teams, because adding up across a team costs as much as several fetches.
  const int members = std::clamp(block.width * block.height / knobs.share, 1, lanes);
  const Size team = shrink_team(block, members);
  const int teams = lanes / members;
  const Size cluster{teams >> log2_of(teams) / 2, 1 << log2_of(teams) / 2};
  const Size target{source.width / block.width, source.height / block.height};
  // Fetches in flight at once. Each takes four registers, and the two compilers trade them differently.
  const int in_flight = kind == ShaderKind::opencl ? 8 : 4;
  const int rounds =
      std::clamp(block.width * block.height / members / in_flight, 1, block.height / team.height);
  return {.kind = kind,
          .body = "shaders/strategies/fused_block.glsl",
          .defines = {{"BLOCK_WIDTH", block.width},
                      {"BLOCK_HEIGHT", block.height},
                      {"TEAM_WIDTH", team.width},
                      {"TEAM_HEIGHT", team.height},
                      {"TEAMS_ACROSS", cluster.width},
                      {"ROUND_HEIGHT", block.height / rounds},
                      {"SHARED_SUMS", members > 1 ? lanes : 1},
                      {"UNROLL_ALL", 1},
                      {"SUBGROUP", subgroup_of(*this)}},
          .lanes = lanes,
          .groups = {ceil_div(target.width, cluster.width), ceil_div(target.height, cluster.height)},
          .arguments = {
              {"source_size", source}, {"target_size", target}, {"round_height", block.height / rounds}}};
}

Launch FusedLaunches::pyramid(Size source, int levels) const {
  const int tile = tile_of(*this);
  // A small source needs more threads to a tile to fill the GPU.
  const int rounds = area(source) < 4'000'000 ? 2 : 4;
  const int lanes = tile * tile / 8 / rounds;
  const int subgroup = subgroup_of(*this) >= 32 && lanes >= subgroup_of(*this) ? subgroup_of(*this) : 0;
  // See LEVEL2_INDEX in the shader.
  const int padded_level2 = tile / 4 * (tile / 4 + 1);
  constexpr int block_lanes = 32;
  std::size_t counters = 0;
  for (int level = log2_of(tile); level < levels; level += 3) counters += area(mip_size(source, level));
  return {.kind = kind,
          .body = "shaders/strategies/fused_pyramid.glsl",
          .defines = {{"TILE", tile},
                      {"CLIMBS", counters != 0 ? 1 : 0},
                      {"WHOLE_TILES", source.width % tile == 0 && source.height % tile == 0 ? 1 : 0},
                      {"SHARED_SUMS", block_lanes + (subgroup != 0 ? 1 : 2) * padded_level2},
                      {"UNROLL_ALL", 1},
                      {"SUBGROUP", subgroup}},
          .lanes = lanes,
          .groups = {ceil_div(source.width, tile), ceil_div(source.height, tile)},
          .arguments = {{"source_size", source}, {"round_rows", tile / 4 / rounds}, {"one", 1}},
          .table = Table(counters),
          .is_bindless = levels > limits.max_targets};
}

Strips FusedLaunches::strips(Size source) const {
  const int lanes = subgroup_of(*this) == 64 ? 64 : 32;
  // As many as there are registers for.
  const int at_once = Strips{source}.halo() == 0 && kind != ShaderKind::opencl ? 16 : 12;
  return Strips::cut(source, lanes, at_once * 32 / knobs.walk);
}

Launch FusedLaunches::walk(const Strips& strips, std::span<const Resampling> first_levels,
                           int last_level) const {
  const auto weight = [&](int Size::*side, int level, int texel, int i) {
    if (level > std::ssize(first_levels)) return 0.0;
    const Weights& weights = side == &Size::width ? first_levels[level - 1].x : first_levels[level - 1].y;
    if (texel < 0 || texel >= std::ssize(weights)) return 0.0;
    const Taps& taps = weights[texel];
    return i >= taps.first && i < taps.end() ? taps.weights[i - taps.first] : 0.0;
  };
  WalkTable table = walk_table(strips, weight, last_level, max_band_entry_size / 2);
  const int lanes = strips.lanes;
  const int subgroup = subgroup_of(*this) == lanes ? lanes : 0;
  const int shares_slices = kind == ShaderKind::opencl || subgroup == 0 ? 1 : 0;
  // See the layout of shared memory in the shader.
  const int sums_per_lane = 1 + 5 * shares_slices + (strips.halo() == 0 ? 3 : 4);
  return {.kind = kind,
          .body = "shaders/strategies/fused_walk.glsl",
          .defines = {{"HALO", strips.halo()},
                      {"BAND_ENTRY_SIZE", table.band_entry_size},
                      {"PIECES", last_level > walk_levels ? 1 : 0},
                      {"SHARES_SLICES", shares_slices},
                      {"SHARED_SUMS", sums_per_lane * lanes + table.band_entry_size},
                      {"UNROLL_ALL", 1},
                      {"SUBGROUP", subgroup}},
          .lanes = lanes,
          .groups = strips.count(),
          .arguments = {{"source_size", strips.source},
                        {"strip_bands", strips.height / band_rows},
                        {"band_entries", table.band_entries}},
          .table = std::move(table.words)};
}

Launch FusedLaunches::pieces(const Strips& strips, int first_level, int count) const {
  const int lanes = std::min(512, floor_power_of_two(limits.max_lanes));
  PiecesTable table = pieces_table(strips, first_level, count, lanes);
  return {.kind = kind,
          .body = "shaders/strategies/fused_pieces.glsl",
          .defines = {{"HEADER_SIZE", pieces_header_words},
                      {"JOBS", count},
                      {"SHARED_SUMS", lanes},
                      {"UNROLL_ALL", 1},
                      {"SUBGROUP", subgroup_of(*this)}},
          .lanes = lanes,
          .groups = {table.groups, 1},
          .arguments = {{"source_size", strips.source}, {"strip_size", Size{strips.width(), strips.height}}},
          .table = std::move(table.words),
          .can_trace = false};
}

Launch FusedLaunches::strip(const Resampling& resampling) const {
  const Size source = resampling.source();
  const Size target = resampling.target();
  const Size taps = resampling.taps();
  const bool on_cpu = is_serial();
  const int span =
      on_cpu || taps.width > knobs.strip ? max_strip_width() : std::min(knobs.strip, max_strip_width());
  const int mean_rows = ceil_div(source.height, target.height);
  // Where all footprints are about as tall, one batch holds a whole one and no fetch is wasted.
  const bool is_regular = taps.height <= mean_rows + 1;
  const int batch = is_regular ? ceil_div(taps.height, ceil_div(taps.height, on_cpu ? 4 : 12)) : 4;
  const int rows =
      on_cpu ? 1 : std::clamp(floor_power_of_two(ceil_div(knobs.walk / 2, mean_rows)), 1, 1024 / span);
  const int columns = outputs_within(resampling.x, span);

  Table table;
  const int column_length = append_entries(table, resampling.x, 1);
  const int rows_start = size_of(table);
  const int row_length = append_entries(table, resampling.y, batch);
  return {.kind = kind,
          .body = on_cpu ? "kernels/strategies/fused_rows.cl" : "shaders/strategies/fused_strip.glsl",
          .defines = {{"SPAN", span},
                      {"ROWS", rows},
                      {"BATCH", batch},
                      {"UNROLL_ALL", 1},
                      {"SHARED_SUMS", on_cpu ? 0 : rows * span}},
          .lanes = on_cpu ? 1 : span,
          .groups = {ceil_div(target.width, columns), ceil_div(target.height, rows)},
          .arguments = {{"source_size", source},
                        {"target_size", target},
                        {"column_entry_size", column_length},
                        {"row_entries", rows_start},
                        {"row_entry_size", row_length},
                        {"group_columns", columns},
                        {"one", 1},
                        {"batch", batch},
                        {"lanes", span}},
          .table = std::move(table)};
}

std::optional<Launch> FusedLaunches::tail(Size sums) const {
  const auto levels = footprints(sums, Mips{});
  const std::size_t first = area(mip_size(sums, 1));
  const int lanes = first > 256 ? 1024 : 256;
  if (first > 1024 || lanes > limits.max_lanes || std::ssize(levels) > limits.max_targets)
    return std::nullopt;
  return Launch{.kind = kind,
                .body = "shaders/strategies/fused_tail.glsl",
                .defines = {{"TAPS", std::has_single_bit(area(sums)) ? 2 : 3},
                            {"SHARED_SUMS", 2 * lanes},
                            {"UNROLL_ALL", 1}},
                .lanes = lanes,
                .arguments = {{"source_size", sums}, {"one", 1}}};
}

Launch FusedLaunches::gather(std::span<const Resampling> jobs) const {
  constexpr int header_words = 12;
  const bool on_cpu = is_serial();
  const int lanes = std::min(on_cpu                            ? 16
                             : area(jobs.back().taps()) > 4096 ? 1024
                                                               : 256,
                             floor_power_of_two(limits.max_lanes));
  constexpr int batch = 8;
  const int share = area(jobs.front().source()) > 65536 ? 3 : 1;
  Table table(header_words * jobs.size());
  int groups = 0;
  // The last job has the largest footprints and takes longest, so it gets the first groups.
  for (std::size_t job = jobs.size(); job-- > 0;) {
    const Size target = jobs[job].target();
    const Size taps = jobs[job].taps();
    // A lane takes a batch of rows at a time, and a few columns where the dispatch has threads to spare.
    const Size team =
        shrink_team({floor_power_of_two(ceil_div(taps.width, share)),
                     static_cast<int>(std::bit_ceil(static_cast<unsigned>(ceil_div(taps.height, batch))))},
                    on_cpu ? 1 : lanes);
    const int columns_start = size_of(table);
    const int column_length = append_entries(table, jobs[job].x, 1);
    const int rows_start = size_of(table);
    const int row_length = append_entries(table, jobs[job].y, 1);
    const Table header{groups,        target.width,  target.height, log2_of(team.width), log2_of(team.height),
                       columns_start, column_length, rows_start,    row_length};
    std::ranges::copy(header, &table[header_words * job]);
    groups += ceil_div(static_cast<int>(area(target)), lanes / (team.width * team.height));
  }
  const int rows = ceil_div(groups, max_groups);
  const Size source = jobs.front().source();
  return {.kind = kind,
          .body = "shaders/strategies/fused_gather.glsl",
          .defines = {{"HEADER_SIZE", header_words},
                      {"JOBS", static_cast<int>(jobs.size())},
                      {"BATCH", batch},
                      {"HAS_TEAMS", on_cpu ? 0 : 1},
                      {"SHARED_SUMS", lanes},
                      {"UNROLL_ALL", 1},
                      {"SUBGROUP", subgroup_of(*this)}},
          .lanes = lanes,
          .groups = {ceil_div(groups, rows), rows},
          .arguments = {{"source_size", source}, {"groups_across", ceil_div(groups, rows)}},
          .table = std::move(table)};
}

}  // namespace mipfold
