#include "core/names.hpp"

#include <cctype>
#include <vector>

namespace mipfold {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return upper;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

bool mentions(std::string_view text, std::string_view part) {
  return lower_case(text).find(lower_case(part)) != std::string::npos;
}

bool names_device(std::string_view wanted, std::size_t number, std::string_view name) {
  // "4090" is part of a name, and no machine has 100 devices.
  const bool is_number =
      wanted.size() < 3 && wanted.find_first_not_of("0123456789") == std::string_view::npos;
  return is_number ? wanted == std::to_string(number) : mentions(name, wanted);
}

std::size_t edits_between(std::string_view a, std::string_view b) {
  // edits[i][j] is between the first i letters of a and the first j of b.
  std::vector edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& fewest = edits[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      fewest = std::min(
          {edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        fewest = std::min(fewest, edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

}  // namespace mipfold
