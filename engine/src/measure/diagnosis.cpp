#include "measure/diagnosis.hpp"

#include <nlohmann/json.hpp>

#include "interop/transport.hpp"

namespace mipfold {
namespace {

using Json = nlohmann::ordered_json;

template <class Body>
std::string problem_of(const Body& body) {
  try {
    body();
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

std::string info_text(const DeviceInfo& info) {
  return fmt::format("{} ({}), {}", info.name, info.driver,
                     info.processor == Processor::gpu ? "a GPU" : "on the CPU");
}

Json info_json(const DeviceInfo& info) {
  return {{"name", info.name}, {"driver", info.driver}, {"gpu", info.processor == Processor::gpu}};
}

Json problem_json(const std::string& problem) { return problem.empty() ? Json() : Json(problem); }

}  // namespace

Diagnosis diagnose(Devices& devices) {
  Diagnosis found{.cpu = devices.info(Api::cpu)};
  found.gl_problem = problem_of([&] {
    found.gl = devices.info(Api::gl);
    found.gl_binding = devices.gl_binding();
  });
  found.opencl_problem = problem_of([&] {
    for (const ocl::DeviceEntry& entry : ocl::list_devices()) {
      Diagnosis::OpenClDevice device{{entry.name, entry.platform + " " + entry.driver, entry.processor}};
      for (const TransportKind kind : transport_kinds) {
        device.transports.push_back(
            {kind, devices.has_gl() ? problem_of([&] { static_cast<void>(open_transport(kind, entry)); })
                                    : "there is no OpenGL, so no texture to hand over"});
      }
      found.opencl.push_back(std::move(device));
    }
  });
  return found;
}

std::string to_text(const Diagnosis& diagnosis) {
  std::string text =
      diagnosis.gl ? fmt::format("OpenGL: {}, through {}\n", info_text(*diagnosis.gl), diagnosis.gl_binding)
                   : fmt::format("OpenGL: unavailable: {}\n", diagnosis.gl_problem);
  if (!diagnosis.opencl_problem.empty())
    text += fmt::format("OpenCL: unavailable: {}\n", diagnosis.opencl_problem);
  for (std::size_t i = 0; i < diagnosis.opencl.size(); ++i) {
    text += fmt::format("OpenCL device {}: {}\n", i, info_text(diagnosis.opencl[i].info));
    for (const auto& [kind, problem] : diagnosis.opencl[i].transports)
      text += fmt::format("  {:16} {}\n", to_string(kind),
                          problem.empty() ? "works: pixels went both ways" : "unavailable: " + problem);
  }
  return text + fmt::format("CPU: {} ({})\n", diagnosis.cpu.name, diagnosis.cpu.driver);
}

std::string to_json(const Diagnosis& diagnosis) {
  Json root{{"version", 1},
            {"gl", diagnosis.gl ? info_json(*diagnosis.gl) : Json()},
            {"gl_problem", problem_json(diagnosis.gl_problem)},
            {"cl", Json::array()},
            {"cl_problem", problem_json(diagnosis.opencl_problem)},
            {"cpu", info_json(diagnosis.cpu)}};
  if (diagnosis.gl) root["gl"]["binding"] = diagnosis.gl_binding;
  for (const Diagnosis::OpenClDevice& device : diagnosis.opencl) {
    Json entry = info_json(device.info);
    for (const auto& [kind, problem] : device.transports)
      entry["transports"][std::string(to_string(kind))] = {{"works", problem.empty()},
                                                           {"reason", problem_json(problem)}};
    root["cl"].push_back(std::move(entry));
  }
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace mipfold
