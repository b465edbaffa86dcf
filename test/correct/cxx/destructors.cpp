// Destructors of thread-local and static objects may allocate.
// RUN: %each_way_cxx

#include "../Inputs/correct.h"

#include <string>

namespace {

struct Log {
  std::string text = std::string(300, 'x');
  ~Log() {
    use_heap();
    REQUIRE((text + text).size() == 600);
  }
};

Log processLog;
thread_local Log threadLog;

void *touchLog(void *) { return OPAQUE(threadLog.text.data()); }

} // namespace

int main() {
  touchLog(nullptr);
  for (int i = 0; i < 300; i++)
    join_thread(start_thread(touchLog, nullptr));
  REQUIRE_RESIDENT_MIB(48);
}
