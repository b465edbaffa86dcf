"""lit's configuration. docs/contributing.md lists the substitutions and features."""

import os
import pathlib
import re
import resource
import shlex
import shutil
import sys

import lit.formats

SECONDS_PER_TEST = 120
COMPILER_SUITES = ["accesses", "pass", "plugin", "wrapper", "instrumented", "build-systems"]


def configure():
    config.name = "SecHeap"
    config.test_format = lit.formats.ShTest(execute_external=False)
    config.suffixes = [".c", ".cpp", ".ll", ".test"]
    config.excludes = ["Inputs", "support"]
    config.test_source_root = os.path.join(config.source_dir, "test")
    config.test_exec_root = os.path.join(config.prefix, "test")
    config.glibc_folder = lit_config.params.get("glibc")
    is_hosts_glibc = not config.launcher and not config.glibc_folder
    config.available_features.add(config.processor)
    if os.geteuid() == 0:
        config.available_features.add("root")
    if is_hosts_glibc:
        tools = ["fakechroot", "gdb", "valgrind", "heaptrack", "gold", "mold"]
        config.available_features |= {tool for tool in tools if shutil.which(tool)}
    if config.has_bench:
        config.available_features.add("bench")

    limit_resources()
    set_environment()
    substitutions = runtime_substitutions()
    if config.llvm_major:
        config.available_features |= {"compiler", f"clang-{config.llvm_major}"}
        substitutions |= compiler_substitutions()
    else:
        config.excludes += COMPILER_SUITES
    if config.launcher:
        substitutions |= emulate(substitutions)
    if config.glibc_folder:
        substitutions |= use_other_glibc(substitutions)
    # These run before lit's own, or %p and %s would take the first letter of a longer name.
    for name, value in substitutions.items():
        config.substitutions.append((rf"%{name}\b", value))


def limit_resources():
    # Many tests end in a deliberate abort.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    supported, reason = lit_config.maxIndividualTestTimeIsSupported
    if not supported:
        lit_config.warning(f"tests have no time limit: {reason}")
    elif not lit_config.maxIndividualTestTime:
        lit_config.maxIndividualTestTime = SECONDS_PER_TEST


def set_environment():
    environment = config.environment
    folders = [config.llvm_bin_dir, config.tools_dir, environment["PATH"]]
    environment["PATH"] = os.pathsep.join(filter(None, folders))
    environment["CPATH"] = os.path.join(config.test_source_root, "support")
    environment["LC_ALL"] = "C"
    environment.pop("LD_PRELOAD", None)


def in_prefix(path):
    return shlex.quote(os.path.join(config.prefix, path))


def runtime_substitutions():
    # The optimizer knows what malloc and memcpy mean, and would fold the calls under test away.
    flags = f"-fno-builtin -U_FORTIFY_SOURCE -D_GNU_SOURCE -pthread -I{in_prefix('include')}"
    dies_by = shlex.quote(os.path.join(config.test_source_root, "support", "dies-by"))
    return {
        "aborts": f"{dies_by} ABRT",
        "faults": f"{dies_by} SEGV",
        "cc": f"{shlex.quote(config.cc)} {flags}",
        "cxx": f"{shlex.quote(config.cxx)} -std=c++17 {flags}",
        "gcc": "gcc",
        "gxx": "g++",
        "cmake": shlex.quote(config.cmake),
        "python": shlex.quote(sys.executable),
        "prefix": shlex.quote(config.prefix),
        "source_dir": shlex.quote(config.source_dir),
        "runtime_so": in_prefix("lib/libsecheap.so"),
        "runtime_a": in_prefix("lib/libsecheap.a"),
        "preload": f"env LD_PRELOAD={in_prefix('lib/libsecheap.so')}",
    }


def emulate(native):
    """Returns compilers whose programs start themselves under qemu-user."""
    config.available_features.add("emulator")
    config.environment["SECHEAP_TEST_EMULATED"] = "1"
    for name in ["QEMU_PAGESIZE", "QEMU_RESERVED_VA"]:
        if name in os.environ:
            config.environment[name] = os.environ[name]
    script = os.path.join(config.test_source_root, "support", "emulator", "compile")
    cross = {"cc": native["cc"], "cxx": native["cxx"]}
    cross |= {"gcc": shlex.quote(config.cc), "gxx": shlex.quote(config.cxx)}
    for name in native.keys() & {"clang", "clangxx", "secheap_cc", "secheap_cxx"}:
        cross[name] = f"{native[name]} --target={config.processor}-linux-gnu"
    return {name: f"{shlex.join([script, config.launcher])} {cc}" for name, cc in cross.items()}


def use_other_glibc(native):
    """Returns compilers whose programs run on the glibc that `scripts/test --glibc` has fetched."""
    folder = pathlib.Path(config.glibc_folder).resolve()
    config.test_exec_root = str(folder / "test")
    sysroot = folder / "x86_64-conda-linux-gnu/sysroot"
    header = sysroot / "usr/include/features.h"
    minor = int(re.search(r"#define\s+__GLIBC_MINOR__\s+(\d+)", header.read_text())[1])
    config.available_features.add("other-glibc")
    if minor < 34:
        config.available_features.add("split-glibc")

    script = os.path.join(config.test_source_root, "support", "on-glibc")
    gcc = {"gcc": "x86_64-conda-linux-gnu-gcc", "gxx": "x86_64-conda-linux-gnu-g++"}
    (folder / "compilers").mkdir(exist_ok=True)
    changed = {"glibc_dir": shlex.quote(str(sysroot / "lib64"))}
    compilers = {"cc", "cxx", *gcc, "clang", "clangxx", "secheap_cc", "secheap_cxx"}
    for name in compilers & native.keys():
        compiler, *flags = shlex.split(native[name])
        if name in gcc:
            compiler = str(folder / "bin" / gcc[name])
        # Tests pass a compiler to their scripts as one word.
        stand_in = folder / "compilers" / name
        command = shlex.join([script, str(folder), compiler])
        stand_in.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        stand_in.chmod(0o755)
        changed[name] = shlex.join([str(stand_in), *flags])
    return changed


def compiler_substitutions():
    def tool(name):
        return shlex.quote(os.path.join(config.llvm_bin_dir, name))

    return {
        "clang": tool("clang"),
        "clangxx": tool("clang++"),
        "opt": tool("opt"),
        "llvm_major": config.llvm_major,
        "pass": in_prefix("lib/secheap/SecHeapPass.so"),
        "plugin": in_prefix("lib/secheap/SecHeapPlugin.so"),
        "secheap_cc": in_prefix("bin/secheap-cc"),
        "secheap_cxx": in_prefix("bin/secheap-c++"),
    }


if hasattr(config, "prefix"):
    configure()
else:
    # A test was named by its source path: the build's site file loads this one again.
    build = lit_config.params.get("build") or lit_config.fatal("run the tests with BUILD/run-lit")
    lit_config.load_config(config, os.path.join(build, "test", "lit.site.cfg.py"))
