#include "backends/cpu/executor.hpp"

#include <algorithm>

#include "core/coverage.hpp"
#include "core/texels.hpp"

namespace mipfold::cpu {
namespace {

Size input_size(const Pass& pass) {
  if (const auto* loop = std::get_if<HostLoop>(&pass.work)) return loop->resampling.source();
  if (const auto* stream = std::get_if<HostStream>(&pass.work)) return stream->footprint.source();
  return std::get<HostSimd>(pass.work).resampling.source();
}

}  // namespace

Executor::Executor(const Plan& plan, std::span<const OutputImage> outputs, int threads)
    : plan_(plan),
      threads_(threads),
      outputs_(outputs.begin(), outputs.end()),
      histogram_(plan.rules.coverage ? coverage_bins : 0) {
  for (auto level = static_cast<int>(outputs.size()); level < plan.results; ++level) {
    Image& image = results_.emplace_back(unfilled_image(plan.surfaces[result_surface(level)], plan.format));
    outputs_.push_back({image.size(), image.bytes().data()});
  }
  for (OutputImage& output : outputs_)
    if (output.row_bytes == 0) output.row_bytes = output.size.width * texel_bytes(plan.format);
  for (const std::size_t texels : plan.sum_buffers) sum_buffers_.emplace_back(new Sum[texels]);
  for (const Pass& pass : plan.passes) {
    const auto make = std::holds_alternative<HostLoop>(pass.work)     ? make_loop
                      : std::holds_alternative<HostStream>(pass.work) ? make_stream
                                                                      : make_simd;
    kernels_.push_back(make(plan, pass));
  }
}

void Executor::run(ImageView source, const std::function<void()>& after) {
  const std::size_t covered = plan_.rules.coverage ? count_covered(source, plan_.rules, threads_) : 0;
  for (std::size_t i = 0; i < kernels_.size(); ++i) {
    const Pass& pass = plan_.passes[i];
    KernelData data{source, source, threads_};
    if (pass.sums_in) {
      data.input = {input_size(pass),
                    {Channels::rgba, Encoding::float32, Transfer::linear},
                    reinterpret_cast<const std::byte*>(sum_buffers_[*pass.sums_in].get())};
    }
    if (pass.sums_out) data.sums = sum_buffers_[*pass.sums_out].get();
    if (!pass.targets.empty()) data.target = &outputs_[pass.targets.front() - result_surface(0)];
    if (plan_.rules.coverage && data.target != nullptr) {
      std::ranges::fill(histogram_, 0);
      data.alpha = {.histogram = histogram_};
      kernels_[i]->run(data);
      data.alpha = {.scale = choose_scale(plan_.format, plan_.rules, histogram_, covered, area(source.size))};
    }
    kernels_[i]->run(data);
    if (after) after();
  }
}

void Executor::fill(std::byte value) {
  for (Image& image : results_) std::ranges::fill(image.bytes(), value);
  for (std::size_t i = 0; i < sum_buffers_.size(); ++i)
    std::ranges::fill(std::as_writable_bytes(std::span(sum_buffers_[i].get(), plan_.sum_buffers[i])), value);
}

std::vector<Image> run_once(const Plan& plan, ImageView source, int threads) {
  Executor executor(plan, {}, threads);
  executor.run(source);
  return {std::make_move_iterator(executor.results().begin()),
          std::make_move_iterator(executor.results().end())};
}

}  // namespace mipfold::cpu
