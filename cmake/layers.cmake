# The folders, from the bottom up, and what each one uses. A folder can include the headers of those folders and of
# whatever they use, and no others. docs/architecture.md says what each folder is for.
macro(rdv_layer name)
  list(APPEND RDV_FOLDERS ${name})
  set(RDV_USES_${name} ${ARGN})
endmacro()

rdv_layer(core)
rdv_layer(container core)
rdv_layer(codec core)
rdv_layer(stream container codec)
set(RDV_CORE_FOLDERS ${RDV_FOLDERS})  # These four are the portable core.

rdv_layer(platform core)
rdv_layer(gpu codec platform)
rdv_layer(embed stream gpu)
set(RDV_EMBEDDED_FOLDERS ${RDV_FOLDERS})  # These need no FFmpeg, X11 or OpenGL, and make up the Python module.

rdv_layer(media core platform)
rdv_layer(capture stream media gpu)
rdv_layer(net container platform)
rdv_layer(pipeline stream gpu media)
rdv_layer(jobs pipeline capture net)
rdv_layer(player pipeline net)
rdv_layer(cli jobs player)
rdv_layer(api embed media capture)
rdv_layer(bench cli)
