#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/task.hpp"
#include "plan/limits.hpp"
#include "plan/weights.hpp"

namespace mipfold {

/// The ways in which a shader body can be compiled.
enum class ShaderKind { fragment, compute, opencl, vulkan };
/// As the strategies' names begin.
constexpr std::array<std::string_view, 4> names_in(ShaderKind /*kind*/) {
  return {"frag", "compute", "cl", "vk"};
}
[[nodiscard]] constexpr std::string_view extension_of(ShaderKind kind) {
  return std::array{".frag", ".comp", ".cl", ".comp"}.at(static_cast<std::size_t>(kind));
}

/// An index into Plan::surfaces.
using SurfaceId = int;
inline constexpr SurfaceId source_surface = 0;
[[nodiscard]] constexpr SurfaceId result_surface(int level) { return level + 1; }

/// An index into Plan::sum_buffers. Such a buffer passes unrounded sums on to a later pass.
using SumBufferId = int;
/// A sum is four floats.
inline constexpr std::size_t sum_bytes = 16;

enum class Sampling {
  fetch,
  bilinear,
  bilinear_srgb,  ///< The sampler decodes sRGB before it filters.
};
constexpr std::array<std::string_view, 3> names_in(Sampling /*kind*/) {
  return {"fetch", "bilinear", "bilinear_srgb"};
}

/// In passes where each thread makes one texel, a work-group is a square of this side. Draws are counted in
/// the same way.
inline constexpr int group_side = 8;

/// A uniform in GL, a push constant in Vulkan, and a kernel parameter in OpenCL C. The shader uses it by this
/// name.
struct Argument {
  Argument(std::string_view named, int value) : name(named), values{value} {}
  Argument(std::string_view named, Size value) : name(named), values{value.width, value.height} {}
  Argument(std::string_view named, std::vector<std::int32_t> all) : name(named), values(std::move(all)) {}

  std::string name;
  std::vector<std::int32_t> values;  ///< Of an int, an ivec2 or an ivec4.

  friend bool operator==(const Argument&, const Argument&) = default;
};

/// A value that a user's code reads: a knob, or a uniform of a pasted shader. It is passed like an Argument.
struct Uniform {
  enum class Type { real, integer, unsigned_integer };

  std::string name;
  std::vector<float> values;  ///< Of a number or a vector.
  Type type = Type::real;

  friend bool operator==(const Uniform&, const Uniform&) = default;
};
constexpr std::array<std::string_view, 3> names_in(Uniform::Type /*kind*/) {
  return {"real", "integer", "unsigned_integer"};
}

/// A draw or a dispatch. Sizes are arguments rather than defines, so that a new size reuses the program.
struct Launch {
  ShaderKind kind = ShaderKind::compute;
  std::string body;  ///< A file under shaders/ or kernels/.
  std::map<std::string_view, int> defines{};
  int lanes = 1;  ///< Threads in a work-group.
  Size groups{1, 1};
  /// The shared code needs source_size: the size of the input, be it an image or a grid of sums.
  std::vector<Argument> arguments{};
  std::vector<std::int32_t> table{};
  Sampling sampling = Sampling::fetch;
  /// The groups in each dispatch, if one dispatch of them all would take too long.
  std::optional<Size> slice{};
  bool can_trace = true;  ///< Whether the define TRACE makes it record its reads.
  std::vector<Uniform> uniforms{};
  std::string vertex_shader{};  ///< Its text, if shaders/common/cover.vert will not do.
  bool encodes_srgb = false;    ///< Whether the framebuffer encodes what a draw writes.
  bool is_bindless = false;     ///< See Limits::has_bindless_images.

  friend bool operator==(const Launch&, const Launch&) = default;
};

struct DriverMipmap {};
struct DriverBlit {};
struct HostLoop {
  Resampling resampling;
  Footprint on_source{};  ///< Where the target borrows colour.
};
struct HostSimd {
  Resampling resampling;
};
/// `cpu.simd` with a wide filter.
struct HostStream {
  static constexpr int max_columns = 512;  ///< That one target texel may read.

