#include "options/options.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace secheap {
namespace {

struct Parsed {
  Options options;
  std::vector<std::string> warnings;
};

Parsed parse(const std::string &overrides, const char *defaults = "") {
  Parsed parsed;
  parseOptions(
      parsed.options, defaults, {overrides.data(), overrides.size()},
      [](Text line, void *into) {
        static_cast<Parsed *>(into)->warnings.emplace_back(line.data, line.size);
      },
      &parsed);
  return parsed;
}

TEST(Options, AreReadAsPeopleTypeThem) {
  for (const char *text :
       {"entropy_bits=5:check_calls=0", "entropy_bits=5,check_calls=off",
        "\ufeffentropy_bits=5\r\n\r\ncheck_calls=No\r\n", "  ENTROPY_BITS = 5\tCheck_Calls= FALSE ",
        "entropy_bits='5':check_calls=\"0\"", "\"entropy_bits=5 check_calls=0\"\n",
        "::entropy_bits=05::check_calls=0::"}) {
    const Parsed parsed = parse(text);
    EXPECT_EQ(parsed.options.entropy_bits, 5U) << text;
    EXPECT_EQ(parsed.options.check_calls, 0U) << text;
    EXPECT_TRUE(parsed.warnings.empty()) << text;
  }
}

TEST(Options, TheLastProfileAppliesFirst) {
  const Parsed parsed = parse("guard_percent=3:profile=strict", "profile=fast:pool_kib=64");
  EXPECT_EQ(parsed.options.entropy_bits, 10U);
  EXPECT_EQ(parsed.options.guard_percent, 3U);
  EXPECT_EQ(parsed.options.pool_kib, 64U);
}

TEST(Options, ABadValueGivesOneWarningAndChangesNothingElse) {
  for (const char *bad : {"entropy_bits=17", "entropy_bits=-1", "entropy_bits=5x",
                          "entropy_bits=", "entropy_bits", "entropy_bits=18446744073709551621"}) {
    const Parsed parsed = parse(std::string(bad) + " guard_percent=7");
    EXPECT_EQ(parsed.options.entropy_bits, 9U) << bad;
    EXPECT_EQ(parsed.options.guard_percent, 7U) << bad;
    ASSERT_EQ(parsed.warnings.size(), 1U) << bad;
    EXPECT_NE(parsed.warnings[0].find("entropy_bits; allowed: 0 to 16"), std::string::npos);
  }
}

TEST(Options, WarningsEscapeControlCharacters) {
  const Parsed parsed = parse("\x1b[2J=1");
  ASSERT_EQ(parsed.warnings.size(), 1U);
  EXPECT_EQ(parsed.warnings[0].find("unknown option '\\x1b[2J'"), 0U);
}

TEST(Options, TextPastTheLimitIsRefused) {
  const Parsed parsed = parse("entropy_bits=5" + std::string(70000, ' '));
  EXPECT_EQ(parsed.options.entropy_bits, 9U);
  EXPECT_EQ(parsed.warnings.size(), 1U);
}

} // namespace
} // namespace secheap
