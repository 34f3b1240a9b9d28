# shellcheck shell=bash
# What the scripts in this folder share. Each runs inside tests/with-desktop, and stops at its first failure.
set -Eeuo pipefail
shopt -s inherit_errexit

readonly UNIT=jarvis-vault.service
passed=0
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR
trap 'summarize $?' EXIT
cd

summarize() {
    if (($1)); then journalctl --user --no-pager -n 30 >&2 || true; fi
    echo "$passed passed, $(($1 != 0)) failed"
}

pass() { echo "ok  $1"; ((++passed)); }
fail() { printf 'FAILED  %s\n' "$@" >&2; exit 1; }

# Usage: same WHAT WANTED GOT
same() { if [[ $3 == "$2" ]]; then pass "$1"; else fail "$1" "wanted: $2" "got: $3"; fi; }

# Usage: succeeds WHAT COMMAND...
succeeds() { if "${@:2}" >/dev/null; then pass "$1"; else fail "$1"; fi; }

# Usage: fails_with WHAT PATTERN COMMAND...
fails_with() {
    local said
    if said=$("${@:3}" 2>&1) || [[ $said != *$2* ]]; then fail "$1" "wanted: $2" "got: $said"; fi
    pass "$1"
}

eventually() {
    local deadline=$((SECONDS + 60))
    until "$@" >/dev/null; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

# Usage: call INTERFACE METHOD [SIGNATURE ARGUMENT...]    Prints the reply's JSON.
call() { busctl --user --json=short call io.qvac.Jarvis /io/qvac/Jarvis "io.qvac.Jarvis.$1" "${@:2}" | jq -r '.data[0]'; }
act() { call Session ObsidianAction s "$1"; }

open_request() { call Approvals ListRequests | jq -er '.requests[0].id'; }

# Sends a change as the assistant, and allows it from a second client.
act_with_consent() {
    act "$1" &
    eventually open_request
    call Approvals Answer ss "$(open_request)" once >/dev/null
    wait $!
}

unit() { systemctl --user show --value --property "$1" "$UNIT"; }

# Usage: doctor_says CHECK    Prints the level of that finding.
doctor_says() { { jarvis-vault doctor --json || true; } | jq -r --arg check "$1" 'first(.findings[] | select(.check == $check)).level'; }
