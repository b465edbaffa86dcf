# What a program's link takes beside the runtime, whichever compiler runs it.
configure_file(exports.list ${PROJECT_BINARY_DIR}/lib/secheap/exports.list COPYONLY)
install(FILES exports.list DESTINATION lib/secheap COMPONENT secheap_development)

add_library(secheap_recover STATIC Recover.c)
set_target_properties(secheap_recover PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET default INTERPROCEDURAL_OPTIMIZATION OFF
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/secheap)
target_compile_options(secheap_recover PRIVATE ${SECHEAP_BRANCH_PROTECTION})
install(TARGETS secheap_recover DESTINATION lib/secheap COMPONENT secheap_development)
