// secheap run: becomes the program, which so keeps its process id, exit status and signals.
#include "Commands.h"
#include "Elf.h"
#include "Process.h"

#include <cerrno>

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace secheap::command {
namespace {

// As the shells have them.
constexpr int NotExecutable = 126;
constexpr int NotFound = 127;

constexpr int MostInterpreters = 4;

/// Whether the runtime must be preloaded. Throws an Error where it would be silently left out.
bool needsPreload(const std::string &Path, int Depth = 0) {
  struct stat Facts = {};
  if (stat(Path.c_str(), &Facts) != 0 || !S_ISREG(Facts.st_mode))
    return true; // exec will say what is wrong.
  if (std::string Interpreter = interpreterOf(Path); !Interpreter.empty())
    return Depth == MostInterpreters || needsPreload(Interpreter, Depth + 1);

  const std::string Advice = "; link it with SecHeap instead";
  if ((Facts.st_mode & S_ISUID) || ((Facts.st_mode & S_ISGID) && (Facts.st_mode & S_IXGRP)))
    throw Error(Path + " is set-uid or set-gid, so the loader ignores LD_PRELOAD" + Advice);
  if (geteuid() != 0 && getxattr(Path.c_str(), "security.capability", nullptr, 0) > 0)
    throw Error(Path + " has file capabilities, so the loader ignores LD_PRELOAD" + Advice);
  std::optional<ElfFile> File = access(Path.c_str(), R_OK) == 0 ? readElf(Path) : std::nullopt;
  if (!File)
    return true;
  if (!File->IsForThisMachine)
    throw Error(Path + " is for another kind of processor than this runtime");
  if (File->IsForMusl)
    throw Error(Path + " is built for musl, and the runtime needs glibc");
  if (File->What == ElfFile::Kind::StaticProgram && !File->HasRuntime)
    throw Error(Path + " is statically linked, so nothing can be preloaded" + Advice);
  if (File->ExportsMalloc && !File->HasRuntime && !File->IsLibc)
    warn(Path +
         " defines its own malloc; its blocks are protected only if that calls the next one");
  if (parseFor(std::filesystem::canonical(Path), Settings().text(), /*Quietly=*/true).exempt &&
      !File->HasRuntime)
    warn(Path + " has exempt=1, and is not protected; -o exempt=0 overrides that");
  return File->What != ElfFile::Kind::StaticProgram;
}

} // namespace

int run(const Settings &Chosen, const Words &Command) {
  std::string Path = findProgram(Command.front());
  if (Path.empty())
    throw Error("cannot run " + Command.front() + ": no such program", NotFound);
  try {
    if (std::string Text = Chosen.text(); !Text.empty())
      setenv("SECHEAP_OPTIONS", Text.c_str(), 1);
    if (needsPreload(Path))
      preloadRuntime();
  } catch (const Error &Failure) {
    throw Error(Failure.what(), Refused);
  }
  execvp(Path.c_str(), argumentVector(Command).data());
  int Status = errno == ENOENT ? NotFound : NotExecutable;
  throw Error(withErrno("cannot run " + Path), Status);
}

} // namespace secheap::command
