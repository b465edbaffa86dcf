add_executable(secheap_wrapper ClangOptions.cpp Command.cpp Main.cpp Request.cpp ResponseFiles.cpp)
target_compile_definitions(secheap_wrapper PRIVATE SECHEAP_LLVM_BIN_DIR="${SECHEAP_LLVM_BIN_DIR}")
set_target_properties(secheap_wrapper PROPERTIES
  OUTPUT_NAME secheap-cc
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS secheap_wrapper RUNTIME DESTINATION bin COMPONENT secheap_compiler)

add_library(secheap_recover STATIC Recover.c)
set_target_properties(secheap_recover PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET default INTERPROCEDURAL_OPTIMIZATION OFF
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/secheap)
target_compile_options(secheap_recover PRIVATE ${SECHEAP_BRANCH_PROTECTION})
add_dependencies(secheap_wrapper secheap_recover)
install(TARGETS secheap_recover DESTINATION lib/secheap COMPONENT secheap_compiler)

# Makes the symbolic link `path` under the build tree, and under the prefix when installing.
function(secheap_add_link path target)
  get_filename_component(folder ${path} DIRECTORY)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/${path} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder} COMPONENT secheap_compiler)
endfunction()

secheap_add_link(bin/secheap-c++ secheap-cc)
secheap_add_link(libexec/secheap/clang ../../bin/secheap-cc)
secheap_add_link(libexec/secheap/clang++ ../../bin/secheap-cc)

# CMake takes "secheap-" for a cross-compiler's prefix, and without these finds no archiver for LTO.
secheap_add_link(bin/secheap-llvm-ar ${SECHEAP_LLVM_BIN_DIR}/llvm-ar)
secheap_add_link(bin/secheap-llvm-ranlib ${SECHEAP_LLVM_BIN_DIR}/llvm-ranlib)
