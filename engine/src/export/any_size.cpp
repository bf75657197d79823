// The planners choose shaders and their constants for one size. An export for any size takes a few of their
// passes that suit every size, and the pieces of assets/export/any_size/ that compute those passes'
// dispatches.
#include "export/any_size.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "backends/gl/formats.hpp"
#include "core/coverage.hpp"
#include "core/fail.hpp"
#include "core/names.hpp"
#include "export/export.hpp"
#include "plan/filter_plans.hpp"
#include "plan/fused.hpp"
#include "plan/fused_launches.hpp"

namespace mipfold {
namespace {

// By the NAME of each @NAME@ in the templates.
using Blanks = std::map<std::string, std::string>;

std::string filled(std::string text, const Blanks& blanks) {
  for (const auto& [name, value] : blanks)
    text = replace_all(std::move(text), fmt::format("@{}@", name), value);
  return text;
}

std::string part(std::string_view name) {
  return std::string(embedded_host(fmt::format("any_size/{}.in", name)));
}

std::string walk_table_code() {
  const std::string_view text = embedded_walk_table("walk_table.hpp");
  const std::size_t start = text.find('\n', text.find("\nnamespace mipfold") + 1) + 2;
  return std::string(text.substr(start, text.rfind("\n}  // namespace") - start));
}

// Every filter is smooth between whole distances, so a short series is right to 12 digits.
Blanks filter_blanks(const FilterShape& filter) {
  constexpr int terms = 16;
  std::string series;
  for (int start = 0; start < filter.radius; ++start) {
    std::array<double, terms> row{};
    for (int sample = 0; sample < terms; ++sample) {
      const double angle = std::numbers::pi * (sample + 0.5) / terms;
      for (int n = 0; n < terms; ++n)
        row[n] +=
            filter.k(start + (std::cos(angle) + 1) / 2) * std::cos(n * angle) * (n == 0 ? 1 : 2) / terms;
    }
    series +=
        fmt::format("    {{{:.12f},\n     {:.12f}}},\n", fmt::join(std::span(row).first(terms / 2), ", "),
                    fmt::join(std::span(row).last(terms / 2), ", "));
  }
  return {{"FILTER", std::string(filter.name)},
          {"RADIUS", fmt::format("{}", filter.radius)},
          {"TERMS", std::to_string(terms)},
          {"SERIES", series}};
}

class Exporter {
 public:
  Exporter(Language language, const Task& task, const Limits& device)
      : language_(language),
        task_(task),
        launches_{kind(), Choice::parse("compute.fused").knobs(), limits_of(device)} {
    plan_ = Plan::start(api_of(kind()), sample({4095, 4095}, Mips{}), launches_.limits);
    const bool is_box = task.rules.filter->is_box();
    if (!is_box) blanks_ = filter_blanks(*task.rules.filter);
    const std::string weights = filled(part("weights"), {{"TAPS", part(is_box ? "box_taps" : "wide_taps")}});
    std::vector<std::string> parts;
    if (task.rules.coverage) parts.push_back(part("coverage"));
    if (!task.is_mips()) {
      add_target_passes();
      parts.insert(parts.end(), {weights, part(is_box ? "box_target" : "wide_target"), part("target")});
    } else if (is_box) {
      add_walk_passes();
      parts.insert(parts.end(), {walk_table_code(), part("levels"), part("box_mips")});
    } else {
      add_wide_mip_passes();
      parts.insert(parts.end(), {weights, part("levels"), part("wide_mips")});
    }
    if (task.rules.coverage) add_coverage();
    share_arguments();
    code_ = filled(part("plan.hpp"), {{"PARTS", fmt::format("{}", fmt::join(parts, "\n"))}});
  }

  std::map<std::string, std::string> files() {
    const auto language = static_cast<std::size_t>(language_);
    std::map<std::string, std::string> files;
    std::vector<std::string> names;
    for (const Pass& pass : plan_.passes) {
      files[pass.name + std::array{".comp", ".comp", ".hlsl", ".cl"}.at(language)] =
          program_in(language_, plan_, pass);
      names.push_back(pass.name);
      blanks_["SHADER_FILES"] += fmt::format("    {{\"{}\", {}, {}}},\n", pass.name,
                                             std::get<Launch>(pass.work).lanes, pass.targets.size());
    }
    const std::string what = fmt::format("{}, {}, {}", task_.is_mips() ? "A mip chain" : "One smaller image",
                                         to_string(task_.format), to_string(task_.rules));
    blanks_.insert({{"WHAT", what},
                    {"BINDINGS", bindings_in(language_)},
                    {"SHADER_NAMES", fmt::format("{}", fmt::join(names, ", "))},
                    {"FINISHED", task_.rules.coverage ? "with_coverage(std::move(plan))" : "plan"},
                    {"CALL", task_.is_mips() ? "size" : "from, to"},
                    {"FORMAT", format_name()}});
    files["plan.hpp"] = filled(code_, blanks_);
    // The first line keeps two exports apart: GCC's #pragma once takes files of equal text and time for one.
    if (language_ != Language::hlsl)
      files["reduce.hpp"] =
          fmt::format("// {}.\n{}", what, filled(part(fmt::format("{}.hpp", name_of(language_))), blanks_));
    return files;
  }

 private:
  [[nodiscard]] ShaderKind kind() const {
    return language_ == Language::opencl ? ShaderKind::opencl : ShaderKind::compute;
  }

