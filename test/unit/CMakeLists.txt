# These tests reach the heap through its internal API. Their own malloc stays glibc's.
if(CMAKE_CROSSCOMPILING)
  # The installed GoogleTest is the host's.
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  set(SECHEAP_GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's source, for a cross build")
  add_subdirectory(${SECHEAP_GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()
include(CheckLinkerFlag)

set(runtime ${PROJECT_SOURCE_DIR}/runtime)
get_property(core_sources GLOBAL PROPERTY SECHEAP_CORE_SOURCES)

# secheap_add_unit_tests(NAME TESTS files... RUNTIME files... [FLAGS flags...])
# lit finds the program by the end of its name.
function(secheap_add_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TESTS;RUNTIME;FLAGS")
  add_library(${name}_runtime OBJECT ${runtime}/bind/find_libc.cpp
              ${runtime}/bind/side_libraries.cpp ${arg_RUNTIME})
  secheap_compile_as_runtime(${name}_runtime)
  target_compile_options(${name}_runtime PUBLIC ${arg_FLAGS})
  add_executable(${name}_tests ${arg_TESTS})
  target_link_libraries(${name}_tests PRIVATE ${name}_runtime secheap_runtime_flags GTest::gtest_main)
  target_link_options(${name}_tests PRIVATE ${arg_FLAGS})
  add_test(NAME ${name}_tests COMMAND ${name}_tests)
endfunction()

# The runtime's objects as they are released.
secheap_add_unit_tests(secheap_unit
    TESTS block_test.cpp chacha_test.cpp format_test.cpp
          geometry_test.cpp lookup_test.cpp options_test.cpp pieces_test.cpp pool_test.cpp
          report_test.cpp shadow_index_test.cpp text_test.cpp
          $<TARGET_OBJECTS:secheap_core>
    RUNTIME ${runtime}/os/syscall.cpp)

# With its invariants asserted, over a kernel that fails on request.
secheap_add_unit_tests(secheap_fault
    TESTS fault_test.cpp model_test.cpp model_heap.cpp test_kernel.cpp
    RUNTIME ${core_sources} FLAGS -DSECHEAP_DEBUG)

check_linker_flag(CXX -fsanitize=thread SECHEAP_HAS_TSAN)
# GCC 12's ThreadSanitizer cannot start where the kernel randomizes addresses widely.
if(SECHEAP_HAS_TSAN AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT CMAKE_CROSSCOMPILING)
  secheap_add_unit_tests(secheap_race
      TESTS race_test.cpp model_heap.cpp test_kernel.cpp
      RUNTIME ${core_sources} FLAGS -fsanitize=thread -g -DSECHEAP_THREAD_SANITIZER)
endif()
