# `ninja bench` builds bin/bench. One source gives the loops three times over.
set(loops ${CMAKE_CURRENT_SOURCE_DIR}/loops/loops.cpp)
set(ACCC_BENCH_MARCH native CACHE STRING "The -march of the benchmark's host loops")
set(host_compiler g++ -O3 -march=${ACCC_BENCH_MARCH})

function(add_loops table)
  cmake_parse_arguments(ARG "" "" "COMPILER;DEPENDS" ${ARGN})
  add_custom_command(OUTPUT ${table}.o
    COMMAND ${ARG_COMPILER} -std=c++20 -fPIC -DCASES=${table} -c ${loops} -o ${table}.o
    DEPENDS ${loops} Cases.h ${ARG_DEPENDS})
endfunction()
add_loops(casesByAccc DEPENDS accc-driver
  COMPILER ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/accc++ -O2 --acc-require-offload)
add_loops(casesByHost COMPILER ${host_compiler})
add_loops(casesByOpenMP COMPILER ${host_compiler} -fopenmp)

add_executable(bench EXCLUDE_FROM_ALL Main.cpp HandWritten.cpp VendorLibraries.cpp
  casesByAccc.o casesByHost.o casesByOpenMP.o)
target_compile_options(bench PRIVATE -O2)
target_compile_definitions(bench PRIVATE CL_HPP_ENABLE_EXCEPTIONS
  CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_link_libraries(bench PRIVATE accc-runtime OpenCL::OpenCL :libgomp.so.1 ${CMAKE_DL_LIBS})

find_program(NVCC nvcc HINTS /usr/local/cuda/bin)
if(NVCC)
  set(peers ${PROJECT_BINARY_DIR}/lib/libbench-nvidia.so)
  add_custom_command(OUTPUT ${peers}
    COMMAND ${NVCC} -O2 -std=c++20 -arch=sm_90 -shared -Xcompiler -fPIC
            ${CMAKE_CURRENT_SOURCE_DIR}/Nvidia.cu -lcublas -lcusparse -o ${peers}
    DEPENDS Nvidia.cu Peers.h Cases.h)
  add_custom_target(bench-nvidia DEPENDS ${peers})
endif()
