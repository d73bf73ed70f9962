"""The step of `autograde` that runs a notebook, and gets past cells that hang or kill the kernel."""

import os
import signal
from copy import deepcopy
from typing import Any
from unittest import mock

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute
from traitlets import Integer

from .course import SHIPPED, is_answer, is_test, name_of, tagged
from .excerpts import definitions, needed_by, without_timers

MAX_RUNS = 6
MAX_OUTPUT = 1_000_000  # characters from one cell


def failure(message: str) -> NotebookNode:
    return v4.new_output("error", ename="Stopped", evalue=message, traceback=[message])


def is_own_code(cell: NotebookNode) -> bool:
    own = is_answer(cell) or not name_of(cell)
    return own and cell.cell_type == "code" and not tagged(cell, "not-run")


class ExecuteToTheEnd(Execute):
    """After a hang or a crash, start a new kernel and run the notebook without that cell."""

    cpu_seconds = Integer(15, help="The processor time that one cell may use.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        self.interrupt_on_timeout = False  # code can ignore an interrupt
        self.shutdown_kernel, self.record_timing = "immediate", False
        self.store_widget_state = False
        self.extra_arguments = [
            "--HistoryManager.hist_file=:memory:",
            "--IPKernelApp.log_level=ERROR",
            "--ext=homework.marking.limits",
        ]
        self.stopped: dict[int, str] = {}
        self.own_code = [cell.source for cell in nb.cells if is_own_code(cell)]
        environment = {
            "HOMEWORK_COURSE": self.config.CourseDirectory.root,
            "HOMEWORK_SET": resources["nbgrader"]["assignment"],
            "HOMEWORK_STUDENT": resources["nbgrader"]["student"],
            "HOMEWORK_CPU_SECONDS": str(self.cpu_seconds),
            "PYTHONPATH": os.pathsep.join([str(SHIPPED.parent), os.getenv("PYTHONPATH", "")]),
            "OPENBLAS_NUM_THREADS": "1",
        }
        for _ in range(MAX_RUNS):
            run = deepcopy(nb)
            try:
                with mock.patch.dict(os.environ, environment):  # nbgrader's setenv restores nothing
                    super().preprocess(run, resources)
                break
            except CellTimeoutError:
                self.stopped[self.index] = f"ran for more than {self.timeout} s"
            except DeadKernelError:
                self.stopped[self.index] = "crashed the kernel"
                if os.name != "nt" and self.kernel.returncode == -signal.SIGPROF:
                    self.stopped[self.index] = f"ran for more than {self.cpu_seconds} CPU seconds"
        else:
            run.metadata.notes.append(f"Marking gave up after {MAX_RUNS} hangs or crashes.")

        for index, (cell, original) in enumerate(zip(run.cells, nb.cells, strict=True)):
            cell.source = original.source
            if cause := self.stopped.get(index):
                cell.outputs = [failure(f"This cell {cause}.")]
                run.metadata.notes.append(f"Cell {name_of(cell) or index + 1} {cause}.")
            elif is_test(cell) and cell.execution_count is None:
                cell.outputs = [failure("This test was not reached.")]  # silence would pass it
        return run, resources

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        if cell.cell_type != "code":
            return cell, resources
        if tagged(cell, "not-run"):
            cell.source = needed_by(self.own_code, cell.source)
        cell.source = without_timers(cell.source)
        if index in self.stopped:
            cell.source = "" if is_test(cell) else definitions(cell.source)
        self.index, self.written, self.kernel = index, 0, self.km.provisioner.process
        super().preprocess_cell(cell, resources, index)
        errors = [out.ename for out in cell.outputs if out.output_type == "error"]
        if errors and is_own_code(cell) and "def " in (rest := definitions(cell.source)):
            super().preprocess_cell(v4.new_code_cell(rest), resources, index)
            self.nb.cells[index] = cell
            self.nb.metadata.notes.append(
                f"Cell {name_of(cell) or index + 1} stopped with {errors[0]}. "
                "Its functions were still defined and marked."
            )
        return cell, resources

    def output(self, outs: list[NotebookNode], msg: Any, display_id: Any, cell_index: int) -> Any:
        """Keep every error, but only so much of anything else."""
        self.written += len(str(msg["content"]))
        if self.written > MAX_OUTPUT and msg["msg_type"] != "error":
            return None
        return super().output(outs, msg, display_id, cell_index)
