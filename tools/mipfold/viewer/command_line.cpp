#include "viewer/command_line.hpp"

#include <sstream>

#include "report/wording.hpp"

namespace mipfold::viewer {

std::vector<std::string> command_words(const char* command, const View& view) {
  const Setup& setup = view.setup;
  std::vector<std::string> words{"mipfold", command,
                                 (view.image_name().starts_with('-') ? "./" : "") + view.image_name()};
  std::istringstream target("--" + to_string(setup.target));
  for (std::string word; target >> word;) words.push_back(word);
  const auto add = [&](const std::string& flag, std::string_view value) {
    words.insert(words.end(), {flag, std::string(value)});
  };
  for (const Choice& choice : view.slots) add("-s", choice.name());
  for (const RuleKnob& rule : rule_knobs())
    if (const std::string value = rule.text(setup.rules); value != rule.text({}))
      add(fmt::format("--{}", rule.name), value);
  if (setup.format) add("--format", to_string(*setup.format));
  if (!setup.part.layer.empty()) add("--layer", setup.part.layer);
  if (setup.part.slice) add("--slice", std::to_string(*setup.part.slice));
  if (setup.transport) add("--transport", to_string(*setup.transport));
  if (!setup.cl_device.empty()) add("--cl-device", setup.cl_device);
  if (setup.late != 0) add("--late", std::to_string(setup.late));
  if (setup.cache == MeasureOptions::Cache::hot) words.emplace_back("--hot");
  return words;
}

std::string command_for(const View& view) {
  std::vector<std::string> words = command_words("view", view);
  if (view.level != 1 && std::holds_alternative<Mips>(view.setup.target))
    words.insert(words.end(), {"--level", std::to_string(view.level)});
  if (view.mode != Mode{}) words.insert(words.end(), {"--mode", std::string(name_of(view.mode))});
  if (view.panel == Panel::quality) words.emplace_back("--scores");
  return command_line(words);
}

}  // namespace mipfold::viewer
