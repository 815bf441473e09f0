"""The memory that a job may plan on."""

import resource
from pathlib import Path

import psutil

from mcmc_tui.errors import InputError
from mcmc_tui.text import byte_size

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def available_bytes() -> int:
    """Free memory, within the limits set on this process and its container."""
    limits = [psutil.virtual_memory().available]
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        limits.append(max(0, address_space - psutil.Process().memory_info().vms))
    if _CONTAINER_LIMIT.exists() and (limit := _CONTAINER_LIMIT.read_text().strip()).isdecimal():
        limits.append(int(limit))
    return int(min(limits))


def require(size: float, job: str, advice: str, field: str | None = None) -> None:
    """Refuse `job` if it needs more bytes than there are."""
    available = available_bytes()
    if size > available:
        raise InputError(
            f"{job} needs about {byte_size(size)} of memory, and {byte_size(available)} is free. {advice}", field
        )
