# The commands for gdb.
configure_file(secheap_gdb.py ${PROJECT_BINARY_DIR}/share/secheap/secheap_gdb.py COPYONLY)
install(FILES secheap_gdb.py DESTINATION share/secheap COMPONENT secheap_runtime)

# A gdb of the same prefix imports all in this folder as it starts. A script that is loaded with the
# shared library would miss each program that holds the archive.
install(FILES secheap_gdb.py DESTINATION share/gdb/python/gdb/command COMPONENT secheap_runtime)
