#pragma once

#include "cli/commands.hpp"
#include "io/files.hpp"
#include "io/image_file.hpp"

/// What the commands share: opening images and devices, and checking outputs.
namespace mipfold::cli {

inline constexpr const char* default_noise = "pattern:noise:2048x2048";

/// Opens an image and applies `--format`.
[[nodiscard]] io::ImageFile load(const std::string& name, const Options& options);
/// The default target is --by 32. Errors name the image.
[[nodiscard]] Task task_for(const std::string& name, const io::ImageFile& file, const Options& options);

/// Adds the stored tuning to the options. A damaged tuning file is ignored with a warning.
[[nodiscard]] DeviceOptions tuned(DeviceOptions options);
/// Opens GL on the device that the options name.
[[nodiscard]] Devices::ContextOpener context_opener(const DeviceOptions& options);
/// Opens the APIs that the strategies use. Throws if a requested transport or device is unavailable.
void start_devices(Devices& devices, std::span<const Choice> choices);

/// `files`, plus the other files that the command reads: its shaders, its script, its timings and the tuning.
[[nodiscard]] io::Inputs inputs_of(const Options& options, std::span<const std::string> files);
/// Throws, before any work is done, if `output` cannot be written or would replace an input.
void check_output(const std::filesystem::path& output, const io::Inputs& inputs);
/// The same for --json, --csv and --html, which must also differ from each other.
void check_reports(const Options& options, std::span<const std::string> images);

}  // namespace mipfold::cli
