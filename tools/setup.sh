# Sourced by the other scripts: installs what is missing, and builds.
# Everything that it prints goes to standard error, so that the program's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_folder=$root/build

# Debian 12's names. The last line lets everything run without a GPU.
run_packages=(
  g++ cmake ninja-build pkg-config python3-glad fonts-dejavu-core
  libcli11-dev libegl-dev libexif-dev libfmt-dev libgl-dev libglfw3-dev libglm-dev libglx-dev libhwy-dev libimgui-dev
  libjpeg-dev libopenexr-dev libopengl-dev libpng-dev libstb-dev libtomlplusplus-dev libvulkan-dev nlohmann-json3-dev
  ocl-icd-opencl-dev opencl-clhpp-headers
  libegl-mesa0 libgl1-mesa-dri libglx-mesa0 pocl-opencl-icd
)
test_packages=(ffmpeg libgmock-dev libgtest-dev libvips-tools mesa-vulkan-drivers oclgrind python3-pil time x11-apps xauth xclip xdotool xvfb)
sanitize_packages=(clang libclang-rt-dev)
deb_packages=(dpkg-dev file git)

wanted_packages=()

install_packages() {
  wanted_packages=("$@")
  command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing: ${missing[*]}"
  local as_root=()
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2

# build TARGETS [CMAKE OPTION...]
build() {
  local targets generator=()
  read -ra targets <<<"$1"
  shift
  [[ ! -f $build_folder/CMakeCache.txt ]] && command -v ninja >/dev/null && generator=(-G Ninja)
  if [[ $# -gt 0 || ! -f $build_folder/cmake_install.cmake ]] &&
    ! cmake -S "$root" -B "$build_folder" --log-level=WARNING "${generator[@]}" "$@"; then
    echo "Something that mipfold needs is missing. Install your system's equivalents of these Debian packages:"
    echo "${wanted_packages[*]}" | fold -s -w 100
    return 1
  fi
  # Quiet when there is nothing to do.
  cmake --build "$build_folder" --target "${targets[@]}" --parallel "$(nproc)" |
    { grep --line-buffered -vE '^ninja: no work to do|Re-checking globbed directories' || true; }
} >&2

# Runs ctest on a display of its own.
run_tests() {
  env -u WAYLAND_DISPLAY xvfb-run --auto-servernum --server-args='-screen 0 1920x1080x24 -noreset' \
    ctest --test-dir "$build_folder" --output-on-failure --parallel "$(nproc)" "$@"
}
