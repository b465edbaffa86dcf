# lit and FileCheck come from the LLVM that the plugins are built for, or else from any other.
file(GLOB llvm_bin_dirs "/usr/lib/llvm-*/bin")
list(SORT llvm_bin_dirs COMPARE NATURAL ORDER DESCENDING)
list(PREPEND llvm_bin_dirs ${SECHEAP_LLVM_BIN_DIR})
find_program(SECHEAP_FILECHECK FileCheck HINTS ${llvm_bin_dirs} REQUIRED)
cmake_path(GET SECHEAP_FILECHECK PARENT_PATH SECHEAP_TEST_TOOLS_DIR)
find_program(SECHEAP_LIT NAMES lit lit.py llvm-lit NAMES_PER_DIR REQUIRED
             HINTS "${SECHEAP_TEST_TOOLS_DIR}" "${SECHEAP_TEST_TOOLS_DIR}/../build/utils/lit")
# The system's Python comes first, because it sees the distribution's psutil, which lit needs to
# enforce its time limit.
find_program(SECHEAP_PYTHON python3 HINTS /usr/bin REQUIRED)

if(CMAKE_CROSSCOMPILING)
  set(SECHEAP_LAUNCHER "${CMAKE_CURRENT_BINARY_DIR}/launcher")
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/support/emulator/launcher.c")
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR [[","]] words)
  add_custom_command(OUTPUT "${SECHEAP_LAUNCHER}" DEPENDS "${source}" VERBATIM
      COMMAND cc -static -s "-DEMULATOR=\"${words}\"" "${source}" -o "${SECHEAP_LAUNCHER}")
  add_custom_target(secheap_launcher ALL DEPENDS "${SECHEAP_LAUNCHER}")
endif()

add_subdirectory(fuzz)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(run-lit.in "${PROJECT_BINARY_DIR}/run-lit" @ONLY)

add_subdirectory(unit)
configure_file(unit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)

# lit can run the unit tests too, but ctest has them already.
add_test(NAME lit COMMAND "${PROJECT_BINARY_DIR}/run-lit" --filter-out "^SecHeap-Unit"
                          "${CMAKE_CURRENT_BINARY_DIR}")
