#include "checks/print_format.h"
#include "checks/scan_format.h"

#include <gtest/gtest.h>

#include <string>

namespace secheap::checks {
namespace {

// Each conversion as its argument, how that is passed and its use; then "?" if the parser gave up.
std::string printed(const char *text, const CustomLetters &custom = {}, unsigned glibc = 36) {
  std::string result;
  PrintFormat<char> format(text, custom, glibc);
  for (PrintConversion each; format.next(each);)
    result += std::to_string(each.argument) + "-wdL"[static_cast<int>(each.passed)] +
              "vsSnu"[each.use] + " ";
  return result + (format.understood() ? "" : "?");
}

// The same, with the kind and the size of an element.
std::string scanned(const char *text, ScanDialect dialect = ScanDialect::Iso) {
  std::string result;
  ScanFormat<char> format(text, dialect);
  for (ScanConversion each; format.next(each);)
    if (each.kind != ScanConversion::Discarded)
      result += std::to_string(each.argument) + "-nmcs["[each.kind] +
                std::to_string(each.elementBytes) + " ";
  return result + (format.understood() ? "" : "?");
}

TEST(PrintFormat, NumbersItsArguments) {
  EXPECT_EQ(printed("%d%%%*.*s%m%ls%hn"), "1wv 0-v 4ws 0-v 5wS 6wn ");
  EXPECT_EQ(printed("%lf%Lf%llg%05.2f"), "1dv 2Lv 3Lv 4dv ");
  EXPECT_EQ(printed("%3$.*2$s%1$f"), "3ws 1dv ");
}

TEST(PrintFormat, FollowsTheGlibcThatRuns) {
  EXPECT_EQ(printed("%*y%s"), "0-u 2ws ");
  EXPECT_EQ(printed("%b%B%s", {}, 34), "0-u 0-u 1ws ");
  EXPECT_EQ(printed("%b%B%s", {}, 35), "1wv 2wv 3ws ");
  EXPECT_EQ(printed("%w32d%s", {}, 37), "0-u 1ws ");
  EXPECT_EQ(printed("%w32d%wf16x%w8n%s", {}, 38), "1wv 2wv 3wn 4ws ");
  EXPECT_EQ(printed("%s%w24d%s", {}, 38), "1ws ?");
  EXPECT_TRUE(mayFollowPointers("%wf16n"));
}

TEST(PrintFormat, StopsWhereItIsUnsure) {
  for (const char *text : {"%s%", "%s%1$s", "%s%9999999999s"})
    EXPECT_EQ(printed(text), "1ws ?") << text;
  CustomLetters custom;
  custom.add('f');
  EXPECT_EQ(printed("%s%lf%s", custom), "1ws ?");
}

TEST(PrintFormat, QuickLookPassesOverValues) {
  EXPECT_FALSE(mayFollowPointers("%d sons %%s %lu%"));
  EXPECT_TRUE(mayFollowPointers("%d%-10.*ls"));
}

TEST(ScanFormat, KnowsItsTargets) {
  EXPECT_EQ(scanned("%hhd%*s%%%lf%5lc%[]%d]%mls"), "1n1 2n8 3c4 4[1 5m8 ");
  EXPECT_EQ(scanned("%2$9s%1$n"), "2s1 1n4 ");
  EXPECT_EQ(scanned("%b%w16d%wf16x%w8n%s"), "1n4 2n2 3n8 4n1 5s1 ");
  EXPECT_EQ(scanned("%as"), "1n4 ");
  EXPECT_EQ(scanned("%as", ScanDialect::Gnu), "1m8 ");
}

TEST(ScanFormat, StopsWhereItIsUnsure) {
  for (const char *text : {"%s%y", "%s%[^]", "%s%5", "%s%99999$d"})
    EXPECT_EQ(scanned(text), "1s1 ?") << text;
}

} // namespace
} // namespace secheap::checks
