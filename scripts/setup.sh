#!/usr/bin/env bash
# Installs what is missing for the named groups, which are the keys below. camera, ffmpeg and dotnet
# also fill a folder in $BUILD. On any system but Debian 12, Debian's packages are only named.
set -euo pipefail
build=${BUILD:-build}

declare -A packages=(
    [build]="g++ cmake ninja-build ccache pkg-config glslang-dev glslang-tools spirv-tools
             libvulkan-dev libvulkan-volk-dev libllvm16 libfmt-dev nlohmann-json3-dev libxxhash-dev
             libcli11-dev libegl-dev libgles-dev opencl-c-headers libpangocairo-1.0-0 fonts-dejavu-core
             libpng-dev zlib1g-dev libjpeg-dev libwebp-dev libtiff-dev liblcms2-dev libexif-dev
             libavformat-dev libavcodec-dev libavdevice-dev libswscale-dev libswresample-dev"
    [test]="libgtest-dev libgmock-dev mesa-vulkan-drivers vulkan-validationlayers locales
            libegl1 libegl-mesa0 libgl1-mesa-dri pocl-opencl-icd ocl-icd-libopencl1
            libglx-dev libglx-mesa0 xvfb xauth python3-xlib
            zsh fish man-db graphviz python3-pycparser
            python3-pytest python3-numpy python3-pil python3-png python3-tifffile ffmpeg"
    [viewer]="libglfw3-dev libimgui-dev libgl-dev libfreetype-dev libfontconfig-dev fonts-inter"
    [lint]="git clang-format clang-tidy-22 python3-venv"
    [python]="python3-dev python3-venv python3-numpy"
    [wheel]="python3-dev python3-venv"
    [ray]="python3-venv"
    [deb]="dpkg-dev file"
    [formats]="libvips-tools"
    [bench]="python3-venv ffmpeg libvips-tools"
    [fuzz]="clang-22 libclang-rt-22-dev llvm-22"
    [camera]="qemu-system-x86 busybox-static v4l-utils"
    [ffmpeg]=""
    [dotnet]=""
    [hosts]="libgstreamer-plugins-base1.0-dev frei0r-plugins-dev"
    [players]="gstreamer1.0-tools gstreamer1.0-plugins-base python3-gi gir1.2-gst-plugins-base-1.0
               libgles2 melt"
    [windows]="g++-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev python3"
    [wine]="wine wine64"
    [arm]="g++-aarch64-linux-gnu g++-arm-linux-gnueabihf"
    [java]="default-jdk-headless"
    [java-test]="junit4 android-platform-frameworks-native-headers"
    [android]="dpkg-dev python3"
    [qemu]="qemu-user"
)

needed=()
for group in "$@"; do
    # shellcheck disable=SC2206
    needed+=(${packages[$group]})
done

as_root=()
if ((EUID != 0)); then
    as_root=(sudo)
fi

is_debian_12() {
    grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release
}

install_packages() {
    if ! is_debian_12; then
        echo "This is not Debian 12, so nothing is installed. pixweld needs these, by Debian's names:"
        echo "${needed[*]}" | fold -s -w 96 | sed 's/^/    /'
        return
    fi
    local missing=()
    for package in "${needed[@]}"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    echo "Installing these Debian packages, and what they depend on:"
    echo "${missing[*]}" | fold -s -w 96 | sed 's/^/    /'
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# To install it would change how this machine boots.
unpack_kernel() {
    if ! is_debian_12 || [[ $(dpkg --print-architecture) != amd64 ]]; then
        echo "The camera's guest needs Debian 12 on x86-64." >&2
        exit 1
    fi
    "${as_root[@]}" apt-get update -qq
    local package
    package=$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ { print $2 }')
    echo "Unpacking Debian's $package into $1"
    rm -rf "$1.part" && mkdir -p "$1.part"
    (cd "$1.part" && apt-get download -qq "$package" && dpkg-deb -x ./*.deb . && rm ./*.deb)
    mv "$1.part" "$1"
}

install_from_conda_forge() {
    if ! command -v micromamba >/dev/null; then
        echo "$1 comes from conda-forge: install micromamba first." >&2
        exit 1
    fi
    echo "Installing conda-forge's $1 into $2"
    micromamba create -q -y -p "$(realpath -m "$2")" --override-channels -c conda-forge "$1"
}

install_packages
if [[ " $* " == *" camera "* && ! -d $build/guest-kernel ]]; then
    unpack_kernel "$build/guest-kernel"
fi
if [[ " $* " == *" ffmpeg "* && ! -x $build/current-ffmpeg/bin/ffmpeg ]]; then
    install_from_conda_forge 'ffmpeg=*=gpl*' "$build/current-ffmpeg"
fi
if [[ " $* " == *" dotnet "* ]]; then
    for version in ${DOTNET_VERSIONS:-8}; do
        if [[ ! -d $build/dotnet-$version/lib/dotnet/sdk ]]; then
            install_from_conda_forge "dotnet-sdk=$version" "$build/dotnet-$version"
        fi
    done
fi
