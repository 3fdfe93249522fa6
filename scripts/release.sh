#!/usr/bin/env bash
# Usage: scripts/release.sh FOLDER DOWNLOAD_URL HOMEPAGE
# Completes a FOLDER of every system's packages with SHA256SUMS, install.sh and the Homebrew formula. It uploads nothing.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"

case $#:${1-} in
  1:-h | 1:--help) sed -n '2,3s/^# //p' "$0" && exit 0 ;;
  3:*) ;;
  *) die "it takes a folder and two addresses. Try scripts/release.sh --help" ;;
esac

version=$(project_version)
[[ ${2%/} == */v$version ]] || die "CMakeLists.txt says $version, so the address must end in the tag v$version"

for package in {linux-{x86_64,aarch64},macos-{x86_64,arm64}}.tar.gz windows-x86_64.zip; do
  [ -f "$1/repo-context-hooks-$version-$package" ] || die "$1 has no $package of version $version"
done
for package in '' linux-{x64,arm64}- darwin-{x64,arm64}- win32-x64-; do
  [ -f "$1/repo-context-hooks-$package$version.tgz" ] || die "$1 has no repo-context-hooks-$package$version.tgz"
done

rm -f "$1/repo-context-hooks.rb"
write_checksums "$1"
cp "$root/install.sh" "$1/"
formula=$(<"$root/packaging/homebrew.rb.in")
for system in linux-{x86_64,aarch64} macos-{x86_64,arm64}; do
  archive=repo-context-hooks-$version-$system.tar.gz
  formula=${formula//@url-$system@/${2%/}/$archive}
  formula=${formula//@sha256-$system@/$(sed -n "s/  $archive$//p" "$1/SHA256SUMS")}
done
formula=${formula//@homepage@/$3}
printf '%s\n' "${formula//@version@/$version}" >"$1/repo-context-hooks.rb"
