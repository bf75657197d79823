#include "plan/program_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "core/coverage.hpp"
#include "core/names.hpp"
#include "core/srgb_curves.hpp"

namespace mipfold {
namespace {

// A user's lines are numbered from here. Compilers disagree on how they name a source, but all give the line.
constexpr int user_lines = 10000;

class Text {
 public:
  template <class Value>
  void define(std::string_view name, Value value) {
    text_ += fmt::format("#define {} {}\n", name, static_cast<int>(value));
  }
  void define(std::string_view name, double value) {
    text_ += fmt::format("#define {} {:.9e}f\n", name, value);
  }
  void define_polynomial(std::string_view name, std::span<const double> terms) {
    std::string horner;
    for (const double term : terms)
      horner += fmt::format("{}({:.9e}f", horner.empty() ? "" : " + x * ", term);
    line(fmt::format("#define {}(x) {}{}", name, horner, std::string(terms.size(), ')')));
  }
  void line(std::string_view line) { text_.append(line).append("\n"); }

  // Each file restarts the line count, so that a compiler's message leads to the real line.
  void include(std::string_view file, ShaderKind kind) {
    line(kind == ShaderKind::opencl ? fmt::format("#line 1 \"{}\"", file)
                                    : fmt::format("// {}\n#line 1 {}", file, ++files_));
    line(embedded_shader(file));
  }
  std::string take() { return std::move(text_); }

