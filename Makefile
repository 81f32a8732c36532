# Short names for CMake. Each target first installs what it needs (scripts/setup.sh).

BUILD ?= build
CMAKE_FLAGS ?=
PHOTO ?= examples/coffee.jpg
# Debian's own, which sees the python3-* packages. The shell finds it, after set-up has run.
PYTHON ?= $$(command -v /usr/bin/python3 || command -v python3)
VIEWER = $(if $(findstring PIXWELD_VIEWER=OFF,$(CMAKE_FLAGS)),,viewer)
CONFIGURE = cmake -S . -G Ninja --log-level=WARNING -DPython3_EXECUTABLE=$(PYTHON) $(CMAKE_FLAGS)
WITH_PYTHON = -DPIXWELD_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON) \
    -Dnanobind_DIR=$$($(BUILD)/python-venv/bin/python -m nanobind --cmake_dir)

.PHONY: all viewer demo test lint bench bench-large clean
.PHONY: test-backends test-collections test-threads test-memory test-camera test-ffmpeg
.PHONY: jar aar test-java
.PHONY: windows arm64 armhf test-windows test-arm test-arm64 test-armhf install
.NOTPARALLEL:

all:
	@scripts/setup.sh build $(VIEWER)
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_TESTS=OFF
	cmake --build $(BUILD)

# `all` builds it too, where it can. This fails if it cannot.
viewer:
	@scripts/setup.sh build viewer
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_VIEWER=ON
	cmake --build $(BUILD) --target pixweld_view

demo: all
	$(BUILD)/bin/pixweld run -i "$(PHOTO)" -f hsv_adjust=hue_shift=40 -o $(BUILD)/demo.png --timings
	@echo "Shifted the hue of $(PHOTO) into $(BUILD)/demo.png"

# The package, for PYTHONPATH=$(BUILD)/python. Users install it with pip: see docs/python.md.
.PHONY: python
python: $(BUILD)/python-venv
	@scripts/setup.sh build python
	$(CONFIGURE) -B $(BUILD) $(WITH_PYTHON)
	cmake --build $(BUILD) --target pixweld_python_package

test: $(BUILD)/python-venv
	@scripts/setup.sh build viewer test python
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_TESTS=ON $(WITH_PYTHON)
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --parallel $(shell getconf _NPROCESSORS_ONLN)

# Slow: what `test` tries on fewer back ends. With a GPU, add cuda.
BACKENDS ?= vulkan opencl gles gles30
test-backends:
	@scripts/setup.sh build test
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_TESTS=ON
	cmake --build $(BUILD)
	export $$(cat tests/software_drivers.env) PIXWELD_TEST_BACKENDS="$(BACKENDS)" && \
	    $(BUILD)/bin/backends_test --gtest_brief=1 && $(BUILD)/bin/api_test --gtest_brief=1 && \
	    PIXWELD_LIB=$(BUILD)/lib/libpixweld.so $(PYTHON) -B -m pytest -q -p no:cacheprovider tests/filters

# Slow: compares existing shaders with Mesa. COLLECTIONS names folders of transitions or ISF files.
test-collections: all
	@scripts/setup.sh test
	export $$(cat tests/software_drivers.env) PIXWELD_LIB=$(BUILD)/lib/libpixweld.so && \
	    $(PYTHON) -B tests/collections/check.py $(COLLECTIONS)

# Slow: the threading tests under ThreadSanitizer.
test-threads:
	@scripts/setup.sh build test
	$(CONFIGURE) -B $(BUILD)-tsan -DPIXWELD_APPS=OFF -DPIXWELD_SANITIZE=thread
	cmake --build $(BUILD)-tsan --target api_test native_test
	export PIXWELD_TEST_BACKENDS="vulkan gles cpu reference" \
	    TSAN_OPTIONS="halt_on_error=1 suppressions=tests/tsan.supp" && \
	    setarch -R $(BUILD)-tsan/bin/api_test --gtest_brief=1 --gtest_filter='Threads.*:History.*:Joined*' && \
	    setarch -R $(BUILD)-tsan/bin/native_test --gtest_brief=1 --gtest_filter='Hooks.*:NativePixels.*'

