name: Windows worker

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  worker:
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20, cache: npm }
      - run: npm ci --no-audit --no-fund
      - run: node dist/bin/testimony.js doctor --device desktop
      - run: node test/systems/worker-smoke.js
      - name: Show the worker's log
        if: always()
        run: Get-Content -ErrorAction SilentlyContinue "$env:LOCALAPPDATA/Testimony/worker.log"
