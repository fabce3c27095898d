file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(accc-driver ${sources})
set_target_properties(accc-driver PROPERTIES
  OUTPUT_NAME accc EXPORT_NAME accc INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(accc-driver PRIVATE
  accc-Frontend accc-Normalize accc-Schedule accc-CodeGen accc-Rewrite accc-Report)
target_compile_definitions(accc-driver PRIVATE
  ACCC_VERSION="${PROJECT_VERSION}" ACCC_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")

# The program's name chooses the language, as with clang and clang++.
set(cxx_driver ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/accc++)
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK accc ${cxx_driver} SYMBOLIC)

install(TARGETS accc-driver EXPORT acccTargets)
install(FILES ${cxx_driver} TYPE BIN)

# For makefiles that go by the name. A folder of their own keeps them from hiding
# NVIDIA's compilers.
set(stand_ins ${PROJECT_BINARY_DIR}/lib/accc/bin)
file(MAKE_DIRECTORY ${stand_ins})
foreach(name nvc nvc++ pgcc pgc++ pgCC)
  file(CREATE_LINK ../../../bin/accc ${stand_ins}/${name} SYMBOLIC)
  install(FILES ${stand_ins}/${name} DESTINATION lib/accc/bin)
endforeach()
