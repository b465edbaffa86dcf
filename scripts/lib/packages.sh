# shellcheck shell=bash
# Installs the Debian packages that a script needs.

say() { printf '\n== %s\n' "$*"; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

has_apt() { command -v apt-get >/dev/null; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

as_root() {
  ((EUID != 0)) || { "$@"; return; }
  command -v sudo >/dev/null || die "needs root or sudo for: ${*:1:3} ..."
  sudo "$@"
}

apt_get() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"; }

update_package_lists() {
  [[ -v package_lists_updated ]] && return
  say "Updating the package lists"
  # One unreachable source need not stop an installation from the others.
  apt_get update || echo "Going on with the lists as they are."
  package_lists_updated=1
}

install_packages() {
  if ! has_apt; then
    say "This system has no apt. Assuming that it has the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Will install with apt: ${missing[*]}"
  update_package_lists
  apt_get install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# unpack_package PACKAGE FOLDER: for a server, whose installation would start a service.
unpack_package() {
  if ! has_apt || is_installed "$1" || [[ -d $2/usr/share/doc/$1 ]]; then return; fi
  say "Will unpack into $2, without installing it: $1"
  update_package_lists
  mkdir -p "$2"
  (cd "$2" && apt-get -qq download "$1" && dpkg-deb --extract "$1"_*.deb . && rm "$1"_*.deb) ||
    echo "Going on without $1: its tests will be skipped."
}

# prepare_source_apt FOLDER: lets source_apt fetch source packages, with lists of its own in FOLDER.
prepare_source_apt() {
  source_apt_dir=$1
  mkdir -p "$1/lists/partial" "$1/sources"
  local list
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -f $list ]] || continue
    sed 's/^Types:.*/Types: deb-src/; s/^deb /deb-src /' "$list" >"$1/sources/${list##*/}"
  done
  # Other vendors' repositories often have no sources.
  source_apt update || echo "Going on with the lists that could be fetched."
}

source_apt() {
  apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$source_apt_dir/sources" \
    -o "Dir::State::Lists=$source_apt_dir/lists" -o "Dir::Cache=$source_apt_dir" "$@"
}
