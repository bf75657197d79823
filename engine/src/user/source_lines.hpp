#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mipfold {

/// One line of a user's GLSL or OpenCL C.
struct SourceLine {
  std::string text;     ///< The whole line.
  std::string code;     ///< The same with comments replaced by spaces, so that columns match.
  std::string comment;  ///< What follows its `//`, unless that is within a block comment.
};

/// Any line ending will do. A byte order mark is dropped, and the wide and non-breaking spaces that come with
/// text from a web page become plain ones.
[[nodiscard]] std::vector<SourceLine> source_lines(std::string_view text);

/// The names and numbers in some code, in order.
[[nodiscard]] std::vector<std::string> words_in(std::string_view code);
/// The code with spaces in place of its comments.
[[nodiscard]] std::string without_comments(std::string_view text);
/// The words of its code, apart from its comments.
[[nodiscard]] std::set<std::string> names_used_by(std::string_view text);
/// `words` has spaces between them.
[[nodiscard]] bool uses_any(const std::set<std::string>& used, std::string_view words);
[[nodiscard]] bool is_identifier(std::string_view word);

}  // namespace mipfold
