#include "user/source_lines.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

namespace mipfold {
namespace {

constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

std::string with_plain_spaces(std::string_view text) {
  // Zero-width spaces and byte order marks; then U+00A0, U+2000 to U+200A, U+202F and U+3000.
  static const std::regex invisible("\u200b|\ufeff");
  static const std::regex spaces(
      "\u00a0|\u2000|\u2001|\u2002|\u2003|\u2004|\u2005|\u2006|\u2007|\u2008|\u2009|\u200a|\u202f|\u3000");
  static const std::regex line_end("\r+\n|\r");
  const std::string visible = std::regex_replace(std::string(text), invisible, "");
  return std::regex_replace(std::regex_replace(visible, spaces, " "), line_end, "\n");
}

}  // namespace

std::vector<SourceLine> source_lines(std::string_view text) {
  std::vector<SourceLine> lines;
  std::istringstream stream(with_plain_spaces(text));
  bool is_in_block = false;
  for (std::string whole; std::getline(stream, whole);) {
    SourceLine line{whole, std::string(whole.size(), ' '), ""};
    for (std::size_t i = 0; i < whole.size(); ++i) {
      const std::string_view rest = std::string_view(whole).substr(i);
      if (rest.starts_with(is_in_block ? "*/" : "/*")) {
        is_in_block = !is_in_block;
        ++i;
      } else if (!is_in_block && rest.starts_with("//")) {
        line.comment = rest.substr(2);
        break;
      } else if (!is_in_block) {
        line.code[i] = whole[i];
      }
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

std::vector<std::string> words_in(std::string_view code) {
  std::vector<std::string> words;
  for (std::size_t start = code.find_first_of(name_letters); start != std::string_view::npos;) {
    const std::size_t end = code.find_first_not_of(name_letters, start);
    words.emplace_back(code.substr(start, end - start));
    start = code.find_first_of(name_letters, end);
  }
  return words;
}

std::string without_comments(std::string_view text) {
  std::string code;
  for (const SourceLine& line : source_lines(text)) code += line.code + "\n";
  return code;
}

std::set<std::string> names_used_by(std::string_view text) {
  const std::vector<std::string> words = words_in(without_comments(text));
  return {words.begin(), words.end()};
}

bool uses_any(const std::set<std::string>& used, std::string_view words) {
  return std::ranges::any_of(words_in(words), [&](const std::string& word) { return used.contains(word); });
}

bool is_identifier(std::string_view word) {
  return word.find_first_not_of(name_letters) == std::string_view::npos &&
         word.find_first_not_of("0123456789") == 0;
}

}  // namespace mipfold
