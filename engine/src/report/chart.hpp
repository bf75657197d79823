#pragma once

#include <string>
#include <vector>

namespace mipfold {

/// What a chart shows, and nothing of how it is drawn.
struct Chart {
  enum class Kind {
    bars,     ///< One for each point, in order, as long as its y.
    lines,    ///< One for each series.
    scatter,  ///< Labelled points.
  };
  enum class Unit { number, microseconds };

  struct Axis {
    std::string label;
    Unit unit = Unit::number;
  };
  struct Point {
    std::string label;
    double x = 0;
    double y = 0;
    double noise = 0;  ///< Of y, as a share of it.
    int series = 0;
    bool is_marked = false;
    std::string note{};  ///< Follows a bar's value.
  };
  /// A value of y that is drawn across the chart.
  struct Level {
    std::string label;
    double y = 0;
  };

  Kind kind = Kind::bars;
  std::string title;
  Axis x{};
  Axis y{};
  std::vector<std::string> series{};  ///< Their names, for the legend. It may be empty if there is only one.
  std::vector<Point> points{};
  std::vector<Level> levels{};

  /// The series of this name, which is added if it is new.
  [[nodiscard]] int series_named(const std::string& name);
};

/// A chart as shapes, for SVG and for the viewer alike. y runs downwards.
struct Drawing {
  /// Inks from 0 up are the series' colours.
  enum Ink { grid = -3, muted = -2, plain = -1 };
  struct Place {
    double x = 0;
    double y = 0;
  };
  struct Shape {
    enum class Kind { box, line, dot, ring, text };
    Kind kind;
    int ink;
    Place from;  ///< For text, the middle of its height, at the share `anchor` of its width.
    Place to{};
    std::string text{};
    double anchor = 0;
  };

  double width = 0;
  double height = 0;
  double em = 0;  ///< The size of the text.
  std::vector<Shape> shapes{};
  std::vector<Place> points{};  ///< Where each of the chart's points lies.
  std::vector<Place> labels{};  ///< In a scatter, where each one's label starts.
};

/// A chart of bars takes the height that it needs.
[[nodiscard]] Drawing lay_out(const Chart& chart, double width, double height, double em);

/// As 0xRRGGBB. They stay apart on light and dark, and for colour-blind readers.
[[nodiscard]] unsigned series_colour(int series);

}  // namespace mipfold
