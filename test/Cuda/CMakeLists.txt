add_executable(accc-nvrtc Inputs/BuildKernels.cpp)
target_link_libraries(accc-nvrtc PRIVATE accc-runtime-objects)
set_target_properties(accc-nvrtc PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
