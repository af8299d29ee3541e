@echo off
rem Double-click this on Windows. The first start installs into .venv.
rem Unlike cd, pushd also works in a network folder.
pushd "%~dp0.."
if not exist pyproject.toml (
  echo This file is still inside the zip. Right-click the zip, choose "Extract All",
  echo and then start launchers\lsa-index.bat in the new folder.
  goto failed
)
fc /b pyproject.toml .venv\installed.toml >nul 2>&1 && goto start
rem 3.14 comes last, because gensim has no version for it.
for %%v in (3.13 3.12 3.11 3.14) do if not exist .venv\Scripts\python.exe py -%%v -m venv .venv 2>nul
rem Python from the Microsoft Store has no "py".
if not exist .venv\Scripts\python.exe python -c "import sys; sys.exit(sys.version_info[1] not in range(11, 15))" >nul 2>&1 && python -m venv .venv
if not exist .venv\Scripts\python.exe (
  echo lsa-index needs Python, which is free. You need no administrator to install it.
  echo   1. Open the Microsoft Store, search for "Python 3.13", and choose Get.
  echo      Or get the Windows installer of Python 3.13 from https://www.python.org/downloads/
  echo   2. Double-click this file again.
  goto failed
)
echo Installing. This happens once, needs the internet, and takes a minute or two.
.venv\Scripts\python.exe -m pip install --quiet --constraint constraints.txt --editable . || goto failed
copy /y pyproject.toml .venv\installed.toml >nul
:start
.venv\Scripts\python.exe -m lsa_index app %* && exit /b
:failed
pause
