// secheap-cc and secheap-c++: the clang that the pass was built for, with -fsanitize=secheap.
#include "Command.h"
#include "ResponseFiles.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include <sys/mman.h>
#include <unistd.h>

using namespace secheap::wrapper;

namespace {

/// The executable is PREFIX/bin/secheap-cc-N, whichever link it was started by.
std::string findPrefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path().string();
}

/// Returns only if it fails.
void execute(std::string Program, Arguments Given) {
  std::vector<char *> Vector{Program.data()};
  for (std::string &Word : Given)
    Vector.push_back(Word.data());
  Vector.push_back(nullptr);
  execv(Program.c_str(), Vector.data());
}

/// A file in memory outlives exec and leaves nothing to clean up.
std::string writeResponseFile(const Arguments &Words) {
  std::string Text = quoteForResponseFile(Words);
  int File = memfd_create("secheap-arguments", 0);
  if (File < 0 || write(File, Text.data(), Text.size()) != static_cast<ssize_t>(Text.size()))
    throw Error(std::string("cannot write a response file: ") + std::strerror(errno));
  return "@/proc/self/fd/" + std::to_string(File);
}

[[noreturn]] void runClang(std::string_view Name, const Arguments &Command) {
  // An absolute path, since the `clang` on PATH may be this wrapper.
  std::string Clang = SECHEAP_LLVM_BIN_DIR "/clang";
  if (Name.find("++") != std::string_view::npos)
    Clang += "++";
  execute(Clang, Command);
  if (errno == E2BIG)
    execute(Clang, {writeResponseFile(Command)});
  throw Error("cannot run " + Clang + ": " + std::strerror(errno));
}

} // namespace

int main(int Count, char **Words) {
  const char *Slash = std::strrchr(Words[0], '/');
  const char *Name = Slash ? Slash + 1 : Words[0];
  try {
    Arguments Given(Words + 1, Words + Count);
    // clang's internal tools take other flags, and must be named first.
    if (!Given.empty() && startsWith(Given.front(), "-cc1"))
      runClang(Name, Given);
    Request Asked = parseRequest(expandResponseFiles(Given));
    if (!Asked.Warning.empty())
      (void)std::fprintf(stderr, "%s: warning: %s\n", Name, Asked.Warning.c_str());
    runClang(Name, Asked.Enabled ? buildCommand(Asked, findPrefix()) : Asked.ForClang);
  } catch (const std::exception &Failure) {
    (void)std::fprintf(stderr, "%s: error: %s\n", Name, Failure.what());
    return 1;
  }
}
