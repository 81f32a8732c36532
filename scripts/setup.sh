#!/usr/bin/env bash
# Installs what is missing for the named groups: build, test, lint, formats, bench.
# On any system but Debian 12 it only says what they need.
set -euo pipefail

declare -A packages=(
    [build]="g++ cmake ninja-build ccache pkg-config glslang-dev glslang-tools spirv-tools
             libvulkan-dev libvulkan-volk-dev libllvm16 libfmt-dev nlohmann-json3-dev libxxhash-dev
             libcli11-dev libegl-dev libgles-dev opencl-c-headers
             libpng-dev zlib1g-dev libjpeg-dev libwebp-dev libtiff-dev liblcms2-dev libexif-dev
             libavformat-dev libavcodec-dev libavdevice-dev libswscale-dev libswresample-dev"
    [test]="libgtest-dev libgmock-dev mesa-vulkan-drivers vulkan-validationlayers locales
            libegl1 libegl-mesa0 libgl1-mesa-dri pocl-opencl-icd ocl-icd-libopencl1
            libglx-dev libglx-mesa0 xvfb xauth
            python3-pytest python3-numpy python3-pil python3-png python3-tifffile ffmpeg"
    [lint]="git clang-format clang-tidy python3-venv"
    [formats]="libvips-tools"
    [bench]="python3-venv"
)

needed=()
for group in "$@"; do
    # shellcheck disable=SC2206
    needed+=(${packages[$group]})
done

if ! grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
    echo "This is not Debian 12, so nothing is installed. pixweld needs these, by Debian's names:"
    echo "${needed[*]}" | fold -s -w 96 | sed 's/^/    /'
    exit 0
fi

missing=()
for package in "${needed[@]}"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
        missing+=("$package")
    fi
done
if ((${#missing[@]} == 0)); then
    exit 0
fi

echo "Installing these Debian packages, and what they depend on:"
echo "${missing[*]}" | fold -s -w 96 | sed 's/^/    /'
as_root=()
if ((EUID != 0)); then
    as_root=(sudo)
fi
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}"
