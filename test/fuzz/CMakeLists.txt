# libFuzzer programs for the runtime's parsers. fuzzers.test runs each briefly.
include(CheckCXXSourceCompiles)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fno-sanitize=vptr)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT CMAKE_CROSSCOMPILING)
  set(CMAKE_REQUIRED_LINK_OPTIONS ${sanitizers})
  check_cxx_source_compiles(
      "extern \"C\" int LLVMFuzzerTestOneInput(const unsigned char *, unsigned long) { return 0; }"
      SECHEAP_HAS_LIBFUZZER)
endif()

# secheap_add_fuzzer(NAME files...) builds NAME_fuzzer.cpp with those files of the runtime.
function(secheap_add_fuzzer name)
  if(NOT SECHEAP_HAS_LIBFUZZER)
    return()
  endif()
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/runtime/)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp ${ARGN})
  target_link_libraries(${name}_fuzzer PRIVATE secheap_runtime_flags)
  target_compile_options(${name}_fuzzer PRIVATE -O1 -g ${sanitizers})
  target_link_options(${name}_fuzzer PRIVATE ${sanitizers})
endfunction()

secheap_add_fuzzer(print_format checks/print_format.cpp)
secheap_add_fuzzer(scan_format checks/scan_format.cpp)
secheap_add_fuzzer(options base/text.cpp options/parser.cpp options/scanner.cpp options/table.cpp)
secheap_add_fuzzer(suppressions base/text.cpp report/place.cpp report/suppressions.cpp)
secheap_add_fuzzer(server server/ledger.cpp server/service.cpp base/chacha.cpp
                   base/text.cpp options/table.cpp os/futex.cpp os/syscall.cpp)
