#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lab/diagnosis.hpp"
#include "report/json.hpp"

namespace mipfold::lab {
namespace {

std::string_view grade_of(double error) { return error <= 0.6 ? "exact" : error <= 2 ? "close" : "wrong"; }

std::string line(std::string_view label, std::string_view words) {
  return fmt::format("  {:17}{}\n", label, words);
}

// Removes the device's and the transport's name from a message, because the listing already shows them.
std::string_view cause_of(std::string_view problem, const std::string& name) {
  for (const std::string& lead : {fmt::format(" device {}: ", name), std::string(" is unavailable: ")})
    if (const std::size_t at = problem.find(lead); at != std::string_view::npos)
      problem.remove_prefix(at + lead.size());
  return problem;
}

std::string info_text(const DeviceInfo& info) {
  return fmt::format("{} ({}), {}", info.name, info.driver,
                     info.processor == Processor::gpu ? "a GPU" : "on the CPU");
}

std::string device_text(const Diagnosis::Device& device) {
  std::string text;
  if (!device.problem.empty()) text += line("does not work", cause_of(device.problem, device.info.name));
  if (const auto& limits = device.limits) {
    std::vector<std::string> parts{fmt::format("{} texels per side", limits->max_side)};
    if (limits->max_surface_bytes != Limits{}.max_surface_bytes)
      parts.push_back(fmt::format("{} MiB per image", limits->max_surface_bytes >> 20));
    parts.push_back(fmt::format("{} threads per group", limits->max_lanes));
    parts.push_back(limits->subgroup_lanes != 0 ? fmt::format("subgroups of {}", limits->subgroup_lanes)
                                                : "no subgroups");
    if (limits->loop_limit)
      parts.push_back(fmt::format("loops stop after {} iterations", *limits->loop_limit));
    if (limits->watchdog_seconds)
      parts.push_back(fmt::format("assumed GPU timeout {:g} s", *limits->watchdog_seconds));
    text += line("limits", fmt::format("{}", fmt::join(parts, ", ")));
  }
  if (device.clock)
    text += line("clock", device.clock == Clock::device ? "agrees with the CPU clock"
                                                        : "unreliable, so the CPU clock is used");
  const auto rate = [](double bytes_per_us) {
    return fmt::format("{:.{}f} GB/s", bytes_per_us / 1000, bytes_per_us < 1e5 ? 1 : 0);
  };
  const Diagnosis::Speeds& speeds = device.speeds;
  if (speeds.read) text += line("memory", rate(*speeds.read) + " reading an image");
  if (speeds.upload && speeds.download)
    text +=
        line("transfers",
             fmt::format("upload {}{}, download {}", rate(*speeds.upload),
                         speeds.upload_pinned ? fmt::format(" ({} pinned)", rate(*speeds.upload_pinned)) : "",
                         rate(*speeds.download)));
  if (speeds.launch_us)
    text += line("launch", format_time(*speeds.launch_us) + "  to process one texel and wait for the result");
  return text;
}

std::string renderer_text(const Diagnosis::Renderer& renderer, bool is_used) {
  if (!renderer.device.limits) return fmt::format("OpenGL: unavailable: {}\n", renderer.device.problem);
  std::string text = fmt::format("OpenGL{}{}: {}, through {}\n{}",
                                 renderer.number ? fmt::format(" device {}", *renderer.number) : "",
                                 is_used ? "" : ", not in use", info_text(renderer.device.info),
                                 renderer.binding, device_text(renderer.device));
  for (const auto& [subject, error] : renderer.mipmap) {
    const char* words = subject == "srgb" ? "sRGB" : subject == "alpha" ? "straight alpha" : "odd sizes";
    text += line(subject == renderer.mipmap.front().subject ? "glGenerateMipmap" : "",
                 fmt::format("{}: {}, max error {:.2f} of 255", words, grade_of(error), error));
  }
  return text;
}

std::string transports_text(const Diagnosis::Device& device,
                            std::span<const Diagnosis::TransportCheck> checks) {
  std::string text;
  for (const auto& [kind, problem, cost, method, why_finishes] : checks) {
    text += line(to_string(kind),
                 cost ? fmt::format("{}, and adds {} to a frame of {}", transport_text("works", method),
                                    format_time(*cost), format_size(frame_source))
                      : fmt::format("unavailable: {}", cause_of(problem, device.info.name)));
    if (!why_finishes.empty()) text += line("", "It needs finishes because " + why_finishes);
  }
  return text;
}

Json transports_json(const Diagnosis::Device& device, std::span<const Diagnosis::TransportCheck> checks) {
  Json all = Json::object();
  for (const auto& [kind, problem, cost, method, why_finishes] : checks)
    all[std::string(to_string(kind))] = {{"works", problem.empty()},
                                         {"reason", or_null(cause_of(problem, device.info.name))},
                                         {"frame_cost_us", or_null(cost)},
                                         {"method", method ? Json(name_of(*method)) : Json()},
                                         {"why_finishes", or_null(why_finishes)}};
  return all;
}

Json gb_per_second(std::optional<double> bytes_per_us) {
  return bytes_per_us ? Json(*bytes_per_us / 1000) : Json();
}

Json whole_device_json(const Diagnosis::Device& device) {
  Json entry = device_json(device.info);
  entry["problem"] = or_null(cause_of(device.problem, device.info.name));
  entry["limits"] = nullptr;
  if (const auto& limits = device.limits) {
    const bool has_limit = limits->max_surface_bytes != Limits{}.max_surface_bytes;
    entry["limits"] = {{"side", limits->max_side},
                       {"image_bytes", has_limit ? Json(limits->max_surface_bytes) : Json()},
                       {"group", limits->max_lanes},
                       {"subgroup", limits->subgroup_lanes},
                       {"loop_turns", or_null(limits->loop_limit)},
                       {"watchdog_s", or_null(limits->watchdog_seconds)}};
  }
  entry["clock"] = device.clock ? Json(device.clock == Clock::host ? "host" : "device") : Json();
  const Diagnosis::Speeds& speeds = device.speeds;
  entry.update({{"read_gb_s", gb_per_second(speeds.read)},
                {"upload_gb_s", gb_per_second(speeds.upload)},
                {"upload_pinned_gb_s", gb_per_second(speeds.upload_pinned)},
                {"download_gb_s", gb_per_second(speeds.download)},
                {"launch_us", or_null(speeds.launch_us)}});
  return entry;
}

Json renderer_json(const Diagnosis::Renderer& renderer) {
  Json entry = whole_device_json(renderer.device);
  entry["number"] = or_null(renderer.number);
  entry["binding"] = renderer.binding;
  for (const auto& [subject, error] : renderer.mipmap)
    entry["mipmap"][std::string(subject)] = {{"grade", grade_of(error)}, {"max_error", error}};
  return entry;
}

}  // namespace

std::string to_text(const Diagnosis& diagnosis) {
  std::string text;
  for (const Diagnosis::Renderer& renderer : diagnosis.gl) text += renderer_text(renderer, text.empty());
  for (const std::string& library : diagnosis.missing_libraries) text += library + "\n";
  if (!diagnosis.opencl_problem.empty())
    text += fmt::format("OpenCL: unavailable: {}\n", diagnosis.opencl_problem);
  for (const std::string& problem : diagnosis.platform_problems) text += problem + "\n";
  for (std::size_t i = 0; i < diagnosis.opencl.size(); ++i) {
    const Diagnosis::Device& device = diagnosis.opencl[i].device;
    text += fmt::format("OpenCL device {}: {}\n{}", i, info_text(device.info), device_text(device));
    if (device.limits) text += transports_text(device, diagnosis.opencl[i].transports);
  }
  if (!diagnosis.vulkan_problem.empty())
    text += fmt::format("Vulkan: unavailable: {}\n", diagnosis.vulkan_problem);
  for (std::size_t i = 0; i < diagnosis.vulkan.size(); ++i) {
    const auto& [device, transports] = diagnosis.vulkan[i];
    text += fmt::format("Vulkan device {}: {}\n{}{}", i, info_text(device.info), device_text(device),
                        transports_text(device, transports));
  }
  return text + fmt::format("CPU: {} ({})\n{}", diagnosis.cpu.info.name, diagnosis.cpu.info.driver,
                            device_text(diagnosis.cpu));
}

std::string to_json(const Diagnosis& diagnosis) {
  const Diagnosis::Renderer& used = diagnosis.gl.front();
  Json root{{"version", 1},
            {"gl", used.device.limits ? renderer_json(used) : Json()},
            {"gl_problem", or_null(used.device.problem)},
            {"gl_others", Json::array()},
            {"cl", Json::array()},
            {"cl_problem", or_null(diagnosis.opencl_problem)},
            {"cl_platform_problems", diagnosis.platform_problems},
            {"vk", Json::array()},
            {"vk_problem", or_null(diagnosis.vulkan_problem)},
            {"missing_libraries", diagnosis.missing_libraries},
            {"cpu", whole_device_json(diagnosis.cpu)}};
  for (const Diagnosis::Renderer& renderer : std::span(diagnosis.gl).subspan(1))
    root["gl_others"].push_back(renderer_json(renderer));
  for (const Diagnosis::OpenClDevice& opencl : diagnosis.opencl) {
    Json& entry = root["cl"].emplace_back(whole_device_json(opencl.device));
    entry["platform"] = opencl.platform;
    entry["transports"] = transports_json(opencl.device, opencl.transports);
  }
  for (const auto& [device, transports] : diagnosis.vulkan)
    root["vk"].emplace_back(whole_device_json(device))["transports"] = transports_json(device, transports);
  return file_text(root);
}

}  // namespace mipfold::lab
