// The parts of a report that touch nothing but their arguments.
#include "report/json.h"
#include "report/place.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace secheap::report {
namespace {

// Up to 2401, so that each rule of the leap years has its turn. The step is a little under a week.
TEST(JsonTime, AgreesWithGmtime) {
  std::vector<time_t> times = {951'782'400, 4'107'542'399, 4'107'542'400, 13'574'563'200};
  for (time_t each = 0; each < 13'610'000'000; each += 600'011)
    times.push_back(each);
  for (const time_t seconds : times) {
    tm parts = {};
    char wanted[32];
    strftime(wanted, sizeof wanted, "\"%FT%T.007Z\"", gmtime_r(&seconds, &parts));
    FixedText<32> out;
    ASSERT_STREQ(jsonTime(out, {seconds, 7'999'999}).terminated(), wanted);
  }
}

struct Frames {
  struct Frame {
    const char *module;
    const char *function;
  };
  std::vector<Frame> all;

  size_t count() const { return all.size(); }
  Text moduleAt(size_t index) const { return all[index].module; }
  Naming namingAt(size_t index) const { return namingOf(all[index].function); }
};

// An x for each frame of the place, and a dot for each other.
std::string placeIn(std::vector<Frames::Frame> stack) {
  Frames frames = {std::move(stack)};
  const uint64_t chosen = choosePlace(frames);
  std::string marks;
  for (size_t index = 0; index < frames.count(); index++)
    marks += (chosen >> index & 1) != 0 ? 'x' : '.';
  return marks;
}

TEST(Place, EndsInTheProgramsOwnCode) {
  EXPECT_EQ(placeIn({}), "");
  EXPECT_EQ(placeIn({{"", "parse"}, {"", "main"}, {"libc.so.6", ""}}), "x..");
  EXPECT_EQ(placeIn({{"", "compare"}, {"libc.so.6", "qsort"}, {"", "main"}}), "x..");
}

TEST(Place, HasOneStepInEachLibrary) {
  EXPECT_EQ(placeIn({{"libc.so.6", ""}, {"libc.so.6", ""}, {"", "load"}, {"", "main"}}), "x.x.");
  EXPECT_EQ(placeIn({{"libz.so.1", "fill"},
                     {"libz.so.1", "inflate"},
                     {"libpng.so", "read"},
                     {"", "load"},
                     {"", "main"}}),
            "x.xx.");
}

TEST(Place, GoesThroughTemplatesOfTheStandardLibrary) {
  EXPECT_EQ(placeIn({{"", "_ZSt4copyIPcS0_ET0_T_S2_S1_"},
                     {"", "char* std::copy<char*>(char*)"},
                     {"", "parse(std::string)"},
                     {"", "main"}}),
            "xxx.");
}

TEST(Place, HasThreeFramesOfCodeWithoutNames) {
  EXPECT_EQ(placeIn({{"", ""}, {"", ""}, {"", ""}, {"", ""}}), "xxx.");
  EXPECT_EQ(placeIn({{"", ""}, {"libc.so.6", ""}, {"", ""}}), "x..");
}

TEST(Place, HasThePluginThatCallsTheProgram) {
  EXPECT_EQ(placeIn({{"", "copy"}, {"mod.so", "handle"}, {"mod.so", "enter"}, {"", "main"}}),
            "xx..");
}

TEST(Place, HasALimit) {
  EXPECT_EQ(placeIn({kMostSteps + 1, {"", "_ZSt1fv"}}), std::string(kMostSteps, 'x') + ".");
}

TEST(Place, KnowsTheToolchainsLibrariesAndNoOthers) {
  EXPECT_TRUE(toolchainNameOf("libc-2.28.so") == "libc");
  EXPECT_TRUE(toolchainNameOf("libstdc++.so.6") == "libstdc++");
  EXPECT_TRUE(toolchainNameOf("ld-linux-x86-64.so.2") == "ld");
  EXPECT_TRUE(toolchainNameOf("libc-client.so.2007e").empty());
}

std::string spelled(const std::string &name) {
  FixedText<2 * kMostStepName> out;
  addName(out, {name.data(), name.size()});
  return out.terminated();
}

TEST(Place, SpellsNoTwoNamesAlike) {
  EXPECT_EQ(spelled("operator* %\u00e9"), "operator%2a%20%25%c3%a9");
  for (const std::string &start : {std::string(300, 'a'), std::string(300, '*')}) {
    EXPECT_NE(spelled(start + "1"), spelled(start + "2"));
    EXPECT_LE(spelled(start).size(), kMostStepName);
  }
}

} // namespace
} // namespace secheap::report
