#!/usr/bin/env bash
# Runs a command beside a PostgreSQL and an Alertmanager of its own, on free ports of loopback, and then stops them.
# Their addresses are in GATE_TEST_POSTGRES and GATE_TEST_ALERTMANAGER. What is missing is installed from Debian's or
# Ubuntu's packages.
set -euo pipefail

cache=$(cd "$(dirname "$0")/.." && pwd)/.cache/services
work=$(mktemp -d)
pids=()

stop() {
  for pid in "${pids[@]}"; do
    kill -INT "$pid" 2>/dev/null || true
    wait "$pid" || true
  done
  rm -rf "$work"
}
trap stop EXIT
trap 'exit 130' INT TERM

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

refresh_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "$1 is missing, and there is no apt-get. Put it on the PATH, and run this again." >&2
    exit 2
  fi
  as_root apt-get update -qq
}

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

# Takes a log, a process and a command that succeeds once that process is ready.
await() {
  local log=$1 pid=$2
  shift 2
  for _ in $(seq 300); do
    "$@" >/dev/null 2>&1 && return
    kill -0 "$pid" 2>/dev/null || break
    sleep 0.2
  done
  cat "$log" >&2
  echo "A service did not start. Its log is above." >&2
  exit 2
}

find_initdb() { find /usr/lib/postgresql/*/bin/initdb 2>/dev/null | sort -V | tail -n 1 | grep . || command -v initdb; }

start_postgres() {
  if ! find_initdb >/dev/null; then
    refresh_packages PostgreSQL
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends postgresql >/dev/null
  fi
  local bin port user=()
  bin=$(dirname "$(find_initdb || true)")
  mkdir "$work/postgres"
  if [ "$(id -u)" = 0 ]; then # PostgreSQL refuses to run as root.
    chmod 711 "$work"
    chown nobody "$work/postgres"
    user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  fi
  (cd "$work" && "${user[@]}" "$bin/initdb" -D postgres -U gate -A trust -E UTF8 --no-locale --no-sync >/dev/null)
  port=$(free_port)
  (cd "$work" && exec "${user[@]}" "$bin/postgres" -D postgres -h 127.0.0.1 -p "$port" -k "" -F) >"$work/postgres.log" 2>&1 &
  pids+=($!)
  await "$work/postgres.log" $! "$bin/pg_isready" -h 127.0.0.1 -p "$port" -U gate -d postgres
  export GATE_TEST_POSTGRES=postgresql://gate@127.0.0.1:$port/postgres
}

start_alertmanager() {
  local program port templates=/usr/share/prometheus/alertmanager
  program=$(command -v prometheus-alertmanager alertmanager "$cache/usr/bin/prometheus-alertmanager" | head -n 1 || true)
  if [ -z "$program" ]; then
    refresh_packages Alertmanager
    # Unpacked, since installing it would also start one that listens on every interface.
    (cd "$work" && apt-get download -qq prometheus-alertmanager 2>download.log || { cat download.log >&2; exit 2; })
    mkdir -p "$cache"
    dpkg-deb --extract "$work"/prometheus-alertmanager_*.deb "$cache"
    program=$cache/usr/bin/prometheus-alertmanager
  fi
  if [[ $program == "$cache"/* && -d $cache$templates && ! -e $templates ]]; then # Debian's build looks only there.
    as_root mkdir -p "$templates"
    as_root cp -R "$cache$templates/." "$templates"
  fi
  # An alert that is sent with no end of its own resolves within a second, where a test can see that.
  printf 'global: {resolve_timeout: 1s}\nroute: {receiver: none}\nreceivers: [{name: none}]\n' >"$work/alertmanager.yml"
  port=$(free_port)
  "$program" --config.file "$work/alertmanager.yml" --storage.path "$work/alertmanager" \
    --web.listen-address "127.0.0.1:$port" --cluster.listen-address "" >"$work/alertmanager.log" 2>&1 &
  pids+=($!)
  export GATE_TEST_ALERTMANAGER=http://127.0.0.1:$port
  await "$work/alertmanager.log" $! python3 -c \
    'import http.client as h, sys; c = h.HTTPConnection("127.0.0.1", int(sys.argv[1])); c.request("GET", "/-/ready"); sys.exit(c.getresponse().status != 200)' "$port"
}

start_postgres
start_alertmanager
"$@"
