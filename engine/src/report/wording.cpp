#include "report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace mipfold {

std::string format_time(double microseconds) {
  const auto with = [](double value, std::string_view unit) {
    return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
  };
  if (microseconds < 999.5) return with(microseconds, "µs");
  return microseconds < 999500 ? with(microseconds / 1e3, "ms") : with(microseconds / 1e6, "s");
}

std::string format_error(double error, Format format) {
  if (is_float(format)) return fmt::format("{:.1e} relative", error);
  return fmt::format("{:.{}f} {}codes", error, error > 0 && error < 0.1 ? 3 : 2,
                     format.encoding == Encoding::unorm8 ? "" : "8-bit ");
}

std::string accuracy_text(const Result& result, Format format) {
  if (!result.distance) return "other filter";
  return format_error(result.distance->error, format) + (result.distance->is_exact() ? ", exact" : "");
}

std::string format_factor(double factor) {
  return fmt::format("{:.{}f}×", factor, factor < 2 ? 2 : factor < 20 ? 1 : 0);
}

std::string format_size(Size size) { return fmt::format("{}×{}", size.width, size.height); }

std::string listing(std::span<const std::string> items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string command_line(std::span<const std::string> words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_./:=,+").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    const char* quote = !word.empty() && std::ranges::all_of(word, is_plain) ? "" : "'";
    line.append(line.empty() ? "" : " ").append(quote);
    for (const char c : word) line += c == '\'' ? R"('\'')" : std::string(1, c);
    line += quote;
  }
  return line;
}

std::string which_is_faster(const Result& a, const Result& b) {
  if (!a.device_us || !b.device_us) return {};
  if (is_tie(*a.device_us, *b.device_us))
    return fmt::format("{} and {} tie in device time, within their noise.", a.label(), b.label());
  const auto times = [](const Timing& slow, const Timing& fast) {
    return format_factor(slow.median / fast.median);
  };
  const bool a_wins = a.device_us->median < b.device_us->median;
  const Result& winner = a_wins ? a : b;
  const Result& loser = a_wins ? b : a;
  // A hand-over can cost more than a faster kernel saves.
  const bool frame_disagrees = winner.frame_us && loser.frame_us &&
                               !is_tie(*winner.frame_us, *loser.frame_us) &&
                               winner.frame_us->median > loser.frame_us->median;
  return fmt::format("{} is {} as fast as {} in device time{}.", winner.label(),
                     times(*loser.device_us, *winner.device_us), loser.label(),
                     frame_disagrees ? fmt::format(", but its frame takes {} as long",
                                                   times(*winner.frame_us, *loser.frame_us))
                                     : "");
}

}  // namespace mipfold
