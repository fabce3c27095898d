add_component(Rewrite USES accc-Frontend accc-Link)
target_precompile_headers(accc-Rewrite REUSE_FROM accc-Frontend)

set(headers accc_host.h accc_instances.h complex.h)
foreach(header ${headers})
  configure_file(${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
install(FILES ${headers} DESTINATION ${ACCC_HEADER_FOLDER})
