#!/bin/sh
# Set up what is missing: system packages, .venv and the image. Quick when nothing is.
# `setup.sh test` adds what the tests need: their tools, a second engine, PostgreSQL, two small
# models, the CLIs of the host agents, axe-core, toolchains for C, Node, Go and Rust, and the
# tutorial's project. `setup.sh bench` has the peers instead of the last four.
# `setup.sh demo` makes .venv alone, and `setup.sh fast` adds only the linters and pytest to it.
set -eu
cd "$(dirname "$0")"
purpose=${1:-use}
[ "$purpose" != bench ] || purpose=test
python=${PYTHON:-python3}
PATH=$PATH:/usr/sbin:/sbin

has() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" = 0 ]; }
has_engine() { [ -n "${DOCKER_HOST:-}" ] || has podman || docker info >/dev/null 2>&1; }
has_browser() { has chromium || has chromium-browser || has google-chrome; }

install_packages() {
    podman="podman runc uidmap fuse-overlayfs slirp4netns dbus-user-session"
    browser="chromium fonts-dejavu-core"
    needed=
    [ -x .venv/bin/pip ] || "$python" -c 'import ensurepip' 2>/dev/null || needed="python3-venv"
    [ -e /etc/ssl/certs/ca-certificates.crt ] || needed="$needed ca-certificates"
    if [ "$purpose" = test ]; then
        has podman || needed="$needed $podman"
        has git || needed="$needed git"
        has dockerd || needed="$needed docker.io"
        ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || needed="$needed postgresql"
        has npm || needed="$needed npm"
        has bwrap || needed="$needed bubblewrap"
        has socat || needed="$needed socat"
        has ip || needed="$needed iproute2"
        # The tests can do without a lighter Chromium and Firefox, and only Debian has these.
        if is_root && grep -qs '^ID=debian' /etc/os-release; then
            has chromium-headless-shell || needed="$needed chromium-headless-shell"
            has firefox-esr || needed="$needed firefox-esr"
        fi
    elif [ "$purpose" = use ]; then
        has_engine || needed="$needed $podman"
    fi
    # A cycle can do without these two, so only the tests send a user for them.
    if { is_root && [ "$purpose" = use ]; } || [ "$purpose" = test ]; then
        has_browser || needed="$needed $browser"
        has debootstrap || needed="$needed debootstrap"
    fi
    [ -n "$needed" ] || return 0
    install="apt-get update && apt-get install -y --no-install-recommends ${needed# }"
    if ! is_root; then
        printf 'Coldframe needs system packages. Run this, then run make again:\n\n' >&2
        printf "    sudo sh -c '%s'\n\n" "$install" >&2
        exit 1
    fi
    echo "Installing ${needed# }" >&2
    DEBIAN_FRONTEND=noninteractive sh -c "$install" >&2
}

install_environment() {
    wanted=$({ pwd; cat pyproject.toml constraints.txt; } | cksum)
    [ "$(cat ".venv/ready-to-$purpose" 2>/dev/null)" != "$wanted" ] || return 0
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Coldframe needs Python 3.11 or newer. Name one: make PYTHON=python3.12" >&2
        exit 1
    fi
    echo "Installing Coldframe into .venv" >&2
    [ -x .venv/bin/pip ] || "$python" -m venv --clear .venv
    project=.
    set --
    [ "$purpose" != fast ] || project=".[test]"
    if [ "$purpose" = test ]; then
        project=".[test]"
        set -- HuggingFaceTB/SmolLM2-135M-Instruct HuggingFaceTB/SmolVLM-256M-Instruct
    fi
    if ! .venv/bin/pip install -c constraints.txt -e "$project" >.venv/install.log 2>&1; then
        tail -n 20 .venv/install.log >&2
        exit 1
    fi
    if [ "$purpose" = test ]; then # the tests fill images from this folder, and from no index
        .venv/bin/pip download -q --only-binary=:all: -c constraints.txt -d .venv/wheels \
            pytest coverage ruff mypy setuptools hatch-vcs editables >>.venv/install.log 2>&1
    fi
    echo "$wanted" >.venv/ready-to-demo
    [ "$project" = . ] || echo "$wanted" >.venv/ready-to-fast
    case $purpose in demo | fast) return 0 ;; esac
    .venv/bin/coldframe setup
    for model in "$@"; do
        COLDFRAME_BASE_URL='' COLDFRAME_PROVIDER='' COLDFRAME_MODEL_PORTS=none \
            .venv/bin/coldframe setup --model "$model"
    done
    echo "$wanted" | tee .venv/ready-to-use >".venv/ready-to-$purpose"
}

# Off the PATH, and in an environment of its own: Browser Use pins other versions than ours.
install_test_tools() {
    from_npm="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 axe-core@4.14.1"
    from_pypi="browser-use==0.13.14"
    tools=$PWD/.venv/tools
    wanted="$tools $from_npm $from_pypi"
    [ "$(uname)" = Linux ] || return 0 # their tests need network namespaces
    [ "$(cat "$tools/ready" 2>/dev/null)" != "$wanted" ] || return 0
    echo "Installing Claude Code, Codex, Browser Use and axe-core into .venv/tools" >&2
    rm -rf "$tools"
    mkdir -p "$tools/bin"
    # shellcheck disable=SC2086
    if ! {
        npm install --prefix "$tools" --no-audit --no-fund $from_npm &&
            "$python" -m venv "$tools/python" &&
            "$tools/python/bin/pip" install "$from_pypi"
    } >"$tools/install.log" 2>&1; then
        tail -n 20 "$tools/install.log" >&2
        exit 1
    fi
    ln -s ../node_modules/.bin/claude ../node_modules/.bin/codex ../python/bin/browser-use \
        "$tools/bin"
    echo "$wanted" >"$tools/ready"
}

install_toolchains() {
    [ "$(uname)" = Linux ] || return 0
    .venv/bin/python -m tests.support.toolchains >&2
}

install_peers() {
    wanted=$({ pwd; cat tests/benchmarks/peers.txt; } | cksum)
    [ "$(cat .venv/peers/ready 2>/dev/null)" != "$wanted" ] || return 0
    echo "Installing the benchmarks' peers into .venv/peers" >&2
    "$python" -m venv .venv/peers
    .venv/peers/bin/pip install -q -r tests/benchmarks/peers.txt
    .venv/bin/pip install -q --no-deps miniwob==1.1.0
    echo "$wanted" >.venv/peers/ready
}

if has apt-get; then install_packages; fi
install_environment
case ${1:-} in
test)
    install_test_tools
    install_toolchains
    .venv/bin/python -m tests.support.tutorial
    ;;
bench) install_peers ;;
esac
