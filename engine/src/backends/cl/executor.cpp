#include "backends/cl/executor.hpp"

#include "plan/program_text.hpp"
#include "plan/slices.hpp"

namespace mipfold::ocl {
namespace {

double microseconds_over(const cl::Event& first, const cl::Event& last) {
  return static_cast<double>(last.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                             first.getProfilingInfo<CL_PROFILING_COMMAND_START>()) /
         1000;
}

}  // namespace

Executor::Executor(Device& device, const Plan& plan, std::span<const Surface> surfaces) : device_(device) {
  for (const std::size_t texels : plan.sum_buffers)
    scratch_.emplace_back(device.context(), CL_MEM_READ_WRITE, texels * sum_bytes);
  if (plan.counter_count != 0)
    scratch_.emplace_back(device.context(), CL_MEM_READ_WRITE, plan.counter_count * sizeof(cl_uint));

  for (const Pass& pass : plan.passes) {
    const auto& launch = std::get<Launch>(pass.work);
    const auto lanes = static_cast<cl::size_type>(launch.lanes);
    PreparedPass& prepared =
        passes_.emplace_back(PreparedPass{cl::Kernel(device.program(program_text(plan, pass)), "reduce"),
                                          {},
                                          lanes,
                                          launch.groups,
                                          launch.slice.value_or(launch.groups)});
    if (const std::size_t bytes = std::span(launch.table).size_bytes(); bytes != 0)
      prepared.table = cl::Buffer(device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes,
                                  const_cast<std::int32_t*>(launch.table.data()));

    cl_uint index = 0;
    const auto give = [&](const cl::Memory& memory) { prepared.kernel.setArg(index++, memory); };
    give(surfaces[pass.input].memory);
    for (const SurfaceId target : pass.targets) give(surfaces[target].memory);
    give(prepared.table);
    give(pass.sums_in ? scratch_[*pass.sums_in] : cl::Buffer());
    give(pass.sums_out ? scratch_[*pass.sums_out] : cl::Buffer());
    give(plan.counter_count != 0 ? scratch_.back() : cl::Buffer());
    for (const auto& [name, values] : launch.arguments)
      prepared.kernel.setArg(index++, std::span(values).size_bytes(), values.data());
    for (const Uniform& knob : launch.uniforms) prepared.kernel.setArg(index++, knob.values.front());
    for (const Read& read : pass.reads) give(surfaces[read.surface].memory);
  }
}

void Executor::enqueue(const PreparedPass& prepared, cl::Event* first, cl::Event* last) const {
  for_each_slice(prepared.groups, prepared.slice, [&](int x, int y, Size groups) {
    const bool is_first = first != nullptr && x == 0 && y == 0;
    device_.queue().enqueueNDRangeKernel(
        prepared.kernel, x == 0 && y == 0 ? cl::NullRange : cl::NDRange(prepared.lanes * x, y),
        cl::NDRange(prepared.lanes * groups.width, groups.height), cl::NDRange(prepared.lanes, 1), nullptr,
        is_first ? first : last);
    if (is_first && last != nullptr) *last = *first;
    // A watchdog times whatever is submitted together.
    if (groups != prepared.groups) device_.queue().flush();
  });
}

void Executor::run() const {
  for (const PreparedPass& prepared : passes_) enqueue(prepared, nullptr, nullptr);
}

void Executor::run(const std::function<cl::Event*()>& next_event) const {
  for (const PreparedPass& prepared : passes_) enqueue(prepared, nullptr, next_event());
}

void Executor::run_each_pass(const std::function<void()>& after) const {
  for (const PreparedPass& prepared : passes_) {
    enqueue(prepared, nullptr, nullptr);
    device_.queue().finish();
    after();
  }
}

double Executor::timed_run() const {
  // An event costs the device time too, so only the two ends get one.
  cl::Event first;
  cl::Event last;
  for (const PreparedPass& prepared : passes_)
    enqueue(prepared, &prepared == &passes_.front() ? &first : nullptr,
            &prepared == &passes_.back() ? &last : nullptr);
  last.wait();
  return microseconds_over(first, last);
}

std::vector<double> Executor::timed_passes() const {
  std::vector<std::array<cl::Event, 2>> events(passes_.size());
  for (std::size_t i = 0; i < passes_.size(); ++i) enqueue(passes_[i], &events[i].front(), &events[i].back());
  device_.queue().finish();
  std::vector<double> times;
  times.reserve(events.size());
  for (const auto& [first, last] : events) times.push_back(microseconds_over(first, last));
  return times;
}

std::vector<std::uint32_t> Executor::read_counters() const {
  std::vector<std::uint32_t> words(scratch_.back().getInfo<CL_MEM_SIZE>() / sizeof(cl_uint));
  device_.queue().enqueueReadBuffer(scratch_.back(), CL_TRUE, 0, std::span(words).size_bytes(), words.data());
  return words;
}

void Executor::fill_scratch(std::byte value) const {
  const cl_uint word = std::to_integer<cl_uint>(value) * 0x01010101U;
  for (const cl::Buffer& buffer : scratch_)
    device_.queue().enqueueFillBuffer(buffer, word, 0, buffer.getInfo<CL_MEM_SIZE>());
}

}  // namespace mipfold::ocl
