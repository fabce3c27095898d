file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /Heap/[^/]*$)

# The runtime's insides, which accc-info uses too.
add_library(accc-runtime-objects OBJECT ${sources})
target_include_directories(accc-runtime-objects PUBLIC . include)
target_include_directories(accc-runtime-objects SYSTEM PRIVATE
  ${OpenCL_INCLUDE_DIRS})
# NVRTC gets this header from the runtime itself.
file(READ include/accc_cuda.h cuda_header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/accc_cuda.h)
file(CONFIGURE OUTPUT CudaHeader.inc CONTENT "R\"header(@cuda_header@)header\"" @ONLY)
target_include_directories(accc-runtime-objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# It is part of users' programs, so it is optimized in every kind of build.
target_compile_options(accc-runtime-objects PRIVATE
  -O2 -fno-semantic-interposition)
target_precompile_headers(accc-runtime-objects PRIVATE
  <algorithm> <deque> <future> <map> <sstream> <unordered_map>)
target_link_libraries(accc-runtime-objects PUBLIC
  Threads::Threads ${CMAKE_DL_LIBS})

add_library(accc-runtime SHARED)
target_link_libraries(accc-runtime PRIVATE accc-runtime-objects)
target_include_directories(accc-runtime INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# nodelete: exit handlers and drivers' threads outlive a plugin's dlclose.
# -Bsymbolic: libgomp, if it is loaded, has the same names.
target_link_options(accc-runtime PRIVATE
  LINKER:--version-script=${exports} LINKER:-z,nodelete
  LINKER:-Bsymbolic)
set_target_properties(accc-runtime PROPERTIES
  OUTPUT_NAME accc
  EXPORT_NAME runtime
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${exports})

# Linked into programs, and not into libraries: it takes the place of malloc.
add_library(accc-heap SHARED Heap/HeapBlocks.cpp)
target_include_directories(accc-heap PRIVATE . include)
target_compile_options(accc-heap PRIVATE
  -O2 -fno-builtin -fno-plt -fvisibility-inlines-hidden)
# No library is to save an address, or to make a call, before the guard starts.
target_link_options(accc-heap PRIVATE LINKER:-z,initfirst)
set_target_properties(accc-heap PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(accc-runtime accc-heap)

# For -static-libaccc: one object, so that a program has all of the runtime or
# none, and with only its C functions left global.
set(archive ${PROJECT_BINARY_DIR}/lib/libaccc.a)
add_custom_command(OUTPUT ${archive}
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o accc.o
          $<FILTER:$<TARGET_OBJECTS:accc-runtime-objects>,INCLUDE,[.]o$>
  COMMAND ${CMAKE_OBJCOPY} --wildcard -G acc_* -G accc_* accc.o
  COMMAND ${CMAKE_AR} rcs ${archive} accc.o
  DEPENDS accc-runtime-objects $<TARGET_OBJECTS:accc-runtime-objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(accc-runtime-archive ALL DEPENDS ${archive})

install(TARGETS accc-runtime EXPORT acccTargets
  INCLUDES DESTINATION ${ACCC_HEADER_FOLDER})
install(TARGETS accc-heap)
install(FILES ${archive} TYPE LIB)
install(DIRECTORY include/ DESTINATION ${ACCC_HEADER_FOLDER})

file(GLOB headers CONFIGURE_DEPENDS include/*.h)
foreach(header ${headers})
  cmake_path(GET header FILENAME name)
  configure_file(${header} ${PROJECT_BINARY_DIR}/include/${name} COPYONLY)
endforeach()
configure_file(include/stdpar/execution ${PROJECT_BINARY_DIR}/include/stdpar/execution COPYONLY)
