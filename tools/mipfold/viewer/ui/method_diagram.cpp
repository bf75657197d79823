// A strategy's images in a row, and below them the texels that become one texel of the result.
#include <algorithm>
#include <cmath>
#include <vector>

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

// More cells than this along a side cannot be told apart.
constexpr int max_grid_cells = 64;
// Each halving of an image draws it this much smaller. At true scale, the last ones would be specks.
constexpr double shrink_per_halving = 0.78;

// The source, or the image that a pass makes.
struct Stage {
  Size size;
  int pass = -1;
  Box picture{};
  Box grid{};
  int cells = 1;  // Along each side of the grid.
};

std::vector<Stage> stages_of(const Plan& plan) {
  std::vector<Stage> stages{{plan.surfaces[source_surface]}};
  for (int pass = 0; pass < std::ssize(plan.passes); ++pass)
    if (const auto& targets = plan.passes[pass].targets; !targets.empty())
      stages.push_back({plan.surfaces[targets.back()], pass});
  return stages;
}

// Whether each pass averages whole square blocks, and a grid can show them.
bool has_grids(const Plan& plan, std::span<const Stage> stages) {
  const Size last = stages.back().size;
  return stages.size() > 1 && plan.rules.filter->name == "box" &&
         stages.front().size.width <= max_grid_cells * last.width &&
         std::ranges::adjacent_find(stages, [](const Stage& from, const Stage& to) {
           const int block = from.size.width / to.size.width;
           return from.size != Size{block * to.size.width, block * to.size.height};
         }) == stages.end();
}

double scale_of(Size size, Size source) {
  return std::pow(shrink_per_halving,
                  std::log2(static_cast<double>(area(source)) / static_cast<double>(area(size))) / 2);
}

// The width of all pictures, in sides of the first.
double total_scale(std::span<const Stage> stages) {
  double total = 0;
  for (const Stage& stage : stages) total += scale_of(stage.size, stages.front().size);
  return total;
}

// When each texel of a block is read, from 0 to 1, as the trace recorded it. It is 1 where that is unknown.
std::vector<double> reading_times(const PassTrace& trace, int block) {
  std::vector<double> times(static_cast<std::size_t>(block) * block, 1);
  for (const auto& reads : trace.reads)
    for (std::size_t turn = 0; turn < reads.size(); ++turn)
      if (const auto [x, y] = reads[turn]; x >= 0 && y >= 0)
        times[y % block * block + x % block] = static_cast<double>(turn) / static_cast<double>(reads.size());
  return times;
}

// `progress` is that of the pass which reads this grid.
void draw_grid(const Stage& stage, int block, std::span<const double> times, double progress, ImU32 colour) {
  const Box& box = stage.grid;
  const auto corner = [&](int x, int y, float inset) {
    const ImVec2 at = box.at(1.0 * x / stage.cells, 1.0 * y / stage.cells);
    return ImVec2(std::round(at.x) - inset, std::round(at.y) - inset);
  };
  const float gap = box.size.x >= 3 * static_cast<float>(stage.cells) ? 1 : 0;
  for (int y = 0; y < stage.cells; ++y) {
    for (int x = 0; x < stage.cells; ++x) {
      const double time = times[y % block * block + x % block];
      const bool is_read = progress >= 1 || time < progress;
      const bool is_new = is_read && progress < 1 && progress - time < std::max(0.02, 1.0 / block / block);
      fill_rect(corner(x, y, 0), corner(x + 1, y + 1, gap), is_new ? plain : is_read ? colour : faint);
    }
  }
  const float thickness = std::max(2.0F, em(0.13F));
  for (int line = block; line < stage.cells && gap > 0; line += block) {
    fill_rect(corner(line, 0, thickness), corner(line, stage.cells, 0), backdrop);
    fill_rect(corner(0, line, thickness), corner(stage.cells, line, 0), backdrop);
  }
}

void draw_funnel(const Box& from, const Box& to, ImU32 colour) {
  draw_list().AddQuadFilled(from.at(1, 0), to.at(0, 0), to.at(0, 1), from.at(1, 1), colour);
}

// Inside a funnel, if that is long enough.
void draw_note(std::string_view words, const Box& from, const Box& to) {
  if (width_of(words) + em(4) > to.corner.x - from.end().x) return;
  draw_text(words, {from.end().x + em(1), from.at(0, 0.5).y - em(0.5F)}, 0, plain);
}

void draw_picture(const Frame& frame, const ResultDetails& details, const Stage& stage, double made) {
  ImGui::SetCursorScreenPos(stage.picture.corner);
  const Viewport viewport = Viewport::at_cursor(stage.picture.size, frame.task().size, {0.5, 0.5}, 1);
  if (stage.pass < 0) return draw_source(frame, viewport);
  const Pass& pass = details.plan->passes[stage.pass];
  tooltip(fmt::format("Pass {}: {}", stage.pass + 1, describe(*details.plan, pass)));
  if (const auto texture = details.traces ? details.thumbnails[stage.pass] : nullptr)
    draw_texture(frame, "pass", viewport,
                 {texture->name(), details.plan->format_of(pass.targets.back()), to_vec(texture->size())});
  if (made < 1) fill_rect(viewport.at(0, made), viewport.end(), faded(backdrop, 0.8));
}

