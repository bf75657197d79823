#include "report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "report/wording.hpp"

namespace mipfold {
namespace {

using Position = Drawing::Position;
using enum Drawing::Shape::Kind;

// From one bar to the next, in ems. At the least, their labels just do not touch.
constexpr double default_bar_pitch = 1.5;
constexpr double min_bar_pitch = 1.1;

std::string value_text(double value, Chart::Unit unit) {
  if (unit == Chart::Unit::microseconds) return format_time(value);
  return value < 999.5 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
}

std::string tick_text(double value, Chart::Unit unit) {
  if (unit == Chart::Unit::number || value == 0) return fmt::format("{:g}", value);
  const int thousands = value < 999.9 ? 0 : value < 999900 ? 1 : 2;
  return fmt::format("{:g} {}", value / std::pow(1000, thousands), std::array{"µs", "ms", "s"}.at(thousands));
}

// Linear from zero, or logarithmic if the range is so wide that small values would be invisible.
class Scale {
 public:
  explicit Scale(std::vector<double> values, bool starts_at_zero = true) {
    std::erase_if(values, [](double value) { return !std::isfinite(value) || value <= 0; });
    if (values.empty()) values = {1};
    const auto [min, max] = std::ranges::minmax(values);
    is_log_ = max > 25 * min;
    low_ = is_log_ ? min / 1.6 : 0;
    high_ = max * (is_log_ ? 1.4 : 1.05);
    if (is_log_ || starts_at_zero) return;
    const double margin = std::max(0.12 * (max - min), 0.02 * max);
    low_ = std::max(0.0, min - margin);
    high_ = max + margin;
  }

  [[nodiscard]] bool is_log() const { return is_log_; }
  /// From 0 to 1.
  [[nodiscard]] double share(double value) const {
    value = std::clamp(value, low_, high_);
    return is_log_ ? std::log(value / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_);
  }
  [[nodiscard]] std::vector<double> ticks(double max_count) const {
    std::vector<double> all;
    if (is_log_) {
      const double room = std::max(max_count, 1.0) / std::log10(high_ / low_);  // Ticks per decade.
      const int step = static_cast<int>(std::ceil(1 / room));
      for (int power = static_cast<int>(std::floor(std::log10(low_))); std::pow(10, power) <= high_;
           power += step) {
        for (const double lead : {1, 3}) {
          const double tick = lead * std::pow(10, power);
          if (tick >= low_ && tick <= high_ && (lead == 1 || room >= 1.6)) all.push_back(tick);
        }
      }
      return all;
    }
    const double rough = (high_ - low_) / std::max(max_count, 4.0);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    for (auto i = static_cast<int>(std::ceil(low_ / step)); i * step <= high_; ++i) all.push_back(i * step);
    return all;
  }

 private:
  bool is_log_ = false;
  double low_ = 0;
  double high_ = 1;
};

class Layout {
 public:
  Layout(const Chart& chart, double width, double height, double em, double bar_pitch)
      : chart_(chart),
        em_(em),
        bar_pitch_(bar_pitch),
        drawing_{width, height, em},
        y_scale_(y_values(), chart.y.starts_at_zero) {}

  Drawing finish() && {
    add_heading();
    if (chart_.kind == Chart::Kind::bars)
      add_bars();
    else if (chart_.kind == Chart::Kind::rows)
      add_rows();
    else
      add_plot();
    return std::move(drawing_);
  }

 private:
  // An estimate for a wide font, because the real font is not known here.
  [[nodiscard]] double width_of(std::string_view words) const {
    return 0.56 * em_ *
           static_cast<double>(std::ranges::count_if(words, [](char c) { return (c & 0xc0) != 0x80; }));
  }
  void add(Drawing::Shape::Kind kind, int colour, Position from, Position to = {}) {
    drawing_.shapes.push_back({kind, colour, from, to});
  }
  void write(std::string words, Position at, int colour, double anchor = 0) {
    drawing_.shapes.push_back({text, colour, at, {}, std::move(words), anchor});
  }
  static std::string axis_text(const Chart::Axis& axis, const Scale& scale) {
    return axis.label + (scale.is_log() ? ", logarithmic" : "");
  }

  [[nodiscard]] std::vector<double> y_values() const {
    std::vector<double> values;
    for (const Chart::Point& point : chart_.points)
      values.insert(values.end(),
                    {point.y, point.y * (1 + point.noise), chart_.kind == Chart::Kind::rows ? point.x : 0});
    for (const Chart::Guide& guide : chart_.guides) values.push_back(guide.y);
    return values;
  }

