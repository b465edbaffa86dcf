# The part of SecHeapPackage.cmake that needs the plugins: SecHeap::Instrument and its pkg-config
# counterpart. Both use only flags that stock clang knows, which other tools can therefore read.

# Objects depend on this file, which changes when either plugin does. A file of its own, because
# Ninja knows a library by its relative path and would not find it under the name in a depfile.
set(stamp lib/secheap/plugins.stamp)
add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/${stamp}"
  COMMAND ${CMAKE_COMMAND} -E touch "${PROJECT_BINARY_DIR}/${stamp}"
  DEPENDS SecHeapPlugin SecHeapPass VERBATIM)
add_custom_target(secheap_plugins ALL DEPENDS "${PROJECT_BINARY_DIR}/${stamp}")
install(FILES "${PROJECT_BINARY_DIR}/${stamp}" DESTINATION lib/secheap COMPONENT secheap_compiler)

# secheap_instrument_flags(OUTPUT PREFIX)
function(secheap_instrument_flags output root)
  set(${output}
    "-fplugin=${root}/lib/secheap/SecHeapPlugin.so"
    # -save-temps runs only a pass that is loaded this way.
    "-fpass-plugin=${root}/lib/secheap/SecHeapPass.so"
    # ccache hashes the contents of what -fplugin names, but not of what -fpass-plugin names.
    "-fplugin=${root}/lib/secheap/SecHeapPass.so"
    "-Xclang=-fdepfile-entry=${root}/${stamp}"
    # For editors and linters, which load no plugins.
    -D__SANITIZE_SECHEAP__
    PARENT_SCOPE)
endfunction()

add_library(secheap_instrument INTERFACE)
secheap_publish(secheap_instrument Instrument SecHeapCompiler)
secheap_export(SecHeapCompiler secheap_compiler)
secheap_add_configured(${package_dir}/SecHeapCompiler.cmake secheap_compiler)
add_dependencies(secheap_instrument secheap_plugins)
# A library cannot count on its host having a runtime, and must not bring a heap of its own.
target_link_libraries(secheap_instrument INTERFACE
  "$<${is_program}:SecHeap::RuntimeStatic>" "$<$<NOT:${is_program}>:SecHeap::Runtime>")

# The package is found before anyone knows which targets will be used, and the runtime's work with
# any compiler. So the wrong compiler is told only when it meets this one, by a header's #error.
secheap_add_configured(lib/secheap/wrong-compiler.h secheap_compiler)
secheap_instrument_flags(flags "${prefix}")
math(EXPR next_major "${SECHEAP_LLVM_MAJOR} + 1")
foreach(language C CXX)
  set(version "$<${language}_COMPILER_VERSION>")
  string(CONCAT fits "$<AND:$<${language}_COMPILER_ID:Clang>,"
    "$<VERSION_GREATER_EQUAL:${version},${SECHEAP_LLVM_MAJOR}>,"
    "$<VERSION_LESS:${version},${next_major}>>")
  set(compiles "$<COMPILE_LANGUAGE:${language}>")
  foreach(flag IN LISTS flags)
    target_compile_options(secheap_instrument INTERFACE "$<${compiles}:$<${fits}:${flag}>>")
  endforeach()
  target_compile_options(secheap_instrument INTERFACE
    "$<${compiles}:$<$<NOT:${fits}>:--include=${prefix}/lib/secheap/wrong-compiler.h>>")
endforeach()

secheap_instrument_flags(pc_instrument_flags "\${prefix}")
list(JOIN pc_instrument_flags " " pc_instrument_flags)
secheap_add_configured(lib/pkgconfig/secheap-instrument.pc secheap_compiler)
