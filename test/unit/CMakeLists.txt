# These tests reach the heap through its internal API. Their own malloc stays glibc's.
find_package(GTest REQUIRED)

set(runtime ${PROJECT_SOURCE_DIR}/runtime)
add_library(secheap_unit_runtime OBJECT ${runtime}/os/libc.cpp ${runtime}/os/syscall.cpp)
secheap_compile_as_runtime(secheap_unit_runtime)

add_executable(secheap_unit_tests
    block_test.cpp chacha_test.cpp geometry_test.cpp lookup_test.cpp options_test.cpp
    $<TARGET_OBJECTS:secheap_core> $<TARGET_OBJECTS:secheap_unit_runtime>)
target_link_libraries(secheap_unit_tests PRIVATE secheap_runtime_flags GTest::gtest_main)
add_test(NAME secheap_unit_tests COMMAND secheap_unit_tests)
