; The Windows installer. It installs for one user, and so needs no administrator.
; build.py defines VERSION, APP (the frozen folder), ICON and SETUP (the file to write).

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
Name "Tonguetip"
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\Tonguetip"
BrandingText "Tonguetip ${VERSION}"

!define WINDOW "$INSTDIR\tonguetip-window.exe"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tonguetip"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows does not delete a program that is running.
!macro DeleteProgram PATH
  ${Do}
    ClearErrors
    Delete "${PATH}"
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "Tonguetip is open. Close it, and choose Retry." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only the app's own files, in case the user has saved something beside them.
!macro DeleteApp
  !insertmacro DeleteProgram "${WINDOW}"
  !insertmacro DeleteProgram "$INSTDIR\tonguetip.exe"
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
!macroend

Section
  !insertmacro DeleteApp
  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\Tonguetip.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.tonguetip" "" "Tonguetip.Lesson"
  WriteRegStr HKCU "${CLASSES}\Tonguetip.Lesson" "" "Tonguetip lesson"
  WriteRegStr HKCU "${CLASSES}\Tonguetip.Lesson\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\Tonguetip.Lesson\shell\open\command" "" '"${WINDOW}" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "Tonguetip"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${WINDOW},0"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro DeleteApp
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Tonguetip.lnk"
  DeleteRegKey HKCU "${CLASSES}\.tonguetip"
  DeleteRegKey HKCU "${CLASSES}\Tonguetip.Lesson"
  DeleteRegKey HKCU "${UNINSTALL}"
  ${RefreshShellIcons}
SectionEnd
