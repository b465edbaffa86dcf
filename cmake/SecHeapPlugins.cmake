# The part of SecHeapPackage.cmake that needs the plugins.

# Objects depend on this file, which changes when either plugin does. A file of its own, because
# Ninja knows a library by its relative path and would not find it under the name in a depfile.
set(stamp "${PROJECT_BINARY_DIR}/${SECHEAP_PLUGIN_DIR}/plugins.stamp")
add_custom_command(OUTPUT "${stamp}" COMMAND ${CMAKE_COMMAND} -E touch "${stamp}"
                   DEPENDS SecHeapPlugin SecHeapPass VERBATIM)
add_custom_target(secheap_plugins ALL DEPENDS "${stamp}")
install(FILES "${stamp}" DESTINATION ${SECHEAP_PLUGIN_DIR} COMPONENT secheap_compiler)
foreach(name SecHeapPlugin.so SecHeapPass.so plugins.stamp)
  secheap_add_default(lib/secheap/${name} clang-${SECHEAP_LLVM_MAJOR}/${name})
endforeach()

include("${templates}/SecHeapInstrument.cmake")

# For a project that includes SecHeap's source. SecHeapConfig.cmake makes its own.
add_library(secheap_instrument INTERFACE)
add_library(SecHeap::Instrument ALIAS secheap_instrument)
add_dependencies(secheap_instrument secheap_plugins)
_secheap_define_instrument(secheap_instrument "${PROJECT_BINARY_DIR}" ${SECHEAP_LLVM_MAJOR})

_secheap_instrument_flags(pc_instrument_flags "\${prefix}/${SECHEAP_PLUGIN_DIR}")
list(JOIN pc_instrument_flags " " pc_instrument_flags)
set(module secheap-instrument-${SECHEAP_LLVM_MAJOR}.pc)
secheap_add_configured(secheap-instrument.pc.in lib/pkgconfig/${module} secheap_compiler)
secheap_add_default(lib/pkgconfig/secheap-instrument.pc ${module})
