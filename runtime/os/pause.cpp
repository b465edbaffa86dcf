#include "os/pause.h"

#include "os/file.h"

#include <dirent.h>
#include <linux/kcmp.h>
#include <sys/single_threaded.h>

namespace secheap::os {

bool runPaused(Pause &pause) {
  pause.count = 0;
  if (__libc_single_threaded)
    return pause.work(pause);
  // A child of vfork shares its memory with threads that are not its own.
  if (call(SYS_kcmp, call(SYS_getpid), call(SYS_getppid), KCMP_VM, 0, 0) == 0)
    return false;
  const pausing::Outcome traced = pausing::byTracing(pause);
  if (traced != pausing::Outcome::NotAllowed)
    return traced == pausing::Outcome::Done;
  pause.count = 0;
  return pausing::bySignal(pause);
}

bool pausing::listThreads(Pause &pause, int process, int caller) {
  FixedText<32> path;
  const File folder(path.add("/proc/").decimal(process).add("/task").terminated());
  const size_t known = pause.count;
  bool hasCaller = false; // If not, this is the /proc of another namespace.
  alignas(dirent64) char entries[1024];
  long bytes = 0;
  while ((bytes = folder.readEntries(entries, sizeof entries)) > 0) {
    for (long at = 0; at < bytes; at += reinterpret_cast<dirent64 *>(entries + at)->d_reclen) {
      int id = 0;
      for (const char *digit = entries + at + offsetof(dirent64, d_name); *digit >= '0'; digit++)
        id = id * 10 + (*digit - '0');
      hasCaller |= id == caller;
      size_t index = 0;
      while (index < known && pause.threads[index].id != id)
        index++;
      if (id == 0 || id == caller || index < known)
        continue;
      if (pause.count == kMostPausedThreads)
        return false;
      pause.threads[pause.count++] = {id, {0}, 0, 0};
    }
  }
  return bytes == 0 && hasCaller;
}

bool pausing::needsNoPause(int process, int thread) {
  FixedText<48> path;
  path.add("/proc/").decimal(process).add("/task/").decimal(thread).add("/stat");
  char text[64];
  const long bytes = File(path.terminated()).read(text, sizeof text);
  if (bytes <= 0)
    return failed(call(SYS_tgkill, process, thread, 0));
  Text rest = Text(text, bytes);
  if (rest.from(rest.find('(')).startsWith("(iou-"))
    return true;
  while (rest.find(')') < rest.size)
    rest = rest.from(rest.find(')') + 1);
  return rest.startsWith(" Z") || rest.startsWith(" X");
}

} // namespace secheap::os
