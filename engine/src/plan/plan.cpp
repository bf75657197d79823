#include "plan/plan.hpp"

namespace mipfold {

Plan Plan::start(Api api, const Task& task, const Limits& limits) {
  Plan plan{api,           limits.storage, task.format,
            task.filter,   {task.size},    static_cast<int>(task.levels.size()),
            limits.dialect};
  for (const Footprint& level : task.levels) plan.add_surface(level.target());
  return plan;
}

SurfaceId Plan::add_surface(Size size) {
  surfaces.push_back(size);
  return static_cast<SurfaceId>(surfaces.size() - 1);
}

CarryId Plan::add_carry(std::size_t texels) {
  carries.push_back(texels);
  return static_cast<CarryId>(carries.size() - 1);
}

std::size_t Plan::scratch_bytes() const {
  std::size_t bytes = tally_words * sizeof(std::uint32_t);
  for (std::size_t id = result_surface(results); id < surfaces.size(); ++id)
    bytes += area(surfaces[id]) * texel_bytes(device_format(format));
  for (const std::size_t texels : carries) bytes += texels * carry_texel_bytes;
  for (const Pass& pass : passes)
    if (const auto* launch = std::get_if<Launch>(&pass.work)) bytes += std::span(launch->table).size_bytes();
  return bytes;
}

Api api_of(Form form) { return form == Form::opencl ? Api::cl : Api::gl; }

}  // namespace mipfold
