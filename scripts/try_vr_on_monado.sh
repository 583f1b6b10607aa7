#!/bin/sh
# Runs the VR view against Monado's simulated headset, and saves what the headset shows.
#
#     sudo scripts/try_vr_on_monado.sh FOLDER
#
# Monado is packaged from Debian 13 on, so the first run builds a small Debian 13 in FOLDER, with
# debootstrap. The checkout's .venv must have the `vr` extra. Pictures are left in FOLDER/out.
set -eu

checkout=$(cd "$(dirname "$0")/.." && pwd)
python="$checkout/.venv/bin/python"
root=$(realpath -m "${1:?Name a folder for the Debian 13 system.}")

if [ ! -x "$root/usr/bin/monado-service" ]; then
    debootstrap --variant=minbase trixie "$root"
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
    chmod +x "$root/usr/sbin/policy-rc.d"
    DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install --yes --no-install-recommends \
        monado-service libopenxr1-monado mesa-vulkan-drivers libgl1-mesa-dri libglx-mesa0 libegl-mesa0 \
        libegl1 libgl1 libopengl0 xvfb xauth x11-apps
fi

# The mounts and the network are private to this command, and end with it.
unshare --mount --net --pid --fork sh -eu -c '
    root=$1 checkout=$2 python=$3
    shift 3
    for folder in "$checkout" "$@"; do
        mkdir -p "$root$folder"
        mount --bind -o ro "$folder" "$root$folder"
    done
    mount -t proc proc "$root/proc"
    mount -t tmpfs tmpfs "$root/tmp"
    mkdir -p "$root/dev/shm" "$root/out"
    mount -t tmpfs tmpfs "$root/dev/shm"
    chroot "$root" env -i PATH=/usr/bin:/bin HOME=/tmp XDG_RUNTIME_DIR=/tmp PYTHONPATH="$checkout" \
        xvfb-run --server-args="-screen 0 1280x720x24" "$python" "$checkout/scripts/monado_check.py" /out
' sh "$root" "$checkout" "$python" "$("$python" -c 'import sys; print(sys.base_prefix)')"
