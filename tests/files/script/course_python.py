"""Runs scripts under another Python, whose libraries are as old as a course's may be.

It reads a script's path from each line, and answers with a line of JSON: what the script printed. One
process serves all the tests, since importing scikit-learn takes longer than most scripts do.
"""

import io
import json
import runpy
import sys
import traceback
import warnings
from contextlib import redirect_stdout

for line in sys.stdin:
    with redirect_stdout(io.StringIO()) as out, warnings.catch_warnings():
        warnings.simplefilter("error", FutureWarning)
        warnings.filterwarnings("error", "l1_ratio parameter is only used")
        try:
            runpy.run_path(line.strip())
        except BaseException:
            traceback.print_exc(file=out)
    print(json.dumps(out.getvalue()), flush=True)
