# cmake -D TOOL=PROGRAM -D VERSION=X -D PAGE=FILE -P ManPage.cmake
# Writes a man page from the --help of a tool and of its subcommands, so that the two cannot differ.
cmake_minimum_required(VERSION 3.25)

function(help_of out)
  execute_process(COMMAND "${TOOL}" ${ARGN} --help OUTPUT_VARIABLE text
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "${TOOL}" "${name}" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

function(append_section title text)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
  string(TOUPPER "${title}" title)
  file(APPEND "${PAGE}" ".SH ${title}\n.nf\n${text}\n.fi\n")
endfunction()

cmake_path(GET TOOL FILENAME name)
help_of(help)
string(REGEX MATCH "^[^\n]*" summary "${help}")
string(TOUPPER "${name}" title)
file(WRITE "${PAGE}" ".TH ${title} 1 \"\" \"secc ${VERSION}\"\n.SH NAME\n${name} \\- ${summary}\n")
append_section(description "${help}")

string(REGEX MATCH "\n(Subc|C)ommands:(\n [^\n]*)+" listing "${help}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${listing}")
list(TRANSFORM commands STRIP)
foreach(command IN LISTS commands)
  help_of(help ${command})
  append_section("${name} ${command}" "${help}")
endforeach()
append_section("see also" "The manual, in share/doc/secc beside this page's folder.")
