# The plugin links to no LLVM library: it uses the one in the process that loads it, and a second
# copy would register every command-line option twice.
add_library(SecHeapPass SHARED
  AccessGroups.cpp
  Accesses.cpp
  BitFields.cpp
  BuildNote.cpp
  CallTable.cpp
  CheckAccesses.cpp
  CheckHelpers.cpp
  Classify.cpp
  Exposure.cpp
  Fields.cpp
  Fortify.cpp
  GlobalObjects.cpp
  GroupTable.cpp
  Handover.cpp
  IgnoreList.cpp
  InlineLookup.cpp
  InstrumentCalls.cpp
  Level.cpp
  LoopRanges.cpp
  Objects.cpp
  OptOut.cpp
  Origins.cpp
  Parameters.cpp
  PassedPointers.cpp
  Plugin.cpp
  Prove.cpp
  ProvenIndices.cpp
  Rewrite.cpp
  SecHeapPass.cpp
  Sites.cpp
  StackObjects.cpp
  Tokens.cpp
  Variadic.cpp
  VectorAccesses.cpp
  VersionCheck.cpp)

separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(SecHeapPass PUBLIC ${llvm_definitions} -fno-exceptions
                       $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_compile_definitions(SecHeapPass PRIVATE SECHEAP_VERSION="${PROJECT_VERSION}")
target_include_directories(SecHeapPass PUBLIC . ${PROJECT_SOURCE_DIR}/runtime/include)
target_include_directories(SecHeapPass SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
# Under another LLVM, eager binding would fail on a missing symbol before VersionCheck.cpp can run.
target_link_options(SecHeapPass PUBLIC LINKER:-z,lazy)
set_target_properties(SecHeapPass PROPERTIES
  PREFIX ""
  VISIBILITY_INLINES_HIDDEN ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${SECHEAP_PLUGIN_DIR})

install(TARGETS SecHeapPass LIBRARY DESTINATION ${SECHEAP_PLUGIN_DIR} COMPONENT secheap_compiler)
