# PKG_CONFIG_PATH=PREFIX/lib/pkgconfig make -f greet.mk CC=clang-22
CFLAGS ?= -O2
override CFLAGS += -MMD $(shell pkg-config --cflags secheap-instrument)
override LDLIBS += $(shell pkg-config --libs secheap-instrument)

greet: greet.o

-include greet.d
