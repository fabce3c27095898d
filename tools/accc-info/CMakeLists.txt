add_executable(accc-info Main.cpp Peaks.cpp)
target_link_libraries(accc-info PRIVATE accc-runtime-objects)
install(TARGETS accc-info)
