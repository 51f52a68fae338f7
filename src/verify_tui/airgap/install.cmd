@echo off
rem Windows: install.cmd PREFIX. Set PYTHON to choose the interpreter.
setlocal
set "RUN="
python -I -c "" >nul 2>&1 && set "RUN=python"
py -@PYTHON@ -I -c "" >nul 2>&1 && set "RUN=py -@PYTHON@"
if defined PYTHON set RUN="%PYTHON%"
if not defined RUN (
    echo install: This bundle needs Python @PYTHON@, and none is on the PATH. Set PYTHON to its path. 1>&2
    exit /b 1
)
%RUN% -I "%~dp0install.py" %*
exit /b %errorlevel%
