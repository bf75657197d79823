#pragma once

#include <string>
#include <vector>

namespace mipfold {

/// A chart's data, independent of how it is drawn.
struct Chart {
  enum class Kind {
    bars,     ///< One bar for each point, with length y.
    rows,     ///< Bars below their labels, which fill a narrow and tall space. x is a part of y.
    lines,    ///< One for each series.
    scatter,  ///< Labelled points.
  };
  enum class Unit { number, microseconds };

  struct Axis {
    std::string label;
    Unit unit = Unit::number;
    bool starts_at_zero = true;  ///< Only the y axis of a plot may start elsewhere.
  };
  struct Point {
    std::string label;
    double x = 0;
    double y = 0;
    double noise = 0;  ///< As a fraction of y.
    int series = 0;
    bool is_marked = false;
    std::string note{};  ///< Follows a bar's value, or a point's label in a scatter.

    [[nodiscard]] std::string label_and_note() const { return note.empty() ? label : label + " " + note; }
  };
  /// A labelled line across the chart, at one value of y.
  struct Guide {
    std::string label;
    double y = 0;
  };

  Kind kind = Kind::bars;
  std::string title;
  Axis x{};
  Axis y{};
  std::vector<std::string> series{};  ///< Their names, for the legend. It may be empty if there is only one.
  std::vector<Point> points{};
  std::vector<Guide> guides{};

  /// Returns the index of this series, and adds it if it is new.
  [[nodiscard]] int series_named(const std::string& name);
};

/// A chart as shapes, for SVG and for the viewer alike. y runs downwards.
struct Drawing {
  /// Values from 0 up select the colour of that series.
  enum Colour { grid = -3, muted = -2, plain = -1 };
  struct Position {
    double x = 0;
    double y = 0;
  };
  struct Shape {
    enum class Kind { box, line, dot, ring, text };
    Kind kind;
    int colour;
    Position from;  ///< For text, this is at half its height and at `anchor` times its width.
    Position to{};
    std::string text{};
    double anchor = 0;
  };

  double width = 0;
  double height = 0;
  double em = 0;  ///< The size of the text.
  std::vector<Shape> shapes{};
  std::vector<Position> points{};  ///< Where each of the chart's points lies.
  std::vector<Position> labels{};  ///< In a scatter, where each one's label starts.
};

/// Bars ignore `height` and take the height that they need. Rows take more only if they must.
[[nodiscard]] Drawing lay_out(const Chart& chart, double width, double height, double em);
/// The same, but bars move closer together to fit `height`. If that is not enough, their guides are left out.
[[nodiscard]] Drawing lay_out_within(Chart chart, double width, double height, double em);

/// As 0xRRGGBB. The colours are distinct on light and dark backgrounds, and for colour-blind readers.
[[nodiscard]] unsigned series_colour(int series);

}  // namespace mipfold
