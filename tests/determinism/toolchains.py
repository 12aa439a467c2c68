"""Builds libknell alone with a toolchain, and links the self-test's program to it."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LIBRARY = "capi/libknell.a"
LINKED = ("-pthread", "-lhwy", "-labsl_throw_delegate")
ARM = "aarch64-linux-gnu"
ARM_PACKAGES = ("libabsl-dev", "libeigen3-dev", "libhwy-dev", "libxxhash-dev", "nlohmann-json3-dev")


class Failure(Exception):
    pass


def output_of(*command: str | Path, cwd: Path = ROOT, **environment: str) -> str:
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise Failure(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def arm_sysroot(build: Path) -> Path:
    """Unpacks Debian's arm64 libraries in the cache, adding no architecture to the system."""
    sysroot = Path(os.environ.get("KNELL_CACHE", build / "downloads")) / "arm64"
    if sysroot.exists():
        return sysroot
    work = sysroot.with_suffix(".partial")
    shutil.rmtree(work, ignore_errors=True)
    (work / "lists/partial").mkdir(parents=True)
    options = [
        *("-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64"),
        *(f"-oDir::State::Lists={work}/lists", "-oDir::State::status=/dev/null"),
        f"-oDir::Cache={work}",
    ]
    output_of("apt-get", *options, "update")
    needs = output_of("apt-cache", *options, "depends", *ARM_PACKAGES)
    runtime = re.findall(r"Depends: (lib(?:absl|hwy|xxhash)\S*)", needs)
    output_of("apt-get", *options, "download", *ARM_PACKAGES, *runtime, cwd=work)
    for package in work.glob("*.deb"):
        output_of("dpkg-deb", "--extract", package, work / "root")
    (work / "root").rename(sysroot)
    shutil.rmtree(work)
    return sysroot


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    options: tuple[str, ...] = ()
    """Meson's."""

    @property
    def is_arm(self) -> bool:
        return self.compiler.startswith(ARM)

    def machine_file(self, build: Path) -> str:
        cache = ["ccache"] if shutil.which("ccache") else []
        c_compiler = self.compiler.replace("clang++", "clang").replace("g++", "gcc")
        text = f"[binaries]\nc = {[*cache, c_compiler]}\ncpp = {[*cache, self.compiler]}\n"
        if not self.is_arm:
            return text
        sysroot = arm_sysroot(build)
        folders = [f"{sysroot}/usr/lib/{ARM}/pkgconfig", f"{sysroot}/usr/share/pkgconfig"]
        return text + (
            f"ar = '{ARM}-ar'\nstrip = '{ARM}-strip'\npkgconfig = 'pkg-config'\n"
            f"[properties]\nsys_root = '{sysroot}'\npkg_config_libdir = {folders}\n"
            "[host_machine]\nsystem = 'linux'\ncpu_family = 'aarch64'\ncpu = 'aarch64'\n"
            "endian = 'little'\n"
        )

    def compile(self, build: Path, folder: Path) -> Path:
        """Returns the static library."""
        if not (folder / "build.ninja").exists():
            machine = folder / "machine.ini"
            machine.write_text(self.machine_file(build))
            kind = "--cross-file" if self.is_arm else "--native-file"
            output_of("meson", "setup", folder, kind, machine, "-Dio=false", *self.options)
        jobs = len(os.sched_getaffinity(0))
        output_of("ninja", "-C", folder, f"-j{jobs}", "-k0", "--quiet", LIBRARY)
        return folder / LIBRARY

    def link(self, build: Path, program: Path, *inputs: Path) -> list[str | Path]:
        """Returns the command that runs the program."""
        flags = ["-std=c++20", f"-I{ROOT}/capi/include", *LINKED]
        emulator: list[str | Path] = []
        if self.is_arm:
            libraries = arm_sysroot(build) / "usr/lib" / ARM
            flags += [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-Wl,--disable-new-dtags"]
            emulator = ["qemu-aarch64", "-L", f"/usr/{ARM}"]
        output_of(self.compiler, "-o", program, HERE / "selftest.cpp", *inputs, *flags)
        return [*emulator, program]

    def libm_imports(self, library: Path) -> set[str]:
        def names(*arguments: str | Path) -> set[str]:
            lines = output_of("nm", "--format=just-symbols", *arguments).splitlines()
            return {line.split("@")[0] for line in lines}

        libm = output_of(self.compiler, "-print-file-name=libm.so.6").strip()
        return names("--undefined-only", library) & names("--dynamic", "--defined-only", libm)
