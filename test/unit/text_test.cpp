#include "base/text.h"

#include <gtest/gtest.h>

#include <optional>
#include <string>

namespace secheap {
namespace {

std::optional<uint64_t> numberIn(Text text) {
  uint64_t number = 0;
  return text.toNumber(number) ? std::optional(number) : std::nullopt;
}

std::string printable(const std::string &text) {
  return FixedText<64>().printable({text.data(), text.size()}).terminated();
}

TEST(Text, NumbersAreDecimalOrHex) {
  EXPECT_EQ(numberIn("0"), 0U);
  EXPECT_EQ(numberIn("010"), 10U);
  EXPECT_EQ(numberIn("0x1f"), 31U);
  EXPECT_EQ(numberIn("0XaB"), 171U);
  EXPECT_EQ(numberIn("18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(numberIn("0x0ffffffffffffffff"), UINT64_MAX);
}

TEST(Text, NothingElseIsANumber) {
  for (const char *text : {"", "0x", "-1", "+1", " 1", "1 ", "1f", "0xg", "1.0",
                           "18446744073709551616", "0x10000000000000000"})
    EXPECT_EQ(numberIn(text), std::nullopt) << text;
  EXPECT_EQ(numberIn({"1\0", 2}), std::nullopt);
}

TEST(Printable, KeepsText) {
  for (const char *text : {"", "a b~\\", "\u00e9\u20ac\U0001f600", "\u00a0\ufffd"})
    EXPECT_EQ(printable(text), text);
}

TEST(Printable, EscapesEachByteOfAControlCharacter) {
  EXPECT_EQ(printable("a\x1b[2J\n\x7f"), "a\\x1b[2J\\x0a\\x7f");
  EXPECT_EQ(printable({"\0", 1}), "\\x00");
  EXPECT_EQ(printable("\xc2\x9b"), "\\xc2\\x9b");
  EXPECT_EQ(printable("\u2028"), "\\xe2\\x80\\xa8");
}

TEST(Printable, EscapesWhatIsNotUtf8) {
  EXPECT_EQ(printable("\xff"), "\\xff");
  EXPECT_EQ(printable("\xe2\x82z"), "\\xe2\\x82z") << "cut short";
  EXPECT_EQ(printable("\xc0\xaf"), "\\xc0\\xaf") << "longer than it need be";
  EXPECT_EQ(printable("\xed\xa0\x80"), "\\xed\\xa0\\x80") << "a surrogate";
  EXPECT_EQ(printable("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80") << "beyond Unicode";
}

} // namespace
} // namespace secheap
