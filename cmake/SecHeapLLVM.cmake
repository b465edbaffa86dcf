# Finds the LLVM that the pass is built for and whose clang the wrapper runs: the one that LLVM_DIR
# names, or else the newest supported one. Sets SECHEAP_LLVM_MAJOR and SECHEAP_LLVM_BIN_DIR.

set(SECHEAP_SUPPORTED_LLVM 22 19)
list(JOIN SECHEAP_SUPPORTED_LLVM " or " supported)

# LLVM's package accepts no version range, so each version is looked for by its usual folders.
if(NOT LLVM_DIR)
  foreach(major IN LISTS SECHEAP_SUPPORTED_LLVM)
    foreach(root /usr/lib/llvm-${major} /usr/lib64/llvm${major} /usr/lib/llvm${major})
      if(NOT LLVM_DIR AND EXISTS ${root}/lib/cmake/llvm/LLVMConfig.cmake
         AND EXISTS ${root}/bin/clang)
        set(LLVM_DIR ${root}/lib/cmake/llvm CACHE PATH "The folder of LLVMConfig.cmake" FORCE)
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
    "SecHeap's compiler needs clang and LLVM ${supported} with development files${found}. "
    "Install them (on Debian: clang-22 llvm-22-dev libclang-22-dev), point -DLLVM_DIR at them, or build the "
    "runtime alone with -DSECHEAP_BUILD_COMPILER=OFF.")
endif()

set(SECHEAP_LLVM_MAJOR ${LLVM_VERSION_MAJOR})
set(SECHEAP_LLVM_BIN_DIR ${LLVM_TOOLS_BINARY_DIR})
if(NOT EXISTS ${SECHEAP_LLVM_BIN_DIR}/clang)
  message(FATAL_ERROR "LLVM ${SECHEAP_LLVM_MAJOR} has no clang in ${SECHEAP_LLVM_BIN_DIR}. "
                      "Install it (on Debian: clang-${SECHEAP_LLVM_MAJOR}).")
endif()
message(STATUS "SecHeap: building for clang ${LLVM_PACKAGE_VERSION} in ${SECHEAP_LLVM_BIN_DIR}")
