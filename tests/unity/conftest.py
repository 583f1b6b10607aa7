"""Compiles the Unity package with the .NET SDK's own compiler, at Unity 2021's version of C#."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[2] / "unity"
OWN = Path(__file__).parent / "csharp"
QUIET = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_EnableDiagnostics": "0", "DOTNET_NOLOGO": "1"}


class Probe:
    """The compiled test program. It speaks lines of JSON."""

    def __init__(self, dotnet, program):
        self._command = [dotnet, str(program)]

    def run(self, *words, lines=()):
        done = subprocess.run(
            [*self._command, *map(str, words)],
            input="".join(f"{line}\n" for line in lines),
            env=os.environ | QUIET,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        self.complaints = done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    @contextmanager
    def started(self, *words):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen([*self._command, *map(str, words)], env=os.environ | QUIET, **pipes) as process:
            try:
                assert json.loads(process.stdout.readline()) == "ready"
                yield process
            finally:
                process.kill()


@pytest.fixture(scope="session")
def probe(program, tmp_path_factory):
    dotnet, folder = program("dotnet"), tmp_path_factory.mktemp("csharp")
    root = Path(dotnet).resolve().parent
    compiler = max(root.glob("sdk/*/Roslyn/bincore/csc.dll"))
    framework = max(root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/net*"))

    def build(name, sources, *options):
        references = [*framework.glob("*.dll"), *folder.glob("*.dll")]
        words = [f"-r:{path}" for path in references] + [*options, f"-out:{folder / name}.dll", *sources]
        command = [dotnet, compiler, "-nologo", "-langversion:9", "-warnaserror", "-optimize", *words]
        done = subprocess.run(command, env=os.environ | QUIET, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout

    # The core is built first and alone, which proves it free of UnityEngine.
    build("Mirrorhand.Core", PACKAGE.glob("Runtime/Core/*.cs"), "-target:library")
    rest = [*PACKAGE.glob("Runtime/Components/*.cs"), *PACKAGE.glob("Samples~/*/*.cs"), *OWN.glob("*.cs")]
    build("Probe", rest, "-define:MIRRORHAND_ANIMATION")
    runtime = {"name": "Microsoft.NETCore.App", "version": f"{framework.name.removeprefix('net')}.0"}
    (folder / "Probe.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {"framework": runtime}}))
    return Probe(dotnet, folder / "Probe.dll")
