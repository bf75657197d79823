// A fragment shader from an engine or from Shadertoy. It is compiled as it is, with none of mipfold's code.
#include <algorithm>
#include <regex>
#include <sstream>

#include "core/names.hpp"
#include "core/numbers.hpp"
#include "plan/basic.hpp"
#include "plan/program_text.hpp"
#include "user/pasted_uniforms.hpp"
#include "user/pipeline_plan.hpp"
#include "user/plain_program.hpp"
#include "user/source_lines.hpp"

namespace mipfold {
namespace {

constexpr std::string_view expected_text =
    "mipfold runs Shadertoy's mainImage with iChannel0, or a GLSL 3.30 or ES 3.00 fragment shader with one "
    "sampler2D, one coordinate input and one output";

constexpr auto shadertoy_uniforms = std::to_array<std::string_view>(
    {"sampler2D iChannel0", "sampler2D iChannel1", "sampler2D iChannel2", "sampler2D iChannel3",
     "vec3 iResolution", "vec3 iChannelResolution[4]", "float iTime", "float iTimeDelta", "int iFrame",
     "float iFrameRate", "float iChannelTime[4]", "vec4 iMouse", "vec4 iDate"});
constexpr std::string_view shadertoy_main =
    "\nout vec4 mipfold_colour;\nvoid main() {\n  vec4 colour = vec4(0.0, 0.0, 0.0, 1.0);\n"
    "  mainImage(colour, gl_FragCoord.xy);\n  mipfold_colour = colour;\n}\n";

// These go before and after the shader where a sampler or a framebuffer cannot follow the rules. No declared
// pass can have such a name.
constexpr std::string_view decoding_pass = "to floats";
constexpr std::string_view encoding_pass = "from floats";

struct PastedPass {
  ProgramParts program;
  std::string vertex_shader;
  std::vector<UniformSource> uniforms;
  int output_length = 4;
};

// The words of the statements that start with `uniform`. They only keep a name from being declared twice.
std::set<std::string> declared_uniforms(const std::string& code) {
  std::set<std::string> names;
  std::istringstream statements(without_comments(code));
  for (std::string statement; std::getline(statements, statement, ';');) {
    const std::vector<std::string> words = words_in(statement);
    names.insert(std::ranges::find(words, "uniform"), words.end());
  }
  return names;
}

std::string version_line(const ShaderFile& file) {
  const std::string& version = file.glsl_version();
  if (version.empty()) return "#version 330 core\n";
  if (parse_number<int>(version.substr(0, version.find(' '))).value_or(0) < 130)
    refuse_shader("#version {} is too old; use 330, with in, out and texture()", version);
  return fmt::format("#version {}\n", version);
}

ProgramParts pasted_program(const ShaderFile& file, const Pipeline& pipeline, const DeclaredPass& pass) {
  const std::set<std::string> used = names_used_by(pass.code);
  if (uses_any(used, "SV_Target SV_TARGET SV_Position SV_POSITION Texture2D SamplerState") &&
      !used.contains("vec4"))
    refuse_shader("it looks like HLSL");
  static const std::regex vulkan_layout(R"(\blayout *\([^)]*\b(set *=|push_constant))");
  if (std::regex_search(without_comments(pass.code), vulkan_layout))
    refuse_shader("it is Vulkan's GLSL; remove `set =`, and make any push constants plain uniforms");
  std::string start = version_line(file) + file.extensions();
  const std::set<std::string> declared = declared_uniforms(pass.code);
  const auto declare = [&](std::string_view uniform) {
    const std::string name = words_in(uniform).at(1);
    if (used.contains(name) && !declared.contains(name)) start += fmt::format("uniform highp {};\n", uniform);
  };
  const bool is_shadertoy = used.contains("mainImage");
  if (is_shadertoy) {
    // ES 3.00 has these functions, and 3.30 does not.
    if (file.glsl_version().empty()) start += "#extension GL_ARB_shading_language_packing : enable\n";
    start += "precision highp float;\n";
    std::ranges::for_each(shadertoy_uniforms, declare);
  }
  for (const Knob& knob : pipeline.knobs)
    if (std::ranges::count(words_in(start), knob.name) == 0) declare("float " + knob.name);
  if (!is_shadertoy || used.contains("main")) return {start, pass.code};
  // Many of these set only .rgb, or add to the colour, and an `out` parameter starts undefined.
  static const std::regex colour(R"((\bmainImage *\( *)out\b)");
  return {start, std::regex_replace(pass.code, colour, "$1inout") + std::string(shadertoy_main)};
}

bool hardware_serves(Format format, Transfer transfer) {
  return format.channels != Channels::grey_alpha && (transfer != Transfer::srgb || has_srgb_form(format));
}

// Adds the passes that convert to and from floats, where they are needed. The last pass writes
// `output_length` components.
Pipeline with_conversions(Pipeline pipeline, const Task& task, int output_length) {
  const bool needs_floats = !hardware_serves(task.format, task.rules.transfer);
  std::vector<DeclaredPass>& passes = pipeline.passes;
  // A wide filter takes each mip level from the one before, which the shader must find in the source's
  // format.
  if (task.is_mips() && !task.rules.filter->is_box() && passes.back().repeat != DeclaredPass::Repeat::down)
    pipeline.radix = 2;
  for (DeclaredPass& pass : passes)
    if (needs_floats && !pass.format) pass.has_declared_format = false;
  // The channels that a draw does not write are undefined.
  const bool lacks_channels = output_length < (alpha_channel(task.format) ? 4 : channel_count(task.format));
  if (DeclaredPass& last = passes.back();
      !last.format &&
      (needs_floats || lacks_channels || task.rules.coverage || task.rules.negative == Negative::zero)) {
    if (lacks_channels) {
      last.format = parse_format(std::string("rgb", output_length) + "32f");
      last.has_declared_format = true;
    }
    passes.push_back({std::string(encoding_pass), last.line, last.size});
    pipeline.ends_with_conversion = true;
  }
  if (needs_floats || task.rules.non_finite == NonFinite::zero)
    passes.insert(passes.begin(),
                  {std::string(decoding_pass), 1, {{{SideRule::Base::source}, {SideRule::Base::source}}}});
  return pipeline;
}

Pass pasted_pass(const PastedPass& pasted, const Plan& plan, const PassRun& run,
                 std::span<const float> sliders) {
  const Size size = run.footprint.target();
  Launch launch{.kind = ShaderKind::fragment,
                .body = "pasted",
                .lanes = group_side * group_side,
                .groups = {ceil_div(size.width, group_side), ceil_div(size.height, group_side)},
                .sampling = sampling_of(plan, ShaderKind::fragment, run.input, Knobs::Taps::bilinear),
                .can_trace = false,
                .vertex_shader = pasted.vertex_shader,
                .encodes_srgb = plan.rules_of(run.targets.front()).transfer == Transfer::srgb};
  for (const UniformSource& source : pasted.uniforms)
    launch.uniforms.push_back(source.value(run.footprint, sliders));
  return {.work = std::move(launch), .input = run.input, .targets = run.targets, .name = run.declared->name};
}

std::map<std::string, PastedPass> reflect_passes(ShaderFile& file, Pipeline& pipeline) {
  const Pipeline declared = pipeline;
  std::map<std::string, PastedPass> passes;
  for (const DeclaredPass& pass : declared.passes) {
    try {
      if (pass.format && !hardware_serves(*pass.format, pass.format->transfer))
        refuse_shader("OpenGL cannot draw to {}", to_string(*pass.format));
      const ProgramParts program = pasted_program(file, declared, pass);
      const Reflection reflection = reflect(version_line(file), program_text(program));
      passes[pass.name] = {program, reflection.vertex_shader,
                           uniform_sources(reflection, pipeline.knobs, file.details().assumptions),
                           reflection.output_length};
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device) throw;
      const std::string place = file.name() + (pass.name.empty() ? "" : fmt::format(":{}", pass.line));
      if (error.code() != ErrorCode::bad_file) fail(error.code(), "{}: {}", place, error.what());
      refuse_shader("{}: {}. {}", place, error.what(), expected_text);
    }
  }
  return passes;
}

}  // namespace

