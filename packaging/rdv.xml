<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="video/x-rdv">
    <comment>rdv screen recording</comment>
    <glob pattern="*.rdv"/>
    <magic>
      <match type="string" offset="0" value="\x89RDV\r\n\x1a\n"/>
    </magic>
  </mime-type>
</mime-info>
