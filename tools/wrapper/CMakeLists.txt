set(major ${SECHEAP_LLVM_MAJOR})

add_executable(secheap_wrapper
  ClangOptions.cpp Command.cpp Library.cpp LinkOrder.cpp Main.cpp Request.cpp ResponseFiles.cpp)
target_compile_definitions(secheap_wrapper PRIVATE SECHEAP_LLVM_BIN_DIR="${SECHEAP_LLVM_BIN_DIR}"
                           SECHEAP_PLUGIN_DIR="${SECHEAP_PLUGIN_DIR}"
                           SECHEAP_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
set_target_properties(secheap_wrapper PROPERTIES
  OUTPUT_NAME secheap-cc-${major}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(secheap_wrapper secheap_recover)
install(TARGETS secheap_wrapper RUNTIME DESTINATION bin COMPONENT secheap_compiler)
secheap_add_link(bin/secheap-c++-${major} secheap-cc-${major})

# CMake takes "secheap-" for a cross-compiler's prefix, and without these finds no archiver for LTO.
foreach(tool llvm-ar llvm-ranlib)
  secheap_add_link(bin/secheap-${tool}-${major} ${SECHEAP_LLVM_BIN_DIR}/${tool})
endforeach()

foreach(name secheap-cc secheap-c++ secheap-llvm-ar secheap-llvm-ranlib)
  secheap_add_default(bin/${name} ${name}-${major})
endforeach()
secheap_add_default(libexec/secheap/clang ../../bin/secheap-cc-${major})
secheap_add_default(libexec/secheap/clang++ ../../bin/secheap-c++-${major})
