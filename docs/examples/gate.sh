#!/bin/sh
# Runs a command only if it is approved: gate.sh SESSION COMMAND. Needs jq.
set -eu
request=$(jq -n --arg session "$1" --arg command "$2" '{$session, name: "shell", arguments: {$command}}')
answer=$(printf '%s' "$request" | stepback gate --timeout 600)
# The person may have edited it.
sh -c "$(printf '%s' "$answer" | jq -r .arguments.command)"
