add_component(Report USES accc-IR accc-clang)

# The manual's page of messages and the style sheet become string literals.
foreach(path ${PROJECT_SOURCE_DIR}/docs/messages.md
             ${CMAKE_CURRENT_SOURCE_DIR}/Page/style.css)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"embed(@text@)embed\"" @ONLY)
endforeach()
target_include_directories(accc-Report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
