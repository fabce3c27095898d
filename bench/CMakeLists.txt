# bench/run builds these targets. Peers with needs of their own are modules,
# which the program loads if they are there.
set(ACCC_BENCH_MARCH native CACHE STRING "The -march of the benchmark's host loops")
set(host_compiler g++ -O3 -march=${ACCC_BENCH_MARCH})
set(lib ${PROJECT_BINARY_DIR}/lib)

function(add_foreign output source)
  cmake_parse_arguments(ARG "" "TARGET" "COMMAND;DEPENDS" ${ARGN})
  add_custom_command(OUTPUT ${output}
    COMMAND ${ARG_COMMAND} -std=c++20 ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output}
    DEPENDS ${source} Data.h ${ARG_DEPENDS})
  if(ARG_TARGET)
    add_custom_target(${ARG_TARGET} DEPENDS ${output})
  endif()
endfunction()

add_foreign(accc.o loops/loops.cpp DEPENDS accc-driver
  COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/accc++ -O2 --acc-require-offload
          -c -fPIC -DLOOPS=loopsByAccc)
add_foreign(host.o loops/loops.cpp
  COMMAND ${host_compiler} -c -fPIC -DLOOPS=loopsByHost)
add_foreign(${lib}/libbench-openmp.so loops/loops.cpp TARGET bench-openmp
  COMMAND ${host_compiler} -fopenmp -shared -fPIC -DLOOPS=loopsByOpenMP)
add_foreign(${lib}/libbench-gcc.so loops/gcc.cpp TARGET bench-gcc DEPENDS Peers.h
  COMMAND g++ -O3 -fopenacc -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_80
          -fno-math-errno -fcf-protection=none -fno-stack-protector -shared -fPIC)
add_foreign(${lib}/libbench-nvidia.so Nvidia.cu TARGET bench-nvidia DEPENDS Peers.h
  COMMAND nvcc -O2 -arch=native -shared -Xcompiler -fPIC -lcublas -lcusparse)

add_executable(bench EXCLUDE_FROM_ALL Cases.cpp Checks.cpp HandWritten.cpp
  Main.cpp Peers.cpp Plot.cpp Table.cpp accc.o host.o)
add_dependencies(bench bench-openmp)
target_compile_options(bench PRIVATE -O2)
target_compile_definitions(bench PRIVATE CL_HPP_ENABLE_EXCEPTIONS
  CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_link_libraries(bench PRIVATE accc-runtime accc-heap OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
