cmake_minimum_required(VERSION 3.20)
project(SecHeap VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Heap hardening for C and C++ that can stay on in production")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_subdirectory(runtime)
