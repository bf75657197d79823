#include "plan/user_shader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <iterator>
#include <sstream>

#include "core/fail.hpp"
#include "core/numbers.hpp"
#include "plan/plain.hpp"
#include "plan/program_text.hpp"

namespace mipfold {
namespace {

constexpr std::string_view file_version = "1";

using Words = std::vector<std::string>;

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, Args&&... args) {
  fail(ErrorCode::bad_file, text, std::forward<Args>(args)...);
}

bool is_identifier(std::string_view word) {
  return std::isalpha(static_cast<unsigned char>(word.front())) != 0 &&
         std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

// Takes a file a line at a time.
class Reader {
 public:
  Reader(const std::string& name, std::string_view text, Form form)
      : form_(form), file_{name, std::string(text)}, part_(&file_.parts[std::string(user_body)]) {}

  void take(std::string line) {
    ++number_;
    std::istringstream stream(line);
    std::string first;
    stream >> first;
    // mipfold puts its own version first, and extensions straight after it.
    if (first == "#extension") file_.preamble += line + "\n";
    if (first == "#extension" || first == "#version") line.clear();
    part_->text += line + "\n";
    if (!first.starts_with("//")) return;
    stream = std::istringstream(line.substr(line.find("//") + 2));
    const Words words(std::istream_iterator<std::string>(stream), {});
    if (!words.empty() && words.front().starts_with('@')) declare(words.front(), std::span(words).subspan(1));
  }

  Strategy finish() && {
    Strategy strategy{file_.name, "",      api_of(form_),
                      accuracy_,  nullptr, like_ != nullptr ? like_->knobs : knobs_};
    if (like_ != nullptr) {
      if (!knobs_.empty() || passes_.radix || passes_.team || taps_ != Knobs::Taps::fetch)
        refuse("{}: with @like, the passes and the knobs are {}'s, and cannot be declared", file_.name,
               like_->name);
      file_.parts.erase(std::string(user_body));
      strategy.summary = fmt::format("Your copy of {}", like_->name);
    } else {
      strategy.summary =
          passes_.radix ? fmt::format("Your own: {0}×{0}, repeated", *passes_.radix) : "Your own: one pass";
    }
    strategy.file = std::make_shared<const UserFile>(std::move(file_));
    strategy.plan = [form = form_, like = like_, passes = passes_, taps = taps_, file = strategy.file](
                        const Task& task, Knobs knobs, const Limits& limits) {
      if (like == nullptr) knobs.taps = taps;
      Plan plan = like != nullptr ? like->plan(task, knobs, limits)
                                  : plan_user_passes(form, task, knobs, limits, passes);
      for (const Pass& pass : plan.passes) {
        const std::string_view body = std::get<Launch>(pass.work).body;
        if (like != nullptr && std::ranges::count(like->code.value().bodies, body) != 0 &&
            !file->parts.contains(body))
          fail(ErrorCode::unsupported, "this request needs `// @part {}`, which the file lacks", body);
      }
      plan.file = file;
      plan.derivations.clear();
      return plan;
    };
    return strategy;
  }

  [[nodiscard]] int line_number() const { return number_; }

 private:
  void declare(const std::string& key, std::span<const std::string> rest) {
    const std::string value = fmt::format("{}", fmt::join(rest, " "));
    const auto number = parse_number<int>(value);
    if (key == "@version") {
      if (value != file_version)
        refuse("it has version '{}', and this mipfold reads {}", value, file_version);
    } else if (key == "@repeat") {
      if (!number || *number < 2 || *number > 64)
        refuse("@repeat takes the side of each pass's block, from 2 to 64, not '{}'", value);
      passes_.radix = number;
    } else if (key == "@team") {
      if (form_ == Form::fragment) refuse("fragments cannot work as a team; use a .comp or .cl file");
      if (!number || *number < 2 || *number > 1024 || !std::has_single_bit(static_cast<unsigned>(*number)))
        refuse("@team takes a power of two from 2 to 1024, not '{}'", value);
      passes_.team = number;
    } else if (key == "@filter") {
      if (value != "mean" && value != "other") refuse("@filter takes mean or other, not '{}'", value);
      accuracy_ = value == "mean" ? Strategy::Accuracy::approximate : Strategy::Accuracy::other_filter;
    } else if (key == "@taps") {
      if (value != "fetch" && value != "bilinear") refuse("@taps takes fetch or bilinear, not '{}'", value);
      taps_ = value == "fetch" ? Knobs::Taps::fetch : Knobs::Taps::bilinear;
    } else if (key == "@knob") {
      declare_knob(rest);
    } else if (key == "@like") {
      like_ = &Choice::parse(value.substr(0, value.find(':'))).strategy();
      if (like_->name != value || !like_->code || like_->code->form != form_)
        refuse("'{}' is not a strategy that runs as a {} file", value, extension_of(form_));
    } else if (key == "@part") {
      if (like_ == nullptr || std::ranges::count(like_->code.value().bodies, value) == 0)
        refuse("'{}' is not a part of a strategy that @like has named", value);
      if (file_.parts.contains(value)) refuse("the part {} is there twice", value);
      part_ = &(file_.parts[value] = {"", number_ + 1});
    } else {
      refuse(
          "unknown declaration '{}'; there are @version, @repeat, @team, @filter, @taps, @knob, @like and "
          "@part",
          key);
    }
  }

  void declare_knob(std::span<const std::string> words) {
    if (words.size() != 4 || !is_identifier(words[0]))
      refuse("write @knob NAME DEFAULT LEAST MOST, as in @knob radius 2.0 0.5 4.0");
    // A knob is a macro, so it would replace a swizzle too.
    for (const char* letters : {"xyzw", "rgba"})
      if (words[0].size() <= 4 && words[0].find_first_not_of(letters) == std::string::npos)
        refuse("'{}' names the parts of a vector; give the knob a longer name", words[0]);
    const auto number = [&](std::size_t index) {
      const auto value = parse_number<float>(words[index]);
      if (!value || !std::isfinite(*value)) refuse("'{}' is not a number such as 2 or 0.5", words[index]);
      return *value;
    };
    const bool is_whole = std::ranges::all_of(
        words.subspan(1), [](const std::string& word) { return parse_number<int>(word).has_value(); });
    const Knob::Range range{number(1), number(2), number(3), is_whole};
    if (range.usual < range.least || range.usual > range.most)
      refuse("the default of {} is not between its least and its most", words[0]);
    if (std::ranges::count(file_.sliders, words[0]) != 0) refuse("the knob {} is there twice", words[0]);
    knobs_.push_back({words[0], "declared by the file", Knob::Kind::behaviour, {}, nullptr, range});
    file_.sliders.push_back(words[0]);
  }

  Form form_;
  UserFile file_;
  UserFile::Part* part_;
  int number_ = 0;
  Strategy::Accuracy accuracy_ = Strategy::Accuracy::approximate;
  UserPasses passes_;
  Knobs::Taps taps_ = Knobs::Taps::fetch;
  std::vector<Knob> knobs_;
  const Strategy* like_ = nullptr;
};

}  // namespace

std::string_view extension_of(Form form) {
  return std::array{".frag", ".comp", ".cl"}.at(static_cast<std::size_t>(form));
}

std::optional<Form> form_of_file(std::string_view name) {
  for (const Form form : {Form::fragment, Form::compute, Form::opencl})
    if (name.ends_with(extension_of(form))) return form;
  return std::nullopt;
}

std::shared_ptr<const Strategy> user_strategy(const std::string& name, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) refuse("{}: it is not UTF-8 text; save it as UTF-8", name);
  Reader reader(name, text, form_of_file(name).value());
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) refuse("{}: the file is empty", name);

  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    try {
      reader.take(line.substr(0, line.find_last_not_of('\r') + 1));
    } catch (const Error& error) {
      refuse("{}:{}: {}", name, reader.line_number(), error.what());
    }
  }
  return std::make_shared<const Strategy>(std::move(reader).finish());
}

std::string copy_of(const Strategy& strategy) {
  std::string text = fmt::format(
      "// A copy of {0}, to edit. mipfold plans its passes as it does {0}'s, and runs these parts in them.\n"
      "// `mipfold bench -s THIS_FILE --passes` shows the passes of a request.\n"
      "// @version {1}\n// @like {0}\n",
      strategy.name, file_version);
  for (const std::string_view body : strategy.code.value().bodies)
    text += fmt::format("\n// @part {}\n{}", body, embedded_shader(body));
  return text;
}

}  // namespace mipfold
