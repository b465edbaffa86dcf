# autoreconf -i && ./configure CC=clang-22 PKG_CONFIG_PATH=PREFIX/lib/pkgconfig && make
AC_INIT([greet], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
PKG_CHECK_MODULES([SECHEAP], [secheap-instrument])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
