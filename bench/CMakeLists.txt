find_package(benchmark REQUIRED)

add_executable(secheap_measure measure.c)
target_link_options(secheap_measure PRIVATE -static)
add_executable(secheap_trivial trivial.c)

add_executable(secheap_microbench micro/malloc_free.cpp micro/patterns.cpp micro/range.cpp)
target_link_libraries(secheap_microbench PRIVATE secheap_shared benchmark::benchmark_main)

add_executable(secheap_callbench micro/calls.cpp)
target_compile_options(secheap_callbench PRIVATE -fno-builtin)
target_link_libraries(secheap_callbench PRIVATE benchmark::benchmark_main)

find_package(Threads REQUIRED)
foreach(check soak scaling sweeps)
  add_executable(secheap_${check} load/${check}.cpp)
  target_link_libraries(secheap_${check} PRIVATE secheap_shared Threads::Threads)
endforeach()
