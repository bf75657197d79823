#include "user/user_shader.hpp"

#include "core/fail.hpp"
#include "core/names.hpp"
#include "core/numbers.hpp"
#include "user/shader_file.hpp"

namespace mipfold {
namespace {

constexpr int newest_version = 2;

void check_not_near(const std::string& key, std::string_view known) {
  if (key != known && edits_between(lower_case(key.substr(0, key.find_first_of(":="))), known) <= 1)
    refuse_shader("unknown declaration '{}'; the nearest is {}", key, known);
}

// Any other word after an @ is a documentation tag, such as @author.
void check_spelling(const Declaration& declaration) {
  const std::string& key = declaration.key;
  if (key == "@par" || key == "@tags" || key == "@line") return;
  // 0.1.0 took words near these for tags, so they are typos only if the rest of the line fits.
  const std::string value = declaration.value();
  if (value.find('=') != std::string::npos) check_not_near(key, "@pass");
  if (std::ranges::count(names_in(Op{}), value) != 0) check_not_near(key, "@op");
  if (std::ranges::count(names_in(Edge{}), value) != 0) check_not_near(key, "@edge");
  for (const std::string_view known :
       {"@version", "@repeat", "@team", "@filter", "@taps", "@knob", "@like", "@part"})
    check_not_near(key, known);
}

constexpr std::string_view mean_shader = R"(
void main() {
  ivec2 at = target_texel();
  ivec2 first = first_texel(at);
  ivec2 last = last_texel(at);

  // read_light() decodes sRGB and multiplies by alpha, so a plain weighted sum is the mean.
  vec4 sum = splat(0.0f);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x)
      sum += read_light(ivec2(x, y)) * weight_of(at, ivec2(x, y));
  }
  write_light(at, sum);
}
)";

}  // namespace

std::optional<ShaderKind> shader_kind_of_file(std::string_view name) {
  for (const ShaderKind kind : {ShaderKind::fragment, ShaderKind::compute, ShaderKind::opencl})
    if (lower_case(name).ends_with(extension_of(kind))) return kind;
  return std::nullopt;
}

std::shared_ptr<const Strategy> user_strategy(const std::string& name, std::string_view text) {
  const ShaderFile file(name, text, shader_kind_of_file(name).value());
  float version = 1;
  file.for_each([&](const Declaration& declaration) {
    check_spelling(declaration);
    if (declaration.key != "@version") return;
    version = parse_number<float>(declaration.value()).value_or(0);
    if (version != 1 && version != newest_version)
      refuse_shader("it has version '{}', and this mipfold reads 1 to {}", declaration.value(),
                    newest_version);
  });
  const bool is_old_copy = file.find("@like") != nullptr || file.find("@part") != nullptr;
  if (is_old_copy && version != 1) refuse_shader("{}: @like and @part need @version 1", name);
  if (is_old_copy) return std::make_shared<const Strategy>(open_version_1_copy(file));
  if (version > 1 && file.find("@request") != nullptr)
    return std::make_shared<const Strategy>(open_pass_list(file));
  return std::make_shared<const Strategy>(is_pasted(file) ? open_pasted_shader(file)
                                                          : open_plain_shader(file));
}

std::string copy_of(const Choice& choice, const Task& task, const Limits& limits) {
  const std::string& name = choice.strategy().name;
  if (choice.strategy().api == Api::vk)
    fail(ErrorCode::unsupported,
         "your shaders cannot run in Vulkan; copy a compute.* strategy, which has the same code");
  const bool is_chain = name.ends_with(".chain");
  Choice plain(choice.strategy());
  if (is_chain) plain.set("radix", std::to_string(choice.knobs().radix));
  if ((is_chain || name.ends_with(".box")) && choice == plain && task.rules.op == Op::mean &&
      !task.rules.coverage && task.rules.filter->is_box())
    return fmt::format(
        "// The passes of {}, for any image and size. The built-in is specialised for each size, so its time "
        "may differ.\n"
        "// docs/shaders.md lists the names that you can use.\n// @version {}\n{}{}",
        choice.name(), newest_version, is_chain ? fmt::format("// @repeat {}\n", choice.knobs().radix) : "",
        mean_shader);
  return fmt::format(
      "// A copy of {}, for one request on this kind of device. For another request, copy the built-in "
      "again.\n"
      "// The code to edit is at the end of each program, up to run(). The declarations say how the programs "
      "are\n"
      "// launched; docs/shaders.md explains them.\n// @version {}\n{}",
      choice.name(), newest_version, pass_list_text(make_plan(choice, task, without_bindless(limits)), task));
}

}  // namespace mipfold
