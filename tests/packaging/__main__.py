"""Uses the product as it is installed, and checks that the build keeps its layers apart."""

import re
import shutil
import sys
from functools import partial
from pathlib import Path

from tests.docs.pages import blocks, spans
from tests.harness import ROOT
from tests.harness.process import require, run
from tests.harness.secc import Secc, argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.checker import TEST_KEY_BITS, require_same_output

MANUAL = "docs/installing.md"


def follow_manual(start, build, folder):
    """Runs the manual's command in `folder`, on the build that is under test."""
    command = spans(MANUAL, start)[0]
    (folder / "build").mkdir()
    for name in ["cmake_install.cmake", "CPackConfig.cmake"]:
        shutil.copy(build / name, folder / "build")
    run(command.split(), folder).expect()


def check_moved_installation(build):
    """A user's own CMake project builds and runs against a prefix that was moved."""
    with scratch_folder() as folder:
        follow_manual("cmake --install", build, folder)
        prefix = (folder / "DIR").rename(folder / "moved préfix")
        for tool, word in {"secc": "keygen", "ceal": "sce"}.items():
            page = (prefix / f"share/man/man1/{tool}.1").read_text()
            require(page.startswith(".TH") and word in page, f"the man page is:\n{page}")

        project = shutil.copytree(Path(__file__).with_name("user_project"), folder / "project")
        (project / "manual.cmake").write_text(blocks(MANUAL, "cmake")[0])
        secc = partial(Secc(prefix / "bin/secc"), cwd=project)
        secc("keygen", "--bits", TEST_KEY_BITS, "-o", "owner").expect()
        run(["cmake", "-GNinja", "-Bout", f"-DCMAKE_PREFIX_PATH={prefix}"], project).expect()
        run(["cmake", "--build", "out"], project).expect()
        require_same_output("10\n", run([project / "out/auction_in_c"]).expect())

        image, oracle = "out/auction.sce", f"'{prefix}/bin/secc' oracle --key owner.key"
        secc("encrypt", image, "--set", "bids=7,31,12", "-o", "in.enc").expect()
        secc("exec", image, "in.enc", "--oracle", oracle, "-o", "out.enc").expect()
        require_same_output("31\n", secc("decrypt", image, "out.enc", "--key", "owner.key"))

        plain = ["run", "--plain", "auction.sc", "--set", "bids=7,31,12"]
        require_same_output("31\n", secc(*plain))
        (prefix / "lib/secc/libsecc-jit.so").unlink()
        refusal = secc(*plain).stderr
        require("cannot load its JIT: libsecc-jit.so" in refusal, f"without it, it says {refusal}")


def check_debian_package(build):
    with scratch_folder() as folder:
        follow_manual("cpack", build, folder)
        (package,) = folder.glob("build/secc_*.deb")
        depends = run(["dpkg-deb", "--field", package, "Depends"]).expect().stdout
        require("libtbb12" in depends and "libgmp10" in depends, f"it depends on {depends}")
        run(["dpkg-deb", "--extract", package, folder / "root"]).expect()
        maintainer = run(["dpkg-deb", "--field", package, "Maintainer"]).expect().stdout
        require(bool(re.fullmatch(r".+ <\S+@\S+>\n", maintainer)), f"it is kept by {maintainer}")
        pages = sorted(page.name for page in folder.glob("root/usr/share/man/man1/*"))
        require(pages == ["ceal.1.gz", "secc.1.gz"], f"its manual pages are {pages}")
        example = folder / "root/usr/share/doc/secc/docs/examples/retrieval.sc"
        options = ["--input", example.with_suffix(".json"), "--bits", TEST_KEY_BITS]
        outcome = Secc(folder / "root/usr/bin/secc")("run", example, *options, cwd=folder)
        require_same_output(example.with_suffix(".expected").read_text(), outcome.expect())


def check_ceal_stands_alone(secc):
    libraries = run(["ldd", secc.path.with_name("ceal")]).expect().stdout.lower()
    require("llvm" not in libraries and "antlr" not in libraries, f"ceal loads:\n{libraries}")


def check_wrong_include_is_refused(user, header):
    with scratch_folder() as root:
        (root / user).parent.mkdir(parents=True)
        (root / user).write_text(f'#include "{header}"\n')
        outcome = run(["cmake", f"-DROOT={root}", "-P", ROOT / "cmake/CheckIncludes.cmake"])
    require(header in outcome.expect(1).stderr, outcome.stderr)


def check_unmatched_antlr_is_named():
    """Debian's tool, beside a stand-in for the header of a runtime from a later release."""
    with scratch_folder() as folder:
        (folder / "Version.h").write_text("#define ANTLRCPP_VERSION_MINOR 99\n")
        (folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(probe CXX)\n"
            f'include("{ROOT}/cmake/Antlr.cmake")\n'
        )
        runtime = f"-DSECC_ANTLR_INCLUDE_DIR={folder}"
        outcome = run(["cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build", runtime])
    message = " ".join(outcome.expect(1).stderr.split())
    require("Install the tool of version 4.99" in message, message)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("build", type=lambda path: Path(path).resolve(), help="the build folder")
    options = parser.parse_args()
    checks = {
        "a moved installation": partial(check_moved_installation, options.build),
        "ceal stands alone": partial(check_ceal_stands_alone, options.secc),
        "an ANTLR that does not match": check_unmatched_antlr_is_named,
    }
    if shutil.which("dpkg-shlibdeps"):
        checks["the Debian package"] = partial(check_debian_package, options.build)
    for user, header in [
        ("runtime/machine/run.cpp", "support/ir/program.h"),
        ("driver/ceal/main.cpp", "llvm/IR/Module.h"),
        ("middle/pass.h", "frontend/frontend.h"),
    ]:
        checks[f"{user} may not use {header}"] = partial(
            check_wrong_include_is_refused, user, header
        )
    return run_checks(checks)


sys.exit(main())
