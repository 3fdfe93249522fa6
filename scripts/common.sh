# shellcheck shell=bash
# Shared by install.sh, test.sh and the other scripts, which set `root` first. Keep to bash 3.2, which macOS ships.

# Under `env -i` bash makes up a PATH but does not pass it on, and the compiler needs one.
export PATH

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

step() { printf '==> %s\n' "$*"; }

has() { command -v "$1" >/dev/null 2>&1; }

cores() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"; }

# Package names, separated by spaces. The build can do without the optional ones: CMake has a pinned archive of each.
missing=''
optional=''

# need APT_PACKAGE BREW_FORMULA TEST...: notes the package as missing unless TEST succeeds.
need() {
  local package=$1
  if has brew && ! has apt-get; then
    package=$2
  fi
  shift 2
  "$@" >/dev/null 2>&1 || missing="$missing $package"
}

# want_library APT_PACKAGE HEADER
want_library() {
  if has apt-get && [ ! -e "/usr/include/$2" ] && [ ! -e "/usr/local/include/$2" ]; then
    optional="$optional $1"
  fi
}

need_build_tools() {
  if [ "$(uname -s)" = Darwin ]; then
    xcode-select -p >/dev/null 2>&1 || die "the compiler is missing. Run: xcode-select --install"
  else
    need g++ gcc has "${CXX:-c++}"
  fi
  need cmake cmake has cmake
  need ninja-build ninja has ninja
  need git git has git
  if has apt-get; then
    need ca-certificates ca-certificates test -e /etc/ssl/certs/ca-certificates.crt
  fi
  want_library libtomlplusplus-dev toml++/toml.h
  want_library libfmt-dev fmt/format.h
  want_library libxxhash-dev xxhash.h
  want_library libutf8proc-dev utf8proc.h
  want_library libcli11-dev CLI/CLI.hpp
  want_library libmbedtls-dev mbedtls/sha256.h
  want_library libsqlite3-dev sqlite3.h
  want_library libyaml-cpp-dev yaml-cpp/yaml.h
  want_library libzstd-dev zstd.h
}

# Sets `version` to what follows the names of LLVM 19's programs.
# shellcheck disable=SC2034 # The caller reads it.
use_llvm() {
  if ! has apt-get && has brew; then
    PATH=$(brew --prefix)/opt/llvm@19/bin:$PATH
    version=''
  else
    version=-19
  fi
}

# Also sets `pytest` to the words that run it.
need_test_tools() {
  # Debian's pytest belongs to Debian's Python, which need not be the first on PATH.
  if has apt-get; then
    pytest=(/usr/bin/python3 -m pytest)
    need strace strace has strace
    need time gnu-time test -x /usr/bin/time
    need util-linux util-linux has setpriv
    need python3-yaml pyyaml /usr/bin/python3 -c 'import yaml'
    need chromium chromium has chromium
  else
    # Homebrew has no PyYAML, and its pytest sees no other Python's packages.
    pytest=(env "PYTHONPATH=$root/build/python" pytest)
    [ -d "$root/build/python/yaml" ] || python3 -m pip install --quiet --target "$root/build/python" PyYAML==6.0.2 ||
      step "pip could not get PyYAML, so the tests that need it will be skipped"
  fi
  need python3-pytest pytest "${pytest[@]}" --version
  need npm node has npm
  need curl curl has curl
  need unzip unzip has unzip
  need zsh zsh has zsh
  need fish fish has fish
}

is_root() { [ "$(id -u)" -eq 0 ]; }

can_be_root() { is_root || { has sudo && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; }; }

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive "PATH=$PATH:/usr/sbin:/sbin" apt-get -qq -o DPkg::Lock::Timeout=300)
  if is_root; then
    "${command[@]}" "$@"
  else
    sudo "${command[@]}" "$@"
  fi
}

