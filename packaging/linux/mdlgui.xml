<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mdlgui-project">
    <comment>MDL Lab project</comment>
    <icon name="mdlgui"/>
    <glob pattern="*.mdlproj"/>
  </mime-type>
</mime-info>
