# These programs see only the public API.
add_subdirectory(mesh)
