add_component(Rewrite USES accc-Frontend accc-Link)
target_precompile_headers(accc-Rewrite REUSE_FROM accc-Frontend)

foreach(header accc_host.h complex.h)
  configure_file(${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
install(FILES accc_host.h complex.h DESTINATION ${ACCC_HEADER_FOLDER})
