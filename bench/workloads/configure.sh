#!/bin/sh
# A configure script's work: subshells, pipelines and small tools, and now and then the compiler.
set -eu

: >confdefs.h
for header in assert ctype dirent errno fcntl glob inttypes limits locale math poll pthread pwd \
  regex sched setjmp signal stdint stdio stdlib string syslog termios time unistd wchar; do
  macro=HAVE_$(echo "$header.h" | tr 'a-z.' 'A-Z_')
  mkdir conftest.d
  cat confdefs.h - >conftest.d/test.c <<END
#include <$header.h>
END
  case $header in
  std*) gcc -E conftest.d/test.c >conftest.d/test.i ;;
  *) cp "/usr/include/$header.h" conftest.d/test.i ;;
  esac
  count=$(grep -c extern conftest.d/test.i || true)
  name=$(basename "$(expr "$macro" : 'HAVE_\(.*\)')" _H)
  sed -n 's/^# *define \([A-Z_]*\).*/\1/p' conftest.d/test.i | sort -u | head -n 3
  echo "$macro $count" | awk '{ print "#define", $1, $2 }' >>confdefs.h
  cmp -s confdefs.h config.h || cp confdefs.h config.h
  echo "checking for $name on $(uname -s)... $(wc -l <config.h)"
  rm -rf conftest.d
done
cat config.h
