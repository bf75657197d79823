#include "report/html_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/utf8.hpp"
#include "io/write_image.hpp"

namespace mipfold {
namespace {

constexpr std::string_view style = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 780px; margin: 2.5em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.7em; line-height: 1.2 } h2 { font-size: 1.2em; margin: 2.2em 0 .5em; border-top: 1px solid #dde1e6; padding-top: 1em }
.lead { background: #f1f6fc; border-left: 4px solid #3b8fe0; padding: .3em 1.1em; margin: 1.2em 0 } .lead p { margin: .6em 0 }
.note, figcaption span { color: #59636e; font-size: .88em }
.badge { font-size: .7em; padding: .15em .7em; margin-left: .6em; border-radius: 1em; background: #e8ebef; vertical-align: middle; white-space: nowrap }
.matters { background: #ffd9ad }
svg { display: block; width: 100%; height: auto; margin: 1.2em 0 }
.table { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-size: .88em; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .3em .9em .3em 0; text-align: left; vertical-align: top; border-bottom: 1px solid #e8ebef } th { color: #59636e; font-weight: 500 }
.crops { display: grid; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); gap: 1em; margin: 1em 0 }
figure { margin: 0; font-size: .88em } img { width: 49%; margin-right: 1%; image-rendering: pixelated; background: repeating-conic-gradient(#999 0 25%, #bbb 0 50%) 0 0 / 16px 16px }
pre { background: #f4f5f7; padding: .7em 1em; white-space: pre-wrap; font-size: .85em }
)";

std::string escaped(std::string_view words) {
  std::string text;
  for (const char c : io::as_utf8(words)) {
    if (std::iscntrl(static_cast<unsigned char>(c)) != 0 && c != '\n' && c != '\t')
      text += "\ufffd";  // HTML forbids these.
    else
      text += c == '<' || c == '>' || c == '&' || c == '"' ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return text;
}

std::string svg_of(const Drawing::Shape& shape, double em) {
  const auto& [kind, colour, from, to, words, anchor] = shape;
  const unsigned rgb = colour >= 0                ? series_colour(colour)
                       : colour == Drawing::plain ? 0x1c2128
                       : colour == Drawing::muted ? 0x66707b
                                                  : 0xe3e6ea;
  using enum Drawing::Shape::Kind;
  if (kind == box)
    return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="#{:06x}"/>)",
                       from.x, from.y, to.x - from.x, to.y - from.y, rgb);
  if (kind == line)
    return fmt::format(R"(<path d="M{:.1f} {:.1f} {:.1f} {:.1f}" stroke="#{:06x}" stroke-width="{}"/>)",
                       from.x, from.y, to.x, to.y, rgb, colour >= 0 ? 2 : 1);
  if (kind == text)
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" fill="#{:06x}" text-anchor="{}">{}</text>)", from.x,
                       from.y + 0.35 * em, rgb,
                       anchor == 0   ? "start"
                       : anchor == 1 ? "end"
                                     : "middle",
                       escaped(words));
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" {}="#{:06x}"/>)", from.x, from.y,
                     (kind == dot ? 0.33 : 0.62) * em, kind == dot ? "fill" : R"(fill="none" stroke)", rgb);
}

std::string image_tag(const Image& image, std::string_view what) {
  const std::string png = io::png_bytes(image.view());
  const std::span bytes(reinterpret_cast<const unsigned char*>(png.data()), png.size());
  return fmt::format(R"(<img alt="{}" src="data:image/png,%{:02X}">)", escaped(what), fmt::join(bytes, "%"));
}

std::string timing_cell(const std::optional<Timing>& timing, std::string_view mark = "") {
  return timing ? fmt::format("{}{} ±{:.0f}%", format_time(timing->median), mark, timing->noise * 100) : "-";
}

HtmlPage::Row row_of(const Result& result, Format format) {
  if (result.status != Result::Status::ok)
    return {result.label(), fmt::format("{}: {}", to_string(result.status), result.reason)};
  return {
      result.transport ? fmt::format("{} over {}", result.label(), result.transport_text()) : result.label(),
      timing_cell(result.device_us, result.clock == Clock::host ? "*" : ""),
      format_factor(result.floor_ratio().value_or(0)),
      timing_cell(result.frame_us),
      accuracy_text(result, format),
      result.rms_error ? error_figure(*result.rms_error, format) : "-"};
}

std::vector<HtmlPage::Row> score_rows(const Run& run) {
  std::vector<HtmlPage::Row> rows{{"Strategy", "Sharpness", "Aliasing", "Ringing", "Device time"}};
  for (const Result& result : run.ranked()) {
    if (const auto& scores = result.scores)
      rows.push_back({result.label(), format_score(scores->sharpness), format_score(scores->aliasing),
                      format_score(scores->ringing), timing_cell(result.device_us)});
  }
  return rows;
}

std::vector<std::string> answer_of(const Run& run) {
  const std::vector<Result> ranked = run.ranked();
  if (ranked.empty() || !ranked.front().device_us) return {"No strategy could run."};
  std::vector<std::string> sentences;
  const auto is_exact = [](const Result& result) { return result.device_us && result.is_exact(); };
  const auto best = std::ranges::find_if(ranked, is_exact);
  if (!run.has_one_set_of_rules())
    sentences.emplace_back("These strategies compute different things, so the fastest need not be the best.");
  else if (best != ranked.end())
    sentences.push_back(
        fmt::format("The fastest strategy that is {} is {}. Its device time is {}, which is {} the time to "
                    "read the source.",
                    exactness_text(*best), best->label(), format_time(best->time()),
                    format_factor(best->floor_ratio().value_or(0))));
  else
    sentences.emplace_back("None of these strategies gave the exact result.");
  if (std::string words = conclusion_of(run); !words.empty()) sentences.push_back(std::move(words));
  return sentences;
}

}  // namespace

HtmlPage::HtmlPage(const std::string& title)
    : text_(fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head><body>
<h1>{0}</h1>
)",
                        escaped(title), style)) {}

void HtmlPage::heading(std::string_view words, std::string_view badge) {
  text_ +=
      fmt::format("<h2>{}{}</h2>\n", escaped(words),
                  badge.empty() ? "" : fmt::format(R"( <span class="badge {0}">{0}</span>)", escaped(badge)));
}

void HtmlPage::lead(std::span<const std::string> sentences) {
  text_ += R"(<div class="lead">)";
  for (const std::string& sentence : sentences) paragraph(sentence);
  text_ += "</div>\n";
}

void HtmlPage::paragraph(std::string_view words) { text_ += fmt::format("<p>{}</p>\n", escaped(words)); }
void HtmlPage::note(std::string_view words) {
  text_ += fmt::format("<p class=\"note\">{}</p>\n", escaped(words));
}

void HtmlPage::chart(const Chart& chart) {
  if (chart.points.empty()) return;
  const double rows = chart.kind == Chart::Kind::scatter ? static_cast<double>(chart.points.size()) : 0;
  const Drawing drawing = lay_out(chart, 760, std::max(300.0, 120 + 24 * rows), 14);
  // With its namespace and a background, so that it also works as a separate file.
  text_ += fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -4 {:.0f} {:.0f}" role="img" font-size="{}" font-family="system-ui, sans-serif" style="background: #fff"><title>{}</title>)",
      drawing.width + 16, drawing.height + 8, drawing.em, escaped(chart.title));
  for (const Drawing::Shape& shape : drawing.shapes) text_ += svg_of(shape, drawing.em);
  text_ += "</svg>\n";
}

void HtmlPage::table(std::span<const Row> rows) {
  text_ += R"(<div class="table"><table>)";
  for (const Row& row : rows) {
    text_ += "<tr>";
    for (const std::string& cell : row) {
      const std::size_t span = &cell == &row.back() ? rows.front().size() - row.size() + 1 : 1;
      text_ += fmt::format("<{0}{1}>{2}</{0}>", &row == rows.data() ? "th" : "td",
                           span > 1 ? fmt::format(R"( colspan="{}")", span) : "", escaped(cell));
    }
    text_ += "</tr>\n";
  }
  text_ += "</table></div>\n";
}

void HtmlPage::crops(std::span<const Crop> crops, Format format) {
  if (crops.empty()) return;
  text_ += R"(<div class="crops">)";
  for (const Crop& crop : crops)
    text_ += fmt::format("<figure>{}{}<figcaption>{} <span>{}</span></figcaption></figure>\n",
                         image_tag(crop.picture, crop.label), image_tag(crop.error, "its error"),
                         escaped(crop.label), escaped(crop.note));
  text_ += "</div>\n";
  note(
      fmt::format("Each pair shows the central {} texels of a result, and their error. Black is no error, "
                  "purple is the limit for an exact {} result, and white is {:g} times that limit.",
                  format_size(crops.front().picture.size()), to_string(format), crop_tolerances));
}

void HtmlPage::run(const Run& run, const DeviceList& devices) {
  chart(ranking_chart(run));
  // Errors against different references cannot be traded against each other.
  if (run.has_one_set_of_rules()) chart(trade_off_chart(run));
  std::vector<Row> rows{{"Strategy", "Device time", "× read time", "Frame time", "Max error", "RMS error"}};
  std::vector<Row> passes{{"Strategy", "Time of each pass, measured separately"}};
  for (const Result& result : run.ranked()) {
    rows.push_back(row_of(result, run.task.format));
    std::vector<std::string> times;
    times.reserve(result.pass_us.size());
    for (const PassTime& pass : result.pass_us) times.push_back(format_time(pass.us.median));
    if (times.size() > 1) passes.push_back({result.label(), fmt::format("{}", fmt::join(times, " + "))});
  }
  table(rows);
  chart(quality_chart(run.results));
  if (const std::vector<Row> scores = score_rows(run); scores.size() > 1) table(scores);
  for (const std::string& words : notes_on(run, devices)) note(words);
  if (passes.size() > 1) table(passes);
  crops(run.crops, run.task.format);
}

std::string HtmlPage::finish(const DeviceList& devices, std::string_view command) && {
  return std::move(*this).finish(std::vector{devices_text(devices), std::string(command)});
}

std::string HtmlPage::finish(std::span<const std::string> blocks) && {
  heading("How this was measured");
  note(
      "Each strategy was compared with a double-precision reference before it was timed. Times are medians. "
      "Error bars show the noise, which is the interquartile range, on each side. Device time covers only "
      "the passes. Frame time also includes transfers between APIs or to the CPU. Read time is the time to "
      "only read the source and write a result of the same size.");
  for (const std::string& block : blocks) text_ += fmt::format("<pre>{}</pre>\n", escaped(block));
  return text_ + "</body></html>\n";
}

std::string html_text(std::span<const Run> runs, const DeviceList& devices, const std::string& command) {
  std::vector<std::string> names;
  for (const auto& [api, info] : devices)
    if (!info_of(api).is_host() || devices.size() == 1) names.push_back(info.name);
  // OpenGL's name for a GPU is often OpenCL's name with a suffix.
  if (names.size() == 2 && names[0].starts_with(names[1])) names.erase(names.begin());
  HtmlPage page(fmt::format("Downsampling on {}", listing(names)));
  for (const Chart& chart : sweep_charts(runs)) page.chart(chart);
  for (const Run& run : runs) {
    page.heading(run.title());
    page.lead(answer_of(run));
    page.run(run, devices);
  }
  return std::move(page).finish(devices, command);
}

}  // namespace mipfold
