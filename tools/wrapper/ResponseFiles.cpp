#include "ResponseFiles.h"

#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <utility>

namespace secheap::wrapper {
namespace {

constexpr size_t MaxNesting = 64;

struct FileCloser {
  void operator()(std::FILE *File) const { (void)std::fclose(File); }
};

std::optional<std::string> readFile(const std::string &Path) {
  std::unique_ptr<std::FILE, FileCloser> File(std::fopen(Path.c_str(), "re"));
  if (!File)
    return std::nullopt;
  std::string Text;
  std::array<char, 4096> Buffer{};
  while (std::feof(File.get()) == 0) {
    Text.append(Buffer.data(), std::fread(Buffer.data(), 1, Buffer.size(), File.get()));
    if (std::ferror(File.get()) != 0)
      return std::nullopt;
  }
  return Text;
}

Arguments splitIntoWords(std::string_view Text) {
  constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";
  if (startsWith(Text, ByteOrderMark))
    Text.remove_prefix(ByteOrderMark.size());

  Arguments Words;
  bool InWord = false;
  char Quote = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (Quote == 0 && (C == ' ' || C == '\t' || C == '\r' || C == '\n')) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Words.emplace_back();
    if (C == '\\' && At + 1 < Text.size())
      Words.back() += Text[++At];
    else if (Quote == 0 && (C == '"' || C == '\''))
      Quote = C;
    else if (C == Quote)
      Quote = 0;
    else
      Words.back() += C;
  }
  return Words;
}

void expandInto(Arguments &Expanded, const Arguments &Words, size_t Depth) {
  for (const std::string &Word : Words) {
    std::optional<std::string> Text;
    if (startsWith(Word, "@"))
      Text = readFile(Word.substr(1));
    if (!Text)
      Expanded.push_back(Word);
    else if (Depth == MaxNesting)
      throw Error("recursive expansion of '" + Word.substr(1) + "'");
    else
      expandInto(Expanded, splitIntoWords(*Text), Depth + 1);
  }
}

} // namespace

Arguments expandResponseFiles(const Arguments &Given) {
  // Files in that quoting are left to clang, which then refuses SecHeap's flags in them.
  if (std::find(Given.begin(), Given.end(), "--rsp-quoting=windows") != Given.end())
    return Given;
  Arguments Expanded;
  expandInto(Expanded, Given, 0);
  return Expanded;
}

std::string quoteForResponseFile(const Arguments &Words) {
  std::string Text;
  for (const std::string &Word : Words) {
    Text += '"';
    for (char C : Word) {
      if (C == '"' || C == '\\')
        Text += '\\';
      Text += C;
    }
    Text += "\"\n";
  }
  return Text;
}

} // namespace secheap::wrapper
