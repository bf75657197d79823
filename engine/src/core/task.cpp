#include "core/task.hpp"

#include "core/fail.hpp"
#include "core/names.hpp"

namespace mipfold {
namespace {

void check_rules(Format format, const Rules& rules) {
  if (rules.op == Op::normal && colour_count(format) < 2)
    fail(ErrorCode::bad_request, "normals need two or three channels apart from alpha, and the format is {}",
         to_string(format));
  if (rules.filter != Filter::box && (rules.op == Op::min || rules.op == Op::max))
    fail(ErrorCode::bad_request, "{} takes only the box filter, not {}", name_of(rules.op),
         name_of(rules.filter));
  if (rules.coverage && !(*rules.coverage >= 0 && *rules.coverage <= 1))
    fail(ErrorCode::bad_request, "the coverage threshold must be from 0 to 1, not {}", *rules.coverage);
}

ResolvedRules copying_rules(Format format, const Rules& asked) {
  return {.non_finite = is_float(format) ? asked.non_finite : NonFinite::keep};
}

ResolvedRules reducing_rules(Format format, const Rules& asked) {
  ResolvedRules rules = copying_rules(format, asked);
  rules.op = asked.op;
  rules.filter = &shape_of(asked.filter);
  if (asked.filter != Filter::box) rules.edges = asked.edges;
  if (is_float(format) && asked.op != Op::normal) rules.negative = asked.negative;
  // Packed floats have no sign.
  if (is_float(format) && is_packed(format) && rules.filter->has_negative_lobes)
    rules.negative = Negative::zero;
  if (alpha_channel(format) && asked.coverage > 0) rules.coverage = asked.coverage;
  if (format.encoding == Encoding::float32 && (asked.op == Op::mean || asked.op == Op::normal))
    rules.sum_scale = 0.5;
  if (asked.op != Op::mean) return rules;
  rules.scales_colour = rules.coverage && asked.alpha == Alpha::premultiplied;
  const bool says_srgb = format.transfer == Transfer::srgb && !is_float(format);
  if (asked.color == Color::srgb || (asked.color == Color::automatic && says_srgb))
    rules.transfer = Transfer::srgb;
  if (alpha_channel(format) && (asked.alpha == Alpha::automatic || asked.alpha == Alpha::straight))
    rules.weighting = ResolvedRules::Weighting::alpha;
  return rules;
}

}  // namespace

void check_shape(Size size, Format format) {
  if (size.width < 1 || size.height < 1 || size.width > max_side || size.height > max_side)
    fail(ErrorCode::bad_request, "an image cannot be {}: each side must be from 1 to {}", to_string(size),
         max_side);
  if (info_of(format.encoding).packed.value_or(format.channels) != format.channels)
    fail(ErrorCode::bad_request, "{} cannot have {} channels", to_string(format), channel_count(format));
}

Task make_task(Size size, Format format, const Request& request) {
  check_shape(size, format);
  check_rules(format, request.rules);
  auto levels = footprints(size, request.target);
  // Decoding and encoding again would disturb the last bits of a copy.
  const bool copies = !levels.empty() && levels.front().target() == size;
  const ResolvedRules rules = (copies ? copying_rules : reducing_rules)(format, request.rules);
  return {size, format, request.target, rules, std::move(levels), request.rules.edges};
}

void check_has_levels(const Task& task) {
  if (task.levels.empty()) fail(ErrorCode::bad_request, "a 1x1 image has no mip levels to make");
}

std::string to_string(const ResolvedRules& rules) {
  std::string text(name_of(rules.op));
  if (!rules.filter->is_box()) text += fmt::format(", {}", rules.filter->name);
  if (rules.edges != Edges{}) text += ", edge " + to_string(rules.edges);
  if (rules.transfer == Transfer::srgb) text += ", srgb";
  if (rules.weighting == ResolvedRules::Weighting::alpha) text += ", straight alpha";
  if (rules.scales_colour) text += ", premultiplied alpha";
  if (rules.non_finite == NonFinite::zero) text += ", non-finite zero";
  if (rules.negative == Negative::zero) text += ", negative zero";
  if (rules.coverage) text += fmt::format(", coverage {}", *rules.coverage);
  return text;
}

std::string describe(const Task& task) {
  if (task.is_mips())
    return fmt::format("{} to {} mip level{}", to_string(task.size), task.levels.size(),
                       task.levels.size() == 1 ? "" : "s");
  return fmt::format("{} to {}", to_string(task.size), to_string(task.levels.front().target()));
}

}  // namespace mipfold
