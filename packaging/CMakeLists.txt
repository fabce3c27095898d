# What an installed accc has beside its programs and libraries, and the .deb.
include(CMakePackageConfigHelpers)

# The driver hands this package to CMake, also from the build tree.
set(openacc ${PROJECT_BINARY_DIR}/lib/cmake/OpenACC)
configure_file(OpenACCConfig.cmake ${openacc}/OpenACCConfig.cmake COPYONLY)
write_basic_package_version_file(${openacc}/OpenACCConfigVersion.cmake
  VERSION 3.4 COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${openacc} DESTINATION lib/cmake)

write_basic_package_version_file(acccConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(EXPORT acccTargets NAMESPACE accc:: DESTINATION lib/cmake/accc)
install(FILES acccConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/acccConfigVersion.cmake
  DESTINATION lib/cmake/accc)

configure_file(accc.pc.in accc.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/accc.pc DESTINATION lib/pkgconfig)

function(add_man_page name target)
  set(page ${CMAKE_CURRENT_BINARY_DIR}/${name}.1)
  add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${target}> -DPAGE=${page}
            -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/${name}.1.in
            -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake
    DEPENDS ${target} ${name}.1.in ManPage.cmake VERBATIM)
  add_custom_target(${name}-man ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION share/man/man1)
endfunction()
add_man_page(accc accc-driver)
add_man_page(accc-info accc-info)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/accc.1 DESTINATION share/man/man1
  RENAME accc++.1)

install(DIRECTORY ../docs ../examples DESTINATION share/doc/accc)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/accc)
install(FILES ../LICENSE DESTINATION share/doc/accc RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The accc project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenACC compiler for C and C++, for GPUs and multicore CPUs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "accc turns loops under `#pragma acc` into kernels for any OpenCL device.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang is run as the host compiler, which no list of libraries shows.
# dpkg-shlibdeps misses libLLVM where it is found through a link.
# The runtime opens the OpenCL loader by its name.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}, ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "pocl-opencl-icd | opencl-icd, libomp-${LLVM_VERSION_MAJOR}-dev")
include(CPack)
