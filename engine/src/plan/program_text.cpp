#include "plan/program_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "core/names.hpp"
#include "plan/constants.hpp"

namespace mipfold {
namespace {

// A user's lines are numbered from here. Compilers disagree on how they name a source, but all give the line.
constexpr int user_lines = 10000;

class Text {
 public:
  void define(const Constants& constants) {
    for (const auto& [name, value] : constants.integers) line(fmt::format("#define {} {}", name, value));
    for (const auto& [name, value] : constants.reals) line(fmt::format("#define {} {:.9e}f", name, value));
    for (const auto& [name, parts] : constants.vectors)
      line(fmt::format("#define {} vec4({:.1f}f)", name, fmt::join(parts, "f, ")));
    for (const auto& [name, terms] : constants.polynomials)
      line(fmt::format("#define {}(x) ({:.9e}f{}", name, fmt::join(terms, "f + x * ("),
                       std::string(terms.size(), ')')));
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

}  // namespace

std::string built_in_program(const Plan& plan, const Pass& pass, std::string_view extensions) {
  const auto& launch = std::get<Launch>(pass.work);
  Text text;
  if (launch.kind != ShaderKind::opencl) text.line("#version 450 core");
  text.line(extensions);
  Constants constants = constants_of(plan, pass);
  text.define(constants);
  auto& defines = constants.integers;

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
  if (defines["JOBS"] != 0) include("shaders/common/jobs.glsl");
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
