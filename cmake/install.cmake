# What `cmake --install` and the packages hold. No destination is absolute, so that the tarball works from any folder.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(staged ${PROJECT_BINARY_DIR}/staged)
file(MAKE_DIRECTORY ${staged})

# The program writes its own man page, from the definitions of its flags.
add_custom_command(TARGET podfit POST_BUILD
                   COMMAND $<TARGET_FILE:podfit> __manual > ${staged}/podfit.1
                   COMMAND gzip -9 --no-name --force ${staged}/podfit.1
                   BYPRODUCTS ${staged}/podfit.1.gz)
install(TARGETS podfit)
install(FILES ${staged}/podfit.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# kubectl finds a plugin and its completion by these names, and the program knows which one it was started by.
foreach(name kubectl-podfit kubectl_complete-podfit)
  file(CREATE_LINK podfit ${staged}/${name} SYMBOLIC)
  file(CREATE_LINK podfit.1.gz ${staged}/${name}.1.gz SYMBOLIC)
  install(FILES ${staged}/${name} TYPE BIN)
  install(FILES ${staged}/${name}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()

install(FILES packaging/completion/podfit.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME podfit)
install(FILES packaging/completion/podfit.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Under /usr, Debian's zsh looks in a folder of its own. The prefix is known only when installing.
install(CODE [[
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr/?$" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()]])
install(FILES packaging/completion/_podfit DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder}")

# They keep their places, so that the links between them work.
install(FILES CONTRIBUTING.md LICENSE README.md packaging/copyright TYPE DOC)
install(DIRECTORY deploy docs examples schemas TYPE DOC)