// Only where it fits, so that neighbours never overlap.
void draw_size(Size size, float centre, float y, float room) {
  for (const std::string& words :
       {format_size(size), size.width == size.height ? fmt::format("{}²", size.width) : ""})
    if (width_of(words) + em(0.3F) <= room) return draw_text(words, {centre, y}, 0.5F, muted);
}

}  // namespace

void method_diagram(const Frame& frame, int slot, ImVec2 size, double progress) {
  const ResultDetails& details = frame.slots[slot].details;
  const ImU32 colour = slot_colours.at(slot);
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  std::vector<Stage> stages = stages_of(*details.plan);
  const bool shows_grids = has_grids(*details.plan, stages);
  const auto& all_passes = details.plan->passes;
  const bool is_direct = all_passes.size() == 1 && all_passes.front().targets.size() == 1 &&
                         !std::holds_alternative<DriverMipmap>(all_passes.front().work);
  const float words = em(shows_grids ? 4.4F : 1.4F);

  // A and B draw their sources at one size.
  float side = (size.y - words) / (shows_grids ? 2.0F : 1.0F);
  for (const SlotState& shown : frame.slots.first(2)) {
    if (!shown.details.plan) continue;
    const auto all = stages_of(*shown.details.plan);
    const float gaps = std::min(size.x / 2, em(0.9F) * static_cast<float>(all.size() - 1));
    side = std::min(side, (size.x - gaps) / static_cast<float>(total_scale(all)));
  }
  side = std::floor(std::max(side, em(1)));
  const auto passes = static_cast<double>(std::max<std::size_t>(stages.size() - 1, 1));
  const auto gap = static_cast<float>((size.x - side * total_scale(stages)) / passes);
  const float spare = std::floor(std::max(0.0F, size.y - words - side * (shows_grids ? 2.0F : 1.0F)) / 3);
  const float top = origin.y + spare;
  const float grids_top = top + side + em(3.1F) + spare;

  float x = origin.x;
  for (Stage& stage : stages) {
    const auto width = static_cast<float>(side * scale_of(stage.size, stages.front().size));
    stage.picture = {{std::floor(x), std::floor(top + (side - width) / 2)},
                     {std::floor(width), std::floor(width)}};
    stage.cells = stage.size.width / stages.back().size.width;
    // The grids keep one cell size, so they shrink at true scale. Whole pixels keep their lines even.
    const float cell = side / static_cast<float>(stages.front().cells);
    const float cells = static_cast<float>(stage.cells) * (cell >= 3 ? std::floor(cell) : cell);
    stage.grid = {{std::floor(x + (width - cells) / 2), std::floor(grids_top + (side - cells) / 2)},
                  {cells, cells}};
    x += width + gap;
  }

  if (shows_grids)
    draw_text("How one texel of the result is made:", {origin.x, grids_top - em(1.3F)}, 0, plain);
  for (int index = 0; index < std::ssize(stages); ++index) {
    const Stage& stage = stages[index];
    const double made = index == 0 ? 1 : std::clamp(progress * passes - (index - 1), 0.0, 1.0);
    const double read = std::clamp(progress * passes - index, 0.0, 1.0);
    const Stage* next = index + 1 < std::ssize(stages) ? &stages[index + 1] : nullptr;
    const ImU32 funnel = faded(colour, read <= 0 ? 0.06 : read < 1 ? 0.45 : 0.2);
    const float centre = stage.picture.at(0.5, 0).x;
    // The first and the last picture are at the card's edges.
    const float room = stage.picture.size.x + (next == nullptr ? em(1)
                                               : index == 0    ? std::min(gap, em(1))
                                                               : gap);
    if (next != nullptr) {
      draw_funnel(stage.picture, next->picture, funnel);
      draw_note(is_direct ? "No image in between" : "", stage.picture, next->picture);
    }
    ImGui::PushID(index);
    draw_picture(frame, details, stage, made);
    ImGui::PopID();
    draw_size(stage.size, centre, top + side + em(0.2F), room);
    if (!shows_grids) continue;
    draw_size({stage.cells, stage.cells}, centre, grids_top + side + em(0.2F), room);
    if (next == nullptr) {
      fill_rect(stage.grid.corner, stage.grid.end(), made < 1 ? faint : colour);
      continue;
    }
    const int block = stage.cells / next->cells;
    const PassTrace unknown;
    draw_funnel(stage.grid, next->grid, funnel);
    const PassTrace& trace = details.traces ? (*details.traces)[next->pass] : unknown;
    const std::size_t threads = trace.threads / static_cast<std::size_t>(area(next->size));
    draw_note(fmt::format("{} {} texels",
                          threads > 1    ? fmt::format("{} threads share", threads)
                          : threads == 1 ? "One thread averages"
                                         : "The mean of",
                          block * block),
              stage.grid, next->grid);
    draw_grid(stage, block, reading_times(trace, block), read, colour);
  }
  ImGui::SetCursorScreenPos(origin);
  ImGui::Dummy(size);
}

}  // namespace mipfold::viewer::ui
