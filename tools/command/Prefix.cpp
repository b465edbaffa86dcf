#include "Prefix.h"

#include "Error.h"

#include <cstdlib>

namespace secheap::command {
namespace {

void prepend(const char *Variable, const std::string &Entry) {
  const char *Before = std::getenv(Variable);
  setenv(Variable, (Before && *Before ? Entry + ':' + Before : Entry).c_str(), 1);
}

} // namespace

std::filesystem::path prefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

void preloadRuntime() {
  std::filesystem::path Runtime = prefix() / "lib/libsecheap.so.0";
  if (!std::filesystem::exists(Runtime))
    throw Error("the runtime is not installed beside this command: there is no " +
                Runtime.string());
  if (Runtime.string().find_first_of(":;") != std::string::npos)
    throw Error("the loader cannot preload a path with ':' or ';' in it: " + Runtime.string());
  // A space separates the entries of LD_PRELOAD, but not those of LD_LIBRARY_PATH.
  if (Runtime.string().find(' ') != std::string::npos) {
    prepend("LD_LIBRARY_PATH", Runtime.parent_path());
    Runtime = Runtime.filename();
  }
  prepend("LD_PRELOAD", Runtime);
}

} // namespace secheap::command
