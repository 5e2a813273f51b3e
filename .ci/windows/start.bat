@echo off
rem No brackets round any command here: a bracket in the folder's name would end them early.
setlocal DisableDelayedExpansion
title Tiltyard
rem Pictures and the link each run in a further Python, which must not pick up one that is installed on this PC.
set "PYTHONHOME="
set "PYTHONPATH="
set "PYTHONNOUSERSITE=1"
if not exist "%~dp0program\python.exe" goto still_zipped
echo Starting Tiltyard. The first time can take a minute.
"%~dp0program\python.exe" -I -X utf8 -m tourney_site launch %*
if "%errorlevel%"=="0" exit /b 0
echo.
echo Tiltyard has stopped. The reason is above.
goto stay_on_screen

:still_zipped
echo Tiltyard has to be unzipped first.
echo Right-click Tiltyard-windows.zip and choose "Extract All".
echo Then double-click "Start Tiltyard" in the new folder, and leave it beside the folder called "program".

:stay_on_screen
pause
exit /b 1
