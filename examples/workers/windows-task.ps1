<#
Keeps this machine's Testimony worker running, as a scheduled task of the current user. See docs/worker-setup.md.
With the desktop it starts at log-on, inside that user's session. Otherwise it starts with Windows, like a service.
#>
param(
  [Parameter(Mandatory)] [string] $Server,
  [string] $Pair,
  [ValidateSet('browser', 'desktop')] [string[]] $Device = 'browser'
)
$ErrorActionPreference = 'Stop'

function Quote([string] $Text) {
  "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($Text) + "'"
}

$data = Join-Path $env:LOCALAPPDATA 'Testimony'
New-Item -ItemType Directory -Force $data | Out-Null
$words = @((Get-Command node).Source, (Resolve-Path "$PSScriptRoot/../../dist/bin/testimony.js").Path, 'worker', '--server', $Server)
if ($Pair) { $words += '--pair', $Pair }
foreach ($kind in $Device) { $words += '--device', $kind }

# Through a hidden PowerShell, or Node's own console window would lie over the desktop under test.
$command = '$env:TESTIMONY_DATA = {0}; & {1} 2>&1 | ForEach-Object {{ Add-Content -LiteralPath {2} $_.ToString() }}' -f
  (Quote $data), (($words | ForEach-Object { Quote $_ }) -join ' '), (Quote (Join-Path $data 'worker.log'))
$action = New-ScheduledTaskAction -Execute 'powershell.exe' -Argument "-NoProfile -WindowStyle Hidden -Command `"$command`""

$user = "$env:USERDOMAIN\$env:USERNAME"
if ($Device -contains 'desktop') {
  $start = New-ScheduledTaskTrigger -AtLogOn -User $user
  $principal = New-ScheduledTaskPrincipal -UserId $user -LogonType Interactive
} else {
  $start = New-ScheduledTaskTrigger -AtStartup
  $principal = New-ScheduledTaskPrincipal -UserId $user -LogonType S4U
}
# Brings back a worker that has exited. While one is running, the trigger is ignored.
$again = New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval (New-TimeSpan -Minutes 1)
# By default a task is ended after three days, and runs below normal priority.
$settings = New-ScheduledTaskSettingsSet -ExecutionTimeLimit ([TimeSpan]::Zero) -Priority 4 -MultipleInstances IgnoreNew `
  -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries

$name = 'Testimony worker'
Register-ScheduledTask -TaskName $name -Action $action -Trigger $start, $again -Principal $principal -Settings $settings -Force | Out-Null
Start-ScheduledTask -TaskName $name
"Started the task '$name'. Its log is $(Join-Path $data 'worker.log')."
