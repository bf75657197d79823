#include "export/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "backends/cl/device.hpp"
#include "backends/gl/formats.hpp"
#include "core/names.hpp"
#include "export/plain_text.hpp"
#include "io/utf8.hpp"
#include "plan/program_text.hpp"

namespace mipfold {

namespace {

std::string table_text(std::span<const std::int32_t> words) {
  std::string text;
  for (std::size_t start = 0; start < words.size(); start += 8)
    text +=
        fmt::format("\n        {},",
                    fmt::join(words.subspan(start, std::min<std::size_t>(8, words.size() - start)), ", "));
  return text;
}

std::string vertex_file(const Launch& launch, const std::string& file) {
  if (launch.kind != ShaderKind::fragment) return "";
  return launch.vertex_shader.empty() ? "cover.vert" : file.substr(0, file.rfind('.')) + ".vert";
}

std::string pass_text(const Plan& plan, const Pass& pass, const std::string& file) {
  const auto& launch = std::get<Launch>(pass.work);
  std::string arguments;
  for (const auto& [name, values] : launch.arguments)
    arguments += fmt::format("{{\"{}\", {{{}}}}}, ", name, fmt::join(values, ", "));
  std::string uniforms;
  for (const auto& [name, values, type] : launch.uniforms)
    uniforms +=
        fmt::format("{{\"{}\", {{{:#}f}}, Uniform::{}}}, ", name, fmt::join(values, "f, "), name_of(type));
  std::string reads;
  for (const Read& read : pass.reads)
    reads += fmt::format("{{{}, {}}}, ", read.surface, name_of(read.sampling));
  return fmt::format(
      "    // {}\n    {{\"{}\", {}, {{{}}}, {}, {}, {{{}, {}}}, {}, {},\n     {{{}}},\n     {{{}}},\n"
      "     {{{}}}, {{{}}}, \"{}\", {}}},\n",
      describe(plan, pass), file, pass.input, fmt::join(pass.targets, ", "), pass.sums_in.value_or(-1),
      pass.sums_out.value_or(-1), launch.groups.width, launch.groups.height, launch.lanes,
      name_of(launch.sampling), arguments, table_text(launch.table), uniforms, reads,
      vertex_file(launch, file), launch.encodes_srgb);
}

}  // namespace

std::string format_constants(ShaderKind kind, Format format) {
  if (kind != ShaderKind::opencl) return gl::storage_format_name(format);
  const cl::ImageFormat image = ocl::image_format(format);
  return fmt::format("{{{}, {}}}", ocl::enum_name(image.image_channel_order),
                     ocl::enum_name(image.image_channel_data_type));
}

Limits portable_limits(Api api) {
  return {.max_side = max_shader_side, .max_lanes = api == Api::cl ? 256 : 1024};
}

std::map<std::string, std::string> export_files(const Choice& choice, const Task& task,
                                                const Limits& limits) {
  if (!choice.strategy().shader_kind)
    fail(ErrorCode::unsupported, "{} has no shader or kernel to export", choice.name());
  if (choice.strategy().api == Api::vk)
    fail(ErrorCode::unsupported,
         "{} cannot be exported for one size; --lang vulkan writes the fused strategy for any size",
         choice.name());
  check_has_levels(task);
  const Plan plan = make_plan(choice, task, without_bindless(limits));
  if (choice.strategy().shader_kind == ShaderKind::compute) gl::check_image_store(task.format);
  const bool is_opencl = choice.strategy().shader_kind == ShaderKind::opencl;
  auto [files, names] = plain_programs(plan);
  std::string passes;
  for (std::size_t i = 0; i < names.size(); ++i) {
    passes += pass_text(plan, plan.passes[i], names[i]);
    const auto& launch = std::get<Launch>(plan.passes[i].work);
    if (launch.kind == ShaderKind::fragment)
      files[vertex_file(launch, names[i])] = launch.vertex_shader.empty()
                                                 ? embedded_shader("shaders/common/cover.vert")
                                                 : std::string_view(launch.vertex_shader);
  }
  std::string surfaces;
  for (SurfaceId id = 0; id < std::ssize(plan.surfaces); ++id)
    surfaces +=
        fmt::format("    {{{}, {}, {}}},  // {}: {}\n", plan.surfaces[id].width, plan.surfaces[id].height,
                    format_constants(*choice.strategy().shader_kind, plan.format_of(id)), id,
                    id == source_surface ? "the source"
                    : plan.is_result(id) ? "a result"
                                         : "scratch");
  std::vector<std::size_t> buffers;
  for (const std::size_t texels : plan.sum_buffers) buffers.push_back(texels * sum_bytes);
  if (plan.counter_count != 0) buffers.push_back(plan.counter_count * sizeof(std::uint32_t));

  std::string what = fmt::format("{}: {}, {}, {}", io::as_utf8(choice.name()), describe(task),
                                 to_string(task.format), to_string(plan.rules));
  // A file's name must stay within the comment.
  std::ranges::replace_if(
      what, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  files["passes.hpp"] = fmt::format(
      fmt::runtime(embedded_host("passes.hpp.in")), fmt::arg("what", what),
      fmt::arg("format", is_opencl ? "cl_image_format" : "GLenum"), fmt::arg("surfaces", surfaces),
      fmt::arg("results", plan.results), fmt::arg("buffers", fmt::format("{}", fmt::join(buffers, ", "))),
      fmt::arg("counters", plan.counter_count != 0 ? std::ssize(plan.sum_buffers) : -1),
      fmt::arg("edge_x", name_of(plan.rules.edges.x)), fmt::arg("edge_y", name_of(plan.rules.edges.y)),
      fmt::arg("passes", passes));
  // The first line keeps two exports apart: GCC's #pragma once takes files of equal text and time for one.
  files["reduce.hpp"] =
      fmt::format("// {}.\n{}", what, embedded_host(is_opencl ? "opencl.hpp.in" : "gl.hpp.in"));
  return files;
}

}  // namespace mipfold
