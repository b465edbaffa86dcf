# CC=clang-22 cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(Greet C)

find_package(SecHeap 0.1 REQUIRED COMPONENTS Instrument)

add_executable(greet greet.c)
target_link_libraries(greet PRIVATE SecHeap::Instrument)
