# What other builds use: the targets SecHeap::Runtime, SecHeap::RuntimeStatic and
# SecHeap::Instrument, the CMake package that holds them, and the pkg-config files.
#
# Nothing that this file installs may depend on the compiler part, which is packaged on its own.

include(CMakePackageConfigHelpers)

set(templates "${CMAKE_CURRENT_LIST_DIR}/package")
set(package_dir lib/cmake/SecHeap)
set(prefix "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>>")
# An INTERFACE target is evaluated for the target that uses it, so this is that target's type.
set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
# libFuzzer must give its hooks for -malloc_limit_mb to our heap, not to its own sanitizer runtime.
set(wrap_hooks --wrap=__sanitizer_install_malloc_and_free_hooks)

# Makes PATH, in the build tree and under the prefix, from the template of the same name.
function(secheap_add_configured path component)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  configure_file("${templates}/${name}.in" "${PROJECT_BINARY_DIR}/${path}" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION ${folder} COMPONENT ${component})
endfunction()

function(secheap_publish target name export_set)
  add_library(SecHeap::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT ${export_set}
          LIBRARY DESTINATION lib COMPONENT secheap_runtime
          ARCHIVE DESTINATION lib COMPONENT secheap_development
          INCLUDES DESTINATION include)
endfunction()

# Writes the file that defines the set's targets, in the build tree and under the prefix.
function(secheap_export export_set component)
  install(EXPORT ${export_set} NAMESPACE SecHeap:: FILE ${export_set}Targets.cmake
          DESTINATION ${package_dir} COMPONENT ${component})
  export(EXPORT ${export_set} NAMESPACE SecHeap::
         FILE "${PROJECT_BINARY_DIR}/${package_dir}/${export_set}Targets.cmake")
endfunction()

secheap_publish(secheap_shared Runtime SecHeap)
target_link_options(secheap_shared INTERFACE
  "$<${is_program}:LINKER:${wrap_hooks},--export-dynamic-symbol=__secheap_default_options>")

secheap_publish(secheap_static RuntimeStatic SecHeap)
# The archive has one member, so asking for any symbol links it all. As a link item, the flag passes
# through a static library's private dependencies whatever policies the project has set.
target_link_libraries(secheap_static INTERFACE -Wl,--undefined=secheap_range)
target_link_options(secheap_static INTERFACE
  "$<${is_program}:LINKER:${wrap_hooks},--dynamic-list=${prefix}/lib/secheap/exports.list>")
configure_file(tools/wrapper/exports.list lib/secheap/exports.list COPYONLY)
install(FILES tools/wrapper/exports.list DESTINATION lib/secheap COMPONENT secheap_development)

if(SECHEAP_BUILD_COMPILER)
  include(SecHeapInstrument)
else()
  # An earlier configuration of this folder may have had the compiler part.
  file(REMOVE "${PROJECT_BINARY_DIR}/${package_dir}/SecHeapCompiler.cmake")
endif()

secheap_add_configured(lib/pkgconfig/secheap.pc secheap_development)
secheap_add_configured(${package_dir}/SecHeapConfig.cmake secheap_development)
# A program written against one release keeps working with every later one.
write_basic_package_version_file(${package_dir}/SecHeapConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/${package_dir}/SecHeapConfigVersion.cmake"
        DESTINATION ${package_dir} COMPONENT secheap_development)
secheap_export(SecHeap secheap_development)
