@echo off
rem Runs the command line. Honours JAVA_HOME and JAVA_OPTS.
setlocal DisableDelayedExpansion
set "MERCER_JAVA=java"
if defined JAVA_HOME set "MERCER_JAVA=%JAVA_HOME:"=%\bin\java.exe"
rem ALL-SYSTEM adds jdk.incubator.vector if the runtime has it, and is no error otherwise.
"%MERCER_JAVA%" --add-modules ALL-SYSTEM %JAVA_OPTS% -jar "%~dp0..\lib\mercer.jar" %*
exit /b %ERRORLEVEL%
