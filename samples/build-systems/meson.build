# CC=clang-22 meson setup build --pkg-config-path PREFIX/lib/pkgconfig && meson compile -C build
project('greet', 'c')

executable('greet', 'greet.c', dependencies: dependency('secheap-instrument'))
