# What SecHeap::Instrument and secheap-instrument.pc stand for. Both use only flags that stock clang
# knows, which other tools can therefore read. SecHeap's build and its CMake package share this file.
cmake_policy(VERSION 3.18)

# _secheap_instrument_flags(OUTPUT PLUGIN_FOLDER)
function(_secheap_instrument_flags output folder)
  set(${output}
    "-fplugin=${folder}/SecHeapPlugin.so"
    # -save-temps runs only a pass that is loaded this way.
    "-fpass-plugin=${folder}/SecHeapPass.so"
    # ccache hashes the contents of what -fplugin names, but not of what -fpass-plugin names.
    "-fplugin=${folder}/SecHeapPass.so"
    "-Xclang=-fdepfile-entry=${folder}/plugins.stamp"
    # For editors and linters, which load no plugins.
    -D__SANITIZE_SECHEAP__
    PARENT_SCOPE)
endfunction()

# Has the interface library TARGET load the plugins that fit the compiler, of those that ROOT holds
# for the clangs in the list MAJORS.
function(_secheap_define_instrument target root majors)
  # A library cannot count on its host having a runtime, and must not bring a heap of its own.
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  target_link_libraries(${target} INTERFACE
    "$<${is_program}:SecHeap::RuntimeStatic>" "$<$<NOT:${is_program}>:SecHeap::Runtime>")

  # The package is found before anyone knows which targets will be used, and the runtime's work with
  # any compiler. So the wrong compiler is told only when it meets this one, by a header's #error.
  set(refusal "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/secheap-wrong-compiler.h")
  list(JOIN majors " or " choices)
  file(CONFIGURE OUTPUT "${refusal}" CONTENT "#error \"SecHeap::Instrument needs clang ${choices}. \
Choose that compiler, or link SecHeap::Runtime instead.\"\n")

  foreach(language C CXX)
    set(compiles "$<COMPILE_LANGUAGE:${language}>")
    set(version "$<${language}_COMPILER_VERSION>")
    set(any_fits 0)
    foreach(major IN LISTS majors)
      math(EXPR next "${major} + 1")
      string(CONCAT fits "$<AND:$<${language}_COMPILER_ID:Clang>,"
        "$<VERSION_GREATER_EQUAL:${version},${major}>,$<VERSION_LESS:${version},${next}>>")
      set(any_fits "$<OR:${any_fits},${fits}>")
      _secheap_instrument_flags(flags "${root}/lib/secheap/clang-${major}")
      foreach(flag IN LISTS flags)
        target_compile_options(${target} INTERFACE "$<${compiles}:$<${fits}:${flag}>>")
      endforeach()
    endforeach()
    target_compile_options(${target} INTERFACE
      "$<${compiles}:$<$<NOT:${any_fits}>:--include=${refusal}>>")
  endforeach()
endfunction()
