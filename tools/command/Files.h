// Files that users name, which may be pipes that nobody has opened.
#pragma once

#include <ext/stdio_filebuf.h>
#include <istream>
#include <string>

namespace secheap::command {

class InputFile {
public:
  /// "-" is standard input. Throws if it cannot be opened, or is a FIFO without a writer.
  explicit InputFile(const std::string &Path);

  std::istream &stream() { return Stream; }

private:
  __gnu_cxx::stdio_filebuf<char> Buffer;
  std::istream Stream{&Buffer};
};

/// Throws on failure, and for a FIFO without a reader.
void appendToFile(const std::string &Path, const std::string &Text);

} // namespace secheap::command
