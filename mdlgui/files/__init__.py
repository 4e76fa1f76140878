"""Reading data, and writing projects, reports and scripts. No Qt."""

CODE_SUFFIX = ".mdlcode"
