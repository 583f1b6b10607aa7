@echo off
rem Starts mirrorhand. The first run fetches Python and the libraries into this folder,
rem needs no administrator, and leaves a shortcut on the desktop.
setlocal
for %%F in ("%~dp0..") do set "MIRRORHAND_ROOT=%%~fF"
set "TOOLS=%MIRRORHAND_ROOT%\.tools"
set "UV_PYTHON_INSTALL_DIR=%TOOLS%\python"
set "UV_UNMANAGED_INSTALL=%TOOLS%\Scripts"
set "UV_PROGRAM=%TOOLS%\Scripts\uv.exe"

if exist "%UV_PROGRAM%" goto libraries
echo Setting up. The first time takes a few minutes.
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
if not exist "%UV_PROGRAM%" goto offline

:libraries
"%UV_PROGRAM%" sync --quiet --project "%MIRRORHAND_ROOT%" --frozen --no-dev --inexact
if errorlevel 1 goto offline

if exist "%TOOLS%\shortcut" goto run
powershell -NoProfile -Command "$path = Join-Path ([Environment]::GetFolderPath('Desktop')) 'mirrorhand.lnk'; $link = (New-Object -ComObject WScript.Shell).CreateShortcut($path); $link.TargetPath = Join-Path $env:MIRRORHAND_ROOT 'launch\Windows.cmd'; $link.IconLocation = Join-Path $env:MIRRORHAND_ROOT 'assets\icon.ico'; $link.Save()"
if not errorlevel 1 echo made>"%TOOLS%\shortcut"

:run
"%MIRRORHAND_ROOT%\.venv\Scripts\python.exe" -m game %*
if errorlevel 1 pause
exit /b

:offline
echo Setting up needs the internet, once. Connect, and start again.
pause
exit /b 1