  void add_heading() {
    top_ = 0.8 * em_;
    write(chart_.title, {0, top_}, Drawing::plain);
    double x = drawing_.width;
    for (int series = 0; series < std::ssize(chart_.series) && chart_.series.size() > 1; ++series) {
      if (std::ranges::count(chart_.points, series, &Chart::Point::series) == 0) continue;
      // The names of devices are mostly capitals, which are wider.
      const double width = 1.1 * width_of(chart_.series[series]) + 2 * em_;
      if (x + width > drawing_.width) {
        x = 0;
        top_ += 1.5 * em_;
      }
      add(dot, series, {x + 0.4 * em_, top_});
      write(chart_.series[series], {x + 1.1 * em_, top_}, Drawing::muted);
      x += width;
    }
    top_ += 1.2 * em_;
  }

  [[nodiscard]] std::string caption(const Chart::Point& point) const {
    return value_text(point.y, chart_.y.unit) + (point.note.empty() ? "" : ", " + point.note);
  }

  // Leaves out a tick's text if it would touch the one before, or leave the chart.
  void write_tick(const std::string& words, Position at) {
    const double half = width_of(words) / 2;
    at.x = std::max(at.x, half);
    if (at.x - half < ticks_end_ || at.x + half > drawing_.width) return;
    write(words, at, Drawing::muted, 0.5);
    ticks_end_ = at.x + half + 0.5 * em_;
  }

  void add_rows() {
    const auto x_of = [&](double value) { return (drawing_.width - 0.5 * em_) * y_scale_.share(value); };
    const auto count = static_cast<double>(chart_.points.size());
    const double footer = (3.2 + 1.3 * static_cast<double>(chart_.guides.size())) * em_;
    const double row =
        std::clamp((drawing_.height - top_ - footer) / std::max(count, 1.0), 1.6 * em_, 4.5 * em_);
    const double half = std::clamp((row - 1.45 * em_) / 2.6, 0.14 * em_, 0.45 * em_);
    const double bottom = top_ + row * count;
    const auto ticks = y_scale_.ticks(drawing_.width / (6 * em_));
    for (const Chart::Point& point : chart_.points) {
      const double middle = top_ + row * (static_cast<double>(drawing_.points.size()) + 0.5);
      const double y = middle + 0.65 * em_;
      const double words_y = y - half - 0.7 * em_;
      write(point.label, {0, words_y}, Drawing::plain);
      write(caption(point), {drawing_.width, words_y}, point.is_marked ? Drawing::plain : Drawing::muted, 1);
      // The lines stop between the bars, so that they cross no text.
      for (const double tick : ticks)
        add(line, Drawing::grid, {x_of(tick), y - half}, {x_of(tick), y + half});
      add(box, point.series, {0, y - half}, {x_of(std::min(point.x, point.y)), y + half});
      add(line, point.series, {0, y}, {x_of(point.y), y});
      add(dot, point.series, {x_of(point.y), y});
      for (const Chart::Guide& guide : chart_.guides)
        add(line, Drawing::plain, {x_of(guide.y), y - half}, {x_of(guide.y), y + half});
      drawing_.points.push_back({x_of(point.y), middle});
    }
    add(line, Drawing::muted, {0, bottom}, {drawing_.width, bottom});
    for (const double tick : ticks) {
      add(line, Drawing::muted, {x_of(tick), bottom}, {x_of(tick), bottom + 0.25 * em_});
      write_tick(tick_text(tick, chart_.y.unit), {x_of(tick), bottom + 0.9 * em_});
    }
    double y = bottom + 2.3 * em_;
    write(axis_text(chart_.y, y_scale_), {0, y}, Drawing::muted);
    for (const Chart::Guide& guide : chart_.guides) {
      y += 1.3 * em_;
      add(line, Drawing::plain, {0.2 * em_, y - 0.4 * em_}, {0.2 * em_, y + 0.4 * em_});
      write(fmt::format("{} {}", guide.label, value_text(guide.y, chart_.y.unit)), {0.8 * em_, y},
            Drawing::muted);
    }
    drawing_.height = y + 0.9 * em_;
  }