bool is_pasted(const ShaderFile& file) {
  const std::set<std::string> used = names_used_by(file.code());
  return file.kind() == ShaderKind::fragment && !uses_any(used, "write_light write_stored target_texel") &&
         uses_any(used, "mainImage uniform out gl_FragColor SV_Target SV_TARGET");
}

Strategy open_pasted_shader(ShaderFile file) {
  Pipeline pipeline = read_pipeline(file);
  pipeline.taps = Knobs::Taps::fetch;  // For the conversions.
  file.suspect(expected_text);
  std::map<std::string, PastedPass> passes;
  try {
    passes = reflect_passes(file, pipeline);
  } catch (const Error& error) {
    // Like any other shader that does not compile, it opens and then fails.
    if (error.code() != ErrorCode::device) throw;
    file.details().failure = with_user_locations(file.details(), error.what());
  }

  const auto planner = [pipeline, passes, failure = file.details().failure](
                           const Task& task, const Knobs& values, const Limits& limits) {
    if (!failure.empty()) throw Error(ErrorCode::device, failure);
    const Pipeline whole =
        with_conversions(pipeline, task, passes.at(pipeline.passes.back().name).output_length);
    return plan_pipeline(whole, task, limits, [&](const Plan& plan, const PassRun& run) {
      const auto pasted = passes.find(run.declared->name);
      return pasted == passes.end() ? plain_pass(whole, plan, run)
                                    : pasted_pass(pasted->second, plan, run, values.sliders);
    });
  };
  const auto conversions = std::make_shared<PlainProgram>(
      std::set<std::string>{}, "", std::string(embedded_shader("shaders/common/conversion.glsl")));
  const auto program = [passes, conversions](const Plan& plan, const Pass& pass) {
    const auto& launch = std::get<Launch>(pass.work);
    if (!launch.vertex_shader.empty()) return passes.at(pass.name).program;
    return ProgramParts{launch.body == user_body ? conversions->text(plan, pass)
                                                 : built_in_program(plan, pass)};
  };
  return pipeline_strategy(std::move(file), pipeline, planner, program);
}

}  // namespace mipfold