  Footprint footprint;
  Footprint on_source;  ///< Where the target borrows colour.
};

/// One more image that a launch reads. GL binds these from texture unit 1 on.
struct Read {
  SurfaceId surface = source_surface;
  Sampling sampling = Sampling::fetch;
  std::string name{};  ///< As the user's code calls it.
};

struct Pass {
  std::variant<Launch, DriverMipmap, DriverBlit, HostLoop, HostSimd, HostStream> work;
  SurfaceId input = source_surface;
  std::vector<SurfaceId> targets{};
  std::optional<SumBufferId> sums_in{};  ///< Read instead of `input`.
  std::optional<SumBufferId> sums_out{};
  /// A user's pass that has these reduces the first, and `input` is the image that its file started from.
  std::vector<Read> reads{};
  std::string name{};  ///< From `@pass`.

  [[nodiscard]] SurfaceId reduced_surface() const { return reads.empty() ? input : reads.front().surface; }
};

/// A claim that the verifier checks: surface `to` is the reduction of surface `from`.
struct Derivation {
  enum class Input { stored, unrounded };
  SurfaceId from = source_surface;
  SurfaceId to = source_surface;
  Footprint footprint;
  Input input = Input::stored;
};

/// The text of one launch's program.
struct ProgramParts {
  std::string own;      ///< mipfold's code, which comes first.
  std::string users{};  ///< The user's code, if the launch has any.
  int first_line = 1;   ///< Of the user's code in its file.
};

struct Plan;

/// A user's shader or kernel file.
struct UserFile {
  std::string name;
  std::string text;          ///< As it was read.
  std::string compile_hint;  ///< A likely cause, if the code does not compile.
  std::function<ProgramParts(const Plan&, const Pass&)> program;
  std::vector<std::string> assumptions{};  ///< What mipfold has guessed about a pasted shader.
  std::string failure{};                   ///< Set if it is known already that the code does not compile.
  bool keeps_blocks = false;  ///< Whether its passes follow the blocks of `--by`, which a chain's do not.
};

/// A thread whose loops were cut short writes this mark to this counter, which coverage does not use.
inline constexpr int cut_loops_counter = 31;
inline constexpr int cut_loops_mark = 0xc07;

/// Everything that a back end does for one request, as plain data.
struct Plan {
  Api api = Api::cpu;
  Storage storage = Storage::images;
  Format format;
  ResolvedRules rules;
  std::vector<Size> surfaces;  ///< The source, then the results, then scratch images.
  int results = 0;
  Dialect dialect = Dialect::standard;
  std::optional<Encoding> wide_scratch{};  ///< Set where scratch images hold linear light, as floats.
  std::vector<std::size_t> sum_buffers{};  ///< The number of sums in each.
  std::size_t counter_count = 0;  ///< Words that passes can count in, for `--coverage` and the probes.
  std::vector<Pass> passes{};
  std::vector<Derivation> derivations{};  ///< Empty if a driver or a user decides the arithmetic.

  /// Surfaces that a user's file gives a format. They hold what its code wrote, and no rule applies to them.
  std::map<SurfaceId, Format> own_formats{};

  double longest_dispatch_seconds = 0;  ///< A prediction, if slice_long_launches() has had one.

  std::shared_ptr<const UserFile> file{};
  /// Limits::loop_limit, if a user's loops might exceed it. The program then checks whether they did.
  std::optional<int> checked_loop_limit{};

  /// A plan with the task's surfaces and no passes yet.
  [[nodiscard]] static Plan start(Api api, const Task& task, const Limits& limits);

  SurfaceId add_surface(Size size);
  SumBufferId add_sum_buffer(std::size_t texels);
  [[nodiscard]] bool is_result(SurfaceId id) const { return id > source_surface && id <= results; }
  [[nodiscard]] Format format_of(SurfaceId id) const;
  [[nodiscard]] Format result_format() const { return format_of(result_surface(0)); }
  /// What the numbers of a surface mean.
  [[nodiscard]] ResolvedRules rules_of(SurfaceId id) const;
  /// Whether a pass writes through GL's bindless handles, as only prepared work does.
  [[nodiscard]] bool is_bindless() const;
  /// Device memory beyond the source and the results.
  [[nodiscard]] std::size_t scratch_bytes() const;
};

/// Such as "2048x2048 to 1024x1024".
[[nodiscard]] std::string describe(const Plan& plan, const Pass& pass);

[[nodiscard]] Api api_of(ShaderKind kind);

/// Rewrites a plan of launches so that its results keep the source's alpha coverage.
void add_coverage_passes(Plan& plan, ShaderKind kind);

}  // namespace mipfold