  void add_bars() {
    double left = 0;
    double margin = 0;
    for (const Chart::Point& point : chart_.points) {
      left = std::max(left, width_of(point.label) + 0.6 * em_);
      margin = std::max(margin, width_of(caption(point)) + 0.8 * em_);
    }
    const double right = std::max(left + 2 * em_, drawing_.width - margin);
    const auto x_of = [&](double value) { return std::lerp(left, right, y_scale_.share(value)); };
    const double row = bar_pitch_ * em_;
    const double bottom = top_ + row * static_cast<double>(chart_.points.size());
    for (const double tick : y_scale_.ticks((right - left) / (5 * em_))) {
      add(line, Drawing::grid, {x_of(tick), top_}, {x_of(tick), bottom});
      write_tick(tick_text(tick, chart_.y.unit), {x_of(tick), bottom + 0.8 * em_});
    }
    for (const Chart::Point& point : chart_.points) {
      const double y = top_ + row * (static_cast<double>(drawing_.points.size()) + 0.5);
      // A length means nothing on a logarithmic scale, so there the bar is only a thin line.
      const double half = (y_scale_.is_log() ? 0.08 : 0.45) * em_;
      write(point.label, {left - 0.6 * em_, y}, Drawing::plain, 1);
      add(box, point.series, {left, y - half}, {x_of(point.y), y + half});
      if (y_scale_.is_log()) add(dot, point.series, {x_of(point.y), y});
      if (point.noise > 0)
        add_noise(point.series, {x_of(point.y * (1 - point.noise)), y},
                  {x_of(point.y * (1 + point.noise)), y});
      write(caption(point), {right + 0.8 * em_, y}, point.is_marked ? Drawing::plain : Drawing::muted);
      drawing_.points.push_back({x_of(point.y), y});
    }
    double y = bottom + em_;
    // From right to left, each label is one row lower, so that it does not cross another guide.
    auto guides = chart_.guides;
    std::ranges::sort(guides, std::greater(), &Chart::Guide::y);
    for (const Chart::Guide& guide : guides) {
      y += 1.2 * em_;
      add(line, Drawing::muted, {x_of(guide.y), top_}, {x_of(guide.y), bottom});
      add(line, Drawing::muted, {x_of(guide.y), bottom + 1.5 * em_}, {x_of(guide.y), y + 0.4 * em_});
      write(fmt::format("{} {}", guide.label, value_text(guide.y, chart_.y.unit)),
            {x_of(guide.y) + 0.3 * em_, y}, Drawing::muted);
    }
    write(axis_text(chart_.y, y_scale_), {drawing_.width, y + 1.2 * em_}, Drawing::muted, 1);
    drawing_.height = y + 2.1 * em_;
  }

  void add_noise(int series, Position from, Position to) {
    const Position cap = chart_.kind == Chart::Kind::bars ? Position{0, 0.25 * em_} : Position{0.25 * em_, 0};
    const int colour = chart_.kind == Chart::Kind::bars ? Drawing::plain : series;
    add(line, colour, from, to);
    for (const Position end : {from, to})
      add(line, colour, {end.x - cap.x, end.y - cap.y}, {end.x + cap.x, end.y + cap.y});
  }

  // A line chart spaces its x values evenly, which suits sweeps in powers of two.
  void add_plot() {
    const bool is_scatter = chart_.kind == Chart::Kind::scatter;
    std::set<double> xs;
    for (const Chart::Point& point : chart_.points) xs.insert(point.x);
    const Scale x_scale({xs.begin(), xs.end()});
    write(axis_text(chart_.y, y_scale_), {0, top_ + 0.3 * em_}, Drawing::muted);
    top_ += 1.6 * em_;
    const double left = 4.4 * em_;
    double right = drawing_.width - em_;
    for (const Chart::Point& point : chart_.points) {
      const double room =
          std::max(2 * em_, drawing_.width - left - width_of(point.label_and_note()) - 1.6 * em_);
      if (is_scatter && x_scale.share(point.x) > 0)
        right = std::min(right, left + room / x_scale.share(point.x));
    }
    const double bottom = std::max(top_ + em_, drawing_.height - 3 * em_);
    const auto y_of = [&](double value) { return std::lerp(bottom, top_, y_scale_.share(value)); };
    const auto x_of = [&](double value) {
      const auto place = static_cast<double>(std::distance(xs.begin(), xs.find(value)));
      return std::lerp(left, right,
                       is_scatter ? x_scale.share(value) : (place + 0.5) / static_cast<double>(xs.size()));
    };

    add(line, Drawing::muted, {left, bottom}, {drawing_.width, bottom});
    for (const double tick : y_scale_.ticks((bottom - top_) / (2.5 * em_))) {
      add(line, Drawing::grid, {left, y_of(tick)}, {drawing_.width, y_of(tick)});
      write(tick_text(tick, chart_.y.unit), {left - 0.4 * em_, y_of(tick)}, Drawing::muted, 1);
    }
    for (const double tick :
         is_scatter ? x_scale.ticks((right - left) / (4 * em_)) : std::vector(xs.begin(), xs.end())) {
      add(line, Drawing::muted, {x_of(tick), bottom}, {x_of(tick), bottom + 0.25 * em_});
      write_tick(tick_text(tick, chart_.x.unit), {x_of(tick), bottom + 0.9 * em_});
    }
    write(is_scatter ? axis_text(chart_.x, x_scale) : chart_.x.label, {drawing_.width, bottom + 2.2 * em_},
          Drawing::muted, 1);
    // Each label lies to the left of the one before, because two guides may be at the same height.
    double guides_start = drawing_.width;
    for (const Chart::Guide& guide : chart_.guides) {
      add(line, Drawing::muted, {left, y_of(guide.y)}, {drawing_.width, y_of(guide.y)});
      write(guide.label, {guides_start, y_of(guide.y) - 0.7 * em_}, Drawing::muted, 1);
      guides_start -= width_of(guide.label) + em_;
    }

    std::map<int, Position> ends;
    for (const Chart::Point& point : chart_.points) {
      const Position at = drawing_.points.emplace_back(Position{x_of(point.x), y_of(point.y)});
      if (!is_scatter && ends.contains(point.series)) add(line, point.series, ends[point.series], at);
      ends[point.series] = at;
      add(dot, point.series, at);
      if (point.noise > 0)
        add_noise(point.series, {at.x, y_of(point.y * (1 - point.noise))},
                  {at.x, y_of(point.y * (1 + point.noise))});
      if (point.is_marked) add(ring, Drawing::plain, at);
    }
    if (is_scatter) add_labels(bottom);
  }

