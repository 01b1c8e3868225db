"""Debian's cron daemon starts the job.

It runs in mount, process and network namespaces of its own. There the spool, the system's crontabs, /run and the
user's home are scratch ones, so the machine's own are neither read nor changed.
"""

import os
import shutil
import subprocess
import sys

import pytest

from support.world import CHECKOUT, write

UNPACKED = CHECKOUT / ".dev" / "cron"
UNSHARE = ["unshare", "--mount", "--propagation", "private", "--net", "--pid", "--mount-proc", "--kill-child"]
SCRIPT = r"""
set -eu
mount -t tmpfs none /var/spool
mkdir -p /var/spool/cron/crontabs
mount -t tmpfs none /run
if [ -d /etc/cron.d ]; then mount -t tmpfs none /etc/cron.d; fi
if [ -f /etc/crontab ]; then mount --bind "$SCRATCH/empty" /etc/crontab; fi
mount --bind "$SCRATCH/passwd" /etc/passwd
mount --bind "$SCRATCH/pam.d" /etc/pam.d

"$PYTHON" -m memkeeper schedule add --every day
"$PYTHON" -m memkeeper schedule status

# The crontab stays as memkeeper wrote it. Cron gets a time zone in which 12:17 is six seconds away.
ahead=$(( (12 * 3600 + 17 * 60 - 6 - $(date +%s) % 86400 + 86400) % 86400 ))
TZ="LUNCH-$(date -u -d "@$ahead" +%T)" cron -f &
for _ in $(seq 450); do
    if [ -f "$HOME/.claude/memkeeper/scheduled-run.json" ]; then break; fi
    sleep 0.2
done

"$PYTHON" -m memkeeper schedule status
"$PYTHON" -m memkeeper schedule remove
echo "left in the crontab: [$(crontab -l)]"
"""


def why_unavailable():
    if not (UNPACKED / "usr/sbin/cron").exists():
        return "Debian's cron is not in .dev/: it needs apt-get and tests/run.py --slow"
    if os.geteuid() != 0:
        return "cron needs root"
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        return "mount namespaces are not available"
    return ""


@pytest.mark.slow
def test_cron_starts_maintain_and_status_shows_the_result(world):
    reason = why_unavailable()
    if reason:
        pytest.skip(reason)
    world.remember("orphan", listed=False)
    write(world.root / "empty", "")
    write(world.root / "passwd", f"root:x:0:0::{world.home}:/bin/sh\n")
    write(
        world.root / "pam.d/cron",
        "".join(f"{step} required pam_permit.so\n" for step in ("auth", "account", "session")),
    )
    environment = {
        "PATH": f"{UNPACKED}/usr/sbin:{UNPACKED}/usr/bin:/usr/bin:/bin",
        "HOME": str(world.home),
        "SCRATCH": str(world.root),
        "PYTHON": sys.executable,
        "MEMKEEPER_WIKIDATA_URL": "offline:",
    }
    command = [*UNSHARE, "sh", "-c", SCRIPT]
    done = subprocess.run(command, cwd=world.project, env=environment, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr
    before, _, after = done.stdout.partition("It has not run yet.")
    assert "Every day, by cron." in before
    assert "ok. 1 folder: 1 repaired, 0 locked." in after
    assert "left in the crontab: []" in after
    assert "orphan.md" in world.index.read_text()
    assert "Listed orphan.md" in (world.config / "memkeeper/scheduled-run.log").read_text()
