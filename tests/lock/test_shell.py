import re

import pytest

from memkeeper.lock.shell import written_paths

WRITES = r"""
echo x > M/a.md
echo x>>M/a.md
echo x 2>> "M/a b.md"
make &> M/log.md
cat > M/a.md <<'EOF'⏎text⏎EOF
cat <<-EOF > notes.txt⏎rm nothing⏎	EOF⏎rm M/a.md
printf x | tee -a M/a.md
rm -f M/*.md
rm -- ~/mem/a.md
rm "$HOME/mem/a.md"
rm "${UNSET:-$HOME}"/mem/a\ b.md
mv M/a.md /tmp/
mv a.md M/
cp a.md M/b.md
cp -t M a.md
ln -s a.md M/b.md
sed -i 's/a/b/' M/a.md
sed -Ei.bak -e s/a/b/ M/a.md
perl -pi -e 's/a/b/' M/a.md
touch M/a.md
mkdir -p M/_retired
truncate -s 0 M/a.md
dd if=a of=M/a.md
sort -o M/a.md M/a.md
cd M && rm a.md
cd M; echo x >> a.md
cd ~ && cd mem⏎rm a.md
D=M; rm "$D/a.md"
export D=M && echo x > ${D}/a.md
for f in M/*.md; do rm "$f"; done
if true; then sudo /bin/rm M/a.md; fi
ls $(rm M/a.md)
bash -lc 'rm M/a.md'
find M -name '*.md' -delete
find M -name '*.md' -exec rm {} \;
find M -name '*.md' | xargs rm -f
git -C M rm a.md
timeout 5 rm M/a.md
grep -rl x M | sort | xargs rm
rm \⏎ M/a.md
"""
HARMLESS = r"""
cat M/a.md
grep -r 'x > y' M 2>/dev/null
grep -r rm M > found.txt 2>&1
wc -l < M/a.md
cp M/a.md /tmp/
rsync -a M/ backup/
sed -n 1,5p M/a.md
sed -i 's|M/a.md|b|' notes.txt
sort M/a.md -o sorted.txt
echo "rm M/a.md"
echo 'x > M/a.md'
ls # rm M/a.md
git commit -m "rm M/a.md; it's gone"
cat > notes.txt <<EOF⏎rm M/a.md⏎echo > M/b.md⏎EOF
cd M && ls >&2
cd M && cd .. && rm a.md
(cd M && ls); rm a.md
cd M; cd "$SOMEWHERE"; rm a.md
cd M && grep x a.md > /tmp/out
rm M-old/a.md
mkdir -p M
pushd M; cat a.md; popd; echo x > out.txt
cd M; (( n > 2 )); [[ $f > a ]]; sed -i -e A -e B /elsewhere
find M -name '*.md' -exec grep x {} +
find M -name '*.md' | xargs wc -l
find M -name '*.md' | xargs grep -l rm
ls M | xargs -I{} cp {} /tmp
memkeeper retire M/a.md --reason old
echo "unclosed
"""
POWERSHELL_WRITES = r"""
Set-Content M\a.md 'x'
Add-Content -Value 'x' -Path "M\a.md"
'x' | Out-File -Encoding utf8 M\a.md
'x' >> ~\mem\a.md
Remove-Item -Force "$env:HOME\mem\a.md"
Copy-Item a.md -Destination M\b.md
Get-ChildItem M | Remove-Item
$d = 'M'; New-Item -ItemType File "$d\a.md"
Set-Location M; del a.md
"""
POWERSHELL_HARMLESS = r"""
Get-Content M\a.md | Set-Content copy.md
Copy-Item M\a.md copy.md
Set-Content notes.txt M\a.md
Select-String x M\*.md 2>$null
"""


def cases(text, dialect, expected):
    return [(line, dialect, expected) for line in text.strip().split("\n")]


@pytest.mark.parametrize(
    ("line", "dialect", "writes"),
    cases(WRITES, "bash", True)
    + cases(HARMLESS, "bash", False)
    + cases(POWERSHELL_WRITES, "powershell", True)
    + cases(POWERSHELL_HARMLESS, "powershell", False),
)
def test_what_plainly_writes(tmp_path, monkeypatch, line, dialect, writes):
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = tmp_path / "mem"
    folder.mkdir()
    paths = written_paths(_with_folder(line, folder), str(tmp_path / "project"), dialect)
    assert any(f"{path}/".startswith(f"{folder}/") for path, _ in paths) == writes


def _with_folder(line, folder):
    return re.sub(r"\bM\b", str(folder), line).replace("⏎", "\n")
