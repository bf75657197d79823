#pragma once

#include "cli/commands.hpp"

/// What the commands share: opening images and devices, and reporting.
namespace mipfold::cli {

void warn(std::string_view message);
/// Prints the error as one line, and returns the exit status that it calls for.
Exit report(const Error& error);

[[nodiscard]] Image converted(const Image& image, Format format, const Rules& rules);
/// Opens an image and applies `--format`.
[[nodiscard]] Image load(const std::string& name, const Options& options);
/// Without a target, it reduces by 32. Errors name the image.
[[nodiscard]] Task task_for(const std::string& name, const Image& image, const Options& options);

/// The device options with the stored tuning, which is ignored with a warning if it is damaged.
[[nodiscard]] DeviceOptions tuned(DeviceOptions options);
/// Starts OpenCL if the strategies use it. Throws if a transport or device was asked for and cannot be had.
void start_opencl(Devices& devices, std::span<const Choice> choices);

/// Throws, before any work is done, if `output` has no place or would destroy one of the inputs.
void check_output(const std::filesystem::path& output, std::span<const std::string> inputs);

}  // namespace mipfold::cli
