secc_library(api PUBLIC secc_client secc_host secc_ir
             PRIVATE secc_frontend secc_middle secc_codegen secc_evaluate secc_native secc_assembler
                     Threads::Threads)
