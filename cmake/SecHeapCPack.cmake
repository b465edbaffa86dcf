# The packages that cpack makes: a tarball of the whole prefix, and a .deb and an RPM of each
# component.

set(CPACK_PACKAGE_NAME secheap)
set(CPACK_PACKAGE_CONTACT "SecHeap maintainers" CACHE STRING "The Maintainer of the packages")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
# Reports unwind by .eh_frame, which stays.
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/cpack/AddDocuments.cmake"
                            "${CMAKE_CURRENT_LIST_DIR}/cpack/FitToSystem.cmake")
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

# These tools work out which libraries a package needs, but only for this machine's programs.
set(CPACK_GENERATOR TGZ)
find_program(shlibdeps dpkg-shlibdeps NO_CACHE)
if(shlibdeps AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
find_program(rpmbuild rpmbuild NO_CACHE)
if(rpmbuild AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR RPM)
endif()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE gzip)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_RPM_COMPONENT_INSTALL ON)
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_COMPRESSION_TYPE gzip)
set(CPACK_RPM_PACKAGE_LICENSE "Apache-2.0 WITH LLVM-exception")
set(CPACK_PACKAGE_RELOCATABLE OFF)
# The plugins are no libraries for others, and the links by build ID belong to debug packages.
set(CPACK_RPM_SPEC_MORE_DEFINE "%define _build_id_links none
%define __provides_exclude ^SecHeap
%define __requires_exclude ^SecHeap")
# Folders that the system, gdb and the build tools own.
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION
    /usr/libexec /usr/lib/cmake /usr/lib64/pkgconfig
    /usr/share/man /usr/share/man/man1 /usr/share/man/man3 /usr/share/man/man7
    /usr/share/gdb /usr/share/gdb/python /usr/share/gdb/python/gdb /usr/share/gdb/python/gdb/command)

set(CPACK_COMPONENTS_ALL secheap_runtime secheap_development)
set(version ${PROJECT_VERSION})
set(scripts "${PROJECT_BINARY_DIR}/cpack")

# secheap_describe(DEBIAN|RPM COMPONENT [FIELD VALUE]...)
function(secheap_describe format component)
  while(ARGN)
    list(POP_FRONT ARGN field value)
    set(CPACK_${format}_${component}_PACKAGE_${field} "${value}" PARENT_SCOPE)
  endwhile()
endfunction()

set(CPACK_COMPONENT_SECHEAP_RUNTIME_DESCRIPTION
    "The runtime: a hardened malloc and checked libc calls, to preload or link.")
secheap_describe(DEBIAN SECHEAP_RUNTIME NAME libsecheap0 SECTION libs)
secheap_describe(RPM SECHEAP_RUNTIME NAME libsecheap)
file(CONFIGURE OUTPUT "${scripts}/shlibs" CONTENT "libsecheap 0 libsecheap0 (>= ${version})\n")
file(CONFIGURE OUTPUT "${scripts}/triggers" CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_SECHEAP_RUNTIME_PACKAGE_CONTROL_EXTRA "${scripts}/triggers" "${scripts}/shlibs")
file(CONFIGURE OUTPUT "${scripts}/ldconfig" CONTENT "/sbin/ldconfig\n")
set(CPACK_RPM_SECHEAP_RUNTIME_POST_INSTALL_SCRIPT_FILE "${scripts}/ldconfig")
set(CPACK_RPM_SECHEAP_RUNTIME_POST_UNINSTALL_SCRIPT_FILE "${scripts}/ldconfig")

set(CPACK_COMPONENT_SECHEAP_DEVELOPMENT_DESCRIPTION
    "The header, the static runtime, and the files for CMake and pkg-config.")
secheap_describe(DEBIAN SECHEAP_DEVELOPMENT NAME libsecheap-dev SECTION libdevel
                 DEPENDS "libsecheap0 (= ${version}), libc6-dev | libc-dev")
secheap_describe(RPM SECHEAP_DEVELOPMENT NAME libsecheap-devel
                 REQUIRES "libsecheap = ${version}, glibc-devel")

if(TARGET secheap_command)
  list(APPEND CPACK_COMPONENTS_ALL secheap_command)
  set(CPACK_COMPONENT_SECHEAP_COMMAND_DESCRIPTION
      "The secheap command: runs and checks programs, and groups their reports.")
  secheap_describe(DEBIAN SECHEAP_COMMAND NAME secheap SECTION utils DEPENDS "libsecheap0 (= ${version})")
  secheap_describe(RPM SECHEAP_COMMAND NAME secheap REQUIRES "libsecheap = ${version}")
endif()

if(SECHEAP_BUILD_COMPILER)
  set(major ${SECHEAP_LLVM_MAJOR})
  list(APPEND CPACK_COMPONENTS_ALL secheap_compiler)
  set(CPACK_COMPONENT_SECHEAP_COMPILER_DESCRIPTION
      "The plugins for clang ${major}, and secheap-cc with its -fsanitize=secheap.")
  # No package holds a clang that was put elsewhere. llvm-N has the archiver for LTO.
  set(depends "libsecheap-dev (= ${version})")
  if(SECHEAP_LLVM_BIN_DIR STREQUAL "/usr/lib/llvm-${major}/bin")
    string(APPEND depends ", clang-${major}, llvm-${major}")
  endif()
  secheap_describe(DEBIAN SECHEAP_COMPILER NAME secheap-clang-${major} SECTION devel
                   DEPENDS "${depends}" PROVIDES secheap-clang)
  secheap_describe(RPM SECHEAP_COMPILER NAME secheap-clang-${major}
                   REQUIRES "libsecheap-devel = ${version}, ${SECHEAP_LLVM_BIN_DIR}/clang"
                   REQUIRES_POST /usr/sbin/update-alternatives
                   REQUIRES_PREUN /usr/sbin/update-alternatives PROVIDES secheap-clang)

  # FitToSystem.cmake writes the scripts that stand for these links.
  get_property(CPACK_SECHEAP_DEFAULT_LINKS GLOBAL PROPERTY SECHEAP_DEFAULT_LINKS)
  set(CPACK_SECHEAP_CLANG ${major})
  set(CPACK_SECHEAP_SCRIPTS "${scripts}")
  set(CPACK_DEBIAN_SECHEAP_COMPILER_PACKAGE_CONTROL_EXTRA "${scripts}/postinst" "${scripts}/prerm")
  set(CPACK_RPM_SECHEAP_COMPILER_POST_INSTALL_SCRIPT_FILE "${scripts}/post")
  set(CPACK_RPM_SECHEAP_COMPILER_PRE_UNINSTALL_SCRIPT_FILE "${scripts}/preun")
endif()

include(CPack)
