# What `cmake --install` and `cpack` deliver. The tools carry their library inside them, so the
# installed tree may be moved anywhere.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(headers INTERFACE)
install(TARGETS secc ceal headers EXPORT secc-targets
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS secc-jit DESTINATION lib/secc)
if(TARGET secc-mpi)
  # Its own component, so that the Debian package does not need MPI.
  install(TARGETS secc-mpi COMPONENT mpi EXCLUDE_FROM_ALL)
endif()
if(SKBUILD)
  # All that a Python wheel takes from the build: the programs, and every library but glibc's.
  install(TARGETS secc ceal RUNTIME_DEPENDENCY_SET libraries
          DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python)
  install(TARGETS secc-jit RUNTIME_DEPENDENCY_SET libraries
          DESTINATION "${SKBUILD_DATA_DIR}/lib/secc" COMPONENT python)
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION "${SKBUILD_DATA_DIR}/lib/secc"
          COMPONENT python PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|pthread|rt)\\.so")
endif()
install(FILES stdlib/include/secure.h TYPE INCLUDE)
install(DIRECTORY stdlib/include/secure TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(man_folder "${PROJECT_BINARY_DIR}/man1")
foreach(tool IN ITEMS secc ceal)
  add_custom_command(OUTPUT "${man_folder}/${tool}.1"
                     COMMAND "${CMAKE_COMMAND}" -D "TOOL=$<TARGET_FILE:${tool}>"
                             -D "VERSION=${PROJECT_VERSION}" -D "PAGE=${man_folder}/${tool}.1"
                             -P "${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake"
                     DEPENDS ${tool} "${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake" VERBATIM)
endforeach()
add_custom_target(man_pages ALL DEPENDS "${man_folder}/secc.1" "${man_folder}/ceal.1")
install(DIRECTORY "${man_folder}" TYPE MAN)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/secc")
write_basic_package_version_file(secc-config-version.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(EXPORT secc-targets NAMESPACE secc:: DESTINATION "${package_folder}")
install(FILES cmake/secc-config.cmake "${PROJECT_BINARY_DIR}/secc-config-version.cmake"
        DESTINATION "${package_folder}")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The secc project <secc@secc.invalid>")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/CompressManPages.cmake")
set(CPACK_PACKAGE_DESCRIPTION "Compiles C with private variables into programs that compute on
Paillier-encrypted data, and runs them. Includes ceal, an assembler and
emulator for existing Cryptoleq programs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