  static Limits limits_of(const Limits& device) {
    return {.dialect = device.dialect, .max_lanes = 256, .subgroup_lanes = device.subgroup_lanes};
  }

  [[nodiscard]] std::string format_name() const {
    if (language_ == Language::glsl) return gl::storage_format_name(task_.format);
    return language_ == Language::opencl ? format_constants(kind(), task_.format) : glsl_format(task_.format);
  }

  [[nodiscard]] Task sample(Size size, const Target& target) const {
    Task task = task_;
    task.size = size;
    task.target = target;
    task.levels = footprints(size, target);
    return task;
  }

  Launch& add(std::string name, Pass pass) {
    pass.name = std::move(name);
    return std::get<Launch>(plan_.passes.emplace_back(std::move(pass)).work);
  }

  [[nodiscard]] std::vector<Pass> fused_passes(const Task& task) const {
    return plan_fused(kind(), task, launches_.knobs, launches_.limits).passes;
  }
  [[nodiscard]] std::vector<Pass> separable_passes(const Task& task) const {
    return plan_filter_direct(kind(), task, Knobs::Passes::separable, launches_.limits).passes;
  }

  void add_walk_passes() {
    // Both sizes have eleven levels, so that the pieces make eight.
    const auto odd = fused_passes(sample({2049, 23}, Mips{}));
    for (const auto& [name, pass] :
         {std::pair{"walk", odd.front()}, {"walk_even", fused_passes(sample({2056, 24}, Mips{})).front()}}) {
      auto& defines = add(name, pass).defines;
      defines.at("SHARED_SUMS") +=
          max_band_entry_size - std::exchange(defines.at("BAND_ENTRY_SIZE"), max_band_entry_size);
    }
    add("pieces", odd.back());
  }

  void add_wide_mip_passes() {
    const Task task = sample({1024, 1024}, Mips{});
    const auto halving = fused_passes(task);
    blanks_["HALVING_COLUMNS"] = std::to_string(add("halve", halving[0]).defines.at("COLUMNS"));
    add("halve_sums", halving[1]);
    const auto separable = separable_passes(task);
    add("vertical", separable[0]);
    add("vertical_sums", separable[2]);
    add("horizontal", separable[1]);
  }

  void add_target_passes() {
    const Task task = sample({700, 700}, To{{100, 100}});
    const auto separable = separable_passes(task);
    add("vertical", separable[0]);
    add("horizontal", separable[1]);
    if (!task.rules.filter->is_box()) return;
    auto& defines = add("strip", fused_passes(task).front()).defines;
    // The entries of the exported tables are padded to this many weights.
    blanks_["STRIP_BATCH"] = std::to_string(defines.at("BATCH") = 4);
    blanks_["STRIP_ROWS"] = std::to_string(defines.at("ROWS"));
  }

  // It gives: clear, count, and then for each pass with targets its histogram, choose, and the pass itself.
  void add_coverage() {
    add_coverage_passes(plan_, kind());
    std::vector<Pass> all = std::exchange(plan_.passes, {});
    add("coverage_clear", all[0]);
    blanks_["COUNTED_ROWS"] = std::to_string(add("coverage_count", all[1]).defines.at("COUNTED_ROWS"));
    blanks_["COVERAGE_BINS"] = std::to_string(coverage_bins);
    add("coverage_choose",
        *std::find_if(all.begin() + 2, all.end(), [](const Pass& pass) { return pass.name.empty(); }));
    for (std::size_t i = 2; i < all.size(); ++i) {
      const bool counts = i + 1 < all.size() && all[i + 1].name.empty();
      if (!all[i].name.empty()) add(all[i].name + (counts ? "_histogram" : ""), all[i]);
    }
  }

  // Gives every pass the arguments of all, with the pairs first, so that one struct serves them and has no
  // padding.
  void share_arguments() {
    std::vector<Argument> all;
    for (const Pass& pass : plan_.passes)
      for (const Argument& argument : std::get<Launch>(pass.work).arguments)
        if (std::ranges::count(all, argument.name, &Argument::name) == 0) all.push_back(argument);
    const auto is_pair = [](const Argument& argument) { return argument.values.size() == 2; };
    std::stable_partition(all.begin(), all.end(), is_pair);
    for (Pass& pass : plan_.passes) std::get<Launch>(pass.work).arguments = all;
    blanks_["PAIRS"] = std::to_string(std::ranges::count_if(all, is_pair));
    for (const Argument& argument : all)
      blanks_["ARGUMENTS"] += fmt::format("  {} {};\n", is_pair(argument) ? "Size" : "int", argument.name);
  }

  Language language_;
  const Task& task_;
  FusedLaunches launches_;
  Plan plan_;  // Has one pass for each shader.
  std::string code_;
  Blanks blanks_;
};

}  // namespace

std::map<std::string, std::string> any_size_files(Language language, const Choice& choice, const Task& task,
                                                  const Limits& limits) {
  if (choice.strategy().file || !choice.strategy().name.ends_with(".fused") ||
      choice.knobs().odd != Knobs::Odd::exact)
    fail(ErrorCode::unsupported,
         "--lang exports the exact fused strategies, for any size. Without it, {} is exported for one size, "
         "in its own API",
         choice.name());
  if (language != Language::opencl) gl::check_image_store(task.format);
  Limits used = limits;
  if (language == Language::hlsl) used.subgroup_lanes = 0;  // Its waves cannot be numbered.
  return Exporter(language, task, used).files();
}

}  // namespace mipfold
