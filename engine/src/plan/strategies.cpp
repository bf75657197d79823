#include "plan/strategies.hpp"

#include "core/names.hpp"
#include "plan/basic.hpp"
#include "plan/fused.hpp"

namespace mipfold {
namespace {

template <auto Field>
void set_enum(Knobs& knobs, const Knob& /*self*/, std::size_t value) {
  knobs.*Field = static_cast<std::remove_reference_t<decltype(knobs.*Field)>>(value);
}

template <auto Field>
void set_number(Knobs& knobs, const Knob& self, std::size_t value) {
  knobs.*Field = std::stoi(std::string(self.values[value]));
}

Knob taps_knob() {
  return {"taps",
          "fetch each texel, or let the texture unit average four at once",
          Knob::Kind::inexact,
          {"fetch", "bilinear"},
          set_enum<&Knobs::taps>};
}

std::vector<Knob> chain_knobs() {
  using enum Knob::Kind;
  return {{"radix",
           "the side of the block that each pass averages",
           behaviour,
           {"2", "4", "8", "16", "32"},
           set_number<&Knobs::radix>},
          {"scratch",
           "keep the images between passes in the source's format, or as linear floats",
           behaviour,
           {"same", "f16", "f32"},
           set_enum<&Knobs::scratch>},
          taps_knob()};
}

std::vector<Knob> box_knobs() {
  using enum Knob::Kind;
  return {{"order",
           "the order in which a thread reads its block",
           behaviour,
           {"rows", "columns", "morton", "hilbert"},
           set_enum<&Knobs::order>},
          {"sum",
           "add into one sum, into four, or pairwise",
           behaviour,
           {"serial", "four", "tree"},
           set_enum<&Knobs::sum>},
          {"unroll",
           "unroll up to 32 taps in each iteration of the loop",
           behaviour,
           {"off", "on"},
           set_enum<&Knobs::unroll>},
          taps_knob(),
          {"passes",
           "one pass over both axes, or a pass for each axis",
           behaviour,
           {"one", "separable"},
           set_enum<&Knobs::passes>}};
}

std::vector<Knob> fused_knobs() {
  using enum Knob::Kind;
  return {
      {"odd",
       "take each mip level from level 0, or from the unrounded level before",
       inexact,
       {"exact", "cascade"},
       set_enum<&Knobs::odd>},
      {"subgroups",
       "exchange sums by shuffles where the device has them",
       shape,
       {"on", "off"},
       set_enum<&Knobs::subgroups>},
      {"bindless",
       "make a whole chain in one dispatch where GL has bindless images, as a prepared request does",
       behaviour,
       {"on", "off"},
       set_enum<&Knobs::bindless>},
      {"tile",
       "the side of a work-group's tile, in chains that halve evenly",
       shape,
       {"64", "32"},
       set_number<&Knobs::tile>},
      {"group",
       "threads in a work-group, at power-of-two ratios",
       shape,
       {"128", "64", "256"},
       set_number<&Knobs::group>},
      {"share",
       "the texels that one thread sums, at power-of-two ratios",
       shape,
       {"32", "16", "64"},
       set_number<&Knobs::share>},
      {"strip",
       "the columns that a work-group reads, at other ratios",
       shape,
       {"256", "128"},
       set_number<&Knobs::strip>},
      {"walk",
       "how far a thread walks down, at other ratios and odd sizes",
       shape,
       {"32", "16", "64", "96"},
       set_number<&Knobs::walk>},
  };
}

using ShaderPlanner = Plan (*)(ShaderKind, const Task&, const Knobs&, const Limits&);

// A strategy whose passes are all shaders or kernels. It gets --coverage for free.
Strategy shader_strategy(ShaderKind kind, std::string_view method, std::string_view summary,
                         Strategy::Accuracy accuracy, ShaderPlanner planner,
                         std::vector<Knob> own_knobs = {}) {
  const auto plan = [kind, planner](const Task& task, const Knobs& knobs, const Limits& limits) {
    Plan made = planner(kind, task, knobs, limits);
    if (task.rules.coverage) add_coverage_passes(made, kind);
    return made;
  };
  return {fmt::format("{}.{}", name_of(kind), method),
          std::string(summary),
          api_of(kind),
          accuracy,
          plan,
          std::move(own_knobs),
          kind,
          nullptr,
          planner == plan_fused};
}

auto blits_in(Api api) {
  return [api](const Task& task, const Knobs& /*knobs*/, const Limits& limits) {
    return plan_driver_blit(api, task, limits);
  };
}

}  // namespace

std::span<const Strategy> strategies() {
  using enum ShaderKind;
  using enum Strategy::Accuracy;
  static const std::vector<Strategy> table{
      shader_strategy(fragment, "chain", "Fragment shader: repeated 2×2 passes", approximate, plan_chain,
                      chain_knobs()),
      shader_strategy(fragment, "box", "Fragment shader: one N×N pass, one fragment per texel", exact,
                      plan_box, box_knobs()),
      shader_strategy(compute, "chain", "Compute shader: repeated 2×2 passes", approximate, plan_chain,
                      chain_knobs()),
      shader_strategy(compute, "box", "Compute shader: one N×N pass, one thread per texel", exact, plan_box,
                      box_knobs()),
      shader_strategy(compute, "fused", "Compute shader, tuned: a work-group shares a tile", exact,
                      plan_fused, fused_knobs()),
      shader_strategy(opencl, "chain", "OpenCL: repeated 2×2 passes", approximate, plan_chain, chain_knobs()),
      shader_strategy(opencl, "box", "OpenCL: one N×N pass, one thread per texel", exact, plan_box,
                      box_knobs()),
      shader_strategy(opencl, "fused", "OpenCL, tuned: a work-group shares a tile", exact, plan_fused,
                      fused_knobs()),
      shader_strategy(opencl, "task", "OpenCL: one work-item does everything", exact, plan_single_thread),
      {"gl.mipmap", "The driver's glGenerateMipmap", Api::gl, approximate, plan_driver_mipmap},
      {"gl.blit", "A chain of the driver's linear blits", Api::gl, approximate, blits_in(Api::gl)},
      shader_strategy(vulkan, "chain", "Vulkan: repeated 2×2 passes", approximate, plan_chain, chain_knobs()),
      shader_strategy(vulkan, "box", "Vulkan: one N×N pass, one thread per texel", exact, plan_box,
                      box_knobs()),
      shader_strategy(vulkan, "fused", "Vulkan, tuned: a work-group shares a tile", exact, plan_fused,
                      fused_knobs()),
      {"vk.blit", "A chain of Vulkan's linear blits", Api::vk, approximate, blits_in(Api::vk)},
      {"cpu.loop", "A plain loop on one CPU core", Api::cpu, exact, plan_host_loop},
      {"cpu.simd", "Threads and vector instructions on the CPU", Api::cpu, exact, plan_host_simd},
      {"auto", "The exact strategy with the shortest frame time on this device", Api::cpu, exact, nullptr},
  };
  return table;
}

bool fits_device(Size size, Format format, const Limits& limits) {
  return std::max(size.width, size.height) <= limits.max_side &&
         area(size) * texel_bytes(device_format(format)) <= limits.max_surface_bytes;
}

Plan make_plan(const Choice& choice, const Task& task, const Limits& limits) {
  if (!fits_device(task.size, task.format, limits))
    fail(ErrorCode::unsupported, "{} in {} is over this device's limit of {}", to_string(task.size),
         to_string(task.format),
         std::max(task.size.width, task.size.height) > limits.max_side
             ? fmt::format("{} texels a side", limits.max_side)
             : fmt::format("{} MiB an image", limits.max_surface_bytes >> 20));
  if (choice.strategy().shader_kind == ShaderKind::opencl && is_packed(task.format))
    fail(ErrorCode::unsupported, "OpenCL has no {} images", to_string(task.format));
  Plan plan = choice.strategy().plan(task, choice.knobs(), limits);
  if (plan.file && limits.loop_limit) {
    plan.checked_loop_limit = limits.loop_limit;
    plan.counter_count = std::max<std::size_t>(plan.counter_count, cut_loops_counter + 1);
  }
  for (const std::size_t texels : plan.sum_buffers)
    if (texels * sum_bytes > limits.max_buffer_bytes)
      fail(ErrorCode::unsupported, "it needs a buffer of {} MiB, and this device allows {} MiB",
           texels * sum_bytes >> 20, limits.max_buffer_bytes >> 20);
  for (const Pass& pass : plan.passes) {
    const auto* launch = std::get_if<Launch>(&pass.work);
    if (launch != nullptr && launch->lanes > limits.max_lanes)
      fail(ErrorCode::unsupported, "it needs work-groups of {} threads, and this device allows {}",
           launch->lanes, limits.max_lanes);
  }
  return plan;
}

}  // namespace mipfold
