@echo off
rem On Windows, double-click this to set up Tonguetip and open its window.
rem From a prompt, Tonguetip.bat ARGS is `tonguetip ARGS`.
setlocal
set "python="
set "status=2"
if not exist "%~dp0launch.py" goto no_launcher
for %%p in ("py -3.13" "py -3.12" "py -3.11" "python") do if not defined python call :try_python %%p
if not defined python goto no_python
%python% -IS "%~dp0launch.py" %*
set "status=%errorlevel%"
goto end

:try_python
%~1 -IS -c "import sys; sys.exit(sys.version_info.minor not in (11, 12, 13) or 'AMD64' not in sys.version)" <nul >nul 2>&1
if "%errorlevel%"=="0" set "python=%~1"
exit /b

:no_python
echo Tonguetip needs 64-bit Python 3.11, 3.12 or 3.13, and none of them is installed. 1>&2
echo Install 3.13 from https://www.python.org/downloads/windows/ and start again. 1>&2
goto end

:no_launcher
echo Tonguetip cannot start from inside a ZIP file, or away from its folder. 1>&2
echo Right-click the ZIP file, choose Extract All, and start it in the new folder. 1>&2

:end
rem Pause on failure, or a double-clicked window would close before its message could be read.
if not "%status%"=="0" if "%~1"=="" pause
exit /b %status%
