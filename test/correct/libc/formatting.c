// Formatted output may be measured, fit exactly, be cut short, or have a limit beyond its block.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <wchar.h>

int main(void) {
  FOR_EACH_SIZE(size) {
    const int width = (int)size;
    char *text = malloc(size + 1);
    wchar_t *wide = calloc(size + 1, sizeof *wide);
    REQUIRE(text && wide && snprintf(NULL, 0, "%*d", width, 1) == width);
    REQUIRE(sprintf(text, "%*d", width, 2) == width);
    REQUIRE(snprintf(text, size + 1, "%*d", width + 50, 3) == width + 50 && !text[size]);
    REQUIRE(snprintf(text + size - 1, size + 1, "%d", 4) == 1 && text[size - 1] == '4');
    REQUIRE(swprintf(wide, size + 1, L"%s", text) == width && wide[size - 1] == L'4');
    REQUIRE(swprintf(wide, size + 1, L"%s!", text) == -1);
    free(text), free(wide);
  }
}
