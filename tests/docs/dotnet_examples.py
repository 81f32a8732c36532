"""The examples of docs/dotnet.md, on .NET 8. `make test-dotnet` runs this."""

import shutil
from pathlib import Path

from cli_support import BINARY, ROOT, load
from manual import example
from samples import shell

BUILD = BINARY.parent.parent
DOTNET = f"'{ROOT}/scripts/dotnet.sh' '{BUILD}' 8"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
    <OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings><NuGetAudit>false</NuGetAudit>
    <RestorePackagesPath>restored</RestorePackagesPath>
</PropertyGroup></Project>"""
NAMES = """int width = 1, height = 1, stride = 4, length = 4;
byte[] source = [100, 100, 100, 255], target = new byte[4];
byte[] bytes = new byte[1920 * 1620], luma = new byte[2048 * 1080], chroma = new byte[2048 * 540];
nint scan0 = System.Runtime.InteropServices.Marshal.AllocHGlobal(length);
CancellationToken token = default;
"""


def test_a_new_project_takes_the_package_and_runs_the_fragments():
    shutil.copy(ROOT / "bindings/dotnet/nuget.config", ".")  # It names no registry.
    Path("manual.csproj").write_text(PROJECT)
    using, rest = example("docs/dotnet.md", "using Pixweld;").split("\n", 1)
    frames = example("docs/dotnet.md", "FramePlane.FromPointer")
    Path("Program.cs").write_text(using + NAMES + rest + frames + "Console.Write(target[0]);")
    add = example("docs/dotnet.md", "dotnet add package")
    shell(add.replace("dotnet", DOTNET, 1).replace("/path/to/pixweld/build", f"'{BUILD}'"))
    assert shell(f"{DOTNET} run --no-restore").stdout == "141"  # Half a stop above 100.


def test_the_effect_draws_its_pictures():
    for name in ("scripts", "bindings", "CMakeLists.txt"):
        Path(name).symlink_to(ROOT / name)
    Path("build").symlink_to(BUILD)
    shell(example("docs/dotnet.md", "glow.bmp"))
    shell(example("docs/dotnet.md", "fringe.cl"))
    assert load("glow.bmp").shape == load("out.bmp").shape
    assert (load("glow.bmp") != load("out.bmp")).any()
