# The packages that cpack makes: a tarball of the whole prefix, and a .deb of each component.

set(CPACK_PACKAGE_NAME secheap)
set(CPACK_PACKAGE_CONTACT "SecHeap maintainers" CACHE STRING "The Maintainer of the .deb packages")
# Reports unwind by .eh_frame, which stays.
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/deb/AddDocuments.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build" "^${PROJECT_BINARY_DIR}/")

set(flavour runtime)
if(SECHEAP_BUILD_COMPILER)
  set(flavour clang${SECHEAP_LLVM_MAJOR})
endif()
set(CPACK_PACKAGE_FILE_NAME secheap-${PROJECT_VERSION}-${flavour}-linux-${CMAKE_SYSTEM_PROCESSOR})

# dpkg-shlibdeps works out which libc a package needs, but only for this machine's programs.
set(CPACK_GENERATOR TGZ)
find_program(shlibdeps dpkg-shlibdeps NO_CACHE)
if(shlibdeps AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE gzip)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# secheap_add_deb(COMPONENT DESCRIPTION [FIELD VALUE]...)
function(secheap_add_deb component description)
  string(TOUPPER CPACK_DEBIAN_${component} variable)
  set(${variable}_DESCRIPTION "${description}" PARENT_SCOPE)
  while(ARGN)
    list(POP_FRONT ARGN field value)
    set(${variable}_PACKAGE_${field} "${value}" PARENT_SCOPE)
  endwhile()
  set(CPACK_COMPONENTS_ALL ${CPACK_COMPONENTS_ALL} ${component} PARENT_SCOPE)
endfunction()

set(same_version "(= ${PROJECT_VERSION})")

secheap_add_deb(secheap_runtime
  "The runtime: a hardened malloc and checked libc calls, to preload or link."
  NAME libsecheap0 SECTION libs)
file(CONFIGURE OUTPUT deb/shlibs CONTENT "libsecheap 0 libsecheap0 (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_SECHEAP_RUNTIME_PACKAGE_CONTROL_EXTRA
    "${CMAKE_CURRENT_LIST_DIR}/deb/triggers" "${PROJECT_BINARY_DIR}/deb/shlibs")

secheap_add_deb(secheap_development
  "The header, the static runtime, and the files for CMake and pkg-config."
  NAME libsecheap-dev SECTION libdevel DEPENDS "libsecheap0 ${same_version}, libc6-dev | libc-dev")

if(TARGET secheap_command)
  secheap_add_deb(secheap_command
    "The secheap command: runs and checks programs, and groups their reports."
    NAME secheap SECTION utils DEPENDS "libsecheap0 ${same_version}")
endif()

if(SECHEAP_BUILD_COMPILER)
  set(major ${SECHEAP_LLVM_MAJOR})
  # Every clang's package has the same paths, so installing one removes the other. llvm-N holds the
  # archiver for LTO.
  secheap_add_deb(secheap_compiler
    "The plugins for clang ${major}, and secheap-cc with its -fsanitize=secheap."
    NAME secheap-clang-${major} SECTION devel
    DEPENDS "libsecheap-dev ${same_version}, clang-${major}, llvm-${major}"
    PROVIDES secheap-clang CONFLICTS secheap-clang REPLACES secheap-clang)
endif()

include(CPack)
