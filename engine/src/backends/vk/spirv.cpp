#include "backends/vk/spirv.hpp"

#include <cstring>
#include <span>
#include <stdexcept>

#include "backends/vk/formats.hpp"
#include "core/fail.hpp"

namespace mipfold {
std::string_view embedded_spirv(std::string_view name);
}

namespace mipfold::vk {
namespace {

// From the SPIR-V specification. An instruction's first word holds its length and its opcode.
constexpr std::size_t header_words = 5;
constexpr std::uint32_t op_name = 5;
constexpr std::uint32_t op_member_name = 6;
constexpr std::uint32_t op_capability = 17;
constexpr std::uint32_t op_type_image = 25;
constexpr std::uint32_t op_decorate = 71;
constexpr std::uint32_t op_member_decorate = 72;
constexpr std::uint32_t decoration_spec_id = 1;
constexpr std::uint32_t decoration_offset = 35;
constexpr std::uint32_t image_is_storage = 2;
constexpr std::uint32_t capability_extended_formats = 49;  // Every device has it.

std::vector<std::uint32_t> embedded_words(const std::string& body, const Constants& constants) {
  std::string name = body;
  for (const char* variant : {"SHUFFLES", "CLIMBS"})
    if (constants.integers.at(variant) != 0) name.append(".").append(variant);
  try {
    const std::string_view bytes = embedded_spirv(name + ".spv");
    std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
  } catch (const std::out_of_range&) {
    fail(ErrorCode::unsupported, "{} was not compiled for Vulkan", name);
  }
}

}  // namespace

Spirv spirv_of(const std::string& body, const Constants& constants, Format targets) {
  Spirv spirv{embedded_words(body, constants)};
  // Names come before decorations in every module.
  std::map<std::uint32_t, std::string> names;
  std::map<std::uint32_t, std::string> argument_names;
  for (std::span rest = std::span(spirv.words).subspan(header_words); !rest.empty();) {
    const std::uint32_t op = rest[0] & 0xffff;
    const std::span operands = rest.subspan(1, (rest[0] >> 16) - 1);
    rest = rest.subspan(1 + operands.size());
    const auto text_at = [&](std::size_t index) { return reinterpret_cast<const char*>(&operands[index]); };
    const auto is_of_arguments = [&] { return names[operands[0]] == "Arguments"; };
    if (op == op_name) names[operands[0]] = text_at(1);
    if (op == op_member_name && is_of_arguments()) argument_names[operands[1]] = text_at(2);
    if (op == op_decorate && operands[1] == decoration_spec_id && names.contains(operands[0]))
      spirv.constant_ids[names[operands[0]]] = operands[2];
    if (op == op_member_decorate && operands[2] == decoration_offset && is_of_arguments())
      spirv.argument_offsets[argument_names[operands[1]]] = operands[3];
    if (op == op_type_image && operands[6] == image_is_storage) operands[7] = spirv_format(targets);
  }
  spirv.words.insert(spirv.words.begin() + header_words,
                     {2U << 16 | op_capability, capability_extended_formats});
  return spirv;
}

}  // namespace mipfold::vk