# Slow: the tests of the compiler and of the API, under AddressSanitizer and UBSan. The leak
# checker would crash on drivers' thread-local storage, and Vulkan's validation layer leaks.
test-memory:
	@scripts/setup.sh build test
	$(CONFIGURE) -B $(BUILD)-asan -DPIXWELD_APPS=OFF -DPIXWELD_SANITIZE=address,undefined
	cmake --build $(BUILD)-asan --target ir_test glsl_test api_test native_test compute_test
	export $$(cat tests/software_drivers.env) PIXWELD_TEST_BACKENDS="gles gles30 cpu reference" \
	    PIXWELD_TEST_GRAPHS=25 PIXWELD_TEST_WITHOUT=validation ASAN_OPTIONS=intercept_tls_get_addr=0 && \
	    for suite in ir glsl compute native api; do setarch -R $(BUILD)-asan/bin/$${suite}_test --gtest_brief=1 || exit; done

# Slow: fails each allocation and each driver's call in turn. Here cuda is a mock.
.PHONY: test-faults soak soak-threads
FAULT_BACKENDS ?= cpu vulkan cuda opencl gles gles30
test-faults:
	@scripts/setup.sh build test
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_TESTS=ON
	cmake --build $(BUILD) --target faults_test
	export $$(cat tests/software_drivers.env) PIXWELD_TEST_BACKENDS="$(FAULT_BACKENDS)" && \
	    $(BUILD)/bin/faults_test

# Slow: many frames on many threads, while memory and handles must stay level. Mesa's own cache
# would start up to three more threads, whenever the machine is busy.
SOAK_BACKENDS ?= cpu vulkan
SOAK_FRAMES ?= 100000
soak:
	@scripts/setup.sh build test
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_TESTS=ON
	cmake --build $(BUILD) --target pixweld_soak
	export $$(cat tests/software_drivers.env) MESA_SHADER_CACHE_DISABLE=true && \
	    for backend in $(SOAK_BACKENDS); do $(BUILD)/bin/pixweld-soak $$backend $(SOAK_FRAMES) || exit; done

soak-threads:
	@scripts/setup.sh build test
	$(CONFIGURE) -B $(BUILD)-tsan -DPIXWELD_APPS=OFF -DPIXWELD_SANITIZE=thread
	cmake --build $(BUILD)-tsan --target pixweld_soak
	export $$(cat tests/software_drivers.env) MESA_SHADER_CACHE_DISABLE=true \
	    TSAN_OPTIONS="halt_on_error=1 suppressions=tests/tsan.supp" && \
	    for backend in $(SOAK_BACKENDS); do \
	        setarch -R $(BUILD)-tsan/bin/pixweld-soak $$backend $(SOAK_FRAMES) crowd || exit; \
	    done

# Slow: libFuzzer on each parser, under AddressSanitizer and UBSan. FUZZ_TARGETS picks some of the
# folders of tests/fuzz/seeds. Without FFmpeg, no input can reach a network.
.PHONY: fuzz
FUZZ_SECONDS ?= 600
fuzz:
	@scripts/setup.sh build test fuzz
	CC=clang-22 CXX=clang++-22 $(CONFIGURE) -B $(BUILD)-fuzz -DPIXWELD_FUZZ=ON -DPIXWELD_WERROR=OFF \
	    -DPIXWELD_SANITIZE=address,undefined -DPIXWELD_FFMPEG=OFF -DPIXWELD_VIEWER=OFF
	cmake --build $(BUILD)-fuzz --target fuzzer
	scripts/fuzz.sh $(BUILD)-fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

PYTEST = $(PYTHON) -B -m pytest -q -rfs --tb=short -p no:cacheprovider

# Slow: the kernel's virtual camera and a full disk, in a QEMU guest.
test-camera:
	@BUILD=$(BUILD) scripts/setup.sh build test camera
	$(CONFIGURE) -B $(BUILD)
	cmake --build $(BUILD) --target pixweld_cli
	PIXWELD_BIN=$(BUILD)/bin/pixweld $(PYTEST) tests/camera

# Slow: the video tests, on a copy of the program whose module is built against FFmpeg's current
# release. That FFmpeg needs its own, newer C++ runtime.
COPY = $(BUILD)/on-current-ffmpeg
test-ffmpeg:
	@BUILD=$(BUILD) scripts/setup.sh build test ffmpeg
	$(CONFIGURE) -B $(BUILD)
	cmake --build $(BUILD) --target pixweld_cli pixweld_current_ffmpeg
	cp -a $(BUILD)/lib/libpixweld.so* $(BUILD)/lib/libpixweld_media.so* $(COPY)/lib
	ln -sf ../../current-ffmpeg/lib/libstdc++.so.6 ../../current-ffmpeg/lib/libgcc_s.so.1 $(COPY)/lib
	install -D $(BUILD)/bin/pixweld $(COPY)/bin/pixweld
	ldd $(COPY)/lib/libpixweld_ffmpeg.so | grep 'current-ffmpeg/lib/libavcodec'
	export $$(cat tests/software_drivers.env) PIXWELD_BIN=$(COPY)/bin/pixweld && \
	    $(PYTEST) tests/cli/test_video_*.py

