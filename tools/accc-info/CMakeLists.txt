add_executable(accc-info Main.cpp Peaks.cpp)
target_link_libraries(accc-info PRIVATE accc-runtime-objects)
target_compile_definitions(accc-info PRIVATE ACCC_VERSION="${PROJECT_VERSION}")
install(TARGETS accc-info)
