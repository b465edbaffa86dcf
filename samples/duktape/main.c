// Runs a JavaScript file with Duktape, and prints the value of its last expression.

#include <duktape.h>
#include <stdio.h>

static void push_contents(duk_context *context, FILE *file) {
  char buffer[BUFSIZ];
  duk_push_string(context, "");
  for (size_t count; (count = fread(buffer, 1, sizeof buffer, file)) > 0;) {
    duk_push_lstring(context, buffer, count);
    duk_concat(context, 2);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s SCRIPT\n", argv[0]);
    return 2;
  }
  FILE *script = fopen(argv[1], "r");
  duk_context *context = script ? duk_create_heap_default() : NULL;
  if (!context) {
    perror(argv[1]);
    return 1;
  }
  push_contents(context, script);
  fclose(script);

  int failed = duk_peval(context) != 0;
  fprintf(failed ? stderr : stdout, "%s\n", duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
