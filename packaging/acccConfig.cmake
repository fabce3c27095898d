# find_package(accc) gives:
#   accc::runtime         libaccc, with openacc.h
#   accc::accc            the compiler
#   accc_enable(TARGET [FLAG...])
#                         builds one target through accc, with the project's own
#                         compiler for the host's code
include(${CMAKE_CURRENT_LIST_DIR}/acccTargets.cmake)

function(accc_enable target)
  get_target_property(accc accc::accc LOCATION)
  # A launcher is followed by the compiler, which so becomes the flag's value.
  set(flags ${ARGN} --acc-host-compiler)
  foreach(step COMPILER LINKER)
    set_target_properties(${target} PROPERTIES
      C_${step}_LAUNCHER "${accc};${flags}"
      CXX_${step}_LAUNCHER "${accc}++;${flags}")
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES accc::runtime)
  set_property(TARGET ${target} APPEND PROPERTY
    INTERFACE_LINK_LIBRARIES $<LINK_ONLY:accc::runtime>)
endfunction()
