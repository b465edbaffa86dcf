bin_PROGRAMS = greet
greet_SOURCES = greet.c
greet_CFLAGS = $(SECHEAP_CFLAGS)
greet_LDADD = $(SECHEAP_LIBS)