# Cross-builds, each into $(BUILD)/NAME: see docs/platforms.md. CROSS_FLAGS=-O1 is quicker to make.
export CROSS_FLAGS ?= -O2 -DNDEBUG
define configure_cross
@scripts/setup.sh build $(if $(filter windows,$1),windows,arm)
@scripts/cross_libraries.sh $1 $(BUILD)/libraries/$1
$(CONFIGURE) -B $(BUILD)/$1 --toolchain cmake/toolchains/$1.cmake -DPIXWELD_TESTS=$2 \
    $(if $(filter windows,$1),-DPIXWELD_ENGINE=ON) \
    -DCMAKE_$(if $(filter windows,$1),FIND_ROOT_PATH,SYSROOT)=$(abspath $(BUILD))/libraries/$1 \
    -DCMAKE_BUILD_TYPE=Cross -DCMAKE_C_FLAGS_CROSS="$(CROSS_FLAGS)" -DCMAKE_CXX_FLAGS_CROSS="$(CROSS_FLAGS)"
endef

windows arm64 armhf:
	$(call configure_cross,$@,OFF)
	cmake --build $(BUILD)/$@

# Slow: the core tests and the command line, under Wine and under QEMU.
CTEST = ctest --output-on-failure --no-tests=error --parallel $(shell getconf _NPROCESSORS_ONLN)
test-windows:
	@scripts/setup.sh test wine
	$(call configure_cross,windows,ON)
	cmake --build $(BUILD)/windows
	scripts/under_wine.sh $(BUILD)/wine $(CTEST) --test-dir $(BUILD)/windows

test-arm: test-arm64 test-armhf
test-arm64 test-armhf: test-%:
	@scripts/setup.sh test qemu
	$(call configure_cross,$*,ON)
	cmake --build $(BUILD)/$*
	$(CTEST) --test-dir $(BUILD)/$*

PREFIX ?= /usr/local
install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

# Packages, into $(BUILD)/dist: see docs/packages.md.
.PHONY: deb wheel test-packages test-ray
deb:
	@scripts/setup.sh build deb
	$(CONFIGURE) -B $(BUILD)
	cmake --build $(BUILD)
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/dist

# With the compiler and flags of $(BUILD), pip's builds come from ccache.
AS_IN_BUILD = CXX=$${CXX:-c++} CMAKE_ARGS="$(CMAKE_FLAGS)"
wheel: $(BUILD)/wheel-venv
	@scripts/setup.sh build
	$(AS_IN_BUILD) PATH="$(abspath $<)/bin:$$PATH" python -B scripts/wheel.py $(BUILD)/dist

# Installs each package, and the last commit by its git URL, in an empty folder.
test-packages: deb wheel
	@scripts/setup.sh test
	$(AS_IN_BUILD) PIXWELD_BUILD=$(abspath $(BUILD)) $(PYTEST) tests/packages

# Slow: a Ray cluster of two nodes on loopback.
test-ray: python $(BUILD)/ray-venv
	PYTHONPATH=$(abspath $(BUILD))/python PIXWELD_BIN=$(abspath $(BUILD))/bin/pixweld \
	    $(BUILD)/ray-venv/bin/python -B -m pytest -q -rfs --tb=short -p no:cacheprovider tests/ray

# The NuGet package, for .NET 8 and later, in $(BUILD)/dotnet/feed.
.PHONY: nuget test-dotnet
nuget:
	@BUILD=$(BUILD) DOTNET_VERSIONS=8 scripts/setup.sh build dotnet
	$(CONFIGURE) -B $(BUILD)
	cmake --build $(BUILD) --target pixweld
	scripts/dotnet.sh $(BUILD) 8 pack bindings/dotnet/Pixweld \
	    -p:PixweldLibrary="$$(realpath -s $(BUILD)/lib/libpixweld.so)"
	rm -rf $(BUILD)/dotnet/restored

# Slow: the C# tests and example, as programs that use that package.
DOTNET_VERSIONS ?= 8 10
test-dotnet: nuget
	@BUILD=$(BUILD) DOTNET_VERSIONS="$(DOTNET_VERSIONS)" scripts/setup.sh test dotnet
	export $$(cat tests/software_drivers.env) PIXWELD_CACHE_DIR=$(BUILD)/test-cache && \
	    for version in $(DOTNET_VERSIONS); do \
	        scripts/dotnet.sh $(BUILD) $$version run -c Release --project bindings/dotnet/Tests -- include || exit; \
	    done
	PIXWELD_BIN=$(BUILD)/bin/pixweld $(PYTEST) tests/docs/dotnet_examples.py

