cmake_minimum_required(VERSION 3.25)
project(podfit VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# Scores must round as kube-scheduler's do, so no multiply and add may be fused.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
# GCC 12 reports overlaps that cannot happen in optimised string concatenation (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# It takes a source file that a unit includes for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# Relocating the sanitizers' tables would take longer than most tests do.
add_link_options($<$<CONFIG:Debug>:-no-pie>)

include(cmake/html_page.cmake)
include(cmake/time_zones.cmake)
include(cmake/units.cmake)
file(CONFIGURE OUTPUT generated/version.inc CONTENT "\"${PROJECT_VERSION}\"\n")

option(PODFIT_FUZZ "Build the fuzz targets and nothing else; the preset fuzz has the flags" OFF)
if(PODFIT_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "src/cli/main\\.cpp$")
podfit_units(sources)
add_library(podfit_core STATIC ${sources})
target_include_directories(podfit_core PUBLIC src PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(podfit_core PUBLIC fmt::fmt simdjson::simdjson Threads::Threads tl::expected
                      PRIVATE CLI11::CLI11 CURL::libcurl OpenSSL::Crypto PkgConfig::yaml PkgConfig::utf8proc ZLIB::ZLIB)

add_executable(podfit src/cli/main.cpp)
target_link_libraries(podfit PRIVATE podfit_core)
# Trees are many small allocations, and this allocator is much quicker at them. Sanitizers bring their own.
find_library(MIMALLOC mimalloc)
if(MIMALLOC AND CMAKE_BUILD_TYPE STREQUAL "Release")
  target_link_libraries(podfit PRIVATE -Wl,--push-state,--no-as-needed ${MIMALLOC} -Wl,--pop-state)
endif()

include(cmake/install.cmake)
include(cmake/package.cmake)

option(PODFIT_TESTS "Configure the tests, if their libraries are installed" ON)
if(PODFIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
