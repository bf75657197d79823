#include "plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mipfold {

Plan Plan::start(Api api, const Task& task, const Limits& limits) {
  Plan plan{api,           limits.storage, task.format,
            task.rules,    {task.size},    static_cast<int>(task.levels.size()),
            limits.dialect};
  for (const Footprint& level : task.levels) plan.add_surface(level.target());
  return plan;
}

SurfaceId Plan::add_surface(Size size) {
  surfaces.push_back(size);
  return static_cast<SurfaceId>(surfaces.size() - 1);
}

SumBufferId Plan::add_sum_buffer(std::size_t texels) {
  sum_buffers.push_back(texels);
  return static_cast<SumBufferId>(sum_buffers.size() - 1);
}

Format Plan::format_of(SurfaceId id) const {
  if (own_formats.contains(id)) return own_formats.at(id);
  return wide_scratch && id > results ? Format{format.channels, *wide_scratch, Transfer::linear} : format;
}

ResolvedRules Plan::rules_of(SurfaceId id) const {
  if (own_formats.contains(id)) return {.transfer = own_formats.at(id).transfer};
  ResolvedRules own = rules;
  if (wide_scratch && id > results) own.transfer = Transfer::linear;
  return own;
}

bool Plan::is_bindless() const {
  return std::ranges::any_of(passes, [](const Pass& pass) {
    const auto* launch = std::get_if<Launch>(&pass.work);
    return launch != nullptr && launch->is_bindless;
  });
}

std::size_t Plan::scratch_bytes() const {
  std::size_t bytes = counter_count * sizeof(std::uint32_t);
  for (SurfaceId id = result_surface(results); id < std::ssize(surfaces); ++id)
    bytes += area(surfaces[id]) * texel_bytes(device_format(format_of(id)));
  for (const std::size_t texels : sum_buffers) bytes += texels * sum_bytes;
  for (const Pass& pass : passes)
    if (const auto* launch = std::get_if<Launch>(&pass.work)) bytes += std::span(launch->table).size_bytes();
  return bytes;
}

std::string describe(const Plan& plan, const Pass& pass) {
  if (pass.targets.empty() && !pass.sums_out) return "counting for --coverage";
  const auto sums = [&](SumBufferId id) { return fmt::format("{} sums", plan.sum_buffers[id]); };
  std::string made =
      pass.targets.empty() ? sums(*pass.sums_out) : to_string(plan.surfaces[pass.targets.front()]);
  if (pass.targets.size() > 1) made += " … " + to_string(plan.surfaces[pass.targets.back()]);
  return fmt::format("{}{} to {}", pass.name.empty() ? "" : pass.name + ": ",
                     pass.sums_in ? sums(*pass.sums_in) : to_string(plan.surfaces[pass.reduced_surface()]),
                     made);
}

Api api_of(ShaderKind kind) {
  return kind == ShaderKind::opencl ? Api::cl : kind == ShaderKind::vulkan ? Api::vk : Api::gl;
}

}  // namespace mipfold
