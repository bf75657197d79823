#include "platform/system.hpp"

#include <array>
#include <cstring>

#include "core/fail.hpp"
#include "platform/windows/win32.hpp"
// They need windows.h first.
#include <delayimp.h>
#include <psapi.h>

namespace mipfold::platform {
namespace {

// A GPU's driver installs these. They are linked for delayed loading, so the program starts without them.
constexpr const char* opencl_dll = "OpenCL.dll";
constexpr const char* vulkan_dll = "vulkan-1.dll";

bool can_load(const char* dll) { return LoadLibraryA(dll) != nullptr; }

[[noreturn]] void refuse_call(const char* dll) {
  fail(ErrorCode::unavailable, "{} is {}; it comes with your GPU's driver", dll,
       can_load(dll) ? "too old" : "missing");
}

// Without this, a call into a DLL that is missing would end the program. It gets a function that throws
// instead.
FARPROC WINAPI on_failed_load(unsigned failure, DelayLoadInfo* info) {
  // Any module will do, because the search for the function then fails too.
  if (failure == dliFailLoadLib) return reinterpret_cast<FARPROC>(GetModuleHandleW(nullptr));
  if (std::strcmp(info->szDll, opencl_dll) == 0) return []() -> INT_PTR { refuse_call(opencl_dll); };
  return []() -> INT_PTR { refuse_call(vulkan_dll); };
}

}  // namespace

const char* const how_to_install_ffmpeg =
    "Put ffmpeg.exe in a folder on PATH, as `winget install ffmpeg` does";

// Writes to a closed pipe already fail without a signal. This keeps DLLs from being loaded from a folder of
// downloaded images.
void set_up_process() { SetDllDirectoryW(L""); }

std::filesystem::path settings_folder() {
  return std::filesystem::path(variable(L"LOCALAPPDATA")) / "mipfold";
}

void discard_pages(std::span<std::byte> bytes) {
  constexpr std::size_t page = 4096;
  void* first = bytes.data();
  std::size_t room = bytes.size();
  if (std::align(page, page, first, room) == nullptr) return;
  VirtualAlloc(first, room - room % page, MEM_RESET, PAGE_READWRITE);
  // On pages that are not locked, this takes them out of the working set.
  VirtualUnlock(first, room - room % page);
}

std::size_t resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

bool has_display() { return true; }

std::string processor_name() {
  std::array<char, 256> name{};
  auto bytes = static_cast<DWORD>(name.size());
  if (RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
                   "ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(), &bytes) != ERROR_SUCCESS)
    return "the host's processor";
  const std::string padded = name.data();
  return padded.substr(0, padded.find_last_not_of(' ') + 1);
}

std::vector<std::string> missing_libraries() {
  std::vector<std::string> missing;
  for (const auto& [dll, user] : {std::pair{opencl_dll, "The OpenCL strategies need"},
                                  {vulkan_dll, "The Vulkan strategies and external memory need"}})
    if (!can_load(dll))
      missing.push_back(fmt::format("{} is missing. {} it, and it comes with your GPU's driver.", dll, user));
  return missing;
}

}  // namespace mipfold::platform

extern "C" {
// It is const in Microsoft's header and not in MinGW's.
decltype(__pfnDliFailureHook2) __pfnDliFailureHook2 = mipfold::platform::on_failed_load;

// On a laptop with two GPUs, NVIDIA's and AMD's drivers give the discrete one to a program that exports
// these.
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}
