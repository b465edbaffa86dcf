// A descriptor that the runtime keeps, though the program may close it and use its number again.
#pragma once

#include <sys/types.h>

namespace secheap::report {

struct FileIdentity {
  dev_t device;
  ino_t inode;

  // All zeroes on failure.
  static FileIdentity of(long descriptor);
  static FileIdentity ofRoot();

  bool operator==(FileIdentity other) const {
    return device == other.device && inode == other.inode;
  }
};

// All zeroes is one that is not open.
class KeptFile {
public:
  // Closes the one that it had. The copy is closed by exec.
  void copy(long original);

  bool isOpen() const { return number != 0 && FileIdentity::of(number) == identity; }
  long descriptor() const { return number; }

private:
  long number;
  FileIdentity identity;
};

} // namespace secheap::report
