#include "Process.h"

#include "Error.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace secheap::command {

std::string findProgram(const std::string &Name) {
  if (Name.find('/') != std::string::npos)
    return access(Name.c_str(), F_OK) == 0 ? Name : "";
  const char *Folders = std::getenv("PATH");
  for (const std::string &Folder : split(Folders ? Folders : "/usr/bin:/bin", ":")) {
    std::filesystem::path Path = std::filesystem::path(Folder) / Name;
    if (std::error_code Ignored;
        access(Path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(Path, Ignored))
      return Path;
  }
  return "";
}

std::string interpreterOf(const std::string &Path) {
  char Line[256] = {};
  std::ifstream(Path).getline(Line, sizeof Line);
  Words Parts = startsWith(Line, "#!") ? split(Line + 2, " \t") : Words();
  return Parts.empty() ? "" : Parts.front();
}

std::vector<char *> argumentVector(const Words &Command) {
  std::vector<char *> Vector;
  for (const std::string &Word : Command)
    Vector.push_back(const_cast<char *>(Word.c_str()));
  Vector.push_back(nullptr);
  return Vector;
}

Finished runToEnd(const Words &Command, bool WithErrors) {
  // If our own parent ignores it, the child's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    throw Error(withErrno("cannot make a pipe"));
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDOUT_FILENO);
  if (WithErrors)
    posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDERR_FILENO);
  else
    posix_spawn_file_actions_addopen(&Actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t Child = 0;
  int Failure = posix_spawn(&Child, Command.front().c_str(), &Actions, nullptr,
                            argumentVector(Command).data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  close(Ends[1]);

  Finished Result = {0, ""};
  char Piece[4096];
  for (ssize_t Count; (Count = read(Ends[0], Piece, sizeof Piece)) > 0;)
    Result.Output.append(Piece, Count);
  close(Ends[0]);
  errno = Failure;
  if (Failure != 0 || waitpid(Child, &Result.Status, 0) != Child)
    throw Error(withErrno("cannot run " + Command.front()));
  return Result;
}

} // namespace secheap::command
