#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void paragraph(const std::string& sentences) { wrapped(broken_at_spaces(sentences, free_space().x)); }

void study_text(const lab::Study& study) {
  wrapped(study.question.title(), muted);
  for (const std::string& sentences : answer_of(study)) paragraph(sentences);
  for (const lab::Experiment& experiment : study.experiments) {
    std::string header = fmt::format("{}: {}", experiment.claim, verdict_text(experiment));
    if (experiment.verdict == lab::Finding::matters) header += " " + ratio_text(experiment);
    header = fmt::format("{}###{}", broken_at_spaces(header, free_space().x - em(3)), experiment.name);
    if (!ImGui::CollapsingHeader(header.c_str())) continue;
    wrapped(std::string(experiment.method), muted);
    for (const std::string& finding : experiment.findings) paragraph(finding);
    for (const Chart& chart : experiment.charts) chart_panel(chart, em(17));
  }
  wrapped(study.setting, muted);
}

}  // namespace

void why_panel(const Frame& frame) {
  if (const auto& progress = frame.status.progress; progress && progress->is_study) {
    if (button("Cancel", "")) frame.ask(CancelWhy{});
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(progress->fraction), {-1, 0}, progress->what.c_str());
    return wrapped("Live timing is paused, so that it does not disturb the experiments.", muted);
  }
  if (button("Run quickly", "Runs `mipfold why --quick`, with fewer samples and, on a CPU, a smaller image."))
    frame.ask(RunWhy{lab::Pace::quick});
  ImGui::SameLine();
  if (button("Run in full", "Runs `mipfold why`.")) frame.ask(RunWhy{lab::Pace::thorough});
  if (const auto& study = frame.snapshot.study) {
    const Task& then = study->question.task;
    const Task& now = frame.task();
    if (study->question.image != frame.snapshot.source->name() || then.levels != now.levels ||
        then.format != now.format || to_string(then.rules) != to_string(now.rules))
      wrapped("These results are for a different image, target or rule.", bad);
    return study_text(*study);
  }
  wrapped(
      "Why is a chain of 2×2 passes faster or slower than one large box? Eleven experiments each change one "
      "thing, on this image and this device.");
}

}  // namespace mipfold::viewer::ui
