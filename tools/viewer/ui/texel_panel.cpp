#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

// More cells than this to a side would be no easier to read, and slow to draw.
constexpr int most_cells = 48;

struct Support {
  const Taps& across;
  const Taps& down;
};

std::optional<Support> support_of(const Frame& frame, const Reading& reading) {
  const Exhibit* exhibit = reading.exhibit;
  if (exhibit == nullptr || !exhibit->weights ||
      exhibit->level != shown_result(frame.view, frame.session.task()))
    return std::nullopt;
  const glm::ivec2 texel = probed_texel(frame.view, frame.session.task());
  return Support{exhibit->weights->weights.x[texel.x], exhibit->weights->weights.y[texel.y]};
}

// A square at the cursor that holds the footprint and whatever A and B read for it, the same in all three
// panels.
Viewport close_up(const Frame& frame) {
  const Size source = frame.session.task().size;
  const glm::dvec2 texels(source.width, source.height);
  const glm::dvec2 texel = probed_texel(frame.view, frame.session.task());
  glm::dvec2 low = texel / extent_of(frame.footprint()) * texels;
  glm::dvec2 high = glm::min((texel + 1.0) / extent_of(frame.footprint()), 1.0) * texels;
  for (const int slot : {0, 1}) {
    if (const auto support = support_of(frame, frame.reading(slot))) {
      low = glm::min(low, glm::dvec2(support->across.first, support->down.first));
      high = glm::max(high, glm::dvec2(support->across.end(), support->down.end()));
    }
  }
  const double span = 1.15 * std::max(high.x - low.x, high.y - low.y) + 0.5;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float side = std::min(room.x - em(6.2F), room.y - em(2.6F));
  const Viewport viewport = Viewport::at_cursor({side, side}, source, (low + high) / 2.0 / texels,
                                                std::max(texels.x, texels.y) / span);
  ImGui::Dummy(viewport.size);
  ImGui::GetWindowDrawList()->AddRectFilled(viewport.corner, viewport.end(), backdrop);
  return viewport;
}

void draw_weights(const Viewport& viewport, const Support& support, Size source, ImU32 colour) {
  const auto size_of = [](double weight) { return std::abs(weight); };
  const double most = std::abs(std::ranges::max(support.across.weights, {}, size_of) *
                               std::ranges::max(support.down.weights, {}, size_of));
  const glm::ivec2 count(support.across.count(), support.down.count());
  const glm::ivec2 stride = (count - 1) / most_cells + 1;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float widest_number = width_of("0.00") + 3;
  const auto corner_of = [&](glm::ivec2 cell) {
    const ImVec2 at =
        viewport.on_screen(glm::dvec2(cell + glm::ivec2(support.across.first, support.down.first)) /
                           glm::dvec2(source.width, source.height));
    return ImVec2(std::round(at.x), std::round(at.y));
  };
  for (int y = 0; y < count.y && most > 0; y += stride.y) {
    for (int x = 0; x < count.x; x += stride.x) {
      const double weight = support.across.weights[x] * support.down.weights[y];
      const ImVec2 from = corner_of({x, y});
      const ImVec2 to = corner_of(glm::min(glm::ivec2(x, y) + stride, count));
      const float gap = to.x - from.x >= 4 ? 1 : 0;
      canvas.AddRectFilled(
          from, {to.x - gap, to.y - gap},
          faded(weight < 0 ? IM_COL32(255, 60, 90, 255) : colour, 0.85 * std::sqrt(std::abs(weight) / most)));
      if (stride.x > 1 || to.x - from.x < widest_number) continue;
      const std::string words = fmt::format("{:.2g}", 100 * weight);
      canvas.AddText(
          {std::round((from.x + to.x - width_of(words)) / 2), std::round((from.y + to.y - em(1)) / 2)},
          IM_COL32_WHITE, words.c_str());
    }
  }
}