  // Each label takes the nearest free position to the right of its point.
  void add_labels(double bottom) {
    struct Taken {
      Position at;
      double width;
    };
    std::vector<Taken> taken;
    for (const Position at : drawing_.points) taken.push_back({{at.x - 0.3 * em_, at.y}, 0.6 * em_});
    for (std::size_t i = 0; i < chart_.points.size(); ++i) {
      const Position point = drawing_.points[i];
      Taken label{{point.x + em_, point.y}, width_of(chart_.points[i].label_and_note())};
      const auto is_free = [&] {
        return label.at.y > top_ && label.at.y < bottom - 0.5 * em_ &&
               std::ranges::none_of(taken, [&](const Taken& other) {
                 return std::abs(other.at.y - label.at.y) < 1.05 * em_ &&
                        other.at.x < label.at.x + label.width && label.at.x < other.at.x + other.width;
               });
      };
      for (int attempt = 1; attempt < 200 && !is_free(); ++attempt)
        label.at = {point.x + 1.6 * em_, point.y + 0.125 * em_ * (attempt % 2 == 0 ? attempt : -attempt)};
      if (label.at.y != point.y) add(line, Drawing::muted, point, {label.at.x - 0.2 * em_, label.at.y});
      write(chart_.points[i].label_and_note(), label.at,
            chart_.points[i].is_marked ? Drawing::plain : Drawing::muted);
      taken.push_back(label);
      drawing_.labels.push_back(label.at);
    }
  }

  const Chart& chart_;
  double em_;
  double bar_pitch_;
  Drawing drawing_;
  Scale y_scale_;
  double top_ = 0;
  double ticks_end_ = 0;
};

}  // namespace

int Chart::series_named(const std::string& name) {
  if (std::ranges::count(series, name) == 0) series.push_back(name);
  return static_cast<int>(std::ranges::find(series, name) - series.begin());
}

Drawing lay_out(const Chart& chart, double width, double height, double em) {
  return Layout(chart, width, height, em, default_bar_pitch).finish();
}

Drawing lay_out_within(Chart chart, double width, double height, double em) {
  if (chart.kind != Chart::Kind::bars || chart.points.empty()) return lay_out(chart, width, height, em);
  const auto pitch_that_fits = [&] {
    const double excess = lay_out(chart, width, height, em).height - height;
    return default_bar_pitch - excess / em / static_cast<double>(chart.points.size());
  };
  if (pitch_that_fits() < min_bar_pitch) chart.guides.clear();
  return Layout(chart, width, height, em, std::clamp(pitch_that_fits(), min_bar_pitch, default_bar_pitch))
      .finish();
}

unsigned series_colour(int series) {
  constexpr std::array colours{0x3b8fe0U, 0xee8a2bU, 0x27a884U, 0xc873b4U, 0x9a9a30U, 0xd8524aU, 0x58c2dcU,
                               0x8d74d8U, 0x8c6b4aU, 0x7d8794U, 0x7fbf3fU, 0xe8b9a0U, 0x2b5c9eU, 0xd9b81cU};
  return colours.at(series % colours.size());
}

}  // namespace mipfold
