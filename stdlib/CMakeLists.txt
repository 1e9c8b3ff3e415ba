secc_library(stdlib)
# The library's text is compiled into the tools, so they work wherever they are installed.
secc_embed_texts(secc_stdlib library_texts.inc include/* ceal/* routines/*)