std::string weights_text(const Support& support) {
  const auto [left, right] = std::ranges::minmax(support.across.weights);
  const auto [top, bottom] = std::ranges::minmax(support.down.weights);
  const auto [least, most] = std::minmax({left * top, left * bottom, right * top, right * bottom});
  const std::string texels = format_size({support.across.count(), support.down.count()});
  return most - least <= 1e-3 * most
             ? fmt::format("{} texels, each {:.2g}%", texels, 100 * most)
             : fmt::format("{} texels, {:.2g}% to {:.2g}%", texels, 100 * least, 100 * most);
}

// Beside the close-up. `judge` colours each channel.
void value_column(std::string_view title, ImU32 colour, const std::vector<std::string>& lines,
                  const std::function<ImU32(int)>& judge) {
  ImGui::SameLine();
  ImGui::BeginGroup();
  text(title, colour);
  for (int c = 0; c < std::ssize(lines); ++c) text(lines[c], judge(c));
  ImGui::EndGroup();
}

std::size_t probed_index(const Frame& frame) {
  const glm::ivec2 texel = probed_texel(frame.view, frame.session.task());
  return static_cast<std::size_t>(texel.y) * frame.footprint().x.target + texel.x;
}

}  // namespace

void footprint_panel(const Frame& frame) {
  const Task& task = frame.session.task();
  const glm::ivec2 texel = probed_texel(frame.view, task);
  text(fmt::format("Texel {}, {}: its footprint", texel.x, texel.y), muted);
  const Viewport viewport = close_up(frame);
  tooltip(
      "The part of the source that the texel under the mouse covers. The right answer is its mean, in linear "
      "light.");
  draw_source(frame, viewport);
  draw_probe(frame, viewport);
  const Texel value = frame.session.answer()[shown_result(frame.view, task)].value(probed_index(frame));
  value_column("Reference", good, texel_lines(value, task.format, 2), [](int /*channel*/) { return plain; });
  wrapped("Move the mouse over a picture to choose the texel.", muted);
}

void weights_panel(const Frame& frame, int slot) {
  const Reading& reading = frame.reading(slot);
  const Task& task = frame.session.task();
  const int level = shown_result(frame.view, task);
  if (reading.job() == nullptr || reading.exhibit->level != level) return;
  text(fmt::format("The weights that {} gave", slot_names.at(slot)), muted);
  const Viewport viewport = close_up(frame);
  tooltip(
      "The share that each source texel really has in this result texel. Brighter is more, red is negative, "
      "and numbers are percentages. The "
      "white frame is the true footprint.");
  const auto support = support_of(frame, reading);
  if (support) draw_weights(viewport, *support, task.size, slot_colours.at(slot));
  draw_probe(frame, viewport);

  const glm::ivec2 at = probed_texel(frame.view, task);
  const Texel value = texel_at(reading.exhibit->pixels.view(), at.x, at.y);
  const reference::Level& answer = frame.session.answer()[level];
  value_column(slot_names.at(slot), slot_colours.at(slot), texel_lines(value, task.format, 0), [&](int c) {
    Texel alone = answer.value(probed_index(frame));
    alone[c] = value[c];
    return !reading.exhibit->entry->facts.distance ||
                   reference::compare(alone, answer, probed_index(frame)).is_exact()
               ? plain
               : bad;
  });
  tooltip("A channel is red where it is further from the reference than rounding allows.");

  if (!support)
    return wrapped(
        reading.exhibit->why_no_weights.empty() ? "Working them out…" : reading.exhibit->why_no_weights,
        muted);
  text(task.filter.op == Op::min || task.filter.op == Op::max
           ? fmt::format("the {} of these", name_of(task.filter.op))
           : weights_text(*support));
  if (reading.exhibit->weights && reading.exhibit->weights->origin == SourceWeights::Origin::measured) {
    text("measured with lines of light", muted);
    tooltip(
        "Its plan does not say what it does, so single bright rows and columns were reduced to find out. "
        "That is the whole truth only for a "
        "filter that is linear and separable.");
  }
}

}  // namespace mipfold::viewer::ui
