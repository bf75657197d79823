#include "viewer/view_keys.hpp"

#include "io/image_names.hpp"
#include "io/utf8.hpp"
#include "platform/paths.hpp"
#include "runtime/choices.hpp"

namespace mipfold::viewer {
namespace {

namespace fs = std::filesystem;

// The keys that map directly to a field. Both reading and writing use this list.
template <class SomeView, class Visit>
void visit_plain_keys(SomeView& view, const Visit& visit) {
  visit("filter", view.setup.rules.filter);
  visit("color", view.setup.rules.color);
  visit("alpha", view.setup.rules.alpha);
  visit("op", view.setup.rules.op);
  visit("non_finite", view.setup.rules.non_finite);
  visit("negative", view.setup.rules.negative);
  visit("cl_device", view.setup.cl_device);
  visit("cache", view.setup.cache);
  visit("late", view.setup.late);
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
  visit("peeking", view.shows_reference);
  visit("shift", view.shift);
  visit("flips", view.flips);
  visit("step", view.step);
  visit("scenery", view.scenery);
  visit("arrangement", view.arrangement);
  visit("sampling", view.sampling);
  visit("lod_bias", view.lod_bias);
  visit("threshold", view.threshold);
  visit("tint", view.is_tinted);
  visit("flying", view.is_flying);
  visit("flight", view.flight);
  visit("camera_x", view.camera_x);
  visit("camera_y", view.camera_y);
  visit("heading", view.heading);
  visit("pitch", view.pitch);
  visit("distance", view.distance);
}

bool is_built_in(const std::string& name) { return io::is_pattern(name) || name.starts_with(example_prefix); }

// TOML holds only UTF-8. Any other name is written as a URI, such as "file:caf%E9.png".
constexpr std::string_view uri_prefix = "file:";

std::string stored_name(const std::string& name) {
  if (io::as_utf8(name) == name) return name;
  std::string uri(uri_prefix);
  for (const unsigned char c : name)
    uri += c > 127 || c == '%' ? fmt::format("%{:02X}", c) : std::string(1, static_cast<char>(c));
  return uri;
}

std::string real_name(const std::string& stored) {
  if (!stored.starts_with(uri_prefix)) return stored;
  std::string name;
  for (std::size_t i = uri_prefix.size(); i < stored.size(); ++i) {
    const bool is_escape = stored[i] == '%';
    name +=
        is_escape ? static_cast<char>(std::strtol(stored.substr(i + 1, 2).c_str(), nullptr, 16)) : stored[i];
    if (is_escape) i += 2;
  }
  // A file may really have such a name.
  return io::as_utf8(name) == name ? stored : name;
}

}  // namespace

void read_view(TableReader& keys, View& view) {
  using Names = std::vector<std::string>;
  const auto resolved = [&](const std::string& name) {
    return is_built_in(name)
               ? name
               : platform::path_in(fs::path(keys.file()).parent_path(), real_name(name)).string();
  };
  Names images;
  keys.read<Names>("images", [&](const Names& names) {
    std::ranges::transform(names, std::back_inserter(images), resolved);
  });
  if (!images.empty()) {
    view.images = images;
    view.image = 0;
  }
  keys.read<std::string>("image", [&](const std::string& name) {
    io::check_image_name(resolved(name));
    view.images = images;
    update(view, AddImages{{resolved(name)}});
  });
  keys.read<Names>("strategies", [&](const Names& names) {
    if (names.size() < 2 || names.size() > max_slots)
      fail(ErrorCode::bad_file, "it takes 2 to {} strategies, not {}", max_slots, names.size());
    view.slots.clear();
    for (const std::string& name : names) view.slots.push_back(open_choice(name, resolved));
  });
  keys.read<std::string>("edge",
                         [&](const std::string& text) { view.setup.rules.edges = parse_edges("it", text); });
  keys.read<double>("coverage", [&](double threshold) {
    if (threshold < 0 || threshold > 1) fail(ErrorCode::bad_file, "it must be from 0 to 1");
    view.setup.rules.coverage = threshold > 0 ? std::optional(threshold) : std::nullopt;
  });
  keys.read<std::string>("format", [&](const std::string& name) {
    view.setup.format = name == "auto" ? std::nullopt : std::optional(parse_format(name));
  });
  keys.read<std::string>("layer", [&](const std::string& name) { view.setup.part.layer = name; });
  keys.read<int>("slice", [&](int slice) {
    if (slice < 0) fail(ErrorCode::bad_file, "it must be 0 or more");
    view.setup.part.slice = slice > 0 ? std::optional(slice) : std::nullopt;
  });
  keys.read<std::string>("transport", [&](const std::string& name) {
    view.setup.transport =
        name == "auto" ? std::nullopt : std::optional(value_named<TransportKind>("it", name));
  });
  visit_plain_keys(view, [&]<class Value>(const char* key, Value& field) {
    keys.read<Value>(key, [&](const Value& value) {
      set_checked(view, field, value);
      // A centre that is merely too near the edge is clamped without an error.
      if constexpr (std::is_same_v<Value, glm::dvec2>) check_position(value);
    });
  });
  // It comes after the mode, since the scene sets the target.
  keys.read<std::string>("target", [&](const std::string& text) {
    view.setup.target = parse_target(text);
    if (view.mode == Mode::scene && !std::holds_alternative<Mips>(view.setup.target))
      fail(ErrorCode::bad_file, R"(it must be "mips" while mode = "scene")");
  });
}

void check_position(glm::dvec2 place) {
  if (std::min(place.x, place.y) < 0 || std::max(place.x, place.y) > 1)
    fail(ErrorCode::bad_file, "it is out of range; the image spans [0, 0] to [1, 1]");
}

std::vector<std::string> view_lines(const View& view, const fs::path& file) {
  const auto relative = [&](const std::string& name) {
    return is_built_in(name) ? name : stored_name(platform::relative_name(name, file.parent_path()));
  };
  const Setup& setup = view.setup;
  toml::array strategies;
  for (const Choice& choice : view.slots)
    strategies.push_back(choice.strategy().file ? relative(choice.strategy().name) + choice.settings()
                                                : choice.name());
  std::vector lines{
      toml_line("image", relative(view.image_name())),
      toml_line("strategies", strategies),
      toml_line("target", to_string(setup.target)),
      toml_line("edge", to_string(setup.rules.edges)),
      toml_line("coverage", setup.rules.coverage.value_or(0)),
      toml_line("format", setup.format ? to_string(*setup.format) : "auto"),
      toml_line("layer", setup.part.layer),
      toml_line("slice", setup.part.slice.value_or(0)),
      toml_line("transport", std::string(setup.transport ? to_string(*setup.transport) : "auto"))};
  toml::array images;
  for (const std::string& name : view.images) images.push_back(relative(name));
  if (images.size() > 1) lines.insert(lines.begin() + 1, toml_line("images", images));
  visit_plain_keys(view, [&](const char* key, const auto& field) { lines.push_back(toml_line(key, field)); });
  return lines;
}

}  // namespace mipfold::viewer
