# What other builds use: the targets SecHeap::Runtime, SecHeap::RuntimeStatic and
# SecHeap::Instrument, the CMake package that holds them, and the pkg-config files.
#
# Nothing that this file itself installs may depend on the compiler part, which is packaged on its own.

include(CMakePackageConfigHelpers)

set(templates "${CMAKE_CURRENT_LIST_DIR}/package")
set(package_dir lib/cmake/SecHeap)
set(prefix "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>>")
# An INTERFACE target is evaluated for the target that uses it, so this is that target's type.
set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
# libFuzzer must give its hooks for -malloc_limit_mb to our heap, not to its own sanitizer runtime.
set(wrap_hooks --wrap=__sanitizer_install_malloc_and_free_hooks)

# Makes PATH, in the build tree and under the prefix.
function(secheap_add_configured template path component)
  cmake_path(GET path PARENT_PATH folder)
  configure_file("${templates}/${template}" "${PROJECT_BINARY_DIR}/${path}" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION ${folder} COMPONENT ${component})
endfunction()

function(secheap_publish target name)
  add_library(SecHeap::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT SecHeap
          LIBRARY DESTINATION lib COMPONENT secheap_runtime
          ARCHIVE DESTINATION lib COMPONENT secheap_development
          INCLUDES DESTINATION include)
endfunction()

secheap_publish(secheap_shared Runtime)
target_link_options(secheap_shared INTERFACE
  "$<${is_program}:LINKER:${wrap_hooks},--export-dynamic-symbol=__secheap_default_options>")

secheap_publish(secheap_static RuntimeStatic)
# The archive has one member, so asking for any symbol links it all. As a link item, the flag passes
# through a static library's private dependencies whatever policies the project has set.
target_link_libraries(secheap_static INTERFACE -Wl,--undefined=secheap_range)
target_link_options(secheap_static INTERFACE
  "$<${is_program}:LINKER:${wrap_hooks},--dynamic-list=${prefix}/lib/secheap/exports.list>")

if(SECHEAP_BUILD_COMPILER)
  include(SecHeapPlugins)
endif()

secheap_add_configured(secheap.pc.in lib/pkgconfig/secheap.pc secheap_development)
secheap_add_configured(SecHeapInstrument.cmake ${package_dir}/SecHeapInstrument.cmake secheap_development)
secheap_add_configured(SecHeapConfig.cmake.in ${package_dir}/SecHeapConfig.cmake secheap_development)
# A program written against one release keeps working with every later one.
write_basic_package_version_file(${package_dir}/SecHeapConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/${package_dir}/SecHeapConfigVersion.cmake"
        DESTINATION ${package_dir} COMPONENT secheap_development)
install(EXPORT SecHeap NAMESPACE SecHeap:: FILE SecHeapTargets.cmake
        DESTINATION ${package_dir} COMPONENT secheap_development)
export(EXPORT SecHeap NAMESPACE SecHeap:: FILE "${PROJECT_BINARY_DIR}/${package_dir}/SecHeapTargets.cmake")
