"""The manual; installed as the package `mdlgui_manual`, for the Help window."""
