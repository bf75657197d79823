// The man page and the completion, checked against what --help prints.
#include <set>
#include <sstream>

#include "support/cli.hpp"

namespace mipfold::testing {
namespace {

using Words = std::set<std::string>;

Words words_printed_by(const Sandbox& sandbox, const std::string& command) {
  const Sandbox::Outcome outcome = sandbox.run(command);
  EXPECT_EQ(outcome.err, "") << command;
  std::istringstream text(outcome.out);
  Words words;
  for (std::string word; text >> word;) words.insert(word);
  return words;
}

Words commands_in_help(const Sandbox& sandbox) {
  return words_printed_by(sandbox,
                          R"(mipfold --help | sed -n '/^Subcommands/I,/^Examples/s/^  \([a-z]\+\).*/\1/p')");
}

Words long_flags_in_help(const Sandbox& sandbox, const std::string& command) {
  return words_printed_by(
      sandbox, "mipfold " + command + R"( --help | sed -nE 's/^ {2,10}(-[a-z], *)?(--[a-z-]+).*/\2/p')");
}

// `line` is what follows "mipfold", and its last word is the one to complete.
Words completions_of(const Sandbox& sandbox, const std::string& line) {
  sandbox.write("complete.sh", "source <(mipfold --fill-template mipfold.bash)\nCOMP_WORDS=(mipfold " + line +
                                   R"()
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_mipfold
echo "${COMPREPLY[@]}")");
  return words_printed_by(sandbox, "bash complete.sh");
}

TEST_F(Cli, EveryFlagOfEveryCommandIsInTheManPageAndTheCompletion) {
  expect_done(R"(mipfold --fill-template mipfold.1 | sed 's/\\-/-/g' >page)");
  const std::string page = text_in("page");
  const std::string shared = page.substr(page.find("\n.SH SHARED OPTIONS"));
  const Words commands = commands_in_help(*this);
  EXPECT_THAT(commands, ::testing::IsSupersetOf({"view", "list"}));
  for (const std::string& command : commands) {
    SCOPED_TRACE(command);
    EXPECT_THAT(completions_of(*this, "''"), ::testing::Contains(command));
    const Words flags = long_flags_in_help(*this, command);
    EXPECT_THAT(flags, ::testing::Contains("--help"));
    EXPECT_EQ(completions_of(*this, command + " --"), flags);

    const std::size_t start = page.find("\n.SS " + command + "\n");
    ASSERT_NE(start, std::string::npos);
    const std::string section = page.substr(start, page.find("\n.S", start + 1) - start);
    const std::string entries = section.substr(0, section.find("Shared options:")) + shared;
    for (const std::string& flag : flags) {
      EXPECT_THAT(section, HasSubstr(flag + "\\fR"));
      EXPECT_THAT(entries, HasSubstr(flag + "\\fR"));
    }
  }
}

TEST_F(Cli, TheCompletionOffersTheValuesOfAFlag) {
  const Words offered = completions_of(*this, "bench -s ''");
  for (const Strategy& strategy : strategies())
    EXPECT_THAT(offered, ::testing::Contains(std::string(strategy.name)));
  EXPECT_THAT(completions_of(*this, "reduce --format rgb1"), ::testing::Contains("rgb10a2"));
  EXPECT_THAT(completions_of(*this, "reduce --op = n"), ElementsAre("normal"));
  EXPECT_THAT(completions_of(*this, "photo.jpg --mode w"), ElementsAre("wipe"));
  EXPECT_EQ(completions_of(*this, "reduce -o ''"), Words{}) << "the shell then offers files";
}

// The lines are split as bash splits them.
TEST_F(Cli, TheCompletionOffersKnobsAndBuiltInNames) {
  EXPECT_THAT(completions_of(*this, "bench -s frag.box : order = m"), ElementsAre("morton"));
  EXPECT_THAT(completions_of(*this, "bench --strategy = frag.box : un"),
              ElementsAre("unroll=off", "unroll=on"));
  EXPECT_THAT(completions_of(*this, "view -s auto : filter = k"), ElementsAre("kaiser"));
  EXPECT_THAT(completions_of(*this, "view -s example : bl"), ElementsAre("bloom.frag"));
  EXPECT_THAT(completions_of(*this, "record demo :"), ::testing::Contains("pitfalls"));
  EXPECT_THAT(completions_of(*this, "diff run : ll"), ElementsAre("llvmpipe"));
  EXPECT_THAT(completions_of(*this, "pattern : zo"), ElementsAre("zoneplate:2048x2048"));
}

TEST_F(Cli, TheManPageIsEscapedAndItsGeneratorIsHidden) {
  const std::string page = run("mipfold --fill-template mipfold.1").out;
  EXPECT_THAT(page, AllOf(HasSubstr("N\\(muN"), Not(HasSubstr("--")), Not(HasSubstr("@"))));
  EXPECT_TRUE(std::ranges::all_of(page, [](unsigned char byte) { return byte < 128; }));
  EXPECT_THAT(run("mipfold --help").out, Not(HasSubstr("template")));
}

}  // namespace
}  // namespace mipfold::testing
