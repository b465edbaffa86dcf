#include "Memory.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <unistd.h>

namespace secheap::command {
namespace {

/// Far more than the largest heap takes. Records that mislead could ask for reads without end.
constexpr std::chrono::seconds MostTime(60);

bool hasMappings(const std::string &Folder) {
  return std::ifstream(Folder + "/maps").peek() != EOF;
}

std::vector<Mapping> mappingsOf(const std::string &Folder) {
  std::ifstream Maps(Folder + "/maps");
  if (!Maps)
    throw Error(withErrno("cannot read " + Folder + "/maps"));
  std::vector<Mapping> Found;
  for (std::string Line; std::getline(Maps, Line);) {
    const Words Fields = split(Line, " ");
    if (Fields.size() < 5 || Fields[1].size() != 4)
      continue;
    const std::string &Range = Fields[0];
    const bool IsFile = Fields.size() > 5 && Fields[5].front() == '/';
    Found.push_back({std::stoull(Range, nullptr, 16),
                     std::stoull(Range.substr(Range.find('-') + 1), nullptr, 16), Fields[1],
                     std::stoull(Fields[2], nullptr, 16),
                     IsFile ? Line.substr(Line.find('/')) : ""});
  }
  if (Found.empty())
    throw Error(Folder + " has no memory: it has ended, or is a thread of the kernel");
  return Found;
}

} // namespace

bool isProcessId(const std::string &Word) {
  return !Word.empty() && Word.find_first_not_of("0123456789") == std::string::npos;
}

std::string folderOfProcess(const std::string &Id) {
  std::string Folder = "/proc/" + Id;
  std::error_code Ignored;
  if (hasMappings(Folder))
    return Folder;
  for (const auto &Thread : std::filesystem::directory_iterator(Folder + "/task", Ignored))
    if (hasMappings(Thread.path()))
      return "/proc/" + Thread.path().filename().string();
  return Folder;
}

Memory::Memory(const std::string &ProcessId)
    : Id(ProcessId), Deadline(std::chrono::steady_clock::now() + MostTime) {
  if (!isProcessId(Id))
    throw Error(Id + " is not a process id");
  const std::string Folder = folderOfProcess(Id);
  if (std::error_code Ignored; !std::filesystem::exists(Folder, Ignored))
    throw Error("there is no process " + Id);
  Mappings = mappingsOf(Folder);
  File = open((Folder + "/mem").c_str(), O_RDONLY | O_CLOEXEC);
  if (File < 0) {
    const bool IsRefused = errno == EACCES || errno == EPERM;
    throw failure(withErrno("cannot read its memory") +
                  (IsRefused ? "; that takes the rights of a debugger, which root has" : ""));
  }
}

Memory::~Memory() { close(File); }

bool Memory::permits(uintptr_t Address, char Permission) const {
  const auto Found = std::partition_point(Mappings.begin(), Mappings.end(),
                                          [&](const Mapping &Each) { return Each.End <= Address; });
  return Found != Mappings.end() && Found->Start <= Address &&
         Found->Permissions.find(Permission) != std::string::npos;
}

bool Memory::tryRead(uintptr_t Address, void *Into, size_t Bytes) const {
  if (std::chrono::steady_clock::now() > Deadline)
    throw failure("its records could not be read within a minute");
  return pread(File, Into, Bytes, static_cast<off_t>(Address)) == static_cast<ssize_t>(Bytes);
}

void Memory::copy(const void *Remote, void *Into, size_t Bytes) const {
  if (Bytes != 0 && !tryRead(reinterpret_cast<uintptr_t>(Remote), Into, Bytes))
    throw damage();
}

std::string Memory::terminatedText(const char *Remote) const {
  constexpr size_t Longest = 256;
  std::string Found;
  for (char Next; Remote && Found.size() < Longest && (Next = read(Remote + Found.size())) != 0;)
    Found += Next;
  return Found;
}

Error Memory::damage() const {
  return failure("it has ended, or the runtime's records are damaged");
}

} // namespace secheap::command
