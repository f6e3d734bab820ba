# Like a driver, it is built without podfit's own flags.
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
set(CMAKE_CXX_FLAGS_${configuration} "")

# Tests put one of the two folders on LD_LIBRARY_PATH.
foreach(driver current old)
  add_library(nvml_${driver} MODULE stand_in.cpp)
  set_target_properties(nvml_${driver} PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1 LINK_OPTIONS ""
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${driver})
endforeach()
target_compile_definitions(nvml_old PRIVATE OLD_DRIVER)
