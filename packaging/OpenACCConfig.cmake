# find_package(OpenACC) for accc: CMake's own module, told the flag that it
# lacks. The flag is cached, so that later runs need only the module.
set(ACC_FLAG_Clang -acc CACHE INTERNAL "accc's flag for OpenACC")
include(${CMAKE_ROOT}/Modules/FindOpenACC.cmake)

# The module knows no version after 2.5.
foreach(_accc_language C CXX)
  if(OpenACC_${_accc_language}_SPEC_DATE EQUAL 202506)
    set(OpenACC_${_accc_language}_VERSION 3.4 CACHE INTERNAL "")
    set(OpenACC_${_accc_language}_VERSION_MAJOR 3 CACHE INTERNAL "")
    set(OpenACC_${_accc_language}_VERSION_MINOR 4 CACHE INTERNAL "")
  endif()
endforeach()
