# Sourced by the scripts of .ci. Written for Debian and Ubuntu.

# install_packages PKG...: installs the packages, unless all are there already.
install_packages() {
    # `dpkg -s` also succeeds for a package that was removed but has left its configuration.
    local installed as_root=
    installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null |
        sort -u | grep -c ' installed$' || true)
    [ "$installed" -lt "$(printf '%s\n' "$@" | sort -u | wc -l)" ] || return 0
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}
