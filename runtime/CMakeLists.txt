# In dependency order; cmake/Layers.cmake says what each may use.
add_subdirectory(crypto)
add_subdirectory(formats)
add_subdirectory(data)
add_subdirectory(client)
add_subdirectory(machine)
add_subdirectory(oracle)
add_subdirectory(host)
