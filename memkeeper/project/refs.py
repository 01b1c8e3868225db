"""The repository's branches. They go by their full names, since git prefers a tag of the same short name."""

from functools import cached_property

from memkeeper.project.git import Git

LOCAL = "refs/heads/"
REMOTE = "refs/remotes/"
_USUAL_DEFAULTS = ("main", "master", "trunk")


class Refs:
    def __init__(self, git: Git, listing: str) -> None:
        """`listing` is git's answer to LIST_REFS."""
        self._git = git
        rows = [line.split(" ") for line in listing.split("\n") if line]
        self.tips = {name: commit for name, commit, _, _ in rows}
        self._remote_defaults = {name: target for name, _, target, _ in rows if target and name.startswith(REMOTE)}
        self._upstreams = {name: upstream for name, _, _, upstream in rows if upstream}

    @cached_property
    def local_tips(self) -> dict[str, str]:
        return {name.removeprefix(LOCAL): tip for name, tip in self.tips.items() if name.startswith(LOCAL)}

    @cached_property
    def _remotes(self) -> list[str]:
        """The project's own comes first: origin, or else one that a local branch is pulled from."""
        branches = [
            name for name in (*self._upstreams.values(), *self._remote_defaults, *self.tips) if name.startswith(REMOTE)
        ]
        remotes = dict.fromkeys(name.removeprefix(REMOTE).partition("/")[0] for name in branches)
        return sorted(remotes, key=lambda remote: remote != "origin")

    def without_remote(self, branch: str) -> str:
        """`upstream/export` and `export` are the same branch."""
        remote, _, rest = branch.partition("/")
        if rest and remote in (*self._remotes, "origin") and LOCAL + branch not in self.tips:
            return rest
        return branch

    def full_name(self, branch: str) -> str:
        """Of a local branch, or else of a remote's. Empty if there is none."""
        prefixes = (LOCAL, REMOTE, *(f"{REMOTE}{remote}/" for remote in self._remotes))
        return next((prefix + branch for prefix in prefixes if prefix + branch in self.tips), "")

    @cached_property
    def default_branch(self) -> str:
        """Empty when nothing tells which branch that is."""
        homes = [f"{REMOTE}{remote}/" for remote in self._remotes[:1]]
        declared = [self._remote_defaults.get(home + "HEAD", "").removeprefix(home) for home in homes]
        for name in (*declared, *_USUAL_DEFAULTS):
            if any(prefix + name in self.tips for prefix in (LOCAL, *homes)):
                return name
        if len(self.local_tips) == 1:
            return next(iter(self.local_tips))
        return ""

    @cached_property
    def default_tips(self) -> list[str]:
        """The default branch's last commit: here, where it is pulled from, and on the project's own remote."""
        local = LOCAL + self.default_branch
        at_home = [f"{REMOTE}{remote}/{self.default_branch}" for remote in self._remotes[:1]]
        names = (local, self._upstreams.get(local, ""), *at_home)
        return list(dict.fromkeys(self.tips[name] for name in names if name in self.tips))

    def is_default(self, branch: str) -> bool:
        return self.without_remote(branch) in (self.default_branch, "HEAD")

    @cached_property
    def _unlanded(self) -> set[str]:
        head = self._git.verified_head()
        if head in self.default_tips:
            return set()
        return set(self._git.run("rev-list", head, "--not", *self.default_tips, "--").decode().split())

    def has_landed(self, commit: str) -> bool:
        """Whether one of HEAD's commits is on the default branch too."""
        return bool(commit and self.default_tips) and commit not in self._unlanded
