find_package(GTest CONFIG QUIET)
find_package(rapidcheck CONFIG QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  message(STATUS "GoogleTest or RapidCheck is missing, so podfit_tests cannot be built")
  return()
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "tests/nvml/[^/]+$")
podfit_units(test_sources)
add_executable(podfit_tests ${test_sources})
target_include_directories(podfit_tests PRIVATE .)
target_compile_options(podfit_tests PRIVATE -O0)
target_link_libraries(podfit_tests PRIVATE podfit_core GTest::gmock GTest::gtest_main rapidcheck)
add_test(NAME unit COMMAND podfit_tests)

add_subdirectory(nvml)
add_dependencies(podfit_tests nvml_current nvml_old)

set(PODFIT_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python 3.11 with PyYAML")
set(program_tests "")
foreach(threads 1 2)
  add_test(NAME recorded-cases-${threads}-threads
           COMMAND ${CMAKE_COMMAND} -E env PODFIT_THREADS=${threads} ${PODFIT_PYTHON}
                   ${PROJECT_SOURCE_DIR}/referee/compare.py $<TARGET_FILE:podfit> ${CMAKE_CURRENT_SOURCE_DIR}/cases)
  list(APPEND program_tests recorded-cases-${threads}-threads)
endforeach()
# One test for each file, so that they run side by side.
file(GLOB command_files CONFIGURE_DEPENDS commands/test_*.py)
foreach(file ${command_files})
  cmake_path(GET file STEM module)
  add_test(NAME ${module} COMMAND ${PODFIT_PYTHON} -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/commands)
  list(APPEND program_tests ${module})
endforeach()
set_tests_properties(${program_tests} PROPERTIES ENVIRONMENT "PODFIT=$<TARGET_FILE:podfit>;PYTHONDONTWRITEBYTECODE=1")
