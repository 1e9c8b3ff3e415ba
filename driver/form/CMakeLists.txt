secc_library(form PUBLIC secc_api)
secc_embed_texts(secc_form form_texts.inc *.html *.css *.js)
