"""This process's memory, as Linux reports it."""

from pathlib import Path


def resident_megabytes(*, peak=False):
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields["VmHWM" if peak else "VmRSS"].split()[0]) / 1024
