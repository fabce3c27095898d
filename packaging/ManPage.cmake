# Writes a manual page, with the flags that the program's --help lists.
# usage: cmake -DPROGRAM=... -DTEMPLATE=... -DPAGE=... -DVERSION=... -P ManPage.cmake
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE help
  COMMAND_ERROR_IS_FATAL ANY)
# The flags are the indented lines from the first that begins with a dash.
string(REGEX MATCH "(\n  -[^\n]*(\n   [^\n]*)*)+" flags "${help}")
string(REGEX REPLACE "\n   +" "  " flags "${flags}")
string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*)  +" "\n.TP\n.B \\1\n\\\\&" flags "${flags}")
string(REPLACE "-" "\\-" flags "${flags}")
string(STRIP "${flags}" FLAGS)
configure_file(${TEMPLATE} ${PAGE} @ONLY)
file(TOUCH ${PAGE})