install_with_apt() {
  local package packages=$missing
  step "Installing with apt:$missing$optional"
  if ! can_be_root; then
    [ -z "$missing" ] || die "these packages are missing, and installing them needs root:$missing$optional
Ask an administrator to run: apt-get install$missing$optional"
    step "That needs root, so the build will download pinned sources of those libraries instead"
    return
  fi
  # One broken third-party source fails the update, although the packages that we need are listed.
  apt_get update || step "apt-get update failed; trying with the lists that it has"
  for package in $optional; do
    if apt-cache show "$package" >/dev/null 2>&1; then
      packages="$packages $package"
    fi
  done
  # shellcheck disable=SC2086 # One word for each package.
  apt_get install --yes --no-install-recommends $packages || die "apt could not install:$packages"
}

# Installs what `need` and `want_library` found missing, and runs no package manager if that is nothing.
install_missing() {
  if [ -z "$missing$optional" ]; then
    return
  elif has apt-get; then
    install_with_apt
  elif has brew; then
    step "Installing with Homebrew:$missing"
    # shellcheck disable=SC2086 # One word for each formula.
    brew install $missing
  else
    die "these are missing (Debian's names), and there is no apt or Homebrew to install them:$missing"
  fi
  missing='' optional=''
  hash -r
}

# Prints the addresses of Debian's main archive that apt is set to use, each with a final slash. On other systems, none.
debian_mirrors() {
  local release
  grep -qsx 'ID=debian' /etc/os-release || return 0
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt expands it.
  apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
    sed -En "s/^($release|(old)*stable|testing|unstable|sid) main //p" | sort -u
}

# configure PRESET BUILD_FOLDER
configure() {
  # CMake refuses a build folder that was moved or copied along with the checkout.
  if [ -f "$2/CMakeCache.txt" ] && ! grep -qxF "CMAKE_CACHEFILE_DIR:INTERNAL=$2" "$2/CMakeCache.txt"; then
    rm -rf "$2/CMakeCache.txt" "$2/CMakeFiles"
  fi
  cmake -S "${root:?}" --preset "$1" --log-level=WARNING >/dev/null
}

project_version() { sed -n 's/^project(.* VERSION \([^ ]*\) .*/\1/p' "$root/CMakeLists.txt"; }

# make_packages BUILD_FOLDER OUTPUT_FOLDER
make_packages() {
  local package name version
  version=$(project_version)
  step "Packaging"
  rm -rf "$1/cpack"
  (umask 022 && cpack --config "$1/CPackConfig.cmake" -B "$1/cpack" >/dev/null)
  mkdir -p "$2"
  for package in "$1"/cpack/repo-context-hooks*; do
    name=${package##*/}
    # In our own folder, another version's goes: install.sh and npm must find only one.
    [[ $2 != "$root"/build/* ]] || rm -f "$2/${name%%"$version"*}"[0-9]*"${name#*"$version"}"
    mv "$package" "$2/"
    echo "$2/$name"
  done
  write_checksums "$2"
}

# write_checksums FOLDER: lists its packages in SHA256SUMS.
write_checksums() {
  (cd "$1" && { sha256sum repo-context-hooks* 2>/dev/null || shasum -a 256 repo-context-hooks*; } >SHA256SUMS)
}

# conda_tool NAME VERSION: prints the bin folder of that conda-forge package, which is installed on first use.
conda_tool() {
  local client folder=${XDG_CACHE_HOME:-$HOME/.cache}/repo-context-hooks-tests/$1-$2
  if [ ! -e "$folder/.complete" ]; then
    client=$(command -v micromamba || command -v mamba || command -v conda) ||
      die "$1 $2 is missing. Install that, or micromamba to get it from conda-forge."
    step "Getting $1 $2 from conda-forge" >&2
    rm -rf "$folder"
    "$client" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$1=$2" >&2 ||
      die "${client##*/} could not install $1 $2"
    touch "$folder/.complete"
  fi
  echo "$folder/bin"
}

# pinned_tool NAME VERSION FLAG: prints the path of that program: the machine's own, if FLAG makes it name that version.
pinned_tool() {
  local folder
  if [ "$("$1" "$3" 2>/dev/null | head -n 1)" = "$2" ]; then
    command -v "$1"
  else
    folder=$(conda_tool "$1" "$2") && echo "$folder/$1"
  fi
}
