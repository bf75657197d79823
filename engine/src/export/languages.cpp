#include "export/languages.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <regex>

#include "backends/gl/formats.hpp"
#include "core/fail.hpp"
#include "core/names.hpp"
#include "export/plain_text.hpp"
#include "io/files.hpp"
#include "io/temporary_output.hpp"
#include "plan/program_text.hpp"
#include "platform/process.hpp"

namespace mipfold {
namespace {

void rewrite(std::string& text, const char* pattern, const std::string& replacement) {
  text = std::regex_replace(text, std::regex(pattern), replacement);
}

// The images start at 0, and the loose uniforms become one block.
std::string with_argument_block(std::string text, std::string_view layout) {
  rewrite(text, R"((//.*\n)?uniform ivec2 origins.*\n| \+ origins\[[^\]]*\])", "");
  rewrite(text, R"((uniform (ivec2|int) \w+;\n)+)",
          fmt::format("layout({}) uniform Arguments {{\n$&}};\n", layout));
  rewrite(text, R"(\nuniform (ivec2|int) )", "\n  $1 ");
  return text;
}

std::string for_vulkan(const std::string& glsl, Format format) {
  std::string text = with_argument_block(glsl, "push_constant");
  rewrite(text, "#version .*\n",
          "$&#extension GL_EXT_control_flow_attributes : require\n"
          "#extension GL_EXT_samplerless_texture_functions : require\n");
  rewrite(text, R"((//.*\n)*#pragma optionNV.*\n)", "");
  rewrite(text, "#define UNROLL\n", "#define UNROLL [[unroll]]\n");
  rewrite(text, "(//.*\n)*#define NO_UNROLL\n", "#define NO_UNROLL [[dont_unroll]]\n");
  rewrite(text, "binding = 0\\) uniform sampler2D", "binding = 4) uniform texture2D");
  rewrite(text, "binding = 0(?=\\) restrict writeonly uniform image2D)",
          "binding = 5, " + glsl_format(format));
  return text;
}

void run_tool(const std::vector<std::string>& words) {
  std::string complaint;
  try {
    complaint = platform::start_child(words)->finish();
  } catch (const Error& error) {
    fail(ErrorCode::unavailable,
         "--lang hlsl needs glslangValidator and spirv-cross, as in the Vulkan SDK: {}", error.what());
  }
  if (!complaint.empty())
    fail(ErrorCode::unsupported, "{} could not translate a shader:\n{}", words.front(), complaint);
}

std::string for_hlsl(std::string vulkan) {
  // Direct3D cannot bind a buffer twice, and has no instruction for the high half of a product.
  rewrite(vulkan, ".*buffer TableVectors.*\n", "");
  rewrite(vulkan, R"(mipfold_table_vectors\[index\])",
          "intBitsToFloat(ivec4(table[4 * index], table[4 * index + 1], table[4 * index + 2], table[4 * "
          "index + 3]))");
  rewrite(
      vulkan, R"(umulExtended\(a, b, high, low\);)",
      "low = (a >> 16) * (b & 0xffffu) + ((a & 0xffffu) * (b & 0xffffu) >> 16);"
      "high = (a >> 16) * (b >> 16) + (low >> 16) + (((low & 0xffffu) + (a & 0xffffu) * (b >> 16)) >> 16);");
  rewrite(vulkan, "push_constant", "std140, binding = 6");

  const io::TemporaryOutput folder(std::filesystem::temp_directory_path() / "mipfold",
                                   io::TemporaryOutput::Kind::folder);
  const auto path = [&](const char* name) { return (folder.path() / name).string(); };
  io::write_file(path("in.comp"), vulkan);
  run_tool(
      {"glslangValidator", "--quiet", "--target-env", "vulkan1.0", path("in.comp"), "-o", path("in.spv")});
  run_tool({"spirv-cross", "--hlsl", "--shader-model", "51", "--hlsl-force-storage-buffer-as-uav",
            path("in.spv"), "--output", path("out.hlsl")});
  return io::read_file(path("out.hlsl"));
}

}  // namespace

std::string glsl_format(Format format) { return lower_case(gl::storage_format_name(format).substr(3)); }

std::string program_in(Language language, const Plan& plan, const Pass& pass) {
  std::string text = plain_text(built_in_program(plan, pass));
  switch (language) {
    case Language::glsl: return with_argument_block(text, "std140, binding = 0");
    case Language::vulkan: return for_vulkan(text, plan.format);
    case Language::hlsl: return for_hlsl(for_vulkan(text, plan.format));
    case Language::opencl: break;
  }
  return text;
}

std::string bindings_in(Language language) {
  struct Row {
    const char* what;
    std::array<const char*, 4> places;  // By language.
  };
  constexpr std::array<Row, 7> rows{{
      {"the source", {"texture unit 0", "binding 4, sampled image", "t4", "parameter 0"}},
      {"the targets", {"image units from 0", "binding 5, storage images", "from u5", "the next parameters"}},
      {"Dispatch::table", {"storage buffer 0", "binding 0, storage buffer", "u0", "the next parameter"}},
      {"Dispatch::sums_in", {"storage buffer 1", "binding 1, storage buffer", "u1", "the next parameter"}},
      {"Dispatch::sums_out", {"storage buffer 2", "binding 2, storage buffer", "u2", "the next parameter"}},
      {"Plan::counters", {"storage buffer 3", "binding 3, storage buffer", "u3", "the next parameter"}},
      {"Dispatch::arguments", {"uniform buffer 0", "push constants", "b6", "a parameter for each field"}},
  }};
  std::string text;
  for (const Row& row : rows)
    text += fmt::format("{}//   {:<21}{}", text.empty() ? "" : "\n", row.what,
                        row.places.at(static_cast<std::size_t>(language)));
  return text;
}

}  // namespace mipfold
