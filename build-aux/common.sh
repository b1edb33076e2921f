# shellcheck shell=bash
# What the scripts share: installing packages and setting up a build folder.
# Nothing here reads standard input or writes standard output, which belong to the program.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# usage: list_packages PURPOSE…
list_packages() {
  awk -v wanted=" $* " 'NF && index(wanted, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
    "$root/build-aux/packages"
}

is_debian() {
  grep -qsx 'ID=debian' /etc/os-release
}

# usage: say_needed PURPOSE…
say_needed() {
  echo "Emberscope needs these packages, by their names in Debian 12"
  echo "(at least Meson 1.0, GLib 2.74, GTK 4.8 and libadwaita 1.2):"
  list_packages "$@" | xargs | fold -s -w 76 | sed 's/^/  /'
} >&2

# Elsewhere than on Debian it does nothing: configure() lists the packages if the build lacks any.
# usage: install_packages PURPOSE…
install_packages() {
  local wanted missing as_root=()
  purposes=("$@")
  is_debian || return 0
  mapfile -t wanted < <(list_packages "$@")
  mapfile -t missing < <(list_packages "$@" | grep -vxFf <(
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
      sed -n 's/^installed //p'
  ))
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  # One unreachable source fails the update, though the packages may come from another.
  "${as_root[@]}" apt-get update -qq || true
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq \
    -o DPkg::Lock::Timeout=300 --no-install-recommends "${missing[@]}"; then
    echo "They could not be installed. As root, run: apt-get install ${missing[*]}"
    return 1
  fi
} >&2 </dev/null

# Sets the folder up again unless that was done from this checkout, with these very options.
# usage: configure FOLDER [MESON-OPTION…]
configure() {
  local folder=$1 stamp=$1/configured-with
  shift
  [[ -f $folder/build.ninja && -f $stamp && $(<"$stamp") == "$root $*" ]] && return
  # Meson keeps the options of before there. The objects stay, and are reused where they still fit.
  rm -rf "$folder/meson-private" "$stamp"
  if ! meson setup "$@" "$folder" "$root"; then
    is_debian || say_needed "${purposes[@]}"
    return 1
  fi
  echo "$root $*" >"$stamp"
} >&2 </dev/null
