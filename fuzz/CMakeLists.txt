# The targets report no coverage, so that only the parsers guide the search.
file(GLOB target_sources CONFIGURE_DEPENDS *.cpp)
podfit_units(target_sources)
add_library(podfit_fuzz_targets OBJECT ${target_sources})
target_include_directories(podfit_fuzz_targets PRIVATE . ../tests PUBLIC ../src)
target_link_libraries(podfit_fuzz_targets PUBLIC fmt::fmt tl::expected)

# Only the parsers and what they call. With no api/login.cpp and no api/transport.cpp, a kubeconfig can start nothing.
set(parsers
    base/*.cpp document/*.cpp model/labels.cpp
    usage/load_test.cpp usage/merging.cpp usage/metrics.cpp
    source/gzip.cpp source/input_file.cpp source/settings_file.cpp
    source/api/kubeconfig.cpp source/api/kubeconfig_file.cpp source/api/url.cpp
    source/kustomize/patches.cpp source/prometheus/answer.cpp
    source/usage/cells.cpp source/usage/formats.cpp source/usage/load_test_file.cpp source/usage/nvidia_smi.cpp
    source/usage/plain_csv.cpp source/usage/saved_answers.cpp source/usage/table.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/)
file(GLOB parser_sources CONFIGURE_DEPENDS ${parsers})
podfit_units(parser_sources)
add_executable(podfit_fuzz ${parser_sources})
target_compile_options(podfit_fuzz PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(podfit_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(podfit_fuzz PRIVATE podfit_fuzz_targets CURL::libcurl OpenSSL::Crypto PkgConfig::yaml
                      simdjson::simdjson Threads::Threads ZLIB::ZLIB)
