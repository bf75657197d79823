// A shader or kernel that is written against the names of docs/shaders.md.
#include <algorithm>
#include <set>

#include "plan/basic.hpp"
#include "plan/program_text.hpp"
#include "user/pipeline_plan.hpp"
#include "user/plain_program.hpp"
#include "user/source_lines.hpp"

namespace mipfold {
namespace {

constexpr std::string_view version_1_names =
    "main source_size target_size target_texel reduction first_texel last_texel weight_of read_light "
    "write_light read_stored write_stored read_bilinear team_member team_sum splat IO io "
    // GLSL's own, which OpenCL's prelude defines.
    "vec2 vec3 vec4 ivec2 float int uint precise roundEven inversesqrt intBitsToFloat uintBitsToFloat "
    "floatBitsToUint";
constexpr std::string_view version_2_names =
    "pass_index pass_level level_count write_level team_memory team_barrier is_grey";

// A file from 0.1.0 may use the newer names for things of its own.
bool has_newer_names(const ShaderFile& file, const Pipeline& pipeline) {
  const Declaration* version = file.find("@version");
  return pipeline.has_named_passes() || !pipeline.rules.empty() ||
         (version != nullptr && version->value().starts_with('2'));
}

// What is left after the names that mipfold promises.
std::set<std::string> own_names(std::set<std::string> names, const ShaderFile& file,
                                const Pipeline& pipeline) {
  for (const std::string& name : words_in(version_1_names)) names.erase(name);
  if (has_newer_names(file, pipeline))
    for (const std::string& name : words_in(version_2_names)) names.erase(name);
  for (const DeclaredPass& pass : pipeline.passes) {
    for (const std::string& read : pass.reads) {
      const ReadNames promised(read);
      for (const std::string& name : {promised.read, promised.bilinear, promised.size}) names.erase(name);
    }
  }
  return names;
}

void add_hints(ShaderFile& file, const Pipeline& pipeline, const std::set<std::string>& used) {
  if (uses_any(used, "kernel __kernel local_size_x imageStore numthreads mainImage"))
    file.suspect(file.name() +
                 ": only a .frag file can be pasted as it is. Here, write void main() with read_light() and "
                 "write_light(), and no bindings; -s example:exposure.comp and example:pyramid.cl show how");
  if (file.kind() == ShaderKind::opencl && uses_any(used, "local __local"))
    file.suspect(file.name() +
                 ": main() is not the kernel, so for local memory use shared=N and team_memory");
  if (!has_newer_names(file, pipeline) && uses_any(used, version_2_names))
    file.suspect(fmt::format("{}: these names need // @version 2: {}", file.name(), version_2_names));
}

}  // namespace

Strategy open_plain_shader(ShaderFile file) {
  const Pipeline pipeline = read_pipeline(file);
  std::set<std::string> used = names_used_by(file.code());
  add_hints(file, pipeline, used);

  // A knob is a uniform, so that moving a slider compiles nothing. Its own name might be a keyword.
  std::vector<std::string> uniforms;
  std::string knob_macros;
  for (const Knob& knob : pipeline.knobs) used.insert(knob.name);
  for (const Knob& knob : pipeline.knobs) {
    uniforms.push_back((used.contains("knob_" + knob.name) ? "mipfold_knob_" : "knob_") + knob.name);
    knob_macros += fmt::format("#define {} {}\n", knob.name, uniforms.back());
  }

  const auto planner = [pipeline, uniforms](const Task& task, const Knobs& values, const Limits& limits) {
    return plan_pipeline(pipeline, task, limits, [&](const Plan& plan, const PassRun& run) {
      const auto& [x, y] = run.footprint;
      if (!pipeline.has_named_passes())
        check_loops({ceil_div(x.max_taps(), run.declared->team.value_or(1)), y.max_taps()}, limits);
      Pass pass = plain_pass(pipeline, plan, run);
      for (std::size_t knob = 0; knob < uniforms.size(); ++knob)
        std::get<Launch>(pass.work).uniforms.push_back({uniforms[knob], {values.sliders.at(knob)}});
      return pass;
    });
  };
  const auto own =
      std::make_shared<PlainProgram>(own_names(used, file, pipeline), file.extensions(), knob_macros);
  const auto program = [own, passes = pipeline.passes](const Plan& plan, const Pass& pass) {
    if (std::get<Launch>(pass.work).body != user_body) return ProgramParts{built_in_program(plan, pass)};
    return ProgramParts{own->text(plan, pass),
                        std::ranges::find(passes, pass.name, &DeclaredPass::name)->code};
  };
  return pipeline_strategy(std::move(file), pipeline, planner, program);
}

}  // namespace mipfold
