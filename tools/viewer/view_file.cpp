#include "viewer/view_file.hpp"

#include <toml++/toml.h>

#include <numeric>
#include <sstream>

#include "io/files.hpp"
#include "io/read_image.hpp"
#include "plan/user_shader.hpp"
#include "report/wording.hpp"
#include "runtime/choices.hpp"

namespace mipfold::viewer {
namespace {

namespace fs = std::filesystem;

constexpr int view_version = 1;

// The keys whose values need no conversion beyond their type's. Reading and writing both walk this.
template <class SomeView, class Visit>
void visit_plain_keys(SomeView& view, const Visit& visit) {
  visit("color", view.setup.rules.color);
  visit("alpha", view.setup.rules.alpha);
  visit("op", view.setup.rules.op);
  visit("non_finite", view.setup.rules.non_finite);
  visit("cl_device", view.setup.cl_device);
  visit("cache", view.setup.cache);
  visit("level", view.level);
  visit("mode", view.mode);
  visit("panel", view.panel);
  visit("against", view.against);
  visit("gain", view.gain);
  visit("wipe", view.wipe);
  visit("channel", view.channel);
  visit("backdrop", view.backdrop);
  visit("exposure", view.exposure);
  visit("zoom", view.zoom);
  visit("centre", view.centre);
  visit("probe", view.probe);
  visit("paused", view.is_paused);
  visit("moving", view.is_moving);
  visit("playing", view.is_playing);
  visit("shift", view.shift);
  visit("flips", view.flips);
  visit("step", view.step);
}

bool is_built_in(const std::string& name) { return io::is_pattern(name) || name.starts_with(example_prefix); }

std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i)
      diagonal = std::exchange(
          row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)}));
  }
  return row.back();
}

template <class Value>
Value value_of(const toml::node& node) {
  if constexpr (std::is_enum_v<Value>) {
    return value_named<Value>("it", value_of<std::string>(node));
  } else if constexpr (std::is_same_v<Value, glm::dvec2>) {
    const toml::array* pair = node.as_array();
    if (pair == nullptr || pair->size() != 2)
      fail(ErrorCode::bad_file, "it must be two numbers, as in [0.5, 0.5]");
    return {value_of<double>((*pair)[0]), value_of<double>((*pair)[1])};
  } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
    if (!node.is_array()) fail(ErrorCode::bad_file, R"(it must be a list, as in ["a", "b"])");
    Value all;
    for (const toml::node& item : *node.as_array()) all.push_back(value_of<std::string>(item));
    return all;
  } else {
    const auto value = node.value<Value>();
    if (!value || node.is_boolean() != std::is_same_v<Value, bool> || !std::isfinite(node.value_or(0.0)))
      fail(ErrorCode::bad_file, "it must be {}",
           std::is_same_v<Value, bool>     ? "true or false"
           : std::is_same_v<Value, int>    ? "a whole number"
           : std::is_same_v<Value, double> ? "a number"
                                           : "text in quotes");
    return *value;
  }
}

// Gives errors the file, the line and the key, and finds the keys that nothing asked for.
class Keys {
 public:
  Keys(const fs::path& path, const toml::table& table) : path_(path), table_(table) {}

  template <class Value, class Use>
  void read(const char* key, const Use& use) {
    known_.emplace_back(key);
    const toml::node* node = table_.get(key);
    try {
      if (node != nullptr) use(value_of<Value>(*node));
    } catch (const Error& error) {
      fail(ErrorCode::bad_file, "{}:{}: {}: {}", path_.string(), node->source().begin.line, key,
           error.what());
    }
  }
  void expect(const char* key) { known_.emplace_back(key); }

  void refuse_the_rest() const {
    for (const auto& entry : table_) {
      const std::string_view key = entry.first.str();
      if (std::ranges::count(known_, key) != 0) continue;
      fail(ErrorCode::bad_file, "{}:{}: unknown key '{}'; the nearest is '{}'", path_.string(),
           entry.first.source().begin.line, key,
           *std::ranges::min_element(known_, {},
                                     [&](std::string_view other) { return edits_between(key, other); }));
    }
  }

 private:
  const fs::path& path_;
  const toml::table& table_;
  std::vector<std::string_view> known_;
};

