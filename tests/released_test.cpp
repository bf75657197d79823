// What users stored with earlier releases. tests/released/README.md says how the files were made.
#include <set>

#include "report/stored.hpp"
#include "runtime/choices.hpp"
#include "support/cli.hpp"
#include "viewer/script_file.hpp"

namespace mipfold::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

class Released : public Cli {
 protected:
  void SetUp() override {
    std::filesystem::copy(tests_folder() / "released/0.1.0", *this / "",
                          std::filesystem::copy_options::recursive);
  }

  // Every member's path, with the indices of lists left out.
  std::set<std::string> fields_of(const std::string& file) {
    std::set<std::string> fields;
    const std::function<void(const std::string&, const nlohmann::json&)> walk =
        [&](const std::string& path, const nlohmann::json& value) {
          fields.insert(path);
          if (!value.is_structured()) return;
          for (const auto& item : value.items())
            walk(value.is_array() ? path : path + "/" + item.key(), item.value());
        };
    walk("", json_in(file));
    return fields;
  }
};

TEST_F(Released, ResultsStillCompareAndEveryFieldIsStillWritten) {
  expect_done(
      "mipfold bench card.png --by 4 --hot --json bench.json --csv bench.csv && mipfold doctor --json "
      "doctor.json && "
      "mipfold why pattern:noise:256x256 --quick --json why.json");
  for (const std::string name : {"bench.json", "why.json", "doctor.json"})
    EXPECT_THAT(fields_of(name), IsSupersetOf(fields_of("results/" + name))) << name;
  EXPECT_THAT(run("head -n 1 bench.csv").out,
              ::testing::StartsWith(run("head -n 1 results/bench.csv | tr -d '\\n'").out));

  EXPECT_EQ(StoredResults::load(*this / "results/bench.json").entries.size(), 14);
  EXPECT_EQ(StoredResults::load(*this / "results/why.json").experiments.size(), 10);
  expect_done(
      "mipfold diff --check results/bench.json results/bench.json && mipfold diff --check results/why.json "
      "results/why.json");
  const std::string changes = run("mipfold diff results/bench.json bench.json").out;
  EXPECT_THAT(changes, HasSubstr("compute.fused"));
  EXPECT_THAT(changes, ::testing::Not(HasSubstr("only in the old file")));
}

TEST_F(Released, TheTuningLoads) {
  std::vector<std::string> names;
  for (const Tuning::Winner& winner : Tuning::load(*this / "tuning.json").winners)
    names.push_back(winner.choice.name());
  EXPECT_THAT(names, ElementsAre("cpu.simd", "cl.fused", "compute.fused"));
}

TEST_F(Released, TheViewOpensWhole) {
  viewer::save_view(*this / "again.toml", viewer::load_view(*this / "view.toml"));
  EXPECT_EQ(run("grep -vxFf again.toml view.toml").out, "") << "these lines were lost";
  EXPECT_THAT(run("mipfold view view.toml --screenshot view.png").out, HasSubstr("lanczos.frag:lobes=2"));
}

TEST_F(Released, ScriptsPlay) {
  EXPECT_EQ(viewer::load_script(*this / "demo.toml", {}).scenes.size(),
            std::stoul(run(R"(grep -c '^\[\[scene\]\]' demo.toml)").out));
  expect_done("mipfold record script.toml --timings results/bench.json -o frames");
  EXPECT_EQ(run("md5sum frames/* | cut -c -32 | sort -u | wc -l").out, "4\n");
}

TEST_F(Released, ShadersRunWithTheirKnobs) {
  expect_done(
      "mipfold bench card.png --by 4 --hot --alpha independent -s shaders/every_name.frag -s shaders/team.cl "
      "-s shaders/halve.comp -s shaders/every_name.frag:gain=0.5 -s shaders/lanczos.frag:lobes=2 --json "
      "a.json");
  const auto results = json_in("a.json")["results"];
  for (const auto& result : results) EXPECT_EQ(result["status"], "ok") << result["reason"];
  EXPECT_EQ(results[0]["exact"], true);
  EXPECT_EQ(results[1]["exact"], true);
  EXPECT_LT(results[2]["max_error"], 4);
  EXPECT_GT(results[3]["max_error"], 50);
}

TEST_F(Released, EditedCopiesDoWhatTheirOriginalsDoButForTheEdit) {
  int copies = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*this / "copies")) {
    const std::filesystem::path& path = entry.path();
    std::string original = path.stem();
    std::ranges::replace(original, '_', '.');
    const auto compare = [&](Size size, const Target& target, bool is_edited) {
      const Image image = random_image(size, srgba8, 1);
      const auto made = Variant{open_choice(path.string())}.reduce(image, {target});
      const auto wanted = Variant{Choice::parse(original)}.reduce(image, {target});
      ASSERT_EQ(made.size(), wanted.size());
      for (std::size_t level = 0; level < made.size(); ++level) {
        const auto got = samples_of(made[level]);
        const auto expected = samples_of(wanted[level]);
        for (std::size_t i = 0; i < got.size(); ++i) {
          if (i % 4 == 1 && !is_edited) continue;
          ASSERT_NEAR(got[i], i % 4 == 1 ? 0 : expected[i], 1)
              << path << ", " << to_string(target) << ", level " << level;
        }
      }
    };
    compare({96, 64}, By{4}, true);
    compare({96, 64}, To{{19, 7}}, true);
    // Of a fused strategy's parts, only those for one target were edited.
    for (const Size size : {Size{128, 128}, {131, 77}}) compare(size, Mips{}, !original.ends_with("fused"));
    ++copies;
  }
  EXPECT_EQ(copies, 9);
}

}  // namespace
}  // namespace mipfold::testing
