#include "viewer/session/active_devices.hpp"

#include "backends/cl/device.hpp"

namespace mipfold::viewer {

ActiveDevices::ActiveDevices(Devices& devices) : devices_(devices), flush_(devices) {
  note_use(Api::gl);
  if (!devices.try_open(Api::cl)) return;
  for (const ocl::DeviceEntry& entry : ocl::survey_devices().devices) opencl_names_.push_back(entry.name);
}

std::optional<Error> ActiveDevices::change_opencl(const Setup& setup) {
  const DeviceOptions previous = devices_.options();
  flush_.emplace(devices_);
  used_.erase(Api::cl);
  used_.erase(Api::vk);
  try {
    devices_.change_opencl(setup.transport, setup.cl_device);
    if (setup.transport || !setup.cl_device.empty()) devices_.backend(Api::cl);
    return std::nullopt;
  } catch (const Error& error) {
    devices_.change_opencl(previous.transport, previous.cl_device);
    return error;
  }
}

void ActiveDevices::describe(Snapshot& snapshot) const {
  snapshot.devices = used_;
  snapshot.opencl_names = opencl_names_;
  snapshot.has_two_devices = std::ranges::any_of(devices_.open_devices(), &DeviceInfo::is_off_gl_device);
}

}  // namespace mipfold::viewer
