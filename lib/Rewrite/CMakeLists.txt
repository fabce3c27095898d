add_component(Rewrite USES accc-Frontend accc-Link)
target_precompile_headers(accc-Rewrite REUSE_FROM accc-Frontend)

configure_file(accc_host.h ${PROJECT_BINARY_DIR}/include/accc_host.h COPYONLY)
install(FILES accc_host.h DESTINATION ${ACCC_HEADER_FOLDER})
