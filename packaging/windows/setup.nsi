; Setup.exe [/S] [/AllUsers] [/D=FOLDER]. windows_installers.py defines the constants that this file lacks.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WinVer.nsh

!define NAME "MDL Lab"
!define PROGRAM "$INSTDIR\${NAME}.exe"
!define USUAL_FOLDER "$LOCALAPPDATA\Programs\${NAME}"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\mdlgui"
!define PROJECT "Software\Classes\mdlgui.project"

; Exit statuses. NSIS itself uses 1 for Cancel, and 2 for a file that cannot be written.
!define NOT_ADMINISTRATOR 3
!define STILL_OPEN 4
!define UNSUITABLE 5

Name "${NAME}"
OutFile "${SETUP}"
InstallDir "${USUAL_FOLDER}"  ; Browse adds its last part to the folder that is picked
BrandingText "${NAME} ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The MDL Lab authors"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your projects, data and settings stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Var Scope

!macro Refuse status text
  MessageBox MB_ICONEXCLAMATION "${text}" /SD IDOK
  SetErrorLevel ${status}
  Quit
!macroend

!macro ForAllUsers
  UserInfo::GetAccountType
  Pop $0
  ${If} $0 != "Admin"
    !insertmacro Refuse ${NOT_ADMINISTRATOR} "To change ${NAME} for all users, run this as an administrator."
  ${EndIf}
  StrCpy $Scope AllUsers
  SetShellVarContext all
!macroend

; Windows locks a running program's file, so going on would leave half of each version.
!macro WaitUntilClosed file
  ${DoWhile} ${FileExists} "${file}"
    ClearErrors
    FileOpen $0 "${file}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "${NAME} is open. Save your work, close it, and choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel ${STILL_OPEN}
      Quit
    ${EndIf}
  ${Loop}
!macroend

; The interpreter is there only meanwhile: a python.exe on PATH could be taken for the student's own.
!macro EditPath action
  InitPluginsDir
  File "/oname=$PLUGINSDIR\path_entry.py" path_entry.py
  File "/oname=$INSTDIR\mdlgui-path.exe" "${PYTHONW}"
  ExecWait '"$INSTDIR\mdlgui-path.exe" -I -B "$PLUGINSDIR\path_entry.py" ${action} $Scope "$INSTDIR"'
  Delete "$INSTDIR\mdlgui-path.exe"
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    !insertmacro Refuse ${UNSUITABLE} "${NAME} needs Windows 10 or later."
  ${EndIf}
  StrCpy $Scope CurrentUser
  StrCpy $1 "${USUAL_FOLDER}"
  ${If} $INSTDIR == $1  ; there is no /D
    StrCpy $INSTDIR ""
  ${EndIf}
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/AllUsers" $0
  ${IfNot} ${Errors}
    !insertmacro ForAllUsers
    StrCpy $1 "$PROGRAMFILES64\${NAME}"
  ${EndIf}
  ${If} $INSTDIR == ""
    ReadRegStr $INSTDIR SHCTX "${LISTING}" InstallLocation
  ${EndIf}
  ${If} $INSTDIR == ""
    StrCpy $INSTDIR $1
  ${EndIf}
FunctionEnd

Section
  ReadRegStr $1 SHCTX "${LISTING}" InstallLocation
  ${If} ${FileExists} "$INSTDIR\Lib\*.*"
  ${AndIfNot} ${FileExists} "$INSTDIR\Lib\site-packages\mdlgui\*.*"
  ${AndIfNot} $1 == $INSTDIR
    !insertmacro Refuse ${UNSUITABLE} "$INSTDIR holds another program. Choose a folder of its own for ${NAME}."
  ${EndIf}
  ; Before the earlier version goes, see that the new one has somewhere to be.
  CreateDirectory "$INSTDIR"
  ClearErrors
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    !insertmacro Refuse ${UNSUITABLE} "You may not write to $INSTDIR. Choose a folder of your own."
  ${EndIf}
  SetOutPath "$INSTDIR"
  Delete $0

  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\Uninstall.exe"
    !insertmacro WaitUntilClosed "$1\python3.dll"
    DetailPrint "Removing the earlier version"
    ExecWait '"$1\Uninstall.exe" /S _?=$1'
    Delete "$1\Uninstall.exe"
    RMDir "$1"
  ${EndIf}

  ; First, so that an installation which is cut short can be removed.
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  WriteRegStr SHCTX "${LISTING}" DisplayName "${NAME}"
  WriteRegStr SHCTX "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr SHCTX "${LISTING}" Publisher "The MDL Lab authors"
  WriteRegStr SHCTX "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr SHCTX "${LISTING}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr SHCTX "${LISTING}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD SHCTX "${LISTING}" EstimatedSize ${KIB}
  WriteRegDWORD SHCTX "${LISTING}" NoModify 1
  WriteRegDWORD SHCTX "${LISTING}" NoRepair 1

  File /r "${APP}/*"
  !insertmacro EditPath add

  WriteRegStr SHCTX "Software\Classes\.mdlproj" "" "mdlgui.project"
  WriteRegStr SHCTX "${PROJECT}" "" "${NAME} project"
  WriteRegStr SHCTX "${PROJECT}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr SHCTX "${PROJECT}\shell\open\command" "" '"${PROGRAM}" "%1"'
  ${RefreshShellIcons}

  ; $OUTDIR is the folder in which the program starts, and so the first that its file dialogs show.
  StrCpy $OUTDIR "%USERPROFILE%"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"
  SetOutPath "$PROFILE"
SectionEnd

Function un.onInit
  StrCpy $Scope CurrentUser
  ReadRegStr $0 HKLM "${LISTING}" InstallLocation
  ${If} $0 == $INSTDIR
    !insertmacro ForAllUsers
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro WaitUntilClosed "$INSTDIR\python3.dll"
  ${If} ${FileExists} "${PROGRAM}"
    !insertmacro EditPath remove
  ${EndIf}
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey SHCTX "Software\Classes\.mdlproj"
  DeleteRegKey SHCTX "${PROJECT}"
  DeleteRegKey SHCTX "${LISTING}"
  ${RefreshShellIcons}
  !include "${REMOVAL}"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
