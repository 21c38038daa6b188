"""The processor time and private memory of a Linux process."""

import ctypes
import threading
import time
from collections.abc import Callable
from pathlib import Path


class Process:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        clock = ctypes.c_int()
        if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
            raise OSError(error, f"cannot read the processor clock of process {pid}")
        self._clock = clock.value

    def seconds(self, work: Callable[[], object], repeats: int = 1) -> float:
        """The least processor time that it took; other load on the machine hardly moves this."""
        times = []
        for _ in range(repeats):
            start = time.clock_gettime(self._clock)
            work()
            times.append(time.clock_gettime(self._clock) - start)
        return min(times)

    def peak_megabytes(self, work: Callable[[], object]) -> float:
        """The most private memory that a new process held, without shared buffers or code."""
        samples = [self._memory()["RssAnon"]]
        done = threading.Event()

        def watch() -> None:
            while not done.wait(0.002):
                samples.append(self._memory()["RssAnon"])

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            work()
        finally:
            done.set()
            watcher.join()
        # The kernel's high-water mark catches a spike between two samples.
        last = self._memory()
        return max(*samples, last["VmHWM"] - last["RssShmem"] - last["RssFile"])

    def _memory(self) -> dict[str, float]:
        lines = map(str.split, Path(f"/proc/{self.pid}/status").read_text().splitlines())
        return {
            words[0].rstrip(":"): int(words[1]) * 1024 / 1e6 for words in lines if words[-1] == "kB"
        }
