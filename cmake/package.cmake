# A .deb and a tarball. Both need the shared libraries of the system that built them, so the tarball's name says which.
cmake_host_system_information(RESULT distribution QUERY DISTRIB_ID)
cmake_host_system_information(RESULT distribution_version QUERY DISTRIB_VERSION_ID)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME podfit-${PROJECT_VERSION}-${distribution}${distribution_version}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_VENDOR "The podfit project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "predict what Kubernetes will do with a change")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER ${CPACK_PACKAGE_VENDOR})
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "podfit reads manifests and a snapshot of a cluster. It tells what the pods will
really ask for, whether they run, why not, and which edit makes them run. It
never changes a cluster. It is also a plugin for kubectl.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# git is for --base and --changed-since. Overlays need kustomize or kubectl, and charts need helm.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, helm, kubectl | kubernetes-client, kustomize")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# A source archive would take in the build folders; git archive makes a better one.
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