View read_scene(const fs::path& path, const toml::table& scene) {
  using Names = std::vector<std::string>;
  const auto resolved = [&](const std::string& name) {
    return is_built_in(name) ? name : (path.parent_path() / name).lexically_normal().string();
  };
  View view;
  Names images;
  Keys keys(path, scene);
  keys.read<Names>("images", [&](const Names& names) {
    std::ranges::transform(names, std::back_inserter(images), resolved);
  });
  if (!images.empty()) view.images = images;
  keys.read<std::string>("image", [&](const std::string& name) {
    if (images.empty()) view.images.clear();
    update(view, AddImages{{resolved(name)}});
  });
  keys.read<Names>("strategies", [&](const Names& names) {
    if (names.size() < 2 || names.size() > most_slots)
      fail(ErrorCode::bad_file, "it takes 2 to {} strategies, not {}", most_slots, names.size());
    view.slots.clear();
    for (const std::string& name : names) {
      const bool is_file = form_of_file(name) || form_of_file(name.substr(0, name.rfind(':')));
      view.slots.push_back(open_choice(is_file ? resolved(name) : name));
    }
  });
  keys.read<std::string>("target", [&](const std::string& text) { view.setup.target = parse_target(text); });
  keys.read<double>("coverage", [&](double threshold) {
    if (threshold < 0 || threshold > 1) fail(ErrorCode::bad_file, "it must be from 0 to 1");
    view.setup.rules.coverage = threshold;
  });
  keys.read<std::string>("format", [&](const std::string& name) { view.setup.format = parse_format(name); });
  keys.read<std::string>("transport", [&](const std::string& name) {
    if (name != "auto") view.setup.transport = value_named<TransportKind>("it", name);
  });
  visit_plain_keys(view, [&]<class Value>(const char* key, Value& field) {
    keys.read<Value>(key, [&](const Value& value) {
      field = value;
      update(view, Elapse{0});
      // A centre too near the edge only means the edge.
      if (field != value && std::string_view(key) != "centre")
        fail(ErrorCode::bad_file, "it is out of range");
    });
  });
  keys.refuse_the_rest();
  return view;
}

}  // namespace

void save_view(const fs::path& path, const View& view) {
  const auto relative = [&](const std::string& name) {
    return is_built_in(name) ? name : fs::proximate(name, fs::absolute(path).parent_path()).generic_string();
  };
  const Setup& setup = view.setup;
  toml::table scene{{"image", relative(view.image_name())}, {"target", to_string(setup.target)}};
  toml::array images;
  for (const std::string& name : view.images) images.push_back(relative(name));
  if (images.size() > 1) scene.insert("images", std::move(images));
  toml::array strategies;
  for (const Choice& choice : view.slots)
    strategies.push_back(choice.strategy().file ? relative(choice.strategy().name) + choice.settings()
                                                : choice.name());
  scene.insert("strategies", std::move(strategies));
  if (setup.rules.coverage) scene.insert("coverage", *setup.rules.coverage);
  if (setup.format) scene.insert("format", to_string(*setup.format));
  if (setup.transport) scene.insert("transport", to_string(*setup.transport));
  visit_plain_keys(view, [&]<class Value>(const char* key, const Value& field) {
    if constexpr (std::is_enum_v<Value>)
      scene.insert(key, name_of(field));
    else if constexpr (std::is_same_v<Value, glm::dvec2>)
      scene.insert(key, toml::array{field.x, field.y});
    else
      scene.insert(key, field);
  });
  std::ostringstream text;
  text << toml::table{{"version", view_version}, {"scene", toml::array{std::move(scene)}}} << '\n';
  io::write_file(path, text.str());
}

View load_view(const fs::path& path) {
  toml::table root;
  try {
    root = toml::parse(io::read_file(path));
  } catch (const toml::parse_error& error) {
    fail(ErrorCode::bad_file, "{}:{}: it stops being TOML in UTF-8: {}", path.string(),
         error.source().begin.line, error.description());
  }
  if (!root.contains("version"))
    fail(ErrorCode::bad_file, "{}: a saved view starts with `version = {}`", path.string(), view_version);
  Keys keys(path, root);
  keys.read<int>("version", [](int version) {
    if (version != view_version)
      fail(ErrorCode::bad_file, "it is {}, and this mipfold reads {}", version, view_version);
  });
  const toml::array* scenes = root["scene"].as_array();
  if (scenes == nullptr || scenes->size() != 1 || !scenes->is_array_of_tables())
    fail(ErrorCode::bad_file, "{}: a saved view has its settings under one [[scene]]", path.string());
  keys.expect("scene");
  keys.refuse_the_rest();
  return read_scene(path, *scenes->front().as_table());
}

std::string command_for(const View& view) {
  const Setup& setup = view.setup;
  std::vector<std::string> words{"mipfold", "view",
                                 (view.image_name().starts_with('-') ? "./" : "") + view.image_name()};
  std::istringstream target("--" + to_string(setup.target));
  for (std::string word; target >> word;) words.push_back(word);
  const auto add = [&](const char* flag, std::string_view value) {
    words.insert(words.end(), {flag, std::string(value)});
  };
  const auto add_unless_usual = [&]<class Enum>(const char* flag, Enum value) {
    if (value != Enum{}) add(flag, name_of(value));
  };
  for (const Choice& choice : view.slots) add("-s", choice.name());
  add_unless_usual("--color", setup.rules.color);
  add_unless_usual("--alpha", setup.rules.alpha);
  add_unless_usual("--op", setup.rules.op);
  add_unless_usual("--non-finite", setup.rules.non_finite);
  if (setup.rules.coverage) add("--coverage", fmt::format("{}", *setup.rules.coverage));
  if (setup.format) add("--format", to_string(*setup.format));
  if (setup.transport) add("--transport", to_string(*setup.transport));
  if (!setup.cl_device.empty()) add("--cl-device", setup.cl_device);
  if (setup.cache == MeasureOptions::Cache::hot) words.emplace_back("--hot");
  if (view.level != 1 && std::holds_alternative<Mips>(setup.target))
    add("--level", std::to_string(view.level));
  add_unless_usual("--mode", view.mode);
  return command_line(words);
}

}  // namespace mipfold::viewer
