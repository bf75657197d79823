#pragma once

#include "user/shader_file.hpp"

/// What the declarations of a user's file say about its passes. docs/shaders.md explains them.
namespace mipfold {

/// One side of a pass's image, such as `source/2`.
struct SideRule {
  enum class Base { source, target, one };

  Base base = Base::target;
  int times = 1;
  int over = 1;

  [[nodiscard]] int length(int source, int target) const;
};

struct DeclaredPass {
  enum class Repeat { once, down, up };

  std::string name{};  ///< Empty in a file without `@pass`.
  int line = 1;
  std::array<SideRule, 2> size{};
  /// Empty if the image has the source's format and follows its rules.
  std::optional<Format> format{};
  bool has_declared_format = false;
  Repeat repeat = Repeat::once;
  std::optional<int> team{};  ///< The threads of a work-group.
  Size tile{1, 1};            ///< The texels that a team makes.
  int shared = 0;             ///< The length of `team_memory`.
  int levels = 1;             ///< The most that one run of the pass makes.

  std::string code{};                ///< With the shared code, and with every line in its place.
  std::vector<std::string> reads{};  ///< The earlier passes that the code names, and perhaps "source".
};
constexpr std::array<std::string_view, 3> names_in(DeclaredPass::Repeat /*kind*/) {
  return {"once", "down", "up"};
}

/// The format of an image between two passes, unless its pass declares another.
inline constexpr Format default_pass_format{Channels::rgba, Encoding::float32, Transfer::linear};

struct Pipeline {
  std::string file_name;
  ShaderKind kind = ShaderKind::fragment;
  std::vector<DeclaredPass> passes{};  ///< There is at least one.
  std::optional<int> radix{};          ///< From `@repeat`, which repeats all the passes together.
  Knobs::Taps taps = Knobs::Taps::fetch;
  OwnRules rules{};
  bool is_other_filter = false;
  std::vector<Knob> knobs{};
  bool ends_with_conversion = false;  ///< Whether mipfold added the last pass, to store the result.

  [[nodiscard]] bool has_named_passes() const { return !passes.front().name.empty(); }
};

/// The three names through which a pass's code reads the image of an earlier pass.
struct ReadNames {
  explicit ReadNames(const std::string& pass)
      : read("read_" + pass), bilinear("bilinear_" + pass), size("size_of_" + pass) {}

  std::string read;
  std::string bilinear;
  std::string size;
};

/// Throws ErrorCode::bad_file, with the file and the line.
[[nodiscard]] Pipeline read_pipeline(const ShaderFile& file);

/// The strategy of a file that has these passes.
[[nodiscard]] Strategy pipeline_strategy(ShaderFile file, const Pipeline& pipeline,
                                         ShaderFile::Planner planner, decltype(UserFile::program) program);

}  // namespace mipfold
