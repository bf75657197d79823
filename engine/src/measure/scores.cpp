#include "measure/scores.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>

#include "core/names.hpp"

namespace mipfold {
namespace {

// Test images stay well inside 0..1, so that a shader that clamps can still overshoot.
constexpr double mid_grey = 0.5;
constexpr double amplitude = 0.25;
// In target texels. A chain of Lanczos passes reaches six.
constexpr int border = 7;
constexpr int min_test_texels = 32;
constexpr int diagonal_texels = 2 * border + 2;
constexpr int max_test_side = 8192;
constexpr int max_diagonal_side = 1024;
constexpr int max_step_positions = 96;
constexpr double gratings_per_cycle = 32;

double ratio_of(const Axis& axis) { return static_cast<double>(axis.step) / axis.unit; }

Axis at_ratio(const Axis& axis, int target) {
  return Axis::even(static_cast<int>(std::lround(target * ratio_of(axis))), target);
}

// A short side with the same ratio. Where footprints differ from texel to texel, it has each kind of them.
// A user's shader gets the real length, because its offsets may be fixed fractions of the image.
Axis test_length(const Axis& axis, const Choice& choice) {
  if (choice.strategy().file && axis.target >= min_test_texels && axis.source <= max_test_side)
    return axis.unit == 1 ? at_ratio(axis, axis.source / axis.step) : axis;
  if (axis.unit <= min_test_texels) return at_ratio(axis, axis.unit * ceil_div(min_test_texels, axis.unit));
  return axis.source <= max_test_side ? axis
                                      : at_ratio(axis, static_cast<int>(max_test_side / ratio_of(axis)));
}

// The test image does not vary along this side. The built-in strategies are separable, so a thin one will do.
// A user's shader may count on its whole footprint being there.
Axis test_thickness(const Axis& axis, const Choice& choice) {
  if (choice.strategy().file) return at_ratio(axis, ratio_of(axis) <= 4 ? diagonal_texels : 1);
  return Axis::even(std::min(axis.max_taps(), 2), 1);
}

}  // namespace

Scorer::Scorer(Devices& devices, const Result& result, const Task& task)
    : devices_(devices), choice_(result.used), filter_(*result.rules.filter) {
  const Footprint& footprint = task.levels.front();
  const double across = ratio_of(footprint.x);
  const double down = ratio_of(footprint.y);
  if (result.rules.op == Op::min || result.rules.op == Op::max)
    response_.why_no_scores = fmt::format("{} is not a filter", name_of(result.rules.op));
  else if (std::max(across, down) * min_test_texels > max_test_side)
    response_.why_no_scores =
        fmt::format("scores need a ratio of at most {}", max_test_side / min_test_texels);
  if (response_.is_scored()) return;

  const auto aliased = [](double ratio) {
    return Band{nyquist_frequency, std::min(max_scored_frequency, nyquist_frequency * ratio)};
  };
  plan_side(Direction::across, {test_length(footprint.x, choice_), test_thickness(footprint.y, choice_)},
            aliased(across), across >= down);
  plan_side(Direction::down, {test_thickness(footprint.x, choice_), test_length(footprint.y, choice_)},
            aliased(down), across < down);
  steps_.emplace_back([this] {
    std::ranges::sort(response_.step, {}, &Response::Sample::x);
    response_.scores = sums_;
    image_.reset();
  });
  if (std::max(across, down) * diagonal_texels <= max_diagonal_side) plan_diagonal(footprint);
}

void Scorer::plan_image(const Footprint& test) {
  steps_.emplace_back([this, test] {
    image_.emplace(devices_, choice_, filter_, test.source(), To{test.target()});
    grey_.clear();
  });
}

// Each of the two sides adds half of a score.
void Scorer::plan_side(Direction direction, const Footprint& footprint, Band aliased, bool is_plotted) {
  const auto into = [this, is_plotted](double Scores::*score) {
    return [this, is_plotted, score](Response::Sample gain, double share) {
      sums_.*score += gain.y * share / 2;
      if (is_plotted) response_.straight.push_back(gain);
    };
  };
  plan_image(footprint);
  plan_gratings(direction, {0, nyquist_frequency}, into(&Scores::sharpness));
  plan_gratings(direction, aliased, into(&Scores::aliasing));
  plan_edges(direction, direction == Direction::across ? footprint.x : footprint.y, is_plotted);
}

void Scorer::plan_diagonal(const Footprint& footprint) {
  const double limit =
      nyquist_frequency * std::numbers::sqrt2 * std::min(ratio_of(footprint.x), ratio_of(footprint.y));
  plan_image({at_ratio(footprint.x, diagonal_texels), at_ratio(footprint.y, diagonal_texels)});
  plan_gratings(Direction::diagonal, {0, std::min(max_scored_frequency, limit)},
                [this](Response::Sample gain, double /*share*/) { response_.diagonal.push_back(gain); });
  steps_.emplace_back([this] { image_.reset(); });
}

void Scorer::plan_gratings(Direction direction, Band band,
                           const std::function<void(Response::Sample, double)>& keep) {
  // Diagonal gratings are much larger images, and are only plotted.
  const double density = direction == Direction::diagonal ? gratings_per_cycle / 2 : gratings_per_cycle;
  const auto count = static_cast<int>(std::ceil((band.to - band.from) * density));
  for (int i = 0; i < count; ++i) {
    const double frequency = std::lerp(band.from, band.to, (i + 0.5) / count);
    steps_.emplace_back([this, direction, frequency, keep, count] {
      const double other =
          direction == Direction::diagonal ? gain_at(Direction::other_diagonal, frequency) : 0;
      keep({frequency, std::max(gain_at(direction, frequency), other)}, 1.0 / count);
    });
  }
}

void Scorer::plan_edges(Direction direction, const Axis& axis, bool is_plotted) {
  constexpr int plotted_reach = 4;
  const double ratio = ratio_of(axis);
  // Footprints repeat after `step` source texels, so more positions than that would add nothing.
  const auto first = static_cast<int>(std::ceil((border + plotted_reach) * ratio));
  const int span = std::min(axis.step, axis.source - 2 * first);
  for (int i = 0; i < std::min(span, max_step_positions); ++i) {
    // Multiples of the golden ratio spread evenly, and never fall in step with the footprints.
    const int position =
        first +
        (span <= max_step_positions ? i : static_cast<int>(span * std::fmod(i * std::numbers::phi, 1)));
    steps_.emplace_back([this, direction, position, ratio, is_plotted] {
      const std::vector<double> values = reduce(direction, [&](int x, int y) {
        return mid_grey + ((direction == Direction::across ? x : y) < position ? -amplitude : amplitude);
      });
      // The levels are the strategy's own, far from the step, so that a change of brightness is not
      // overshoot.
      const auto [low, high] = std::minmax(values.front(), values.back());
      for (int texel = 0; texel < std::ssize(values); ++texel) {
        const double overshoot = std::max(values[texel] - high, low - values[texel]) / (2 * amplitude);
        if (overshoot > 1e-5) sums_.ringing = std::max(sums_.ringing, overshoot);
        const double distance = border + texel + 0.5 - position / ratio;
        if (is_plotted && std::abs(distance) <= plotted_reach)
          response_.step.push_back({distance, (values[texel] - low) / (2 * amplitude)});
      }
    });
  }
}

std::vector<double> Scorer::reduce(Direction direction, const std::function<double(int, int)>& value_at) {
  TestImage& image = image_.value();
  const Size source = image.task().size;
  const std::vector<float> result = image.reduce([&](std::span<float> texels) {
    for (int y = 0; y < source.height; ++y)
      for (int x = 0; x < source.width; ++x)
        texels[y * source.width + x] = static_cast<float>(value_at(x, y));
  });
  const Size size = image.task().levels.front().target();
  const auto inside = [](int length, bool varies) {
    return varies ? std::pair(border, length - border) : std::pair(length / 2, length / 2 + 1);
  };
  const auto [left, right] = inside(size.width, direction != Direction::down);
  const auto [top, bottom] = inside(size.height, direction != Direction::across);
  std::vector<double> values;
  for (int y = top; y < bottom; ++y)
    values.insert(values.end(), result.begin() + y * size.width + left,
                  result.begin() + y * size.width + right);
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    fail(ErrorCode::unsupported, "it gives NaN or infinity");
  return values;
}

// A linear filter's mean square over all phases is its mean square over two that are a quarter cycle apart.
double Scorer::gain_at(Direction direction, double frequency) {
  if (grey_.empty()) grey_ = reduce(direction, [](int /*x*/, int /*y*/) { return mid_grey; });
  const auto& [across, down] = image_.value().task().levels.front();
  const bool is_straight = direction == Direction::across || direction == Direction::down;
  const double radians = 2 * std::numbers::pi * frequency / (is_straight ? 1 : std::numbers::sqrt2);
  const auto wave = [&](const Axis& axis, int sign, double phase) {
    std::vector<std::complex<double>> turns(axis.source);
    for (int i = 0; i < axis.source; ++i)
      turns[i] = std::polar(1.0, phase + sign * radians * i / ratio_of(axis));
    return turns;
  };
  const auto rows = wave(down,
                         direction == Direction::across           ? 0
                         : direction == Direction::other_diagonal ? -1
                                                                  : 1,
                         0);
  double squares = 0;
  for (const double phase : {0.0, std::numbers::pi / 2}) {
    const auto columns = wave(across, direction == Direction::down ? 0 : 1, phase);
    const std::vector<double> values =
        reduce(direction, [&](int x, int y) { return mid_grey + amplitude * (columns[x] * rows[y]).real(); });
    for (std::size_t i = 0; i < values.size(); ++i) squares += std::pow(values[i] - grey_[i], 2);
  }
  return std::sqrt(squares / static_cast<double>(grey_.size())) / amplitude;
}

void Scorer::advance() {
  try {
    steps_.front()();
    steps_.pop_front();
  } catch (const Error& error) {
    if (!response_.scores) response_ = {.why_no_scores = fmt::format("on a test image, {}", error.what())};
    response_.diagonal.clear();
    steps_.clear();
    image_.reset();
  }
}

void add_scores(Devices& devices, Result& result, const Task& task, const std::function<void()>& tick) {
  if (result.status != Result::Status::ok) return;
  if (is_file_mips(result.used)) {
    result.why_no_scores = "the program that made the levels cannot be given test images";
    return;
  }
  Scorer scorer(devices, result, task);
  while (!scorer.response().is_scored()) {
    scorer.advance();
    tick();
  }
  scorer.response().add_to(result);
}

}  // namespace mipfold
