#include "viewer/script_file.hpp"

#include <fmt/ranges.h>

#include "io/files.hpp"
#include "viewer/caption.hpp"
#include "viewer/view_keys.hpp"

namespace mipfold {
std::string_view embedded_demo(std::string_view name);
}

namespace mipfold::viewer {
namespace {

constexpr int script_version = 1;
constexpr double max_scene_seconds = 3600;

// Reads `coverage = 0.5` for all sides, and keys such as `a.radix = 8` for one.
std::vector<KnobMove> read_knob_moves(TableReader& keys, const View& start) {
  std::vector<KnobMove> moves;
  const auto read_knob = [&](TableReader& table, std::optional<int> slot, std::string_view knob) {
    table.read<Word>(knob, [&](const Word& goal) {
      View end = start;
      moves.emplace_back(KnobMove{slot, std::string(knob), goal.text}).apply(end, 1);
    });
  };
  read_knob(keys, std::nullopt, "coverage");
  constexpr std::array<const char*, max_slots> sides{"a", "b", "c", "d", "e", "f"};
  for (int slot = 0; slot < std::ssize(start.slots); ++slot) {
    const std::vector<Knob>& knobs = start.slots[slot].strategy().knobs;
    for (TableReader& side : keys.tables(sides.at(slot))) {
      for (const Knob& knob : knobs) read_knob(side, slot, knob.name);
      for (const RuleKnob& rule : rule_knobs())
        if (std::ranges::count(knobs, rule.name, &Knob::name) == 0) read_knob(side, slot, rule.name);
      side.reject_unknown_keys(". `mipfold list` shows each strategy's knobs");
    }
  }
  return moves;
}

Move read_move(TableReader& keys, const Scene& scene) {
  Move move;
  if (!scene.moves.empty())
    move.at = std::min(scene.moves.back().at + scene.moves.back().duration, scene.duration);
  keys.read("at", move.at, 0.0, scene.duration);
  move.duration = scene.duration - move.at;
  keys.read<double>("duration", [&](double seconds) {
    if (seconds < 0 || seconds > move.duration + 1e-6)
      fail(ErrorCode::bad_file,
           "it must be from 0 to {:g}, since the move starts at {:g} s of the scene's {:g}", move.duration,
           move.at, scene.duration);
    move.duration = std::min(seconds, move.duration);
  });
  keys.read<Ease>("ease", [&](Ease ease) { move.ease = ease; });
  for (const AnimatedField& field : animated_fields) {
    keys.read<double>(field.key, [&](double value) {
      View view = scene.view;
      set_checked(view, view.*field.value, value);
      move.*field.goal = value;
    });
  }
  keys.read<glm::dvec2>("centre", [&](glm::dvec2 centre) {
    check_position(centre);
    move.centre = centre;
  });
  keys.read<int>("level", [&](int level) {
    if (!std::holds_alternative<Mips>(scene.view.setup.target))
      fail(ErrorCode::bad_file, R"(it needs a scene with target = "mips")");
    View view = scene.view;
    set_checked(view, view.level, level);
    move.level = level;
  });
  move.knobs = read_knob_moves(keys, scene.view);
  keys.read("factor", move.factor, 1, max_side);
  if (move.factor && !std::holds_alternative<By>(scene.view.setup.target))
    keys.reject("factor", R"(it needs a scene with a target such as "by 2" to start from)");
  if (move.wipe && scene.view.mode != Mode::wipe && !scene.view.is_scene(Arrangement::wipe))
    keys.reject("wipe", R"(it shows only in a scene with mode = "wipe" or arrangement = "wipe")");
  keys.reject_unknown_keys(". This is within a [[scene.move]], and a scene's own keys go before its moves");
  if (move.at == scene.duration)
    fail(ErrorCode::bad_file,
         "{}: this move starts as its scene ends; give it an `at`, or the move before it a `duration`",
         keys.place());
  return move;
}

Scene read_scene(TableReader& keys, const View& start, const Scene& before) {
  Scene scene{.view = start, .fills = before.fills, .origin = keys.place()};
  read_view(keys, scene.view);
  // A label must not outlive the strategy that it describes.
  if (scene.view.slots == start.slots) scene.labels = before.labels;
  keys.read<bool>("fill", [&](bool fills) { scene.fills = fills; });
  keys.read("duration", scene.duration, 0.01, max_scene_seconds);
  const auto checked = [&](const std::string& text) {
    check_caption(text, scene.view.slots.size());
    return text;
  };
  keys.read<std::string>("title", [&](const std::string& text) { scene.title = checked(text); });
  keys.read<std::string>("caption", [&](const std::string& text) { scene.caption = checked(text); });
  keys.read<std::vector<std::string>>("labels", [&](const std::vector<std::string>& labels) {
    if (labels.size() > scene.view.slots.size())
      fail(ErrorCode::bad_file, "it has {} labels for {} strategies", labels.size(), scene.view.slots.size());
    for (const std::string& label : labels)
      if (checked(label).find('\n') != std::string::npos)
        fail(ErrorCode::bad_file, "a label must be one line");
    scene.labels = labels;
  });
  keys.read<Panel>("chart", [&](Panel chart) {
    if (!scene.title.empty())
      fail(ErrorCode::bad_file, "a scene with a title shows only words; give a chart a caption instead");
    scene.chart = chart;
  });
  std::vector<TableReader> moves = keys.tables("move");
  keys.reject_unknown_keys(
      ". This is within a [[scene]]; size and fps go before the first, and moves under [[scene.move]]");
  for (TableReader& move : moves) scene.moves.push_back(read_move(move, scene));
  return scene;
}

std::string script_text(const std::string& name) {
  if (!name.starts_with("demo:")) return io::read_file(name);
  if (std::ranges::count(demos, name) == 0)
    fail(ErrorCode::bad_request, "there is no {}; there are {}", name, fmt::join(demos, ", "));
  return std::string(embedded_demo(name.substr(name.find(':') + 1) + ".toml"));
}

std::string move_text(const Move& move) {
  std::string text = "\n[[scene.move]]\n" + toml_line("at", move.at) + toml_line("duration", move.duration);
  if (move.ease != Ease{}) text += toml_line("ease", move.ease);
  const auto add = [&](const char* key, const auto& goal) {
    if (goal) text += toml_line(key, *goal);
  };
  for (const AnimatedField& field : animated_fields) add(field.key, move.*field.goal);
  add("centre", move.centre);
  add("factor", move.factor);
  return text;
}

}  // namespace

Script load_script(const std::string& name, View start) {
  toml::table root;
  try {
    root = toml::parse(script_text(name));
  } catch (const toml::parse_error& error) {
    fail(ErrorCode::bad_file,
         "{}:{}: it is not valid TOML: {} (a script must be UTF-8, with its text in quotes, and single "
         "quotes round backslashes)",
         name, error.source().begin.line, error.description());
  }
  TableReader keys(name, root);
  keys.read<int>("version", [](int version) {
    if (version != script_version)
      fail(ErrorCode::bad_file, "it is {}, and this mipfold reads {}", version, script_version);
  });
  Script script;
  keys.read<std::string>("size", [&](const std::string& text) { script.size = parse_frame_size(text); });
  keys.read("fps", script.fps, 1, max_fps);
  std::vector<TableReader> scenes = keys.tables("scene");
  keys.reject_unknown_keys(
      ". Only version, size and fps go before the first [[scene]], and a move is a [[scene.move]]");
  if (!root.contains("version"))
    fail(ErrorCode::bad_file, "{}:1: version: it is missing; start with `version = {}`", name,
         script_version);
  if (scenes.empty()) fail(ErrorCode::bad_file, "{}: it has no [[scene]]", name);
  for (TableReader& scene : scenes) {
    script.scenes.push_back(read_scene(scene, start, script.scenes.empty() ? Scene{} : script.scenes.back()));
    start = script.scenes.back().final_view();
  }
  return script;
}

void save_script(const std::filesystem::path& path, const Script& script) {
  std::string text = toml_line("version", script_version);
  View before = Scene{}.view;
  for (const Scene& scene : script.scenes) {
    text += "\n[[scene]]\n" + toml_line("duration", scene.duration);
    const auto unchanged = view_lines(before, path);
    const auto lines = view_lines(scene.view, path);
    // The first scene names its image, strategies and target even if they are the defaults.
    for (const std::string& line : lines)
      if (std::ranges::count(unchanged, line) == 0 ||
          (&scene == script.scenes.data() && &line - lines.data() < 3))
        text += line;
    for (const Move& move : scene.moves) text += move_text(move);
    before = scene.final_view();
  }
  io::write_file(path, text);
}

View load_view(const std::filesystem::path& path) {
  const Script script = load_script(path.string(), {});
  const auto pictures = std::ranges::find(script.scenes, "", &Scene::title);
  return pictures != script.scenes.end() ? pictures->view : script.scenes.front().view;
}

void save_view(const std::filesystem::path& path, const View& view) {
  io::write_file(path, fmt::format("{}\n[[scene]]\n{}", toml_line("version", script_version),
                                   fmt::join(view_lines(view, path), "")));
}

}  // namespace mipfold::viewer
