rdv_folder(EXCEPT ^tools/ PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# These files are slow to optimise because of CLI11 and nlohmann-json, and their speed does not matter.
set_source_files_properties(command_line.cpp report/json.cpp PROPERTIES COMPILE_OPTIONS -O1)

foreach(tool rdvenc rdvdec rdvplay rdvrec)
  rdv_program(${tool} tools/${tool}.cpp USES rdv_cli)
endforeach()
add_dependencies(rdvrec rdv_gl_hook)
