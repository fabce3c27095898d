# Before 2022, Khronos' C++ bindings used cl::Device ahead of its definition,
# which C++20 refuses. conda-forge has that version, so the build gets a copy
# with the two in order.
find_file(OPENCL_BINDINGS CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)
block()
  file(READ ${OPENCL_BINDINGS} text)
  string(FIND "${text}" "\nusing BuildLogType" use)
  string(FIND "${text}" "\nclass Device :" definition)
  if(use LESS definition)
    string(REGEX MATCH "\nusing BuildLogType.*\n} // namespace detail\n#endif[^\n]*\n+/\\*! .stuct ImageFormat"
      early "${text}")
    string(REGEX REPLACE "/\\*! .stuct ImageFormat$" "" early "${early}")
    string(REPLACE "${early}" "\n" text "${text}")
    string(REPLACE "\nclass Platform :" "${early}\nclass Platform :" text "${text}")
    file(WRITE ${PROJECT_BINARY_DIR}/bindings/reordered.hpp "${text}")
    configure_file(${PROJECT_BINARY_DIR}/bindings/reordered.hpp
      ${PROJECT_BINARY_DIR}/bindings/CL/opencl.hpp COPYONLY)
    include_directories(BEFORE ${PROJECT_BINARY_DIR}/bindings)
  endif()
endblock()
