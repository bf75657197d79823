// The commands that measure, run as a user runs them.
#include <set>

#include "support/cli.hpp"

namespace mipfold::testing {
namespace {

TEST_F(Cli, BenchWritesEveryStrategyAsJson) {
  expect_done("mipfold bench pattern:noise:96x64 --by 3 --hot --json out.json");
  const auto report = json_in("out.json");
  EXPECT_EQ(report["version"], 1);
  for (const char* api : {"gl", "vk"}) EXPECT_TRUE(report["devices"][api]["name"].is_string()) << api;
  ASSERT_EQ(report["results"].size(), strategies().size());
  for (const auto& result : report["results"]) {
    SCOPED_TRACE(result.dump());
    const std::string name = result["strategy"];
    EXPECT_EQ(result["image"], "pattern:noise:96x64");
    EXPECT_EQ(result["width"], 96);
    EXPECT_EQ(result["height"], 64);
    EXPECT_EQ(result["status"], name == "gl.mipmap" ? "unsupported" : "ok");
    EXPECT_EQ(result.at("transport").is_string(), name.starts_with("cl.") || name.starts_with("vk."));
    EXPECT_EQ(result.at("interval_us").is_null(), result["transport"].is_null());
    if (result["status"] != "ok") continue;
    EXPECT_EQ(result["max_error"] <= 0.6, Choice::parse(name).is_exact());
    EXPECT_EQ(result["pass_us"].size(), result["passes"]);
    EXPECT_GT(result["floor_ratio"], 0);
    for (const char* time : {"device_us", "frame_us"}) {
      EXPECT_GE(result[time]["median"], result[time]["min"]);
      EXPECT_GE(result[time]["noise"], 0);
    }
  }
}

TEST_F(Cli, BenchTimesLateFramesAndNamesTheMethod) {
  const std::string bench = "mipfold bench pattern:noise:32x32 --by 4 --hot -s cl.box --transport host-copy";
  EXPECT_THAT(run(bench + " --late 3 --json late.json --csv late.csv").out,
              AllOf(HasSubstr("host-copy with a mapped buffer"), HasSubstr("results 3 frames late")));
  const auto result = json_in("late.json")["results"][0];
  EXPECT_EQ(result["transport_method"], "mapped-buffer");
  EXPECT_EQ(result["late"], 3);
  EXPECT_GT(result["host_us"]["median"], 0);
  EXPECT_GE(result["interval_us"]["median"], result["host_us"]["median"]);
  EXPECT_THAT(text_in("late.csv"), AllOf(HasSubstr(",transport_method,late,interval_us,host_us"),
                                         HasSubstr("\"mapped-buffer\",3,")));
  expect_done(bench + " --finish --json plain.json");
  EXPECT_THAT(run("mipfold diff plain.json late.json").out,
              HasSubstr("host-copy with finishes to host-copy with a mapped buffer"));
  expect_refused("bench --late 8", 2, "--late must be from 0 to 7");
}

TEST_F(Cli, DoctorAgreesWithWhatTheTransportsDo) {
  expect_done("mipfold doctor --json doctor.json");
  const auto report = json_in("doctor.json");
  for (const auto& device : {report["gl"], report["cl"][0]}) {
    for (const char* figure : {"read_gb_s", "upload_gb_s", "download_gb_s", "launch_us"})
      EXPECT_GT(device[figure].get<double>(), 0) << figure;
    EXPECT_GE(device["limits"]["side"], 8192);
  }
  EXPECT_GT(report["vk"][0]["read_gb_s"].get<double>(), 0);
  EXPECT_EQ(report["vk"][0]["transports"]["external-memory"]["works"],
            devices().info(Api::vk).transport == TransportKind::external_memory);
  EXPECT_EQ(report["gl"]["mipmap"]["alpha"]["grade"], "wrong") << "no driver weights colour by alpha";
  EXPECT_NE(report["gl"]["mipmap"]["srgb"]["grade"], "wrong");
  const auto& transports = report["cl"][0]["transports"];
  ASSERT_EQ(transports.size(), 3);
  for (const auto& [name, check] : transports.items()) {
    const Outcome outcome =
        run("mipfold reduce pattern:noise:8x8 --by 2 -s cl.box --cl-device 0 -o a.png --transport " + name);
    EXPECT_EQ(check["frame_cost_us"].is_number(), check["works"]);
    EXPECT_EQ(outcome.status, check["works"] ? 0 : 1) << name;
    EXPECT_THAT(outcome.err, HasSubstr(check["works"] ? name : check["reason"].get<std::string>()));
  }
}

TEST_F(Cli, WithoutOpenClTheRestStillWorks) {
  const Outcome outcome = run(
      "mkdir none && OCL_ICD_VENDORS=$PWD/none mipfold bench pattern:noise:8x8 --hot -s cl.box -s frag.box");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("unsupported: no OpenCL device"));
  EXPECT_THAT(outcome.out, HasSubstr("exact"));
  const Outcome doctor = run("OCL_ICD_VENDORS=$PWD/none mipfold doctor");
  EXPECT_EQ(doctor.status, 0);
  EXPECT_THAT(doctor.out, AllOf(HasSubstr("install your GPU's OpenCL driver"), HasSubstr("glGenerateMipmap"),
                                HasSubstr("CPU: ")));
}

TEST_F(Cli, WithoutGlTheRestStillWorks) {
  const std::string without = "DISPLAY= WAYLAND_DISPLAY= __EGL_VENDOR_LIBRARY_FILENAMES=none mipfold ";
  expect_done(without + "doctor --json doctor.json && " + without +
              "bench pattern:noise:8x8 --by 2 --hot -s frag.box -s cl.box -s cpu.simd --json bench.json");
  const auto doctor = json_in("doctor.json");
  EXPECT_THAT(doctor["gl_problem"].get<std::string>(), HasSubstr("install"));
  EXPECT_GT(doctor["cl"][0]["read_gb_s"].get<double>(), 0);
  const auto results = json_in("bench.json")["results"];
  EXPECT_THAT((std::vector<std::string>{results[0]["status"], results[1]["status"], results[2]["status"]}),
              ElementsAre("unsupported", "ok", "ok"));
}

TEST_F(Cli, APlatformThatFailsIsReportedAndTheNextIsUsed) {
  expect_done(
      R"(mkdir icd && cp "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd icd && echo "$PROGRAMS/libbroken_platform.so" >icd/broken.icd)");
  for (const auto& [step, cause] : {std::pair<std::string, const char*>{"devices", "clGetDeviceIDs failed"},
                                    {"context", "clCreateContext failed"},
                                    {"build", "the compiler is missing"}}) {
    const std::string broken = "OCL_ICD_VENDORS=$PWD/icd BROKEN_AT=" + step + " mipfold ";
    const Outcome outcome = run(broken + "reduce pattern:noise:8x8 --by 2 -s cl.box -o a.png");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("cl.box on Broken")));
    // A working GPU may come first, and then nothing is skipped.
    if (devices().info(Api::cl).processor == Processor::cpu) {
      EXPECT_THAT(outcome.err, AllOf(HasSubstr("skipping"), HasSubstr(cause)));
    }
    EXPECT_THAT(run(broken + "doctor").out,
                AllOf(HasSubstr(cause), HasSubstr("works with a mapped buffer, and adds")));
  }
}

