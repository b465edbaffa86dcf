find_path(SECHEAP_CLANG_INCLUDE_DIR clang/AST/ASTConsumer.h PATHS ${LLVM_INCLUDE_DIRS}
          NO_DEFAULT_PATH NO_CACHE)
if(NOT SECHEAP_CLANG_INCLUDE_DIR)
  message(FATAL_ERROR "SecHeap's plugin needs clang's headers in ${LLVM_INCLUDE_DIRS}. "
                      "Install them (on Debian: libclang-${SECHEAP_LLVM_MAJOR}-dev).")
endif()

# A library of its own, because opt and lld cannot load one that refers to clang. The loader starts
# the pass's library first, so its version check guards this one too.
add_library(SecHeapPlugin MODULE
  FieldMarkers.cpp
  MarkingConsumer.cpp
  NoSanitize.cpp
  Options.cpp
  Plugin.cpp
  TypeMarkers.cpp
  Warnings.cpp)

target_link_libraries(SecHeapPlugin PRIVATE SecHeapPass)
set_target_properties(SecHeapPlugin PROPERTIES
  PREFIX ""
  VISIBILITY_INLINES_HIDDEN ON
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN"
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${SECHEAP_PLUGIN_DIR})

install(TARGETS SecHeapPlugin LIBRARY DESTINATION ${SECHEAP_PLUGIN_DIR} COMPONENT secheap_compiler)
