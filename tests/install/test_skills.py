import re
import shutil

from memkeeper.install import skills

from support.world import CHECKOUT, write


def test_only_our_own_unedited_skills_are_upgraded_and_removed(world, monkeypatch):
    folder = world.config / "skills"
    theirs = write(folder / "handoff/SKILL.md", "my own")
    assert f"Left your own {theirs}" in world.run("install")
    edited = write(folder / "memory-audit/SKILL.md", "edited")
    newer = shutil.copytree(skills.SOURCE, world.root / "newer")
    for path in newer.glob("*/SKILL.md"):
        write(path, "a newer version")
    monkeypatch.setattr(skills, "SOURCE", newer)
    world.run("install")
    assert (folder / "memory-maintain/SKILL.md").read_text() == "a newer version"
    world.run("uninstall")
    assert {path: path.read_text() for path in folder.glob("*/*")} == {theirs: "my own", edited: "edited"}


def test_each_skill_allows_in_powershell_what_it_allows_in_bash():
    skills = sorted(CHECKOUT.glob("memkeeper/skills/*/SKILL.md"))
    assert len(skills) == 4
    for skill in skills:
        allowed = re.search(r"(?m)^allowed-tools: .*", skill.read_text())[0]
        in_bash, in_powershell = (re.findall(rf"{tool}\(([^)]*)\)", allowed) for tool in ("Bash", "PowerShell"))
        assert in_bash and in_bash == in_powershell, skill
