#!/usr/bin/env bash
# Checks the layout, style and types of all C, C++ and Python. `make lint` prepares for it.
set -euo pipefail
build=$1
sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

sources '*.h' '*.hpp' '*.c' '*.cpp' | xargs -0 clang-format --dry-run --Werror
"$build/lint-venv/bin/ruff" format --check --quiet .
"$build/lint-venv/bin/ruff" check --quiet .
sources '*.py' ':!tests' | xargs -0 "$build/lint-venv/bin/mypy"
# What the build compiles, which is a folder's files at a time.
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" | sort -ru |
    grep -v '/embedded_filters.cpp$' |
    xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet --config-file=.clang-tidy -p "$build" 2>&1 |
    { grep -v ' warnings\? generated\.$' || true; }
echo "lint: clean"
