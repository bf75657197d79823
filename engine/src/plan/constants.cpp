#include "plan/constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/coverage.hpp"
#include "core/names.hpp"
#include "core/srgb_curves.hpp"

namespace mipfold {
namespace {

// The largest integer that each channel holds. In a float format, that is the largest fraction.
std::vector<double> max_codes(Format format) {
  std::vector<double> codes(4);
  for (int c = 0; c < 4; ++c)
    codes[c] = is_float(format) ? (1 << fraction_bits(format, c)) - 1 : std::max(1, max_code(format, c));
  return codes;
}

void add_surface_constants(Constants& constants, const std::string& prefix, Format format,
                           Transfer transfer) {
  for (const EncodingInfo& row : encodings())
    constants.integers[prefix + upper_case(row.name)] = format.encoding == row.encoding;
  constants.integers[prefix + "FLOAT"] = is_float(format);
  constants.integers[prefix + "SRGB"] = transfer == Transfer::srgb;
  constants.vectors[prefix + "MAX_CODES"] = max_codes(format);
}

Constants rule_constants(Format format, const ResolvedRules& rules) {
  const bool is_fine = rules.filter->has_negative_lobes;
  const auto decode_curve = is_fine ? std::span<const double>(srgb_fine_decode_curve) : srgb_decode_curve;
  return {.integers = {{"CHANNELS", channel_count(format)},
                       {"HAS_ALPHA", alpha_channel(format).has_value()},
                       {"OP_MIN", rules.op == Op::min},
                       {"OP_MAX", rules.op == Op::max},
                       {"OP_NORMAL", rules.op == Op::normal},
                       {"ALPHA_WEIGHTED", rules.weighting == ResolvedRules::Weighting::alpha},
                       {"ZERO_NON_FINITE", rules.non_finite == NonFinite::zero},
                       {"COVERAGE_SCALES_COLOUR", rules.scales_colour},
                       {"SCALES_SUMS", rules.sum_scale != 1},
                       {"WIDE_FILTER", !rules.filter->is_box()},
                       {"BORROWS_COLOUR", rules.borrows_colour()},
                       {"ZERO_NEGATIVE", rules.negative == Negative::zero},
                       {"EDGE_X", static_cast<int>(rules.edges.x)},
                       {"EDGE_Y", static_cast<int>(rules.edges.y)},
                       {"COVERAGE_BINS", coverage_bins}},
          .reals = {{"SUM_SCALE", rules.sum_scale},
                    {"MIN_FAINT_ALPHA", min_faint_alpha},
                    {"MAX_FAINT_ALPHA", max_faint_alpha},
                    {"MAX_CLEAR_SUM", max_clear_sum},
                    {"SRGB_KNEE", srgb_knee},
                    {"SRGB_DECODE_START", is_fine ? srgb_fine_decode_start : srgb_decode_start},
                    {"CLEAR_WEIGHT", clear_weight},
                    {"MIN_NORMAL_LENGTH", min_normal_length},
                    {"COVERAGE_BIN_OFFSET", coverage_bin_offset},
                    {"COVERAGE_EDGE", coverage_edge(format, rules.coverage.value_or(1))}},
          .vectors = {},
          .polynomials = {
              {"SRGB_DECODE_CURVE", std::vector(decode_curve.begin(), decode_curve.end())},
              {"SRGB_ENCODE_CURVE", std::vector(srgb_encode_curve.begin(), srgb_encode_curve.end())}}};
}

}  // namespace

Constants constants_of(const Plan& plan, const Pass& pass) {
  const auto& launch = std::get<Launch>(pass.work);
  Constants constants = rule_constants(plan.format, plan.rules);
  const SurfaceId output = pass.targets.empty() ? pass.input : pass.targets.front();
  add_surface_constants(constants, "IN_", plan.format_of(pass.input), plan.rules_of(pass.input).transfer);
  add_surface_constants(constants, "OUT_", plan.format_of(output), plan.rules_of(output).transfer);

  auto& integers = constants.integers;
  integers.insert({{"OUT_CHANNELS", channel_count(plan.format_of(output))},
                   {"BILINEAR", launch.sampling != Sampling::fetch},
                   {"SAMPLER_DECODES", launch.sampling == Sampling::bilinear_srgb},
                   {"OPENCL", launch.kind == ShaderKind::opencl},
                   {"FRAGMENT", launch.kind == ShaderKind::fragment},
                   {"VULKAN", launch.kind == ShaderKind::vulkan},
                   {"BUFFERS", launch.kind == ShaderKind::opencl && plan.storage == Storage::buffers},
                   {"NVIDIA", plan.dialect == Dialect::nvidia},
                   {"SLICED", launch.slice.has_value()},
                   {"BINDLESS", launch.is_bindless},
                   {"CHECKS_LOOPS", plan.checked_loop_limit.has_value()},
                   {"CUT_LOOPS_COUNTER", cut_loops_counter},
                   {"CUT_LOOPS_MARK", cut_loops_mark},
                   {"LANES", launch.lanes},
                   {"TARGETS", static_cast<int>(pass.targets.size())},
                   {"READS_SUMS", pass.sums_in.has_value()},
                   {"WRITES_SUMS", pass.sums_out.has_value()}});
  for (const auto& [name, value] : launch.defines) integers.emplace(name, value);
  for (const char* optional : {"SUBGROUP", "SHARED_SUMS", "COVERAGE", "UNROLL_ALL", "WHOLE_TILES",
                               "KEEP_ORDER", "TRACE", "FILTER_PASS", "CLIMBS", "FETCHES_BY_SAMPLER"})
    integers.emplace(optional, 0);
  integers.emplace("NEIGHBOURS", integers["FILTER_PASS"]);
  // Vulkan's modules fix these at build time, so they can stand in an #if where the values on the right
  // cannot.
  integers.emplace("SHUFFLES", integers["SUBGROUP"] != 0);
  integers.emplace("HAS_COVERAGE", integers["COVERAGE"] != 0);
  return constants;
}

}  // namespace mipfold
