"""Set the course up in .venv, then open it, test it or make something of it.

python run.py [JUPYTERLAB OPTIONS]     open lesson 00
python run.py test [PYTEST OPTIONS]    run the tests and validate the lessons
python run.py refresh [NOTEBOOK ...]   run lessons again and store clean outputs
python run.py site [NOTEBOOK ...]      build the book, slides and lab in site/; see site --help
python run.py homework COMMAND SET     hand out or mark homework; see homework --help
"""

import sys

# Before any other import, and in syntax that Python 2 can read too, so that this message is seen.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "This course needs Python 3.11 or later, and this is Python "
        + sys.version.split()[0]
        + ".\nInstall a newer one from python.org and start again with it: python3.12 run.py"
    )

import os
import runpy

if __name__ == "__main__":
    runpy.run_path(
        os.path.join(os.path.dirname(os.path.realpath(__file__)), "tools", "launch.py"),
        run_name="__main__",
    )
