# The folders, from the bottom up, and what each one uses. A folder can include the headers of those folders and of
# whatever they use, and no others. docs/architecture.md says what each folder is for.
macro(rdv_layer name)
  list(APPEND RDV_FOLDERS ${name})
  set(RDV_USES_${name} ${ARGN})
endmacro()

rdv_layer(core)
rdv_layer(container core)
rdv_layer(codec core)
rdv_layer(gpu codec)
rdv_layer(media core)
rdv_layer(capture media gpu)
rdv_layer(net container)
rdv_layer(pipeline capture net)
rdv_layer(player pipeline)
rdv_layer(cli player)
rdv_layer(api pipeline)
rdv_layer(bench cli)
