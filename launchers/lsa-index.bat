@echo off
rem Double-click this on Windows. The first start installs into .venv.
cd /d "%~dp0.."
fc /b pyproject.toml .venv\installed.toml >nul 2>&1 && goto start
echo Installing. This happens once, and takes a minute or two.
rem 3.14 comes last, because gensim has no version for it.
for %%v in (3.13 3.12 3.11 3.14) do if not exist .venv\Scripts\python.exe py -%%v -m venv .venv 2>nul
if not exist .venv\Scripts\python.exe (
  echo This needs Python 3.11 to 3.14. Install one, and try again.
  goto failed
)
.venv\Scripts\python.exe -m pip install --quiet --constraint constraints.txt --editable . || goto failed
copy /y pyproject.toml .venv\installed.toml >nul
:start
.venv\Scripts\python.exe -m lsa_index app %* && exit /b
:failed
pause
