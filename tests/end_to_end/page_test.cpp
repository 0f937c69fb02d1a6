#include <gmock/gmock.h>
#include <unistd.h>

#include "support/text.h"
#include "testing/workspace.h"

namespace cambrian::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kJar = R"(// </table><script>document.title = 'broken'</script>
entity Jar {
    routes { tip(n: u8) where n < 200 : throw 1 => [] }
    m_coins: u64 { in tip(n) => m_coins + n }
}
property "<img src=x> & co" (n: u8) for Jar {
    assume call tip(n)
    expect m_coins == n
}
invariant "it only grows" for Jar {
    action tip(n: u8) {}
    check m_coins >= trace::count(tip) || m_coins < 1000
}
)";

TEST(Page, WithoutLeanHasTheRestAndACounterexample) {
  const Workspace workspace;
  workspace.write("Jar.cam", replace_all(kJar, "== n", "< 150"));
  const cli::Finished finished =
      workspace.cambrian({"report", "Jar.cam", "--seed", "1"}, {{"PATH", ""}});
  EXPECT_EQ(finished.status, 1) << finished.err;
  EXPECT_THAT(workspace.read("report.html"),
              AllOf(HasSubstr("n = 150"), HasSubstr("there are no proofs"),
                    HasSubstr("no mutants were tried"), Not(HasSubstr("<script")),
                    Not(HasSubstr("<img")), Not(HasSubstr("://"))));
}

TEST(Browser, ShowsEveryPartOfTheReportAndKeepsTextAsText) {
  const Workspace workspace;
  workspace.write("Jar.cam", kJar);
  const cli::Finished finished = workspace.cambrian({"report", "Jar.cam", "--seed", "1"});
  ASSERT_EQ(finished.status, 1) << finished.err;
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--user-data-dir=" + (workspace / "profile").string(),
                                   "--dump-dom",
                                   "file://" + (workspace / "report.html").string()};
  // Chromium refuses to run as root inside its sandbox.
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const cli::Finished shown = workspace.run(command);
  ASSERT_EQ(shown.status, 0) << shown.err;
  EXPECT_THAT(
      shown.out,
      AllOf(HasSubstr("<title>Jar: Cambrian report</title>"),
            HasSubstr("<b>&lt;img src=x&gt; &amp; co</b>"), HasSubstr(">proved</span>"),
            HasSubstr("<figcaption>n</figcaption>"), HasSubstr(R"(<table class="moves">)"),
            HasSubstr(R"(<tr id="f0-4" class="good">)"), HasSubstr(R"(<tr class="survivor">)"),
            Not(HasSubstr("<script")), Not(HasSubstr("<img"))));
}

}  // namespace
}  // namespace cambrian::testing
