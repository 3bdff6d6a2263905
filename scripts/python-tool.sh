#!/bin/sh
# Runs ruff or mypy, and installs them in the user's cache the first time.
set -eu
packages="ruff==0.17.8 mypy==2.5.0"
folder="${XDG_CACHE_HOME:-$HOME/.cache}/esoc/$(python3 -V | tr -d ' ')-$(echo "$packages" | tr -d ' =')"
[ -d "$folder" ] || python3 -m pip install --quiet --disable-pip-version-check --target "$folder" $packages
PYTHONPATH="$folder" exec python3 -m "$@"
