// Correct only with the operators of own-new.cpp.
#include <stdlib.h>

int main() {
  // NOLINTBEGIN(clang-analyzer-*,bugprone-misplaced-*): these match under those operators.
  free(new char - 16);
  free(new char[3] - 16);
  char *volatile block = static_cast<char *>(malloc(20)) + 16;
  delete[] block;
  // NOLINTEND(clang-analyzer-*,bugprone-misplaced-*)
}
