"""Judges on a Dask cluster. Each Dask worker keeps local workers, just as a local run does."""

from __future__ import annotations

import asyncio
import ipaddress
import multiprocessing
import os
import shutil
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import distributed

from grader.course.assignment import Assignment
from grader.course.config import Course
from grader.course.course_files import feedback_files, graded_files
from grader.course.fingerprint import digest, library_versions
from grader.errors import GraderError
from grader.hash_seed import FIXED_HASH_SEED
from grader.pipeline.workers import LocalWorkers, Setting, Task
from grader.records.result import Result

_CONNECT_SECONDS = 20


@dataclass(frozen=True)
class Tls:
    ca_file: Path | None
    cert: Path | None
    key: Path | None
    required: bool


class ClusterWorkers:
    def __init__(
        self,
        address: str,
        tls: Tls,
        course: Course,
        assignments: list[Assignment],
        *,
        sandbox: bool,
    ) -> None:
        self._client: Any = _connect(address, tls)
        self._plugin = _CoursePlugin(course, assignments, sandbox=sandbox)
        try:
            self._client.wait_for_workers(1)
            self._client.register_plugin(self._plugin)
            names = [assignment.name for assignment in assignments]
            verdicts = self._client.run(_vet, self._plugin.name, names)
            if refused := [f"  {worker}: {why}" for worker, why in verdicts.items() if why]:
                raise GraderError("\n".join(["These workers are refused:", *refused]))
        except BaseException:
            self.close(abandon=True)
            raise
        self.capacity: int = sum(self._client.nthreads().values())

    def make_room(self, tasks: int) -> None:
        """The cluster's size is its owner's to set."""

    def submit(self, task: Task) -> Future[Result]:
        future: Future[Result] = Future()

        def settle(remote: Any) -> None:
            try:
                future.set_result(remote.result())
            except distributed.KilledWorker:
                future.set_exception(BrokenExecutor())
            except GraderError as error:
                future.set_exception(error)
            except BaseException as error:
                problem = f"The cluster failed: {error!r}. What was graded is kept; run it again."
                future.set_exception(GraderError(problem))

        self._client.submit(_perform, self._plugin.name, task, pure=False).add_done_callback(settle)
        self.capacity = max(self.capacity, self._threads_now())
        return future

    def dismiss(self) -> None:
        """They belong to the cluster, and stay."""

    def close(self, *, abandon: bool) -> None:
        try:
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._plugin.name)
        except (OSError, ValueError):  # The scheduler is gone, or never had it.
            pass
        finally:
            self._client.close()

    def _threads_now(self) -> int:
        """Workers may join while we grade. The client refreshes this in the background."""
        return int(self._client._scheduler_identity.get("total_threads", 0))


class _CoursePlugin(distributed.WorkerPlugin):
    """Carries the course to each worker, present or future, and takes it away again."""

    def __init__(self, course: Course, assignments: list[Assignment], *, sandbox: bool) -> None:
        self.name = f"grader-{uuid.uuid4().hex}"
        files = {course.root / "config.yaml"}
        for assignment in assignments:
            files |= {*graded_files(assignment), *feedback_files(assignment)}
            files |= {*assignment.folder.glob("*.yaml")}
        self._files = {
            f.relative_to(course.root).as_posix(): f.read_bytes() for f in files if f.is_file()
        }
        imported = (name for assignment in assignments for name in assignment.libraries)
        self._libraries = (*course.config.libraries, *course.config.optional_libraries, *imported)
        self._versions = _versions(self._libraries)
        self._sandbox = sandbox

    def setup(self, worker: Any) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="grader-course-", dir=worker.local_directory))
        for name, content in self._files.items():
            (self._root / name).parent.mkdir(parents=True, exist_ok=True)
            (self._root / name).write_bytes(content)
        # Dask's nanny marks its worker as a daemon, which may not start processes.
        multiprocessing.current_process().daemon = False
        os.environ.update(FIXED_HASH_SEED)  # For the processes that it starts.
        setting = Setting(self._root, (Path(worker.local_directory),), self._sandbox)
        self._workers = LocalWorkers(setting, worker.state.nthreads, "spawn")
        self._workers.make_room(sys.maxsize)
        self._lock = threading.Lock()

    def teardown(self, worker: Any) -> None:
        self._workers.close(abandon=True)
        shutil.rmtree(self._root, ignore_errors=True)

    def perform(self, task: Task) -> Result:
        here = _versions(self._libraries)
        if differing := [name for name, version in self._versions.items() if here[name] != version]:
            listed = ", ".join(f"{n} is {here[n]}, not {self._versions[n]}" for n in differing)
            raise GraderError(f"A worker's libraries differ from this machine's: {listed}.")
        with self._lock:
            future = self._workers.submit(task)
        return future.result()


def _versions(libraries: tuple[str, ...]) -> dict[str, str]:
    return library_versions(libraries) | {"grader": _grader_code()}


@cache
def _grader_code() -> str:
    return digest(*(file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py"))))


def _perform(plugin: str, task: Task) -> Result:
    carried: Any = distributed.get_worker().plugins[plugin]
    result: Result = carried.perform(task)
    return result


async def _vet(plugin: str, assignments: Iterable[str], dask_worker: Any) -> str | None:
    """Return why this worker cannot grade, if it cannot."""

    def refusal() -> str | None:
        try:
            for name in assignments:
                dask_worker.plugins[plugin].perform(Task(name))
        except GraderError as error:
            return str(error)
        return None

    return await asyncio.to_thread(refusal)


def require_privacy(address: str, tls: Tls) -> None:
    url = urlsplit(address if "://" in address else f"//{address}")
    is_encrypted = url.scheme in ("tls", "wss") or (tls.ca_file and not url.scheme)
    if tls.required and not is_encrypted and not _is_loopback(url.hostname or ""):
        raise GraderError(
            f"{address}: the reference and students' work would cross the network in the clear. "
            "Use a tls:// address, or --no-tls on a network that students cannot reach."
        )


def _connect(address: str, tls: Tls) -> Any:
    require_privacy(address, tls)
    security = None
    try:
        if tls.ca_file or tls.cert:
            security = distributed.Security(  # type: ignore[no-untyped-call]
                require_encryption=True,
                tls_ca_file=tls.ca_file and str(tls.ca_file),
                tls_client_cert=tls.cert and str(tls.cert),
                tls_client_key=tls.key and str(tls.key),
            )
        return distributed.Client(  # type: ignore[no-untyped-call]
            address, security=security, timeout=_CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise GraderError(f"{address}: cannot reach a Dask scheduler: {error}") from None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
