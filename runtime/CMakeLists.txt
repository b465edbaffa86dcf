# The runtime: libsecheap.so and libsecheap.a.

option(SECHEAP_DEBUG "Assert the runtime's invariants" OFF)

# All below bind/, which the unit tests link too. os/syscall.cpp stands apart, so that tests can
# put their own in its place.
set(core_sources
    base/chacha.cpp base/text.cpp
    os/clock.cpp os/libc.cpp os/lock.cpp os/memory.cpp os/module.cpp os/process.cpp
    os/child.cpp os/confine.cpp os/futex.cpp os/halt.cpp os/lock_all.cpp os/mappings.cpp
    os/pause.cpp os/privileges.cpp os/resume.cpp os/sandbox.cpp os/touched.cpp
    os/code.cpp os/elf_file.cpp os/loader_list.cpp os/segments.cpp os/stack_range.cpp os/threads.cpp
    os/tool.cpp
    options/host_file.cpp options/parser.cpp options/scanner.cpp options/table.cpp
    map/freed_large.cpp map/lookup.cpp map/metadata.cpp map/objects.cpp map/page_map.cpp
    map/pieces.cpp
    report/diagnosis.cpp report/error.cpp report/faults.cpp report/form_json.cpp report/form_text.cpp
    report/json.cpp report/suppressed.cpp report/suppressions.cpp report/syslog.cpp
    report/ending.cpp report/host.cpp report/kept_file.cpp report/lapse.cpp report/open_pages.cpp
    report/place.cpp report/repeats.cpp report/steps.cpp report/turn.cpp
    report/origins.cpp report/stack.cpp report/symbolize.cpp
    report/unwind/cache.cpp report/unwind/rule.cpp report/unwind/walk.cpp
    heap/address_space.cpp heap/arena.cpp heap/arena_choice.cpp heap/canary.cpp
    heap/diagnose.cpp heap/guards.cpp
    heap/heap.cpp heap/invariants.cpp heap/isolated.cpp heap/large.cpp heap/large_cache.cpp
    heap/large_mapping.cpp heap/pack.cpp heap/reclaim.cpp heap/run.cpp heap/seed.cpp heap/slab.cpp
    heap/thread_cache.cpp heap/usage.cpp heap/wipe.cpp
    defences/allocator.cpp defences/inspect.cpp defences/mismatch.cpp
    defences/pointer_scan.cpp defences/quarantine.cpp defences/sweep.cpp defences/verdicts.cpp
    server/channel.cpp server/connection.cpp server/launch.cpp server/ledger.cpp server/process.cpp
    server/server.cpp server/service.cpp
    shadow/allocator.cpp shadow/arenas.cpp shadow/cache_copy.cpp shadow/glibc.cpp shadow/index.cpp
    shadow/entry_page.cpp shadow/shadow.cpp shadow/span.cpp
    checks/indirect.cpp checks/landing.cpp checks/readable.cpp checks/receive.cpp checks/scatter.cpp
    checks/scratch.cpp checks/stand_in.cpp checks/stream.cpp checks/string_order.cpp
    checks/substring_filter.cpp
    checks/convert.cpp checks/iconv.cpp checks/number.cpp checks/string_search.cpp
    checks/access.cpp checks/objects.cpp checks/strays.cpp checks/declared.cpp checks/print_into.cpp
    checks/print.cpp checks/print_format.cpp checks/print_quickly.cpp
    checks/scan.cpp checks/scan_format.cpp checks/scan_staging.cpp
    checks/forwarded.cpp checks/stack_room.cpp checks/verdict.cpp
    checks/addresses.cpp checks/judged.cpp checks/members.cpp checks/requests.cpp checks/sizes.cpp
    report/log.cpp # Its sealed page for a path would otherwise part the small settings.
    os/sealed.cpp) # Last, and so are these objects in each link: it ends the sealed section.
set(entry_sources
    os/syscall.cpp
    bind/attach.cpp bind/early_heap.cpp bind/fork.cpp bind/hooks.cpp bind/host.cpp bind/operators.cpp
    bind/find_libc.cpp bind/late_libraries.cpp bind/patch.cpp bind/rebind.cpp bind/side_libraries.cpp
    bind/standing.cpp bind/start.cpp bind/symbol_names.cpp
    entry/accesses.cpp entry/alloc_token.cpp entry/allocate.cpp entry/allocators.cpp entry/api.cpp
    entry/api_heaps.cpp entry/copy.cpp entry/malloc.cpp entry/malloc_derived.cpp
    entry/malloc_info.cpp entry/mlockall.cpp entry/new.cpp entry/new_catch.cpp entry/new_standard.cpp
    entry/objects.cpp entry/pools.cpp entry/sanitizer_interface.cpp entry/stats.cpp
    entry/status.cpp
    entry/calls_format.cpp entry/calls_io.cpp entry/calls_memory.cpp entry/calls_old.cpp
    entry/calls_string.cpp entry/calls_system.cpp entry/calls_aliases.cpp entry/calls_ipc.cpp
    entry/calls_library.cpp entry/calls_network.cpp entry/calls_paths.cpp entry/calls_process.cpp
    entry/calls_terminal.cpp entry/calls_threads.cpp entry/calls_time.cpp entry/calls_users.cpp
    entry/calls_forwarded.cpp entry/watched.cpp bind/own_copies.cpp)
# These differ between the two libraries.
set(binding_sources bind/linked_libc.cpp entry/passed_on.cpp)

