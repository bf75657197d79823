#pragma once

#include "cli/commands.hpp"
#include "io/image_file.hpp"

/// What the commands share: opening images and devices, and reporting.
namespace mipfold::cli {

inline constexpr const char* usual_noise = "pattern:noise:2048x2048";

/// To standard output, at once, so that it keeps its place among messages.
void print(std::string_view text);
void warn(std::string_view message);
/// Prints the error as one line, and returns the exit status that it calls for.
Exit report(const Error& error);

/// Opens an image and applies `--format`.
[[nodiscard]] io::ImageFile load(const std::string& name, const Options& options);
/// Without a target, it reduces by 32. Errors name the image.
[[nodiscard]] Task task_for(const std::string& name, const io::ImageFile& file, const Options& options);

/// The device options with the stored tuning, which is ignored with a warning if it is damaged.
[[nodiscard]] DeviceOptions tuned(DeviceOptions options);
/// Starts OpenCL if the strategies use it. Throws if a transport or device was asked for and cannot be had.
void start_opencl(Devices& devices, std::span<const Choice> choices);

/// Throws, before any work is done, if `output` has no place or would destroy one of the inputs.
void check_output(const std::filesystem::path& output, std::span<const std::string> inputs);
/// The same for --json, --csv and --html, which must also differ from each other.
void check_reports(const Options& options, std::span<const std::string> inputs);

}  // namespace mipfold::cli
