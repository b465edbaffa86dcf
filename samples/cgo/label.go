// Has C copy its argument into a block of 20 bytes, whether it fits or not.
package main

/*
#cgo LDFLAGS: -lsecheap
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_label(const char *text) {
	char *label = malloc(20);
	memcpy(label, text, strlen(text) + 1);
	puts(label);
	fflush(stdout);
	free(label);
}
*/
import "C"

import (
	"os"
	"unsafe"
)

func main() {
	text := C.CString(os.Args[1])
	defer C.free(unsafe.Pointer(text))
	C.print_label(text)
}
