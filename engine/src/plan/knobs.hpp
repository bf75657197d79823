#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mipfold {

/// The settings of every strategy. Each reads only those that its row in the table declares.
struct Knobs {
  enum class Odd { exact, cascade };
  enum class Subgroups { on, off };
  enum class Bindless { on, off };
  enum class Scratch { same, f16, f32 };
  enum class Taps { fetch, bilinear };
  enum class Order { rows, columns, morton, hilbert };
  enum class Sum { serial, four, tree };
  enum class Unroll { off, on };
  enum class Passes { one, separable };

  int radix = 2;
  Scratch scratch{};
  Taps taps{};
  Order order{};
  Sum sum{};
  Unroll unroll{};
  Passes passes{};
  Odd odd{};
  Subgroups subgroups{};
  Bindless bindless{};
  int tile = 0;
  int group = 0;
  int share = 0;
  int strip = 0;
  int walk = 0;
  std::vector<float> sliders{};  ///< The values of the knobs that a user's file declares, in its order.
};

/// One setting as people write it: `name=value`.
struct Knob {
  enum class Kind {
    behaviour,
    inexact,  ///< Any value but the default gives up exactness.
    shape,    ///< Changes only the speed, so `mipfold tune` may choose it.
  };
  struct Range {
    float initial = 0;
    float min = 0;
    float max = 1;
    bool is_whole = false;
    bool is_open = false;  ///< Whether `min` and `max` limit only the slider.

    // A float holds every whole number up to 2^24.
    [[nodiscard]] float highest() const { return !is_open ? max : is_whole ? 0x1p24F : 1e38F; }
    [[nodiscard]] float lowest() const { return is_open ? -highest() : min; }
  };

  std::string name;
  std::string_view summary;
  Kind kind;
  std::vector<std::string_view> values;  ///< The first is the default.
  void (*set)(Knobs& knobs, const Knob& self, std::size_t value);
  std::optional<Range> range{};  ///< Set for a slider, which has no `values` or `set`.
};

}  // namespace mipfold
