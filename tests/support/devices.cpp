#include "support/devices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/choices.hpp"
#include "support/images.hpp"
#include "window/open_context.hpp"

namespace mipfold::testing {
namespace {

std::unique_ptr<Devices> shared_devices;

void GLAD_API_PTR on_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum severity,
                             GLsizei /*length*/, const GLchar* message, const void* /*user*/) {
  const bool is_chatter = type == GL_DEBUG_TYPE_PERFORMANCE || type == GL_DEBUG_TYPE_OTHER;
  if (!is_chatter || severity == GL_DEBUG_SEVERITY_HIGH) ADD_FAILURE() << "OpenGL: " << message;
}

void on_vulkan_complaint(std::string_view message) { ADD_FAILURE() << "Vulkan: " << message; }

bool may_decline(const Strategy& strategy, const Task& task, std::string_view reason) {
  if (strategy.name.starts_with("gl.") || strategy.name == "vk.blit") {
    const bool is_plain_mean =
        task.rules.op == Op::mean && !task.rules.coverage && task.rules.non_finite == NonFinite::keep;
    const bool has_gl_format = task.rules.transfer == Transfer::linear ||
                               (task.format.encoding == Encoding::unorm8 && channel_count(task.format) > 2);
    const auto levels = footprints(task.size, Mips{});
    const bool is_mip_level =
        task.is_mips() || std::ranges::count(levels, task.levels.front().target(), &Footprint::target) != 0;
    return !is_plain_mean || reason.find("cannot blit") != std::string_view::npos || !has_gl_format ||
           (strategy.name == "gl.mipmap" && !is_mip_level);
  }
  const bool has_long_loops = strategy.name.ends_with(".box") || strategy.name == "cl.task";
  return (strategy.api == Api::cl && is_packed(task.format)) ||
         (has_long_loops && reason.find("cuts loops short") != std::string_view::npos);
}

}  // namespace

std::unique_ptr<Devices> open_devices(DeviceOptions options) {
  shared_devices.reset();  // Only one context can be current.
  if (!options.on_vulkan_complaint) options.on_vulkan_complaint = on_vulkan_complaint;
  auto opened =
      std::make_unique<Devices>([] { return open_context({Context::Checking::debug}); }, std::move(options));
  static_cast<void>(opened->gl());
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(on_message, nullptr);
  return opened;
}

std::unique_ptr<Devices> open_devices_without_gl() {
  return std::make_unique<Devices>(no_context, DeviceOptions{.on_vulkan_complaint = on_vulkan_complaint});
}

Devices& devices() {
  if (!shared_devices) shared_devices = open_devices();
  return *shared_devices;
}

std::unique_ptr<Job> job_for(Source& source, const std::string& name, const Request& request) {
  return prepare(source, make_task(source.image().size(), source.image().format(), request),
                 open_choice(name))
      .job;
}

Verification verify(Job& job, const Source& source, const Task& task) {
  return mipfold::verify(job, source.image().view(), reference::answer(source.image().view(), task), task);
}

std::unique_ptr<Job> Variant::job(Source& source, const Task& task) const {
  try {
    if (kernels == Kernels::native) return prepare(source, task, choice).job;
    Limits limits = source.devices().limits(Api::cl, task.format);
    limits.processor = Processor::gpu;
    // Every device has four-channel images, and of this size.
    if (channel_count(task.format) > 2 && std::max(task.size.width, task.size.height) <= 8192)
      limits.storage = Storage::images;
    return make_job(source, make_plan(choice, task, limits));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported || !may_decline(choice.strategy(), task, error.what()))
      ADD_FAILURE() << *this << ", " << describe(task) << ", " << to_string(task.format) << ": "
                    << error.what();
    return nullptr;
  }
}

std::vector<Image> Variant::reduce(const Image& image, const Request& request) const {
  Source source(devices(), image);
  std::vector<Image> results;
  if (const auto made = job(source, make_task(image.size(), image.format(), request))) {
    made->run();
    for (int level = 0; level < made->plan().results; ++level)
      results.push_back(made->read(result_surface(level)));
  }
  return results;
}

std::vector<double> Variant::samples(const Image& image, const Request& request) const {
  return samples_of(reduce(image, request).at(0));
}

void Variant::check(Source& source, const Request& request) const {
  const ImageView image = source.image().view();
  const Task task = make_task(image.size, image.format, request);
  const auto made = job(source, task);
  if (!made) return;
  const Verification verification = verify(*made, source, task);
  const std::string what = fmt::format("{}, {}, {}", choice.name(), describe(task), to_string(task.format));
  EXPECT_EQ(verification.bug, "") << what;
  EXPECT_TRUE(!is_exact() || verification.distance.is_exact())
      << what << " is off by " << verification.distance.error;
}

std::ostream& operator<<(std::ostream& out, const Variant& variant) {
  return out << variant.choice.name() << (variant.kernels == Variant::Kernels::gpu ? " as on a GPU" : "");
}

std::vector<Variant> variants(Api api) {
  std::vector<Variant> all;
  for (const Strategy& strategy : strategies())
    if (strategy.api == api) all.push_back({Choice(strategy)});
  if (api == Api::gl) all.push_back({Choice::parse("compute.fused:odd=cascade")});
  if (api == Api::gl) all.push_back({Choice::parse("compute.fused:subgroups=off")});
  if (api == Api::cl) all.push_back({Choice::parse("cl.fused:odd=cascade")});
  if (api == Api::cl) all.push_back({Choice::parse("cl.fused:subgroups=off"), Variant::Kernels::gpu});
  return all;
}

std::vector<Variant> exact_variants(Api api) {
  auto all = variants(api);
  std::erase_if(all, [](const Variant& variant) { return !variant.is_exact(); });
  return all;
}

std::string variant_name(const ::testing::TestParamInfo<Variant>& info) {
  std::string name = ::testing::PrintToString(info.param);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace mipfold::testing

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  mipfold::testing::shared_devices.reset();  // Before the drivers' own static objects die.
  return status;
}
