"""The memory that a job may plan on."""

import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from mcmc_tui.errors import InputError
from mcmc_tui.text import byte_size

_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")
# By controller, which version 2 leaves unnamed: the file of the limit, and the memory in use that is not cache.
_CGROUP_NAMES = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


def available_bytes() -> int:
    """Free memory, within the limits set on this process, its container and its batch job."""
    limits = [psutil.virtual_memory().available, *_room_in_cgroups()]
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        limits.append(max(0, address_space - psutil.Process().memory_info().vms))
    return int(min(limits))


def _room_in_cgroups() -> Iterator[int]:
    """A container's limit is at the root, and that of a Slurm job is a few levels above its processes."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controller, group = line.split(":", 2)
        if controller in _CGROUP_NAMES:
            limit, used = _CGROUP_NAMES[controller]
            own = Path(group.lstrip("/"))
            for folder in (_CGROUPS / controller / level for level in (own, *own.parents)):
                with suppress(OSError, ValueError):  # no limit at this level
                    ceiling = int((folder / limit).read_text())
                    figures = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    yield max(0, ceiling - int(figures.get(used, 0)))


def require(size: float, job: str, advice: str, field: str | None = None) -> None:
    """Refuse `job` if it needs more bytes than there are."""
    available = available_bytes()
    if size > available:
        raise InputError(
            f"{job} needs about {byte_size(size)} of memory, and {byte_size(available)} is free. {advice}", field
        )
