"""What Unity's Package Manager needs of the folder."""

import json
import re

from scripts.make_unity_files import PACKAGE, generated_files


def test_the_generated_csharp_and_meta_files_are_up_to_date():
    expected = generated_files()
    stale = [path.name for path, text in expected.items() if not path.is_file() or path.read_text() != text]
    orphans = [path.name for path in PACKAGE.rglob("*.meta") if path not in expected]
    assert (stale, orphans) == ([], []), "Run python scripts/make_unity_files.py"


def test_the_package_has_no_dependencies_and_its_samples_exist():
    package = json.loads((PACKAGE / "package.json").read_text())
    assert "dependencies" not in package
    assert re.fullmatch(r"[a-z]+(\.[a-z-]+){2,}", package["name"])
    assert [len(list((PACKAGE / sample["path"]).glob("*.cs"))) for sample in package["samples"]] == [1, 1]


def test_assemblies_refer_only_to_one_another_and_to_the_optional_xr_hands():
    assemblies = [json.loads(path.read_text()) for path in PACKAGE.rglob("*.asmdef")]
    referred = {name for assembly in assemblies for name in assembly.get("references", ())}
    assert referred - {assembly["name"] for assembly in assemblies} == {"Unity.XR.Hands"}
