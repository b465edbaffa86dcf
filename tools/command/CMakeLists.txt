# The secheap command. It parses options with the runtime's own code, so the two cannot disagree.
set(runtime ${PROJECT_SOURCE_DIR}/runtime)
add_executable(secheap_command
  Census.cpp Check.cpp DynamicTable.cpp Elf.cpp ElfReader.cpp Files.cpp Flags.cpp Inspection.cpp
  LiveRuntime.cpp Logs.cpp Main.cpp Memory.cpp Metrics.cpp Options.cpp Places.cpp Prefix.cpp
  Probes.cpp Process.cpp Report.cpp Run.cpp Sample.cpp Selftest.cpp Settings.cpp Stats.cpp
  Strings.cpp Suppress.cpp Symbols.cpp Terminal.cpp
  ${runtime}/base/text.cpp ${runtime}/options/parser.cpp ${runtime}/options/scanner.cpp
  ${runtime}/options/table.cpp ${runtime}/options/host_file.cpp ${runtime}/os/syscall.cpp
  ${runtime}/report/place.cpp ${runtime}/report/suppressions.cpp)
target_include_directories(secheap_command PRIVATE ${runtime} ${runtime}/include)
target_include_directories(secheap_command SYSTEM PRIVATE ${SECHEAP_LIBELF_INCLUDE_DIR})
target_link_libraries(secheap_command PRIVATE
  CLI11::CLI11 nlohmann_json::nlohmann_json ${SECHEAP_LIBELF_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(secheap_command PRIVATE SECHEAP_VERSION="${PROJECT_VERSION}")
target_compile_options(secheap_command PRIVATE -Wall -Wextra)
# The mistakes must reach libc as they are written.
set_source_files_properties(Probes.cpp PROPERTIES
  COMPILE_OPTIONS "-O0;-fno-builtin;-U_FORTIFY_SOURCE;-fno-stack-protector")
# None of its time is spent here, and optimizing these headers would double the time to build it.
set_source_files_properties(Check.cpp Flags.cpp Main.cpp Metrics.cpp Options.cpp Selftest.cpp Stats.cpp
  PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
set_target_properties(secheap_command PROPERTIES OUTPUT_NAME secheap)
add_dependencies(secheap_command secheap_shared)
install(TARGETS secheap_command RUNTIME DESTINATION bin COMPONENT secheap_command)
