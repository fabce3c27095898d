# Only the parser's own files are instrumented. scripts/fuzz-parser builds this.
set(frontend ${PROJECT_SOURCE_DIR}/lib/Frontend)
add_executable(accc-fuzz-parser EXCLUDE_FROM_ALL Target.cpp
  ${frontend}/Parser.cpp ${frontend}/Arguments.cpp ${frontend}/TokenList.cpp
  ${frontend}/Grammar.cpp ${frontend}/Directive.cpp)
set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr
           -fno-sanitize-recover=all)
target_compile_options(accc-fuzz-parser PRIVATE ${checks} -UNDEBUG)
target_link_options(accc-fuzz-parser PRIVATE ${checks})
target_link_libraries(accc-fuzz-parser PRIVATE accc-Frontend)
