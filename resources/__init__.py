"""Built-in data, lesson texts and the icon; installed as the package `mdlgui_resources`."""
