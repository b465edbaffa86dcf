// Names new and delete, but not malloc. As a plugin, it is entered at `run`.
#include <new>

namespace {

int handlerCalls;
volatile std::size_t tooMuch = std::size_t{1} << 60;
char *volatile kept;

void giveUp() {
  handlerCalls++;
  std::set_new_handler(nullptr);
}

bool survivesExhaustion() {
  std::set_new_handler(giveUp);
  kept = new (std::nothrow) char[tooMuch];
  if (kept || handlerCalls != 1)
    return false;
  std::set_new_handler(giveUp);
  try {
    kept = new char[tooMuch];
  } catch (const std::bad_alloc &) {
    return handlerCalls == 2;
  }
  return false;
}

} // namespace

extern "C" int run(const char *scenario) {
  kept = new char[4];
  if (scenario[0] == 'd')
    delete[] kept;
  delete[] kept; // NOLINT(clang-analyzer-*): the mistake under test.
  return survivesExhaustion() ? 0 : 1;
}

int main(int, char **argv) { return run(argv[1]); }
