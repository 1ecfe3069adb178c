rdv_folder(cli batch.cpp command_line.cpp console.cpp json.cpp manual.cpp mistakes.cpp print.cpp progress.cpp
  signals.cpp tasks.cpp text.cpp token.cpp tool.cpp totals.cpp
  USES rdv_pipeline
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# These run once a file, and their libraries are slow to optimise.
set_source_files_properties(command_line.cpp json.cpp PROPERTIES COMPILE_OPTIONS -O1)

foreach(tool rdvenc rdvdec rdvrec)
  add_executable(${tool} ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE rdv_cli)
endforeach()
add_dependencies(rdvrec rdv_gl_hook)
add_executable(rdvplay rdvplay.cpp)
target_link_libraries(rdvplay PRIVATE rdv_cli rdv_player)