# Marks the objects as fit for the processor's checks of branches and returns. One object without
# the marks would take those checks from the whole program.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # Atomics out of line would come from libgcc, which may lack the marks.
  set(SECHEAP_BRANCH_PROTECTION -mbranch-protection=standard -mno-outline-atomics CACHE INTERNAL "")
  set(SECHEAP_TLS_DESCRIPTORS "" CACHE INTERNAL "")
  # With -fno-plt, GCC would send even calls between the runtime's files through the GOT, which is
  # not filled yet when another library's IFUNC resolver allocates.
  set(SECHEAP_DIRECT_CALLS "" CACHE INTERNAL "")
  # This file calls libc for the runtime's own resolver, which lld has run before the PLT works.
  set_source_files_properties(os/process.cpp PROPERTIES COMPILE_OPTIONS -fno-plt)
else()
  set(SECHEAP_BRANCH_PROTECTION -fcf-protection=full CACHE INTERNAL "")
  set(SECHEAP_TLS_DESCRIPTORS -mtls-dialect=gnu2 CACHE INTERNAL "")
  set(SECHEAP_DIRECT_CALLS -fno-plt CACHE INTERNAL "")
endif()

add_library(secheap_runtime_flags INTERFACE)
target_include_directories(secheap_runtime_flags INTERFACE . include)
target_compile_definitions(secheap_runtime_flags INTERFACE $<$<BOOL:${SECHEAP_DEBUG}>:SECHEAP_DEBUG>
                           SECHEAP_VERSION="${PROJECT_VERSION}")

# Compiles TARGET as part of the runtime.
function(secheap_compile_as_runtime target)
  target_link_libraries(${target} PRIVATE secheap_runtime_flags)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON INTERPROCEDURAL_OPTIMIZATION OFF)
  # -fno-builtin keeps loops from becoming calls to functions that the runtime interposes, and its
  # callers unwind through it for exceptions and cancellation.
  target_compile_options(${target} PRIVATE
      -O2 -Wall -Wextra -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-builtin
      ${SECHEAP_DIRECT_CALLS}
      -fno-stack-protector -U_FORTIFY_SOURCE -fno-lto -fasynchronous-unwind-tables -ffunction-sections
      ${SECHEAP_BRANCH_PROTECTION} ${SECHEAP_TLS_DESCRIPTORS}
      $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns -fno-gnu-unique -Wno-attribute-alias
                               -Wno-missing-attributes>)
endfunction()
set_source_files_properties(entry/new_catch.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)

add_library(secheap_core OBJECT ${core_sources})
add_library(secheap_entry OBJECT ${entry_sources})
add_library(secheap_archive_binding OBJECT ${binding_sources})
add_library(secheap_shared SHARED ${binding_sources}
            $<TARGET_OBJECTS:secheap_entry> $<TARGET_OBJECTS:secheap_core>)
foreach(target secheap_core secheap_entry secheap_archive_binding secheap_shared)
  secheap_compile_as_runtime(${target})
endforeach()
target_compile_definitions(secheap_archive_binding PRIVATE SECHEAP_ARCHIVE)

# See bind/own_copies.cpp.
foreach(name memcpy memmove memset)
  target_link_options(secheap_shared PRIVATE LINKER:--wrap=${name})
  list(APPEND own_copies --wrap=${name})
  list(APPEND libc_copies --redefine-sym=secheap_libc_${name}=${name})
endforeach()

# The C driver links no C++ library.
set_target_properties(secheap_shared PROPERTIES OUTPUT_NAME secheap SOVERSION 0 LINKER_LANGUAGE C
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
# It needs nothing from the start files, which may lack the marks of branch protection.
target_link_options(secheap_shared PRIVATE -nostartfiles
                    LINKER:-z,defs,-z,now,-z,relro,-z,nodelete,--as-needed)

include(layout.cmake)
# gold and mold cannot add to their own layout, and gold gets a library's TLS descriptors wrong.
include(CheckLinkerFlag)
set(shared_script ${CMAKE_CURRENT_BINARY_DIR}/shared.ld)
check_linker_flag(C "LINKER:-T,${shared_script}" SECHEAP_LINKER_INSERTS)
if(SECHEAP_LINKER_INSERTS)
  target_link_options(secheap_shared PRIVATE "LINKER:-T,${shared_script}")
  set_property(TARGET secheap_shared APPEND PROPERTY LINK_DEPENDS ${shared_script})
else()
  target_link_options(secheap_shared PRIVATE -fuse-ld=bfd)
endif()

# The archive has one member, so that a reference to any part links the whole, and that member has
# no global symbol but the public ones.
set(archive_member ${CMAKE_CURRENT_BINARY_DIR}/secheap.o)
set(archive_script ${CMAKE_CURRENT_BINARY_DIR}/archive.ld)
set(archive_objects $<TARGET_OBJECTS:secheap_archive_binding> $<TARGET_OBJECTS:secheap_entry>
    $<TARGET_OBJECTS:secheap_core>)
add_custom_command(OUTPUT ${archive_member}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -T ${archive_script}
            ${own_copies} -o ${archive_member} ${archive_objects}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${libc_copies} ${archive_member}
    DEPENDS ${archive_script} secheap_core secheap_entry secheap_archive_binding ${archive_objects}
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(secheap_static STATIC ${archive_member})
set_target_properties(secheap_static PROPERTIES OUTPUT_NAME secheap LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

foreach(target secheap_shared secheap_static)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
endforeach()
install(FILES include/secheap.h DESTINATION include COMPONENT secheap_development)

list(TRANSFORM core_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY SECHEAP_CORE_SOURCES ${core_sources})