jar:
	@scripts/setup.sh build java
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_JAVA=ON -DPIXWELD_TESTS=OFF
	cmake --build $(BUILD) --target pixweld_jar

# Needs Gradle, Android's SDK in $ANDROID_HOME and its NDK in $ANDROID_NDK: see docs/java.md.
ANDROID_ABIS ?= arm64-v8a armeabi-v7a x86_64
aar:
	@scripts/setup.sh build android
	@for abi in $(ANDROID_ABIS); do \
	    scripts/cross_libraries.sh android-$$abi $(BUILD)/libraries/android-$$abi || exit; done
	gradle -p bindings/java/android -Pabis="$(ANDROID_ABIS)" \
	    -Plibraries=$(abspath $(BUILD))/libraries :library:assembleRelease :camera:assembleDebug

test-java:
	@scripts/setup.sh build test lint java java-test
	@scripts/cross_libraries.sh android-api $(BUILD)/libraries/android-api
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_JAVA=ON -DPIXWELD_TESTS=ON -DPIXWELD_WERROR=ON
	cmake --build $(BUILD) --target pixweld_jar pixweld_jni_on_mocks
	bindings/java/tests/run.sh $(BUILD)
	PIXWELD_BIN=$(BUILD)/bin/pixweld $(PYTEST) tests/docs/java_examples.py
	clang-tidy-22 --quiet --config-file=.clang-tidy --header-filter=/bindings/java/ -p $(BUILD) \
	    $(BUILD)/bindings/java/CMakeFiles/pixweld_jni_on_mocks.dir/Unity/*.cxx

# The GStreamer element, the frei0r plug-ins and the library for game engines.
.PHONY: hosts test-hosts
HOSTS ?= GSTREAMER FREI0R ENGINE
hosts:
	@scripts/setup.sh build hosts
	$(CONFIGURE) -B $(BUILD) $(HOSTS:%=-DPIXWELD_%=ON)
	cmake --build $(BUILD) --target pixweld_hosts

# Slow: those in GStreamer, FFmpeg, MLT and stand-ins for engines; and clang-tidy, since `lint` sees
# only what is built.
test-hosts:
	@BUILD=$(BUILD) DOTNET_VERSIONS=8 scripts/setup.sh build test lint hosts players dotnet
	$(CONFIGURE) -B $(BUILD) $(HOSTS:%=-DPIXWELD_%=ON) -DPIXWELD_TESTS=ON
	cmake --build $(BUILD) --target pixweld_cli pixweld_hosts engine_test
	export $$(cat tests/software_drivers.env) PIXWELD_CACHE_DIR=$(BUILD)/test-cache && \
	    PIXWELD_BUILD=$(BUILD) $(PYTEST) tests/hosts && $(BUILD)/bin/engine_test --gtest_brief=1 && \
	    LD_LIBRARY_PATH="$$(realpath $(BUILD)/lib)" scripts/dotnet.sh $(BUILD) 8 run --project tests/hosts/unity
	scripts/tidy.sh $(BUILD) '/integrations/\|/tests/hosts/'

lint: $(BUILD)/lint-venv python
	@scripts/setup.sh build viewer test lint
	$(CONFIGURE) -B $(BUILD) -DPIXWELD_TESTS=ON
	scripts/lint.sh $(BUILD)

bench: all $(BUILD)/bench-venv
	$(BUILD)/bench-venv/bin/python -B bench/run.py --pixweld $(BUILD)/bin/pixweld --out $(BUILD) $(BENCH_FLAGS)

# Slow: a 30,000x20,000 picture from file to file, beside libvips. It needs 4 GB of disk.
bench-large: all $(BUILD)/bench-venv
	$(BUILD)/bench-venv/bin/python -B bench/large.py --pixweld $(BUILD)/bin/pixweld

$(BUILD)/%-venv: scripts/%-requirements.txt
	@scripts/setup.sh $*
	@echo "Installing into $@:" $$(cat $<)
	$(PYTHON) -m venv --clear $@ && $@/bin/pip install --quiet -r $< || { rm -rf $@; exit 1; }

clean:
	rm -rf $(BUILD) $(BUILD)-tsan $(BUILD)-asan $(BUILD)-fuzz build-wheel