 private:
  std::string text_;
  int files_ = 0;
};

// The largest integer that each channel holds. In a float format, that is the largest fraction.
std::string max_codes(Format format) {
  std::array<int, 4> codes{};
  for (int c = 0; c < 4; ++c)
    codes[c] = is_float(format) ? (1 << fraction_bits(format, c)) - 1 : std::max(1, max_code(format, c));
  return fmt::format("vec4({}.0f)", fmt::join(codes, ".0f, "));
}

void define_surface(Text& text, std::string_view prefix, Format format, Transfer transfer) {
  for (const EncodingInfo& row : encodings())
    text.define(fmt::format("{}_{}", prefix, upper_case(row.name)), format.encoding == row.encoding);
  text.define(fmt::format("{}_FLOAT", prefix), is_float(format));
  text.define(fmt::format("{}_SRGB", prefix), transfer == Transfer::srgb);
  text.line(fmt::format("#define {}_MAX_CODES {}", prefix, max_codes(format)));
}

// Defines NAME(F) as F(0) F(1) … F(count - 1).
void define_repetition(Text& text, std::string_view name, std::size_t count) {
  std::string line = fmt::format("#define {}(F)", name);
  for (std::size_t n = 0; n < count; ++n) line += fmt::format(" F({})", n);
  text.line(line);
}

void declare_arguments(Text& text, const Plan& plan, const Pass& pass) {
  const auto& launch = std::get<Launch>(pass.work);
  std::vector<std::string> declarations;
  std::vector<std::string> names;
  for (const auto& [name, values] : launch.arguments) {
    declarations.push_back(values.size() == 1 ? "int " + name
                                              : fmt::format("ivec{} {}", values.size(), name));
    names.emplace_back(name);
  }
  for (const Uniform& knob : launch.uniforms) {
    declarations.push_back("float " + knob.name);
    names.push_back(knob.name);
  }
  for (std::size_t read = 0; read < pass.reads.size(); ++read) {
    const std::string name = fmt::format("mipfold_image{}", read);
    if (launch.kind == ShaderKind::opencl) {
      declarations.push_back(
          (plan.storage == Storage::buffers ? "global const void* " : "read_only image2d_t ") + name);
      names.push_back(name);
    } else {
      text.line(fmt::format("layout(binding = {}) uniform sampler2D {};", 1 + read, name));
    }
  }
  if (launch.kind == ShaderKind::opencl)
    text.line(fmt::format("#define ARGUMENT_PARAMETERS {}\n#define ARGUMENT_NAMES {}",
                          fmt::join(declarations, ", "), fmt::join(names, ", ")));
  else
    text.line(fmt::format("uniform {};", fmt::join(declarations, ";\nuniform ")));
}

void define_rules(Text& text, Format format, const ResolvedRules& rules) {
  text.define("CHANNELS", channel_count(format));
  text.define("HAS_ALPHA", alpha_channel(format).has_value());
  text.define("OP_MIN", rules.op == Op::min);
  text.define("OP_MAX", rules.op == Op::max);
  text.define("OP_NORMAL", rules.op == Op::normal);
  text.define("ALPHA_WEIGHTED", rules.weighting == ResolvedRules::Weighting::alpha);
  text.define("ZERO_NON_FINITE", rules.non_finite == NonFinite::zero);
  text.define("COVERAGE_SCALES_COLOUR", rules.scales_colour);
  text.define("SCALES_SUMS", rules.sum_scale != 1);
  text.define("SUM_SCALE", double{rules.sum_scale});
  text.define("WIDE_FILTER", !rules.filter->is_box());
  text.define("BORROWS_COLOUR", rules.borrows_colour());
  text.define("ZERO_NEGATIVE", rules.negative == Negative::zero);
  text.define("EDGE_X", rules.edges.x);
  text.define("EDGE_Y", rules.edges.y);
  text.define("MIN_FAINT_ALPHA", min_faint_alpha);
  text.define("MAX_FAINT_ALPHA", max_faint_alpha);
  text.define("MAX_CLEAR_SUM", max_clear_sum);
  text.define("SRGB_KNEE", srgb_knee);
  const bool is_fine = rules.filter->has_negative_lobes;
  text.define("SRGB_DECODE_START", is_fine ? srgb_fine_decode_start : srgb_decode_start);
  text.define_polynomial("SRGB_DECODE_CURVE",
                         is_fine ? std::span<const double>(srgb_fine_decode_curve) : srgb_decode_curve);
  text.define_polynomial("SRGB_ENCODE_CURVE", srgb_encode_curve);
  text.define("CLEAR_WEIGHT", clear_weight);
  text.define("MIN_NORMAL_LENGTH", min_normal_length);
  text.define("COVERAGE_BINS", coverage_bins);
  text.define("COVERAGE_BIN_OFFSET", coverage_bin_offset);
  text.define("COVERAGE_EDGE", coverage_edge(format, rules.coverage.value_or(1)));
}

}  // namespace

std::string built_in_program(const Plan& plan, const Pass& pass, std::string_view extensions) {
  const auto& launch = std::get<Launch>(pass.work);
  Text text;
  if (launch.kind != ShaderKind::opencl) text.line("#version 450 core");
  text.line(extensions);
  define_rules(text, plan.format, plan.rules);
  const SurfaceId output = pass.targets.empty() ? pass.input : pass.targets.front();
  define_surface(text, "IN", plan.format_of(pass.input), plan.rules_of(pass.input).transfer);
  define_surface(text, "OUT", plan.format_of(output), plan.rules_of(output).transfer);
  text.define("OUT_CHANNELS", channel_count(plan.format_of(output)));
  text.define("BILINEAR", launch.sampling != Sampling::fetch);
  text.define("SAMPLER_DECODES", launch.sampling == Sampling::bilinear_srgb);
  text.define("OPENCL", launch.kind == ShaderKind::opencl);
  text.define("FRAGMENT", launch.kind == ShaderKind::fragment);
  text.define("BUFFERS", launch.kind == ShaderKind::opencl && plan.storage == Storage::buffers);
  text.define("NVIDIA", plan.dialect == Dialect::nvidia);
  text.define("SLICED", launch.slice.has_value());
  text.define("BINDLESS", launch.is_bindless);
  text.define("CHECKS_LOOPS", plan.checked_loop_limit.has_value());
  text.define("CUT_LOOPS_COUNTER", cut_loops_counter);
  text.define("CUT_LOOPS_MARK", cut_loops_mark);
  text.define("LANES", launch.lanes);
  text.define("TARGETS", pass.targets.size());
  text.define("READS_SUMS", pass.sums_in.has_value());
  text.define("WRITES_SUMS", pass.sums_out.has_value());

  auto defines = launch.defines;
  for (const std::string_view optional :
       {"SUBGROUP", "SHARED_SUMS", "COVERAGE", "UNROLL_ALL", "WHOLE_TILES", "KEEP_ORDER", "TRACE",
        "FILTER_PASS", "CLIMBS", "FETCHES_BY_SAMPLER"})
    defines.emplace(optional, 0);
  defines.emplace("NEIGHBOURS", defines["FILTER_PASS"]);
  for (const auto& [name, value] : defines) text.define(name, value);

  // source_size is the size of what a pass filters. One that filters sums may still fetch from the image.
  text.line(pass.sums_in && defines["NEIGHBOURS"] != 0 ? "#define IMAGE_SIZE image_size"
            : !pass.reads.empty()                      ? "#define IMAGE_SIZE mipfold_first_size"
                                                       : "#define IMAGE_SIZE source_size");
  define_repetition(text, "EACH_TARGET", pass.targets.size());
  define_repetition(text, "EACH_IN_BATCH", defines["BATCH"]);

  const auto include = [&](std::string_view file) { text.include(file, launch.kind); };
  // GLSL's #extension lines must come before any declaration, and OpenCL's prelude needs the arguments.
  if (launch.kind == ShaderKind::opencl) {
    declare_arguments(text, plan, pass);
    include("kernels/common/prelude.cl");
  } else {
    include("shaders/common/prelude.glsl");
    declare_arguments(text, plan, pass);
  }
  if (plan.dialect == Dialect::nvidia) include("kernels/common/nvidia.cl");
  include("shaders/common/rules.glsl");
  include("shaders/common/table.glsl");
  include("shaders/common/store.glsl");
  if (defines["SHARED_SUMS"] != 0) include("shaders/common/lanes.glsl");
  if (defines["TRACE"] != 0) include("shaders/common/trace.glsl");
  if (defines["NEIGHBOURS"] != 0) include("shaders/common/neighbours.glsl");
  if (defines["FILTER_PASS"] != 0) include("shaders/common/filter.glsl");
  if (plan.checked_loop_limit) include("shaders/common/loop_check.glsl");
  include(launch.body);
  return text.take();
}

ProgramParts program_parts(const Plan& plan, const Pass& pass) {
  return plan.file ? plan.file->program(plan, pass) : ProgramParts{built_in_program(plan, pass)};
}

std::string program_text(const Plan& plan, const Pass& pass) {
  return program_text(program_parts(plan, pass));
}

std::string program_text(const ProgramParts& parts) {
  const auto& [text, users, line_in_file] = parts;
  if (users.empty()) return text;
  // NVIDIA's OpenCL ignores #line in its messages, so the user's code really starts on that line.
  const int first_line = user_lines + line_in_file;
  const std::string gap(std::max<std::ptrdiff_t>(0, first_line - 2 - std::ranges::count(text, '\n')), '\n');
  return fmt::format("{}{}#line {}\n{}\n", text, gap, first_line, users);
}

std::string with_user_locations(const UserFile& file, const std::string& log) {
  // Such as "0:10012", "0(10012)" or "shaders/common/user.glsl:10012".
  static const std::regex place(R"([^\s:(=]*[:(](1\d{4})\)?(?!\d))");
  std::string text;
  std::string rest = log;
  for (std::smatch found; std::regex_search(rest, found, place); rest = found.suffix())
    text += fmt::format("{}{}:{}", found.prefix().str(), file.name, std::stoi(found[1]) - user_lines);
  return text + rest + (mentions(log, "did not build") ? file.compile_hint : "");
}

}  // namespace mipfold
