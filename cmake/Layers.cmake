# The direction of dependencies. Each folder may use itself and what its row names, by including
# as well as by linking; a subfolder with a row of its own is not part of its parent.
set(SECC_LAYERS
    "support:"
    "support/ir: support llvm"
    "stdlib: support"
    "runtime/crypto: support"
    "runtime/formats: support runtime/crypto"
    "runtime/data: support runtime/crypto runtime/formats"
    "runtime/client: support runtime/crypto runtime/formats runtime/data"
    "runtime/machine: support runtime/crypto runtime/formats"
    "runtime/garbling: support runtime/crypto"
    "runtime/oracle: support runtime/crypto runtime/garbling"
    "runtime/host: support runtime/crypto runtime/formats runtime/data runtime/machine runtime/garbling runtime/oracle"
    "runtime/cluster: support runtime/crypto runtime/garbling runtime/oracle mpi"
    "frontend: support support/ir stdlib llvm antlr"
    "middle: support support/ir llvm"
    "backend/assembler: support stdlib runtime/crypto runtime/formats"
    "backend/codegen: support support/ir stdlib llvm"
    "backend/evaluate: support support/ir llvm"
    "backend/native: support support/ir llvm"
    "driver/ceal: support stdlib runtime/crypto runtime/formats runtime/machine backend/assembler"
    "driver/api: support support/ir stdlib frontend middle backend/assembler backend/codegen backend/evaluate backend/native runtime/crypto runtime/formats runtime/data runtime/client runtime/machine runtime/garbling runtime/oracle runtime/host"
    "driver/mpi: support driver driver/api runtime/crypto runtime/data runtime/oracle runtime/cluster"
    "driver: support driver/api runtime/crypto runtime/formats runtime/data runtime/oracle")

# Sets OUT to the layer of a path from the root, a header or a library; to nothing if all may use it.
function(secc_layer_of name out)
  set(found "")
  if(name MATCHES "^(llvm/|llvm-c/|LLVM[A-Za-z0-9]*$|secc::llvm$)")
    set(found llvm)
  elseif(name MATCHES "(^|/lib)antlr4")
    set(found antlr)
  elseif(name MATCHES "^(mpi\\.h$|MPI::)")
    set(found mpi)
  endif()
  foreach(row IN LISTS SECC_LAYERS)
    string(REGEX REPLACE ":.*" "" layer "${row}")
    if(name MATCHES "^${layer}(/|$)" AND NOT found MATCHES "^${layer}/")
      set(found "${layer}")
    endif()
  endforeach()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Reports an error unless the file or folder USER may use USED.
function(secc_check_use user used)
  secc_layer_of("${user}" from)
  secc_layer_of("${used}" to)
  if(from AND to AND NOT from STREQUAL to AND NOT ";${SECC_LAYERS};" MATCHES ";${from}:[^;]* ${to}[ ;]")
    message(SEND_ERROR "${user} uses ${used}, but ${from} may not depend on ${to} (cmake/Layers.cmake)")
  endif()
endfunction()

# Checks what the targets of FOLDER and its subfolders link.
function(secc_check_links folder)
  file(RELATIVE_PATH user "${PROJECT_SOURCE_DIR}" "${folder}")
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
    foreach(library IN LISTS libraries)
      if(library MATCHES "^secc_" AND TARGET ${library})
        get_property(library TARGET ${library} PROPERTY SOURCE_DIR)
        file(RELATIVE_PATH library "${PROJECT_SOURCE_DIR}" "${library}")
      endif()
      secc_check_use("${user}" "${library}")
    endforeach()
  endforeach()
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    secc_check_links("${subfolder}")
  endforeach()
endfunction()

# Checks the links now, and makes every build check the includes.
function(secc_enforce_layers)
  secc_check_links("${PROJECT_SOURCE_DIR}")
  add_custom_target(check_includes ALL
                    COMMAND "${CMAKE_COMMAND}" -D "ROOT=${PROJECT_SOURCE_DIR}"
                            -P "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake"
                    COMMENT "Checking the direction of includes" VERBATIM)
endfunction()
