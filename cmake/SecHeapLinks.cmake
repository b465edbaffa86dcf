# Every file of the compiler part has clang's version in its path, so that several can share a
# prefix. The names without a version are links to those of one clang, the default.

# Makes the symbolic link PATH in the build tree, and under the prefix when installing.
function(secheap_add_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  file(CREATE_LINK "${target}" "${PROJECT_BINARY_DIR}/${path}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION ${folder} COMPONENT secheap_compiler)
endfunction()

# The same for a name without a version. A .deb or an RPM leaves these to update-alternatives.
function(secheap_add_default path target)
  secheap_add_link(${path} ${target})
  set_property(GLOBAL APPEND PROPERTY SECHEAP_DEFAULT_LINKS ${path})
endfunction()
