// The memory of another process, which goes on running. All of it may change between two reads, be
// damaged, or be made to mislead.
#pragma once

#include "Error.h"
#include "Strings.h"

#include <chrono>
#include <cstdint>

namespace secheap::command {

bool isProcessId(const std::string &Word);

/// The folder in /proc that shows the process's memory. It is a thread's if the first has ended.
std::string folderOfProcess(const std::string &Id);

/// A line of /proc/PID/maps.
struct Mapping {
  uintptr_t Start = 0;
  uintptr_t End = 0;
  std::string Permissions;
  uint64_t Offset = 0;
  std::string Path; ///< Empty unless it is a file's.

  bool mayStartModule() const { return !Path.empty() && Permissions[3] == 'p' && Offset == 0; }
};

/// Reads through /proc/PID/mem. That neither stops nor signals the process, does not wait for its
/// userfaultfd, and finds nothing once the process has ended or become another program.
class Memory {
public:
  explicit Memory(const std::string &ProcessId);
  ~Memory();
  Memory(const Memory &) = delete;
  Memory &operator=(const Memory &) = delete;

  /// In the order of their addresses.
  const std::vector<Mapping> &mappings() const { return Mappings; }

  /// Whether the process had that permission, 'r' or 'w', at the address when this was opened.
  bool permits(uintptr_t Address, char Permission) const;

  /// False unless every byte is there. Throws an Error once the reads have gone on for too long.
  bool tryRead(uintptr_t Address, void *Into, size_t Bytes) const;

  // These take the process's own pointers, and throw damage() if they lead nowhere.
  template <class T> T read(const T *Remote) const {
    T Value;
    copy(Remote, &Value, sizeof(T));
    return Value;
  }
  template <class T> std::vector<T> array(const T *Remote, size_t Count) const {
    if (Count > MostBytes / sizeof(T))
      throw damage();
    std::vector<T> Values(Count);
    copy(Remote, Values.data(), Count * sizeof(T));
    return Values;
  }
  bool flag(const void *Remote) const { return read(static_cast<const char *>(Remote)) != 0; }
  /// Empty for null. It is cut off after a few hundred bytes.
  std::string terminatedText(const char *Remote) const;

  Error damage() const;
  /// "process ID: WHAT"
  Error failure(const std::string &What) const { return Error("process " + Id + ": " + What); }

  static constexpr size_t MostBytes = size_t{64} << 20;

private:
  void copy(const void *Remote, void *Into, size_t Bytes) const;

  std::string Id;
  int File = -1;
  std::vector<Mapping> Mappings;
  std::chrono::steady_clock::time_point Deadline;
};

} // namespace secheap::command