TEST_F(Cli, BenchSweepsAndWritesEveryKindOfReport) {
  save("a&b.png", "srgb8", {1, 1}, {9, 99, 199});
  expect_done(
      "mipfold bench 'a&b.png' -s frag.chain -s cpu.loop --sweep radix=2,4 --sweep size=16,32x8 --sweep "
      "by=2,8 --hot --json out.json --csv out.csv --html out.html");
  const auto report = json_in("out.json");
  std::set<std::string> seen;
  for (const auto& result : report["results"]) {
    EXPECT_EQ(result["status"], "ok");
    seen.insert(result["strategy"].dump() + result["width"].dump() + "/" + result["target_width"].dump());
  }
  EXPECT_EQ(seen.size(), 12);
  EXPECT_TRUE(seen.contains(R"("frag.chain:radix=4"32/4)"));
  EXPECT_EQ(std::ranges::count(text_in("out.csv"), '\n'), 13);
  EXPECT_THAT(text_in("out.html"),
              AllOf(HasSubstr("block size"), HasSubstr("data:image/png,%89%50%4E%47"),
                    HasSubstr("--sweep radix=2,4"), Not(HasSubstr("a&b")), Not(HasSubstr("src=\"http"))));
  expect_refused("bench -s cpu.loop --sweep radix", 2, "has a knob 'radix'");
  expect_refused("bench --sweep radix=3", 2, "cannot be '3'");
  expect_refused("bench --sweep by=0", 2, "from 1");
  expect_refused("bench --json a --csv ./a", 2, "both be written");
}

TEST_F(Cli, DiffFailsAJobOnlyWhenAsked) {
  expect_done("mipfold bench pattern:noise:8x8 --by 2 --hot -s cpu.loop --json old.json");
  auto report = json_in("old.json");
  auto& time = report["results"][0]["device_us"];
  const double factor = 2 * time["high"].get<double>() / time["low"].get<double>();
  for (const char* part : {"median", "min", "low", "high"}) time[part] = time[part].get<double>() * factor;
  write("new.json", report.dump());
  EXPECT_THAT(run("mipfold diff old.json new.json").out, HasSubstr("1 slower"));
  expect_done(
      "mipfold diff old.json new.json && mipfold diff --check new.json old.json && mipfold diff --check "
      "old.json old.json");
  EXPECT_EQ(run("mipfold diff --check old.json new.json").status, 1);

  write("later.json", R"({"version": 2, "results": []})");
  write("cut.json", report.dump().substr(0, 40));
  expect_refused("diff old.json later.json", 1, "later.json: it has version 2");
  expect_refused("diff cut.json old.json", 1, "cut.json: invalid JSON");
  expect_refused("diff old.json absent.json", 1, "absent.json: No such file");
}

TEST_F(Cli, WhyRunsAndVerifiesEveryExperiment) {
  const Outcome outcome = run("mipfold why pattern:noise:300x260 --quick --json why.json --html why.html");
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::StartsWith("On "));
  EXPECT_THAT(outcome.err, HasSubstr("[12/12] contexts"));
  const auto report = json_in("why.json");
  EXPECT_EQ(report["version"], 1);
  std::vector<std::string> names;
  for (const auto& experiment : report["experiments"]) {
    names.push_back(experiment["name"]);
    SCOPED_TRACE(experiment["findings"].dump());
    EXPECT_NE(experiment["verdict"], "unsupported");
    EXPECT_GT(experiment["ratio"].get<double>(), 0);
    for (const auto& result : experiment["results"]) EXPECT_EQ(result["status"], "ok") << result["label"];
    EXPECT_THAT(text_in("why.html"), HasSubstr("<h2>" + names.back()));
  }
  EXPECT_THAT(names, ElementsAre("order", "cache", "neighbours", "dependency", "parallelism", "unroll",
                                 "bilinear", "radix", "precision", "phases", "contexts"));
  EXPECT_THAT(report["experiments"][3]["findings"].dump(), HasSubstr("kept them apart"));
  expect_done("mipfold diff --check why.json why.json");
  expect_refused("why pattern:noise:8x8", 2, "at least 16x16");
}

}  // namespace
}  // namespace mipfold::testing
