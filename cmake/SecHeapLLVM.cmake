# Finds the LLVM that the pass is built for and whose clang the wrapper runs: the one that LLVM_DIR
# names, or else the newest supported one. Sets SECHEAP_LLVM_MAJOR, SECHEAP_LLVM_BIN_DIR, and
# SECHEAP_PLUGIN_DIR, which is where its plugins go under the prefix.

set(SECHEAP_SUPPORTED_LLVM 22 21 20 19)
list(JOIN SECHEAP_SUPPORTED_LLVM ", " supported)

# LLVM's package accepts no version range, so each version is looked for by its usual folders.
if(NOT LLVM_DIR)
  foreach(major IN LISTS SECHEAP_SUPPORTED_LLVM)
    foreach(folder /usr/lib/llvm-${major}/lib /usr/lib64/llvm${major}/lib64 /usr/lib64/llvm${major}/lib
            /usr/lib/llvm${major}/lib)
      if(NOT LLVM_DIR AND EXISTS ${folder}/cmake/llvm/LLVMConfig.cmake AND EXISTS ${folder}/../bin/clang)
        set(LLVM_DIR ${folder}/cmake/llvm CACHE PATH "The folder of LLVMConfig.cmake" FORCE)
      endif()
    endforeach()
  endforeach()
elseif(NOT EXISTS ${LLVM_DIR}/LLVMConfig.cmake)
  # find_package would quietly take another LLVM.
  message(FATAL_ERROR "LLVM_DIR is ${LLVM_DIR}, which holds no LLVMConfig.cmake.")
endif()

find_package(LLVM CONFIG QUIET)
if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR IN_LIST SECHEAP_SUPPORTED_LLVM)
  if(LLVM_FOUND)
    set(found " (found ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR})")
    # Search again next time, when a supported one may have been installed.
    unset(LLVM_DIR CACHE)
  endif()
  message(FATAL_ERROR
    "SecHeap's compiler needs clang and LLVM with development files, in one of the versions "
    "${supported}${found}. "
    "Install them (on Debian: clang-22 llvm-22-dev libclang-22-dev), point -DLLVM_DIR at them, or build the "
    "runtime alone with -DSECHEAP_BUILD_COMPILER=OFF.")
endif()

set(SECHEAP_LLVM_MAJOR ${LLVM_VERSION_MAJOR})
set(SECHEAP_LLVM_BIN_DIR ${LLVM_TOOLS_BINARY_DIR})
set(SECHEAP_PLUGIN_DIR lib/secheap/clang-${SECHEAP_LLVM_MAJOR})
if(NOT EXISTS ${SECHEAP_LLVM_BIN_DIR}/clang)
  message(FATAL_ERROR "LLVM ${SECHEAP_LLVM_MAJOR} has no clang in ${SECHEAP_LLVM_BIN_DIR}. "
                      "Install it (on Debian: clang-${SECHEAP_LLVM_MAJOR}).")
endif()
message(STATUS "SecHeap: building for clang ${LLVM_PACKAGE_VERSION} in ${SECHEAP_LLVM_BIN_DIR}")
