cmake_minimum_required(VERSION 3.21)
project(SecHeap VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Heap hardening for C and C++ that can stay on in production")

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "SecHeap runs on Linux only.")
endif()

option(SECHEAP_BUILD_COMPILER "Build the LLVM pass and the compiler wrappers" ON)
option(SECHEAP_BUILD_COMMAND "Build the secheap command (needs CLI11, nlohmann_json and libelf)"
       ${PROJECT_IS_TOP_LEVEL})
option(SECHEAP_BUILD_BENCH "Build the benchmarks (needs Google Benchmark)" ${PROJECT_IS_TOP_LEVEL})

# BUILD_TESTING, the build type and the compile database belong to the outermost project.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests (needs lit, FileCheck and GoogleTest)" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

# The build tree mirrors the install prefix, so the wrappers find their files by the same relative
# paths in both. The empty generator expression keeps a multi-config generator's subfolder out.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin$<0:>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib$<0:>")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib$<0:>")
configure_file(runtime/include/secheap.h include/secheap.h COPYONLY)

add_subdirectory(runtime)
add_subdirectory(tools/gdb)
add_subdirectory(tools/link)

if(SECHEAP_BUILD_COMPILER)
  include(SecHeapLLVM)
  include(SecHeapLinks)
  add_subdirectory(llvm-pass)
  add_subdirectory(clang-plugin)
  add_subdirectory(tools/wrapper)
endif()

if(SECHEAP_BUILD_COMMAND)
  find_package(CLI11 2 CONFIG QUIET)
  find_package(nlohmann_json 3.9 CONFIG QUIET)
  find_path(SECHEAP_LIBELF_INCLUDE_DIR gelf.h)
  find_library(SECHEAP_LIBELF_LIBRARY elf)
  if(CLI11_FOUND AND nlohmann_json_FOUND AND SECHEAP_LIBELF_INCLUDE_DIR AND SECHEAP_LIBELF_LIBRARY)
    add_subdirectory(tools/command)
  else()
    message(WARNING "The secheap command is left out: it needs CLI11, nlohmann_json and elfutils' "
                    "libelf (on Debian: libcli11-dev nlohmann-json3-dev libelf-dev). "
                    "-DSECHEAP_BUILD_COMMAND=OFF says so too.")
  endif()
endif()

include(SecHeapPackage)
add_subdirectory(man)
if(PROJECT_IS_TOP_LEVEL)
  include(SecHeapCPack)
endif()

# All that is installed.
add_custom_target(secheap_product)
foreach(target secheap_shared secheap_static secheap_recover secheap_plugins secheap_wrapper secheap_command)
  if(TARGET ${target})
    add_dependencies(secheap_product ${target})
  endif()
endforeach()

# What follows is never installed, so it stays out of the mirrored prefix.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY)
unset(CMAKE_ARCHIVE_OUTPUT_DIRECTORY)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()

if(SECHEAP_BUILD_BENCH)
  add_subdirectory(bench)
endif()
