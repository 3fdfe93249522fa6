#!/usr/bin/env bash
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"
cd "$root"

usage() {
  cat <<'END'
Usage: scripts/cross.sh [--build-type TYPE] [--no-tests] [TARGET...] [-- arguments of pytest]

On Debian or Ubuntu, builds and packages for other systems, into build/cross/TARGET. By default it takes every target.

  linux-aarch64    Built with g++; the end-to-end tests then run under qemu-user
  windows-x86_64   Built with MinGW-w64; the unit tests and part of the end-to-end tests then run under wine
  macos-arm64      Compiled and linked with zig; never run
  macos-x86_64     The same

  --build-type TYPE   Release (the default), or Debug, which is unoptimised and much quicker to build
  --no-tests          Only build and package

Example: scripts/cross.sh --build-type Debug linux-aarch64 -- -k continuity
END
}

build_type=Release
run_tests=true
targets=''
while [ $# -gt 0 ]; do
  case $1 in
    -h | --help) usage && exit 0 ;;
    --build-type)
      case ${2-} in Release | Debug) build_type=$2 ;; *) die "--build-type takes Release or Debug" ;; esac
      shift
      ;;
    --no-tests) run_tests=false ;;
    linux-aarch64 | windows-x86_64 | macos-arm64 | macos-x86_64) targets="$targets $1" ;;
    --) shift && break ;;
    *) die "unknown argument: $1. Try scripts/cross.sh --help" ;;
  esac
  shift
done
targets=${targets:-linux-aarch64 windows-x86_64 macos-arm64 macos-x86_64}

has apt-get || die "this needs Debian or Ubuntu. On other systems, scripts/package.sh builds for the machine itself."
need_build_tools
# To generate SQLite's source.
need make - has make
need tcl - has tclsh
if [[ $targets == *linux-aarch64* ]]; then
  need g++-aarch64-linux-gnu - has aarch64-linux-gnu-g++
  if $run_tests; then
    need qemu-user - has qemu-aarch64
    need_test_tools
  fi
fi
if [[ $targets == *windows-x86_64* ]]; then
  need g++-mingw-w64-x86-64-posix - has x86_64-w64-mingw32-g++-posix
  need lld-19 - has ld.lld-19
  need llvm-19 - has llvm-ar-19
  if $run_tests; then
    need wine - has wine
    need wine64 - test -x /usr/lib/wine/wine64
    # Without it a program now and then finds its addresses taken, and does not start.
    need wine64-preloader - test -x /usr/lib/wine/wine64-preloader
    need_test_tools
  fi
fi
install_missing

# write_launcher FILE WORD...: a script that runs the words, as they are written, with its own arguments.
write_launcher() {
  mkdir -p "$(dirname -- "$1")"
  printf '#!/bin/sh\nexec %s "$@"\n' "${*:2}" >"$1"
  chmod +x "$1"
}

# build_with TARGET CMAKE_OPTION...
build_with() {
  local name build=$root/build/cross/$1
  # Header-only libraries serve any target. They are all that the build may find here; it compiles the others itself.
  mkdir -p "$build/found/usr/include"
  for name in toml++ fmt xxhash.h CLI; do
    [ ! -e "/usr/include/$name" ] || ln -sfn "/usr/include/$name" "$build/found/usr/include/$name"
  done
  step "Building for $1 ($build_type)"
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING --no-warn-unused-cli \
    "-DCMAKE_BUILD_TYPE=$build_type" -DRCH_BUILD_TESTS=OFF -DCMAKE_{C,CXX}_FLAGS_DEBUG=-O0 \
    "-DRCH_ARCHIVE_DIR=$root/build/archives" "-DCMAKE_SYSTEM_PROCESSOR=${1#*-}" \
    "-DCMAKE_FIND_ROOT_PATH=$build/found" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY \
    -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER "${@:2}" >/dev/null
  cmake --build "$build" --target programs --parallel "$(cores)"
  make_packages "$build" "$build/packages"
}

# The tests unpack the zip themselves: see tests/support/wine.py.
build_for_windows() {
  local build=$root/build/cross/windows-x86_64
  # MinGW's own archiver and linker take minutes over a unit with many inline functions. Debian's compiler ignores
  # -fuse-ld, so a spec names the other linker.
  mkdir -p "$build"
  printf '*linker:\nld.lld-19\n' >"$build/lld.spec"
  build_with windows-x86_64 -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix \
    -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix "-DRCH_BUILD_TESTS=$run_tests" \
    "-DCMAKE_AR=$(command -v llvm-ar-19)" "-DCMAKE_RANLIB=$(command -v llvm-ranlib-19)" \
    "-DCMAKE_EXE_LINKER_FLAGS=-fno-use-linker-plugin -specs=\"$build/lld.spec\""
  if $run_tests; then
    cmake --build "$build" --target unit_tests windows_helper --parallel "$(cores)"
    step "Unit and end-to-end tests under wine"
    RCH_PREFIX=$build/emulated "${pytest[@]}" --wine "$@"
  fi
}

build_for_macos() {
  local zig tool processor=${1#macos-} tools=$root/build/cross/$1/tools
  zig=$(pinned_tool zig 0.15.2 version)
  zig=$(printf %q "$zig")
  for tool in cc c++; do
    # Unoptimised, zig would add debug information and UBSan. It cannot compile simdjson's AVX-512 code.
    write_launcher "$tools/$tool" "$zig" "$tool" -target "${processor/arm64/aarch64}-macos.13.3" -g0 \
      -fno-sanitize=undefined -DSIMDJSON_IMPLEMENTATION_ICELAKE=0
  done
  for tool in ar ranlib; do
    write_launcher "$tools/$tool" "$zig" "$tool"
  done
  # CMake insists on install_name_tool, which only shared libraries need.
  build_with "$1" -DCMAKE_SYSTEM_NAME=Darwin "-DCMAKE_C_COMPILER=$tools/cc" "-DCMAKE_CXX_COMPILER=$tools/c++" \
    "-DCMAKE_AR=$tools/ar" "-DCMAKE_RANLIB=$tools/ranlib" -DCMAKE_INSTALL_NAME_TOOL=/bin/false
}

# The tests get a tree in which each program is a launcher for the emulator. So the programs can start each other, and
# the kernel needs to know nothing of aarch64.
test_under_qemu() {
  local program launcher build=$root/build/cross/linux-aarch64
  rm -rf "$build/emulated"
  for program in "$build"/bin/* "$build"/libexec/*/*; do
    launcher=$build/emulated/${program#"$build"/}
    # shellcheck disable=SC2016 # The launcher expands it.
    write_launcher "$launcher" "$(command -v qemu-aarch64)" '"$(/bin/readlink -f "$0").elf"'
    cp "$program" "$launcher.elf"
  done
  step "End-to-end tests under qemu-user"
  RCH_PREFIX=$build/emulated "${pytest[@]}" --emulated -o testpaths=tests/e2e "$@"
}

for target in $targets; do
  if [ "$target" = linux-aarch64 ]; then
    build_with "$target" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc \
      -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++
    ! $run_tests || test_under_qemu "$@"
  elif [ "$target" = windows-x86_64 ]; then
    build_for_windows "$@"
  else
    build_for_macos "$target"
  fi
done
