rdv_folder(EXCEPT ^tools/ PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# These run once a file, and their libraries are slow to optimise.
set_source_files_properties(command_line.cpp report/json.cpp PROPERTIES COMPILE_OPTIONS -O1)

foreach(tool rdvenc rdvdec rdvplay rdvrec)
  rdv_program(${tool} tools/${tool}.cpp USES rdv_cli)
endforeach()
add_dependencies(rdvrec rdv_gl_hook)
